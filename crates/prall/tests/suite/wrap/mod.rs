//! Worlds without edges.

mod flight;
mod gas;
mod joints;
mod queries;
mod resting;

use prall::{Dimension, Vector, World, Wrap};

const PERIOD: f64 = 10.0;

/// From the origin to [`PERIOD`], on every axis.
fn torus<D: Dimension>() -> World<D> {
    let mut world = World::new();
    world.set_wrap(Some(Wrap::new(D::Vector::ZERO, D::Vector::splat(PERIOD)).unwrap())).unwrap();
    world
}

/// With gravity along y, and edges from `min` on along the other axes.
fn tube<D: Dimension>(min: f64) -> World<D> {
    let (mut world, min) = (crate::kit::falling::<D>(), D::Vector::splat(min));
    let wrap = Wrap::on_axes(min, min + D::Vector::splat(PERIOD), &[0, 2][..D::AXES - 1]);
    world.set_wrap(Some(wrap.unwrap())).unwrap();
    world
}

#[track_caller]
fn assert_same_place<D: Dimension>(world: &World<D>, actual: D::Vector, expected: D::Vector, tolerance: f64) {
    let miss = world.wrap().unwrap().offset(actual, expected).length();
    assert!(miss <= tolerance, "{actual} is {miss} from {expected}");
}
