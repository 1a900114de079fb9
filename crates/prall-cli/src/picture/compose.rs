//! Putting a recording's picture together.

use std::io::Write;
use std::path::Path;

use prall::glam::{DVec2, DVec3};
use prall::{Dimension, Motion, Site, World};

use super::cast::{Cast, trail_colour};
use super::furniture::{self, Caption, Symbol};
use super::paint::Painter;
use super::panel::{Mark, Panel};
use super::recording::Frame;
use super::theme::{self, Colour};
use super::trail::{Blow, Trail};
use super::view::View;
use super::{Recording, animation, clip};
use crate::failure::Result;
use crate::output::Output;
use crate::text::{self, count};

/// The largest sizes in pixels.
const STILL: DVec2 = DVec2::new(1100.0, 860.0);
const ANIMATED: DVec2 = DVec2::new(800.0, 680.0);

/// The share of the view that paths may cover before they are a blot, in a still picture and in a frame.
const STILL_INK: f64 = 0.09;
const TAIL_INK: f64 = 0.01;
/// Only this many impacts are marked: the hardest.
const BLOWS: usize = 300;
/// In an animation, a path shows for this many frames.
const TAIL: usize = 12;
/// More moving bodies than this are a crowd.
const CROWD: usize = 100;

/// Something to point out, on top of all else.
pub struct Highlight {
    label: &'static str,
    colour: Colour,
    pub lines: Vec<Vec<DVec3>>,
    pub faces: Vec<[DVec3; 3]>,
    pub rings: Vec<DVec3>,
}

impl Highlight {
    pub fn new(label: &'static str, colour: Colour) -> Self {
        Self { label, colour, lines: Vec::new(), faces: Vec::new(), rings: Vec::new() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.faces.is_empty() && self.rings.is_empty()
    }

    fn paint(&self, painter: &mut Painter) {
        painter.area(self.faces.iter().copied(), self.colour.faded(0.6));
        let segments = self.lines.iter().flat_map(|line| line.windows(2).map(|pair| [pair[0], pair[1]]));
        painter.segments(segments, 1.6, self.colour);
        let radius = if self.rings.len() > 30 { 4.0 } else { 10.0 };
        self.rings.iter().for_each(|&centre| painter.spot(centre, radius, None, Some((1.8, self.colour))));
    }
}

impl<D: Dimension> Recording<D> {
    /// Writes the picture, given the world as the run left it.
    pub fn save(&self, world: &World<D>, caption: &Caption, path: &Path) -> Result {
        if self.moving.len() < self.moving_count {
            text::warn(&format!(
                "the picture shows the first {} of {}",
                self.moving.len(),
                count(self.moving_count, "moving body")
            ));
        }
        let view = |most| View::new(self.subject(world), D::AXES == 2, self.y_down, most);
        if self.frames.len() > 1 {
            self.animate(world, &view(ANIMATED), caption, path)
        } else {
            self.still(world, &view(STILL), caption).save(path)
        }
    }

    /// The paths and impacts, and the bodies where they ended.
    pub(super) fn still(&self, world: &World<D>, view: &View, caption: &Caption) -> Panel {
        let (start, mut painter, mut legend) = (self.span.0, Painter::new(view), Vec::new());
        let end = furthest(start, self.span.1, |end| self.ink(start, end, view) <= STILL_INK);
        let span = (end > start && !self.trails.is_empty()).then_some((start, end));
        if span.is_some() {
            let mut label = if self.trails.len() < self.moving_count {
                count(self.trails.len(), "path")
            } else {
                "path".into()
            };
            if end < world.time() {
                label += &format!(" until t = {}", text::rounded(end, 3));
            }
            legend.push((Symbol::Line, trail_colour(0), label));
            let which =
                if self.blows(start, end).nth(BLOWS).is_some() { "hardest impacts" } else { "impacts" };
            legend.push((Symbol::Dot, theme::INK, format!("{which}: concave")));
            legend.push((Symbol::Dot, theme::CONVEX, "convex".into()));
        }
        let cast = Cast::new(world, &self.moving, &self.trails, view);
        self.paint_action(&mut painter, &cast, &self.frame(world), span);
        let mut panel = self.backdrop(world, view, caption, legend);
        panel.marks.push(painter.finish());
        panel
    }

    fn animate(&self, world: &World<D>, view: &View, caption: &Caption, path: &Path) -> Result {
        let cast = Cast::new(world, &self.moving, &self.trails, view);
        let interval = self.frames[1].time - self.frames[0].time;
        let marks_of = |index: usize| -> Vec<Mark> {
            let (frame, mut painter) = (&self.frames[index], Painter::new(view));
            let earliest = self.frames[index.saturating_sub(TAIL)].time;
            let tail = (frame.time <= self.span.1).then(|| {
                (
                    furthest(frame.time, earliest, |start| self.ink(start, frame.time, view) <= TAIL_INK),
                    frame.time,
                )
            });
            self.paint_action(&mut painter, &cast, frame, tail);
            vec![painter.finish(), furniture::clock(view, frame.time, interval)]
        };
        let mut output = Output::create(path)?;
        animation::write(
            &mut output,
            &self.backdrop(world, view, caption, Vec::new()),
            self.frames.len(),
            interval,
            marks_of,
        )?;
        Ok(output.flush()?)
    }

    /// All that never moves.
    fn backdrop(
        &self,
        world: &World<D>,
        view: &View,
        caption: &Caption,
        mut legend: Vec<(Symbol, Colour, String)>,
    ) -> Panel {
        let fixed = world.bodies().filter(|(_, body)| body.motion() == Motion::Fixed);
        let (ids, poses): (Vec<_>, Vec<_>) = fixed.map(|(id, body)| (id, body.pose())).unzip();
        let mut painter = Painter::new(view);
        Cast::new(world, &ids, &[], view).paint(&mut painter, &poses);
        legend.extend(self.highlights.iter().map(|highlight| {
            let symbol = if highlight.rings.is_empty() { Symbol::Line } else { Symbol::Ring };
            (symbol, highlight.colour, highlight.label.to_owned())
        }));
        let mut marks = furniture::axes(view);
        marks.push(painter.finish());
        marks.extend(caption.marks(view));
        marks.extend(furniture::legend(view, &legend));
        Panel { size: view.panel_size, marks }
    }

    /// Paths go under the bodies, unless a crowd would hide them.
    fn paint_action(
        &self,
        painter: &mut Painter,
        cast: &Cast<D>,
        frame: &Frame<D>,
        span: Option<(f64, f64)>,
    ) {
        let is_crowd = self.moving.len() > CROWD;
        if is_crowd {
            cast.paint(painter, &frame.poses);
        }
        if let Some((start, end)) = span {
            self.paint_paths(painter, start, end);
        }
        if !is_crowd {
            cast.paint(painter, &frame.poses);
        }
        painter.segments(frame.joints.lines.iter().copied(), 1.3, theme::LABEL);
        let radius = if is_crowd { 1.0 } else { 2.4 };
        frame
            .joints
            .pins
            .iter()
            .for_each(|&pin| painter.spot(pin, radius, Some(theme::PAPER), Some((1.0, theme::INK))));
        self.highlights.iter().for_each(|highlight| highlight.paint(painter));
    }

    fn paint_paths(&self, painter: &mut Painter, start: f64, end: f64) {
        let ink = self.ink(start, end, painter.view);
        let (width, opacity) = (if ink < 0.03 { 1.4 } else { 1.0 }, (1.0 - 5.0 * ink).max(0.5));
        for (index, trail) in self.trails.iter().enumerate() {
            for piece in trail.path(start, end) {
                painter.path(&piece, width, trail_colour(index).faded(opacity));
            }
        }
        let mut blows: Vec<_> = self.blows(start, end).collect();
        blows.sort_by(|a, b| b.impulse.total_cmp(&a.impulse));
        for blow in blows.iter().take(BLOWS) {
            painter.spot(
                blow.point,
                1.7,
                Some(if blow.site == Site::Convex { theme::CONVEX } else { theme::INK }),
                None,
            );
        }
    }

    fn blows(&self, start: f64, end: f64) -> impl Iterator<Item = Blow> {
        self.trails
            .iter()
            .flat_map(move |trail| trail.between(start, end))
            .filter_map(|waypoint| waypoint.impact)
    }

    /// The share of the view that the paths between two times would cover.
    fn ink(&self, start: f64, end: f64, view: &View) -> f64 {
        let length = |trail: &Trail| -> f64 {
            let path = trail.path(start, end);
            let legs = path
                .iter()
                .flat_map(|piece| piece.windows(2))
                .filter_map(|pair| clip::segment([pair[0], pair[1]], &view.region));
            legs.map(|[from, to]| from.distance(to)).sum()
        };
        self.trails.iter().map(length).sum::<f64>() * view.scale
            / (view.window[1] - view.window[0]).element_product()
    }
}

/// The value nearest to `far` that still `fits`, going there from `near`.
fn furthest(mut near: f64, mut far: f64, fits: impl Fn(f64) -> bool) -> f64 {
    if fits(far) {
        return far;
    }
    for _ in 0..24 {
        let middle = near.midpoint(far);
        *(if fits(middle) { &mut near } else { &mut far }) = middle;
    }
    near
}
