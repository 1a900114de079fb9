//! Collision geometry from the files that editors save: OBJ, STL, glTF, SVG, Tiled and LDtk.
//!
//! This module gives a file's walls as one shape. [`LevelSpec`](crate::LevelSpec) gives its named bodies.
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
pub(crate) mod marks;
mod options;
mod pieces;
mod selection;
mod shape;
pub(crate) mod text;
mod traits;

#[cfg(any(feature = "svg", feature = "tiled"))]
mod curves;
#[cfg(any(feature = "obj", feature = "stl"))]
mod face;
#[cfg(any(feature = "gltf", feature = "tiled", feature = "ldtk"))]
mod json;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod plain_tiles;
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
pub(crate) use files::{Resolve, read_within, without_detours};
pub use format::Format;
pub use level::{Content, Contour, Drawing, Level, Marker, Mesh, Solid};
pub use marks::Properties;
pub use options::Options;
pub(crate) use options::Rule;
pub(crate) use pieces::{Join, Piece};
use pieces::{Pieces, TRIGGERS, WALLS};
use selection::Selection;
/// The value of a custom property.
pub use serde_json::Value;
pub use shape::Fit;

/// Reads a geometry file, and the side files that it needs.
pub fn load(path: impl AsRef<Path>, options: &Options) -> std::result::Result<Level, Error> {
    let path = path.as_ref();
    let bytes = read_file(path).map_err(|error| Error::unreadable(&error).in_file(path))?;
    whole(path, &bytes, options, &mut read_within)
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
    whole(path.as_ref(), bytes, options, &mut |path, _| resolve(path))
}

/// A file's walls as one content.
pub(crate) fn whole(path: &Path, bytes: &[u8], options: &Options, resolve: &mut Resolve) -> Result<Level> {
    let mut read = || {
        let mut context = Context::new(path, bytes, options, resolve)?;
        let (format, mut contents) = parse(bytes, &mut context)?;
        let mut take =
            |slot: usize| contents.get_mut(slot).filter(|content| !content.is_empty()).map(Content::take);
        let (walls, triggers) = (take(WALLS), take(TRIGGERS));
        if let Some(names) = context.pieces.listed_triggers() {
            context.warn(if walls.is_none() && triggers.is_some() {
                format!("`only` picks nothing but triggers ({names}), so this shape is meant for a sensor")
            } else {
                format!("triggers are no walls, and are left out: {names}; a `level` makes them sensors")
            });
        }
        let content = walls.or(triggers);
        let (names, markers, warnings) = context.finish(content.is_none())?;
        Ok(Level { format, content: content.expect("an empty file is refused"), names, markers, warnings })
    };
    read().map_err(|error: Error| error.in_file(path))
}

/// A file as the pieces that become its bodies.
#[derive(Debug)]
pub(crate) struct Divided {
    pub format: Format,
    pub pieces: Vec<Piece>,
    pub joints: Vec<Join>,
    pub names: Vec<String>,
    pub groups: Vec<String>,
    pub markers: Vec<Marker>,
    pub warnings: Vec<String>,
}

/// Like [`whole`], but keeps apart what the designer told apart.
pub(crate) fn divided(
    path: &Path,
    bytes: &[u8],
    options: &Options,
    resolve: &mut Resolve,
) -> Result<Divided> {
    let mut read = || {
        let mut context = Context { is_by_body: true, ..Context::new(path, bytes, options, resolve)? };
        let (format, contents) = parse(bytes, &mut context)?;
        let pieces = context.pieces.finish(contents)?;
        let (groups, joints) = (context.pieces.groups(), context.joins(&pieces));
        let is_empty = pieces.is_empty() && context.pieces.markers.is_empty();
        let (names, markers, warnings) = context.finish(is_empty)?;
        Ok(Divided { format, pieces, joints, names, groups, markers, warnings })
    };
    read().map_err(|error: Error| error.in_file(path))
}

/// What every importer works with.
struct Context<'a> {
    path: &'a Path,
    options: &'a Options,
    /// Whether the file becomes many bodies, and not one shape.
    is_by_body: bool,
    selection: Selection<'a>,
    side_files: SideFiles<'a>,
    pieces: Pieces,
    warnings: Vec<String>,
}

impl<'a> Context<'a> {
    fn new(path: &'a Path, bytes: &[u8], options: &'a Options, resolve: &'a mut Resolve<'a>) -> Result<Self> {
        Ok(Self {
            path,
            options,
            is_by_body: false,
            selection: Selection::new(options),
            side_files: SideFiles::new(resolve, path, options.root.as_deref(), bytes.len())?,
            pieces: Pieces::new(),
            warnings: Vec::new(),
        })
    }

    /// Says a thing once, however often it is met.
    fn warn(&mut self, warning: impl AsRef<str>) {
        const MOST: usize = 20;
        let warning =
            if self.warnings.len() < MOST { warning.as_ref() } else { "further warnings are left out" };
        if self.warnings.len() <= MOST && !self.warnings.iter().any(|earlier| earlier == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    /// The names, the markers and the warnings. A file that gave nothing is refused, with the warnings as the cause.
    fn finish(self, is_empty: bool) -> Result<(Vec<String>, Vec<Marker>, Vec<String>)> {
        let Self { options, selection, mut warnings, pieces, .. } = self;
        let names = selection.finish(&mut warnings)?;
        if is_empty {
            let chosen = !(options.only.is_empty() && options.except.is_empty());
            let subject = if chosen { "what `only` and `except` leave" } else { "the file" };
            if chosen {
                warnings.push(selection::list(&names));
            }
            let error = Error::new(format!("{subject} holds no collision geometry"));
            return Err(if warnings.is_empty() { error } else { error.fix(warnings.join("; ")) });
        }
        Ok((names, pieces.markers, warnings))
    }
}

/// The file's format, and the content of each slot.
fn parse(bytes: &[u8], context: &mut Context) -> Result<(Format, Vec<Content>)> {
    let format = Format::detect(context.path, bytes).ok_or_else(|| {
        Error::new("not a geometry format that prall reads")
            .fix("export it as .obj, .stl, .gltf, .glb, .svg, .tmx, .tmj or .ldtk")
    })?;
    if bytes.is_empty() {
        return Err(Error::new("the file is empty"));
    }
    files::check_not_pointer(bytes)?;
    let meshes = |meshes: Vec<Mesh>| meshes.into_iter().map(Content::Mesh).collect::<Vec<_>>();
    let drawings = |drawings: Vec<Drawing>| drawings.into_iter().map(Content::Drawing).collect::<Vec<_>>();
    let contents = match format {
        #[cfg(feature = "obj")]
        Format::Obj => obj::read(bytes, context).map(meshes),
        #[cfg(feature = "stl")]
        Format::Stl => stl::read(bytes, context).map(meshes),
        #[cfg(feature = "svg")]
        Format::Svg => svg::read(bytes, context).map(drawings),
        #[cfg(feature = "gltf")]
        Format::Gltf => gltf::read(bytes, context).map(meshes),
        #[cfg(feature = "tiled")]
        Format::Tiled => tiled::read(bytes, context).map(drawings),
        #[cfg(feature = "ldtk")]
        Format::Ldtk => ldtk::read(bytes, context).map(drawings),
        #[allow(unreachable_patterns)]
        _ => Err(Error::new(format!("this build reads no {format} files"))
            .fix(format!("enable the `{}` feature of prall-scene", format.to_string().to_lowercase()))),
    };
    Ok((format, contents?))
}
