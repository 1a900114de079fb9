//! Props that fall, topple and ride lifts.

mod blows;
mod frames;
mod seams;
mod stacks;
mod symmetry;

use prall::{Body, BodyId, Dimension, Shape, Vector, World};

use crate::kit::*;

/// Rough, and without a bounce.
fn dead<D: Dimension>(body: Body<D>) -> Body<D> {
    body.restitution(0.0).friction(0.6)
}

/// A box that is 1 deep in 3D.
fn block<D: Dimension>(half_width: f64, half_height: f64) -> Shape<D> {
    Shape::cuboid(D::Vector::from_fn(|axis| [half_width, half_height, 0.5][axis]))
}

/// With gravity, and a thick floor whose top is at 0.
fn yard<D: Dimension>() -> World<D> {
    let mut world = falling::<D>();
    let slab = Shape::cuboid(D::Vector::from_fn(|axis| [100.0, 1.0, 100.0][axis]));
    add(&mut world, Body::fixed(slab).at(xy::<D>(0.0, -1.0)));
    world
}

fn height<D: Dimension>(world: &World<D>, id: BodyId) -> f64 {
    world[id].position()[1]
}

fn all_sleep<D: Dimension>(world: &World<D>) -> bool {
    world.bodies().all(|(_, body)| body.is_asleep() || body.mass().is_infinite())
}
