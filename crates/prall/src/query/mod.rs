//! Questions about shapes that need no world.

pub(crate) mod convex;
mod ray;

pub(crate) use ray::first_ray_hit;
pub use ray::{Ray, RayHit, ray};
