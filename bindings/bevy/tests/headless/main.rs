//! The plugin in an app without a window. One binary, since linking Bevy is slow.

mod bodies;
mod edits;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod handler;
mod hierarchy;
mod joints;
#[cfg(feature = "level")]
mod levels;
#[cfg(feature = "mesh")]
mod meshes;
mod messages;
mod motion;
mod observers;
mod queries;
#[cfg(feature = "reflect")]
mod reflect;
mod refusals;
mod scenery;
mod soak;
