//! What stands around the scene: caption, grid, scales and legend.

use prall::glam::{DVec2, DVec3};

use super::font;
use super::panel::Mark;
use super::theme::{self, Colour};
use super::view::View;
use crate::text::{self, Plain};

const MARGIN: f64 = 20.0;
const SMALL: f64 = 12.0;
/// The least distance between two lines of the grid, in pixels.
const TICK_SPACING: f64 = 55.0;

pub struct Caption {
    pub title: String,
    pub details: String,
}

pub enum Symbol {
    Line,
    Dot,
    Ring,
}

impl Caption {
    pub fn marks(&self, view: &View) -> [Mark; 2] {
        let width = view.panel_size.x - 2.0 * MARGIN;
        // The title leaves room for an animation's clock.
        [
            (&self.title, 30.0, 18.0, theme::INK, width - 110.0),
            (&self.details, 51.0, 13.0, theme::LABEL, width),
        ]
        .map(|(text, y, size, colour, width)| Mark::Text {
            at: DVec2::new(MARGIN, y),
            anchor: 0.0,
            size,
            colour,
            text: fitted(text, size, width),
        })
    }
}

fn fitted(text: &str, size: f64, width: f64) -> String {
    let text = Plain(text).to_string();
    if font::width(&text, size) <= width {
        return text;
    }
    text.chars().take((width / (font::ADVANCE * size)) as usize - 1).chain(['…']).collect()
}

pub fn clock(view: &View, time: f64, interval: f64) -> Mark {
    let decimals = (-interval.log10()).ceil().clamp(0.0, 9.0) as usize;
    let at = DVec2::new(view.panel_size.x - MARGIN, 30.0);
    Mark::Text { at, anchor: 1.0, size: 14.0, colour: theme::INK, text: format!("t = {time:.decimals$}") }
}

pub fn legend(view: &View, entries: &[(Symbol, Colour, String)]) -> Vec<Mark> {
    let mut at = DVec2::new(MARGIN, view.panel_size.y - 14.0);
    let mut marks = Vec::new();
    for &(ref symbol, colour, ref text) in entries {
        let centre = at + DVec2::new(7.0, -4.0);
        marks.push(match symbol {
            Symbol::Line => Mark::Lines {
                lines: vec![vec![centre - DVec2::X * 7.0, centre + DVec2::X * 7.0]],
                width: 2.0,
                colour,
            },
            Symbol::Dot => Mark::Disc { centre, radius: 2.5, fill: Some(colour), rim: None },
            Symbol::Ring => Mark::Disc { centre, radius: 4.5, fill: None, rim: Some((1.5, colour)) },
        });
        marks.push(label(at + DVec2::X * 19.0, 0.0, text.clone()));
        at.x += 34.0 + font::width(text, SMALL);
    }
    marks
}

/// The grid and its numbers: over the whole region in 2D, on the floor and the far walls of its box in 3D.
pub fn axes(view: &View) -> Vec<Mark> {
    let (min, max) = (view.region.min, view.region.max);
    let with = |mut point: DVec3, axis: usize, value: f64| {
        point[axis] = value;
        point
    };
    let line = |points: &[DVec3]| points.iter().map(|&point| view.project(point)).collect::<Vec<_>>();
    let axes = if view.is_flat { 2 } else { 3 };
    let (mut grid, mut frame, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    for axis in 0..axes {
        // Across the far faces that meet at the least corner.
        let across = |value: f64| {
            let base = with(min, axis, value);
            (0..axes)
                .filter(move |&other| other != axis)
                .map(move |other| line(&[base, with(base, other, max[other])]))
        };
        frame.extend(across(min[axis]).chain(across(max[axis])));
        let (edge, offset, anchor) = match (view.is_flat, axis) {
            (true, 0) if view.project(min).y < view.project(max).y => (max, DVec2::new(0.0, 17.0), 0.5),
            (true, 0) => (min, DVec2::new(0.0, 17.0), 0.5),
            (true, _) => (min, DVec2::new(-7.0, 4.0), 1.0),
            (false, 0) => (with(min, 2, max.z), DVec2::new(-6.0, 17.0), 0.5),
            (false, 1) => (with(min, 2, max.z), DVec2::new(-7.0, 4.0), 1.0),
            (false, _) => (with(min, 0, max.x), DVec2::new(10.0, 10.0), 0.0),
        };
        let pixels = view.project(min).distance(view.project(with(min, axis, max[axis])));
        let ticks = ticks(
            min[axis],
            max[axis],
            if view.is_flat { view.scale } else { pixels / (max[axis] - min[axis]) },
            axis == 0,
        );
        for (index, (value, text)) in ticks.iter().enumerate() {
            grid.extend(across(*value));
            let is_named = !view.is_flat && index == ticks.len() / 2;
            let text = if is_named { format!("{}={text}", ["x", "y", "z"][axis]) } else { text.clone() };
            labels.push(label(view.project(with(edge, axis, *value)) + offset, anchor, text));
        }
    }
    let lines = [(grid, theme::GRID), (frame, theme::FRAME)].map(|(lines, colour)| Mark::Lines {
        lines,
        width: 1.0,
        colour,
    });
    lines.into_iter().chain(labels).collect()
}

/// Multiples of 1, 2 or 5 times a power of ten, with their labels.
fn ticks(min: f64, max: f64, pixels_per_unit: f64, are_side_by_side: bool) -> Vec<(f64, String)> {
    let least = TICK_SPACING / pixels_per_unit;
    let power = 10_f64.powf(least.log10().floor());
    let with_step = |step: f64| -> Vec<_> {
        let values = (0..40).map(|index| ((min / step).ceil() + f64::from(index)) * step);
        values.take_while(|&value| value <= max).map(|value| (value, text::rounded(value, 13))).collect()
    };
    let fits = |&step: &f64| {
        let has_room = |(_, text): &(f64, String)| font::width(text, SMALL) + 10.0 < step * pixels_per_unit;
        step >= least && (!are_side_by_side || with_step(step).iter().all(has_room))
    };
    [1.0, 2.0, 5.0, 10.0, 20.0, 50.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(fits)
        .map(with_step)
        .unwrap_or_default()
}

fn label(at: DVec2, anchor: f64, text: String) -> Mark {
    Mark::Text { at, anchor, size: SMALL, colour: theme::LABEL, text }
}
