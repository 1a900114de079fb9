//! Levels: their files, their layers, and balls in them.

use std::path::Path;

use prall::{D2, D3};
use prall_scene::{Scene, SceneDimension};

use crate::files::{drop_file, folder};
use crate::user::User;

const TILESET: &str =
    "<tileset><tile id='0'><objectgroup><object width='10' height='10'/></objectgroup></tile></tileset>";

/// A layer of ground that fills the middle, and one of clouds.
fn map(tilesets: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='3' height='3' tilewidth='10' tileheight='10'>{tilesets}
        <layer name='Ground'><data encoding='csv'>1,0,0,1,1,1,1,1,1</data></layer>
        <layer name='Clouds'><data encoding='csv'>0,2,0,0,0,0,0,0,0</data></layer></map>"
    )
}

const SOURCES: &str =
    "<tileset firstgid='1' source='../sets/a.tsx'/><tileset firstgid='2' source='../sets/b.tsx'/>";

#[test]
fn missing_files_are_asked_for_by_name_and_may_come_one_by_one() {
    let mut user = User::opens("bounce");
    user.gives(&[("cave.tmx", &map(SOURCES))]);
    assert!(
        user.line("cave.tmx needs a.tsx, b.tsx.").is_some() && user.is_on("One ball"),
        "{:?}",
        user.texts()
    );
    user.gives(&[("b.tsx", TILESET)]);
    assert!(user.line("cave.tmx needs a.tsx.").is_some());
    user.gives(&[("a.tsx", TILESET)]);
    assert!(user.sees("Scene: cave.tmx"));
    user.has_no_message();
}

#[test]
fn a_folder_opens_with_its_tilesets_and_offers_its_other_maps() {
    let map = map(SOURCES);
    let files = [
        ("game/Cargo.toml", "[package]"),
        ("game/maps/b.tmx", &*map),
        ("game/maps/a.tmx", &*map),
        ("game/sets/a.tsx", TILESET),
        ("game/sets/b.tsx", TILESET),
    ];
    for is_on_disk in [true, false] {
        let mut user = User::opens("bounce");
        if is_on_disk {
            drop_file(&mut user, folder("whole", &files).join("game"))
        } else {
            user.gives(&files)
        }
        assert!(user.sees("Scene: a.tmx"), "{:?}", user.texts());
        user.clicks("Your files");
        user.clicks("b.tmx");
        assert!(user.sees("Scene: b.tmx"));
        user.has_no_message();
    }
}

#[test]
fn layers_are_chosen_from_a_list() {
    let mut user = User::opens("bounce");
    user.gives(&[("plain.tmx", &map(""))]);
    assert!(
        user.line("No tile has a collision shape").is_some()
            && user.is_on("Solid cells")
            && user.sees("Bodies 2")
    );
    user.clicks("Except Clouds");
    assert!(user.sees("Bodies 1"));
    user.clicks("Only Ground");
    user.clicks("Solid cells");
    let level = &user.scene().levels[0];
    assert_eq!(
        (&level.only[..], &level.except[..], level.cells),
        (&["Ground".to_owned()][..], &["Clouds".to_owned()][..], false)
    );

    // Nothing would be left.
    user.clicks("Except Ground");
    assert!(user.sees("Bodies 1") && !user.is_on("Except Ground"));
}

fn overlaps<D: SceneDimension>(scene: &Scene) -> usize {
    scene.overlaps(&scene.build::<D>().unwrap(), 1).len()
}

#[track_caller]
fn add_balls(user: &mut User, name: &str) {
    user.clicks("Add a ball");
    user.clicks("Add 100 balls");
    let scene = user.scene();
    assert_eq!(
        scene.bodies.iter().filter(|body| body.name.is_none()).count(),
        101,
        "{name}: {:?}",
        user.texts()
    );
    assert_eq!(
        if scene.dimensions == 2 { overlaps::<D2>(scene) } else { overlaps::<D3>(scene) },
        0,
        "{name}"
    );
}

#[test]
fn balls_start_clear_of_the_ground_and_inside_the_level() {
    let mut user = User::opens("bounce");
    user.gives(&[("cave.tmx", &map(&TILESET.replace("<tileset>", "<tileset firstgid='1'>")))]);
    add_balls(&mut user, "cave.tmx");

    // It fills a sixth of its bounds.
    user.gives(&[("tent.obj", "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 0 4 0\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")]);
    add_balls(&mut user, "tent.obj");
    assert!(user.scene().bodies.iter().all(|ball| ball.position.as_ref().unwrap().iter().sum::<f64>() < 4.0));
}

/// The repository's own levels, and those under the folder that `PRALL_LEVELS` names.
#[test]
fn every_sample_level_takes_a_ball() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut pending = vec![
        root.join("examples/level.tmx"),
        root.join("fuzz/seeds/svg/paths.svg"),
        root.join("fuzz/seeds/ldtk/entities.ldtk"),
    ];
    pending.extend(std::env::var_os("PRALL_LEVELS").map(Into::into));
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if prall_scene::import::Format::from_path(&path).is_some() {
            let mut user = User::opens(path.to_str().unwrap());
            assert!(user.line("Scene: ").is_some(), "{path:?}: {:?}", user.texts());
            user.clicks("Add a ball");
            user.clicks("Step");
            let scene = user.scene();
            let found = if scene.dimensions == 2 { overlaps::<D2>(scene) } else { overlaps::<D3>(scene) };
            assert_eq!(
                (scene.bodies.len(), found, user.sees("Step 1")),
                (1, 0, true),
                "{path:?}: {:?}",
                user.texts()
            );
        }
    }
}
