//! What the `SCENE` argument stands for.

use std::path::{Path, PathBuf};

use prall_scene::{Loader, Scene, SceneDimension, Simulation};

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
    /// A file beats a built-in scene of the same name.
    pub fn open(path: &Path) -> Result<Self> {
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
        let mut loader = Loader::new(&self.scene);
        let simulation = self.scene.build_with(&mut loader)?;
        simulation.warnings.iter().for_each(|warning| text::warn(warning));
        let inputs = self.file.iter().chain(loader.files()).cloned().collect();
        Ok(Built { simulation, loader, inputs })
    }
}

pub fn built_in_text(name: &str) -> Result<&'static str> {
    Scene::built_in_text(name).ok_or_else(|| unknown(name, "built-in scene"))
}

fn unknown(name: &str, kind: &str) -> Failure {
    let names: Vec<_> = Scene::built_in_names().collect();
    Failure::new(format!("{name}: no such {kind}; the built-in scenes are {}", names.join(", ")))
}
