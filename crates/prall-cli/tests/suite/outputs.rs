use std::io::{BufRead, BufReader};

use crate::{BOUNCE, CUBE, Folder};

#[test]
fn no_output_overwrites_an_input_or_another_output() {
    let scene = "dimensions = 3\nbody = [{ shape = { type = 'file', path = 'cube.obj' } }]";
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg"><rect width="6" height="8"/></svg>"#;
    let files = [("a.toml", scene), ("cube.obj", CUBE), ("room.svg", drawing), ("old.csv", "kept")];
    let folder = Folder::with(&files);
    folder.refuse(
        "run a.toml --trace old.csv --events ./a.toml",
        1,
        "--events ./a.toml would overwrite an input",
    );
    folder.refuse("run a.toml --trace cube.obj", 1, "would overwrite an input");
    folder.refuse("inspect room.svg --plot room.svg", 1, "would overwrite an input");
    folder.refuse("run a.toml --events new --trace ./new", 1, "would overwrite the file of --events");
    folder.refuse("run a.toml --trace old.csv --plot gone/a.png", 1, "gone/a.png: cannot be written");
    if cfg!(unix) {
        std::fs::hard_link(folder.0.join("a.toml"), folder.0.join("twin")).unwrap();
        folder.refuse("run a.toml --events twin", 1, "would overwrite an input");
    }
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
    assert!(!folder.0.join("new").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_ordinary_error() {
    let folder = Folder::with(&[("a.toml", BOUNCE)]);
    folder.refuse("run a.toml --events /dev/full", 1, "/dev/full: cannot be written: No space left");
    std::os::unix::fs::symlink("/dev/full", folder.0.join("full.svg")).unwrap();
    folder.refuse("run a.toml --plot full.svg", 1, "full.svg: cannot be written");
}

#[test]
fn a_closed_pipe_is_an_ordinary_error() {
    let mut child = Folder::with(&[]).command("run wedge --time 1e6 --events -").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(done.stderr.starts_with(b"error: standard output: cannot be written"));
}

#[test]
fn names_stay_plain_text() {
    let scene = BOUNCE.replace("name = \"ball\"", r#"name = "=1,\"<b>\u001b[2J\u009b\n""#);
    let folder = Folder::with(&[("a&b.toml", &scene), ("bad.toml", &scene.replace("mass", "\"\\u001b\""))]);
    let summary = folder.succeed("run a&b.toml --trace t.csv --events e.jsonl --plot p.svg").out;
    let error = folder.feed("run bad.toml", "").err;
    for text in [summary, error, folder.read("t.csv"), folder.read("e.jsonl")] {
        assert!(text.contains("<b>") && !text.contains(['\u{1b}', '\u{9b}']), "{text:?}");
    }
    assert!(folder.read("t.csv").contains(r#"0.375,"'=1,""<b>\u{1b}[2J\u{9b}\n",1.5,"#));
    assert!(folder.read("p.svg").contains(">a&amp;b.toml</text>"));
    assert_eq!(folder.json("run a&b.toml")["bodies"][1]["name"], "=1,\"<b>\u{1b}[2J\u{9b}\n");
}
