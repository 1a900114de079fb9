//! Files and standard output, with errors that name them.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};

/// A buffered stream. It must be flushed, or a late error goes unseen.
pub struct Output {
    name: String,
    stream: BufWriter<Box<dyn Write>>,
}

impl Output {
    pub fn standard() -> Self {
        Self::new("standard output".into(), Box::new(io::stdout().lock()))
    }

    pub fn print(text: &str) -> Result {
        let mut output = Self::standard();
        output.write_all(text.as_bytes())?;
        Ok(output.flush()?)
    }

    /// Empties or makes the file; `-` is standard output. Pass the path through [`check`] first.
    pub fn create(path: &Path) -> io::Result<Self> {
        if is_standard(path) {
            return Ok(Self::standard());
        }
        let name = path.display().to_string();
        let file = File::create(path).map_err(|error| named(&name, &error))?;
        Ok(Self::new(name, Box::new(file)))
    }

    fn new(name: String, stream: Box<dyn Write>) -> Self {
        Self { name, stream: BufWriter::with_capacity(1 << 16, stream) }
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).map_err(|error| named(&self.name, &error))
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(bytes).map_err(|error| named(&self.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush().map_err(|error| named(&self.name, &error))
    }
}

fn named(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: cannot be written: {error}"))
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Makes sure that every output can be written, and is neither an input nor another output.
///
/// It changes no file, so a refused command loses nothing, and a long run does not fail at its end.
pub fn check(outputs: &[(&str, &Option<PathBuf>)], inputs: &[PathBuf]) -> Result {
    let mut taken: Vec<_> = inputs.iter().map(|input| (identity(input), "an input".to_owned())).collect();
    for (flag, path) in outputs {
        let Some(path) = path.as_deref().filter(|path| !is_standard(path)) else { continue };
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file() && !found.is_dir()) {
            // A device or a pipe holds nothing to lose, and opening a pipe to try it would end its reader.
            continue;
        }
        let own = identity(path);
        if let Some((_, what)) = taken.iter().find(|(other, _)| *other == own) {
            let path = path.display();
            return Err(Failure::new(format!("{flag} {path} would overwrite {what}; choose another name")));
        }
        let is_new = fs::symlink_metadata(path).is_err();
        File::options()
            .append(true)
            .create(true)
            .open(path)
            .map_err(|error| named(&path.to_string_lossy(), &error))?;
        if is_new {
            fs::remove_file(path)?;
        }
        taken.push((own, format!("the file of {flag}")));
    }
    Ok(())
}

/// The same for every name of one file.
#[derive(PartialEq)]
enum Identity {
    #[cfg(unix)]
    Node(u64, u64),
    Path(PathBuf),
}

fn identity(path: &Path) -> Identity {
    #[cfg(unix)]
    if let Ok(found) = fs::metadata(path) {
        use std::os::unix::fs::MetadataExt;
        return Identity::Node(found.dev(), found.ino());
    }
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_real_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    Identity::Path(whole.canonicalize().ok().or_else(in_real_folder).unwrap_or(whole))
}
