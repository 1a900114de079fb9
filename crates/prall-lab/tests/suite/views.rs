//! What is painted in the field.

use egui::Color32;
use prall_lab::Lab;

use crate::user::{FLOOR, User};

const GREEN: Color32 = Color32::from_rgb(52, 176, 84);
const RED: Color32 = Color32::from_rgb(222, 30, 30);

#[test]
fn step_mode_shows_three_balls() {
    // Heights above the start in units of the ball's radius: the collision is at -0.2 under both methods.
    for (method, following) in [("correct", 0.6), ("predict", 0.4)] {
        let mut user = User::opens_text(FLOOR);
        user.clicks(method);
        let radius = (user.spot("Corner 1 of floor").x - user.spot("Corner 0 of floor").x) / 12.0;
        let start = user.spot("Move ball");
        user.clicks("Step");
        for (colour, height) in [(Color32::BLACK, 0.0), (GREEN, -0.2), (RED, following)] {
            let [centre] = user.circles(colour)[..] else { panic!("{method}: not one ball in {colour:?}") };
            assert!(((start.y - centre.y) / radius - height).abs() < 0.02, "{method}, {colour:?}");
        }
        assert!(["before", "collision", "following step"].iter().all(|label| user.painted(label).is_some()));
    }
}

#[test]
fn each_overlay_appears_with_its_switch() {
    let mut user = User::opens_text(FLOOR);
    user.clicks("Step");
    let count = |user: &User, [r, g, b]: [u8; 3]| {
        let colour = Color32::from_rgb(r, g, b);
        (user.circles(colour).len(), user.lines(colour))
    };
    for (label, colour, circles_and_lines) in [
        ("Spheres", [0, 146, 160], (2, 0)),
        ("Aligned boxes", [222, 112, 0], (0, 8)),
        ("Contacts", [214, 20, 120], (1, 1)),
    ] {
        assert_eq!(count(&user, colour), (0, 0), "{label}");
        user.clicks(label);
        assert_eq!(count(&user, colour), circles_and_lines, "{label}");
    }
    user.clicks("Oriented boxes");
    assert_eq!(count(&user, [140, 60, 200]), (0, 8));
    user.clicks("Pair tests");
    assert_eq!(user.line("Pair tests: ").unwrap(), "1, against n(n-1)/2 = 1");
    let shapes = user.shapes().len();
    user.clicks("Trails");
    assert!(user.shapes().len() < shapes);
}

#[test]
fn ten_thousand_balls_step_and_one_can_be_followed() {
    let mut user = User::opens("crowd");
    user.clicks("Step");
    assert!(user.line("Pair tests: ").unwrap().ends_with("n(n-1)/2 = 50,005,000"));
    let balls = user.circles(Color32::from_rgb(66, 133, 214));
    assert_eq!(balls.len(), 5000);
    user.clicks_at(balls[0]);
    assert!(user.line("left").unwrap().ends_with(", followed"));
}

#[test]
fn every_built_in_scene_opens_and_steps() {
    let mut user = User::opens("bounce");
    user.clicks("More scenes");
    user.clicks("billiards");
    assert!(user.sees("Scene: billiards"));
    for name in Lab::scene_names().filter(|name| !["crowd", "failure"].contains(name)) {
        user.harness.state_mut().open(name);
        user.harness.step();
        user.clicks("Step");
        assert!(user.sees("Step 1") && !user.sees("Dismiss"), "{name}: {:?}", user.texts());
    }
}

#[test]
fn the_cutaway_shows_a_ball_in_a_closed_mesh() {
    let mut user = User::opens_text(
        r#"
        dimensions = 3
        [[body]]
        shape = { type = "mesh", vertices = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], triangles = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] }
        [[body]]
        shape = { type = "ball", radius = 0.2 }"#,
    );
    let pixels_after = |user: &mut User, label: &str| {
        user.clicks(label);
        user.picture.0.take()
    };
    let blue = |pixels: &[Color32]| pixels.iter().filter(|pixel| pixel.b() / 2 > pixel.r()).count();
    let closed = pixels_after(&mut user, "Cutaway");
    assert!(!closed.is_empty() && blue(&closed) == 0);
    let open = pixels_after(&mut user, "Cutaway");
    assert!(blue(&open) > 1000);
    let wired = pixels_after(&mut user, "Wireframe");
    assert!(wired.len() == open.len() && wired != open);
}

#[test]
fn the_cutaway_leaves_the_bed_of_the_pool_table() {
    let mut user = User::opens("pool");
    // Panning puts the middle of the view below the bed.
    (0..2).for_each(|_| user.presses(egui::Key::S));
    let [whole, cut] = [(); 2].map(|()| {
        user.clicks("Cutaway");
        user.picture.0.take().iter().filter(|&&pixel| pixel != Color32::from_rgb(253, 253, 251)).count()
    });
    assert!(whole > 10_000 && cut as f64 > 0.95 * whole as f64, "{cut} of {whole} pixels");
}
