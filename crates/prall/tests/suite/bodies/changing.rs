//! Changing a body in place, orders to kinematic bodies, and the work limit.

use prall::{Body, Dimension, Event, Motion, Pose, Preset, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    crouching_fires_no_exit_until_the_body_is_out,
    a_new_material_acts_on_the_old_contacts,
    a_shape_that_grows_parts_gently,
    a_body_changes_its_kind_of_motion,
    a_refused_change_changes_nothing,
    a_driven_body_reports_its_velocity_and_can_be_called_back,
    the_work_limit_costs_time_and_nothing_else,
);

fn events<D: Dimension>(world: &mut World<D>, steps: usize) -> Vec<Event<D>> {
    (0..steps).flat_map(|_| world.step(DT).unwrap().events().to_vec()).collect()
}

fn crouching_fires_no_exit_until_the_body_is_out<D: Dimension>() {
    let mut world = World::<D>::new();
    let zone =
        add(&mut world, Body::fixed(Shape::cuboid(D::Vector::splat(1.0))).sensor(true).at(xy::<D>(0.0, 1.6)));
    let hero = add(&mut world, Body::kinematic(Shape::capsule(0.3, 0.6)));
    assert!(matches!(events(&mut world, 1)[..], [Event::Enter { .. }]));
    world.edit(hero, |hero| hero.shape(Shape::capsule(0.3, 0.4)).motion(Motion::Dynamic)).unwrap();
    world.edit(zone, |zone| zone.motion(Motion::Kinematic)).unwrap();
    assert_eq!(events(&mut world, 2), []);
    world.edit(hero, |hero| hero.shape(Shape::ball(0.3))).unwrap();
    assert!(
        matches!(events(&mut world, 2)[..], [Event::Exit { sensor, body, .. }] if (sensor, body) == (zone, hero))
    );
}

fn a_new_material_acts_on_the_old_contacts<D: Dimension>() {
    let mut world = World::<D>::new();
    world.set_gravity(xy::<D>(2.0, -10.0)).unwrap();
    let slope = add(&mut world, floor());
    let cargo = add(&mut world, cube(0.5, 0.0, 0.5).material(Preset::Stone));
    run(&mut world, 2.0);
    assert!(world[cargo].is_asleep());
    world.edit(slope, |slope| slope.material(Preset::Ice)).unwrap();
    let mut copy = World::<D>::restore(&world.snapshot()).unwrap();
    assert_eq!(events(&mut world, 60), []);
    assert_close(world[cargo].velocity()[0], 2.0 - 0.3, 0.03);
    events(&mut copy, 60);
    assert_eq!(copy.state_hash(), world.state_hash());
}

fn a_shape_that_grows_parts_gently<D: Dimension>() {
    let mut world = World::<D>::new();
    let [grower, other] = [0.0, 1.1].map(|x| add(&mut world, ball(0.5, x, 0.0).mass(1.0)));
    run(&mut world, 0.1);
    world.edit(grower, |body| body.shape(Shape::ball(0.9))).unwrap();
    run(&mut world, 2.0);
    assert_eq!(world[grower].mass(), 1.0);
    assert_close((world[other].position() - world[grower].position()).length(), 1.4, 0.03);
    assert!(world.energy() < 1e-6);
}

fn a_body_changes_its_kind_of_motion<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    let shelf = add(&mut world, cube(0.5, 0.0, 3.0).material(Preset::Stone).motion(Motion::Fixed));
    let cargo = add(&mut world, cube(0.25, 0.0, 3.75).material(Preset::Stone).mass(0.5));
    run(&mut world, 2.0);
    world.edit(shelf, |shelf| shelf.motion(Motion::Dynamic)).unwrap();
    run(&mut world, 3.0);
    assert_eq!(world[shelf].mass(), 2.5);
    assert_near(world[cargo].position(), xy::<D>(0.0, 1.25), 0.05);

    for motion in [Motion::Kinematic, Motion::Fixed] {
        world.edit(cargo, |cargo| cargo.motion(motion)).unwrap();
        run(&mut world, 0.1);
    }
    world.remove(shelf).unwrap();
    let dropped = add(&mut world, ball(0.1, 0.0, 3.0).restitution(0.0));
    assert_eq!(run(&mut world, 0.7).impacts[0].other(dropped), Some(cargo));
    world.edit(cargo, |cargo| cargo.motion(Motion::Dynamic)).unwrap();
    assert_eq!(world[cargo].mass(), 0.5);
}

fn a_refused_change_changes_nothing<D: Dimension>() {
    let mut world = falling::<D>();
    let ground = add(&mut world, floor());
    let cargo = add(&mut world, cube(0.5, 0.0, 0.5).material(Preset::Stone));
    run(&mut world, 1.0);
    let before = world.snapshot();
    assert!(world.edit(ground, |ground| ground.motion(Motion::Dynamic)).is_err());
    assert!(world.edit(cargo, |cargo| cargo.friction(f64::NAN)).is_err());
    assert!(world.snapshot() == before);
}

fn a_driven_body_reports_its_velocity_and_can_be_called_back<D: Dimension>() {
    let mut world = World::<D>::new();
    let lift = add(&mut world, Body::kinematic(Shape::ball(1.0)));
    world.move_to(lift, Pose::at(xy::<D>(0.0, 1.0))).unwrap();
    world.step(0.25).unwrap();
    let mut world = World::<D>::restore(&world.snapshot()).unwrap();
    assert_eq!(world[lift].velocity(), xy::<D>(0.0, 4.0));
    world.move_to(lift, Pose::at(xy::<D>(9.0, 9.0))).unwrap();
    world.cancel_move(lift).unwrap();
    let mut world = World::<D>::restore(&world.snapshot()).unwrap();
    world.step(0.25).unwrap();
    assert_eq!((world[lift].position(), world[lift].velocity()), (xy::<D>(0.0, 1.0), D::Vector::ZERO));
}

fn the_work_limit_costs_time_and_nothing_else<D: Dimension>() {
    for (limit, impacts, stalls) in [(100, 164, 1), (2000, 1000, 0)] {
        let mut world = World::<D>::new();
        world.set_work_limit(limit);
        add(&mut world, enclosure(D::Vector::splat(2.0)));
        add(
            &mut world,
            ball(0.5, 0.0, 0.0)
                .at(D::Vector::from_fn(|axis| 1.0 + 0.1 * axis as f64))
                .velocity(xy::<D>(1000.0, 0.0)),
        );
        let mut world = World::<D>::restore(&world.snapshot()).unwrap();
        let totals = run_at(&mut world, 1.0, 1.0);
        assert!(totals.impacts.len() <= impacts && totals.stalls == stalls, "{}", totals.impacts.len());
        assert!(stalls > 0 || totals.impacts.len() == impacts);
        assert_inside(&world, D::Vector::splat(2.0));
    }
}
