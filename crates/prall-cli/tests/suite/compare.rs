use serde_json::Value;

use crate::{BOUNCE, Folder};

fn column(rows: &Value, key: &str) -> Vec<f64> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_f64().unwrap()).collect()
}

#[test]
fn a_slow_ball_is_held_by_every_method() {
    let rows = Folder::with(&[("bounce.toml", BOUNCE)]).json("compare bounce.toml --dt 0.07");
    let methods: Vec<_> =
        rows.as_array().unwrap().iter().map(|row| row["method"].as_str().unwrap()).collect();
    assert_eq!(methods, ["predict", "correct", "uncorrected", "spring"]);
    assert_eq!(column(&rows, "tunnelled"), [0.0; 4]);
    assert_eq!(column(&rows, "impacts"), [1.0; 4]);
    // The eighth step ends 0.06 after the touch, at a speed of 4.
    let overlaps = column(&rows, "deepest_overlap");
    assert!(overlaps[0] < 1e-12 && overlaps[1] < 1e-12 && (overlaps[2] - 0.24).abs() < 1e-12, "{overlaps:?}");
    let errors = column(&rows, "energy_error");
    assert!(errors[..3].iter().all(|&error| error < 1e-12) && errors[3] < 0.01, "{errors:?}");
}

#[test]
fn a_fast_ball_tunnels_where_the_method_steps_over_the_wall() {
    let rows = Folder::with(&[("bounce.toml", BOUNCE)]).json("compare bounce.toml --speed 10");
    assert_eq!(column(&rows, "tunnelled"), [0.0, 1.0, 1.0, 0.0]);
    assert_eq!(column(&rows, "too_fast"), [0.0, 3.0, 3.0, 0.0]);
}

#[test]
fn a_centre_that_is_brought_back_has_not_tunnelled() {
    // A step of 0.7 ends with the centre at 2.8, behind the wall at 2.5.
    let rows = Folder::with(&[("bounce.toml", BOUNCE)]).json("compare bounce.toml --dt 0.175 --time 2");
    assert_eq!(column(&rows, "tunnelled"), [0.0; 4]);
}

#[test]
fn passing_by_right_is_neither_tunnelling_nor_overlap() {
    for key in ["sensor = true", "one_way = [1, 0]", "layers = [\"a\"]\nhits = [\"a\"]"] {
        let scene = BOUNCE.replace("name = \"wall\"", &format!("name = \"wall\"\n{key}"));
        let rows = Folder::with(&[("open.toml", &scene)]).json("compare open.toml --dt 0.05");
        assert_eq!([column(&rows, "tunnelled"), column(&rows, "deepest_overlap")], [[0.0; 4]; 2], "{key}");
    }
}

#[test]
fn the_table_and_the_picture_name_every_method() {
    let folder = Folder::with(&[]);
    let table = folder.succeed("compare wedge --time 0.05 --plot all.svg").out;
    let picture = folder.read("all.svg");
    for method in ["predict", "correct", "uncorrected", "spring"] {
        assert!(
            table.contains(&format!("\n  {method} ")) && picture.contains(&format!(">{method}<")),
            "{method}"
        );
    }
    assert!(table.contains("too fast 3 times"), "{table}");
}

#[test]
fn bad_arguments_are_refused() {
    let folder = Folder::with(&[]);
    folder.refuse("compare wedge --speed 0", 2, "positive");
    folder.refuse("compare wedge --speed 1e40", 1, "velocity");
    folder.refuse("compare wedge --plot all.jpg", 2, ".svg");
    folder.refuse("compare gone.toml", 1, "gone.toml");
}
