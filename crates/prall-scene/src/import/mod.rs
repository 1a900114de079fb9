//! Collision geometry from the files that editors save: OBJ, STL, glTF, SVG, Tiled and LDtk.
//!
//! ```no_run
//! use prall_scene::import::{self, Options};
//!
//! let level = import::load("castle.tmx", &Options::new().only(["Walls", "Floor*"]))?;
//! for warning in &level.warnings {
//!     eprintln!("{warning}");
//! }
//! let walls = level.shape::<prall::D2>()?;
//! # Ok::<(), import::Error>(())
//! ```

// A build with only some of the formats leaves some shared helpers unused.
#![cfg_attr(
    not(all(
        feature = "obj",
        feature = "stl",
        feature = "gltf",
        feature = "svg",
        feature = "tiled",
        feature = "ldtk"
    )),
    allow(unused)
)]

mod error;
mod files;
mod format;
mod level;
pub mod limits;
mod selection;
mod shape;
pub(crate) mod text;

#[cfg(any(feature = "svg", feature = "tiled"))]
mod curves;
#[cfg(any(feature = "obj", feature = "stl"))]
mod face;
#[cfg(any(feature = "gltf", feature = "tiled", feature = "ldtk"))]
mod json;
#[cfg(any(feature = "svg", feature = "tiled", feature = "ldtk"))]
mod sketch;
#[cfg(any(feature = "svg", feature = "tiled", feature = "ldtk"))]
mod solids;
#[cfg(any(feature = "svg", feature = "tiled"))]
mod unpack;
#[cfg(any(feature = "svg", feature = "tiled"))]
mod xml;

#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "stl")]
mod stl;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "tiled")]
mod tiled;

use std::io;
use std::path::Path;

pub use error::Error;
use error::Result;
use files::SideFiles;
pub use files::read_file;
pub use format::Format;
pub use level::{Content, Contour, Drawing, Level, Mesh, Solid};
use selection::Selection;
pub use shape::Fit;

/// Which parts of a file to take, and how. By default: everything, with SVG outlines as contours.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    only: Vec<String>,
    except: Vec<String>,
    solid: bool,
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
}

/// Reads a geometry file, and the side files that it needs.
pub fn load(path: impl AsRef<Path>, options: &Options) -> std::result::Result<Level, Error> {
    let path = path.as_ref();
    let bytes = read_file(path).map_err(|error| Error::unreadable(&error).in_file(path))?;
    from_bytes(path, &bytes, options, read_file)
}

/// Like [`load`], but touches no file system.
///
/// `path` tells the format and appears in messages. `resolve` is asked for each side file (a glTF
/// buffer, a Tiled tileset or template, an LDtk level) by its path joined to the folder of `path`.
pub fn from_bytes(
    path: impl AsRef<Path>,
    bytes: &[u8],
    options: &Options,
    mut resolve: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> std::result::Result<Level, Error> {
    let path = path.as_ref();
    read(path, bytes, options, &mut resolve).map_err(|error| error.in_file(path))
}

/// What every importer works with.
struct Context<'a> {
    path: &'a Path,
    solid: bool,
    selection: Selection<'a>,
    side_files: SideFiles<'a>,
    warnings: Vec<String>,
}

impl Context<'_> {
    /// Says a thing once, however often it is met.
    fn warn(&mut self, warning: impl AsRef<str>) {
        const MOST: usize = 20;
        let warning =
            if self.warnings.len() < MOST { warning.as_ref() } else { "further warnings are left out" };
        if self.warnings.len() <= MOST && !self.warnings.iter().any(|earlier| earlier == warning) {
            self.warnings.push(warning.to_owned());
        }
    }
}

fn read(
    path: &Path,
    bytes: &[u8],
    options: &Options,
    resolve: &mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Level> {
    let side_files = SideFiles::new(resolve, bytes.len())?;
    let format = Format::detect(path, bytes).ok_or_else(|| {
        Error::new("not a geometry format that prall reads")
            .fix("export it as .obj, .stl, .gltf, .glb, .svg, .tmx, .tmj or .ldtk")
    })?;
    if bytes.is_empty() {
        return Err(Error::new("the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not the file itself").fix("run `git lfs pull`"));
    }
    let selection = Selection::new(options);
    let mut context = Context { path, solid: options.solid, selection, side_files, warnings: Vec::new() };
    let content = parse(format, bytes, &mut context)?;

    let Context { selection, mut warnings, .. } = context;
    let names = selection.finish(&mut warnings)?;
    let is_empty = match &content {
        Content::Drawing(drawing) => drawing.points().next().is_none(),
        Content::Mesh(mesh) => mesh.triangles.is_empty(),
    };
    if is_empty {
        let chosen = !(options.only.is_empty() && options.except.is_empty());
        let subject = if chosen { "what `only` and `except` leave" } else { "the file" };
        if chosen {
            warnings.push(selection::list(&names));
        }
        let error = Error::new(format!("{subject} holds no collision geometry"));
        return Err(if warnings.is_empty() { error } else { error.fix(warnings.join("; ")) });
    }
    Ok(Level { format, content, names, warnings })
}

fn parse(format: Format, bytes: &[u8], context: &mut Context) -> Result<Content> {
    match format {
        #[cfg(feature = "obj")]
        Format::Obj => obj::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "stl")]
        Format::Stl => stl::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "svg")]
        Format::Svg => svg::read(bytes, context).map(Content::Drawing),
        #[cfg(feature = "gltf")]
        Format::Gltf => gltf::read(bytes, context).map(Content::Mesh),
        #[cfg(feature = "tiled")]
        Format::Tiled => tiled::read(bytes, context).map(Content::Drawing),
        #[cfg(feature = "ldtk")]
        Format::Ldtk => ldtk::read(bytes, context).map(Content::Drawing),
        #[allow(unreachable_patterns)]
        _ => Err(Error::new(format!("this build reads no {format} files"))
            .fix(format!("enable the `{}` feature of prall-scene", format.to_string().to_lowercase()))),
    }
}
