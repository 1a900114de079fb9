//! Opening and saving.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use prall::{D2, D3};
use prall_scene::{Scene, Syntax};

use crate::user::{FLOOR, User};

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0H400V300H0Z"/></svg>"#;
const OBJ: &str = "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 0 4 0\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

/// A new folder with these files.
pub fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("lab").join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(folder.join("inner")).unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    folder
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn drop_file(user: &mut User, path: PathBuf) {
    user.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    user.settle();
}

fn type_path(user: &mut User, path: &Path) {
    user.harness.get_by_role(Role::TextInput).focus();
    user.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    user.harness.get_by_role(Role::TextInput).type_text(path.to_str().unwrap());
    user.settle();
}

#[test]
fn a_dropped_level_opens_and_takes_balls() {
    let mut user = User::opens("bounce");
    drop_file(&mut user, folder("level", &[("level.svg", SVG)]).join("level.svg"));
    assert!(user.sees("Scene: level.svg"));
    user.clicks("Add a ball");
    user.seeks_impact();
    assert!(user.reads("Against").starts_with("level.svg"));
    user.clicks("Add 100 balls");
    assert!(user.sees("Bodies 102"));
}

#[test]
fn a_bad_file_shows_its_error_and_keeps_the_scene() {
    let unbuildable = FLOOR.replace("0.5 }", "-1 }");
    let files =
        [("key.toml", "dimensions = 2\ngravty = 1"), ("value.toml", &unbuildable), ("face.obj", "f 1 2 3")];
    let folder = folder("bad", &files);
    let mut user = User::opens("bounce");
    user.clicks("Step");
    for (name, word) in
        [("key.toml", "gravty"), ("value.toml", "radius"), ("face.obj", "line"), ("gone.stl", "read")]
    {
        drop_file(&mut user, folder.join(name));
        let texts = user.texts();
        assert!(texts.iter().any(|text| text.contains(name) && text.contains(word)), "{name}: {texts:?}");
        user.clicks("Dismiss");
        assert!(user.sees("Step 1") && user.is_on("One ball") && !user.sees("Dismiss"));
    }
}

#[test]
fn files_in_memory_find_each_other() {
    let scene = "dimensions = 3\n[[body]]\nshape = { type = 'file', path = 'meshes/rock.obj' }";
    let mut user = User::opens("bounce");
    user.harness
        .state_mut()
        .open_files(&[("rock.obj".into(), OBJ.into()), ("cave.toml".into(), scene.into())]);
    user.settle();
    assert!(user.sees("Scene: cave.toml") && user.sees("Wireframe"));
}

#[test]
fn a_saved_scene_opens_as_it_was_and_replacing_takes_a_click() {
    let folder = folder("save", &[("mine.toml", "precious")]);
    let mut user = User::opens("bounce");
    user.clicks("Star");
    user.slides("Restitution", 0.25);
    user.drags("Move ball", egui::vec2(30.0, 10.0));
    let edited = user.scene().clone();

    user.clicks("Save");
    type_path(&mut user, &folder.join("mine"));
    user.presses(Key::Enter);
    assert_eq!(fs::read_to_string(folder.join("mine.toml")).unwrap(), "precious");
    user.clicks("Replace this file");
    assert!(user.line("Saved ").is_some());

    user.clicks("Two bodies");
    user.clicks("Open");
    type_path(&mut user, &folder.join("inner/"));
    user.clicks("Up one folder");
    user.clicks("mine.toml");
    user.clicks("Open this file");
    assert!(user.sees("Scene: mine.toml"));
    assert_eq!(*user.scene(), edited);
}

#[test]
fn a_scene_saved_elsewhere_still_finds_its_geometry() {
    let folder = folder("elsewhere", &[("rock.obj", OBJ)]);
    let mut user = User::opens(folder.join("rock.obj").to_str().unwrap());
    for (path, start) in [("missing/rock.toml", folder.to_str().unwrap()), ("inner/rock.toml", "Saved ")] {
        user.harness.key_press_modifiers(Modifiers::COMMAND, Key::S);
        user.settle();
        type_path(&mut user, &folder.join(path));
        user.clicks("Save this file");
        assert!(user.line(start).is_some(), "{:?}", user.texts());
    }
    let saved = Scene::load(folder.join("inner/rock.toml")).unwrap();
    assert!(saved.to_toml().contains("\"../rock.obj\""));
    assert_eq!(saved.build::<D3>().unwrap().world.len(), 1);
}

#[test]
fn a_snapshot_runs_on_and_says_what_it_cannot_do() {
    let path = folder("snapshot", &[]).join("floor.prall");
    Scene::parse(FLOOR, Syntax::Toml).unwrap().build::<D2>().unwrap().save(&path).unwrap();
    let mut user = User::opens(path.to_str().unwrap());
    user.clicks("predict");
    assert!(user.line("A snapshot keeps its settings").is_some() && user.is_on("correct"));
    user.clicks("Step");
    assert_eq!(user.reads("Position"), "0.075, 0.5");
    user.clicks("Save");
    assert!(user.line("A snapshot cannot be saved").is_some());
}

#[test]
fn the_panels_of_a_snapshot_show_what_is_in_effect() {
    let keys = "dt = 0.1\nviewer = { position = [0, 9] }\nexclusion = { beyond = 7 }\nsectors = { min = [-9, -9], max = [9, 9], counts = [4, 5] }";
    let text =
        FLOOR.replace("dt = 0.1", keys).replace("[3, -4]", "[3, -4], restitution = 0.5, friction = 0.25");
    let path = folder("panels", &[]).join("floor.prall");
    Scene::parse(&text, Syntax::Toml).unwrap().build::<D2>().unwrap().save(&path).unwrap();
    let user = User::opens(path.to_str().unwrap());
    assert!(user.is_on("Stated grid") && user.is_on("Beyond a distance"));
    assert_eq!(["Distance", "Columns", "Rows"].map(|label| user.slider(label)), ["7", "4", "5"]);
    let mut user = user;
    user.clicks("Physics");
    assert_eq!(["Restitution", "Friction"].map(|label| user.slider(label)), ["0.5", "0.25"]);
}

#[test]
fn a_file_of_the_wrong_kind_is_named_as_such_without_its_bytes() {
    let mut user = User::opens("bounce");
    for (name, text, kind) in [
        ("cat.png", "\u{89}PNG\r\n\0plum", "an image"),
        ("house.blend", "BLENDER\0\u{1}plum", "a binary file"),
        ("scene.toml", "PK\u{3}\u{4}plum", "a binary file"),
        ("notes.txt", "a plum", "a text file"),
        ("set.tsx", "<tileset name='plum'/>", "a Tiled tileset"),
    ] {
        user.gives(&[(name, text)]);
        let message = user.line(name).unwrap();
        assert!(message.contains(kind) && !message.contains("plum"), "{message}");
    }
}
