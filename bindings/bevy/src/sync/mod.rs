//! Keeps components and engine equal.
//!
//! Edits are found by comparing each component with the value last seen, and not by Bevy's change ticks. So only
//! what the game really changed is rounded to `f32`, and removing, disabling and reparenting need no cases.
//! The ticks only tell which fixed bodies need no look.

mod joints;
mod link;
mod read;
mod recipe;
mod scenery;
mod write;

pub(crate) use joints::{Coupling, read_joints};
pub(crate) use link::Link;
pub(crate) use read::{forget_despawned, read};
pub(crate) use scenery::{Scenery, unshelve_changed};
pub(crate) use write::write;
