//! Turning figures and lines of the world into marks.

use prall::glam::{DAffine3, DVec2, DVec3};
use prall_scene::drawing::{Edge, Figure, normal};

use super::clip;
use super::model::Model;
use super::panel::Mark;
use super::theme::{self, Colour};
use super::view::View;

/// No ball is drawn smaller than this radius in pixels, and one below `DETAILED` gets no rim or shine.
const SMALLEST: f64 = 1.3;
const DETAILED: f64 = 2.5;
/// A larger disc would be too much for the 32-bit floats of a rasteriser.
const LARGEST: f64 = 1e5;
const SHADES: usize = 8;
const LIGHT: DVec3 = DVec3::new(-0.25, 0.8, 0.55);

#[derive(Clone, Copy)]
pub struct Style {
    pub fill: Colour,
    pub line: Colour,
    pub width: f64,
    /// Whether a ball has a mark that shows how it is turned.
    pub shows_turn: bool,
}

pub struct Painter<'a> {
    pub view: &'a View,
    pub marks: Vec<Mark>,
}

impl<'a> Painter<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { view, marks: Vec::new() }
    }

    /// All that was painted, cut to the view.
    pub fn finish(self) -> Mark {
        let [min, max] = self.view.window;
        Mark::Window { min, max, shift: DVec2::ZERO, marks: self.marks }
    }

    /// Paints the farthest first. A floor's middle is often nearer than what stands on it, so their far sides count.
    pub fn models<'m>(&mut self, models: impl Iterator<Item = (&'m Model, DAffine3, Style)>) {
        let mut models: Vec<_> =
            models.map(|item| (self.view.nearness(item.1.translation) - item.0.reach(), item)).collect();
        if !self.view.is_flat {
            models.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        models.into_iter().for_each(|(_, (model, place, style))| self.model(model, &place, style));
    }

    fn model(&mut self, model: &Model, place: &DAffine3, style: Style) {
        let moved = |point| place.transform_point3(point);
        match model {
            Model::Group(parts) => self.models(parts.iter().map(|(own, part)| (part, *place * *own, style))),
            Model::Single { figure: Figure { ball: Some(radius), .. }, .. } => {
                self.ball(*radius, place, style)
            }
            Model::Single { figure, .. } if self.view.is_flat => {
                self.area(figure.triangles.iter().map(|corners| corners.map(moved)), style.fill);
                let width = if figure.triangles.is_empty() { style.width.max(1.6) } else { style.width };
                self.segments(figure.lines().map(|ends| ends.map(moved)), width, style.line);
            }
            &Model::Single {
                figure: Figure { ref triangles, ref edges, .. }, is_solid, is_convex, ..
            } => {
                let triangles = triangles.iter().map(|corners| corners.map(moved));
                if is_solid {
                    self.solid(triangles, is_convex, style.fill)
                } else {
                    self.glass(triangles)
                }
                let eye = place.matrix3.transpose() * self.view.eye;
                let is_drawn = |edge: &&Edge| {
                    let [first, second] = edge.normals.map(|normal| normal.dot(eye) > 0.0);
                    first != second || edge.is_sharp && (first || !is_solid)
                };
                let lines: Vec<_> = edges.iter().filter(is_drawn).map(|edge| edge.ends.map(moved)).collect();
                let opacity =
                    if is_solid { 1.0 } else { (30.0 / (lines.len() as f64).sqrt()).clamp(0.3, 0.8) };
                self.segments(lines, style.width.min(1.0), style.line.faded(opacity));
            }
        }
    }

    fn ball(&mut self, radius: f64, place: &DAffine3, style: Style) {
        let (region, position) = (self.view.region, place.translation);
        if position.clamp(region.min, region.max).distance(position) > radius {
            return;
        }
        let (centre, pixels) = (self.view.project(position), (radius * self.view.scale).max(SMALLEST));
        if pixels > LARGEST {
            // So close up, its edge is straight.
            let up = (region.centre() - position).normalize_or(DVec3::Y);
            let (top, reach) = (position + up * radius, 4.0 * self.view.diagonal());
            let (side, depth) = (up.cross(self.view.eye) * reach, up * radius);
            return self.area([[top - side, top + side, top - depth]], style.fill);
        }
        if pixels < DETAILED {
            let fill = Some(style.fill.mixed(style.line, 0.35));
            return self.marks.push(Mark::Disc { centre, radius: pixels, fill, rim: None });
        }
        let rim = Some((style.width, style.line));
        self.marks.push(Mark::Disc { centre, radius: pixels, fill: Some(style.fill), rim });
        if !self.view.is_flat {
            let shine = Some(theme::PAPER.faded(0.45));
            self.marks.push(Mark::Disc {
                centre: centre - 0.3 * pixels,
                radius: 0.4 * pixels,
                fill: shine,
                rim: None,
            });
        } else if style.shows_turn && pixels > 2.0 * DETAILED {
            self.segments([[position, position + place.matrix3.x_axis * radius]], style.width, style.line);
        }
    }

    /// The faces that look at the eye, the farthest first.
    fn solid(&mut self, triangles: impl Iterator<Item = [DVec3; 3]>, is_convex: bool, colour: Colour) {
        let front = triangles
            .map(|corners| (corners, normal(corners)))
            .filter(|(_, normal)| normal.dot(self.view.eye) > 0.0);
        let mut faces: Vec<_> = front.map(|(corners, normal)| (shade(normal), corners)).collect();
        if is_convex {
            faces.sort_by_key(|&(shade, _)| shade);
        } else {
            let nearness = |corners: &[DVec3; 3]| self.view.nearness(corners.iter().sum());
            faces.sort_by(|a, b| nearness(&a.1).total_cmp(&nearness(&b.1)));
        }
        // An undercoat, or the paper would show between the shades.
        self.area(faces.iter().map(|face| face.1), colour);
        for run in faces.chunk_by(|a, b| a.0 == b.0) {
            let darkness = 0.5 * (run[0].0 as f64 / SHADES as f64) - 0.2;
            let shaded = if darkness < 0.0 {
                colour.mixed(theme::PAPER, -darkness)
            } else {
                colour.mixed(theme::INK, darkness)
            };
            self.area(run.iter().map(|face| face.1), shaded);
        }
    }

    /// Every face, see-through. Their order and winding do not matter.
    fn glass(&mut self, triangles: impl Iterator<Item = [DVec3; 3]>) {
        let mut groups: [Vec<_>; 2 * SHADES] = Default::default();
        for corners in triangles {
            let normal = normal(corners);
            let is_front = normal.dot(self.view.eye) > 0.0;
            groups[2 * shade(if is_front { normal } else { -normal }) + usize::from(is_front)].push(corners);
        }
        for (index, group) in groups.into_iter().enumerate() {
            self.area(group, theme::GLASS.faded(0.05 + 0.02 * (index / 2) as f64));
        }
    }

    pub fn area(&mut self, triangles: impl IntoIterator<Item = [DVec3; 3]>, colour: Colour) {
        let mut rings = Vec::new();
        for corners in triangles {
            let corners = clip::polygon(corners.into(), &self.view.region);
            let mut ring: Vec<_> = corners.into_iter().map(|corner| self.view.project(corner)).collect();
            let area: f64 = ring.windows(2).map(|pair| (pair[0] - ring[0]).perp_dot(pair[1] - ring[0])).sum();
            if area < 0.0 {
                ring.reverse();
            }
            if area != 0.0 {
                rings.push(ring);
            }
        }
        if !rings.is_empty() {
            self.marks.push(Mark::Area { rings, colour });
        }
    }

    pub fn path(&mut self, points: &[DVec3], width: f64, colour: Colour) {
        self.segments(points.windows(2).map(|pair| [pair[0], pair[1]]), width, colour);
    }

    /// Joins segments that follow each other, and leaves out corners that are less than a pixel apart.
    pub fn segments(&mut self, segments: impl IntoIterator<Item = [DVec3; 2]>, width: f64, colour: Colour) {
        let mut lines: Vec<Vec<DVec2>> = Vec::new();
        for ends in segments.into_iter().filter_map(|ends| clip::segment(ends, &self.view.region)) {
            let [start, end] = ends.map(|end| self.view.project(end));
            match lines.last_mut() {
                Some(line) if line.last() == Some(&start) => {
                    if line[line.len() - 2].distance(start) < 0.7 {
                        line.pop();
                    }
                    line.push(end);
                }
                _ => lines.push(vec![start, end]),
            }
        }
        if !lines.is_empty() {
            self.marks.push(Mark::Lines { lines, width, colour });
        }
    }

    /// A disc whose radius is in pixels.
    pub fn spot(&mut self, point: DVec3, radius: f64, fill: Option<Colour>, rim: Option<(f64, Colour)>) {
        if self.view.region.contains(point) {
            self.marks.push(Mark::Disc { centre: self.view.project(point), radius, fill, rim });
        }
    }
}

/// From 0 for a face that looks at the light to `SHADES - 1`.
fn shade(normal: DVec3) -> usize {
    (((1.0 - normal.dot(LIGHT)) / 1.3 * SHADES as f64) as usize).min(SHADES - 1)
}
