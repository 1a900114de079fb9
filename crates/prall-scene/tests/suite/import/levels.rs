//! Files as named bodies.

use prall::glam::{DVec2, DVec3};
use prall::{BodyState, D2, D3, Dimension, Geometry, Motion, World};
use prall_scene::{LevelSpec, Scene, SceneDimension, Simulation, Syntax};
use serde_json::{Value, json};

use super::gltf::gltf;
use super::{File, assert_near, file, svg, tmx};

impl File {
    /// The file as a level with further `keys`, which may go on with more of the scene.
    pub(super) fn try_built<D: SceneDimension>(&self, keys: &str) -> Result<Simulation<D>, String> {
        let text = format!("dimensions = {}\n[[level]]\npath = '{}'\n{keys}", D::AXES, self.name);
        let mut scene = Scene::parse(&text, Syntax::Toml).map_err(|error| error.to_string())?;
        scene.attach(self.name, &self.bytes[..]);
        self.side_files.iter().for_each(|(name, bytes)| scene.attach(name, &bytes[..]));
        scene.build().map_err(|error| error.to_string())
    }

    #[track_caller]
    pub(super) fn built<D: SceneDimension>(&self, keys: &str) -> Simulation<D> {
        self.try_built(keys).unwrap()
    }
}

/// Each body's name, with a `?` for a sensor and a `!` for one that moves.
fn cast<D: Dimension>(simulation: &Simulation<D>) -> Vec<String> {
    let label = |&id| {
        let body: &BodyState<D> = &simulation.world[id];
        let (sensor, moves) = (usize::from(body.is_sensor()), usize::from(body.motion() != Motion::Fixed));
        format!("{}{}{}", simulation.name(id), "?".repeat(sensor), "!".repeat(moves))
    };
    simulation.ids().iter().map(label).collect()
}

#[track_caller]
fn body<'a, D: Dimension>(simulation: &'a Simulation<D>, name: &str) -> &'a BodyState<D> {
    &simulation.world[simulation.find(name).expect("no such body")]
}

pub(super) fn properties(entries: &[(&str, &str, &str)]) -> String {
    let entries = entries
        .iter()
        .map(|(name, kind, value)| format!("<property name='{name}' type='{kind}' value='{value}'/>"));
    format!("<properties>{}</properties>", entries.collect::<String>())
}

fn things(objects: &str) -> File {
    tmx(&format!("<objectgroup name='Things'>{objects}</objectgroup>"))
}

#[test]
fn named_objects_are_bodies_and_the_others_merge() {
    let map = things(
        "<object width='10' height='10'/><object x='10' width='10' height='10'/>
        <object name='coin' x='30' width='2' height='2'/><object name='coin' x='40' width='2' height='2'/>
        <object name='coin_2' x='50' width='2' height='2'/><object type='ice' y='20' width='5' height='5'/>
        <object name='hero' x='60' width='2' height='2'/>",
    );
    let level =
        map.built::<D2>("[[body]]\nname = 'hero'\nshape = { type = 'ball', radius = 1 }\nignores = 'ice'");
    assert_eq!(cast(&level), ["hero!", "Things", "coin", "coin_3", "coin_2", "ice", "hero_2"]);
    assert!(
        matches!(&*body(&level, "Things").shape().geometry(), Geometry::Hull { points } if points.len() == 4)
    );
    assert_eq!(body(&level, "coin_3").position(), DVec2::new(41.0, 1.0));
    assert_eq!(body(&level, "hero").definition().options.ignores, [level.find("ice").unwrap()]);
    assert!(level.y_down);
}

#[test]
fn classes_and_layers_that_say_trigger_make_sensors_and_never_walls() {
    let square = "width='5' height='5'";
    let map = tmx(&format!(
        "<objectgroup name='Things'><object name='floor' {square}/><object name='door' type='Warp' x='10' {square}/>
        <object name='exit' x='20' {square}>{}</object><object name='bush' x='30' {square}>{}</object></objectgroup>
        <objectgroup name='MapEvents'><object x='40' {square}/><object x='45' {square}/>
        <object name='gate' y='5' {square}>{}</object></objectgroup>",
        properties(&[("isSensor", "string", "True")]),
        properties(&[("collides", "bool", "false")]),
        properties(&[("collides", "bool", "true")]),
    ));
    assert_eq!(cast(&map.built::<D2>("")), ["floor", "door?", "exit?", "MapEvents?", "MapEvents_2?", "gate"]);
    assert_eq!(map.bounds(), [0.0, 0.0, 5.0, 10.0]);
    map.assert_warns("`door`, `exit`, `MapEvents`");
    assert_eq!(map.only(&["Things"]).area(), 25.0);
    // Alone, a trigger can only be meant as a sensor's shape.
    assert_eq!(map.only(&["exit"]).bounds(), [20.0, 0.0, 25.0, 5.0]);
    map.only(&["bush"]).assert_refused(&["no collision geometry"]);
}

#[test]
fn properties_come_from_layers_tiles_templates_and_objects_in_that_order() {
    let number = |name, value| properties(&[(name, "float", value)]);
    let layer = properties(&[
        ("friction", "float", "0.1"),
        ("restitution", "float", "0.1"),
        ("damping", "float", "0.1"),
    ]);
    let tile = properties(&[
        ("restitution", "float", "0.2"),
        ("damping", "float", "0.2"),
        ("Gravity Scale", "string", "0.2"),
    ]);
    let map = tmx(&format!(
        "<group>{layer}<objectgroup><object template='crate.tx' x='10' y='20'>{}</object></objectgroup></group>",
        properties(&[("mass", "int", "4"), ("velocity", "string", "1, 2"), ("loot", "string", "key")])
    ))
    .with("set.tsx", format!("<tileset tilewidth='10' tileheight='10'><tile id='0' type='Crate'>{tile}</tile></tileset>"))
    .with("crate.tx", format!(
        "<template><tileset firstgid='1' source='set.tsx'/><object gid='1'>{}{}{}</object></template>",
        number("damping", "0.3"), number("mass", "3"), properties(&[("motion", "string", "Dynamic")])
    ));
    let level = map.built::<D2>("");
    let found = body(&level, "Crate").definition();
    assert_eq!(
        (found.friction, found.restitution, found.options.gravity_scale, found.options.damping, found.mass),
        (0.1, 0.2, 0.2, 0.3, Some(4.0))
    );
    assert_eq!((found.pose.position, found.velocity), (DVec2::new(15.0, 15.0), DVec2::new(1.0, 2.0)));
    assert_eq!(level.levels[0].bodies[0].properties["loot"], "key");
}

#[test]
fn a_property_of_the_game_that_is_named_like_a_key_does_no_harm() {
    let own = properties(&[
        ("motion", "string", "patrol"),
        ("density", "float", "0"),
        ("velocity", "string", "3,0"),
        ("hits", "int", "3"),
    ]);
    let level = things(&format!("<object name='guard' width='1' height='1'>{own}</object>")).built::<D2>("");
    assert_eq!(cast(&level), ["guard"]);
    assert!(level.warnings.len() == 2 && level.warnings[1].contains("\"motion\""), "{:?}", level.warnings);
    let bad = properties(&[("friction", "float", "-1")]);
    let error = things(&format!("<object name='ice' width='1' height='1'>{bad}</object>"))
        .try_built::<D2>("")
        .unwrap_err();
    assert!(error.contains("level[0]: body \"ice\": `friction`"), "{error}");
}

#[test]
fn tiles_merge_by_kind_and_sensors_by_touch() {
    let tiles = format!(
        "<tile id='0'>{}</tile><tile id='1'><objectgroup><object width='10' height='10'/></objectgroup></tile>
        <tile id='2' type='lava'>{}</tile>
        <tile id='3'><objectgroup><object type='ledge' width='10' height='2'>{}</object></objectgroup></tile>",
        properties(&[("collides", "bool", "true")]),
        properties(&[("sensor", "bool", "true")]),
        properties(&[("oneWay", "bool", "true")]),
    );
    let map = tmx(&format!(
        "<tileset firstgid='1'>{tiles}</tileset>
        <layer name='Ground' width='9' height='1'><data encoding='csv'>1,2,3,3,5,3,4,0,1</data></layer>
        <layer name='Back'>{}<data encoding='csv'>0,0,1,2</data></layer>",
        properties(&[("collides", "bool", "false")])
    ));
    let level = map.built::<D2>("");
    assert_eq!(cast(&level), ["Ground", "ledge", "lava?", "lava_2?"]);
    let area = |name| body(&level, name).shape().volume();
    assert_eq!([area("Ground"), area("ledge"), area("lava") + area("lava_2")], [300.0, 20.0, 300.0]);
    assert_eq!(body(&level, "ledge").definition().options.one_way, Some(DVec2::NEG_Y));
    assert_eq!(level.warnings, [""; 0]);
}

#[test]
fn rules_map_names_and_classes_to_keys() {
    let map = tmx(
        "<tileset firstgid='1'><tile id='0' type='ladder'/></tileset><layer name='Deco'><data encoding='csv'>1,2,1,2</data></layer>
        <objectgroup name='Spawn room'><object name='crate1' x='30' width='2' height='2'/>
        <object name='ghost' x='40' width='2' height='2'/></objectgroup>",
    );
    let level = map.built::<D2>(
        "rule = [{ restitution = 0.5 }, { match = 'ladder', sensor = true, layers = ['climb'] },
            { match = ['Spawn room', 'gone'], collides = true }, { match = 'ghost', collides = false },
            { match = 'crate*', motion = 'dynamic', restitution = 0.25 }]",
    );
    assert_eq!(cast(&level), ["ladder?", "crate1!"]);
    let (ladder, crate_) = (body(&level, "ladder"), body(&level, "crate1"));
    assert_eq!((ladder.restitution(), ladder.layers(), crate_.restitution()), (0.5, 2, 0.25));
    assert!(level.warnings.iter().any(|warning| warning.contains("`gone` in a rule matches nothing")));
    for (rule, words) in [
        ("frictoin = 1", "the nearest is `friction`"),
        ("sensor = 3", "`rule[0].sensor` must be true or false"),
    ] {
        let error = map.try_built::<D2>(&format!("rule = [{{ {rule} }}]")).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_level_is_scaled_then_turned_then_moved_with_its_markers_and_directions() {
    let own = properties(&[
        ("one_way", "bool", "true"),
        ("motion", "string", "kinematic"),
        ("velocity", "string", "[2, 2]"),
        ("spin", "float", "1"),
        ("surface_velocity", "string", "4, 0"),
    ]);
    let map = things(&format!(
        "<object name='lift' x='2' y='4' width='4' height='4'>{own}</object>
        <object name='start' type='Player' x='2' y='4'>{}<point/></object><object name='old' x='0' y='0'/>
        <object name='sign' width='9' height='9'><text>Hi</text></object>",
        properties(&[("lives", "int", "3")])
    ));
    let level = map.built::<D2>("scale = [0.5, -0.5]\nrotation = { degrees = 90 }\nposition = [100, 0]");
    let lift = body(&level, "lift");
    let up = lift.pose().transform_vector(lift.definition().options.one_way.unwrap()).normalize();
    let markers = &level.levels[0].markers;
    for (found, expected) in [
        (lift.position(), [103.0, 2.0]),
        (lift.velocity(), [1.0, 1.0]),
        (up, [-1.0, 0.0]),
        (DVec2::from_slice(&markers[0].position), [102.0, 1.0]),
    ] {
        assert_near(found.distance(expected.into()), 0.0, 1e-12);
    }
    assert_eq!(lift.definition().options.surface_velocity, Some(DVec2::new(2.0, 0.0)));
    assert_eq!((lift.spin(), lift.shape().volume()), (-1.0, 4.0));
    assert_eq!(
        (&*markers[0].class, &markers[0].properties["lives"], markers.len()),
        ("Player", &json!(3), 2)
    );
    assert!(map.try_built::<D2>("scale = 0").unwrap_err().contains("`scale`"));
    assert!(map.try_built::<D3>("").unwrap_err().contains("a 2D file"));
}

#[test]
fn one_call_adds_a_level_to_a_world_wholly_or_not_at_all() {
    let path = format!("{}/one call.tmx", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, things("<object name='floor' width='9' height='1'/><object name='rail'><polyline points='0,0 5,5'/></object>").bytes).unwrap();
    let mut world = World::<D2>::new();
    let error = LevelSpec::new(&path).rule("rail", "motion", "dynamic").add_to(&mut world).unwrap_err();
    assert!(error.to_string().contains("\"rail\"") && world.bodies().next().is_none(), "{error}");
    assert!(LevelSpec::new(&path).rule("rail", "colour", "red").add_to(&mut world).is_err());
    let level = LevelSpec::new(&path).rule("floor", "friction", 0.5).add_to(&mut world).unwrap();
    let floor = level.find("floor").unwrap();
    assert_eq!((world[floor].friction(), &*level.body(floor).unwrap().name), (0.5, "floor"));
}

#[test]
fn ldtk_values_tile_enums_and_entities() {
    let layer = |name: &str, kind: &str, mut keys: Value| {
        let common = json!({ "__identifier": name, "__type": kind, "__cWid": 3, "__cHei": 1, "__gridSize": 8, "layerDefUid": 1, "__tilesetDefUid": 5 });
        keys.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        keys
    };
    let entity = |name: &str, fields: Value| json!({ "__identifier": name, "px": [12, 40], "__pivot": [0.5, 1], "width": 8, "height": 16, "fieldInstances": fields });
    let project = file("a.ldtk", json!({
        "defs": {
            "layers": [{ "uid": 1, "intGridValues": [{ "value": 1, "identifier": "dirt" }, { "value": 2, "identifier": "one_way" }] }],
            "tilesets": [{ "uid": 5, "enumTags": [{ "enumValueId": "Solid", "tileIds": [1] }, { "enumValueId": "Water", "tileIds": [2] }],
                "customData": [{ "tileId": 1, "data": "friction = 0.75" }] }],
        },
        "levels": [{ "identifier": "One", "worldX": 100, "worldY": 0, "layerInstances": [
            layer("Grid", "IntGrid", json!({ "intGridCsv": [1, 2, 3], "autoLayerTiles": [{ "px": [0, 0], "t": 1 }] })),
            layer("Props", "Tiles", json!({ "gridTiles": [{ "px": [0, 8], "t": 1 }, { "px": [8, 8], "t": 2 }, { "px": [16, 8], "t": 3 }] })),
            layer("Entities", "Entities", json!({ "entityInstances": [
                entity("Player", json!([{ "__identifier": "lives", "__value": 3 }])),
                entity("Warp", json!([{ "__identifier": "name", "__value": "exit" }])),
            ] })),
        ] }],
    }).to_string());
    let level = project.built::<D2>("rule = [{ match = 'Water', sensor = true }]");
    assert_eq!(cast(&level), ["dirt", "one_way", "Grid", "Solid", "Water?", "exit?"]);
    assert_eq!(body(&level, "one_way").definition().options.one_way, Some(DVec2::NEG_Y));
    assert_eq!(
        (body(&level, "Solid").friction(), body(&level, "exit").position()),
        (0.75, DVec2::new(112.0, 32.0))
    );
    let player = level.levels[0].marker("Player").unwrap();
    assert_eq!((&player.position, &player.properties["lives"]), (&vec![112.0, 40.0], &json!(3)));
    assert_eq!(
        (project.area(), project.only(&["Water"]).area(), project.cells().area()),
        (256.0, 64.0, 384.0)
    );
}

#[test]
fn svg_ids_groups_and_data_attributes() {
    let drawing = svg(
        "<g id='Walls'><rect id='rect12' width='9' height='1'/><path id='path3-1' d='M0 0V9'/></g>
        <g id='Triggers' style='display:none'><rect id='exit' x='20' width='2' height='2'/></g>
        <g id='cart' data-motion='dynamic'><rect x='30' width='2' height='2'/><rect id='lid' x='34' width='2' height='2'/></g>
        <use id='shelf' href='#lid' y='9'/>",
    );
    let level = drawing.built::<D2>("");
    assert_eq!(cast(&level), ["Walls", "exit?", "cart!", "shelf"]);
    assert_eq!((body(&level, "exit").shape().volume(), body(&level, "cart").mass()), (4.0, 8.0));
}

#[test]
fn obj_objects_and_stl_solids_are_bodies() {
    let obj = file(
        "a.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\ng roof\nf 1 2 4\no rock\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3",
    );
    let level = obj.built::<D3>("rule = [{ match = 'rock', motion = 'dynamic' }]");
    assert_eq!(
        (cast(&level), level.warnings.len()),
        (["a.obj", "roof", "rock!"].map(String::from).to_vec(), 0)
    );
    assert_near(body(&level, "rock").mass(), 1.0 / 6.0, 1e-12);
    let solid =
        |name| format!("solid {name}\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid\n");
    assert_eq!(cast(&file("a.stl", solid("hull") + &solid("mast")).built::<D3>("")), ["hull", "mast"]);
}

#[test]
fn gltf_nodes_extras_and_empties() {
    let model = gltf(json!({ "scenes": [{ "nodes": [0, 1, 2, 3, 4] }], "nodes": [
        { "name": "floor", "mesh": 0, "extras": { "friction": 0.5 } },
        { "name": "fern", "mesh": 0, "translation": [9, 0, 0], "extras": { "collides": 0 } },
        { "name": "door", "mesh": 0, "translation": [5, 0, 0], "extras": { "type": "warp" } },
        { "name": "start", "translation": [1, 2, 3], "extras": { "team": "red" } },
        { "name": "eye", "camera": 0 },
    ] }));
    let level = model.built::<D3>("");
    assert_eq!((cast(&level), body(&level, "floor").friction()), (vec!["floor".into(), "door?".into()], 0.5));
    let [start] = &level.levels[0].markers[..] else { panic!("not one marker") };
    assert_eq!(
        (&*start.name, &start.position, &start.properties["team"]),
        ("start", &vec![1.0, 2.0, 3.0], &json!("red"))
    );
    assert_eq!(model.bounds(), [0.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
}

pub(super) fn physics(keys: Value) -> Value {
    json!({ "KHR_physics_rigid_bodies": keys })
}

#[test]
fn gltf_colliders_triggers_and_bodies() {
    let shape = |index: usize| json!({ "geometry": { "shape": index } });
    let model = gltf(json!({
        "extensionsRequired": ["KHR_physics_rigid_bodies", "KHR_implicit_shapes"],
        "extensions": {
            "KHR_implicit_shapes": { "shapes": [
                { "type": "box", "box": { "size": [1, 2, 3] } }, { "type": "sphere" }, { "type": "plane" },
                { "type": "cylinder", "cylinder": { "height": 3, "radiusTop": 0, "radiusBottom": 1 } },
            ] },
            "KHR_physics_rigid_bodies": {
                "physicsMaterials": [{ "dynamicFriction": 0.25, "restitution": 0.5, "restitutionCombine": "maximum" }],
                "collisionFilters": [{ "collisionSystems": ["props"], "notCollideWithSystems": ["props"] }],
            },
        },
        "scenes": [{ "nodes": [0, 1, 4, 7, 8] }],
        "nodes": [
            { "name": "ground", "extensions": physics(json!({ "collider": shape(2) })) },
            { "name": "cart", "translation": [0, 5, 0], "rotation": [0, 0, 1, 1], "mesh": 0, "children": [2, 3], "extensions": physics(json!({
                "motion": { "mass": 7, "centerOfMass": [1, 0, 0], "inertiaDiagonal": [2, 3, 4], "linearVelocity": [2, 0, 0] },
                "collider": { "geometry": { "shape": 0 }, "physicsMaterial": 0, "collisionFilter": 0 } })) },
            { "name": "wheel", "translation": [4, 0, 0], "scale": [2, -2, 2], "extensions": physics(json!({
                "collider": { "geometry": { "shape": 1 }, "physicsMaterial": 0, "collisionFilter": 0 } })) },
            { "name": "hat", "extensions": physics(json!({ "motion": {}, "collider": shape(3) })) },
            { "name": "goal", "children": [5, 6], "extensions": physics(json!({ "trigger": { "nodes": [5, 6] } })) },
            { "name": "left", "translation": [20, 0, 0], "extensions": physics(json!({ "trigger": shape(0) })) },
            { "name": "right", "translation": [30, 0, 0], "extensions": physics(json!({ "trigger": shape(0) })) },
            { "name": "poster", "mesh": 0, "translation": [50, 0, 0] },
            { "name": "ramp", "translation": [-9, 0, 0], "extensions": physics(json!({ "collider": { "geometry": { "node": 9 } } })) },
            { "mesh": 0 },
        ],
    }));
    let level = model.built::<D3>("");
    assert_eq!(cast(&level), ["ground", "cart!", "hat!", "goal?", "ramp"]);
    let (cart, hat) = (body(&level, "cart"), body(&level, "hat"));
    assert_eq!(
        (cart.mass(), cart.friction(), cart.restitution(), cart.layers(), cart.hits()),
        (7.0, 0.25, 0.5, 2, 1)
    );
    assert_near(
        cart.position().distance(DVec3::Y * 5.0) + cart.velocity().distance(DVec3::Y * 2.0),
        0.0,
        1e-12,
    );
    assert_near(cart.shape().volume(), 6.0 + 4.0 / 3.0 * std::f64::consts::PI, 1e-9);
    assert_near(cart.shape().bounds(&cart.pose()).max.y, 10.0, 1e-9);
    assert_near(cart.centre().distance(DVec3::Y * 6.0), 0.0, 1e-12);
    assert_near(cart.inertia().diagonal().distance(DVec3::new(3.0, 2.0, 4.0)), 0.0, 1e-12);
    let doubled = model.built::<D3>("scale = 2");
    assert_near(
        body(&doubled, "cart").inertia().diagonal().distance(DVec3::new(12.0, 8.0, 16.0)),
        0.0,
        1e-11,
    );
    assert_eq!((hat.velocity(), hat.friction()), (DVec3::ZERO, 0.6));
    assert_near(hat.mass(), std::f64::consts::PI, 0.025);
    assert_near(body(&level, "goal").shape().volume(), 12.0, 1e-9);
    assert!(
        level.warnings.len() == 1 && level.warnings[0].contains("meshes without one"),
        "{:?}",
        level.warnings
    );

    let walls = model.except(&["ground"]);
    assert_eq!([walls.bounds()[0], walls.bounds()[3]], [-9.0, 1.5]);
    walls.level().shape::<D3>().unwrap();
    assert_eq!(model.only(&["poster"]).bounds()[0], 50.0);
}
