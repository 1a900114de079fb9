//! A switch for the grid of sectors and for each rule of exclusion.

use std::f64::consts::FRAC_PI_2;

use egui::{Checkbox, Ui};
use prall::Vector;
use prall_scene::{ExclusionSpec, OneOrMany, SceneDimension, SectorsSpec, ViewerSpec};

use super::{slider, switch};
use crate::model::{numbers, viewers};
use crate::session::Session;

pub fn rules<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    sectors(ui, session);
    exclusion(ui, session);
    let hint = "A homing projectile meets only its target, an aimed one only what its shooter sees";
    if let Some(on) = switch(ui, "Limited hit tests", session.experiment.limits_hits(), hint) {
        let outcome = session.experiment.set_limits_hits(on);
        session.report(outcome);
    }
    ui.add_enabled(false, Checkbox::new(&mut true, "Skip pairs that just bounced"))
        .on_disabled_hover_text("Always on, since it changes no result");
}

fn sectors<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    let (stated, bounds) =
        (session.experiment.start().world.stated_sectors().is_some(), session.experiment.bounds);
    if let Some(on) = switch(ui, "Stated grid", stated, "Off: the engine chooses. Results are the same") {
        let mut grid = SectorsSpec::default();
        [grid.min, grid.max] = [bounds.min, bounds.max].map(|corner| numbers(D::Vector::from_3d(corner)));
        grid.counts = vec![3; D::AXES];
        session.field.overlays.sectors |= on;
        session.edit(|scene| scene.sectors = on.then_some(grid));
    }
    let Some(grid) = session.experiment.start().world.stated_sectors() else { return };
    let axes: &[_] = match (D::AXES, grid.is_terrain()) {
        (2, _) => &[("Columns", 0), ("Rows", 1)],
        (_, true) => &[("Columns", 0), ("Rows", 2)],
        _ => &[("Columns", 0), ("Layers", 1), ("Rows", 2)],
    };
    for (place, &(label, axis)) in axes.iter().enumerate() {
        if let Some(count) = slider(ui, label, grid.counts()[axis] as f64, 1.0..=32.0) {
            session.edit(|scene| {
                scene.sectors.iter_mut().for_each(|grid| grid.counts[place] = count.round() as u32)
            });
        }
    }
}

fn exclusion<D: SceneDimension>(ui: &mut Ui, session: &mut Session<D>) {
    // From the world, since a snapshot's scene has no keys.
    let (world, size) = (&session.experiment.start().world, session.experiment.size());
    let (rules, mut old) = (world.exclusion(), ExclusionSpec::default());
    (old.outside_view, old.unseen_rooms, old.share) = (rules.outside_view, rules.unseen_rooms, rules.share);
    [old.beyond, old.slower_than] =
        [rules.beyond, rules.slower_than].map(|limit| limit.is_finite().then_some(limit));
    let mut new = old.clone();

    let hint = "Skips moving bodies that no viewer has in view";
    new.outside_view = switch(ui, "Outside the view", old.outside_view, hint).unwrap_or(old.outside_view);
    let field = world.viewers().next().map(|(_, viewer)| viewer.field_of_view);
    let field = field.and_then(|field| slider(ui, "Field of view", field.to_degrees(), 1.0..=360.0));

    if let Some(on) =
        switch(ui, "Beyond a distance", old.beyond.is_some(), "Skips those far from every viewer")
    {
        new.beyond = on.then_some(size / 4.0);
    }
    if let Some(distance) = new.beyond {
        new.beyond = slider(ui, "Distance", distance, 0.0..=size).or(new.beyond);
    }
    let hint = "Skips those in rooms that no viewer sees through open portals";
    new.unseen_rooms = switch(ui, "In unseen rooms", old.unseen_rooms, hint).unwrap_or(old.unseen_rooms);

    let hint = "Checks only a share of the slow pairs in each step. Under predict it changes nothing";
    if let Some(on) = switch(ui, "Partial checks", old.share < 1.0, hint) {
        (new.share, new.slower_than) = if on { (0.25, Some(size / 10.0)) } else { (1.0, None) };
    }
    if new.share < 1.0 {
        new.share = slider(ui, "Share", new.share, 0.1..=0.9).unwrap_or(new.share);
        let speed = new.slower_than.unwrap_or(f64::INFINITY);
        new.slower_than = slider(ui, "Slower than", speed, 0.0..=size).or(new.slower_than);
    }

    if let Some(degrees) = field {
        session.edit(|scene| {
            viewers(scene).iter_mut().for_each(|viewer| viewer.field_of_view = degrees.to_radians())
        });
    }
    if new != old {
        let mut viewer = ViewerSpec::default();
        viewer.position = numbers(D::Vector::from_3d(session.experiment.bounds.centre()));
        viewer.field_of_view = FRAC_PI_2;
        session.edit(|scene| {
            if viewers(scene).is_empty() && (new.outside_view || new.unseen_rooms || new.beyond.is_some()) {
                scene.viewers = Some(OneOrMany::One(viewer));
            }
            scene.exclusion = (new != ExclusionSpec::default()).then_some(new);
        });
    }
}
