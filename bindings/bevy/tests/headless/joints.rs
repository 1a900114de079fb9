//! Joints as components.

use bevy_prall::Motor;

use crate::game::*;

fn bob(game: &mut Game) -> Entity {
    game.spawn((
        Body2::dynamic().mass(2.0),
        Collider2::from(Circle::new(0.1)),
        Transform::from_xyz(0.0, -1.0, 0.0),
    ))
}

#[test]
fn a_rod_holds_through_a_change_of_its_body_and_goes_with_its_entity() {
    let mut game = Game::falling();
    let bob = bob(&mut game);
    let rod = game.spawn(Joint2::rod(bob, None, Vec2::NEG_Y, Vec2::ZERO));
    game.steps(4);
    game.entity(bob).insert(Body2::dynamic().mass(3.0));
    game.steps(4);
    let force = game.world().resource::<Physics2>().joint(rod).unwrap().force();
    assert!((force.y - 30.0).abs() < 1e-6, "{force}");
    game.entity(rod).despawn();
    game.steps(1);
    assert_eq!(game.world().resource::<Physics2>().world().joints().count(), 0);
}

#[test]
fn settings_change_and_a_break_is_told() {
    let mut game = Game::falling();
    let bob = bob(&mut game);
    let hinge = game.spawn(Joint2::hinge(bob, None, Vec2::NEG_Y));
    game.steps(1);
    game.entity(hinge).get_mut::<Joint2>().unwrap().settings.motor =
        Some(Motor { speed: 3.0, max_force: 100.0 });
    game.steps(2);
    assert!((game.world().resource::<Physics2>().joint(hinge).unwrap().speed() - 3.0).abs() < 1e-6);
    game.entity(hinge).get_mut::<Joint2>().unwrap().settings.break_force = Some(1.0);
    game.steps(2);
    assert_eq!(game.heard::<JointBreak>().iter().map(|it| it.joint).collect::<Vec<_>>(), [hinge]);
}

#[test]
fn a_bad_joint_is_refused_once() {
    let mut game = Game::new();
    let bob = bob(&mut game);
    game.spawn(Joint2::hinge(bob, None, Vec2::ZERO).limits(1.0, -1.0));
    game.steps(3);
    assert!(matches!(&game.refusals()[..], [refusal] if refusal.contains("`limits`")));
}
