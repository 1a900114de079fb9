//! The step and the interpolation.

use bevy_prall::prall;

use crate::game::*;

#[test]
fn bodies_fall_on_a_parabola_in_both_dimensions() {
    let mut game = Game::falling();
    let flat = game.spawn((ball(Vec2::X), Transform::from_xyz(0.0, 0.0, 7.0)));
    let solid = game.spawn((Body3::dynamic(), Collider3::from(Sphere::new(1.0)), Velocity3::linear(Vec3::Z)));
    game.steps(64);
    assert_near(game.get::<Velocity2>(flat).linear.extend(0.0), [1.0, -10.0, 0.0]);
    game.steps(1);
    assert_near(game.shown(flat), [1.0, -5.0, 7.0]);
    assert_near(game.shown(solid), [0.0, -5.0, 1.0]);
}

#[test]
fn frames_of_any_length_give_the_bits_of_the_bare_engine() {
    let corners = [[-4.0, -4.0], [4.0, -4.0], [4.0, 4.0], [-4.0, 4.0]];
    let (mut game, mut world) = (Game::falling(), prall::World2::new());
    world.set_gravity([0.0, -10.0]).unwrap();
    world.add(prall::Body::fixed(Shape::closed_contour(corners))).unwrap();
    let id =
        world.add(prall::Body::dynamic(Shape::cuboid([0.5, 0.25])).velocity([300.0, 7.0]).spin(3.0)).unwrap();

    game.spawn(Collider2::from(Shape::closed_contour(corners)));
    game.frame(0.0);
    let entity =
        game.spawn((Body2::dynamic(), slab(1.0, 0.5), Velocity2 { linear: vec2(300.0, 7.0), spin: 3.0 }));
    for _ in 0..20 {
        [0.25, 0.5, 2.5, 0.75].into_iter().for_each(|steps| game.frame(steps));
    }
    (0..80).for_each(|_| _ = world.step(DT.into()).unwrap());

    let physics = game.flat();
    assert_eq!(physics.world()[physics.id(entity).unwrap()].pose(), world[id].pose());
    assert!(game.heard::<Impact2>().len() > 10);
}

#[test]
fn frames_between_steps_move_and_turn_steadily() {
    let mut game = Game::new();
    let body = game.spawn((Body2::dynamic(), disc(0.5), Velocity2 { linear: Vec2::X * 64.0, spin: 64.0 }));
    game.steps(1);
    for quarter in 1..40 {
        game.frame(0.25);
        let way = quarter as f32 / 4.0;
        assert_near(game.shown(body), [way, 0.0, 0.0]);
        assert_near(*game.get::<Transform>(body).right(), Vec2::from_angle(way).extend(0.0));
    }
}

#[test]
fn the_fixed_schedule_sees_true_transforms() {
    #[derive(Resource, Default)]
    struct Seen(Vec<f32>);

    let mut game = Game::new();
    game.spawn(ball(Vec2::X * 64.0));
    let look = |body: Single<&Transform>, mut seen: ResMut<Seen>| seen.0.push(body.translation.x);
    game.init_resource::<Seen>().add_systems(FixedUpdate, look);
    (0..6).for_each(|_| game.frame(0.75));
    assert_eq!(game.world().resource::<Seen>().0, [0.0, 1.0, 2.0, 3.0]);
}

#[test]
fn without_interpolation_frames_show_the_last_step() {
    let mut game = Game::with(PrallPlugin2::default().interpolate(false));
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.frame(2.5);
    assert_eq!(game.shown(body).x, 2.0);
}

#[test]
fn a_body_circles_an_attractor() {
    let mut game = Game::new();
    let sun = bevy_prall::Attractor::new([0.0, 4.0], 16.0);
    game.world_mut().resource_mut::<Physics2>().set_attractors([sun]).unwrap();
    let moon = game.spawn(ball(Vec2::X * 2.0));
    game.steps(201);
    assert!(game.shown(moon).distance(Vec3::new(4.0, 4.0, 0.0)) < 0.05, "{}", game.shown(moon));
}

#[test]
fn a_body_glides_over_an_edge_and_into_an_arc() {
    let mut game = Game::new();
    let wrap = bevy_prall::Wrap::new([-2.5, -9.0], [2.5, 9.0]).unwrap();
    game.world_mut().resource_mut::<Physics2>().set_wrap(Some(wrap)).unwrap();
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.steps(3);
    game.frame(0.75);
    assert_near(game.shown(body), [-2.25, 0.0, 0.0]);

    let mut game = Game::new();
    game.spawn(Collider2::from(Arc2d::new(3.0, 0.5)));
    let egg = game.spawn((
        Body2::dynamic(),
        Collider2::from(Ellipse::new(0.5, 1.0)),
        Velocity2::linear(Vec2::Y * 64.0),
    ));
    game.steps(6);
    assert_near(game.shown(egg), [0.0, -1.0, 0.0]);
}

#[test]
fn a_run_condition_pauses_without_jitter() {
    #[derive(Resource)]
    struct Paused;

    let mut game = Game::new();
    game.configure_sets(FixedPostUpdate, PrallStep.run_if(not(resource_exists::<Paused>)));
    let body = game.spawn(ball(Vec2::X * 64.0));
    game.steps(3);
    game.insert_resource(Paused);
    game.steps(1);
    for _ in 0..8 {
        game.frame(0.25);
        assert_eq!(game.shown(body).x, 3.0);
    }
}

#[test]
fn a_sleeping_body_does_not_trigger_change_detection() {
    let mut game = Game::falling();
    game.spawn(floor());
    let body = game.spawn((Body2::dynamic().restitution(0.0).friction(0.5), slab(1.0, 1.0), at(0.0, 1.0)));
    game.steps(200);
    let before = (game.get::<Transform>(body).last_changed(), game.get::<Velocity2>(body).last_changed());
    (0..5).for_each(|_| game.frame(0.7));
    assert_eq!(
        before,
        (game.get::<Transform>(body).last_changed(), game.get::<Velocity2>(body).last_changed())
    );
}
