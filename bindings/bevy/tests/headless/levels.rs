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
