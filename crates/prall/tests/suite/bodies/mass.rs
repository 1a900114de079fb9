//! Stated inertia and centres of mass.

use prall::glam::{DMat3, DVec2, DVec3};
use prall::{Body, D2, D3, Dimension, Motion, Preset, Shape, Vector, World, World2, World3};

use crate::kit::*;

in_both_dimensions!(
    a_loaded_ball_turns_about_its_stated_centre_and_keeps_its_energy,
    a_body_that_is_not_dynamic_remembers_its_density
);

#[test]
fn a_hoop_rolls_down_a_slope_at_half_of_gravity() {
    let mut world = World2::new();
    world.set_gravity([3.0, -9.0]).unwrap();
    add(&mut world, floor());
    let hoop =
        add(&mut world, ball::<D2>(0.5, 0.0, 0.5).mass(2.0).inertia(0.5).restitution(0.0).friction(0.5));
    run(&mut world, 2.0);
    assert_close(world[hoop].velocity().x, 3.0, 0.01);
    assert_eq!(world[hoop].inertia(), 0.5);
    assert_close(world[hoop].angular_momentum(), -3.0, 0.02);
}

fn a_loaded_ball_turns_about_its_stated_centre_and_keeps_its_energy<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, enclosure(D::Vector::splat(4.0)));
    let loaded = Body::dynamic(Shape::ball(0.5)).centre_of_mass(xy::<D>(0.3, 0.0));
    let id =
        add(&mut world, loaded.at(D::Vector::splat(2.0)).velocity(xy::<D>(7.0, 3.0)).spin(about_z::<D>(5.0)));
    assert_near(world[id].centre() - world[id].position(), xy::<D>(0.3, 0.0), 1e-15);
    assert_eq!(world[id].shape().centre_of_mass(), D::Vector::ZERO);
    let (energy, mut copy) = (world.energy(), World::<D>::restore(&world.snapshot()).unwrap());
    assert!(run(&mut world, 3.0).impacts.len() > 5);
    assert_close(world.energy() / energy, 1.0, 1e-9);
    assert_inside(&world, D::Vector::splat(4.0));
    run(&mut copy, 3.0);
    assert_eq!(copy.state_hash(), world.state_hash());
}

#[test]
fn a_stated_tensor_tumbles_with_its_angular_momentum() {
    let mut world = World3::new();
    let tensor = [[2.0, 0.5, 0.0], [0.5, 3.0, 0.0], [0.0, 0.0, 4.0]];
    let top = add(
        &mut world,
        ball::<D3>(0.5, 0.0, 2.0).mass(2.0).inertia(tensor).spin([1.0, 2.0, 3.0]).velocity([1.0, 0.0, 0.0]),
    );
    let own = DMat3::from_cols_array_2d(&tensor) * DVec3::new(1.0, 2.0, 3.0);
    run(&mut world, 2.0);
    assert!(world[top].spin().distance(DVec3::new(1.0, 2.0, 3.0)) > 0.1);
    assert_near(world[top].angular_momentum(), own, 1e-10);
    assert_near(world.angular_momentum(), own - 4.0 * DVec3::Z, 1e-10);
}

#[test]
fn an_inertia_that_no_body_has_is_refused() {
    let refusal =
        |tensor: DMat3| World3::new().add(ball::<D3>(1.0, 0.0, 0.0).inertia(tensor)).unwrap_err().to_string();
    assert!(refusal(DMat3::from_diagonal(DVec3::new(1.0, 1.0, 3.0))).contains("sum of the other two"));
    assert!(refusal(DMat3::from_cols(DVec3::X, DVec3::ONE, DVec3::Z)).contains("symmetric"));
    assert!(refusal(DMat3::NAN).contains("finite"));
    assert!(World2::new().add(ball::<D2>(1.0, 0.0, 0.0).inertia(0.0)).is_err());
    assert!(World2::new().add(ball::<D2>(1.0, 0.0, 0.0).centre_of_mass(DVec2::NAN)).is_err());
    assert!(World3::new().add(ball::<D3>(1.0, 0.0, 0.0).inertia([1.0, 1.0, 2.0])).is_ok(), "a flat ring");
}

fn a_body_that_is_not_dynamic_remembers_its_density<D: Dimension>() {
    let (mut world, shape) = (World::<D>::new(), Shape::cuboid(D::Vector::splat(0.5)));
    let id = add(&mut world, Body::fixed(shape.clone()).material(Preset::Steel));
    let mut definition = World::<D>::restore(&world.snapshot()).unwrap()[id].definition();
    definition.motion = Motion::Dynamic;
    let loose = add(&mut world, Body::from_definition(definition, shape));
    assert_eq!(world[loose].mass(), 7.8);
}
