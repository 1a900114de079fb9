//! Reading scenes from a set of files, and writing one.

use std::io;
use std::path::{self, Component, Path, PathBuf};

use prall_scene::import::Format;
use prall_scene::internal::replace_file;
use prall_scene::{Scene, ShapeKind, ShapeSpec};

use crate::model::Error;

/// Of files that come together, which one to open: a scene before geometry, and that before a side file.
pub fn rank(path: &Path, bytes: Option<&[u8]>) -> u8 {
    let format = bytes.map_or(Format::from_path(path), |bytes| Format::detect(path, bytes));
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match (extension.to_str(), format) {
        (Some("toml"), _) => 0,
        (Some("tsx" | "tsj" | "tx" | "tj" | "ldtkl" | "bin" | "mtl"), _) => 4,
        (Some("json"), None) => 1,
        (_, Some(_)) => 2,
        _ => 3,
    }
}

/// Opens the one that [`rank`] prefers, with the others as its side files.
pub fn from_memory(files: &[(String, Vec<u8>)]) -> Result<(Scene, &str), Error> {
    let main = files.iter().min_by_key(|(name, bytes)| rank(Path::new(name), Some(bytes)));
    let (name, bytes) = main.ok_or("No file was given.")?;
    let mut scene = Scene::from_bytes(name, bytes)?;
    files.iter().for_each(|(name, bytes)| scene.attach(name, bytes.as_slice()));
    Ok((scene, name))
}

/// Writes TOML whose paths work from the new folder. A failure leaves an earlier file whole.
pub fn save(scene: &Scene, path: &Path) -> io::Result<()> {
    let path = path::absolute(path)?;
    let from = scene.folder().join(".").canonicalize()?;
    let to = path.parent().ok_or(io::ErrorKind::InvalidFilename)?.canonicalize()?;
    let mut scene = scene.clone();
    if from != to {
        let bodies = scene.bodies.iter_mut().chain(scene.swarms.iter_mut().map(|swarm| &mut swarm.body));
        let shapes =
            bodies.map(|body| &mut body.shape).chain(scene.rooms.iter_mut().map(|room| &mut room.shape));
        shapes.for_each(|shape| rebase(shape, &route(&to, &from)));
    }
    replace_file(&path, scene.to_toml().as_bytes())
}

fn rebase(shape: &mut ShapeSpec, old_folder: &Path) {
    match &mut shape.kind {
        ShapeKind::File { path, .. } => *path = old_folder.join(&*path).to_string_lossy().replace('\\', "/"),
        ShapeKind::Compound { parts } => {
            parts.iter_mut().for_each(|part| rebase(&mut part.shape, old_folder))
        }
        _ => {}
    }
}

/// The relative path between two canonical ones, or `to` itself if it is on another drive.
fn route(from: &Path, to: &Path) -> PathBuf {
    match from.components().zip(to.components()).take_while(|(a, b)| a == b).count() {
        0 => to.to_owned(),
        shared => from
            .components()
            .skip(shared)
            .map(|_| Component::ParentDir)
            .chain(to.components().skip(shared))
            .collect(),
    }
}
