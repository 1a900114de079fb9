//! A system that decides impacts during the step.

use crate::game::*;

#[derive(Component)]
struct Brick;

#[derive(Component)]
struct Cracked;

#[test]
fn a_brick_is_gone_before_the_ball_comes_back_in_the_same_step() {
    let mut game = Game::new();
    game.insert_resource(ImpactHandler2::new(
        |mut collision: Collision2, bricks: Query<(), With<Brick>>| -> Result {
            let brick = [collision.a, collision.b].into_iter().find(|&body| bricks.contains(body));
            Ok(brick.map_or(Ok(()), |brick| collision.despawn(brick))?)
        },
    ));
    game.spawn((slab(1.0, 9.0), at(-2.0, 0.0)));
    let brick = game.spawn((Brick, slab(1.0, 9.0), at(2.0, 0.0)));
    let body = game.spawn(ball(Vec2::X * 640.0));
    game.entity(brick).observe(|impact: On<Impact2>, mut commands: Commands| {
        commands.entity(impact.b).insert(Cracked);
    });
    game.steps(1);
    assert_near(game.position(body), [6.0, 0.0, 0.0]);
    assert_eq!(game.heard::<Impact2>()[0].other(body), Some(brick));
    assert!(game.world().get_entity(brick).is_err() && game.entity(body).contains::<Cracked>());
    game.steps(1);
    assert_eq!(game.flat().world().len(), 2);
}

#[test]
fn it_lets_pass_steers_and_has_its_commands_run_after_the_step() {
    let mut game = Game::new();
    let wall = game.spawn(Body2::fixed());
    let [glass, _] = [2.0, 5.0].map(|x| game.spawn((ChildOf(wall), slab(1.0, 9.0), at(x, 0.0))));
    let pane = game.spawn((slab(0.1, 9.0), at(-2.0, 0.0)));
    let body = game.spawn((ball(Vec2::X * 64.0), at(-4.0, 0.0)));
    game.insert_resource(ImpactHandler2::new(move |mut collision: Collision2, mut commands: Commands| {
        if collision.other(body) == Some(pane) {
            commands.entity(pane).despawn();
            return collision.pass();
        }
        assert!([collision.collider_a, collision.collider_b].contains(&glass));
        assert_eq!(collision.velocity_before(body), Some(Vec2::X * 64.0));
        assert!(collision.set_velocity(pane, Vec2::ZERO).is_err());
        collision.set_velocity(body, Vec2::NEG_X).unwrap();
    }));
    game.steps(6);
    assert_eq!((game.get::<Velocity2>(body).linear, game.heard::<Impact2>().len()), (Vec2::NEG_X, 1));
    assert!(game.world().get_entity(pane).is_err());
}

#[test]
fn a_handler_that_cannot_run_leaves_the_bounce_alone() {
    let mut game = Game::new();
    game.insert_resource(ImpactHandler2::new(|mut collision: Collision2, _: Res<Physics2>| collision.pass()));
    game.spawn((slab(1.0, 9.0), at(2.0, 0.0)));
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.steps(2);
    assert_eq!(game.get::<Velocity2>(body).linear.x, -64.0);
}
