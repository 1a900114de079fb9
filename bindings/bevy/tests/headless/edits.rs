//! The game changes, adds and removes components.

use bevy::ecs::entity_disabling::Disabled;

use crate::game::*;

#[test]
fn a_transform_teleports_a_dynamic_body_without_a_smear() {
    let mut game = Game::new();
    game.spawn((slab(1.0, 100.0), at(50.0, 0.0)));
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.frame(2.25);
    game.get::<Transform>(body).translation.x = 100.0;
    game.frame(0.25);
    assert_eq!((game.shown(body).x, game.position(body).x), (100.0, 100.0));
    game.frame(1.0);
    assert_eq!(game.shown(body).x, 100.5);
    assert!(game.heard::<Impact2>().is_empty());
}

#[test]
fn a_teleport_in_the_fixed_schedule_has_no_smear_either() {
    let mut game = Game::new();
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.add_systems(FixedUpdate, |mut body: Single<&mut Transform>| body.translation.x = 100.0);
    game.frame(1.5);
    assert_eq!(game.shown(body).x, 100.5);
}

#[test]
fn aiming_and_sorting_in_every_frame_cost_no_way() {
    let mut game = Game::new();
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.add_systems(Update, |mut body: Single<&mut Transform>| {
        body.rotate_z(0.01);
        body.translation.z = -body.translation.x;
    });
    (0..40).for_each(|_| game.frame(0.25));
    assert_near(game.shown(body), [9.0, 0.0, -9.0]);
    assert_near(*game.get::<Transform>(body).right(), Vec2::from_angle(0.4).extend(0.0));
}

#[test]
fn a_velocity_changes_on_the_edited_axis_only() {
    let mut game = Game::falling();
    let body = game.spawn(ball(Vec2::ZERO));
    game.steps(32);
    game.flat().apply_impulse(body, Vec2::Y * 5.0 * std::f32::consts::FRAC_PI_4).unwrap();
    game.get::<Velocity2>(body).linear.x = 2.0;
    game.steps(32);
    assert_near(game.position(body), [1.0, -2.5, 0.0]);
}

#[test]
fn a_transform_sweeps_a_kinematic_body_and_a_teleport_does_not() {
    let mut game = Game::new();
    let paddle = game.spawn((Body2::kinematic(), slab(1.0, 4.0), at(-5.0, 0.0)));
    let body = game.spawn(ball(Vec2::ZERO));
    game.steps(1);
    game.flat().teleport(paddle, vec2(5.0, 0.0)).unwrap();
    game.frame(1.5);
    assert_eq!((game.shown(paddle).x, game.position(body).x), (5.0, 0.0));

    game.get::<Transform>(paddle).translation.x = -5.0;
    game.steps(1);
    assert_eq!(game.position(paddle).x, -5.0);
    assert_near(game.get::<Velocity2>(body).linear.extend(0.0), [-20.0 / DT, 0.0, 0.0]);
}

#[test]
fn a_kinematic_body_moved_in_each_frame_loses_no_way() {
    let mut game = Game::new();
    let paddle = game.spawn((Body2::kinematic(), slab(1.0, 4.0)));
    game.add_systems(Update, |mut paddle: Single<&mut Transform>| paddle.translation.x += 1.0);
    for frame in 1..30 {
        game.frame([0.3, 2.2, 0.6][frame % 3]);
        assert_eq!(game.shown(paddle).x, frame as f32);
    }
}

#[test]
fn a_kinematic_body_moved_in_each_step_is_interpolated_and_keeps_its_velocity() {
    let mut game = Game::new();
    let paddle = game.spawn((Body2::kinematic(), slab(1.0, 4.0), Velocity2::linear(Vec2::Y * 64.0)));
    game.add_systems(FixedUpdate, |mut paddle: Single<&mut Transform>| paddle.translation.x += 1.0);
    game.frame(5.5);
    assert_near(game.shown(paddle), [4.5, 4.5, 0.0]);
}

#[test]
fn scale_and_collider_changes_keep_the_motion_and_the_force() {
    let mut game = Game::new();
    let body = game.spawn((Body2::dynamic().mass(1.0), disc(0.5), Velocity2::linear(Vec2::Y * 64.0)));
    game.steps(1);
    game.flat().apply_force(body, Vec2::Y * 64.0).unwrap();
    game.get::<Transform>(body).scale = vec3(4.0, 4.0, 0.0);
    game.steps(1);
    assert_eq!(game.get::<Velocity2>(body).linear.y, 65.0);
    let beside = game.position(body).xy() + vec2(10.0, 0.0);
    assert_eq!(game.look(beside, Dir2::NEG_X), Some(8.0));

    game.entity(body).insert(slab(2.0, 2.0));
    game.frame(0.0);
    assert_eq!(game.look(beside, Dir2::NEG_X), Some(6.0));
    assert_eq!(game.flat().world().len(), 1);
}

#[test]
fn a_body_freezes_and_thaws() {
    let mut game = Game::falling();
    let body = game.spawn(ball(Vec2::X));
    game.steps(64);
    game.get::<Body2>(body).motion = Motion::Fixed;
    game.steps(10);
    assert_near(game.shown(body), [1.0, -5.0, 0.0]);
    game.get::<Body2>(body).motion = Motion::Dynamic;
    game.steps(64);
    game.entity(body).remove::<Body2>();
    game.steps(10);
    assert_near(game.shown(body), [1.0, -10.0, 0.0]);
    assert_eq!(game.refusals(), [""; 0]);
}

#[test]
fn despawning_disabling_and_removing_take_the_body_away() {
    let mut game = Game::new();
    let [first, second, third] = [2.0, 4.0, 6.0].map(|x| game.spawn((disc(1.0), at(x, 0.0))));
    game.steps(1);
    game.entity(first).despawn();
    assert_eq!(game.look(Vec2::ZERO, Dir2::X), Some(3.0));
    game.entity(second).insert(Disabled);
    game.entity(third).remove::<Collider2>();
    game.frame(0.0);
    assert!(game.flat().world().is_empty());
    game.entity(second).remove::<Disabled>();
    game.frame(0.0);
    assert_eq!(game.look(Vec2::ZERO, Dir2::X), Some(3.0));
}

#[test]
fn a_clone_has_a_body_of_its_own() {
    let mut game = Game::new();
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.steps(1);
    let clone = game.entity(body).clone_and_spawn();
    game.entity(clone).insert(at(0.0, 5.0));
    game.steps(1);
    assert_eq!([game.position(body), game.position(clone)], [vec3(2.0, 0.0, 0.0), vec3(1.0, 5.0, 0.0)]);
}

#[test]
fn a_bullet_ignores_its_shooter_through_a_rebuild_until_it_is_told_otherwise() {
    let mut game = Game::new();
    let shooter = game.spawn((Body2::kinematic(), disc(1.0)));
    let bullet = game.spawn((Body2::dynamic().ignores(shooter), disc(0.1), at(-5.0, 0.0)));
    game.steps(1);
    game.get::<Body2>(shooter).friction = 0.1;
    game.get::<Velocity2>(bullet).linear.x = 640.0;
    game.steps(1);
    assert_eq!(game.position(bullet).x, 5.0);
    game.get::<Body2>(bullet).ignores = None;
    game.get::<Velocity2>(bullet).linear.x = -640.0;
    game.steps(1);
    assert_eq!(game.heard::<Impact2>().len(), 1);
}

#[test]
fn an_engine_world_that_was_replaced_is_filled_again() {
    let mut game = Game::new();
    let bodies = [1.0, 3.0].map(|x| game.spawn((ball(Vec2::ZERO), at(x, 0.0))));
    game.steps(1);
    *game.flat().world_mut() = default();
    game.steps(1);
    assert_eq!(bodies.map(|body| game.position(body).x), [1.0, 3.0]);
}
