//! What the `SCENE` argument stands for.

use std::path::{Path, PathBuf};

use prall_scene::{Loader, Scene, SceneDimension, ShapeKind, Simulation};

use crate::arguments::Choices;
use crate::failure::{Failure, Result};
use crate::text;

pub struct Source {
    pub scene: Scene,
    /// The file's name, or the built-in scene's.
    pub title: String,
    file: Option<PathBuf>,
}

pub struct Built<D: SceneDimension> {
    pub simulation: Simulation<D>,
    pub loader: Loader<D>,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
}

impl Source {
    /// Opens it, and applies the choices to a geometry file.
    pub fn open(path: &Path, choices: &Choices) -> Result<Self> {
        let mut source = Self::find(path)?;
        let is_bare = source.scene.is_bare_geometry();
        match source.scene.bodies.first_mut().map(|body| &mut body.shape.kind) {
            Some(ShapeKind::File { only, except, solid, cells, root, .. }) if is_bare => {
                (*only, *except, *solid, *cells) =
                    (choices.only.clone(), choices.except.clone(), choices.solid, choices.cells);
                // The key is relative to the file, and the flag to the working directory.
                *root = choices
                    .root
                    .as_ref()
                    .map(std::path::absolute)
                    .transpose()?
                    .map(|root| root.to_string_lossy().into_owned());
            }
            _ => refuse(choices)?,
        }
        Ok(source)
    }

    /// For a geometry file: the same file as a level.
    pub fn as_level(&self) -> Option<Self> {
        Some(Self { scene: self.scene.as_level()?, title: self.title.clone(), file: self.file.clone() })
    }

    /// A file beats a built-in scene of the same name.
    fn find(path: &Path) -> Result<Self> {
        let title = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let is_bare_word = path.file_name() == Some(path.as_os_str()) && path.extension().is_none();
        if is_bare_word && !path.is_file() {
            let scene = Scene::built_in(&title).ok_or_else(|| unknown(&title, "file or built-in scene"))?;
            return Ok(Self { scene, title, file: None });
        }
        Ok(Self { scene: Scene::load(path)?, title, file: Some(path.to_owned()) })
    }

    /// Builds the world and prints the warnings.
    pub fn build<D: SceneDimension>(&self) -> Result<Built<D>> {
        let built = self.build_quietly()?;
        built.simulation.warnings.iter().for_each(|warning| text::warn(warning));
        Ok(built)
    }

    pub fn build_quietly<D: SceneDimension>(&self) -> Result<Built<D>> {
        let mut loader = Loader::new(&self.scene);
        let simulation = self.scene.build_with(&mut loader)?;
        let inputs = self.file.iter().chain(loader.files()).cloned().collect();
        Ok(Built { simulation, loader, inputs })
    }
}

/// Fails if any choice is made, as it would have no effect.
pub fn refuse(choices: &Choices) -> Result {
    if *choices == Choices::default() {
        return Ok(());
    }
    Err(Failure::usage(
        "--only, --except, --solid, --cells and --root need a geometry file; a scene has keys of the same names",
    ))
}

pub fn built_in_text(name: &str) -> Result<&'static str> {
    Scene::built_in_text(name).ok_or_else(|| unknown(name, "built-in scene"))
}

fn unknown(name: &str, kind: &str) -> Failure {
    let names: Vec<_> = Scene::built_in_names().collect();
    Failure::new(format!("{name}: no such {kind}; the built-in scenes are {}", names.join(", ")))
}
