//! Screens of other sizes and densities.

use egui::{Rect, Shape, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use prall_lab::Lab;

use crate::user::User;

fn opens(scene: &str, size: Vec2, pixel_ratio: f32) -> User {
    let mut lab = Lab::default();
    lab.open(scene);
    User::at_screen(lab, size, pixel_ratio)
}

/// The texts that run past the side of their panel or of the window.
fn cut_texts(user: &User) -> Vec<String> {
    let window = user.harness.ctx.content_rect();
    let cut = user.harness.output().shapes.iter().filter_map(|clipped| {
        let (Shape::Text(text), room) = (&clipped.shape, clipped.clip_rect.intersect(window)) else {
            return None;
        };
        let rect = text.visual_bounding_rect();
        let is_cut = rect.left() < room.left() - 1.0 || rect.right() > room.right() + 1.0;
        (is_cut && rect.is_positive()).then(|| text.galley.text().to_owned())
    });
    cut.collect()
}

fn field(user: &User) -> Rect {
    user.harness.get_by_label("Field").rect()
}

#[test]
fn no_text_is_cut_at_the_widths_of_phones_and_small_screens() {
    for size in [vec2(360.0, 740.0), vec2(740.0, 360.0), vec2(1024.0, 768.0)] {
        for lesson in ["bounce", "two-bodies", "exclusion"] {
            let mut user = opens(lesson, size, 1.0);
            user.seeks_impact();
            assert!(field(&user).size().min_elem() >= 230.0, "{lesson} at {size}: {}", field(&user));
            user.clicks("Side by side");
            user.seeks_impact();
            let tabs = if user.sees("Settings") { &["Impact", "Plots", "Help"][..] } else { &["Help"] };
            assert_eq!(cut_texts(&user), [""; 0], "{lesson} at {size}");
            for tab in tabs {
                user.clicks(tab);
                assert_eq!(cut_texts(&user), [""; 0], "{lesson} at {size}, {tab}");
            }
        }
    }
}

#[test]
fn a_phone_reaches_the_lessons_and_the_figures() {
    let mut user = opens("bounce", vec2(360.0, 740.0), 1.0);
    user.clicks("Scenes");
    user.clicks("Two bodies");
    user.seeks_impact();
    user.clicks("Impact");
    assert_eq!(user.reads("Found by"), "method correct");
}

#[test]
fn the_text_can_be_made_larger_for_a_projector() {
    let mut user = opens("bounce", vec2(1920.0, 1080.0), 1.0);
    user.clicks("Text size");
    user.clicks("150 %");
    assert_eq!((user.harness.ctx.pixels_per_point(), cut_texts(&user)), (1.5, Vec::new()));
}

#[test]
fn a_pixel_ratio_of_two_doubles_the_picture_and_moves_nothing() {
    let [single, double] = [1.0, 2.0].map(|ratio| {
        let mut user = opens("bounce", vec2(1100.0, 700.0), ratio);
        user.drags("Move ball", vec2(80.0, -40.0));
        let position = user.scene().bodies[1].position.clone().unwrap();
        (position, opens("pool", vec2(1100.0, 700.0), ratio).picture.0.take().len() as f64)
    });
    assert!(
        (0..2).all(|axis| (single.0[axis] - double.0[axis]).abs() < 0.05) && single.0[0] > 0.0,
        "{single:?}, {double:?}"
    );
    assert!((double.1 / single.1 - 4.0).abs() < 0.1, "{single:?}, {double:?}");
}
