//! Which files make up the manual.

use std::path::{Path, PathBuf};

/// The repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Found and not listed, so that no new page goes unchecked.
pub fn pages() -> Vec<PathBuf> {
    let docs = root().join("docs").read_dir().expect("docs is a folder");
    let mut pages: Vec<_> = docs.map(|entry| entry.expect("it can be listed").path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.extend(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(|name| root().join(name)));
    pages.sort();
    pages
}
