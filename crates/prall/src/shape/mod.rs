//! Shapes, and the convex parts that they are made of.

mod convex;
mod polytope;

pub(crate) use convex::{Convex, Core};
pub(crate) use polytope::Polytope;
