//! A collision engine for 2D and 3D in which nothing tunnels and energy is conserved.

mod broad;
mod error;
mod math;
pub mod query;
mod shape;
mod tolerance;
mod volume;

pub use broad::PairFinder;
pub use error::Error;
pub use glam;
pub use math::{Aabb, D2, D3, Dimension, IntoRotation, IntoSpin, IntoVector, Pose, Rotation2, Vector};
pub use shape::{Geometry, Shape, Site};
pub use volume::{BoundingSphere, Obb};
