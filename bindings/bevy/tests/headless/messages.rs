//! What steps tell.

use crate::game::*;

fn sensed(game: &mut Game) -> Vec<(Entity, Entity, bool)> {
    game.heard::<SensorChange>().iter().map(|change| (change.sensor, change.body, change.entered)).collect()
}

#[test]
fn an_impact_names_bodies_and_colliders() {
    let mut game = Game::new();
    let wall = game.spawn((Body3::fixed(), Collider3::from(Sphere::new(1.0)), at(0.0, 50.0)));
    let pane = game.spawn((ChildOf(wall), Collider3::from(Cuboid::new(2.0, 9.0, 9.0)), at(11.5, -50.0)));
    let shot = Velocity3::linear(Vec3::X * 1000.0);
    let bullet = game.spawn((Body3::dynamic().mass(2.0), Collider3::from(Sphere::new(0.5)), shot));
    game.steps(2);

    let [impact] = game.heard::<Impact3>()[..] else { panic!("not one impact") };
    assert_eq!(impact.other(bullet), Some(wall));
    let (collider, towards_wall) = if impact.a == wall {
        (impact.collider_a, -impact.normal)
    } else {
        (impact.collider_b, impact.normal)
    };
    assert_eq!((collider, towards_wall, impact.impulse), (pane, Vec3::X, 4000.0));
    assert_near(impact.point, [10.5, 0.0, 0.0]);
    assert!((impact.time - 0.01).abs() < 1e-9);
}

#[test]
fn a_bullet_enters_and_leaves_a_sensor_within_one_step() {
    let mut game = Game::new();
    let sensor = game.spawn((Body2::fixed().sensor(true), slab(0.1, 5.0), at(10.0, 0.0)));
    let bullet = game.spawn(ball(Vec2::X * 1e4));
    game.steps(1);
    assert_eq!(sensed(&mut game), [(sensor, bullet, true), (sensor, bullet, false)]);
}

#[test]
fn a_rebuild_is_silent_and_a_despawn_is_not() {
    let mut game = Game::falling();
    let ground = game.spawn(floor());
    let sensor = game.spawn((Body2::fixed().sensor(true), disc(5.0)));
    let body = game.spawn((Body2::dynamic().restitution(0.0), disc(0.5), at(0.0, 0.6)));
    let touched = |game: &mut Game| {
        game.heard::<ContactChange>()
            .iter()
            .map(|change| (change.a, change.b, change.began))
            .collect::<Vec<_>>()
    };
    let (a, b) = (ground.min(body), ground.max(body));
    game.steps(30);
    assert_eq!((sensed(&mut game), touched(&mut game)), (vec![(sensor, body, true)], vec![(a, b, true)]));
    assert_eq!(game.flat().touching(body).collect::<Vec<_>>(), [ground]);

    game.get::<Body2>(body).friction = 0.5;
    game.steps(5);
    game.get::<Transform>(sensor).scale = Vec3::splat(2.0);
    game.steps(5);
    assert_eq!((sensed(&mut game), touched(&mut game)), (vec![], vec![]));

    game.entity(body).despawn();
    game.spawn((ball(Vec2::ZERO), at(50.0, 50.0)));
    game.steps(1);
    assert_eq!((sensed(&mut game), touched(&mut game)), (vec![(sensor, body, false)], vec![(a, b, false)]));
}

#[test]
fn a_press_is_reported() {
    let mut game = Game::new();
    game.spawn(floor());
    game.spawn((Body2::dynamic().restitution(0.0), disc(0.5), at(0.0, 0.5)));
    game.spawn((Body2::kinematic(), slab(5.0, 1.0), at(0.0, 2.0), Velocity2::linear(Vec2::NEG_Y * 4.0)));
    game.steps(4);
    assert_eq!(game.heard::<LimitReport>(), []);
    game.steps(16);
    assert!(game.heard::<LimitReport>().iter().any(|report| report.crushes > 0));
}
