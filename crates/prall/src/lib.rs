//! A collision engine for 2D and 3D in which nothing tunnels and energy is conserved.
//!
//! ```
//! use prall::{Body, Shape, World2};
//!
//! let mut world = World2::new();
//! world.add(Body::fixed(Shape::closed_contour([[0.0, 0.0], [10.0, 0.0], [10.0, 2.0]])))?;
//! let ball = world.add(Body::dynamic(Shape::ball(0.05)).at([8.0, 0.5]).velocity([-1000.0, 3.0]))?;
//!
//! assert!(world.step(1.0 / 60.0)?.impacts().count() > 10);
//! assert!(world[ball].position().x > 0.0);
//! # Ok::<(), prall::Error>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | Simulating | [`World`], [`Body`], [`Shape`], [`Report`], [`Collision`], [`Method`] |
//! | Mechanisms | [`Joint`], [`World::add_joint`], [`JointState`] |
//! | Questions to a world | [`World::ray`], [`World::cast`], [`Filter`] |
//! | Game worlds | [`Wrap`], [`Sectors`], [`Exclusion`], [`Viewer`], [`Room`], [`Portal`] |
//! | Detection without a world | [`query`], [`Aabb`], [`Obb`], [`BoundingSphere`], [`PairFinder`] |
//! | The formulas of an impact | [`response`] |
//!
//! Units are the user's own, angles are radians, and all numbers are `f64`. Results are [`glam`] types; an argument
//! may also be an array or an `f32` vector ([`IntoVector`]), which also serves a program on another version of glam.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `parallel` | On | Threads, through rayon |
//! | `mint` | Off | Vectors and rotations from and to `mint` types |

mod body;
mod broad;
mod error;
mod joint;
mod math;
mod parallel;
pub mod query;
pub mod response;
mod reuse;
mod shape;
mod sort;
mod step;
mod tolerance;
mod volume;
mod wire;
mod world;

pub use body::{
    Body, BodyDefinition, BodyId, BodyOptions, BodyState, Combine, Lock, Motion, PartOptions, Preset,
};
pub use broad::{PairFinder, Sectors};
pub use error::Error;
pub use glam;
pub use joint::{Joint, JointId, JointKind, JointSettings, JointState, Motor};
pub use math::{
    Aabb, D2, D3, Dimension, IntoInertia, IntoRotation, IntoSpin, IntoVector, Pose, Rotation2, Vector, Wrap,
};
pub use shape::{Geometry, Shape, Site};
pub use step::{Attractor, Collision, Event, Impact, Report};
pub use step::{Correction, Method};
pub use step::{Exclusion, Portal, PortalId, Room, RoomId, Skipped, Viewer, ViewerId};
pub use volume::{BoundingSphere, Obb};
pub use world::{Explosion, Filter, LastingContact, Mover, Slide, SlideHit, World, World2, World3};

#[cfg(test)]
extern crate self as prall;

#[cfg(test)]
#[path = "../examples/same_bits.rs"]
mod same_bits;

#[test]
fn the_scenes_have_their_pinned_hashes_at_any_thread_count_and_vector_width() {
    same_bits::main().unwrap();
    for (name, scene, pinned) in same_bits::PINNED {
        assert_eq!(scene(2), Ok(pinned), "{name}");
        assert_eq!(math::simd::with_baseline(|| scene(1)), Ok(pinned), "{name}");
    }
}
