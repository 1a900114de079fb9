//! The plugin in an app without a window. One binary, since linking Bevy is slow.

mod edits;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hierarchy;
mod joints;
#[cfg(feature = "level")]
mod levels;
#[cfg(feature = "mesh")]
mod meshes;
mod messages;
mod motion;
mod queries;
mod refusals;
mod scenery;
mod soak;
