//! Reading a file and those that it refers to.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::{Error, Result};
use super::limits::{self, Budget};

/// Reads a regular file of at most [`limits::FILE_BYTES`]. This is what [`load`](super::load) reads with.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Asked before opening, because opening a pipe waits for its writer.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a device, a pipe or a socket" };
        return Err(io::Error::other(format!("it is {kind}, not a regular file")));
    }
    let length = metadata.len();
    if length > limits::FILE_BYTES as u64 {
        let limit = limits::FILE_BYTES;
        return Err(io::Error::other(format!("its {length} bytes are more than the limit of {limit}")));
    }
    // Some of the system's files say that they are empty and never end.
    let mut bytes = Vec::with_capacity(length as usize);
    fs::File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The way to a file's side files.
pub(super) struct SideFiles<'a> {
    resolve: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
    bytes: Budget,
    count: Budget,
}

impl<'a> SideFiles<'a> {
    pub(super) fn new(
        resolve: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
        main_bytes: usize,
    ) -> Result<Self> {
        let mut bytes = Budget::new(limits::FILE_BYTES, "bytes in a file and its side files");
        bytes.spend(main_bytes)?;
        Ok(Self { resolve, bytes, count: Budget::new(limits::SIDE_FILES, "side files") })
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.count.spend(1)?;
        let bytes = (self.resolve)(path).map_err(|error| {
            let refusal = Error::new(format!("cannot read {}: {error}", path.display()));
            match error.kind() {
                io::ErrorKind::NotFound => refusal.fix("put it there, or embed it when exporting"),
                _ => refusal,
            }
        })?;
        self.bytes.spend(bytes.len())?;
        Ok(bytes)
    }
}

/// The file that `reference` means when it stands in the file `from`. Either slash separates folders.
pub(super) fn beside(from: &Path, reference: &str) -> PathBuf {
    from.parent().unwrap_or(Path::new("")).join(reference.replace('\\', "/"))
}
