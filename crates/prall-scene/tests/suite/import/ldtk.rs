use serde_json::{Value, json};

use super::{File, file};

pub(super) fn level(name: &str, x: i32, cells: Value) -> Value {
    json!({ "identifier": name, "worldX": x, "worldY": 0, "pxWid": 16, "pxHei": 16, "layerInstances": [
        { "__identifier": "Collisions", "__type": "IntGrid", "__cWid": 2, "__cHei": 2, "__gridSize": 8,
          "__pxTotalOffsetY": 100, "layerDefUid": 1, "intGridCsv": cells },
        { "__identifier": "Things", "__type": "Entities", "__cWid": 2, "__cHei": 2, "__gridSize": 8, "intGridCsv": [] },
    ] })
}

fn project(mut content: Value) -> File {
    content["defs"] = json!({ "layers": [{ "uid": 1,
        "intGridValues": [{ "value": 1, "identifier": "dirt", "groupUid": 1 }, { "value": 2, "identifier": "ladder" }, { "value": 3, "identifier": null, "groupUid": 1 }],
        "intGridValuesGroups": [{ "uid": 1, "identifier": "walls" }] }] });
    file("a.ldtk", content.to_string())
}

#[test]
fn cells_merge_across_levels_and_can_be_chosen() {
    let world = project(
        json!({ "levels": [level("West", -16, json!([2, 0, 1, 1])), level("East", 0, json!([0, 0, 3, 1]))] }),
    );
    assert_eq!((world.area(), world.bounds()), (320.0, vec![-16.0, 100.0, 16.0, 116.0]));
    let floor = world.except(&["ladder"]).drawing();
    assert_eq!((floor.solids.len(), floor.solids[0].outline.len()), (1, 4));
    assert_eq!(world.only(&["walls"]).drawing(), floor);
    for (name, cells) in [("dirt", 3.0), ("3", 1.0), ("East", 2.0), ("Collisions", 5.0)] {
        assert_eq!(world.only(&[name]).area(), cells * 64.0, "{name}");
    }
    world.only(&["stone"]).assert_refused(&["`stone`", "`dirt`", "`West`"]);
}

#[test]
fn levels_may_be_in_a_row_in_worlds_or_in_side_files() {
    let full = level("A", -1, json!([1, 1, 1, 1]));
    let separate = json!({ "identifier": "A", "pxWid": 16, "pxHei": 16, "layerInstances": null, "externalRelPath": "a/A.ldtkl" });
    let row = project(
        json!({ "worldLayout": null, "worlds": [{ "identifier": "W", "worldLayout": "LinearHorizontal", "levels": [full, separate] }] }),
    );
    row.assert_refused(&["level `A`", "a/A.ldtkl"]);
    assert_eq!(row.with("a/A.ldtkl", full.to_string()).bounds(), [0.0, 100.0, 32.0, 116.0]);
    assert_eq!(file("A.ldtkl", full.to_string()).area(), 256.0);
    let mut lone = full.clone();
    lone["worldY"] = json!(-1);
    assert_eq!(file("A.ldtkl", lone.to_string()).bounds(), [0.0, 100.0, 16.0, 116.0]);
    project(json!({ "levels": [level("A", 0, json!([1]))] }))
        .assert_refused(&["layer `Collisions`", "2 × 2"]);
}
