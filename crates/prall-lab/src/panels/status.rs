//! The line below the field, and the captions on it.

use egui::{Align, Frame, Layout, Rect, RichText, Ui, UiBuilder};
use prall_scene::SceneDimension;

use crate::model::Run;
use crate::session::Session;
use crate::theme::{self, count, number, vector};

pub fn status<D: SceneDimension>(ui: &mut Ui, session: &Session<D>) {
    let run = &session.experiment.runs[session.focus()];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        ui.label(format!("Step {}", count(run.steps)));
        ui.label(format!("Time {}", number(run.time)));
        ui.label(format!("Bodies {}", count(run.world.len() as u64)));
        if let Some(pointer) = session.field.pointer {
            ui.colored_label(theme::FAINT, format!("Pointer {}", vector(pointer, 2)));
        }
        if session.transport.is_behind {
            ui.colored_label(theme::WARNING, "Slower than the playback speed");
        }
        if let Some(description) = &session.experiment.scene().description {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(description).color(theme::FAINT)).truncate());
            });
        }
    });
}

/// The method, the verdict and the counts, over the corner of a pane.
pub fn caption<D: SceneDimension>(ui: &mut Ui, pane: Rect, session: &Session<D>, index: usize) {
    let run = &session.experiment.runs[index];
    let mut ui = ui.new_child(UiBuilder::new().id_salt(("caption", index)).max_rect(pane.shrink(4.0)));
    Frame::NONE.fill(theme::PAPER.gamma_multiply(0.88)).corner_radius(4).inner_margin(5).show(
        &mut ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let method = run.world.method();
            ui.label(match session.is_ball_inside(index) {
                Some(true) => RichText::new(format!("{method}: the ball is inside")).heading(),
                Some(false) => {
                    RichText::new(format!("{method}: the ball is outside")).heading().color(theme::ERROR)
                }
                None => RichText::new(format!("Method: {method}")).heading(),
            });
            if session.field.overlays.pair_tests {
                pair_tests(ui, run);
            }
            let report = run.world.report();
            for (amount, what) in [
                (report.too_fast(), "Too fast for this method, may tunnel"),
                (report.softened(), "Springs softened at the substep limit"),
                (report.stalls(), "Stalled at the work limit"),
                (report.squeezes(), "Squeezed"),
                (report.crushes(), "Crushed"),
                (report.runaways(), "Runaway bounces"),
            ] {
                if amount > 0 {
                    ui.colored_label(theme::WARNING, format!("{what}: {}", count(amount)));
                }
            }
        },
    );
}

fn pair_tests<D: SceneDimension>(ui: &mut Ui, run: &Run<D>) {
    let (report, n) = (run.world.report(), run.world.len() as u64);
    let all = n * n.saturating_sub(1) / 2;
    ui.label(format!("Pair tests: {}, against n(n-1)/2 = {}", count(report.pair_tests()), count(all)));
    let skipped = report.skipped();
    for (amount, what) in [
        (skipped.bodies_outside_view, "Bodies outside the view"),
        (skipped.bodies_beyond, "Bodies beyond the distance"),
        (skipped.bodies_in_unseen_rooms, "Bodies in unseen rooms"),
        (skipped.slow_pairs, "Slow pairs left for later"),
        (skipped.off_target_pairs, "Pairs off target"),
        (skipped.unseen_by_shooter_pairs, "Pairs unseen by the shooter"),
        (skipped.repeated_pairs, "Pairs that just bounced"),
    ] {
        if amount > 0 {
            ui.colored_label(theme::FAINT, format!("{what}: {}", count(amount)));
        }
    }
}
