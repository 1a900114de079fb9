//! The right panel: the last impact, and the bodies that are followed.

use egui::{Color32, Grid, RichText, Ui};
use prall::{BodyId, Correction, Method, Site, Vector};
use prall_scene::SceneDimension;

use super::diagram::diagram;
use crate::field::own_colour;
use crate::model::{Experiment, Hit, Run};
use crate::session::Session;
use crate::theme::{self, number, vector};

/// More of the importers' warnings than this would bury the rest.
const WARNINGS: usize = 8;

pub fn inspector<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.heading("Last impact");
        if session.experiment.rival().is_some() {
            ui.selectable_value(&mut session.field.focus, 0, "Left");
            ui.selectable_value(&mut session.field.focus, 1, "Right");
        }
    });
    let experiment = &session.experiment;
    let run = &experiment.runs[session.focus()];
    diagram(ui, run.shown.as_ref(), run.shown.is_some_and(|hit| experiment.figure(hit.other).ball.is_some()));
    if let Some(hit) = &run.shown {
        figures(ui, experiment, run, hit);
    }
    for id in experiment.prominent() {
        ui.separator();
        body(ui, experiment, session.focus(), id);
    }
    if experiment.prominent().next().is_none() {
        ui.separator();
        ui.label(RichText::new("Click a moving body to follow it.").color(theme::FAINT));
    }
    let warnings = &experiment.start().warnings;
    for warning in warnings.iter().take(WARNINGS) {
        ui.colored_label(theme::WARNING, warning);
    }
    if warnings.len() > WARNINGS {
        ui.colored_label(theme::WARNING, format!("and {} more warnings", warnings.len() - WARNINGS));
    }
}

fn figures<D: SceneDimension>(ui: &mut Ui, experiment: &Experiment<D>, run: &Run<D>, hit: &Hit<D>) {
    let [arriving, leaving] = hit.legs();
    let both = |before: f64, after: f64| format!("{} in, {} out", number(before), number(after));
    let [depth, speed, time_back] = match (hit.correction, hit.method) {
        (Some(Correction { depth, central_speed, time_back, .. }), method) => {
            let is_cut_short = method == Method::Correct && time_back * central_speed < depth * (1.0 - 1e-9);
            let note = if is_cut_short { " (cut short)" } else { "" };
            [number(depth), number(central_speed), number(time_back) + note]
        }
        (None, Method::Predict) => ["0 (predicted)", "not used", "0 (predicted)"].map(str::to_owned),
        (None, _) => ["not used"; 3].map(str::to_owned),
    };
    let mut step = hit.step.to_string();
    if hit.step == run.steps && run.hits.len() > 1 {
        step += &format!(", impact {} of {}", run.seen, theme::count(run.hits.len() as u64));
    }
    let site = if hit.site == Site::Convex { "convex" } else { "concave" };
    table(
        ui,
        "impact",
        [
            ("Angle of incidence", format!("{:.1}°", arriving.angle().to_degrees()), theme::INCIDENCE),
            ("Angle of reflection", format!("{:.1}°", leaving.angle().to_degrees()), theme::REFLECTION),
            ("Normal", vector(hit.normal, D::AXES), theme::NORMAL),
            ("Central speed", both(arriving.central, leaving.central), theme::INK),
            ("Tangential speed", both(arriving.tangential, leaving.tangential), theme::INK),
            ("Site", site.to_owned(), theme::INK),
            ("distError", depth, theme::INK),
            ("vZ at that depth", speed, theme::INK),
            ("dtCorr", time_back, theme::INK),
            ("Found by", format!("method {}", hit.method), theme::FAINT),
            ("Body", experiment.name(hit.body).to_owned(), theme::FAINT),
            ("Against", format!("{}, part {}", experiment.name(hit.other), hit.part), theme::FAINT),
            ("Point", vector(hit.point, D::AXES), theme::FAINT),
            ("At time", number(hit.time), theme::FAINT),
            ("In step", step, theme::FAINT),
        ],
    );
}

fn body<D: SceneDimension>(ui: &mut Ui, experiment: &Experiment<D>, run: usize, id: BodyId) {
    let world = &experiment.runs[run].world;
    let state = &world[id];
    let notes = [
        (experiment.selected() == Some(id), ", followed"),
        (state.is_asleep(), ", asleep"),
        (experiment.excluding(run).is_excluded(id), ", excluded"),
    ];
    let notes: String = notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
    let colour = own_colour(experiment, id).lerp_to_gamma(Color32::BLACK, 0.25);
    ui.label(RichText::new(format!("{}{notes}", experiment.name(id))).heading().color(colour));

    let mut rows = vec![
        ("Position", vector(state.position().to_3d(), D::AXES)),
        ("Velocity", vector(state.velocity().to_3d(), D::AXES)),
    ];
    if let Some(radius) = experiment.figure(id).ball {
        let diameters = state.velocity().length() * experiment.scene().dt / (2.0 * radius);
        rows.push(("Diameters per step", number(diameters)));
    }
    if let Some(sectors) = world.stated_sectors().and_then(|_| world.sectors_of(id).ok()) {
        rows.push((
            "In sectors",
            sectors.iter().take(8).map(usize::to_string).collect::<Vec<_>>().join(", "),
        ));
    }
    if let Some(room) = world.room_of(id) {
        rows.push(("In room", experiment.start().room_name(room).to_owned()));
    }
    table(ui, ("body", id.index()), rows.into_iter().map(|(name, value)| (name, value, theme::INK)));
}

fn table(
    ui: &mut Ui,
    id: impl egui::AsIdSalt,
    rows: impl IntoIterator<Item = (&'static str, String, Color32)>,
) {
    Grid::new(id).num_columns(2).min_col_width(112.0).min_row_height(15.0).spacing([6.0, 3.0]).show(
        ui,
        |ui| {
            for (name, value, colour) in rows {
                let name = ui.colored_label(colour, name);
                ui.add(egui::Label::new(RichText::new(value).color(colour)).truncate()).labelled_by(name.id);
                ui.end_row();
            }
        },
    );
}
