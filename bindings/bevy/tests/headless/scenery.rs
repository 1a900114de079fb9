//! Fixed bodies are passed over while nothing touches them, so each kind of change must be noticed.

use bevy::ecs::entity_disabling::Disabled;

use crate::game::*;

/// Each is the child of the one before it, and 1 further along x. The last reaches to x = 4.5.
#[derive(Clone, Copy)]
struct Level {
    root: Entity,
    body: Entity,
    arm: Entity,
    tile: Entity,
}

/// Makes a change between frames, and in another game within the fixed loop, and sees how far the level reaches.
#[track_caller]
fn assert_reach(expected: Option<f32>, change: fn(&mut World, Level)) {
    for is_in_loop in [false, true] {
        let mut game = Game::with(PrallPlugin2::default());
        let root = game.spawn(at(1.0, 0.0));
        let body = game.spawn((ChildOf(root), at(1.0, 0.0), Body2::fixed(), disc(0.5)));
        let arm = game.spawn((ChildOf(body), at(1.0, 0.0)));
        let tile = game.spawn((ChildOf(arm), at(1.0, 0.0), disc(0.5)));
        let level = Level { root, body, arm, tile };
        game.steps(3);
        if is_in_loop {
            game.add_systems(FixedUpdate, move |world: &mut World| change(world, level));
            game.frame(1.0);
        } else {
            change(game.world_mut(), level);
            game.frame(0.0);
        }
        assert_eq!(game.look(vec2(16.0, 0.0), Dir2::NEG_X).map(|distance| 16.0 - distance), expected);
    }
}

#[test]
fn changed_components_are_noticed() {
    assert_reach(Some(4.5), |_, _| {});
    assert_reach(Some(5.5), |world, level| _ = world.entity_mut(level.root).insert(at(2.0, 0.0)));
    assert_reach(Some(5.5), |world, level| _ = world.entity_mut(level.body).insert(at(2.0, 0.0)));
    assert_reach(Some(5.5), |world, level| _ = world.entity_mut(level.arm).insert(at(2.0, 0.0)));
    assert_reach(Some(5.0), |world, level| _ = world.entity_mut(level.tile).insert(disc(1.0)));
    assert_reach(Some(3.5), |world, level| _ = world.entity_mut(level.tile).insert(ChildOf(level.body)));
    assert_reach(None, |world, level| _ = world.entity_mut(level.body).insert(Body2::fixed().sensor(true)));
    assert_reach(Some(2.5), |world, level| {
        world.entity_mut(level.arm).insert(Body2::fixed().sensor(true));
    });
}

#[test]
fn what_comes_and_goes_is_noticed() {
    assert_reach(Some(7.5), |world, level| _ = world.spawn((ChildOf(level.arm), at(4.0, 0.0), disc(0.5))));
    assert_reach(Some(4.5), |world, level| _ = world.spawn((ChildOf(level.body), disc(0.1))));
    assert_reach(Some(3.5), |world, level| _ = world.entity_mut(level.body).remove::<ChildOf>());
    assert_reach(Some(3.5), |world, level| _ = world.entity_mut(level.root).remove::<Transform>());
    assert_reach(Some(2.5), |world, level| _ = world.entity_mut(level.tile).remove::<Collider2>());
    assert_reach(Some(2.5), |world, level| _ = world.entity_mut(level.tile).insert(Disabled));
    assert_reach(Some(2.5), |world, level| world.entity_mut(level.arm).despawn());
    assert_reach(Some(4.5), |world, level| _ = world.entity_mut(level.body).remove::<Body2>());
    assert_reach(None, |world, level| _ = world.entity_mut(level.body).insert(Disabled));
    assert_reach(None, |world, level| world.entity_mut(level.root).despawn());
}

#[test]
fn changes_through_the_resource_are_noticed() {
    assert_reach(Some(2.5), |world, level| {
        world.resource_mut::<Physics2>().teleport(level.body, Vec2::ZERO).unwrap();
    });
    assert_reach(Some(4.5), |world, _| *world.resource_mut::<Physics2>().world_mut() = default());
}
