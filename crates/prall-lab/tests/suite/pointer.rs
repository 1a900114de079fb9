//! Dragging things and moving the camera.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use prall_scene::ShapeKind;

use crate::user::User;

/// In the first lesson, whose rectangle is 12 wide.
fn points_per_unit(user: &User) -> f32 {
    (user.spot("Corner 2 of contour").x - user.spot("Corner 1 of contour").x) / 12.0
}

#[track_caller]
fn assert_near(actual: &[f64], expected: [f64; 2]) {
    assert!(
        (0..2).all(|axis| (actual[axis] - expected[axis]).abs() < 0.05),
        "{actual:?} is not {expected:?}"
    );
}

#[test]
fn a_dragged_ball_starts_there_from_then_on() {
    let mut user = User::opens("bounce");
    user.drags("Move ball", vec2(3.0, -2.0) * points_per_unit(&user));
    assert_near(user.scene().bodies[1].position.as_ref().unwrap(), [1.5, 2.25]);
    let position = user.reads("Position");
    user.clicks("Step");
    assert_ne!(user.reads("Position"), position);
    user.clicks("Reset");
    assert_eq!([user.reads("Position"), user.reads("Velocity")], [&position, "12, -10"]);
}

#[test]
fn the_arrow_sets_the_velocity() {
    let mut user = User::opens("bounce");
    let arrow = user.spot("Velocity of ball") - user.spot("Move ball");
    user.drags("Velocity of ball", -1.5 * arrow);
    assert_near(user.scene().bodies[1].velocity.as_ref().unwrap(), [-6.0, 5.0]);
    assert_eq!(user.reads("Position"), "-1.5, 0.25");
}

#[test]
fn a_dragged_corner_turns_its_wall() {
    let mut user = User::opens("bounce");
    user.drags("Corner 2 of contour", vec2(0.0, -3.0) * points_per_unit(&user));
    let ShapeKind::Contour { points, .. } = &user.scene().bodies[0].shape.kind else {
        panic!("not a contour")
    };
    assert_near(&points[2], [6.0, -1.0]);
    user.seeks_impact();
    assert!(user.reads("Normal").starts_with("-0.24"), "{}", user.reads("Normal"));
}

#[test]
fn the_view_pans_zooms_and_fits() {
    let mut user = User::opens("bounce");
    let (home, scale) = (user.spot("Move ball"), points_per_unit(&user));
    user.drags_from(home + vec2(0.0, -100.0), vec2(30.0, 20.0), PointerButton::Primary);
    user.drags_from(user.spot("Move ball"), vec2(-20.0, 20.0), PointerButton::Secondary);
    assert!(user.spot("Move ball").distance(home + vec2(10.0, 40.0)) < 1.0);
    user.clicks("Fit view");
    assert!(user.spot("Move ball").distance(home) < 1.0);

    user.harness.hover_at(home);
    let source = egui::MouseWheelSource::Unknown;
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    user.harness.event(Event::MouseWheel { unit, delta: vec2(0.0, -100.0), phase, source, modifiers });
    user.harness.run_steps(6);
    assert!(points_per_unit(&user) < 0.8 * scale);
    assert!(user.spot("Move ball").distance(home) < 1.0, "what is under the pointer stays there");

    user.presses(Key::F);
    user.presses(Key::Minus);
    assert!((points_per_unit(&user) / scale - 0.8).abs() < 0.01);
    user.presses(Key::Plus);
    user.presses(Key::A);
    assert!(user.spot("Move ball").distance(home + vec2(40.0, 0.0)) < 1.0);
    assert_eq!(user.reads("Position"), "-1.5, 0.25");
}

#[test]
fn a_scene_in_space_orbits_and_its_ball_can_be_dragged() {
    let mut user = User::opens_text(
        r#"
        dimensions = 3
        body = [
            { name = "floor", shape = { type = "box", half_extents = [4, 0.1, 4] }, motion = "fixed" },
            { name = "ball", shape = { type = "ball", radius = 0.5 }, position = [2, 1, 0], velocity = [3, -4, 0] },
        ]"#,
    );
    let before = user.spot("Move ball");
    user.drags_from(user.spot("Field") - vec2(200.0, 200.0), vec2(250.0, 0.0), PointerButton::Primary);
    assert!(user.spot("Move ball").distance(before) > 30.0);
    assert_eq!(user.reads("Position"), "2, 1, 0");

    let goal = user.spot("Move ball") + vec2(0.0, -20.0);
    user.drags("Move ball", vec2(0.0, -20.0));
    assert!(user.spot("Move ball").distance(goal) < 1.5);
    user.seeks_impact();
    assert_eq!([user.reads("Normal"), user.reads("Angle of incidence")], ["0, 1, 0", "36.9°"]);
}

#[test]
fn a_jointed_body_is_pulled_along_its_rail_and_keeps_its_start() {
    let mut user = User::opens_text(
        r#"
        dimensions = 2
        body = [{ name = "cart", shape = { type = "ball", radius = 0.5 } }]
        joint = [{ type = "slider", a = "cart", axis = [1, 0] }]
        "#,
    );
    user.drags("Move cart", vec2(60.0, 60.0));
    let position = user.reads("Position");
    assert!(position.ends_with(", 0") && position != "0, 0", "{position}");
    assert_eq!(user.scene().bodies[0].position, None);
}
