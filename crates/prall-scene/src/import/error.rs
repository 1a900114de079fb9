//! Why a file was refused.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A file that cannot be imported. Prints as `file: place: cause; fix`.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    file: Option<PathBuf>,
    /// Outermost first.
    places: Vec<String>,
    cause: String,
    fix: Option<String>,
    io_kind: Option<io::ErrorKind>,
    /// Whether a side file could not be had.
    is_about_side_file: bool,
}

pub(super) type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), ..Details::default() }))
    }

    pub(super) fn unreadable(error: &io::Error) -> Self {
        let cause = format!("cannot be read: {error}");
        Self(Box::new(Details { cause, io_kind: Some(error.kind()), ..Details::default() }))
    }

    /// Why the file itself could not be read, if that is the trouble.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }

    /// Notes that the fault lies in a side file, so that it need not stop what does not depend on that.
    pub(super) fn about_side_file(mut self) -> Self {
        self.0.is_about_side_file = true;
        self
    }

    pub(super) fn is_about_side_file(&self) -> bool {
        self.0.is_about_side_file
    }

    /// Suggests what to do about it.
    pub(super) fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }

    /// Names a place around the ones that are already named.
    pub(super) fn at(mut self, place: impl fmt::Display) -> Self {
        if let Some(side_file) = self.0.file.take() {
            self.0.places.insert(0, format!("in {}", side_file.display()));
        }
        self.0.places.insert(0, place.to_string());
        self
    }

    /// Names the file. One that was named before becomes a place in it.
    pub(super) fn in_file(mut self, file: &Path) -> Self {
        if let Some(side_file) = self.0.file.replace(file.to_owned()) {
            self.0.places.insert(0, format!("in {}", side_file.display()));
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, places, cause, fix, .. } = &*self.0;
        if let Some(file) = file {
            write!(f, "{}: ", Plain(&file.to_string_lossy()))?;
        }
        if !places.is_empty() {
            write!(f, "{}: ", Plain(&places.join(", ")))?;
        }
        write!(f, "{}", Plain(cause))?;
        fix.iter().try_for_each(|fix| write!(f, "; {}", Plain(fix)))
    }
}

impl std::error::Error for Error {}

/// Text with its control characters escaped, so that a file cannot drive the terminal.
struct Plain<'a>(&'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 2000;
        for character in self.0.chars().take(LONGEST) {
            let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if character.is_control() || reorders {
                write!(f, "{}", character.escape_default())?;
            } else {
                write!(f, "{character}")?;
            }
        }
        if self.0.chars().nth(LONGEST).is_some() { f.write_str("…") } else { Ok(()) }
    }
}

/// A word from a file, in backticks, short and safe to print.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("`{}…`", Plain(&text[..cut])),
        None => format!("`{}`", Plain(text)),
    }
}
