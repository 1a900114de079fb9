//! Rapier. Its two crates share no trait, so `world.rs` is compiled once for each.

mod planar;
mod spatial;

pub use planar::world::Rapier as Rapier2;
pub use spatial::world::Rapier as Rapier3;
