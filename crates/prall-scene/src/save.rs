//! Writing a file so that a failure leaves the older one whole.

use std::path::Path;
use std::{fs, io};

/// Replaces the file at once, keeping its permissions. A link stays a link, and a device is written to.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg(not(target_family = "wasm"))]
    if fs::metadata(path).ok().is_none_or(|old| old.is_file()) {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
        io::Write::write_all(&mut file, bytes)?;
        return file.commit();
    }
    fs::write(path, bytes)
}
