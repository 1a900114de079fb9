//! Scene files as cases. prall runs a file as `prall run` does, and the peers get its translation.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use prall::{D2, D3};
use prall_scene::SceneDimension;

use super::{Case, Group};
use crate::engines::{Prall, Space, peers};
use crate::scene_file::translate;
use crate::simulation::Simulation;

/// The case of a scene file, or of each TOML and JSON file in a folder.
pub fn in_path(path: &Path, runs: usize) -> Result<Vec<Case>, String> {
    let files = if path.is_dir() { scene_files(path)? } else { vec![path.into()] };
    let open = |path: &PathBuf| {
        let file = prall_scene::Scene::load(path)?;
        if file.dimensions == 2 { case::<D2>(path, file, runs) } else { case::<D3>(path, file, runs) }
    };
    files.iter().map(open).collect::<Result<_, _>>().map_err(|error| error.to_string())
}

fn scene_files(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        entries.map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml" || extension == "json"));
    files.sort();
    if files.is_empty() { Err(format!("{} has no TOML or JSON file", folder.display())) } else { Ok(files) }
}

fn case<D: Space + SceneDimension>(
    path: &Path,
    file: prall_scene::Scene,
    runs: usize,
) -> Result<Case, prall_scene::Error> {
    let built = file.build::<D>()?;
    let (scene, lacking) = translate(&built, file.sleep);
    let mut title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if !lacking.is_empty() {
        title += &format!(" (peers without {})", Vec::from_iter(lacking).join(", "));
    }
    let steps = (built.time / built.dt).round().max(1.0) as usize;
    let (scene, file) = (Rc::new(scene), Rc::new(file));
    Ok(Case::new(Group::Files, &path.to_string_lossy(), title, D::AXES).whole_run(steps, runs).between(
        move || {
            let file = file.clone();
            let first = Simulation::<Prall<D>>::entrant(&scene, move |run| {
                let built = file.build::<D>().expect("it was built before");
                (run.handles, run.engine.world) = (built.ids().to_vec(), built.world);
                run.engine.world.set_threads(1);
            });
            [first].into_iter().chain(peers(&scene)).collect()
        },
    ))
}
