//! Scene files, level importers and snapshot files for prall.
