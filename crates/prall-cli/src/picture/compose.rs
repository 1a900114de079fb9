//! Putting a recording's picture together.

use std::io::Write;
use std::path::Path;

use prall::glam::{DVec2, DVec3};
use prall::{Dimension, Motion, Site, World};

use super::cast::{Cast, trail_colour};
use super::furniture::{self, Caption, Symbol};
use super::paint::Painter;
use super::panel::{Mark, Panel};
use super::theme::{self, Colour};
use super::view::View;
use super::{Recording, animation};
use crate::failure::Result;
use crate::output::Output;
use crate::text::{self, count};

/// The largest sizes in pixels.
const STILL: DVec2 = DVec2::new(1100.0, 860.0);
const ANIMATED: DVec2 = DVec2::new(800.0, 680.0);

/// How much path a picture can hold before it is a blot: the share of the view that it covers, and its impacts.
const STILL_INK: (f64, usize) = (0.09, 1200);
const TAIL_INK: (f64, usize) = (0.01, 120);
/// In an animation, a path shows for this many frames.
const TAIL: usize = 12;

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
    fn still(&self, world: &World<D>, view: &View, caption: &Caption) -> Panel {
        let (start, mut painter, mut legend) = (self.span.0, Painter::new(view), Vec::new());
        let end = furthest(start, self.span.1, |end| self.fits(start, end, view, STILL_INK));
        if end > start && !self.trails.is_empty() {
            self.paint_paths(&mut painter, start, end);
            let mut label = if self.trails.len() < self.moving_count {
                count(self.trails.len(), "path")
            } else {
                "path".into()
            };
            if end < world.time() {
                label += &format!(" until t = {}", text::rounded(end, 3));
            }
            legend.push((Symbol::Line, trail_colour(0), label));
            legend.push((Symbol::Dot, theme::INK, "impact, concave site".into()));
            legend.push((Symbol::Dot, theme::DEGENERATE, "convex site".into()));
        }
        Cast::new(world, &self.moving, &self.trails, view).paint(&mut painter, &self.frame(world).poses);
        self.highlights.iter().for_each(|highlight| highlight.paint(&mut painter));
        let mut panel = self.backdrop(world, view, caption, legend);
        panel.marks.push(painter.finish());
        panel
    }

    fn animate(&self, world: &World<D>, view: &View, caption: &Caption, path: &Path) -> Result {
        let cast = Cast::new(world, &self.moving, &self.trails, view);
        let interval = self.frames[1].time - self.frames[0].time;
        let marks_of = |index: usize| -> Vec<Mark> {
            let (frame, mut painter) = (&self.frames[index], Painter::new(view));
            if frame.time <= self.span.1 {
                let earliest = self.frames[index.saturating_sub(TAIL)].time;
                let start =
                    furthest(frame.time, earliest, |start| self.fits(start, frame.time, view, TAIL_INK));
                self.paint_paths(&mut painter, start, frame.time);
            }
            cast.paint(&mut painter, &frame.poses);
            self.highlights.iter().for_each(|highlight| highlight.paint(&mut painter));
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

    fn paint_paths(&self, painter: &mut Painter, start: f64, end: f64) {
        let opacity = (0.9 - 5.0 * self.ink(start, end, painter.view).0).max(0.4);
        for (index, trail) in self.trails.iter().enumerate() {
            painter.path(&trail.path(start, end), 1.0, trail_colour(index).faded(opacity));
        }
        let impacts = self
            .trails
            .iter()
            .flat_map(|trail| trail.between(start, end))
            .filter_map(|waypoint| waypoint.impact);
        for (point, site) in impacts {
            painter.spot(
                point,
                1.7,
                Some(if site == Site::Convex { theme::DEGENERATE } else { theme::INK }),
                None,
            );
        }
    }

    /// The share of the view that the paths would cover, and their impacts.
    fn ink(&self, start: f64, end: f64, view: &View) -> (f64, usize) {
        let (mut length, mut impacts) = (0.0, 0);
        for trail in &self.trails {
            let path = trail.path(start, end);
            let legs =
                path.windows(2).filter_map(|pair| super::clip::segment([pair[0], pair[1]], &view.region));
            length += legs.map(|[from, to]| from.distance(to)).sum::<f64>();
            impacts += trail.between(start, end).iter().filter(|waypoint| waypoint.impact.is_some()).count();
        }
        (length * view.scale / (view.window[1] - view.window[0]).element_product(), impacts)
    }

    fn fits(&self, start: f64, end: f64, view: &View, most: (f64, usize)) -> bool {
        let (length, impacts) = self.ink(start, end, view);
        length <= most.0 && impacts <= most.1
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
