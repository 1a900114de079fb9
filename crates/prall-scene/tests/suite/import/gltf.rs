use prall::glam::DVec3;
use serde_json::{Value, json};

use super::{File, base64, file};

/// Four corners of a unit square as floats, then the bytes 0 1 2 3.
pub(super) fn buffer() -> Vec<u8> {
    let corners = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    corners.into_iter().flat_map(f32::to_le_bytes).chain([0, 1, 2, 3]).collect()
}

/// The square as a strip, with `changes` in place of the top-level keys of the same name.
fn square(changes: Value) -> Value {
    let mut root = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "name": "Square", "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "byteOffset": 1, "componentType": 5121, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }, { "buffer": 0, "byteOffset": 48, "byteLength": 4 }],
        "buffers": [{ "uri": format!("data:application/octet-stream;base64,{}", base64(&buffer())) }, { "uri": "gone.bin" }],
        "images": [{ "uri": "gone.png" }],
    });
    root.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    root
}

pub(super) fn gltf(changes: Value) -> File {
    file("a.gltf", square(changes).to_string())
}

fn with_primitive(primitive: Value) -> File {
    gltf(json!({ "meshes": [{ "primitives": [primitive] }] }))
}

fn normals(file: &File) -> Vec<DVec3> {
    let mesh = file.mesh();
    let corners = mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.vertices[corner as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a)).collect()
}

#[test]
fn the_buffer_may_be_embedded_beside_or_in_a_glb() {
    let expected =
        gltf(json!({ "extensionsRequired": ["KHR_materials_unlit", "KHR_texture_basisu"] })).mesh();
    let beside = gltf(json!({ "buffers": [{ "uri": "mit%20L%C3%BCcke.bin" }] }));
    beside.assert_refused(&["buffer 0", "mit Lücke.bin"]);
    assert_eq!(beside.with("mit Lücke.bin", buffer()).mesh(), expected);

    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let text = square(json!({ "buffers": [{}] })).to_string();
    let glb =
        [b"glTF\x02\0\0\0\0\0\0\0".to_vec(), chunk(b"JSON", text.as_bytes()), chunk(b"BIN\0", &buffer())]
            .concat();
    assert_eq!(file("a.glb", &glb).mesh(), expected);
    file("a.glb", &glb[..glb.len() - 1]).assert_refused(&["cut short"]);
}

#[test]
fn strips_fans_and_lists_wind_as_specified() {
    assert_eq!(normals(&gltf(json!({}))), [DVec3::Z; 2]);
    let fan = with_primitive(json!({ "attributes": { "POSITION": 0 }, "mode": 6 }));
    assert_eq!(fan.mesh().triangles, [[1, 2, 0], [2, 3, 0]]);
    let list = with_primitive(json!({ "attributes": { "POSITION": 0 }, "indices": 1 })).mesh();
    assert_eq!(
        (list.vertices, list.triangles),
        (vec![DVec3::X, DVec3::Y, DVec3::X + DVec3::Y], vec![[0, 1, 2]])
    );
    with_primitive(json!({ "attributes": { "POSITION": 0 }, "mode": 1 })).assert_refused(&["lines"]);
}

#[test]
fn nodes_compose_and_mirrors_keep_the_front() {
    let tree = gltf(json!({ "nodes": [
        { "name": "Top", "children": [1, 2], "translation": [10, 0, 0], "rotation": [0, 0, 0.71, 0.71] },
        { "name": "Mirror", "mesh": 0, "scale": [-2, 1, 1] },
        { "name": "Raised", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] },
        { "name": "Outside the scene", "mesh": 0, "translation": [99, 0, 0] },
    ] }));
    assert_eq!(tree.only(&["Top"]).bounds(), [9.0, -2.0, 0.0, 10.0, 1.0, 5.0]);
    assert_eq!(tree.only(&["Square"]).except(&["Raised"]).bounds(), [9.0, -2.0, 0.0, 10.0, 0.0, 0.0]);
    assert!(normals(&tree).iter().all(|normal| normal.z > 0.0));
}

#[test]
fn sparse_and_quantised_accessors_are_decoded() {
    let sparse = json!({ "count": 1, "indices": { "bufferView": 1, "byteOffset": 2, "componentType": 5121 },
        "values": { "bufferView": 0, "byteOffset": 36 } });
    let accessor = json!({ "componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse });
    assert_eq!(
        gltf(json!({ "accessors": [accessor] })).mesh().vertices,
        [DVec3::ZERO, DVec3::ZERO, DVec3::X + DVec3::Y]
    );

    let quantised = gltf(json!({
        "accessors": [{ "bufferView": 0, "componentType": 5120, "normalized": true, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 11, "byteStride": 4 }],
        "buffers": [{ "uri": "a.bin" }],
    }));
    let vertices = quantised.with("a.bin", [127, 0, 0, 9, 0, 128, 0, 9, 0, 0, 127]).mesh().vertices;
    assert_eq!(vertices, [DVec3::X, DVec3::NEG_Y, DVec3::Z]);
}

#[test]
fn instances_morphs_and_skins_take_their_rest_pose() {
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let instanced = gltf(json!({ "nodes": [{ "mesh": 0, "extensions": instancing }] }));
    assert_eq!(
        (instanced.mesh().triangles.len(), instanced.bounds()),
        (8, vec![0.0, 0.0, 0.0, 2.0, 2.0, 0.0])
    );

    let morphing = json!({ "attributes": { "POSITION": 0 }, "mode": 5, "targets": [{ "POSITION": 0 }] });
    let morphed = gltf(json!({ "meshes": [{ "primitives": [morphing], "weights": [0.5] }] }));
    assert_eq!(morphed.bounds(), [0.0, 0.0, 0.0, 1.5, 1.5, 0.0]);

    let skinned = gltf(json!({
        "nodes": [{ "mesh": 0, "skin": 0, "translation": [99, 0, 0] }, { "translation": [0, 0, 3] }],
        "skins": [{ "joints": [1] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 }, "mode": 5 }] }],
        "accessors": [
            square(json!({}))["accessors"][0],
            { "componentType": 5121, "count": 4, "type": "VEC4" },
            { "bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }, { "buffer": 1, "byteLength": 16 }],
    }));
    assert_eq!(skinned.with("gone.bin", [255, 0, 0, 0].repeat(4)).bounds(), [0.0, 0.0, 3.0, 1.0, 1.0, 3.0]);
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    gltf(json!({ "extensionsRequired": ["VENDOR_bent_space"] })).assert_refused(&["VENDOR_bent_space"]);
    gltf(json!({ "asset": { "version": "1.0" }, "nodes": {} })).assert_refused(&["version `1.0`"]);
    gltf(json!({ "nodes": [{ "mesh": 3, "name": "Lost" }] })).assert_refused(&["`Lost`", "mesh 3"]);
    gltf(json!({ "buffers": [{ "uri": "https://example.com/a.bin" }] })).assert_refused(&["URL"]);
    gltf(json!({ "nodes": [{ "mesh": 0, "scale": [1e300, 1, 1] }] })).assert_refused(&["node 0", "1e300"]);
    let mut short = square(json!({}));
    short["accessors"][0]["count"] = json!(3);
    short["meshes"][0]["primitives"][0]["indices"] = json!(1);
    gltf(short).assert_refused(&["element 3", "only 3"]);
}

#[test]
fn counts_may_be_written_as_floats() {
    let plain = gltf(json!({ "nodes": [{ "mesh": 0, "name": "a \"1.0\" \\" }] }));
    let text = str::from_utf8(&plain.bytes).unwrap().replace(r#""mesh":0"#, r#""mesh":0.0"#);
    assert_eq!(file("a.gltf", text.replace(r#""count":4"#, r#""count":0.4e1"#)).level(), plain.level());
    file("a.gltf", text.replace(r#""count":4"#, r#""count":4.5"#))
        .assert_refused(&["line 1", "whole number"]);
    file("a.gltf", text.replace(r#""count":4"#, r#""count":NaN"#)).assert_refused(&["line 1", "`NaN"]);
}

/// The files hold an octahedron with its corners at 1, 2 and 3 along the axes, as gltfpack 1.3 and Draco 1.5 write it.
#[test]
fn compressed_meshes_are_read_or_name_their_feature() {
    for (feature, is_built, bytes) in [
        ("draco", cfg!(feature = "draco"), &include_bytes!("compressed/draco.glb")[..]),
        ("meshopt", cfg!(feature = "meshopt"), include_bytes!("compressed/meshopt-ext.glb")),
        ("meshopt", cfg!(feature = "meshopt"), include_bytes!("compressed/meshopt-khr-float.glb")),
    ] {
        let model = file("a.glb", bytes);
        if !is_built {
            model.assert_refused(&[&format!("`{feature}` feature")]);
            continue;
        }
        let report = model.report();
        assert!(
            report.watertight && report.triangles == 8 && report.flipped.is_empty(),
            "{feature}: {report:?}"
        );
        // Both quantise to 14 bits of the largest extent.
        for (found, expected) in model.bounds().into_iter().zip([-1.0, -2.0, -3.0, 1.0, 2.0, 3.0]) {
            super::assert_near(found, expected, 6.0 / 16383.0);
        }
        for at in bytes.len() - 60..bytes.len() {
            let mut damaged = bytes.to_vec();
            damaged[at] ^= 0xff;
            _ = file("a.glb", damaged)
                .read()
                .map_err(|error| assert!(error.to_string().starts_with("a.glb")));
        }
    }
}
