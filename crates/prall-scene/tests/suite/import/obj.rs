use super::{assert_near, file};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

#[test]
fn every_way_to_write_a_face_gives_the_same_mesh() {
    let plain = file("a.obj", format!("{SQUARE}f 1 2 3 4")).mesh();
    assert_eq!(plain.triangles, [[0, 1, 2], [0, 2, 3]]);
    for text in [
        format!("{SQUARE}f -4 -3 -2 -1"),
        format!("mtllib gone.mtl\n{SQUARE}vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1 4 # the floor"),
        format!("{SQUARE}f 1 2 \\\r\n 3\\\n\t4\n"),
        format!("f 1 2 3 4\n{SQUARE}v 9 9 9"),
        format!("{}f 1 2 3 4", SQUARE.replace('\n', " 0.5 0.5 0.5\n")),
    ] {
        assert_eq!(file("a.obj", &text).mesh(), plain, "{text}");
    }
}

#[test]
fn a_concave_face_keeps_its_area_and_winding_from_any_corner() {
    let vertices = "v 0 0 0\nv 0 3 0\nv 0 3 1\nv 0 1 1\nv 0 1 3\nv 0 0 3\n";
    for (start, sense) in (0..6).flat_map(|start| [(start, 1), (start, -1)]) {
        let corners: String =
            (0..6i32).map(|step| format!(" {}", (start + sense * step).rem_euclid(6) + 1)).collect();
        let mesh = file("a.obj", format!("{vertices}f{corners}")).mesh();
        let areas = mesh.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize]);
            (b - a).cross(c - a).x * f64::from(sense) / 2.0
        });
        assert!(areas.clone().all(|area| area >= 0.0), "{corners}");
        assert_near(areas.sum(), 5.0, 1e-12);
    }
}

#[test]
fn corners_on_a_straight_edge_leave_no_cracks() {
    // A pyramid whose base has two more corners on one side and one on the next.
    let mut text =
        "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nv 3 1 0\nv 3 3 0\nv 0 3 0\nv 1 1 2\nf 7 6 5 4 3 2 1\n"
            .to_owned();
    text.extend((1..=7).map(|corner| format!("f {corner} {} 8\n", corner % 7 + 1)));
    let report = file("a.obj", text).report();
    assert!(report.watertight && report.degenerate.is_empty() && report.flipped.is_empty(), "{report:?}");
}

#[test]
fn objects_and_groups_can_be_chosen() {
    let text = format!("{SQUARE}v 5 5 5\no Box#1\ng left wall\nf 1 2 3\ng roof\nf 1 3 4\no Lamp\nf 1 2 5");
    let house = file("a.obj", text);
    assert_eq!(house.level().names, ["Box#1", "left wall", "left", "wall", "roof", "Lamp"]);
    assert_eq!(house.only(&["Box*"]).bounds(), [0.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
    assert_eq!(house.only(&["Box#1"]).except(&["wall"]).mesh().triangles.len(), 1);
    house.only(&["lamp"]).assert_refused(&["`lamp`", "`Lamp`", "`roof`"]);
    house.except(&["door"]).assert_warns("`door`");
    house.except(&["*"]).assert_refused(&["no collision geometry"]);
}

#[test]
fn a_group_outlasts_an_object_name() {
    let house =
        file("a.obj", format!("{SQUARE}g Walls\no north\nf 1 2 3\no south\nf 1 3 4\ng Roof\nf 2 3 4"));
    assert_eq!([&["Walls"], &["south"]].map(|names| house.only(names).mesh().triangles.len()), [2, 2]);
}

#[test]
fn names_keep_their_backslashes_and_hashes() {
    for keyword in ["g", "o", "usemtl"] {
        let bytes = [SQUARE.as_bytes(), keyword.as_bytes(), b" \xb3\\\r\nf 1 2 3\r\nf 1 3 4"].concat();
        assert_eq!(file("a.obj", bytes).mesh().triangles.len(), 2);
    }
    let names = |line: &str| file("a.obj", format!("{SQUARE}{line}\nf 1 2 3")).level().names;
    assert_eq!(names("o Material #25"), ["Material #25"]);
    assert_eq!(names("o #1"), ["#1"]);
    assert_eq!(names("o Door # the front")[0], "Door");
    assert_eq!(names("g left \\\n wall")[1..], ["left", "wall"]);
}

#[test]
fn faults_are_named_with_their_line() {
    for (line, word) in [
        ("f 1 2 9", "vertex 9"),
        ("f 0 1 2", "from 1"),
        ("f 1 2 -5", "-5"),
        ("f 1 2 x", "`x`"),
        ("v 1,5 0 0", "decimal points"),
        ("v 1 nan 0", "NaN"),
        ("v 1 2", "three"),
        ("V 1 2 3", "`V`"),
        ("surf 0 1 0 1 1 2 3 4", "`surf`"),
    ] {
        file("a.obj", format!("{SQUARE}{line}\nf 1 2 3")).assert_refused(&["line 5", word]);
    }
    file("a.obj", format!("{SQUARE}l 1 2\nf 1 2 3")).assert_warns("lines");
}

#[test]
fn indentation_changes_neither_names_nor_unknown_statements() {
    let read = |text: String| {
        let no_side_files = |_: &_| Err(std::io::ErrorKind::NotFound.into());
        let options = prall_scene::import::Options::new();
        let level = prall_scene::import::from_bytes("a.obj", text.as_bytes(), &options, no_side_files);
        level.ok().map(|level| format!("{:?}", level.names))
    };
    for line in ["o Dach", "Ð 67"] {
        assert_eq!(read(format!("{SQUARE} {line}\nf 1 2 3")), read(format!("{SQUARE}{line}\nf 1 2 3")));
    }
}
