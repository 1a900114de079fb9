//! Questions about shapes that need no world.
//!
//! Each works for every kind of shape, in 2D and 3D. Exchanging `a` and `b` mirrors the answer.

mod cast;
mod contacts;
pub(crate) mod convex;
mod cuboids;
mod distance;
mod escape;
mod euler_top;
pub(crate) mod impact;
mod pairing;
pub(crate) mod path;
mod point;
mod ray;
pub(crate) mod tumble;

pub(crate) use cast::cast_within;
pub use cast::{CastHit, Sweep, cast};

pub use contacts::{Contact, ContactPoint, contacts};
pub use distance::{Distance, distance, overlap};
pub(crate) use distance::{are_within, distance_within};
pub(crate) use pairing::Placed;
pub(crate) use point::holds;
pub use point::{Nearest, contains, nearest_point};
pub(crate) use ray::ranked_ray_hit;
pub use ray::{Ray, RayHit, ray};
