use serde_json::json;

use crate::{Folder, json_lines};

const HOUSE: &str = r#"
dimensions = 2
time = 1
sectors = { min = [-6, -6], max = [6, 6], counts = [3, 3] }
viewer = { position = [0, 0], field_of_view = 1, body = "camera" }
exclusion = { outside_view = true }
room = [
    { name = "west", shape = { type = "box", half_extents = [5, 5] } },
    { name = "hall", shape = { type = "box", half_extents = [5, 5] }, position = [10, 0] },
    { name = "east", shape = { type = "box", half_extents = [5, 5] }, position = [20, 0] },
]
portal = [
    { between = ["hall", "west"], points = [[5, -1], [5, 1]] },
    { name = "gate", between = ["hall", "east"], points = [[15, -1], [15, 1]], closed = true },
]
body = [
    { name = "camera", shape = { type = "ball", radius = 1 }, position = [-20, 0], rotation = { degrees = 180 } },
    { name = "ball", shape = { type = "ball", radius = 0.5 }, velocity = [20, 0] },
]
"#;

#[test]
fn events_and_the_report_name_rooms_and_portals() {
    let folder = Folder::with(&[("house.toml", HOUSE)]);
    let report = folder.json("run house.toml --events events.jsonl --plot house.svg");
    let rooms: Vec<_> =
        report["bodies"].as_array().unwrap().iter().map(|body| body["room"].as_str()).collect();
    assert_eq!(rooms, [None, Some("hall")]);
    assert_eq!(report["skipped"]["bodies_outside_view"], 60);

    let events = json_lines(&folder.read("events.jsonl"));
    let crossing = json!({ "event": "portal", "time": 0.25, "portal": "portal_0", "body": "ball", "from": "west", "to": "hall" });
    assert_eq!((&events[0], &events[1]["b"], events.len()), (&crossing, &json!("gate"), 2));
}

#[test]
fn the_sector_question() {
    let question = r#"{ "query": "sector", "point": [-1, -1], "radius": 1.2 }"#;
    let answer = Folder::with(&[("house.toml", HOUSE)]).feed("query house.toml", question);
    assert_eq!(json_lines(&answer.out), [json!({ "sectors": [3, 4, 7] })]);
}
