//! The line below the field, and the captions on it.

use egui::{Align, Frame, Layout, Rect, RichText, Ui, UiBuilder};
use prall::Skipped;
use prall_scene::SceneDimension;

use crate::arrangement::is_compact;
use crate::lesson::Whereabouts;
use crate::model::Run;
use crate::session::Session;
use crate::theme::{self, count, number, vector};

pub fn status<D: SceneDimension>(ui: &mut Ui, session: &Session<D>) {
    let run = &session.experiment.runs[session.focus()];
    let (description, is_compact) = (session.experiment.scene().description.as_ref(), is_compact(ui));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        ui.label(format!("Step {}", count(run.steps)));
        ui.label(format!("Time {}", number(run.time)));
        ui.label(format!("Bodies {}", count(run.world.len() as u64)));
        if let Some(pointer) = session.field.pointer.filter(|_| !is_compact) {
            ui.colored_label(theme::FAINT, format!("Pointer {}", vector(pointer, 2)));
        }
        if session.transport.is_behind {
            ui.add(
                egui::Label::new(RichText::new("Slower than the playback speed").color(theme::WARNING))
                    .truncate(),
            );
        }
        if let Some(description) = description.filter(|_| !is_compact) {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(description).color(theme::FAINT)).truncate());
            });
        }
    });
    if let Some(description) = description.filter(|_| is_compact) {
        ui.colored_label(theme::FAINT, description);
    }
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
            ui.label(match session.whereabouts(index) {
                Some(Whereabouts::Inside) => RichText::new(format!("{method}: the ball is inside")).heading(),
                Some(Whereabouts::InTheWall) => {
                    RichText::new(format!("{method}: the ball is in the wall")).heading()
                }
                Some(Whereabouts::Outside) => {
                    RichText::new(format!("{method}: the ball is outside")).heading().color(theme::ERROR)
                }
                None => RichText::new(format!("Method: {method}")).heading(),
            });
            if session.field.overlays.pair_tests {
                pair_tests(ui, run, session.experiment.excluding(index).report().skipped());
            }
            let report = run.world.report();
            for (amount, what) in [
                (report.too_fast(), "Too fast for this method, may tunnel"),
                (report.softened(), "Springs softened at the substep limit"),
                (report.stalls(), "Stalled at the work limit"),
                (report.squeezes(), "Squeezed"),
                (report.crushes(), "Crushed"),
                (report.runaways(), "Runaway bounces"),
                (report.strains(), "Joints that cannot be met"),
            ] {
                if amount > 0 {
                    ui.colored_label(theme::WARNING, format!("{what}: {}", count(amount)));
                }
            }
        },
    );
}

fn pair_tests<D: SceneDimension>(ui: &mut Ui, run: &Run<D>, excluded: Skipped) {
    let (report, n) = (run.world.report(), run.world.len() as u64);
    let all = n * n.saturating_sub(1) / 2;
    ui.label(format!("Pair tests: {}, against n(n-1)/2 = {}", count(report.pair_tests()), count(all)));
    let skipped = report.skipped();
    for (amount, what) in [
        (excluded.bodies_outside_view, "Bodies outside the view"),
        (excluded.bodies_beyond, "Bodies beyond the distance"),
        (excluded.bodies_in_unseen_rooms, "Bodies in unseen rooms"),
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
