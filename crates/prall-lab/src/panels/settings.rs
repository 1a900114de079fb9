//! The left panel: method, contour, physics and overlays.

use egui::{Checkbox, CollapsingHeader, ComboBox, RichText, Ui};
use prall::glam::DVec3;
use prall::{Exclusion, Method, Vector};
use prall_scene::{Scene, SceneDimension, ShapeKind};

use super::{commands, level, log_slider, mixed_slider, rules, slider, switch};
use crate::arrangement::is_compact;
use crate::lesson::{Contour, Lesson};
use crate::model::{Material, numbers};
use crate::session::Session;
use crate::theme;

pub fn settings<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    let scene = session.experiment.scene();
    let (world, has_levels) = (&session.experiment.start().world, !scene.levels.is_empty());
    let has_rules = world.exclusion() != Exclusion::new()
        || world.viewers().next().is_some()
        || world.rooms().next().is_some();
    let has_contour = closed(scene).is_some() && !has_rules;
    let lesson = session.lesson;
    if is_compact(ui) {
        commands::playback_speed(ui, session);
    }
    let mut section = |title: &str, is_open: bool, show: fn(&mut Ui, &mut Session<D>)| {
        // A scene that wants it otherwise gets a header of its own, so the user's choice holds for the rest.
        let header = CollapsingHeader::new(RichText::new(title).size(14.5)).id_salt((title, is_open));
        header.default_open(is_open).show_unindented(ui, |ui| show(ui, session));
        ui.separator();
    };
    if has_levels {
        section("Layers", true, level::parts);
    }
    if lesson.is_none() {
        section("Test the level", true, level::probes);
    }
    section("Method", true, method);
    if lesson == Some(Lesson::TwoBodies) {
        section("Masses", true, masses);
    } else if has_contour {
        section("Contour", true, contour);
    }
    section("Physics", !has_rules, physics);
    section("Overlays", true, overlays);
    section("Sectors and exclusion", has_rules, rules::rules);
}

fn method<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    let current = session.experiment.start().world.method();
    let mut chosen = current;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for &method in Method::ALL {
            ui.selectable_value(&mut chosen, method, method.name());
        }
    });
    if chosen != current {
        session.edit(|scene| scene.method = chosen);
    }
    let explanation = match chosen {
        Method::Correct => "Moves a whole step, then goes back along the path by dtCorr = distError / vZ.",
        Method::Uncorrected => "Moves a whole step, and reflects the ball where it is, inside the wall.",
        Method::Spring => "Depth stretches a spring that pushes the two apart, so an impact takes time.",
        _ => "Finds each impact before it happens. Nothing tunnels and no time is lost.",
    };
    ui.label(RichText::new(explanation).color(theme::FAINT));

    let mut corrects = chosen == Method::Correct;
    let applies = corrects || chosen == Method::Uncorrected;
    let response = ui.add_enabled(applies, Checkbox::new(&mut corrects, "Position correction"));
    if response.on_disabled_hover_text("Switches between correct and uncorrected").changed() {
        session.edit(toggle_correction);
    }

    let mut rival = session.experiment.rival();
    ui.horizontal(|ui| {
        if let Some(on) =
            switch(ui, "Side by side", rival.is_some(), "Runs a second method from the same start")
        {
            rival = on.then_some(if chosen == Method::Predict { Method::Correct } else { Method::Predict });
        }
        if let Some(rival) = &mut rival {
            ComboBox::from_label("right").width(92.0).selected_text(rival.name()).show_ui(ui, |ui| {
                for &method in Method::ALL {
                    ui.selectable_value(rival, method, format!("{method} on the right"));
                }
            });
        }
    });
    if rival != session.experiment.rival() {
        let outcome = session.experiment.set_rival(rival);
        session.report(outcome);
    }
}

pub fn toggle_correction(scene: &mut Scene) {
    scene.method = if scene.method == Method::Correct { Method::Uncorrected } else { Method::Correct };
}

fn contour<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    if session.lesson == Some(Lesson::Bounce) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for contour in Contour::ALL {
                let is_chosen = session.experiment.scene().bodies[0].shape.kind == contour.shape();
                if ui.selectable_label(is_chosen, contour.title()).clicked() {
                    session.edit_start(|scene| {
                        let ball = Lesson::Bounce.scene().bodies.swap_remove(1);
                        scene.bodies[0].shape.kind = contour.shape();
                        (scene.bodies[1].position, scene.bodies[1].velocity) = (ball.position, ball.velocity);
                    });
                    session.field.fit(&session.experiment);
                }
            }
        });
    }
    let is_closed = closed(session.experiment.scene()) == Some(true);
    if switch(ui, "Closed", is_closed, "Whether a segment joins the last corner to the first (O)").is_some() {
        session.edit(toggle_closed);
    }
}

/// Of the scene's first contour.
fn closed(scene: &Scene) -> Option<bool> {
    scene.bodies.iter().find_map(|body| match body.shape.kind {
        ShapeKind::Contour { closed, .. } => Some(closed),
        _ => None,
    })
}

pub fn toggle_closed(scene: &mut Scene) {
    for body in &mut scene.bodies {
        if let ShapeKind::Contour { closed, .. } = &mut body.shape.kind {
            return *closed ^= true;
        }
    }
}

fn masses<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    for id in session.experiment.prominent().collect::<Vec<_>>() {
        let experiment = &session.experiment;
        let (label, mass) = (format!("Mass of {}", experiment.name(id)), experiment.start().world[id].mass());
        if let Some(mass) = log_slider(ui, &label, mass, 0.1..=100.0) {
            session.edit(|scene| scene.bodies[id.index()].mass = Some(mass));
        }
    }
}

fn physics<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    let (dt, gravity) =
        (session.experiment.scene().dt, session.experiment.start().world.gravity().to_3d().dot(session.down));
    for (label, material) in [("Restitution", Material::Restitution), ("Friction", Material::Friction)] {
        if let Some(value) =
            mixed_slider(ui, label, material.in_effect(session.experiment.start()), 0.0..=1.0)
        {
            session.edit(|scene| material.set(scene, value));
        }
    }
    // A level in pixels needs far more than one in metres.
    let strongest = 30.0 * 10_f64.powf((session.experiment.size() / 20.0).log10().floor().max(0.0));
    if let Some(value) = slider(ui, "Gravity", gravity, 0.0..=strongest) {
        let pull = D::Vector::from_3d(session.down * value + DVec3::ZERO);
        session.edit(|scene| scene.gravity = Some(numbers(pull)));
    }
    if let Some(value) = log_slider(ui, "Step length", dt, 0.001..=0.5) {
        session.edit(|scene| scene.dt = value);
    }
}

fn overlays<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    let overlays = &mut session.field.overlays;
    let mut switches = vec![
        (&mut overlays.spheres, "Spheres", theme::SPHERE, "Bounding spheres"),
        (&mut overlays.contacts, "Contacts", theme::CONTACT, "The last step's impacts, and lasting contacts"),
        (&mut overlays.aligned_boxes, "Aligned boxes", theme::ALIGNED, "Axis-aligned bounding boxes"),
        (
            &mut overlays.sectors,
            "Sectors",
            theme::SECTOR,
            "The grid and its numbers; bold for the selected body",
        ),
        (&mut overlays.oriented_boxes, "Oriented boxes", theme::ORIENTED, "Bounding boxes that turn along"),
        (&mut overlays.rooms, "Rooms", theme::ROOM, "Rooms and portals; those that a viewer sees are lit"),
        (&mut overlays.pair_tests, "Pair tests", theme::INK, "The last step's tests, beside n(n-1)/2"),
        (&mut overlays.trails, "Trails", theme::INK, "The path, with a dot for each step"),
        (&mut session.shows_plot, "Plot", theme::INK, "Energy and momentum over time"),
    ];
    if D::AXES == 3 {
        switches.push((&mut overlays.cutaway, "Cutaway", theme::INK, "Leaves out walls that block the view"));
        switches.push((&mut overlays.wireframe, "Wireframe", theme::INK, "Every triangle's edges"));
    }
    egui::Grid::new("overlays").min_col_width(116.0).show(ui, |ui| {
        for row in switches.chunks_mut(2) {
            for (on, label, colour, hint) in row {
                let colour = if **on { *colour } else { theme::INK };
                ui.checkbox(on, RichText::new(*label).color(colour)).on_hover_text(*hint);
            }
            ui.end_row();
        }
    });
}
