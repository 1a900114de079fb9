//! The C library. Its doc comments become those of `prall.h`.
//!
//! A pointer to one value is an `Option` of a reference here, so the only `unsafe` code is for arrays, strings and
//! callbacks. Nothing is made by a macro, since the header's generator does not expand those.

#![allow(
    clippy::missing_safety_doc,
    reason = "the contract is C's: a pointer is NULL or valid for its count"
)]

mod bodies;
pub mod body;
mod bulk;
pub mod joint;
mod joints;
mod level;
mod mover;
mod pointers;
mod query;
pub mod settings;
mod shape;
mod status;
pub mod step;
mod values;
mod world;
