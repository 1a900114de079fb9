//! What explains the motion: trails and the three balls.

use egui::{Align2, Color32, Shape, Stroke, vec2};
use prall::Vector;
use prall_scene::SceneDimension;
use prall_scene::drawing::placement;

use super::Pane;
use super::bodies::own_colour;
use super::pen::{Pen, dashed_circle};
use crate::model::Hit;
use crate::theme;

/// A dot ends each step.
pub fn paint_trails<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>) {
    for (&id, trail) in &pane.experiment.records[pane.index].trails {
        let colour = own_colour(pane.experiment, id);
        for (age, (newer, older)) in trail.iter().rev().zip(trail.iter().rev().skip(1)).enumerate() {
            let colour = colour.gamma_multiply((0.8 - age as f32 / 200.0).max(0.0));
            pen.line([older.centre, newer.centre], Stroke::new(1.2, colour));
            if older.ends_step {
                pen.dot(older.centre, 2.0, colour);
            }
        }
    }
}

pub fn paint_three_balls<D: SceneDimension>(pen: &mut Pen, pane: Pane<D>, hit: &Hit<D>) {
    let figure = pane.experiment.figure(hit.body);
    let moment = hit.moment(figure.shape.centre_of_mass().to_3d());
    pen.fill(figure, moment, theme::COLLISION);
    let overshoot = hit.overshoot();
    if let Some(place) = overshoot {
        pen.dashed_outline(figure, place, Stroke::new(1.2, theme::FAINT));
    }
    pen.outline(figure, placement(&hit.poses[0]), Stroke::new(1.8, theme::BEFORE));
    if let Some(pose) = hit.following {
        pen.outline(figure, placement(&pose), Stroke::new(1.8, theme::FOLLOWING));
    }
    let length = (2.6 * hit.centre.distance(hit.point)).max(30.0 / pen.lens.scale(hit.point));
    pen.arrow(hit.point, hit.point + hit.normal * length, Stroke::new(1.5, theme::NORMAL));

    let entries =
        [("before", theme::BEFORE), ("collision", theme::COLLISION), ("following step", theme::FOLLOWING)];
    paint_legend(pen, entries.into_iter().chain(overshoot.map(|_| ("uncorrected", theme::FAINT))));
}

fn paint_legend(pen: &mut Pen, entries: impl Iterator<Item = (&'static str, Color32)>) {
    /// In points: the most that a letter takes, a line's height, and what a symbol and the gap after it take.
    const LETTER: f32 = 6.6;
    const LINE: f32 = 18.0;
    const SYMBOL: f32 = 28.0;
    let (rect, entries): (_, Vec<_>) = (pen.lens.rect, entries.collect());
    let width: f32 = entries.iter().map(|(text, _)| text.len() as f32 * LETTER + SYMBOL).sum();
    let is_column = width > rect.width();
    let rise = if is_column { LINE * (entries.len() - 1) as f32 } else { 0.0 };
    let mut at = rect.left_bottom() + vec2(16.0, -15.0 - rise);
    for (text, colour) in entries {
        pen.add(match colour {
            theme::COLLISION => Shape::circle_filled(at, 6.5, colour),
            theme::FAINT => dashed_circle(at, 6.0, Stroke::new(1.2, colour)),
            _ => Shape::circle_stroke(at, 6.0, Stroke::new(1.6, colour)),
        });
        let right = pen.text(at + vec2(11.0, 0.0), Align2::LEFT_CENTER, text, theme::INK).right();
        if is_column { at.y += LINE } else { at.x = right + 17.0 }
    }
}
