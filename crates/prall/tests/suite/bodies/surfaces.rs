//! Rules for friction, conveyors, and tangential restitution.

use prall::{Body, Dimension, Filter, Method, Mover, Preset, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    ice_is_slippery_for_any_crate,
    a_conveyor_carries_a_crate_by_every_method,
    a_conveyor_drags_what_bounces_on_it,
    a_conveyor_carries_a_character,
    a_superball_reverses_its_slip_and_keeps_its_energy,
);

fn ice_is_slippery_for_any_crate<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor().material(Preset::Ice));
    let cargo = add(&mut world, cube(0.5, 0.0, 0.5).material(Preset::Stone).velocity(xy::<D>(1.0, 0.0)));
    run(&mut world, 4.0);
    assert_close(world[cargo].position()[0], 1.0 / (2.0 * 0.03 * G), 0.03);
}

fn a_conveyor_carries_a_crate_by_every_method<D: Dimension>() {
    for method in [Method::Predict, Method::Correct, Method::Spring] {
        let mut world = falling::<D>();
        world.set_method(method);
        // The part of the velocity along the normal does nothing.
        let belt = add(&mut world, floor().surface_velocity(xy::<D>(2.0, 5.0)));
        let cargo = add(&mut world, cube(0.5, 0.0, 0.5).restitution(0.0).friction(0.5));
        run(&mut world, 3.0);
        assert_near(world[cargo].position(), xy::<D>(6.0 - 2.0 / (0.5 * G), 0.5), 0.06);
        world.edit(belt, |belt| belt.surface_velocity(D::Vector::ZERO)).unwrap();
        run(&mut world, 1.0);
        assert_near(world[cargo].velocity(), D::Vector::ZERO, 0.01);
    }
}

fn a_conveyor_drags_what_bounces_on_it<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, floor().surface_velocity(xy::<D>(7.0, 0.0)).friction(2.0));
    let id = add(&mut world, ball(0.1, 0.0, 1.0).velocity(xy::<D>(0.0, -7.0)));
    run(&mut world, 0.5);
    assert_near(world[id].velocity(), xy::<D>(if D::AXES == 2 { 7.0 / 3.0 } else { 2.0 }, 7.0), 1e-6);
}

fn a_conveyor_carries_a_character<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, floor().surface_velocity(xy::<D>(2.0, 0.0)));
    let hero = add(&mut world, Body::kinematic(Shape::ball(0.5)).at(xy::<D>(0.0, 0.5)));
    let slide = Mover::new().ride(0.25).drive(&mut world, hero, xy::<D>(0.0, -0.1), &Filter::new()).unwrap();
    assert_near(slide.carried(), xy::<D>(0.5, 0.0), 1e-9);
}

/// Garwin (1969): a sphere keeps 3/7 of its speed along the floor, and a disc 1/3.
fn a_superball_reverses_its_slip_and_keeps_its_energy<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, floor());
    let id = add(
        &mut world,
        ball(0.1, 0.0, 1.0).velocity(xy::<D>(7.0, -7.0)).friction(2.0).tangential_restitution(1.0),
    );
    let (energy, mut spins) = (world.energy(), None);
    world.step_with(0.5, |hit| spins = hit.spin_before(id).zip(hit.spin_after(id))).unwrap();
    assert_near(world[id].velocity(), xy::<D>(if D::AXES == 2 { 7.0 / 3.0 } else { 3.0 }, 7.0), 1e-6);
    assert_close(world.energy() / energy, 1.0, 1e-9);
    assert_eq!(spins, Some((D::Spin::default(), world[id].spin())));
    assert!(world.add(ball(1.0, 0.0, 9.0).tangential_restitution(1.5)).is_err());
}
