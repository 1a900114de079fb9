//! Small files that ask for much. Each must be refused with the limit that it passes.

use serde_json::json;

use super::gltf::gltf;
use super::{base64, file, gzip, ldtk, svg, tmx, zlib};

#[test]
fn deep_nesting() {
    let nested = |tag: &str| format!("<{tag}>").repeat(20_000) + &format!("</{tag}>").repeat(20_000);
    svg(&nested("g")).assert_refused(&["limit of 100"]);
    tmx(&nested("group")).assert_refused(&["limit of 100"]);
    file("a.tmj", r#"{"layers":["#.repeat(20_000)).assert_refused(&["recursion limit"]);
    file("a.ldtk", format!(r#"{{"x":{}"#, "[".repeat(100_000))).assert_refused(&["ends too early"]);
    let chain: String = (0..200).map(|link| format!("<use id='u{}' href='#u{link}'/>", link + 1)).collect();
    svg(&chain).assert_refused(&["limit of 100"]);
}

#[test]
fn a_long_chain_of_nodes_is_no_fault() {
    let mut nodes: Vec<_> =
        (1..=5000).map(|next| json!({ "children": [next], "translation": [1, 0, 0] })).collect();
    nodes.push(json!({ "mesh": 0 }));
    assert_eq!(gltf(json!({ "nodes": nodes })).bounds()[0], 5000.0);
}

#[test]
fn cycles() {
    svg("<g id='a'><use href='#a'/></g>").assert_refused(&["`a`", "itself"]);
    gltf(json!({ "nodes": [{ "children": [1] }, { "children": [0] }] })).assert_refused(&["cycle"]);
    gltf(json!({ "nodes": [{ "children": [1, 1] }, {}] })).assert_refused(&["node 1", "twice"]);
    let map = tmx("<objectgroup><object template='a.tx'/></objectgroup>");
    map.with("a.tx", "<template><object template='a.tx'/></template>").assert_refused(&["another"]);
    let map = tmx("<tileset firstgid='1' source='a.tsx'/><objectgroup><object gid='1'/></objectgroup>");
    map.with("a.tsx", "<tileset source='a.tsx'/>").assert_refused(&["another"]);
}

#[test]
fn copies_of_copies() {
    let double = |level| format!("<g id='g{}'><use href='#g{level}'/><use href='#g{level}'/></g>", level + 1);
    svg(&(0..40).map(double).collect::<String>()).assert_refused(&["limit of 2000000 elements"]);
    file("a.svg", "<!DOCTYPE svg [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]><svg>&b;</svg>")
        .assert_refused(&["entities"]);
    let wide =
        format!("<!DOCTYPE svg [<!ENTITY a '{}'>]><svg>{}</svg>", "x".repeat(10_000), "&a;".repeat(10_000));
    file("a.svg", wide).assert_refused(&["limit", "entities"]);
    let many = vec![json!({ "mesh": 0 }); 300];
    let accessor = json!({ "bufferView": 0, "componentType": 5126, "count": 100_000, "type": "VEC3" });
    gltf(json!({ "scenes": [], "nodes": many, "accessors": [accessor] }))
        .assert_refused(&["limit of 20000000 triangles"]);
}

#[test]
fn huge_counts() {
    let accessor = json!({ "bufferView": 0, "componentType": 5126, "count": 10_000_000, "type": "VEC3" });
    gltf(json!({ "accessors": [accessor] })).assert_refused(&["accessor 0", "do not fit"]);
    tmx("<layer width='4000000000' height='4000000000'><data encoding='csv'>1</data></layer>")
        .assert_refused(&["limit", "cells"]);
    let mut level = ldtk::level("A", 0, json!([]));
    level["layerInstances"][0]["__cWid"] = json!(u32::MAX);
    file("a.ldtk", level.to_string()).assert_refused(&["limit", "cells"]);
    svg("<circle r='1e14'/>").assert_refused(&["limit", "points"]);
    svg("<path d='M0 0C1e300 0 0 1e300 1 1'/>").assert_refused(&["limit", "points"]);
    svg(&format!("<g {}/>", (0..600).map(|index| format!("a{index}='' ")).collect::<String>()))
        .assert_refused(&["attributes"]);
    file("a.obj", format!("v 0 0 0\nf{}", " 1".repeat(20_001))).assert_refused(&["limit", "corners"]);
}

#[test]
fn compressed_data_stops_at_its_stated_size() {
    let zeros = vec![0; 100_000];
    let zstd = ruzstd::encoding::compress_to_vec(&zeros[..], ruzstd::encoding::CompressionLevel::Fastest);
    for (method, packed) in [("zlib", zlib(&zeros)), ("gzip", gzip(&zeros)), ("zstd", zstd)] {
        let layer = format!(
            "<layer><data encoding='base64' compression='{method}'>{}</data></layer>",
            base64(&packed)
        );
        tmx(&layer).assert_refused(&["limit of 16 bytes"]);
    }
    file("a.svgz", gzip(&zeros).repeat(700)).assert_refused(&["limit of 67108864 bytes"]);
}

#[test]
fn an_outline_that_crosses_itself_everywhere() {
    let zigzag: String = (0..800).map(|step| format!("{step},0 {},1000 ", 800 - step)).collect();
    svg(&format!("<polygon points='{zigzag}'/>")).solid().assert_refused(&["limit", "crossings"]);
}

#[test]
fn edges_that_all_lie_along_each_other() {
    let stack: String = (0..1000).map(|x| format!("<rect x='{x}' width='9999' height='9'/>")).collect();
    svg(&stack).solid().assert_refused(&["limit", "crossings"]);
}
