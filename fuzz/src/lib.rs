//! What must hold for any bytes at all.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use prall::{D2, D3, Dimension, Vector, World};
use prall_scene::import::{self, Content, Level, Options, Solid};
use prall_scene::{Scene, SceneDimension, inspect};

/// What follows this in the input is given out as every side file.
const SIDE_FILE: &[u8] = b"\n--side file--\n";

/// A folder that does not exist, so that no input reads this machine's files.
const NOWHERE: &str = "no-such-folder";

/// A file is refused by name, or gives a level that the analysis and the engine accept.
pub fn import(name: &str, data: &[u8]) {
    let (main, side) = match data.windows(SIDE_FILE.len()).position(|window| window == SIDE_FILE) {
        Some(at) => (&data[..at], Some(&data[at + SIDE_FILE.len()..])),
        None => (data, None),
    };
    let options = if data.len().is_multiple_of(2) { Options::new().only(["*"]) } else { Options::new() };
    let (solid, cells) = (!data.len().is_multiple_of(3), data.len().is_multiple_of(5));
    let (path, mut asked) = (Path::new(NOWHERE).join(name), Vec::new());
    let resolve = |path: &Path| {
        asked.push(path.to_owned());
        side.map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into())
    };
    match import::from_bytes(&path, main, &options.solid(solid).cells(cells), resolve) {
        Ok(level) => check(&level),
        Err(error) => {
            assert!(error.to_string().starts_with(NOWHERE));
            assert_plain(&error.to_string());
            if !error.to_string().contains("no collision geometry") {
                return;
            }
        }
    }
    // With `only`, some side files may not have been asked for.
    if !data.len().is_multiple_of(2) {
        as_level(&path, main, &asked, side.unwrap_or_default(), solid, cells);
    }
}

/// As named bodies, a file is refused or gives a world that can step.
fn as_level(path: &Path, main: &[u8], side_files: &[PathBuf], side: &[u8], solid: bool, cells: bool) {
    fn go_on<D: SceneDimension>(scene: &Scene) {
        let Ok(mut simulation) = scene.build::<D>() else { return };
        let names: HashSet<_> = simulation.ids().iter().map(|&id| simulation.name(id)).collect();
        assert_eq!(names.len(), simulation.ids().len(), "the names are unique");
        assert!(
            simulation.levels[0]
                .markers
                .iter()
                .flat_map(|marker| &marker.position)
                .all(|part| part.is_finite())
        );
        simulation.world.step(1.0 / 60.0).unwrap();
        assert!(simulation.world.positions().all(|position| !position.length().is_nan()));
    }
    let Some(mut scene) = Scene::from_bytes(path, main).ok().and_then(|scene| scene.as_level()) else {
        return;
    };
    side_files.iter().for_each(|path| scene.attach(path, side));
    (scene.levels[0].solid, scene.levels[0].cells) = (solid, cells);
    if scene.dimensions == 2 { go_on::<D2>(&scene) } else { go_on::<D3>(&scene) }
}

/// A scene is refused, or builds and reads back from its own text.
pub fn scene(data: &[u8]) {
    let name = if data.starts_with(b"{") { "scene.json" } else { "scene.toml" };
    let Ok(scene) = Scene::from_bytes(name, data) else { return };
    let text = scene.to_toml();
    // Large swarms are slow by right, and a `path` would read this machine's files.
    if scene.swarms.iter().any(|swarm| swarm.count > 100) || text.contains("path") {
        return;
    }
    let is_built =
        if scene.dimensions == 2 { scene.build::<D2>().is_ok() } else { scene.build::<D3>().is_ok() };
    if is_built {
        assert_eq!(Scene::from_bytes("again.toml", text.as_bytes()).unwrap().to_toml(), text);
    }
}

/// A world's snapshot is refused, or gives a world that can step. The checksum is made right first, or no
/// change would get past it.
pub fn snapshot(data: &[u8]) {
    fn go_on<D: Dimension>(bytes: &[u8]) {
        if let Ok(mut world) = World::<D>::restore(bytes) {
            _ = world.step(1.0 / 60.0);
            assert!(world.positions().all(|position| !position.length().is_nan()));
        }
    }
    let content = &data[..data.len().saturating_sub(8)];
    let signed = [content, &xxhash_rust::xxh64::xxh64(content, 0).to_le_bytes()].concat();
    go_on::<D2>(&signed);
    go_on::<D3>(&signed);
}

fn check(level: &Level) {
    level.warnings.iter().for_each(|warning| assert_plain(warning));
    match &level.content {
        Content::Mesh(mesh) => {
            assert!(mesh.vertices.iter().all(|vertex| vertex.is_finite()));
            assert!(
                mesh.triangles.as_flattened().iter().all(|&corner| (corner as usize) < mesh.vertices.len())
            );
            assert!(inspect::mesh(&mesh.vertices, &mesh.triangles).area.is_finite());
            level.shape::<D3>().unwrap();
        }
        Content::Drawing(drawing) => {
            inspect::contours(drawing.contours.iter().map(|contour| (&contour.points[..], contour.closed)));
            let shape = level.shape::<D2>().unwrap();
            if drawing.contours.is_empty() {
                let bounds = drawing.bounds().unwrap();
                let scale = bounds.min.abs().max(bounds.max.abs()).length_squared();
                let area: f64 = drawing.solids.iter().map(Solid::area).sum();
                assert!(
                    (shape.volume() - area).abs() <= 1e-8 * scale,
                    "the convex parts miss some of the area"
                );
            }
        }
    }
}

fn assert_plain(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
}
