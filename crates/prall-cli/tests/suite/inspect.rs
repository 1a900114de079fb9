use serde_json::json;

use crate::{BOUNCE, CUBE, Folder, assert_near};

#[test]
fn a_sound_mesh() {
    let folder = Folder::with(&[("cube.OBJ", &format!("{CUBE}v 9 9 9\n"))]);
    let found = folder.json("inspect cube.OBJ");
    assert_eq!(
        [&found["dimensions"], &found["triangles"], &found["watertight"]],
        [&json!(3), &json!(12), &json!(true)]
    );
    assert_eq!(found["bounds"], json!({ "min": [0.0, 0.0, 0.0], "max": [1.0, 1.0, 1.0] }));
    let outcome = folder.succeed("inspect cube.OBJ");
    assert!(outcome.out.contains("no faults found") && outcome.err.is_empty());
}

#[test]
fn faults_are_placed_in_the_world() {
    let broken = CUBE.replace("f 2 4 8 6", "f 1 1 2").replace("f 1 5 7 3", "f 3 7 5 1");
    let scene = "dimensions = 3\nbody = [{ name = 'hut', shape = { type = 'file', path = 'a.obj', scale = 2 }, position = [10, 0, 0] }]";
    let folder = Folder::with(&[("a.obj", &broken), ("a.toml", scene)]);
    let found = folder.json("inspect a.toml");
    assert_eq!(found["watertight"], false);
    assert_near(&found["holes"][0]["centre"], &[12.0, 1.0, 1.0], 1e-12);
    assert_eq!(["holes", "flipped", "degenerate"].map(|key| found[key].as_array().unwrap().len()), [1, 2, 1]);
    let outcome = folder.succeed("inspect a.toml --plot a.svg");
    assert!(outcome.err.contains("warning: hole in \"hut\" around (12, 1, 1)"), "{}", outcome.err);
    assert!(
        ["hole", "flipped", "degenerate"]
            .iter()
            .all(|label| folder.read("a.svg").contains(&format!(">{label}<")))
    );
}

#[test]
fn overlaps_and_gaps_in_a_scene() {
    let ceiling =
        "position = [2.25, 0]\n[[body]]\nshape = { type = 'contour', points = [[-9, 1], [2.49, 1]] }";
    let folder = Folder::with(&[("a.toml", &format!("{BOUNCE}{ceiling}"))]);
    let found = folder.json("inspect a.toml");
    assert_eq!(
        found["overlaps"],
        json!([{ "a": "wall", "b": "ball", "depth": 0.25, "point": [2.625, 0.0] }])
    );
    assert_near(&found["gaps"][0]["width"], &[0.01], 1e-12);
    assert!(folder.succeed("inspect a.toml").err.contains("overlap of \"wall\" and \"ball\""));
}

const MAP: &str = "<map orientation='orthogonal' width='2' height='1' tilewidth='10' tileheight='10'>
<layer name='Ground'><data encoding='csv'>1,1</data></layer><objectgroup name='Things'>
<object name='exit' type='Warp' x='30' width='4' height='4'><properties><property name='to' value='cave'/></properties></object>
<object name='start' x='1' y='-2'><point/></object></objectgroup></map>";

#[test]
fn a_geometry_file_is_listed_as_the_level_that_it_would_be() {
    let folder = Folder::with(&[("a.tmx", MAP)]);
    let summary = folder.succeed("inspect a.tmx --cells").out;
    for line in ["level      Ground: wall", "exit (Warp): sensor, with to", "markers    start: at (1, -2)"] {
        assert!(summary.contains(line), "{summary}");
    }
    // It has no walls without the flag, and still something to list.
    let found = folder.json("inspect a.tmx");
    assert_eq!(
        found["markers"],
        json!([{ "name": "start", "class": "", "position": [1.0, -2.0], "properties": {} }])
    );
    assert_eq!([&found["format"], &found["level"][0]["properties"]["to"]], ["Tiled", "cave"]);
}

#[test]
fn every_command_takes_the_choices_for_a_geometry_file_and_only_for_that() {
    let folder = Folder::with(&[("a.tmx", MAP), ("a.toml", BOUNCE)]);
    assert_eq!(folder.json("inspect a.tmx --only Ground --only Things --except exit")["solid_area"], 200.0);
    for command in ["run", "inspect", "query", "compare"] {
        folder.succeed(&format!("{command} a.tmx --cells --solid --root ."));
        folder.refuse(&format!("{command} a.tmx --only Roof"), 1, "`Roof`");
        folder.refuse(&format!("{command} a.toml --cells"), 2, "need a geometry file");
    }
}
