use crate::{BOUNCE, Folder};

#[test]
fn bad_usage_is_status_2() {
    let folder = Folder::with(&[]);
    folder.refuse("", 2, "Usage");
    folder.refuse("run wedge --jsn", 2, "--json");
    folder.refuse("run wedge --dt 0", 2, "positive");
    folder.refuse("run wedge --time -1", 2, "not negative");
    folder.refuse("run wedge --time nan", 2, "finite");
    folder.refuse("run wedge --threads 0", 2, "--threads");
    folder.refuse("run wedge --method exact", 2, "predict");
    folder.refuse("run wedge --plot wedge.jpg", 2, ".svg, .png or .gif");
    folder.refuse("run wedge --json --events -", 2, "standard output");
}

#[test]
fn bad_input_is_status_1_and_names_its_file() {
    let folder = Folder::with(&[
        ("typo.toml", &BOUNCE.replace("velocity", "velocty")),
        ("bad.obj", "v 0 0 0\nf 1 2 9\n"),
    ]);
    folder.refuse("run typo.toml", 1, "typo.toml:13:11: body \"ball\": `velocty`");
    folder.refuse("run gone.toml", 1, "gone.toml: cannot be read");
    folder.refuse("run wegde", 1, "wegde: no such file or built-in scene; the built-in scenes are wedge");
    folder.refuse("inspect bad.obj", 1, "error: bad.obj: line 2");
    folder.refuse("run .", 1, "folder");
}

#[test]
fn a_printed_scene_runs_like_the_built_in_one() {
    let folder = Folder::with(&[]);
    let list = folder.succeed("scenes").out;
    for name in ["wedge", "billiards", "galton", "gas", "pinball", "tumbling", "stack"] {
        assert!(list.lines().any(|line| line.split(' ').next() == Some(name)), "{name}");
    }
    std::fs::write(folder.0.join("mine.toml"), folder.succeed("scenes wedge").out).unwrap();
    assert_eq!(folder.json("run mine.toml")["bodies"], folder.json("run wedge")["bodies"]);
}

#[test]
fn help_schema_and_completions() {
    let folder = Folder::with(&[]);
    for command in ["", "run", "query", "inspect"] {
        assert!(folder.succeed(&format!("{command} --help")).out.contains("Examples:"));
    }
    assert_eq!(folder.succeed("schema").out, prall_scene::Scene::json_schema());
    assert!(folder.succeed("completions bash").out.contains("--balls"));
}
