//! A stranger's level must not read the user's other files.

use std::fs;
use std::path::PathBuf;

use prall_scene::import::{self, Options};
use serde_json::json;

use super::gltf::{buffer, gltf};
use super::{File, file, tmx};

const TILESET: &str =
    "<tileset><tile id='0'><objectgroup><object width='1' height='1'/></objectgroup></tile></tileset>";

fn map(tileset: &str) -> File {
    tmx(&format!(
        "<tileset firstgid='1' source='{tileset}'/><layer><data encoding='csv'>1,0,0,0</data></layer>"
    ))
}

/// A folder with a buffer and a tileset, and an empty `download` in it.
fn home(name: &str) -> PathBuf {
    let home = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&home);
    fs::create_dir_all(home.join("download/parts")).unwrap();
    fs::write(home.join("own.bin"), buffer()).unwrap();
    fs::write(home.join("own.tsx"), TILESET).unwrap();
    home
}

fn load(home: &std::path::Path, level: &File, options: &Options) -> Result<(), String> {
    let path = home.join("download").join(level.name);
    fs::write(&path, &level.bytes).unwrap();
    import::load(path, options).map(drop).map_err(|error| error.to_string())
}

#[test]
fn absolute_and_network_paths_are_never_asked_for() {
    for path in [
        "/home/a.tsx",
        r"C:\a.tsx",
        "c:a.tsx",
        r"\\host\share\a.tsx",
        "//host/a.tsx",
        "file:///a.tsx",
        "https://host/a.tsx",
    ] {
        let level = json!({ "levels": [{ "externalRelPath": path }] });
        for level in [
            map(path),
            tmx(&format!("<objectgroup><object template='{path}'/></objectgroup>")),
            file("a.world", json!({ "maps": [{ "fileName": path }] }).to_string()),
            file("a.ldtk", level.to_string()),
            gltf(json!({ "buffers": [{ "uri": path.replace('/', "%2F") }] })),
        ] {
            let read = import::from_bytes(level.name, &level.bytes, &Options::new(), |path| {
                panic!("{path:?} is read")
            });
            assert!(read.unwrap_err().to_string().contains("absolute or network path"), "{path}");
        }
    }
}

#[test]
fn buffers_stay_within_the_folder_or_the_root_and_tilesets_may_lie_beside_it() {
    let home = home("confinement");
    let (plain, rooted) = (Options::new(), Options::new().root(&home));
    let model = |uri: &str| gltf(json!({ "buffers": [{ "uri": uri }] }));
    fs::write(home.join("download/near.bin"), buffer()).unwrap();
    load(&home, &model("parts/../near.bin"), &plain).unwrap();
    load(&home, &map("../own.tsx"), &plain).unwrap();

    let absolute = |name: &str| home.join(name).to_string_lossy().replace('%', "%25");
    for level in [
        model("../own.bin"),
        model(r"parts\..\..\own.bin"),
        model("%2E%2E/own.bin"),
        model(&absolute("own.bin")),
        map(&absolute("own.tsx")),
    ] {
        assert!(load(&home, &level, &plain).unwrap_err().contains("`root`"));
        assert!(load(&home, &level, &Options::new().root(home.join("download/parts"))).is_err());
        load(&home, &level, &rooted).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn a_symbolic_link_does_not_lead_a_buffer_out() {
    let home = home("links");
    std::os::unix::fs::symlink("..", home.join("download/up")).unwrap();
    let model = gltf(json!({ "buffers": [{ "uri": "up/own.bin" }] }));
    assert!(load(&home, &model, &Options::new()).unwrap_err().contains("symbolic link"));
    load(&home, &model, &Options::new().root(&home)).unwrap();
}

#[test]
fn a_side_file_of_another_format_is_named_and_never_quoted() {
    for secret in [
        "word=plum",
        r#"{"plum": plum}"#,
        r#"{"source": "plum", "firstgid": "plum"}"#,
        r#""plum""#,
        "<plum/>",
        "<a><plum></a>",
    ] {
        for (level, what) in [
            (map("notes"), "a Tiled tileset"),
            (tmx("<objectgroup><object template='notes'/></objectgroup>"), "a Tiled template"),
            (file("a.world", r#"{"maps": [{"fileName": "notes"}]}"#), "a Tiled map"),
            (file("a.ldtk", r#"{"levels": [{"externalRelPath": "notes"}]}"#), "an LDtk level"),
        ] {
            let message = level.with("notes", secret).read().unwrap_err().to_string();
            assert!(message.ends_with(&format!("in notes: not {what}")), "{message}");
        }
    }
}
