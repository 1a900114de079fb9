use super::file;

fn binary(header: &str, stated: u32, triangles: usize) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend(stated.to_le_bytes());
    for z in (0..triangles).map(|z| z as f32) {
        let numbers = [f32::NAN, 0.0, 0.0, 0.0, 0.0, z, 1.0, 0.0, z, 0.0, 2.0, z];
        bytes.extend(numbers.into_iter().flat_map(f32::to_le_bytes).chain([0, 0]));
    }
    bytes
}

fn solid(name: &str, z: u32) -> String {
    let corners = format!("vertex 0 0 {z}\nvertex 1e0 0 {z}\nvertex 0 +2.0 {z}");
    format!(
        "solid {name}\nfacet normal nan -1.#IND 0\nouter loop\n{corners}\nendloop\nendfacet\nendsolid {name}\n"
    )
}

#[test]
fn text_and_binary_agree() {
    let text = solid("left part", 0) + &solid("right", 1);
    let expected = file("a.stl", &text).mesh();
    assert_eq!(expected.triangles.len(), 2);
    for bytes in [
        text.to_uppercase().into_bytes(),
        text.replace('\n', " ").into_bytes(),
        binary("exported", 2, 2),
        binary("solid part", 2, 2),
        binary("solid part", 0, 2),
        [binary("solid part", 2, 2), b"\r\n".to_vec()].concat(),
    ] {
        assert_eq!(file("a.STL", bytes).mesh(), expected);
    }
    assert_eq!(file("a.stl", text).except(&["left part"]).bounds(), [0.0, 0.0, 1.0, 1.0, 2.0, 1.0]);
}

#[test]
fn a_damaged_file_is_not_read_in_part() {
    file("a.stl", binary("solid", 0x7fff_ffff, 1)).assert_refused(&["2147483647", "room for 1"]);
    file("a.stl", binary("", 1, 3)).assert_refused(&["counts 1", "room for 3"]);
    let text = solid("a", 0);
    file("a.stl", &text[..text.find("endloop").unwrap()]).assert_refused(&["line 6", "inside a facet"]);
    file("a.stl", text.replace("vertex 0 0 0\n", "")).assert_refused(&["line 7", "three vertices"]);
    file("a.stl", text.replace("endsolid a", "")).assert_warns("cut short");
}
