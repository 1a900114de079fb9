use serde_json::json;

use crate::{BOUNCE, CUBE, Folder, assert_near, json_lines};

#[test]
fn the_report_has_the_promised_keys() {
    let report = Folder::with(&[("a.toml", BOUNCE)]).json("run a.toml");
    assert_eq!(
        [&report["time"], &report["steps"], &report["impacts"], &report["stalls"]],
        [&json!(1.0), &json!(3), &json!(1), &json!(0)]
    );
    assert!(report["pair_tests"].is_u64() && report["step_seconds"].is_f64());
    let [all, worst, steps] =
        ["step_seconds", "worst_step_seconds", "steps"].map(|key| report[key].as_f64().unwrap());
    assert!(worst <= all && all <= worst * (steps + 1.0), "the worst step lies between the mean and the sum");
    assert_eq!(report["energy"], json!({ "start": 16.0, "end": 16.0 }));
    assert_eq!(report["momentum"], json!({ "start": [8.0, 0.0], "end": [-8.0, 0.0] }));
    let ball = json!({ "name": "ball", "position": [0.0, 0.0], "velocity": [-4.0, 0.0], "rotation": 0.0, "spin": 0.0, "room": null });
    assert_eq!((&report["bodies"][0]["name"], &report["bodies"][1]), (&json!("wall"), &ball));
}

#[test]
fn flags_override_the_scene() {
    let folder = Folder::with(&[("a.toml", BOUNCE)]);
    let report = folder.json("run a.toml --time 0.25 --dt 1/64 --threads 2 --method predict");
    assert_eq!((&report["steps"], &report["bodies"][1]["position"]), (&json!(16), &json!([1.0, 0.0])));
    assert_eq!(folder.json("run a.toml --time 0")["steps"], 0);
}

#[test]
fn the_summary_is_short() {
    let outcome = Folder::with(&[("a.toml", BOUNCE)]).succeed("run a.toml");
    assert!(
        outcome.out.contains("1 impact,") && outcome.out.contains("at (0, 0) with velocity (-4, 0)"),
        "{}",
        outcome.out
    );
    assert!(outcome.out.lines().count() < 10 && outcome.err.is_empty());
}

#[test]
fn events_and_trace() {
    let gate = "[[body]]\nname = 'gate'\nshape = { type = 'ball', radius = 0.25 }\nposition = [1, 0]\nmotion = 'fixed'\nsensor = true";
    let folder = Folder::with(&[("a.toml", &format!("{BOUNCE}{gate}"))]);
    folder.succeed("run a.toml --events e.jsonl --trace t.csv");
    let events = json_lines(&folder.read("e.jsonl"));
    let kinds: Vec<_> = events.iter().map(|event| &event["event"]).collect();
    assert_eq!(kinds, ["enter", "exit", "impact", "enter", "exit"]);
    assert_eq!([&events[0]["sensor"], &events[0]["body"]], ["gate", "ball"]);
    let impact = json!({ "event": "impact", "time": 0.5, "a": "wall", "b": "ball", "point": [2.5, 0.0],
        "normal": [-1.0, 0.0], "impulse": 16.0, "site": "concave", "part_a": 0, "part_b": 0 });
    assert_eq!(events[2], impact);

    let trace = folder.read("t.csv").replace("-0.0", "0.0");
    let rows = [
        "0.375,ball,1.5,0.0,4.0,0.0,0.0,0.0",
        "0.75,ball,1.0,0.0,-4.0,0.0,0.0,0.0",
        "1.0,ball,0.0,0.0,-4.0,0.0,0.0,0.0",
    ];
    assert_eq!(trace, format!("time,body,x,y,vx,vy,rotation,spin\n{}\n", rows.join("\n")));
    assert_eq!(folder.succeed("run a.toml --events -").out, folder.read("e.jsonl"));
}

#[test]
fn paths_are_relative_to_the_scene() {
    let scene = "dimensions = 3\ntime = 1\nbody = [{ shape = { type = 'file', path = 'art/cube.obj' } },
        { shape = { type = 'ball', radius = 0.25 }, position = [0.5, 0.4, 0.5], velocity = [0.5, 0, 0] }]";
    let report =
        Folder::with(&[("level/a.toml", scene), ("level/art/cube.obj", CUBE)]).json("run level/a.toml");
    assert_near(&report["bodies"][1]["position"], &[0.5, 0.4, 0.5], 1e-12);
    assert_eq!(report["bodies"][1]["rotation"], json!([0.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_crush_is_warned_of() {
    let press = "[[body]]\nshape = { type = 'box', half_extents = [0.5, 2] }\nposition = [-2, 0]\nvelocity = [4, 0]\nmotion = 'kinematic'";
    let scene = format!("{}{press}", BOUNCE.replace("velocity = [4, 0]", "restitution = 0"));
    let outcome = Folder::with(&[("a.toml", &scene)]).succeed("run a.toml --dt 0.02");
    assert!(outcome.err.contains("warning: a kinematic body crushed"), "{}", outcome.err);
}

#[test]
fn balls_stay_in_closed_geometry() {
    let report = Folder::with(&[("cube.obj", CUBE)]).json("run cube.obj --balls 20 --time 0.5");
    assert_eq!((&report["escaped"], report["bodies"].as_array().unwrap().len()), (&json!(0), 21));
    assert!(report["impacts"].as_u64().unwrap() > 100);
}

#[test]
fn balls_show_a_gap_that_is_not_at_the_bounds() {
    let room =
        r#"<svg xmlns="http://www.w3.org/2000/svg"><path d="M60 44 V0 H0 V100 H200 V80 H60 V50"/></svg>"#;
    let report = Folder::with(&[("room.svg", room)]).json("run room.svg --balls 20 --time 3");
    let escapes = report["escapes"].as_array().unwrap();
    assert!(escapes.len() >= 5, "{escapes:?}");
    // Within 4 % of the diagonal. The bounds are 47 or more away.
    escapes.iter().for_each(|escape| assert_near(&escape["point"], &[60.0, 47.0], 8.0));
}

#[test]
fn a_snapshot_goes_on_where_the_run_ended() {
    let folder = Folder::with(&[("a.toml", BOUNCE)]);
    let whole = folder.json("run a.toml --time 0.9 --dt 0.1");
    folder.succeed("run a.toml --time 0.3 --dt 0.1 --save a.prall");
    folder.succeed("run a.prall --save a.prall");
    let resumed = folder.json("run a.prall");
    assert_eq!((&resumed["bodies"], &resumed["state_hash"]), (&whole["bodies"], &whole["state_hash"]));
    assert_near(&resumed["time"], &[0.9], 1e-15);
    assert_ne!(folder.json("run a.prall --time 0")["state_hash"], whole["state_hash"]);

    assert_eq!(folder.json("inspect a.prall")["bodies"]["dynamic"], 1);
    let ray = r#"{"query": "ray", "origin": [9, 0], "direction": [-1, 0]}"#;
    assert_eq!(json_lines(&folder.feed("query a.prall", ray).out)[0]["body"], "wall");
    folder.refuse("run a.toml --save a.toml", 1, "would overwrite an input");
    folder.refuse("run a.prall --save a.prall --trace a.prall", 1, "would overwrite an input");
}
