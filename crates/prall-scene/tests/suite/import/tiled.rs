use std::f64::consts::PI;

use prall::glam::DVec2;
use serde_json::json;

use super::levels::properties;
use super::{File, assert_near, base64, file, gzip, tmx, zlib};

/// Tile 1 has a 2 × 1 rectangle in its top left corner, tile 2 is full, tile 3 has no shapes.
const TILES: &str = "<tile id='0'><objectgroup><object width='2' height='1'/></objectgroup></tile>
    <tile id='1'><objectgroup><object width='10' height='10'/></objectgroup></tile>";

fn tileset(attributes: &str) -> String {
    format!("<tileset firstgid='1' tilewidth='10' tileheight='10' {attributes}>{TILES}</tileset>")
}

fn layer(cells: &str) -> String {
    format!("<layer name='Walls'><data encoding='csv'>{cells}</data></layer>")
}

fn objects(body: &str) -> File {
    tmx(&format!("{}<objectgroup name='Things'>{body}</objectgroup>", tileset("")))
}

#[test]
fn every_encoding_gives_the_same_merged_cells() {
    let expected = tmx(&layer("3,0,\n3,3")).only(&["Walls"]).drawing();
    assert_eq!(
        (expected.solids.len(), expected.solids[0].outline.len(), expected.solids[0].area()),
        (1, 6, 300.0)
    );

    let raw: Vec<u8> = [3u32, 0, 3, 3].into_iter().flat_map(u32::to_le_bytes).collect();
    let zstd = ruzstd::encoding::compress_to_vec(&raw[..], ruzstd::encoding::CompressionLevel::Fastest);
    let mut maps = vec![tmx(
        "<layer name='Walls'><data><tile gid='3'/><tile/><tile gid='3'/><tile gid='3'/></data></layer>",
    )];
    let mut layers = vec![
        json!({ "data": [3, 0, 3, 3] }),
        json!({ "width": 2.0, "data": [3.0, 0.0, 3, 3] }),
        json!({ "chunks": [{ "x": 0, "y": 1, "width": 2, "height": 1, "data": [3, 3] }, { "x": -1, "y": 0, "width": 2, "height": 1, "data": [0, 3] }] }),
    ];
    for (compression, bytes) in [("gzip", gzip(&raw)), ("zlib", zlib(&raw)), ("zstd", zstd), ("", raw)] {
        let data = base64(&bytes);
        maps.push(tmx(&format!("<layer name='Walls'><data encoding='base64' compression='{compression}'>\n {data}\n</data></layer>")));
        layers.push(json!({ "encoding": "base64", "compression": compression, "data": data }));
    }
    for mut layer in layers {
        (layer["type"], layer["name"]) = (json!("tilelayer"), json!("Walls"));
        let map = json!({ "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 10, "tileheight": 10, "layers": [layer] });
        maps.push(file("a.json", map.to_string()));
    }
    maps.iter().for_each(|map| assert_eq!(map.only(&["Walls"]).drawing(), expected));
}

#[test]
fn plain_tiles_are_solid_only_in_a_named_layer_without_shapes() {
    tmx(&layer("3,0,0,0")).assert_refused(&["`Walls`", "`only`"]);
    let mixed = tmx(&(tileset("") + &layer("3,2,3,1"))).only(&["Walls"]);
    mixed.assert_warns("`cells`");
    assert_eq!((mixed.area(), mixed.cells().area()), (102.0, 302.0));
}

#[test]
fn the_property_collides_decides_among_plain_tiles() {
    let marked = |value| {
        format!(
            "<tileset firstgid='1'>{TILES}<tile id='2'>{}</tile></tileset>",
            properties(&[("collides", "bool", value)])
        )
    };
    let map = tmx(&(marked("true") + &layer("3,4,1,0")));
    assert_eq!((map.area(), map.only(&["Walls"]).area(), map.level().warnings.len()), (102.0, 102.0, 0));
    assert_eq!(tmx(&(marked("false") + &layer("3,4,4,0"))).cells().area(), 200.0);
    let old = json!({ "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 10, "tileheight": 10,
        "tilesets": [{ "firstgid": 1, "tileproperties": { "1": { "collides": "true" } } }],
        "layers": [{ "type": "tilelayer", "data": [1, 2] },
            { "type": "tilelayer", "offsety": 10, "data": [0, 1], "properties": [{ "name": "solid", "value": true }] }] });
    assert_eq!(file("a.tmj", old.to_string()).bounds(), [10.0, 0.0, 20.0, 20.0]);
}

#[test]
fn tiles_are_chosen_by_their_class() {
    let tiles = TILES.replace("id='1'", "id='1' class='wall'") + "<tile id='2' type='rock'/>";
    let map = tmx(&format!(
        "<tileset firstgid='1'>{tiles}</tileset>{}<objectgroup><object gid='2' x='50'/></objectgroup>",
        layer("1,2,3,4")
    ));
    assert_eq!(
        [map.only(&["wall"]).area(), map.except(&["wall"]).area(), map.only(&["rock"]).area()],
        [200.0, 2.0, 100.0]
    );
}

#[test]
fn tile_objects_without_shapes_can_be_solid() {
    let ledge = "<object gid='3' name='ledge' y='30' width='40' height='10'/>";
    assert_eq!(objects(ledge).only(&["Things"]).bounds(), [0.0, 20.0, 40.0, 30.0]);
    let mixed = objects(&format!("{ledge}<object width='1' height='1'/>"));
    mixed.assert_warns("`cells`");
    assert_eq!(
        [mixed.only(&["Things"]).area(), mixed.cells().area(), mixed.only(&["ledge"]).area()],
        [1.0, 401.0, 400.0]
    );
    assert_eq!(mixed.level().markers[0].position, [0.0, 30.0]);
}

#[test]
fn staggered_cells_of_odd_sizes_step_by_whole_pixels_and_still_meet() {
    for (attributes, expected) in [
        (
            "orientation='hexagonal' tilewidth='28' tileheight='32' hexsidelength='17' staggeraxis='y'",
            [1064.0, 912.0],
        ),
        (
            "orientation='hexagonal' tilewidth='33' tileheight='29' hexsidelength='17' staggeraxis='x'",
            [912.0, 1064.0],
        ),
        ("orientation='staggered' tilewidth='65' tileheight='33' staggeraxis='y'", [2432.0, 608.0]),
    ] {
        let chunk = "<chunk x='38' y='38' width='2' height='2'>1,1,1,1</chunk>";
        let map = file(
            "a.tmx",
            format!(
                "<map {attributes} infinite='1'><layer><data encoding='csv'>{chunk}</data></layer></map>"
            ),
        )
        .cells();
        let solids = map.drawing().solids;
        assert_eq!(
            (&map.bounds()[..2], solids.len(), solids[0].holes.len()),
            (&expected[..], 1, 0),
            "{attributes}"
        );
    }
}

#[test]
fn a_world_places_its_maps_and_merges_across_them() {
    let map = tmx(&format!("<tileset firstgid='1' source='set.tsx'/>{}", layer("2,2,0,0"))).bytes;
    let maps =
        json!([{ "fileName": "maps/west.tmx", "x": -20, "y": 5 }, { "fileName": "maps/east.tmx", "y": 5 }]);
    let world = file("a.world", json!({ "type": "world", "maps": maps }).to_string())
        .with("maps/west.tmx", &map)
        .with("maps/set.tsx", tileset(""));
    world.assert_refused(&["maps/east.tmx"]);
    assert_eq!(world.except(&["east"]).area(), 200.0);
    let world = world.with("maps/east.tmx", &map);
    assert_eq!((world.bounds(), world.drawing().solids.len()), (vec![-20.0, 5.0, 20.0, 15.0], 1));
    assert_eq!(world.only(&["east"]).bounds(), [0.0, 5.0, 20.0, 15.0]);
    file("a.world", r#"{"patterns": [{"regexp": "m"}]}"#).assert_refused(&["`patterns`"]);
}

#[test]
fn flips_apply_diagonal_then_horizontal_then_vertical() {
    for (flags, expected) in [
        (0b000, [0.0, 0.0, 2.0, 1.0]),
        (0b100, [8.0, 0.0, 10.0, 1.0]),
        (0b010, [0.0, 9.0, 2.0, 10.0]),
        (0b001, [0.0, 0.0, 1.0, 2.0]),
        (0b101, [9.0, 0.0, 10.0, 2.0]),
        (0b011, [0.0, 8.0, 1.0, 10.0]),
        (0b111, [9.0, 8.0, 10.0, 10.0]),
    ] {
        let cells = format!("{},0,0,0", 1u32 | flags << 29);
        assert_eq!(tmx(&(tileset("") + &layer(&cells))).bounds(), expected, "{flags:03b}");
    }
}

#[test]
fn large_tiles_stand_on_their_cell_and_offsets_add_up() {
    let tall = |attributes| {
        let tileset = format!(
            "<tileset firstgid='1' tilewidth='10' tileheight='40' {attributes}><tileoffset x='3'/>{TILES}</tileset>"
        );
        tmx(&format!(
            "{tileset}<group offsetx='100'><group offsety='200' visible='0'>{}</group></group>",
            layer("0,0,0,2")
        ))
    };
    assert_eq!(tall("").bounds(), [113.0, 180.0, 123.0, 190.0]);
    assert_eq!(tall("tilerendersize='grid'").bounds(), [113.0, 210.0, 123.0, 212.5]);
    assert_eq!(
        tall("tilerendersize='grid' fillmode='preserve-aspect-fit'").bounds(),
        [114.5, 210.0, 117.0, 212.5]
    );
}

#[test]
fn objects_of_every_shape() {
    assert_eq!(
        objects("<object x='5' y='5' width='4' height='2' rotation='90'/>").bounds(),
        [3.0, 5.0, 5.0, 9.0]
    );
    assert_near(objects("<object width='200' height='100'><ellipse/></object>").area(), PI * 5000.0, 35.0);
    assert_near(
        objects("<object width='200' height='100'><capsule/></object>").area(),
        PI * 2500.0 + 1e4,
        25.0,
    );
    assert_eq!(objects("<object x='1'><polygon points='0,0 0,4 2,2 4,4 4,0'/></object>").area(), 12.0);
    let lines =
        objects("<object x='1'><polyline points='0,0 0,4 2,2'/></object><object y='9' width='5'/>").drawing();
    assert_eq!(lines.contours[0].points, [DVec2::X, DVec2::new(1.0, 4.0), DVec2::new(3.0, 2.0)]);
    assert_eq!((lines.contours.len(), lines.solids.len()), (2, 0));
    objects("<object><point/></object><object width='9' height='9'><text>Hi</text></object><object gid='3' width='9' height='9'/>")
        .assert_refused(&["no collision geometry"]);
    let named =
        objects("<object name='Door' width='1' height='1'/><object type='Trap' x='5' width='2' height='2'/>");
    assert_eq!((named.only(&["Door"]).area(), named.except(&["Trap"]).area()), (1.0, 1.0));
}

#[test]
fn tile_objects_stretch_flip_turn_and_align() {
    let object = "<object gid='2147483649' x='100' y='100' width='20' height='30' rotation='90'/>";
    assert_eq!(objects(object).bounds(), [127.0, 116.0, 130.0, 120.0]);
    let centred = tileset("objectalignment='center'") + "<objectgroup><object gid='2'/></objectgroup>";
    assert_eq!(tmx(&centred).bounds(), [-5.0, -5.0, 5.0, 5.0]);
}

#[test]
fn templates_and_tilesets_come_from_side_files_in_either_format() {
    let old_json = json!({ "tilewidth": 8, "tileheight": 8, "tiles": { "4": { "objectgroup": { "objects": [{ "width": 8, "height": 4 }] } } } });
    let map = tmx("<tileset firstgid='1' source='unused.tsx'/><objectgroup>
        <object template='t\\crate.tx' x='100' width='16'/><object template='t/ramp.tj' name='Ramp' rotation='180'/></objectgroup>");
    map.assert_refused(&["object 0", "t/crate.tx"]);
    let map = map
        .with("t/crate.tx", "<template><tileset firstgid='1' source='set.tsj'/><object name='Crate' gid='5' width='8' height='8'/></template>")
        .with("t/set.tsj", old_json.to_string())
        .with("t/ramp.tj", r#"{"object": {"polygon": [{"x": 0, "y": 0}, {"x": 3, "y": 0}, {"x": 0, "y": 2}]}}"#);
    assert_eq!(map.only(&["Crate"]).bounds(), [100.0, -8.0, 116.0, -4.0]);
    assert_eq!(map.only(&["Ramp"]).bounds(), [-3.0, -2.0, 0.0, 0.0]);
}

#[test]
fn cells_of_every_orientation_meet_without_seams() {
    for (attributes, cell_area, expected) in [
        ("orientation='isometric'", 100.0, [0.0, 0.0, 40.0, 20.0]),
        ("orientation='staggered' staggeraxis='y' staggerindex='odd'", 100.0, [0.0, 0.0, 50.0, 15.0]),
        (
            "orientation='hexagonal' staggeraxis='x' staggerindex='even' hexsidelength='10'",
            150.0,
            [0.0, 0.0, 35.0, 25.0],
        ),
        ("orientation='oblique' skewx='5'", 200.0, [0.0, 0.0, 50.0, 20.0]),
    ] {
        let text = format!(
            "<map {attributes} width='2' height='2' tilewidth='20' tileheight='10'>{}
            <objectgroup name='All'><object width='20' height='20'/></objectgroup></map>",
            layer("1,1,1,1")
        );
        let map = file("a.tmx", text);
        let walls = map.only(&["Walls"]);
        assert_eq!(
            (walls.bounds(), walls.area(), walls.drawing().solids.len()),
            (expected.to_vec(), 4.0 * cell_area, 1),
            "{attributes}"
        );
        if attributes.contains("isometric") {
            let object = map.only(&["All"]);
            assert_eq!((object.bounds(), object.area()), (walls.bounds(), walls.area()));
        }
    }
}

#[test]
fn faults_are_named_with_their_layer() {
    tmx(&layer("1,2,3")).assert_refused(&["layer `Walls`", "3 cells", "2 × 2"]);
    tmx(&layer("1,x,3,4")).assert_refused(&["layer `Walls`", "`x`"]);
    tmx("<layer><data encoding='base64' compression='lzma'>AAAA</data></layer>").assert_refused(&["`lzma`"]);
    objects("<object id='7' width='wide'/>").assert_refused(&["`7`", "`width`", "`wide`"]);
    objects("<object><star/></object>").assert_refused(&["`star`"]);
    objects("<object id='7' x='NaN' width='1' height='1'/>")
        .assert_refused(&["layer `Things`, object 7", "NaN"]);
    let external = tmx(&format!("<tileset firstgid='1' source='set.tsx'/>{}", layer("1,1,1,1")));
    external.with("set.tsx", "<tileset tilewidth='x'/>").assert_refused(&[
        "in set.tsx",
        "line 1",
        "`tilewidth`",
    ]);
}
