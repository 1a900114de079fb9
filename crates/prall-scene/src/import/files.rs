//! Reading a file and those that it refers to.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::error::{Error, Result, quoted};
use super::limits::{self, Budget};
use super::text;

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

/// Like [`read_file`], but refuses a file that symbolic links put outside all of `folders`, if any are given.
pub(crate) fn read_within(path: &Path, folders: &[PathBuf]) -> io::Result<Vec<u8>> {
    if !folders.is_empty() {
        let real = fs::canonicalize(path)?;
        let holds = |folder: &PathBuf| {
            fs::canonicalize(Path::new(".").join(folder)).is_ok_and(|folder| real.starts_with(folder))
        };
        if !folders.iter().any(holds) {
            let reason = "a symbolic link leads out of the folder; name a wider one as `root` to allow that";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
        }
    }
    read_file(path)
}

/// Fetches a side file, with the arguments of [`read_within`].
pub(crate) type Resolve<'a> = dyn FnMut(&Path, &[PathBuf]) -> io::Result<Vec<u8>> + 'a;

/// The way to a file's side files. The file may be a stranger's, so it is not led to the user's others.
pub(super) struct SideFiles<'a> {
    resolve: &'a mut Resolve<'a>,
    /// The main file's folder, and then the user's `root` if there is one.
    trusted: Vec<PathBuf>,
    bytes: Budget,
    count: Budget,
}

impl<'a> SideFiles<'a> {
    pub(super) fn new(
        resolve: &'a mut Resolve<'a>,
        main: &Path,
        root: Option<&Path>,
        main_bytes: usize,
    ) -> Result<Self> {
        let mut bytes = Budget::new(limits::FILE_BYTES, "bytes in a file and its side files");
        bytes.spend(main_bytes)?;
        let trusted = [folder_of(main)].into_iter().chain(root).map(Path::to_owned).collect();
        Ok(Self { resolve, trusted, bytes, count: Budget::new(limits::SIDE_FILES, "side files") })
    }

    /// The file that `reference` means when it stands in the file `from`. Either slash separates folders.
    pub(super) fn locate(&self, from: &Path, reference: &str) -> Result<Location> {
        let slashed = reference.replace('\\', "/");
        // A colon in the first part is a drive or a URL's scheme, on whatever system the file was saved.
        let is_absolute =
            slashed.starts_with('/') || slashed.split('/').next().is_some_and(|first| first.contains(':'));
        if !is_absolute {
            return Ok(Location { path: folder_of(from).join(slashed), is_confined: false });
        }
        let path = PathBuf::from(slashed);
        if path.is_absolute() && self.trusted[1..].iter().any(|root| lies_in(&path, root)) {
            return Ok(Location { path, is_confined: true });
        }
        Err(Error::new(format!(
            "{} is an absolute or network path, which is not followed",
            quoted(reference)
        ))
        .fix("make it relative, or name a folder that holds it as `root`"))
    }

    /// The text of a side file that must be `what`, which one of `marks` shows. Any other file is refused
    /// before a parser can quote it.
    pub(super) fn text(&mut self, location: &Location, what: &str, marks: &[&str]) -> Result<String> {
        let bytes = self.read(location)?;
        check_not_pointer(&bytes).map_err(|error| error.in_file(&location.path))?;
        let text = text::decode(&bytes);
        if !(text.trim_start().starts_with(['<', '{']) && marks.iter().any(|mark| text.contains(mark))) {
            return Err(Error::new(format!("not {what}")).in_file(&location.path));
        }
        Ok(text.into_owned())
    }

    /// The bytes of a side file that has no format to know it by, and so must lie in a trusted folder.
    pub(super) fn raw(&mut self, location: Location) -> Result<Vec<u8>> {
        if !self.trusted.iter().any(|folder| lies_in(&location.path, folder)) {
            return Err(Error::new(format!("{} lies outside the model's folder", location.path.display()))
                .fix("move it there, or name a folder that holds it as `root`"));
        }
        self.read(&Location { is_confined: true, ..location })
    }

    fn read(&mut self, Location { path, is_confined }: &Location) -> Result<Vec<u8>> {
        self.count.spend(1)?;
        let bytes =
            (self.resolve)(path, if *is_confined { &self.trusted } else { &[] }).map_err(|error| {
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

/// A side file that may be asked for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Location {
    pub(super) path: PathBuf,
    /// Whether it must still lie in a trusted folder once symbolic links are followed.
    is_confined: bool,
}

pub(super) fn check_not_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not the file itself").fix("run `git lfs pull`"));
    }
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// By the paths' text alone.
fn lies_in(path: &Path, folder: &Path) -> bool {
    // A browser has no working directory, and there all paths are relative to the same place.
    let whole =
        |path: &Path| without_detours(&std::path::absolute(Path::new(".").join(path)).unwrap_or(path.into()));
    let path = whole(path);
    path.strip_prefix(whole(folder))
        .is_ok_and(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))))
}

/// The path without `.`, and without `..` where a folder stands before it.
pub(crate) fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        match (part, direct.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = direct.pop(),
            _ => direct.push(part),
        }
    }
    direct
}
