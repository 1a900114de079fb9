//! Errors that say where in a scene the trouble is.

use std::{fmt, io};

/// Why a scene could not be read or built.
///
/// It prints as one line: ``pool.toml:6:35: body "cue": `shape.radius` must be positive, but is -0.5``.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    file: Option<String>,
    line_and_column: Option<(usize, usize)>,
    /// From the root of the document to the value at fault.
    path: Vec<Step>,
    reason: String,
    /// Whether `reason` completes a sentence that begins with the key.
    continues_key: bool,
    io_kind: Option<io::ErrorKind>,
}

/// One level of the way into a document.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Key(String),
    Item { index: usize, name: Option<String> },
}

impl Error {
    /// An error whose reason is a whole sentence.
    pub(crate) fn new(reason: impl ToString) -> Self {
        Self(Box::new(Details { reason: reason.to_string(), ..Details::default() }))
    }

    /// A file that cannot be read. `subject` stands before that sentence.
    pub(crate) fn unreadable(subject: &str, error: &io::Error) -> Self {
        let reason = format!("{subject}cannot be read: {error}");
        Self(Box::new(Details { reason, io_kind: Some(error.kind()), ..Details::default() }))
    }

    /// An error whose reason follows the key: "must be positive".
    pub(crate) fn value(reason: impl ToString) -> Self {
        Self(Box::new(Details { reason: reason.to_string(), continues_key: true, ..Details::default() }))
    }

    pub(crate) fn key(key: &str, reason: impl ToString) -> Self {
        Self::value(reason).under(key)
    }

    /// The same error, seen from the table that holds `key`.
    pub(crate) fn under(mut self, key: &str) -> Self {
        self.0.path.insert(0, Step::Key(shortened(key)));
        self
    }

    /// The same error, seen from the list that holds the item.
    pub(crate) fn in_item(mut self, index: usize, name: Option<&str>) -> Self {
        self.0.path.insert(0, Step::Item { index, name: name.map(shortened) });
        self
    }

    pub(crate) fn in_file(mut self, file: Option<&str>) -> Self {
        self.0.file = file.map(str::to_owned);
        self
    }

    /// Places the error at a byte offset of `text`.
    pub(crate) fn at(mut self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        self.0.line_and_column = Some((before.matches('\n').count() + 1, line.chars().count() + 1));
        self
    }

    pub(crate) fn into_reason(self) -> Self {
        Self(Box::new(Details { reason: self.0.reason, io_kind: self.0.io_kind, ..Details::default() }))
    }

    pub(crate) fn without_place(mut self) -> Self {
        self.0.line_and_column = None;
        self
    }

    pub(crate) fn with_hint(mut self, hint: &str) -> Self {
        self.0.reason = format!("{}; {hint}", self.0.reason);
        self
    }

    pub(crate) fn path(&self) -> &[Step] {
        &self.0.path
    }

    /// The line and the column in the scene's text, both counted from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.0.line_and_column
    }

    /// Why the scene file, or a geometry file that it names, could not be read, if that is the trouble.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }
}

impl From<prall::Error> for Error {
    fn from(error: prall::Error) -> Self {
        match error {
            prall::Error::Invalid { name, reason, .. } => Self::key(name, reason),
            other => Self::new(other),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, line_and_column, path, reason, continues_key, .. } = &*self.0;
        match (file, line_and_column) {
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some((line, column))) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        let mut keys = &path[..];
        if let [Step::Key(list), Step::Item { index, name }, rest @ ..] = keys
            && ["body", "level", "swarm", "joint", "room", "portal"].contains(&list.as_str())
        {
            match name {
                Some(name) => write!(f, "{list} {name:?}")?,
                None => write!(f, "{list}[{index}]")?,
            }
            f.write_str(if rest.is_empty() && *continues_key { " " } else { ": " })?;
            keys = rest;
        }
        if !keys.is_empty() {
            write!(f, "`{}`{}", dotted(keys), if *continues_key { " " } else { ": " })?;
        }
        f.write_str(reason)
    }
}

impl std::error::Error for Error {}

fn dotted(path: &[Step]) -> String {
    let steps = path.iter().map(|step| match step {
        Step::Key(key) => format!(".{}", key.escape_debug()),
        Step::Item { index, .. } => format!("[{index}]"),
    });
    shortened(steps.collect::<String>().trim_start_matches('.'))
}

/// Text from a file, cut to a length that suits a message.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The known word that is most like `word`.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shortened(word).to_lowercase();
    let scored = known.into_iter().map(|known| (strsim::jaro_winkler(&word, &shortened(known)), known));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, known)| known)
}

/// Adds the way to the value at fault as an error travels outwards.
pub(crate) trait Within<T> {
    fn under(self, key: &str) -> Result<T, Error>;
    fn in_item(self, index: usize, name: Option<&str>) -> Result<T, Error>;
}

impl<T, E: Into<Error>> Within<T> for Result<T, E> {
    fn under(self, key: &str) -> Result<T, Error> {
        self.map_err(|error| error.into().under(key))
    }

    fn in_item(self, index: usize, name: Option<&str>) -> Result<T, Error> {
        self.map_err(|error| error.into().in_item(index, name))
    }
}
