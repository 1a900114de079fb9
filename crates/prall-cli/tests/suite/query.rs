use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::{BOUNCE, Folder, assert_near, json_lines};

fn ball(position: &[f64]) -> Value {
    json!({ "shape": { "type": "ball", "radius": 0.5 }, "position": position })
}

fn ask(arguments: &str, questions: &[Value]) -> Vec<Value> {
    let lines: String = questions.iter().map(|question| format!("{question}\n")).collect();
    let outcome = Folder::with(&[("a.toml", BOUNCE)]).feed(arguments, &lines);
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    json_lines(&outcome.out)
}

#[test]
fn each_question_has_its_own_dimension() {
    let ledge = json!({ "shape": { "type": "contour", "points": [[-9, 0], [0, 0]] } });
    let answers = ask(
        "query",
        &[
            json!({ "query": "distance", "a": ball(&[0.0, 0.0, 0.0]), "b": ball(&[0.0, 0.0, 0.75]) }),
            json!({ "query": "distance", "a": ball(&[-3.0, 2.0]), "b": ledge }),
            json!({ "query": "distance", "a": ball(&[3.0, 4.0]), "b": ledge }),
            json!({ "query": "ray", "origin": [0, 0], "direction": [2, 0], "b": ball(&[4.5, 0.0]) }),
            json!({ "query": "ray", "origin": [0, 0], "direction": [2, 0], "b": ball(&[4.5, 0.0]), "time": 1 }),
        ],
    );
    assert_eq!((&answers[0]["distance"], &answers[0]["normal"]), (&json!(-0.25), &json!([0.0, 0.0, 1.0])));
    assert_eq!((&answers[1]["point_b"], &answers[1]["site"]), (&json!([-3.0, 0.0]), &json!("concave")));
    assert_eq!((&answers[2]["distance"], &answers[2]["site"]), (&json!(4.5), &json!("convex")));
    assert_eq!(
        answers[3],
        json!({ "hit": true, "time": 2.0, "point": [4.0, 0.0], "normal": [-1.0, 0.0], "part": 0 })
    );
    assert_eq!(answers[4], json!({ "hit": false }));
}

#[test]
fn a_cast_moves_both_shapes() {
    let (mut a, mut b) = (ball(&[0.0, 0.0]), ball(&[9.0, 0.0]));
    (a["velocity"], b["velocity"]) = (json!([3, 0]), json!([-1, 0]));
    let answers = ask("query", &[3, 1].map(|time| json!({ "query": "cast", "a": a, "b": b, "time": time })));
    assert_near(&answers[0]["time"], &[2.0], 1e-12);
    assert_near(&answers[0]["point"], &[6.5, 0.0], 1e-12);
    assert_eq!(answers[1]["hit"], false);
}

#[test]
fn the_scene_answers_with_a_name() {
    let mut aloof = ball(&[-5.0, 0.0]);
    aloof["ignores"] = json!("ball");
    let answers = ask(
        "query a.toml",
        &[
            json!({ "query": "distance", "a": ball(&[-5.0, 0.0]) }),
            json!({ "query": "distance", "a": aloof }),
            json!({ "query": "ray", "origin": [9, 0], "direction": [-1, 0] }),
        ],
    );
    assert_eq!((&answers[0]["body"], &answers[0]["distance"]), (&json!("ball"), &json!(4.0)));
    assert_eq!((&answers[1]["body"], &answers[1]["distance"]), (&json!("wall"), &json!(7.0)));
    assert_eq!((&answers[2]["body"], &answers[2]["time"]), (&json!("wall"), &json!(6.5)));
}

#[test]
fn a_bad_question_keeps_the_lines_in_step() {
    let good = json!({ "query": "ray", "origin": [9, 0], "direction": [-1, 0] }).to_string();
    let input = format!("\u{feff}{good}\r\n\n{}\nnonsense\n{good}", good.replace("origin", "orign"));
    let outcome = Folder::with(&[("a.toml", BOUNCE)]).feed("query a.toml", &input);
    let hits: Vec<_> = json_lines(&outcome.out).iter().map(|answer| answer.get("error").is_none()).collect();
    assert_eq!((outcome.status, hits), (1, vec![true, false, false, true]));
    assert!(
        outcome.err.contains("line 3: `orign` is not a known key; the nearest is `origin`"),
        "{}",
        outcome.err
    );
}

#[test]
fn an_answer_comes_before_the_next_question() {
    let mut child = Folder::with(&[]).command("query wedge").spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for x in [4.0, 6.0] {
        writeln!(input, "{}", json!({ "query": "ray", "origin": [x, 1], "direction": [1, 0] })).unwrap();
        assert_near(&json_lines(&output.next().unwrap().unwrap())[0]["time"], &[10.0 - x], 1e-12);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_character_slides_up_the_stairs_of_a_scene() {
    let slide = |step_height: f64| {
        let a = ball(&[7.0, 0.5]);
        json!({ "query": "slide", "a": a, "by": [3.75, -1], "step_height": step_height })
    };
    let answers = ask("query platformer", &[slide(0.3), slide(0.0)]);
    let heights = answers.iter().map(|answer| answer["position"][1].as_f64().unwrap());
    assert!(
        heights.zip([1.25, 0.5]).all(|(height, expected)| (height - expected).abs() < 1e-9),
        "{answers:?}"
    );
    assert_eq!((&answers[0]["grounded"], &answers[0]["ground"]), (&json!(true), &json!("ground")));
    assert_eq!(answers[1]["hits"].as_array().unwrap().len(), 2);
}
