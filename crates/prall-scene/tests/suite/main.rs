//! Tests of scene files, importers and snapshot files through the public API.

mod drawing;
mod import;
mod inspect;
mod scene;
