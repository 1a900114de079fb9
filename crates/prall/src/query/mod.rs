//! Questions about shapes that need no world.

pub(crate) mod convex;
