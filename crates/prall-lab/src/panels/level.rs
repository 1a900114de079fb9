//! Which parts of a level are taken, and balls to test it with.

use egui::{Label, RichText, ScrollArea, Ui};
use prall_scene::SceneDimension;
use prall_scene::import::Format;

use super::switch;
use crate::session::Session;
use crate::theme;

/// The list ends after this many names. Layers come first.
const NAMES: usize = 200;

pub fn parts<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    for index in 0..session.experiment.scene().levels.len() {
        ui.push_id(index, |ui| parts_of(ui, session, index));
    }
}

fn parts_of<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>, index: usize) {
    let (old, added) = (&session.experiment.scene().levels[index], &session.experiment.start().levels[index]);
    let mut new = old.clone();
    ui.label(RichText::new(&old.path).color(theme::FAINT));
    match added.format {
        Format::Tiled | Format::Ldtk => {
            new.cells = switch(ui, "Solid cells", old.cells, "Tiles without collision shapes are solid")
                .unwrap_or(old.cells);
        }
        Format::Svg => {
            new.solid =
                switch(ui, "Fill outlines", old.solid, "Closed outlines are solid").unwrap_or(old.solid)
        }
        _ => {}
    }
    let others = added.names.iter().chain(&old.only).chain(&old.except);
    let mut names = Vec::new();
    for name in added.groups.iter().chain(others) {
        if names.len() <= NAMES && !names.contains(&name) {
            names.push(name);
        }
    }
    ScrollArea::vertical().max_height(170.0).auto_shrink([false, true]).show(ui, |ui| {
        for &name in names.iter().take(NAMES) {
            ui.horizontal(|ui| {
                for (word, list) in [("Only", &mut new.only), ("Except", &mut new.except)] {
                    let is_listed = list.contains(name);
                    let response = ui.selectable_label(is_listed, word);
                    response.widget_info(|| {
                        egui::WidgetInfo::selected(
                            egui::Role::Button,
                            true,
                            is_listed,
                            format!("{word} {name}"),
                        )
                    });
                    match (response.clicked(), is_listed) {
                        (true, true) => list.retain(|other| other != name),
                        (true, false) => list.push(name.clone()),
                        _ => {}
                    }
                }
                ui.add(Label::new(name).truncate());
            });
        }
        if names.len() > NAMES {
            ui.label(RichText::new("and more, which a scene file can name").color(theme::FAINT));
        }
    });
    if new != *old {
        session.edit_start(|scene| scene.levels[index] = new);
    }
}

/// Bare geometry has nothing that moves.
pub fn probes<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    ui.horizontal(|ui| {
        for (count, label, hint) in [
            (1, "Add a ball", "Inside the level, near the middle of the view"),
            (100, "Add 100 balls", "Wherever there is room inside the level"),
        ] {
            if ui.button(label).on_hover_text(hint).clicked() {
                let outcome = add(session, count);
                session.transport.pause();
                session.report(outcome);
            }
        }
    });
}

fn add<D: SceneDimension>(session: &mut Session<D>, count: usize) -> Result<(), crate::model::Error> {
    let experiment = &mut session.experiment;
    let (balls, first) =
        (experiment.probes(count, session.field.camera.target)?, experiment.scene().bodies.len());
    experiment.edit_start(|scene| scene.bodies.extend(balls))?;
    experiment.select(experiment.start().ids().get(first).copied().filter(|_| count == 1));
    Ok(())
}
