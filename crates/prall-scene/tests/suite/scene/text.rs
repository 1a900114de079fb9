use prall_scene::internal::Random;
use prall_scene::{Scene, Syntax};

use super::parse;

const EVERY_KEY: &str = include_str!("every_key.toml");

#[test]
fn every_key_survives_saving_in_both_notations() {
    let scene = parse(EVERY_KEY);
    assert_eq!(scene.swarms[0].seed, u64::MAX);
    assert_eq!(scene.bodies[0].layers, Some(Vec::new()));
    for (text, syntax) in [(scene.to_toml(), Syntax::Toml), (scene.to_json(), Syntax::Json)] {
        // Debug output tells -0 from 0.
        assert_eq!(format!("{:?}", Scene::parse(&text, syntax).unwrap()), format!("{scene:?}"));
    }
}

#[test]
fn saving_leaves_defaults_out() {
    let text =
        "dimensions = 2\n\n[[body]]\nshape = { type = \"ball\", radius = 0.5 }\nposition = [1.0, -2.5]\n";
    assert_eq!(parse(&format!("sleep = true\n{text}friction = 0")).to_toml(), text);
}

#[test]
fn floats_keep_their_bits() {
    let mut random = Random::new(1);
    let mut scene = Scene::new(2);
    scene.gravity = Some((-300..300).map(|power| (random.share() - 0.5) * 10_f64.powi(power)).collect());
    assert_eq!(Scene::parse(&scene.to_toml(), Syntax::Toml).unwrap(), scene);
    assert_eq!(Scene::parse(&scene.to_json(), Syntax::Json).unwrap(), scene);
}

#[test]
fn files_as_editors_save_them() {
    let scene = parse(EVERY_KEY);
    for (name, text) in
        [("A B.TOML", EVERY_KEY.to_owned()), ("ü.Json", scene.to_json()), ("bare", scene.to_json())]
    {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let latin: Vec<u8> = text.chars().map(|character| character as u8).collect();
        let old_mac = text.replace('\n', "\r");
        for bytes in
            [text.as_bytes(), old_mac.as_bytes(), windows.as_bytes(), &little, &big, &little[2..], &latin]
        {
            assert_eq!(Scene::from_bytes(name, bytes).unwrap(), scene, "{name}");
        }
    }
}

#[test]
fn null_is_absent_and_whole_floats_count() {
    let text = r#"{"dimensions": 2.0, "gravity": null,
        "swarm": [{"count": 1e3, "min": [], "max": [], "shape": {"type": "ball", "radius": 1}}]}"#;
    let scene = Scene::parse(text, Syntax::Json).unwrap();
    assert_eq!((scene.dimensions, scene.gravity, scene.swarms[0].count), (2, None, 1000));
}

#[test]
fn the_committed_schema_is_current() {
    let committed = include_str!("../../../scenes/scene.schema.json").replace("\r\n", "\n");
    assert!(
        committed == Scene::json_schema(),
        "run `prall schema > crates/prall-scene/scenes/scene.schema.json`"
    );
}

#[test]
fn every_reference_in_the_schema_has_its_definition() {
    let text = Scene::json_schema();
    let schema: serde_json::Value = serde_json::from_str(&text).unwrap();
    let names: Vec<_> =
        text.split("#/definitions/").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(names.contains(&"shape"));
    for name in names {
        assert!(schema["definitions"][name].is_object(), "{name}");
    }
}

#[test]
fn every_scene_file_is_built_in() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let built_in = Scene::built_in(path.file_stem().unwrap().to_str().unwrap());
            assert_eq!(built_in, Some(Scene::load(&path).unwrap()), "{}", path.display());
        }
    }
}
