//! Keeps components and engine equal.
//!
//! Edits are found by comparing each component with the value last seen, and not by Bevy's change ticks. So only
//! what the game really changed is rounded to `f32`, and removing, disabling and reparenting need no cases.

mod link;
mod read;
mod recipe;
mod write;

pub(crate) use link::Link;
pub(crate) use read::{forget_despawned, read};
pub(crate) use write::write;
