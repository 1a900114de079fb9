//! Scene files, level importers and snapshot files for prall.

pub mod import;
pub mod inspect;
