//! Choosing a scene among files that come together, and writing one.

use std::path::{self, Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use prall_scene::import::Format;
use prall_scene::internal::{decode, replace_file};
use prall_scene::{Scene, ShapeKind, ShapeSpec};

use crate::model::Error;

/// The search of a dropped folder ends after this many entries.
const ENTRIES: usize = 20_000;
/// A TOML or JSON file in such a folder is looked into if it has at most this many bytes.
const PEEKED_BYTES: u64 = 16 << 20;

/// What a file is to the lab. Of files that come together, the least is opened.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Scene,
    World,
    Geometry,
    /// A level that usually belongs to a project.
    Part,
    Other,
}

impl Kind {
    /// Without its bytes, any TOML or JSON file may be a scene.
    pub fn of(path: &Path, bytes: Option<&[u8]>) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match (extension.to_str(), bytes.map_or(Format::from_path(path), |bytes| Format::detect(path, bytes)))
        {
            (Some("world"), _) => Self::World,
            (Some("ldtkl"), _) => Self::Part,
            (_, Some(_)) => Self::Geometry,
            (Some("prall"), _) => Self::Scene,
            (Some("toml" | "json"), _) if bytes.is_none_or(|bytes| decode(bytes).contains("dimensions")) => {
                Self::Scene
            }
            _ => Self::Other,
        }
    }
}

/// Files that were given together: in memory as in a browser, or else on the disk.
#[derive(Default)]
pub struct Bundle {
    contents: Vec<(PathBuf, Arc<[u8]>)>,
    /// Those that can be opened, the likeliest first. If there is none, the first file, to say why.
    pub choices: Vec<PathBuf>,
}

impl Bundle {
    pub fn in_memory(files: &[(String, Vec<u8>)]) -> Self {
        let contents: Vec<(PathBuf, Arc<[u8]>)> =
            files.iter().map(|(name, bytes)| (name.into(), bytes[..].into())).collect();
        let choices =
            ranked(contents.iter().map(|(path, bytes)| (Kind::of(path, Some(bytes)), path.clone())));
        Self { contents, choices }
    }

    /// Folders stand for the files in and below them.
    pub fn on_disk(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let (mut pending, mut files) = (std::collections::VecDeque::from_iter(paths), Vec::new());
        let mut left = ENTRIES;
        while let Some(path) = pending.pop_front() {
            if let Ok(entries) = fs::read_dir(&path) {
                let is_plain = |entry: &fs::DirEntry| {
                    !entry.file_name().as_encoded_bytes().starts_with(b".") && !entry.path().is_symlink()
                };
                pending.extend(
                    entries
                        .flatten()
                        .filter(is_plain)
                        .take(left)
                        .inspect(|_| left -= 1)
                        .map(|entry| entry.path()),
                );
                continue;
            }
            let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= PEEKED_BYTES);
            let bytes =
                (is_small && Kind::of(&path, None) == Kind::Scene).then(|| fs::read(&path).ok()).flatten();
            files.push((Kind::of(&path, bytes.as_deref()), path));
        }
        Self { contents: Vec::new(), choices: ranked(files) }
    }

    /// One of the choices, with the others as its side files.
    pub fn scene(&self, path: &Path) -> Result<Scene, Error> {
        let Some((_, bytes)) = self.contents.iter().find(|(known, _)| known == path) else {
            return Ok(Scene::load(path)?);
        };
        let mut scene = Scene::from_bytes(path, bytes)?;
        self.contents.iter().for_each(|(path, bytes)| scene.attach(path, bytes.clone()));
        Ok(scene)
    }
}

fn ranked(files: impl IntoIterator<Item = (Kind, PathBuf)>) -> Vec<PathBuf> {
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by_cached_key(|(kind, path)| (*kind, path.components().count(), path.clone()));
    files.truncate(files.partition_point(|(kind, _)| *kind < Kind::Other).max(1));
    files.into_iter().map(|(_, path)| path).collect()
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Writes TOML whose paths work from the new folder. A failure leaves an earlier file whole.
pub fn save(scene: &Scene, path: &Path) -> io::Result<()> {
    let path = path::absolute(path)?;
    let from = scene.folder().join(".").canonicalize()?;
    let to = path.parent().ok_or(io::ErrorKind::InvalidFilename)?.canonicalize()?;
    let mut scene = scene.clone();
    if from != to {
        let old_folder = route(&to, &from);
        let bodies = scene.bodies.iter_mut().chain(scene.swarms.iter_mut().map(|swarm| &mut swarm.body));
        let shapes =
            bodies.map(|body| &mut body.shape).chain(scene.rooms.iter_mut().map(|room| &mut room.shape));
        shapes.for_each(|shape| rebase_shape(shape, &old_folder));
        scene.levels.iter_mut().for_each(|level| rebase(&mut level.path, &mut level.root, &old_folder));
    }
    replace_file(&path, scene.to_toml().as_bytes())
}

fn rebase_shape(shape: &mut ShapeSpec, old_folder: &Path) {
    match &mut shape.kind {
        ShapeKind::File { path, root, .. } => rebase(path, root, old_folder),
        ShapeKind::Compound { parts } => {
            parts.iter_mut().for_each(|part| rebase_shape(&mut part.shape, old_folder))
        }
        _ => {}
    }
}

fn rebase(file: &mut String, root: &mut Option<String>, old_folder: &Path) {
    for path in root.iter_mut().chain([file]) {
        *path = old_folder.join(&*path).to_string_lossy().replace('\\', "/");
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
