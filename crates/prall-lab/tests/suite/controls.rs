//! Methods, physics and the passing of time.

use egui::Key;

use crate::user::{FLOOR, User};

#[test]
fn lessons_start_paused_under_correct() {
    for lesson in ["bounce", "two-bodies"] {
        let mut user = User::opens(lesson);
        user.settle();
        assert!(user.sees("Step 0") && user.sees("Run") && user.is_on("correct"), "{lesson}");
    }
}

#[test]
fn each_method_ends_the_step_where_it_should() {
    let mut user = User::opens_text(FLOOR);
    for (method, position) in
        [("correct", "0.075, 0.5"), ("uncorrected", "0.3, 0.2"), ("predict", "0.3, 0.8")]
    {
        user.clicks(method);
        user.clicks("Step");
        assert_eq!([user.reads("Position"), user.reads("Velocity")], [position, "3, 4"], "{method}");
        user.clicks("Back");
        assert_eq!(user.reads("Position"), "0, 0.6");
    }
    user.clicks("spring");
    user.seeks_impact();
    assert_eq!([user.reads("distError"), user.reads("Angle of incidence")], ["not used", "36.9°"]);
}

#[test]
fn the_diagram_gives_the_figures_of_the_impact() {
    let mut user = User::opens_text(FLOOR);
    user.clicks("Step");
    for (name, value) in [
        ("Angle of incidence", "36.9°"),
        ("Angle of reflection", "36.9°"),
        ("Normal", "0, 1"),
        ("Central speed", "4 in, 4 out"),
        ("Tangential speed", "3 in, 3 out"),
        ("Site", "concave"),
        ("distError", "0.3"),
        ("dtCorr", "0.075"),
        ("Against", "floor, part 0"),
    ] {
        assert_eq!(user.reads(name), value, "{name}");
    }
    for label in ["normal", "incidence\n36.9°", "reflection\n36.9°"] {
        assert!(user.painted(label).is_some(), "{label}");
    }
}

#[test]
fn under_gravity_dt_corr_is_still_the_depth_over_the_speed_shown() {
    let mut user = User::opens_text(&FLOOR.replace("dt = 0.1", "dt = 0.1\ngravity = [0, -30]"));
    user.clicks("Step");
    let [depth, speed, time] =
        ["distError", "vZ at that depth", "dtCorr"].map(|name| user.reads(name).parse::<f64>().unwrap());
    assert!((depth / speed / time - 1.0).abs() < 1e-3 && speed > 4.0, "{depth} / {speed} is not {time}");
}

#[test]
fn an_impact_outlasts_a_click_and_keeps_its_method() {
    let mut user = User::opens_text(FLOOR);
    user.clicks("Step");
    user.clicks_at(user.spot("Move ball"));
    assert!(user.sees("ball, followed"));
    assert_eq!(user.reads("distError"), "0.3");
    user.clicks("Reset");
    user.clicks("predict");
    user.clicks("Step");
    user.clicks("spring");
    assert_eq!([user.reads("Found by"), user.reads("distError")], ["method predict", "0 (predicted)"]);
}

#[test]
fn a_ball_between_free_ends_or_in_the_wall_is_not_outside() {
    let mut user = User::opens("bounce");
    user.clicks("Free ends");
    // Into the passage under the inner wall, which a segment between the two ends would cut off.
    let unit = (user.spot("Corner 2 of contour").x - user.spot("Corner 3 of contour").x) / 12.0;
    user.drags("Move ball", egui::vec2(7.0, 3.1) * unit);
    assert!(user.sees("correct: the ball is inside"), "{:?}", user.texts());

    user.clicks("Rectangle");
    user.clicks("uncorrected");
    user.slides("Step length", 0.09);
    user.seeks_impact();
    assert!(user.sees("uncorrected: the ball is in the wall"), "{:?}", user.texts());
    user.clicks("Step");
    assert!(user.sees("uncorrected: the ball is inside"));
}

#[test]
fn a_free_end_is_convex() {
    let mut user =
        User::opens_text(&FLOOR.replace("[0, 0.6], velocity = [3, -4]", "[-4, 0], velocity = [4, 0]"));
    user.seeks_impact();
    assert_eq!(user.reads("Site"), "convex");
}

#[test]
fn correction_switches_off_and_on() {
    let mut user = User::opens_text(FLOOR);
    user.clicks("Position correction");
    user.clicks("Step");
    assert!(user.is_on("uncorrected"));
    assert_eq!([user.reads("distError"), user.reads("dtCorr")], ["0.3", "0"]);
    user.clicks("Position correction");
    assert!(user.is_on("correct"));
}

#[test]
fn the_sliders_change_the_physics() {
    let mut user = User::opens_text(FLOOR);
    user.slides("Restitution", 0.5);
    user.clicks("Step");
    assert_eq!([user.reads("Velocity"), user.reads("Angle of reflection")], ["3, 2", "56.3°"]);

    // The impulse along the normal is 6 per unit of mass, and friction takes a tenth of that.
    user.slides("Friction", 0.1);
    user.clicks("Reset");
    user.clicks("Step");
    assert_eq!(user.reads("Velocity"), "2.4, 2");

    // Mid-flight, the ball goes on from where it is.
    user.slides("Gravity", 10.0);
    user.slides("Step length", 0.05);
    user.clicks("Step");
    assert_eq!(user.reads("Velocity"), "2.4, 1.5");
    assert!(user.sees("Time 0.15"));
}

#[test]
fn back_keeps_the_new_settings() {
    let mut user = User::opens_text(FLOOR);
    user.clicks("Step");
    user.clicks("predict");
    user.clicks("Back");
    user.clicks("Step");
    assert_eq!(user.reads("Position"), "0.3, 0.8");
}

#[test]
fn a_refused_value_is_explained_and_changes_nothing() {
    let mut user = User::opens_text(FLOOR);
    user.slides("Step length", -1.0);
    assert_eq!(user.scene().dt, 0.1);
    assert!(
        user.texts().iter().any(|text| text.contains("dt") && text.contains("positive")),
        "{:?}",
        user.texts()
    );
}

#[test]
fn it_runs_pauses_and_resets() {
    let mut user = User::opens_text(FLOOR);
    user.slides("Playback speed", 0.25);
    user.clicks("Run");
    user.waits_for("Step 2");
    user.harness.step();
    assert!(user.sees("Step 2"), "a step takes four frames");
    user.clicks("Pause");
    let time = user.line("Time ");
    user.harness.run_steps(6);
    assert_eq!(user.line("Time "), time);
    user.clicks("Reset");
    assert!(user.sees("Step 0") && user.reads("Position") == "0, 0.6");
}

#[test]
fn next_impact_walks_through_the_impacts_of_one_step() {
    let mut user = User::opens("wedge");
    user.slides("Step length", 0.1);
    for count in 1..=3 {
        user.seeks_impact();
        assert!(
            user.reads("In step").starts_with(&format!("1, impact {count} of")),
            "{}",
            user.reads("In step")
        );
    }
    user.clicks("Back");
    assert!(user.reads("In step").starts_with("1, impact 2 of"));
}

#[test]
fn the_search_for_an_impact_ends() {
    let mut user = User::opens_text(&FLOOR.replace("[3, -4]", "[0, 1]"));
    user.seeks_impact();
    assert!(user.line("No impact came").is_some());
    user.clicks("Back");
    assert!(user.sees("Step 0"));
}

#[test]
fn every_contour_can_be_chosen_and_struck() {
    let mut user = User::opens("bounce");
    for (contour, corners) in
        [("Polygon", 7), ("Star", 10), ("Acute wedge", 3), ("Free ends", 6), ("Rectangle", 4)]
    {
        user.clicks(contour);
        assert_eq!(
            user.texts().iter().filter(|text| text.starts_with("Corner ")).count(),
            corners,
            "{contour}"
        );
        assert_eq!(user.is_on("Closed"), contour != "Free ends");
        user.seeks_impact();
        assert_eq!(user.reads("Site") == "convex", contour == "Free ends", "{contour}");
    }
}

#[test]
fn an_open_contour_lets_the_ball_out() {
    let mut user = User::opens("bounce");
    user.clicks("Closed");
    user.clicks("Run");
    user.waits_for("correct: the ball is outside");
}

#[test]
fn one_click_shows_the_failure() {
    let mut user = User::opens("bounce");
    user.clicks("Show the failure");
    user.waits_for("correct: the ball is outside");
    user.settle();
    assert!(user.sees("predict: the ball is inside") && user.sees("Run"));
    assert!(user.line("Too fast for this method").is_some());
    user.clicks("Right");
    assert_eq!(user.reads("distError"), "0 (predicted)");
}

#[test]
fn any_two_methods_run_side_by_side() {
    let mut user = User::opens_text(FLOOR);
    user.clicks("Side by side");
    user.clicks("right");
    user.clicks("uncorrected on the right");
    user.clicks("Step");
    assert_eq!(user.reads("Position"), "0.075, 0.5");
    user.clicks("Right");
    assert_eq!(user.reads("Position"), "0.3, 0.2");
    user.clicks("Side by side");
    assert!(!user.sees("Second field"));
}

#[test]
fn two_bodies_keep_momentum_and_lose_energy_by_restitution() {
    let mut user = User::opens("two-bodies");
    user.slides("Mass of A", 2.0);
    assert!(user.sees("total 17.5") && user.sees("total x 5"));
    user.seeks_impact();
    assert_eq!(user.reads_all("Velocity"), ["-2, 0", "3, 0"]);
    assert!(user.sees("total 17.5") && user.sees("total x 5") && user.sees("B x 9"));

    user.slides("Restitution", 0.0);
    user.slides("Mass of B", 0.5);
    user.clicks("Reset");
    user.seeks_impact();
    assert_eq!(user.reads_all("Velocity"), ["3, 0", "3, 0"]);
    assert!(user.sees("total 11.25") && user.sees("total x 7.5"));
    user.clicks("Plot");
    assert!(!user.sees("Energy"));
}

#[test]
fn keys_do_what_the_buttons_do() {
    let mut user = User::opens("bounce");
    for (key, shown) in [(Key::ArrowRight, "Step 1"), (Key::ArrowRight, "Step 2"), (Key::ArrowLeft, "Step 1")]
    {
        user.presses(key);
        assert!(user.sees(shown), "{key:?}");
    }
    user.presses(Key::I);
    user.waits_for("distError");
    for (key, shown) in [(Key::R, "Step 0"), (Key::Space, "Pause"), (Key::Space, "Run")] {
        user.presses(key);
        assert!(user.sees(shown), "{key:?}");
    }
    let methods = [Key::Num1, Key::Num4, Key::Num3, Key::Num2, Key::C];
    for (key, method) in
        methods.into_iter().zip(["predict", "spring", "uncorrected", "correct", "uncorrected"])
    {
        user.presses(key);
        assert!(user.is_on(method), "{key:?}");
    }
    user.presses(Key::O);
    assert!(!user.is_on("Closed"));
    user.presses(Key::H);
    assert!(user.sees("Keys and pointer"));
    user.clicks("Close");
    assert!(!user.sees("Keys and pointer"));
}
