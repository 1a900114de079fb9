//! The lab as its user meets it: through labels, the pointer and keys, in egui's test harness.

mod controls;
mod edits;
mod files;
mod layout;
mod levels;
mod pointer;
mod rules;
mod user;
mod views;
