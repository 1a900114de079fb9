//! A steady motion of the whole scene changes nothing, and what moves the ground crushes only what cannot give way.

use prall::{D2, Geometry, Pose};

use super::*;

in_both_dimensions!(
    a_steady_drift_of_a_cabin_changes_nothing,
    a_smooth_floor_does_not_brake_a_crate_on_a_pebble,
    a_press_shoots_nothing_out,
    a_piston_among_lively_boxes_costs_few_events,
);

/// Where a few props of very different masses are after they have fallen in a cabin, as seen from it.
fn seen_from_a_cabin<D: Dimension>(seed: u64, drift: D::Vector, time: f64) -> Vec<D::Vector> {
    let (mut random, mut world) = (Random(seed), falling::<D>());
    world.set_sleep(false);
    let walls = world.add(enclosure(D::Vector::splat(4.0))).unwrap();
    let shape = world[walls].shape().clone();
    world.remove(walls).unwrap();
    let cabin = add(&mut world, Body::kinematic(shape).velocity(drift));
    let restitution = random.between(0.0, 0.5);
    let ids: Vec<_> = (0..3)
        .map(|level| {
            let size = [0.04, 0.4, 0.2][level];
            let prop =
                if random.between(0.0, 1.0) < 0.5 { ball(size, 0.0, 0.0) } else { cube(size, 0.0, 0.0) };
            let place =
                D::Vector::splat(2.0) + xy::<D>(random.between(-0.02, 0.02), [-1.9, -1.0, 0.0][level]);
            add(&mut world, dead(prop).restitution(restitution).at(place).velocity(drift))
        })
        .collect();
    let totals = run(&mut world, time);
    assert_eq!((totals.stalls, totals.crushes), (0, 0), "seed {seed}");
    ids.iter().map(|&id| world[id].position() - world[cabin].position()).collect()
}

fn a_steady_drift_of_a_cabin_changes_nothing<D: Dimension>() {
    let mut differences: Vec<f64> = (0..16)
        .map(|seed| {
            let drift = Random(100 + seed).vector::<D::Vector>(20.0);
            let places = seen_from_a_cabin::<D>(seed, drift, 2.0);
            assert!(
                places.iter().all(|place| place.min_element() > 0.0 && place.max_element() < 4.0),
                "seed {seed}"
            );
            let [still, moving] =
                [D::Vector::ZERO, drift].map(|drift| seen_from_a_cabin::<D>(seed, drift, 0.5));
            still.iter().zip(&moving).map(|(&still, &moving)| (moving - still).length()).fold(0.0, f64::max)
        })
        .collect();
    // A pebble that shoots out from under a crate is chaotic from the start, so a few cases part early.
    differences.sort_by(f64::total_cmp);
    assert!(differences[11] < 2e-3, "{differences:?}");
}

fn a_smooth_floor_does_not_brake_a_crate_on_a_pebble<D: Dimension>() {
    let mut world = yard::<D>();
    for prop in [ball(0.04, 0.0, 0.04), cube(0.5, 0.05, 2.6)] {
        add(&mut world, prop.restitution(0.0).velocity(xy::<D>(10.0, 0.0)));
    }
    let momentum = world.momentum()[0];
    run(&mut world, 2.0);
    assert_close(world.momentum()[0], momentum, 1e-3 * momentum);
}

fn a_press_shoots_nothing_out<D: Dimension>() {
    let mut world = yard::<D>();
    let id = add(&mut world, dead(cube(0.25, 0.0, 0.25)).restitution(0.2));
    add(&mut world, Body::kinematic(block::<D>(1.0, 0.2)).at(xy::<D>(0.0, 1.0)).velocity(xy::<D>(0.0, -1.0)));
    for _ in 0..90 {
        world.step(DT).unwrap();
        assert!(world[id].velocity().length() < 5.0 && height(&world, id) > 0.0);
    }
}

fn a_piston_among_lively_boxes_costs_few_events<D: Dimension>() {
    let mut world = yard::<D>();
    add(&mut world, Body::fixed(block::<D>(0.5, 3.0)).at(xy::<D>(6.5, 3.0)));
    add(&mut world, Body::kinematic(block::<D>(0.2, 1.0)).at(xy::<D>(1.0, 1.01)).velocity(xy::<D>(1.0, 0.0)));
    (0..5)
        .for_each(|place| _ = add(&mut world, cube(0.25, 2.0 + 0.6 * f64::from(place), 0.25).friction(0.5)));
    let most = (0..240).map(|_| world.step(DT).unwrap().impacts().count()).max();
    assert!(most < Some(1000), "{most:?}");
}

#[test]
fn nothing_is_crushed_in_an_open_drum() {
    let mut world = falling::<D2>();
    let points = vec![[-3.0, -3.0].into(), [3.0, -3.0].into(), [3.0, 3.0].into(), [-3.0, 3.0].into()];
    add(
        &mut world,
        Body::kinematic(Shape::from_geometry(Geometry::Contour { points, closed: true })).spin(0.8),
    );
    let ids: Vec<_> = lattice::<D2>(10, 0.4)
        .map(|place| add(&mut world, dead(cube(0.125, 0.0, 0.0)).at(place - 2.0)))
        .collect();
    assert_eq!(run(&mut world, 8.0).crushes, 0);
    assert!(ids.iter().all(|&id| world[id].position().length() < 4.25));
}

#[test]
fn a_stack_stands_on_a_platform_that_is_told_to_stay() {
    for by_goal in [true, false] {
        let mut world = World::<D2>::new();
        world.set_gravity([0.0, -1500.0]).unwrap();
        let platform = add(&mut world, dead(Body::kinematic(Shape::cuboid([100.0, 8.0]))).at([0.0, -8.0]));
        let ids: Vec<_> = (0..3)
            .map(|level| add(&mut world, dead(cube(8.0, 0.0, 9.0 + 17.0 * f64::from(level)))))
            .collect();
        for _ in 0..180 {
            if by_goal {
                world.move_to(platform, Pose::at([0.0, -8.0])).unwrap();
            } else {
                world.set_velocity(platform, [0.0, 0.0]).unwrap();
            }
            world.step(DT).unwrap();
        }
        assert_near(world[ids[2]].position(), xy::<D2>(0.0, 40.0), 0.3);
    }
}

#[test]
fn a_box_keeps_its_place_on_a_turntable() {
    let mut world = falling::<prall::D3>();
    add(
        &mut world,
        Body::kinematic(Shape::cuboid([5.0, 0.25, 5.0])).at([0.0, -0.25, 0.0]).spin([0.0, 0.5, 0.0]),
    );
    let id = add(&mut world, dead(cube(0.25, 2.0, 0.25)).velocity([0.0, 0.0, -1.0]).spin([0.0, 0.5, 0.0]));
    run(&mut world, 60.0);
    assert_close(world[id].position().with_y(0.0).length(), 2.0, 0.01);
}
