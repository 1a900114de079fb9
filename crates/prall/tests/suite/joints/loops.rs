//! Loops that are singular or all but so, and hubs.

use std::f64::consts::TAU;

use prall::{Body, D3, Dimension, Joint, Shape, Vector, World};

use super::{apart, bar, chain, dull, film, join, pin};
use crate::kit::*;

in_both_dimensions!(
    a_level_bridge_sags_a_little_under_a_crate,
    a_strong_motor_starts_a_crank_at_once,
    a_light_hub_carries_its_spokes,
);

fn a_level_bridge_sags_a_little_under_a_crate<D: Dimension>() {
    let mut world = falling::<D>();
    let mut last = None;
    for x in (0..12).map(f64::from) {
        let plank = add(&mut world, dull(bar(x + 0.5, 0.0)));
        join(&mut world, Joint::hinge(plank, last.replace(plank), xy::<D>(x, 0.0)));
    }
    join(&mut world, Joint::hinge(last.unwrap(), None, xy::<D>(12.0, 0.0)));
    let load = add(&mut world, dull(cube(0.4, 6.2, 1.0)).mass(10.0));
    assert!(film(&mut world, 1.5, |_| ()) < 1e-3);
    assert!((0.2..0.46).contains(&world[load].position()[1]), "{:?}", world[load]);
}

fn a_strong_motor_starts_a_crank_at_once<D: Dimension>() {
    let mut world = World::<D>::new();
    let [crank, piston] = [0.0, 1.2].map(|x| add(&mut world, apart(ball(0.2, x, 0.0))));
    let rod = chain(&mut world, 1, xy::<D>(0.2, 0.0), apart)[0];
    let motor = join(&mut world, Joint::hinge(crank, None, D::Vector::ZERO).motor(100.0, 1e5));
    join(&mut world, Joint::hinge(rod, crank, xy::<D>(0.2, 0.0)));
    join(&mut world, Joint::hinge(piston, rod, xy::<D>(1.2, 0.0)));
    join(&mut world, Joint::slider(piston, None, D::Vector::unit(0)));
    assert!(film(&mut world, 0.5, |_| ()) < 1e-5);
    assert_close(world.joint(motor).unwrap().value(), 50.0, 0.1);
}

/// The first is solved directly. The second is iterated, and stretches, but does not fly apart.
fn a_light_hub_carries_its_spokes<D: Dimension>() {
    for (count, widest) in [(48, 1e-7), (120, 3.0)] {
        let mut world = falling::<D>();
        let hub = add(&mut world, apart(ball(0.5, 0.0, 0.0)).mass(1.0));
        join(&mut world, Joint::hinge(hub, None, D::Vector::ZERO));
        for spoke in 0..count {
            let (sin, cos) = libm::sincos(TAU * f64::from(spoke) / f64::from(count));
            let (way, weight) = (xy::<D>(cos, sin), apart(ball(0.1, 3.0 * cos, 3.0 * sin)).mass(10.0));
            let weight = add(&mut world, weight);
            join(&mut world, Joint::rod(weight, hub, way * 3.0, way * 0.5));
        }
        let gap = film(&mut world, 1.0, |_| ());
        assert!(gap < widest, "{count} spokes: {gap}");
    }
}

/// As a track or a belt is. Three rows of the last hinge repeat the others'.
#[test]
fn a_ring_of_parallel_hinges_rolls_over_the_floor() {
    let (mut world, mut plates) = (falling::<D3>(), Vec::new());
    add(&mut world, floor());
    let corner = |number: f64| {
        let (sin, cos) = libm::sincos(TAU * number / 24.0);
        xy::<D3>(1.9 * cos, 2.9 + 1.9 * sin)
    };
    for number in (0..24).map(f64::from) {
        let (sin, cos) = libm::sincos(TAU * (number + 6.5) / 48.0);
        let plate = dull(Body::dynamic(Shape::cuboid([0.22, 0.05, 0.3]))).rotated([0.0, 0.0, sin, cos]);
        let plate = plate.at((corner(number) + corner(number + 1.0)) / 2.0).velocity([2.0, 0.0, 0.0]);
        plates.push(add(&mut world, plate));
    }
    for number in 0..24 {
        join(&mut world, Joint::hinge(plates[number], plates[(number + 23) % 24], corner(number as f64)));
    }
    assert!(film(&mut world, 2.0, |_| ()) < 1e-3);
}

#[test]
fn a_small_level_net_swings_down() {
    let (mut world, mut knots) = (falling::<D3>(), Vec::new());
    for (column, row) in (0..36).map(|knot| (knot % 6, knot / 6)) {
        let place = prall::glam::DVec3::new(column as f64, 0.0, row as f64);
        let knot = add(&mut world, apart(Body::dynamic(Shape::ball(0.4))).at(place));
        join(&mut world, pin(knot, (row > 0).then(|| knots[knots.len() - 6]), place.with_z(place.z - 0.5)));
        if column > 0 {
            join(&mut world, pin(knot, knots.last().copied(), place - xy::<D3>(0.5, 0.0)));
        }
        knots.push(knot);
    }
    assert!(film(&mut world, 1.0, |_| ()) < 1e-3);
    assert!(world[knots[35]].position().y < -3.0);
}
