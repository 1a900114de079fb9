//! `prall.Scene`: the content of a scene file.

use std::path::{Path, PathBuf};

use prall_common::in_dimensions;
use prall_common::level::{self, GENERATED};
use prall_scene::Syntax;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Raised, Result, check_exists, guarded, invalid, refusal};
use crate::interpreter::warn;
use crate::numbers::Object;
use crate::simulation::Simulation;

/// What a scene file says. `build` makes a world of it, as often as you like.
///
/// To change one, edit its `to_dict()` and give that to `Scene.from_dict`.
#[pyclass(module = "prall", frozen)]
pub struct Scene {
    pub scene: prall_scene::Scene,
    /// Its text was made here, so a line number would mean nothing to the user.
    is_generated: bool,
}

fn without_place(error: prall_scene::Error) -> Raised {
    refusal(level::without_place(&error))
}

impl Scene {
    fn read(py: Python, read: impl FnOnce() -> Result<prall_scene::Scene> + Send) -> Result<Self> {
        Ok(Self { scene: guarded(|| py.detach(read))?, is_generated: false })
    }

    fn keys(&self) -> Result<&prall_scene::Scene> {
        match self.scene.is_snapshot() {
            true => Err(refusal("this scene is a snapshot, which lists no bodies; build it instead")),
            false => Ok(&self.scene),
        }
    }
}

#[pymethods]
impl Scene {
    /// Reads a scene in TOML or JSON, a snapshot file, or a geometry file as one fixed body.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        check_exists(py, &path)?;
        Self::read(py, || Ok(prall_scene::Scene::load(path)?))
    }

    /// As `load`, for a file that is in memory. `path` tells the notation and where the scene's own paths start.
    #[staticmethod]
    pub fn from_bytes(py: Python, path: PathBuf, data: &[u8]) -> Result<Self> {
        Self::read(py, || Ok(prall_scene::Scene::from_bytes(path, data)?))
    }

    /// Reads a scene from text. `syntax` is "toml" or "json".
    #[staticmethod]
    #[pyo3(signature = (text, syntax="toml"))]
    fn parse(py: Python, text: &str, syntax: &str) -> Result<Self> {
        let syntax = match syntax {
            "toml" => Syntax::Toml,
            "json" => Syntax::Json,
            _ => return Err(invalid("syntax", format!("must be toml or json, but is {syntax:?}"))),
        };
        Self::read(py, || Ok(prall_scene::Scene::parse(text, syntax)?))
    }

    /// A scene from the keys of a scene file. Values may be NumPy arrays and paths. Its paths start at `folder`.
    #[staticmethod]
    #[pyo3(signature = (keys, folder=None))]
    pub fn from_dict(py: Python, keys: &Object, folder: Option<PathBuf>) -> Result<Self> {
        let text: String = py.import("prall._scenes")?.call_method1("to_json", (keys,))?.extract()?;
        let path = folder.unwrap_or_default().join(GENERATED);
        let read =
            Self::read(py, || prall_scene::Scene::from_bytes(path, text.as_bytes()).map_err(without_place))?;
        Ok(Self { is_generated: true, ..read })
    }

    /// One of the scenes that come with prall.
    #[staticmethod]
    fn built_in(py: Python, name: &str) -> Result<Self> {
        let names = || Self::built_in_names().join(", ");
        let unknown = || invalid("name", format!("must be one of {}, but is {name:?}", names()));
        Self::read(py, || prall_scene::Scene::built_in(name).ok_or_else(unknown))
    }

    /// The names of the built-in scenes.
    #[staticmethod]
    fn built_in_names() -> Vec<&'static str> {
        prall_scene::Scene::built_in_names().collect()
    }

    /// 2 or 3.
    #[getter]
    fn dimensions(&self) -> u32 {
        self.scene.dimensions
    }

    /// One line on what the scene shows, or None.
    #[getter]
    fn description(&self) -> Option<&str> {
        self.scene.description.as_deref()
    }

    /// The folder at which the scene's paths start.
    #[getter]
    fn folder(&self) -> &Path {
        self.scene.folder()
    }

    /// The scene as TOML, without the keys that have their default.
    fn to_toml(&self) -> Result<String> {
        Ok(self.keys()?.to_toml())
    }

    /// The scene as JSON, without the keys that have their default.
    fn to_json(&self) -> Result<String> {
        Ok(self.keys()?.to_json())
    }

    /// The scene as a new dict, without the keys that have their default.
    fn to_dict<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(py.import("json")?.call_method1("loads", (self.to_json()?,))?)
    }

    /// Checks every value, reads the geometry files, places the swarms and makes the world.
    pub fn build(&self, py: Python) -> Result<Simulation> {
        let explain = |error| if self.is_generated { without_place(error) } else { error.into() };
        in_dimensions!(self.scene.dimensions, {
            let mut built = guarded(|| py.detach(|| self.scene.build::<D>()).map_err(explain))?;
            built.warnings.iter().try_for_each(|warning| warn(py, "UserWarning", warning))?;
            let world = Tagged(std::mem::take(&mut built.world));
            Simulation::new(py, world, Tagged(built))
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Object<'py>, Object<'py>)> {
        let class = py.get_type::<Self>();
        let (constructor, arguments) = match self.scene.is_snapshot() {
            true => (
                "from_bytes",
                ("scene.prall", PyBytes::new(py, &self.build(py)?.to_snapshot()?)).into_pyobject(py)?,
            ),
            false => ("from_dict", (self.to_dict(py)?, self.folder()).into_pyobject(py)?),
        };
        Ok((class.getattr(constructor)?, arguments.into_any()))
    }

    fn __repr__(&self) -> String {
        let description = self.description().map(|text| format!(": {text}")).unwrap_or_default();
        format!("<Scene in {}D{description}>", self.dimensions())
    }
}
