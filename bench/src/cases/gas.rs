//! The gas: elastic balls of unit diameter in a closed box without thickness.

use prall::glam::DVec3;

use super::{Case, Group, Size};
use crate::random::Random;
use crate::report::grouped;
use crate::scene::{Form, Item, Material, Scene};

/// The share of the box that the bodies fill.
pub const PACKING: f64 = 0.1;
pub const SLOW: f64 = 5.0;
pub const UNIT_BALL: Form = Form::Ball { radius: 0.5 };

pub fn cases(size: Size) -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, count, turns, steps) in [("gas-10k", 10_000, 15, 30), ("gas-100k", 100_000, 7, 8)] {
        let count = size.of(count);
        cases.extend([2, 3].map(|dimension| {
            Case::new(Group::Gas, name, format!("{} balls, speed 5", grouped(count)), dimension)
                .plan(1, turns, steps)
                .lead(25.0)
                .against_peers(move || gas(dimension, count, SLOW))
        }));
    }
    cases
}

pub fn gas(dimension: usize, count: usize, speed: f64) -> Scene {
    let mut scene = Scene::new(dimension);
    let half = half_width(dimension, count as f64 * UNIT_BALL.volume(dimension), PACKING);
    scene.enclose(-half, half, Material::ELASTIC);
    add_balls(&mut scene, count, [-half, half], speed, |_| true);
    scene
}

/// Of the box that bodies of this total volume fill to `packing`.
pub fn half_width(dimension: usize, volume: f64, packing: f64) -> DVec3 {
    DVec3::splat(0.5 * (volume / packing).powf(1.0 / dimension as f64))
}

/// Adds elastic unit balls with this RMS speed.
pub fn add_balls(
    scene: &mut Scene,
    count: usize,
    region: [DVec3; 2],
    speed: f64,
    allowed: impl Fn(DVec3) -> bool,
) {
    let mut random = Random::new(scene.dimension);
    let ball = scene.add_form(UNIT_BALL);
    let centres = random.scatter(&vec![0.5; count], region, allowed);
    assert_eq!(centres.len(), count, "the balls do not fit");
    let moving = |centre| Item::moving(ball, centre, Material::ELASTIC).with_velocity(random.velocity(speed));
    scene.items.extend(centres.into_iter().map(moving));
}
