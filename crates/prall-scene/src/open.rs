//! Getting a scene from text, from a file, or from a bare geometry file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::document::{Field, Syntax, Value};
use crate::error::{Error, Step};
use crate::import::{self, Format};
use crate::origin::Origin;
use crate::snapshot::Snapshot;
use crate::{BodySpec, LevelSpec, Scene, ShapeKind, ShapeSpec, limits};

const FORMATS: &str = "prall reads TOML and JSON scenes, snapshots, OBJ, STL, glTF, SVG, Tiled and LDtk";

impl Scene {
    /// Reads a scene file. A geometry file gives a scene with that geometry as its one fixed body,
    /// and a snapshot file one that [stands for it](Self::is_snapshot).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let refuse = |error: Error| error.in_file(Some(&path.to_string_lossy()));
        let unreadable = |error| refuse(Error::unreadable("", &error));
        let length = std::fs::metadata(path).map_err(unreadable)?.len();
        if let Some(bytes) = Snapshot::read_if_one(path).map_err(unreadable)? {
            return Self::from_bytes(path, &bytes);
        }
        if let Some(format) = Format::from_path(path) {
            return Ok(Self::around_geometry(path, format));
        }
        check_length(length).map_err(refuse)?;
        Self::from_bytes(path, &import::read_file(path).map_err(unreadable)?)
    }

    /// Like [`load`](Self::load), for a file that is in memory. `path` tells the notation, appears in
    /// messages, and is what the scene's own paths are relative to.
    ///
    /// The text may be UTF-8, UTF-16 or Latin-1, with or without a byte-order mark.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        let path = path.as_ref();
        if Snapshot::is_meant(path, bytes) {
            let label = Some(path.to_string_lossy().into_owned());
            let snapshot = Snapshot::parse(bytes).map_err(|error| error.in_file(label.as_deref()))?;
            let keys = snapshot.scene();
            return Ok(Self {
                origin: Origin { label, snapshot: Some(Arc::new(snapshot)), ..Origin::default() },
                ..keys
            });
        }
        if let Some(format) = Format::detect(path, bytes) {
            let mut scene = Self::around_geometry(path, format);
            scene.attach(path, bytes);
            return Ok(scene);
        }
        let mut text = import::text::decode(bytes);
        if !text.contains('\n') {
            text = text.replace('\r', "\n").into();
        }
        let extension = path.extension().unwrap_or_default();
        let is_json = !extension.eq_ignore_ascii_case("toml")
            && (extension.eq_ignore_ascii_case("json") || text.trim_start().starts_with('{'));
        let label = path.to_string_lossy();
        let mut scene = Self::parse(&text, if is_json { Syntax::Json } else { Syntax::Toml })
            .map_err(|error| wrong_kind(path, &text).unwrap_or(error).in_file(Some(&label)))?;
        scene.origin.label = Some(label.into_owned());
        scene.origin.folder = path.parent().unwrap_or(Path::new("")).to_owned();
        Ok(scene)
    }

    /// Reads a scene from text. Its paths are relative to the working directory.
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self, Error> {
        check_length(text.len() as u64)?;
        let text = &*import::text::decode(text.as_bytes());
        if text.trim().is_empty() {
            return Err(Error::new("the scene is empty; it needs at least `dimensions`"));
        }
        let document = syntax.parse(text)?;
        let mut scene = read(&document).map_err(|error| syntax.locate(hinted(error, syntax), text))?;
        scene.origin.text = Some((syntax, text.into()));
        Ok(scene)
    }

    /// Supplies a geometry file or one of its side files from memory, as a browser must.
    /// A bare file name stands for that file in any folder.
    pub fn attach(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) {
        self.origin.attached.insert(import::without_detours(&path.into()), bytes.into());
    }

    /// Whether the scene came from a geometry file and not from a scene file.
    pub fn is_bare_geometry(&self) -> bool {
        self.origin.text.is_none() && self.origin.label.is_some() && !self.is_snapshot()
    }

    /// Whether the scene came from a snapshot file. Then it lists no bodies, only `dt` and `time` can be
    /// edited, and building it restores the saved world.
    pub fn is_snapshot(&self) -> bool {
        self.origin.snapshot.is_some()
    }

    /// For [bare geometry](Self::is_bare_geometry): the same file with the same choices, as a level.
    #[doc(hidden)]
    pub fn as_level(&self) -> Option<Self> {
        let [body] = &self.bodies[..] else { return None };
        let ShapeKind::File { path, only, except, solid, cells, root, .. } = body.shape.kind.clone() else {
            return None;
        };
        let level = LevelSpec { path, only, except, solid, cells, root, ..LevelSpec::default() };
        self.is_bare_geometry().then(|| Self { bodies: Vec::new(), levels: vec![level], ..self.clone() })
    }

    /// The folder that the scene's paths are relative to.
    pub fn folder(&self) -> &Path {
        &self.origin.folder
    }

    fn around_geometry(path: &Path, format: Format) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let body = BodySpec { name: Some(name.to_string()), ..BodySpec::new(ShapeSpec::file(name)) };
        let origin = Origin {
            label: Some(path.to_string_lossy().into_owned()),
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            ..Origin::default()
        };
        Self { bodies: vec![body], origin, ..Self::new(format.dimensions() as u32) }
    }

    /// Names the file in an error that building found, and the line too unless the scene was edited since.
    pub(crate) fn placed(&self, error: Error) -> Error {
        if self.is_bare_geometry() && error.path().last() == Some(&Step::Key("path".into())) {
            // The importer has named the file, and the keys around it are not the user's.
            return error.into_reason();
        }
        let error = error.in_file(self.origin.label.as_deref());
        match &self.origin.text {
            Some((syntax, text)) if Self::parse(text, *syntax).is_ok_and(|read| read == *self) => {
                syntax.locate(error, text)
            }
            _ => error,
        }
    }
}

/// For a file that is no scene: an error that says what it is, if a parser's complaint would only confuse.
fn wrong_kind(path: &Path, text: &str) -> Option<Error> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (kind, hint) = match &*extension {
        "tsx" | "tsj" => ("a Tiled tileset", "open the map that uses it"),
        "tx" | "tj" => ("a Tiled template", "open the map that uses it"),
        "bin" | "mtl" => ("a side file of a model", "open the model"),
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "bmp" => ("an image", FORMATS),
        _ if text.contains("dimensions") && !text.contains('\0') => return None,
        _ if text.contains(|each| matches!(each, '\0'..='\x08')) => {
            ("a binary file of another kind", FORMATS)
        }
        "toml" | "json" | "" => return None,
        _ => ("a text file of another kind", FORMATS),
    };
    Some(Error::new(format!("this is {kind}, not a scene or a geometry file")).with_hint(hint))
}

fn check_length(bytes: u64) -> Result<(), Error> {
    let limit = limits::SCENE_BYTES;
    if bytes > limit as u64 {
        return Err(Error::new(format!("its {bytes} bytes are more than the limit of {limit} for a scene"))
            .with_hint("put crowds in swarms and meshes in files of their own"));
    }
    Ok(())
}

fn read(document: &Value) -> Result<Scene, Error> {
    if !matches!(document, Value::Table(_)) {
        return Err(Error::new("a scene must be a table of keys, such as {\"dimensions\": 2}"));
    }
    // First, because a newer version explains any key that is unknown here.
    if let Some(&Value::Whole(version)) = document.get("version") {
        check_version(version)?;
    }
    let scene = Scene::read(document)?;
    scene.check_header()?;
    Ok(scene)
}

fn check_version(version: u64) -> Result<(), Error> {
    let newest = Scene::VERSION;
    match version {
        0 => Err(Error::key("version", "must be at least 1, but is 0")),
        _ if version > newest.into() => {
            Err(Error::key("version", format!("is {version}, but this prall reads only up to {newest}"))
                .with_hint("update prall"))
        }
        _ => Ok(()),
    }
}

impl Scene {
    pub(crate) fn check_header(&self) -> Result<(), Error> {
        check_version(self.version.into())?;
        match self.dimensions {
            2 | 3 => Ok(()),
            other => Err(Error::key("dimensions", format!("must be 2 or 3, but is {other}"))),
        }
    }
}

/// In TOML, a key that is written below a `[[body]]` belongs to that body, which surprises people.
fn hinted(error: Error, syntax: Syntax) -> Error {
    match error.path() {
        [_, Step::Item { .. }, Step::Key(key)]
            if syntax == Syntax::Toml
                && ["dimensions", "gravity", "dt", "time", "method", "sleep", "work_limit", "wrap"]
                    .contains(&key.as_str()) =>
        {
            error.with_hint("a key of the whole scene must stand above the first [[table]]")
        }
        _ => error,
    }
}
