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
