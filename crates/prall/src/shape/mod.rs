//! Shapes, and the convex parts that they are made of.

mod assembly;
mod constructors;
mod convex;
mod drawing;
mod facets;
mod geometry;
mod handle;
mod hull;
mod mass;
mod part;
mod polygon;
mod polytope;
mod scale;
mod shell;
mod site;
mod solid;
mod surface;
#[cfg(test)]
pub(crate) mod tests;
mod tree;

pub(crate) use convex::{Convex, Core};
pub(crate) use facets::{corners, tangents};
pub use geometry::Geometry;
pub use handle::Shape;
pub(crate) use polytope::Polytope;
pub(crate) use shell::{Duty, Form as ShellForm, Shell};
pub use site::Site;
pub(crate) use solid::no_volume;
pub(crate) use tree::Tree;
