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
pub use world::{Filter, Mover, Slide, SlideHit, World, World2, World3};

/// The manual's Rust snippets, compiled and run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/queries.md")]
struct Queries;

#[cfg(test)]
extern crate self as prall;

#[cfg(test)]
#[path = "../examples/same_bits.rs"]
mod same_bits;

#[test]
fn one_scene_has_the_pinned_hash_at_any_thread_count_and_vector_width() {
    same_bits::main().unwrap();
    assert_eq!(same_bits::final_hash(2), Ok(same_bits::PINNED));
    assert_eq!(math::simd::with_baseline(|| same_bits::final_hash(1)), Ok(same_bits::PINNED));
}
