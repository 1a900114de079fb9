//! Large islands: threads, calm bodies that are spared their search, and contacts that keep their points.

use prall::glam::DVec3;
use prall::{Body, D3, Dimension, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    a_heap_gives_the_same_bits_on_any_threads_and_after_a_snapshot,
    a_calm_wall_is_not_searched_and_still_stops_a_bullet,
    a_creeping_box_strikes_its_calm_neighbour_on_time,
    a_plank_carries_more_bodies_than_there_are_colours,
    a_box_that_creeps_over_an_edge_falls,
);

fn awake<D: Dimension>() -> World<D> {
    let mut world = falling::<D>();
    world.set_sleep(false);
    add(&mut world, Body::fixed(Shape::cuboid(D::Vector::splat(100.0))).at(xy::<D>(0.0, -100.0)));
    world
}

/// Unit cubes in four courses, each on two below it.
fn brick_wall<D: Dimension>(length: u32) -> World<D> {
    let mut world = awake::<D>();
    for course in 0..4 {
        for place in 0..length - course {
            let x = 1.05 * (f64::from(place) + 0.5 * f64::from(course)) - 90.0;
            add(&mut world, cube(0.5, x, 0.5 + f64::from(course)).restitution(0.0).friction(0.5));
        }
    }
    world
}

fn a_heap_gives_the_same_bits_on_any_threads_and_after_a_snapshot<D: Dimension>() {
    let (mut world, mut random) = (falling::<D>(), Random(5));
    let per_side = [48, 13][D::AXES - 2];
    let size = D::Vector::splat(1.02 * per_side as f64);
    add(&mut world, enclosure(size));
    for (number, place) in lattice::<D>(per_side, 1.02).enumerate() {
        let shape = if number % 16 == 0 { Shape::cuboid(D::Vector::splat(0.5)) } else { Shape::ball(0.5) };
        let body = Body::dynamic(shape).at(place + random.vector::<D::Vector>(0.005));
        add(&mut world, body.restitution(0.1).friction(0.5));
    }
    world.set_threads(1);
    run(&mut world, 0.6);
    let resting = world.bodies().filter(|&(id, _)| world.touching(id).next().is_some()).count();
    assert!(resting > 2048, "only {resting} bodies rest, so the island has few regions");

    let mut copies = [world.clone(), World::restore(&world.snapshot()).unwrap()];
    copies[0].set_threads(2);
    for _ in 0..12 {
        let events = format!("{:?}", world.step(DT).unwrap().events());
        for copy in &mut copies {
            assert!(format!("{:?}", copy.step(DT).unwrap().events()) == events);
            assert_eq!(copy.state_hash(), world.state_hash());
        }
    }
    assert_inside(&world, size);
}

fn a_calm_wall_is_not_searched_and_still_stops_a_bullet<D: Dimension>() {
    let mut world = brick_wall::<D>(40);
    run(&mut world, 1.0);
    // A restored world has no lists of neighbours.
    let mut forgetful = World::<D>::restore(&world.snapshot()).unwrap();
    let tests = [&mut world, &mut forgetful].map(|world| world.step(DT).unwrap().pair_tests());
    assert_eq!(tests, [0, 0]);

    for world in [&mut world, &mut forgetful] {
        let bullet = add(world, ball(0.05, -70.2, 60.0).velocity(xy::<D>(0.0, -1000.0)).restitution(0.0));
        let first = run(world, 0.5).impacts.into_iter().find(|impact| impact.b == bullet).unwrap();
        assert_close(first.point[1], 4.0, 0.01);
    }
    assert_eq!(world.state_hash(), forgetful.state_hash());
}

fn a_creeping_box_strikes_its_calm_neighbour_on_time<D: Dimension>() {
    let mut world = brick_wall::<D>(40);
    let (gap, speed) = (0.1, 0.05);
    let mover = add(&mut world, cube(0.5, 10.0, 0.5).velocity(xy::<D>(speed, 0.0)));
    let target = add(&mut world, cube(0.5, 11.0 + gap, 0.5));
    let impacts = run(&mut world, 3.0).impacts;
    let hit = impacts.iter().find(|impact| (impact.a, impact.b) == (mover, target)).unwrap();
    assert_close(hit.time, gap / speed, 1e-3);
}

fn a_plank_carries_more_bodies_than_there_are_colours<D: Dimension>() {
    let mut world = awake::<D>();
    let plank = Shape::cuboid(D::Vector::splat(0.5) + xy::<D>(60.0, 0.0));
    let plank = add(&mut world, Body::dynamic(plank).at(xy::<D>(0.0, 0.5)).restitution(0.0).friction(0.5));
    let balls: Vec<_> =
        (-50..50).map(|place| add(&mut world, ball(0.5, 1.1 * f64::from(place), 1.5))).collect();
    run(&mut world, 1.0);
    assert_eq!(world.touching(plank).count(), 101);
    balls.iter().for_each(|&ball| assert_close(world[ball].position()[1], 1.5, 2e-3));
}

/// Each step moves it far less than a patch may go stale by, so only their sum can tell.
fn a_box_that_creeps_over_an_edge_falls<D: Dimension>() {
    let mut world = awake::<D>();
    let slider = add(&mut world, cube(0.5, 99.99, 0.5).velocity(xy::<D>(0.005, 0.0)).restitution(0.0));
    run(&mut world, 1.9);
    assert_close(world[slider].position()[1], 0.5, 1e-3);
    run(&mut world, 5.0);
    assert!(world[slider].position()[1] < -1.0, "it stays at {}", world[slider].position());
}

#[test]
fn planks_that_barrels_pinch_let_a_heap_sleep() {
    for seed in 0..9 {
        let (mut world, mut random) = (falling::<D3>(), Random(seed));
        add(&mut world, enclosure(DVec3::new(4.5, 40.0, 4.5)).friction(0.6));
        let shapes = [Shape::cuboid([0.5, 0.025, 0.12]), Shape::cylinder(0.3, 0.45)];
        for (number, shape) in (0..100).zip(shapes.iter().cycle()) {
            let cell = DVec3::new(f64::from(number % 3), f64::from(number / 9), f64::from(number / 3 % 3));
            let body = Body::dynamic(shape.clone()).at(1.5 * cell + 0.75).spin(random.vector::<DVec3>(3.0));
            add(&mut world, body.restitution(0.1).friction(0.6).rolling_friction(0.05).twist_friction(0.05));
        }
        run(&mut world, 15.0);
        let awake = world.bodies().filter(|(_, body)| body.mass().is_finite() && !body.is_asleep()).count();
        assert_eq!(awake, 0, "seed {seed}");
    }
}
