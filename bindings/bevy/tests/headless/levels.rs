//! Geometry files as entities.

use bevy_prall::{D2, D3, LevelMarker, LevelPart};

use crate::game::*;

const MAP: &str = "<map orientation='orthogonal' tilewidth='10' tileheight='10'><objectgroup>
    <object name='exit' type='Warp' y='20' width='30' height='5'/><object name='floor' y='50' width='30' height='10'/>
    <object name='start' x='15' y='5'><point/></object></objectgroup></map>";

#[test]
fn a_level_becomes_named_entities_that_leave_with_their_root() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/cave.tmx");
    std::fs::write(path, MAP).unwrap();
    let mut game = Game::new();
    assert!(game.world_mut().commands().spawn_level::<D3>(&LevelSpec::new(path)).is_err());
    let root = game.world_mut().commands().spawn_level::<D2>(&LevelSpec::new(path)).unwrap();
    game.world_mut().flush();

    let start = game.run(|marker: Single<&Transform, With<LevelMarker>>| **marker);
    game.spawn((
        Body2::dynamic(),
        Collider2::from(Circle::new(2.0)),
        Velocity2::linear(Vec2::Y * 50.0),
        start,
    ));
    game.steps(64);
    let sensor = game.heard::<SensorChange>()[0].sensor;
    assert_eq!(
        (game.get::<Name>(sensor).to_string(), game.get::<LevelPart>(sensor).class.clone()),
        ("exit".into(), "Warp".into())
    );
    let impact = game.heard::<Impact2>().remove(0);
    assert!(
        [impact.a, impact.b]
            .iter()
            .any(|&entity| game.world().get::<Name>(entity).is_some_and(|name| name.as_str() == "floor"))
    );

    game.entity(root).despawn();
    game.steps(1);
    assert_eq!(game.flat().world().len(), 1);
}

#[test]
fn a_door_from_gltf_hangs_on_its_hinge() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/door.gltf");
    let model = r#"{"asset": {"version": "2.0"}, "extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "box"}]},
        "KHR_physics_rigid_bodies": {"physicsJoints": [{"limits": [{"linearAxes": [0, 1, 2], "max": 0},
            {"angularAxes": [1, 2], "max": 0}, {"angularAxes": [0], "min": 0, "max": 0.5}]}]}},
        "nodes": [{"name": "hinge", "extensions": {"KHR_physics_rigid_bodies": {"joint": {"connectedNode": 2, "joint": 0}}}},
            {"translation": [0, 0, 1], "children": [2],
             "extensions": {"KHR_physics_rigid_bodies": {"motion": {}, "collider": {"geometry": {"shape": 0}}}}},
            {"translation": [0, 0, -1]}]}"#;
    std::fs::write(path, model).unwrap();
    let mut game = Game::falling();
    game.world_mut().commands().spawn_level::<D3>(&LevelSpec::new(path)).unwrap();
    game.world_mut().flush();
    game.steps(64);
    let door = game.run(|hinge: Single<&Joint3>| hinge.a);
    assert_near(game.position(door), [0.0, -0.5_f32.sin(), 0.5_f32.cos()]);
}
