//! Edits: what they keep, what takes them back, and what their controls show.

use egui::vec2;

use crate::user::{FLOOR, User};

#[test]
fn back_undoes_every_kind_of_drag_for_reset_and_save_too() {
    let text = FLOOR.replace("dt = 0.1", "dt = 0.1\nviewer = { position = [-2, 3] }");
    for handle in ["Move ball", "Velocity of ball", "Corner 1 of floor", "Move viewer 0", "Turn viewer 0"] {
        let mut user = User::opens_text(&text);
        let (mut expected, place) = (user.scene().clone(), user.spot(handle));
        user.drags(handle, vec2(-30.0, -40.0));
        assert_ne!(*user.scene(), expected, "{handle}");
        if handle != "Move ball" {
            user.clicks("predict");
            expected.method = prall::Method::Predict;
        }
        user.clicks("Back");
        assert_eq!(*user.scene(), expected, "{handle}");
        assert!(user.spot(handle).distance(place) < 0.5, "{handle}");
        user.clicks("Reset");
        assert_eq!([user.reads("Position"), user.reads("Velocity")], ["0, 0.6", "3, -4"]);
    }
}

#[test]
fn a_mass_slider_lets_the_run_go_on() {
    let mut user = User::opens("two-bodies");
    user.clicks("Step");
    let before = user.reads_all("Position");
    user.slides("Mass of A", 2.0);
    assert!(user.sees("Step 1") && user.sees("total 17.5"));
    assert_eq!(user.reads_all("Position"), before);
}

#[test]
fn a_failed_edit_changes_nothing() {
    let mut user = User::opens("two-bodies");
    user.clicks("Step");
    let (scene, places) = (user.scene().clone(), user.reads_all("Position"));
    for (label, value) in [("Mass of A", -1.0), ("Friction", -1.0), ("Gravity", 1e300)] {
        user.slides(label, value);
        user.clicks("Dismiss");
        assert_eq!((user.scene(), &user.reads_all("Position")), (&scene, &places), "{label}");
    }
    user.clicks("Back");
    assert!(user.sees("Step 0"));
}

#[test]
fn the_material_sliders_show_what_pairs_get() {
    let dull_floor = FLOOR.replace(r#""floor","#, r#""floor", restitution = 0.5, friction = 0.25,"#);
    let user = User::opens_text(&dull_floor);
    assert_eq!(["Restitution", "Friction"].map(|label| user.slider(label)), ["0.5", "0.25"]);

    let mut user = User::opens("pool");
    assert_eq!(user.slider("Restitution"), "mixed");
    user.slides("Restitution", 0.5);
    assert_eq!(["Restitution", "Friction"].map(|label| user.slider(label)), ["0.5", "mixed"]);

    let mut user = User::opens_text(
        &FLOOR.replace(r#""floor","#, r#""floor", material = "rubber", combine = "product","#),
    );
    user.slides("Friction", 0.0);
    user.slides("Restitution", 0.5);
    user.clicks("Step");
    assert_eq!([user.slider("Restitution"), user.reads("Velocity")], ["0.5", "3, 2"]);
}

#[test]
fn the_friction_slider_overrules_ice_and_parts() {
    let ice = r#"{ type = "compound", parts = [{ shape = { type = "box", half_extents = [3, 1] }, position = [0, -1], material = "ice" }] }, motion = "fixed""#;
    let mut user =
        User::opens_text(&FLOOR.replace(r#"{ type = "contour", points = [[-3, 0], [3, 0], [3, 4]] }"#, ice));
    assert_eq!(user.slider("Friction"), "mixed");
    user.slides("Restitution", 0.5);
    user.slides("Friction", 0.1);
    user.clicks("Step");
    assert_eq!([user.slider("Friction"), user.reads("Velocity")], ["0.1", "2.4, 2"]);
}
