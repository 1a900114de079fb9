//! Files as people save them.

use std::fs;

use prall_scene::import::{self, Format, Options};
use serde_json::json;

use super::{File, file, gltf, ldtk, svg, tmx};

fn samples() -> [File; 6] {
    [
        file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no Tür\nf 1 2 3\n"),
        file("a.stl", "solid Tür\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid\n"),
        gltf::gltf(json!({ "nodes": [{ "mesh": 0, "name": "Tür" }] })),
        svg("\n<path id='Tür' d='M0 0\nh1v1z'/>\n"),
        tmx("\n<objectgroup name='Tür'><object width='1' height='1'/></objectgroup>\n"),
        file("a.ldtk", format!("{:#}", ldtk::level("Tür", 0, json!([1, 0, 0, 1])))),
    ]
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    for sample in samples() {
        let text = str::from_utf8(&sample.bytes).unwrap();
        let marked = format!("\u{feff}{text}");
        for bytes in [
            marked.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().map(|each| each as u8).collect(),
            format!("\n \n{text}\n\n\x1a").into_bytes(),
        ] {
            assert_eq!(file(sample.name, bytes).only(&["Tür"]).level(), sample.level());
        }
    }
}

#[test]
fn short_names_keep_their_letters() {
    let obj = |name: &str| format!("v 0 0 0\no {name}\nf 1 1 1\n");
    for name in ["Château", "pièce", "Ø", "µ", "ç", "Größe", "niño", "½"] {
        let latin: Vec<u8> = obj(name).chars().map(|each| each as u8).collect();
        assert_eq!(file("a.obj", latin).level().names, [name]);
        assert_eq!(file("a.obj", obj(name)).level().names, [name]);
    }
    assert_eq!(file("a.obj", encoding_rs::SHIFT_JIS.encode(&obj("地表")).0).level().names, ["地表"]);
}

#[test]
fn joined_files_may_each_have_a_byte_order_mark() {
    for sample in &samples()[..2] {
        let marked = ["\u{feff}".as_bytes(), &sample.bytes].concat();
        assert_eq!(
            file(sample.name, marked.repeat(2)).level(),
            file(sample.name, sample.bytes.repeat(2)).level()
        );
    }
}

#[test]
fn no_truncation_panics() {
    for sample in samples() {
        for length in 0..sample.bytes.len() {
            if let Err(error) = file(sample.name, &sample.bytes[..length]).read() {
                assert!(error.to_string().starts_with(sample.name));
            }
        }
    }
}

#[test]
fn the_format_is_told_by_extension_or_else_by_content() {
    assert_eq!(Format::from_path("mit Lücke.GLB"), Some(Format::Gltf));
    for sample in &samples()[2..] {
        assert_eq!(Format::detect("a.txt", &sample.bytes), Format::from_path(sample.name));
    }
    assert_eq!(Format::detect("scene.json", br#"{"dimensions": 2, "body": [{"layers": []}]}"#), None);
    file("a.fbx", "Kaydara").assert_refused(&[".glb"]);
    file("a.obj", "").assert_refused(&["empty"]);
    file("a.glb", "version https://git-lfs.github.com/spec/v1").assert_refused(&["git lfs pull"]);
}

#[test]
fn side_files_are_found_beside_the_file_and_must_be_regular() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("mit Lücke");
    fs::create_dir_all(folder.join("folder.tx")).unwrap();
    fs::write(folder.join("box.tx"), "<template><object width='2' height='3'/></template>").unwrap();
    let load = |template: &str| {
        let path = folder.join("Höhle.TMX");
        fs::write(&path, tmx(&format!("<objectgroup><object template='{template}'/></objectgroup>")).bytes)
            .unwrap();
        import::load(path, &Options::new()).map_err(|error| error.to_string())
    };
    assert_eq!(load("box.tx").unwrap().dimensions(), 2);
    assert!(load("folder.tx").unwrap_err().contains("not a regular file"));
}

#[test]
fn names_cannot_drive_the_terminal() {
    let text = "o \x1b[2J\u{202e}evil\n\x1b]0;title\x07 x\nv 0 0 0\nf 1 1 1";
    let message = file("a.obj", text).only(&["other"]).read().unwrap_err().to_string();
    for text in [message, file("a.obj", text).level().warnings.concat()] {
        assert!(text.contains("\\u{1b}") && !text.contains(['\x1b', '\x07', '\u{202e}']), "{text:?}");
    }
}
