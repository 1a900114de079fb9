//! An interactive lab that runs the prall engine and shows each collision.
//!
//! [`Lab`] is the whole program as one egui widget; the binary puts it in a window or on a canvas.
//! Inside, `model` runs and edits a scene and knows nothing of egui, `field` draws it and takes the
//! pointer, `panels` are the controls and figures around it, and `session` ties the three together.

mod app;
mod arrangement;
mod dialog;
mod field;
mod files;
mod lesson;
mod model;
mod panels;
mod session;
mod theme;
mod transport;

pub use app::{Lab, Request};
