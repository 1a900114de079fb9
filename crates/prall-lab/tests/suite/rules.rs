//! Sectors, rooms, portals, the viewer and exclusion.

use egui::{Color32, vec2};
use prall_lab::Lab;

use crate::user::User;

const BALL: Color32 = Color32::from_rgb(66, 133, 214);
const EXCLUDED: Color32 = Color32::from_rgb(176, 176, 176);

/// The viewer in the west room looks east, through the door, at two balls that meet in the first step.
const HOUSE: &str = r#"
    dimensions = 2
    dt = 1
    viewer = { position = [-5, 0], field_of_view = 1.5 }
    body = [
        { name = "a", shape = { type = "ball", radius = 0.5 }, position = [4, 0], velocity = [1, 0] },
        { name = "b", shape = { type = "ball", radius = 0.5 }, position = [6, 0], velocity = [-1, 0] },
    ]
    room = [
        { name = "west", shape = { type = "box", half_extents = [5, 5] }, position = [-5, 0] },
        { name = "east", shape = { type = "box", half_extents = [5, 5] }, position = [5, 0] },
    ]
    portal = [{ between = ["west", "east"], points = [[0, -2], [0, 2]] }]
"#;

/// Steps once from the start.
fn do_they_meet(user: &mut User) -> bool {
    user.clicks("Reset");
    user.clicks("Step");
    user.reads("Velocity") == "-1, 0"
}

#[test]
fn the_viewer_turns_and_what_it_leaves_behind_is_excluded() {
    let mut user = User::opens_text(HOUSE);
    user.clicks("Outside the view");
    assert!(do_they_meet(&mut user) && user.circles(EXCLUDED).is_empty());
    user.drags("Turn viewer 0", vec2(-100.0, 0.0));
    assert!(!do_they_meet(&mut user));
    assert_eq!(user.circles(EXCLUDED).len(), 2);
    assert!(user.sees("a, excluded"));
    user.clicks("Pair tests");
    assert!(user.sees("Bodies outside the view: 2"));
    user.slides("Field of view", 360.0);
    assert!(do_they_meet(&mut user));
}

#[test]
fn the_viewer_can_be_dragged_into_range() {
    let mut user = User::opens_text(HOUSE);
    user.clicks("Beyond a distance");
    user.slides("Distance", 4.0);
    assert!(!do_they_meet(&mut user));
    user.drags("Move viewer 0", user.spot("Move a") - user.spot("Move viewer 0") - vec2(0.0, 60.0));
    assert!(do_they_meet(&mut user));
}

#[test]
fn a_closed_portal_hides_its_room() {
    let mut user = User::opens_text(HOUSE);
    user.clicks("In unseen rooms");
    assert!(do_they_meet(&mut user) && user.painted("open").is_some());
    assert_eq!(user.reads("In room"), "east");
    for is_closed in [true, false] {
        user.clicks_at(user.spot("Open or close portal 0"));
        assert_eq!(user.painted("closed").is_some(), is_closed);
        assert_eq!(do_they_meet(&mut user), !is_closed);
    }
    user.clicks("Rooms");
    assert!(user.painted("west").is_none());
}

#[test]
fn limited_hit_tests_switch_off() {
    let third = r#"{ name = "c", shape = { type = "ball", radius = 0.5 }, position = [-8, 4] }, { name = "b", target = "c","#;
    let mut user = User::opens_text(&HOUSE.replace(r#"{ name = "b","#, third));
    assert!(!do_they_meet(&mut user));
    user.clicks("Limited hit tests");
    assert!(do_they_meet(&mut user));
    assert!(do_they_meet(&mut User::opens_text(&user.scene().to_toml())), "what is saved is what runs");
    user.clicks("Limited hit tests");
    assert!(!do_they_meet(&mut user));
}

#[test]
fn partial_checks_leave_slow_pairs_for_later() {
    let mut user = User::opens("exclusion");
    user.clicks("Outside the view");
    user.clicks("correct");
    user.clicks("Partial checks");
    user.slides("Share", 0.5);
    user.slides("Slower than", 20.0);
    let rules = user.scene().exclusion.clone().unwrap();
    assert_eq!((rules.share, rules.slower_than), (0.5, Some(20.0)));
    user.clicks("Run");
    user.harness.run_steps(2);
    for _ in 0..200 {
        if user.line("Slow pairs left for later").is_some() {
            return;
        }
        user.harness.step();
    }
    panic!("no pair was left for later");
}

#[test]
fn a_stated_grid_numbers_its_sectors_and_a_rule_brings_a_viewer() {
    let mut user = User::opens("bounce");
    user.clicks("Sectors and exclusion");
    user.clicks("Stated grid");
    assert!(user.is_on("Sectors"));
    let [first, last] = ["2", "6"].map(|number| user.painted(number).unwrap());
    assert!(first.x > last.x && first.y < last.y, "2 is at the top right, 6 at the bottom left");
    user.slides("Columns", 2.0);
    user.slides("Rows", 5.0);
    assert_eq!(user.reads("In sectors"), "2, 4");
    user.clicks("Sectors");
    assert!(user.painted("9").is_none());
    user.clicks("Outside the view");
    assert!(user.sees("Move viewer 0"));
}

#[test]
fn every_portal_of_the_shipped_scenes_opens_and_closes_in_mid_run() {
    let mut portals = 0;
    for name in Lab::scene_names().filter(|&name| name != "crowd") {
        let mut lab = Lab::default();
        lab.open(name);
        if lab.scene().portals.is_empty() {
            continue;
        }
        let mut user = User::opens(name);
        user.clicks_at(user.circles(BALL)[0]);
        for portal in (0..user.scene().portals.len()).flat_map(|portal| [portal; 2]) {
            user.clicks("Step");
            let followed = |user: &User| {
                (
                    user.texts()
                        .into_iter()
                        .find(|text| text.contains(", followed"))
                        .map(|text| text.replace(", excluded", "")),
                    user.reads("Position"),
                )
            };
            let (before, was_closed) = (followed(&user), user.scene().portals[portal].closed);
            user.clicks_at(user.spot(&format!("Open or close portal {portal}")));
            user.has_no_message();
            assert_eq!(
                (followed(&user), user.scene().portals[portal].closed),
                (before, !was_closed),
                "{name}"
            );
            portals += 1;
        }
        // Back passes through moments in which the bodies had other handles.
        user.clicks_at(user.spot("Open or close portal 0"));
        while !user.sees("Step 0") {
            user.clicks("Back");
            user.has_no_message();
        }
    }
    assert!(portals >= 14);
}

#[test]
fn the_lesson_shows_who_is_excluded_before_any_step() {
    let mut user = User::opens("exclusion");
    let mut counts = vec![user.circles(EXCLUDED).len()];
    user.clicks_at(user.spot("Open or close portal 0"));
    counts.push(user.circles(EXCLUDED).len());
    user.drags("Turn viewer 0", vec2(-100.0, 0.0));
    counts.push(user.circles(EXCLUDED).len());
    assert!(counts[0] > 50 && counts.is_sorted_by(|a, b| a < b), "{counts:?}");
    assert!(user.sees("Step 0") && user.line("Bodies outside the view").is_some());
}
