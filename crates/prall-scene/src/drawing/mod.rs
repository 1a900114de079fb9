//! A world as lines and triangles, for the command's pictures and the lab. Each of those adds only colour and
//! projection. All points are in space, and a flat scene lies in z = 0.

mod edges;
mod figure;
pub mod guides;
mod joints;
pub mod wrap;

pub use edges::{Edge, normal};
pub use figure::{Figure, placement};
pub use joints::JointMarks;
