//! Bad values in components.

use crate::game::*;

#[track_caller]
fn assert_refused(game: &mut Game, words: &str) {
    game.steps(3);
    let refusals = game.refusals();
    assert!(matches!(&refusals[..], [only] if only.contains(words)), "{refusals:?} is not one with {words}");
}

#[track_caller]
fn assert_never_added(bundle: impl Bundle, words: &str) {
    let mut game = Game::new();
    game.spawn(bundle);
    assert_refused(&mut game, words);
    assert!(game.flat().world().is_empty());
}

#[test]
fn a_bad_new_body_is_reported_once() {
    assert_never_added(disc(-1.0), "`radius` must be positive");
    assert_never_added(slab(f32::NAN, 1.0), "`half_extents`");
    assert_never_added((Body2::dynamic(), floor()), "has no volume");
    assert_never_added((Body2::dynamic().friction(f32::NAN), disc(1.0)), "`friction`");
    assert_never_added((disc(1.0), Velocity2::spin(1.0)), "make the body kinematic");
    assert_never_added((Body2::dynamic(), Collider3::from(Sphere::new(1.0))), "same dimension");
    assert_never_added((disc(1.0), at(f32::NAN, 0.0)), "must be finite");
    assert_never_added((disc(1.0), Transform::from_rotation(Quat::IDENTITY * 0.0)), "must not be zero");
    assert_never_added((disc(1.0), Transform::from_scale(Vec3::ZERO)), "scale of zero");
    assert_never_added(
        (disc(1.0), Transform::from_rotation(Quat::from_rotation_y(1.0))),
        "only turn about z",
    );
    assert_never_added((Body2::fixed(), children![(disc(1.0), at(f32::NAN, 0.0))]), "must be finite");
    assert_never_added((Transform::from_scale(vec3(1.0, 2.0, 1.0)), children![ball(Vec2::X)]), "shear");
}

#[test]
fn a_mended_value_is_taken() {
    let mut game = Game::new();
    let body = game.spawn((Body2::dynamic().mass(0.0), disc(1.0), Velocity2::linear(Vec2::X * 64.0)));
    assert_refused(&mut game, "`mass`");
    game.get::<Body2>(body).mass = None;
    game.steps(2);
    assert_eq!(game.position(body).x, 2.0);
}

#[test]
fn a_bad_edit_leaves_the_body_on_its_way() {
    let mut game = Game::new();
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.frame(1.5);
    game.get::<Velocity2>(body).linear.y = f32::NAN;
    assert_refused(&mut game, "`velocity`");
    game.get::<Transform>(body).translation.x = f32::NAN;
    assert_refused(&mut game, "must be finite");
    game.get::<Transform>(body).rotation = Quat::IDENTITY * 0.0;
    assert_refused(&mut game, "must not be zero");
    game.entity(body).insert(disc(0.0));
    assert_refused(&mut game, "`radius`");
    game.get::<Transform>(body).scale.x = 0.0;
    assert_refused(&mut game, "scale of zero");
    game.get::<Transform>(body).scale.x = 1.0;
    game.steps(1);
    assert_eq!((game.shown(body), game.refusals()), (vec3(16.5, 0.0, 0.0), vec![]));
    assert_eq!(game.look(vec2(20.0, 0.0), Dir2::NEG_X), Some(2.5));
}

#[test]
fn a_ring_of_parents_is_no_hang() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, PrallPlugin2::default()));
    let first = app.world_mut().spawn(disc(1.0)).id();
    let second = app.world_mut().spawn((Transform::IDENTITY, ChildOf(first))).id();
    app.world_mut().entity_mut(first).insert(ChildOf(second));
    app.update();
    assert_eq!(app.world().resource::<Messages<Refusal>>().len(), 1);
}
