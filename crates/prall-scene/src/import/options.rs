//! What the user chooses about reading a file.

use std::path::PathBuf;

use super::Properties;

/// Which parts of a file to take, and how. By default: everything, with SVG outlines as contours.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub(super) only: Vec<String>,
    pub(super) except: Vec<String>,
    pub(super) solid: bool,
    pub(super) cells: bool,
    pub(super) root: Option<PathBuf>,
    pub(crate) rules: Vec<Rule>,
}

/// Body keys for whatever has one of some names. Without names, for everything.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    pub names: Vec<String>,
    pub keys: Properties,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes only what has one of these names, or is inside something that has. `*` is a wildcard.
    /// A name that matches nothing is an error. An empty list takes everything.
    pub fn only(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { only: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Leaves out what has one of these names, or is inside something that has. Beats `only`.
    pub fn except(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { except: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Fills the closed outlines of an SVG by their fill rule. Default: false.
    pub fn solid(self, solid: bool) -> Self {
        Self { solid, ..self }
    }

    /// Makes tiles and tile objects without collision shapes solid, beside those that have shapes.
    /// Default: false.
    pub fn cells(self, cells: bool) -> Self {
        Self { cells, ..self }
    }

    /// Trusts the file with everything in this folder: it may name side files there by absolute paths, and
    /// a glTF model may keep its buffers there. Default: none.
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }
}
