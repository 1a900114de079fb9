//! Queries and the mover, from systems.

use bevy_prall::{Error, prall};

use crate::game::*;

#[derive(Component)]
struct Enemy;

#[test]
fn filters_choose_what_a_ray_sees() {
    let mut game = Game::new();
    let sensor = game.spawn((Body2::fixed().sensor(true), disc(1.0), at(3.0, 0.0)));
    let glass = game.spawn((Body2::fixed().layers(2), disc(1.0), at(6.0, 0.0)));
    let friend = game.spawn((Body2::kinematic().hits(1), disc(1.0), at(9.0, 0.0)));
    let enemy = game.spawn((Enemy, disc(1.0), at(12.0, 0.0)));
    game.flat().world_mut().add(prall::Body::fixed(Shape::ball(0.1)).at([1.0, 0.0])).unwrap();
    game.frame(0.0);
    game.run(move |physics: Res<Physics2>, enemies: Query<&Enemy>| {
        let ray = Ray2d::new(Vec2::ZERO, Dir2::X);
        let first = |filter| physics.ray(ray, 100.0, &filter).unwrap().unwrap().entity;
        assert_eq!(first(Filter::new()), glass);
        assert_eq!(first(Filter::new().sensors(true)), sensor);
        assert_eq!(first(Filter::new().layers(1)), friend);
        assert_eq!(first(Filter::new().except(glass).except(friend)), enemy);
        assert_eq!(first(Filter::new().like(friend)), enemy);
        assert_eq!(first(Filter::new().only(|body| enemies.contains(body))), enemy);
        let all = physics.ray_all(ray, 10.0, &Filter::new()).unwrap();
        assert_eq!(all.iter().map(|hit| hit.distance).collect::<Vec<_>>(), [5.0, 8.0]);
    })
}

#[test]
fn shapes_and_points_find_a_box() {
    let mut game = Game::new();
    let block = game.spawn((Collider3::from(Cuboid::new(2.0, 2.0, 2.0)), at(10.0, 0.0)));
    game.frame(0.0);
    let (physics, all, probe) = (game.solid(), Filter::new(), Collider3::from(Sphere::new(1.0)));
    let cast = physics.cast(&probe, Vec3::ZERO, Vec3::X * 16.0, &all).unwrap().unwrap();
    let ray = physics.ray(Ray3d::new(Vec3::X, Dir3::X), 16.0, &all).unwrap().unwrap();
    let nearest = physics.nearest_point(Vec3::X, 16.0, &all).unwrap().unwrap();
    for hit in [cast, ray, nearest] {
        assert_eq!((hit.entity, hit.point, hit.normal, hit.distance), (block, Vec3::X * 9.0, -Vec3::X, 8.0));
    }
    assert_eq!(physics.containing(Vec3::X * 9.5, &all), Ok(vec![block]));
    assert_eq!(physics.overlapping(&probe, Vec3::X * 8.5, &all), Ok(vec![block]));
    assert_eq!(physics.overlapping(&probe, Vec3::X * 7.5, &all), Ok(vec![]));
    let slide = physics.slide(&Mover::new(), &probe, Vec3::ZERO, Vec3::X * 16.0, &all).unwrap();
    assert_near(slide.position(), [8.0, 0.0, 0.0]);
    assert_eq!(slide.hits()[0].entity, block);
}

/// Walks at this speed, and falls.
#[derive(Component)]
struct Hero(f32);

fn walk(mut physics: ResMut<Physics2>, hero: Single<(Entity, &Hero)>) -> Result {
    let mover = Mover::new().skin(0.01).step_height(0.3);
    physics.drive(&mover, hero.0, vec2(hero.1.0, -5.0) * DT, &Filter::new())?;
    Ok(())
}

#[test]
fn a_character_climbs_a_kerb_turns_and_respawns() {
    let mut game = Game::new();
    game.spawn(floor());
    game.spawn((slab(10.0, 0.4), at(7.0, 0.0)));
    let coin = game.spawn((Body2::fixed().sensor(true), disc(0.1), at(2.0, 0.7)));
    let hero = game.spawn((Hero(4.0), Body2::kinematic(), disc(0.5), at(0.0, 0.51)));
    let turn = |mut hero: Single<&mut Transform, With<Hero>>| hero.rotate_z(DT);
    game.add_systems(FixedUpdate, (walk, turn));
    game.steps(64);
    game.frame(0.5);
    assert_near(game.shown(hero), [4.0 - 2.0 * DT, 0.71, 0.0]);
    assert_near(*game.get::<Transform>(hero).right(), Vec2::from_angle(1.0 - DT / 2.0).extend(0.0));
    assert_eq!(game.heard::<SensorChange>().iter().filter(|change| change.sensor == coin).count(), 2);

    game.get::<Transform>(hero).translation = vec3(0.0, 0.51, 0.0);
    game.steps(1);
    assert_near(game.position(hero), [4.0 * DT, 0.51, 0.0]);
    assert_eq!(game.heard::<SensorChange>(), []);
}

#[test]
fn a_character_rides_platforms() {
    for by_velocity in [true, false] {
        let mut game = Game::new();
        let platform = game.spawn((Body2::kinematic(), slab(4.0, 1.0), at(0.0, -0.5)));
        let hero = game.spawn((Hero(0.0), Body2::kinematic(), disc(0.5), at(0.0, 0.51)));
        let lift = move |mut physics: ResMut<Physics2>, transforms: Query<&Transform>| -> Result {
            Ok(physics.move_to(platform, transforms.get(platform)?.translation.xy() + vec2(3.0, 1.0) * DT)?)
        };
        game.get::<Velocity2>(platform).linear = if by_velocity { vec2(3.0, 1.0) } else { Vec2::ZERO };
        game.add_systems(FixedUpdate, (lift.run_if(move || !by_velocity), walk).chain());
        game.steps(64);
        assert_near(game.position(hero), [3.0, 1.51, 0.0]);
    }
}

#[test]
fn bad_calls_give_errors() {
    let mut game = Game::new();
    let (body, nothing) = (game.spawn(ball(Vec2::ZERO)), game.spawn(()));
    game.steps(1);
    let (mut physics, all) = (game.flat(), Filter::new());
    assert_eq!(physics.apply_impulse(nothing, Vec2::X), Err(Error::NoBody(nothing)));
    let errors = [
        (physics.drive(&Mover::new(), body, Vec2::X, &all).err(), "must be kinematic"),
        (physics.apply_force(body, Vec2::NAN).err(), "`force`"),
        (physics.apply_torque(body, f32::INFINITY).err(), "`torque`"),
        (physics.teleport(body, Vec2::NAN).err(), "`position`"),
        (physics.set_gravity(Vec2::NAN).err(), "`gravity`"),
        (physics.cast(&disc(-1.0), Vec2::ZERO, Vec2::X, &all).err(), "`radius`"),
        (physics.ray(Ray2d::new(Vec2::NAN, Dir2::X), 1.0, &all).err(), "`origin`"),
    ];
    for (error, words) in errors {
        assert!(error.as_ref().unwrap().to_string().contains(words), "{error:?} lacks {words}");
    }
}
