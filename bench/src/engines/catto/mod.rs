//! Erin Catto's Box2D and Box3D. Their C interfaces differ mostly in a prefix, so `world.rs` is compiled once for each.
//!
//! Safety, for every call here: ids come from their world and are not used once destroyed, pointers are to values
//! that outlive the call, and meshes outlive the world.

#[cfg(feature = "box2d")]
pub mod planar;
#[cfg(feature = "box3d")]
pub mod spatial;
