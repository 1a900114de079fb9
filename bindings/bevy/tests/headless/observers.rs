//! Events on entities.

use crate::game::*;

#[derive(Resource, Default, Deref, DerefMut)]
struct Seen(Vec<(Entity, Entity, f32)>);

#[test]
fn each_body_sees_an_impact_from_its_own_side_and_may_change_the_result() {
    let mut game = Game::new();
    game.init_resource::<Seen>();
    let (body, wall) = (game.spawn(ball(Vec2::X * 64.0)), game.spawn((slab(1.0, 9.0), at(1.5, 0.0))));
    for entity in [body, wall] {
        game.entity(entity).observe(|impact: On<Impact2>, mut seen: ResMut<Seen>| {
            seen.push((impact.a, impact.b, impact.normal.x))
        });
    }
    game.entity(body).observe(|impact: On<Impact2>, mut velocities: Query<&mut Velocity2>| {
        velocities.get_mut(impact.a).unwrap().linear *= 0.5;
    });
    game.steps(2);
    assert_eq!(**game.world().resource::<Seen>(), [(body, wall, 1.0), (wall, body, -1.0)]);
    assert_eq!(game.get::<Velocity2>(body).linear.x, -32.0);
}

#[test]
fn a_sensor_and_a_floor_hear_once_of_what_falls_through_and_lands() {
    let mut game = Game::falling();
    game.init_resource::<Seen>();
    let (ground, gate) =
        (game.spawn(floor()), game.spawn((Body2::fixed().sensor(true), disc(0.1), at(0.0, 2.0))));
    let body = game.spawn((Body2::dynamic().restitution(0.0), disc(0.5), at(0.0, 3.0)));
    game.entity(gate).observe(|change: On<SensorChange>, mut seen: ResMut<Seen>| {
        seen.push((change.sensor, change.body, change.entered.into()));
    });
    game.entity(ground).observe(|change: On<ContactChange>, mut seen: ResMut<Seen>| {
        seen.push((change.a, change.b, change.began.into()));
    });
    game.steps(64);
    assert_eq!(
        **game.world().resource::<Seen>(),
        [(gate, body, 1.0), (gate, body, 0.0), (ground, body, 1.0)]
    );
}
