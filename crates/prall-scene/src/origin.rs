//! Where a scene came from, which its paths and its errors need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::document::Syntax;
use crate::import;
use crate::snapshot::Snapshot;

#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// The file's name in messages.
    pub label: Option<String>,
    pub folder: PathBuf,
    pub text: Option<(Syntax, Arc<str>)>,
    pub snapshot: Option<Arc<Snapshot>>,
    /// Files that are taken from memory instead of the disk.
    pub attached: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl Origin {
    /// The file that a path in the scene means. Either slash separates folders.
    pub fn resolve(&self, path: &str) -> PathBuf {
        self.folder.join(path.replace('\\', "/"))
    }

    /// A browser tells only a file's name, so an attached file is also found by that alone.
    /// One from the disk must lie `within` one of these folders, if any are given.
    pub fn read(&self, path: &Path, within: &[PathBuf]) -> io::Result<Vec<u8>> {
        let by_path = self.attached.get(&import::without_detours(path));
        match by_path.or_else(|| self.attached.get(Path::new(path.file_name()?))) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => import::read_within(path, within),
        }
    }
}

/// Scenes that say the same are equal, wherever they came from.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label.fmt(f)
    }
}
