//! A collision engine for 2D and 3D in which nothing tunnels and energy is conserved.

mod body;
mod broad;
mod error;
mod math;
mod parallel;
pub mod query;
pub mod response;
mod reuse;
mod shape;
mod step;
mod tolerance;
mod volume;
mod wire;
mod world;

pub use body::{Body, BodyId, BodyState, Combine, Motion};
pub use broad::{PairFinder, Sectors};
pub use error::Error;
pub use glam;
pub use math::{Aabb, D2, D3, Dimension, IntoRotation, IntoSpin, IntoVector, Pose, Rotation2, Vector};
pub use shape::{Geometry, Shape, Site};
pub use step::{Collision, Event, Impact, Report};
pub use step::{Correction, Method};
pub use step::{Exclusion, Portal, PortalId, Room, RoomId, Skipped, Viewer, ViewerId};
pub use volume::{BoundingSphere, Obb};
pub use world::{Filter, World, World2, World3};
