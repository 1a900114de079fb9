//! Sleep, contacts, locks, forces and parts.

use crate::game::*;

#[test]
fn a_resting_body_is_marked_and_tells_its_weight_until_it_wakes_or_is_fixed() {
    let mut game = Game::falling();
    let ground = game.spawn(floor());
    let body = game.spawn((Body2::dynamic().mass(2.0).restitution(0.0), slab(1.0, 1.0), at(0.0, 0.5)));
    let sleeps_after = |game: &mut Game, steps| {
        game.steps(steps);
        game.entity(body).contains::<Sleeping>()
    };
    assert!(!sleeps_after(&mut game, 1) && sleeps_after(&mut game, 128));
    let weight: Vec2 = game.flat().contacts(body).filter(|it| it.other == ground).map(|it| it.force).sum();
    assert!(weight.abs_diff_eq(Vec2::Y * 20.0, 0.01), "{weight}");
    game.flat().apply_impulse(body, Vec2::Y).unwrap();
    assert!(!sleeps_after(&mut game, 1) && sleeps_after(&mut game, 128));
    game.get::<Body2>(body).motion = Motion::Fixed;
    assert!(!sleeps_after(&mut game, 1));
}

#[test]
fn a_force_at_a_point_turns_a_body() {
    let mut game = Game::new();
    let body = game.spawn((Body2::dynamic().mass(2.0).inertia(4.0), disc(1.0)));
    game.steps(1);
    game.flat().apply_force_at(body, Vec2::Y * 64.0, Vec2::X).unwrap();
    game.steps(1);
    assert_eq!(*game.get::<Velocity2>(body), Velocity2 { linear: Vec2::Y * 0.5, spin: 0.25 });
}

#[test]
fn a_lock_that_comes_in_flight_stops_its_axes_and_keeps_the_body() {
    let mut game = Game::new();
    let motion = Velocity3 { linear: Vec3::ONE, spin: Vec3::ONE };
    let body = game.spawn((Body3::dynamic(), Collider3::from(Sphere::new(1.0)), motion));
    game.steps(1);
    let id = game.solid().id(body);
    game.get::<Body3>(body).lock = Lock::Z | Lock::SPIN_X | Lock::SPIN_Y;
    game.steps(1);
    assert_eq!(game.refusals(), [""; 0]);
    assert_eq!(*game.get::<Velocity3>(body), Velocity3 { linear: vec3(1.0, 1.0, 0.0), spin: Vec3::Z });
    assert_eq!(game.solid().id(body), id);
}

#[test]
fn children_have_their_own_material_and_sense_for_themselves() {
    let mut game = Game::new();
    let wall = game.spawn(Body2::fixed());
    let parts = [(PartOptions::new().sensor(true), 2.0), (PartOptions::new().restitution(0.5), 5.0)];
    let [eye, pad] =
        parts.map(|(options, x)| game.spawn((ChildOf(wall), slab(1.0, 9.0).with(options), at(x, 0.0))));
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.steps(5);
    assert_eq!(game.heard::<SensorChange>().iter().map(|it| it.collider).collect::<Vec<_>>(), [eye; 2]);
    let impact = game.heard::<Impact2>()[0];
    assert!([impact.collider_a, impact.collider_b].contains(&pad));
    assert_eq!(game.get::<Velocity2>(body).linear.x, -32.0);
}
