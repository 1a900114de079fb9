//! Drawing in world coordinates.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use prall::Dimension;
use prall::glam::{DAffine3, DVec3};

use super::camera::Lens;
use crate::model::Figure;
use crate::theme;

/// Collects shapes and hands them to the painter at once when dropped, which matters for a crowd.
pub struct Pen<'a> {
    pub lens: Lens,
    painter: &'a Painter,
    shapes: Vec<Shape>,
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, lens: Lens) -> Self {
        Self { lens, painter, shapes: Vec::new() }
    }

    pub fn add(&mut self, shape: impl Into<Shape>) {
        self.shapes.push(shape.into());
    }

    pub fn line(&mut self, line: [DVec3; 2], stroke: Stroke) {
        if let Some(ends) = self.lens.clip(line) {
            self.add(Shape::line_segment(ends.map(|end| self.lens.screen(end)), stroke));
        }
    }

    pub fn polyline(&mut self, points: &[DVec3], stroke: Stroke) {
        points.windows(2).for_each(|side| self.line([side[0], side[1]], stroke));
    }

    /// A ball's centre and radius on the screen, if it is in the picture. It never gets too small to see.
    pub fn disc(&self, centre: DVec3, radius: f64) -> Option<(Pos2, f32)> {
        let (at, radius) = (self.lens.project(centre)?, ((radius * self.lens.scale(centre)) as f32).max(1.2));
        self.lens.rect.expand(radius).contains(at).then_some((at, radius))
    }

    pub fn circle(&mut self, centre: DVec3, radius: f64, stroke: Stroke) {
        if let Some((at, radius)) = self.disc(centre, radius) {
            self.add(Shape::circle_stroke(at, radius, stroke));
        }
    }

    /// `size` is its radius in points.
    pub fn dot(&mut self, point: DVec3, size: f32, colour: Color32) {
        if let Some((at, _)) = self.disc(point, 0.0) {
            self.add(Shape::circle_filled(at, size, colour));
        }
    }

    pub fn arrow(&mut self, from: DVec3, to: DVec3, stroke: Stroke) {
        self.line([from, to], stroke);
        if let (Some(from), Some((tip, _))) = (self.lens.project(from), self.disc(to, 0.0)) {
            self.add(arrowhead(tip, tip - from, stroke));
        }
    }

    /// The edges of a box about the origin of `place`; a rectangle if it has no depth.
    pub fn cuboid(&mut self, place: DAffine3, half: DVec3, stroke: Stroke) {
        let axes = if half.z == 0.0 { 2 } else { 3 };
        let sign = |corner: usize, axis: usize| if corner >> axis & 1 == 1 { 1.0 } else { -1.0 };
        let point =
            |corner| place.transform_point3(half * DVec3::from([0, 1, 2].map(|axis| sign(corner, axis))));
        for corner in 0..1 << axes {
            for axis in (0..axes).filter(|axis| corner >> axis & 1 == 0) {
                self.line([point(corner), point(corner | 1 << axis)], stroke);
            }
        }
    }

    pub fn outline<D: Dimension>(&mut self, figure: &Figure<D>, place: DAffine3, stroke: Stroke) {
        if let Some(radius) = figure.ball {
            self.circle(place.translation, radius, stroke);
        }
        for line in &figure.lines {
            let line = line.map(|end| place.transform_point3(end));
            if line[0] == line[1] { self.dot(line[0], 2.0, stroke.color) } else { self.line(line, stroke) }
        }
    }

    pub fn dashed_outline<D: Dimension>(&mut self, figure: &Figure<D>, place: DAffine3, stroke: Stroke) {
        if let Some((at, radius)) = figure.ball.and_then(|radius| self.disc(place.translation, radius)) {
            self.add(dashed_circle(at, radius, stroke));
        }
        for line in &figure.lines {
            if let Some(ends) = self.lens.clip(line.map(|end| place.transform_point3(end))) {
                self.add(Shape::dashed_line(&ends.map(|end| self.lens.screen(end)), stroke, 4.0, 3.0));
            }
        }
    }

    pub fn fill<D: Dimension>(&mut self, figure: &Figure<D>, place: DAffine3, colour: Color32) {
        if let Some((at, radius)) = figure.ball.and_then(|radius| self.disc(place.translation, radius)) {
            self.add(Shape::circle_filled(at, radius, colour));
        }
        self.triangles(
            figure.triangles.iter().map(|face| face.map(|corner| place.transform_point3(corner))),
            colour,
        );
    }

    /// Without a depth test, and without those that reach behind the eye.
    pub fn triangles(&mut self, triangles: impl Iterator<Item = [DVec3; 3]>, colour: Color32) {
        let mut mesh = Mesh::default();
        for triangle in triangles {
            let [Some(a), Some(b), Some(c)] = triangle.map(|corner| self.lens.project(corner)) else {
                continue;
            };
            if Rect::from_points(&[a, b, c]).intersects(self.lens.rect) {
                let first = mesh.vertices.len() as u32;
                [a, b, c].into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
                mesh.add_triangle(first, first + 1, first + 2);
            }
        }
        if !mesh.is_empty() {
            self.add(Shape::mesh(mesh));
        }
    }

    /// Text at `offset` points from a place in the world.
    pub fn label(&mut self, point: DVec3, offset: Vec2, text: impl Into<String>, colour: Color32) {
        if let Some((at, _)) = self.disc(point, 0.0) {
            self.text(at + offset, Align2::CENTER_CENTER, text, colour);
        }
    }

    pub fn text(&mut self, at: Pos2, anchor: Align2, text: impl Into<String>, colour: Color32) -> Rect {
        let galley = self.painter.layout_no_wrap(text.into(), theme::label_font(), colour);
        let rect = anchor.anchor_size(at, galley.size());
        self.add(Shape::rect_filled(rect.expand2(vec2(2.0, 0.0)), 3.0, theme::PAPER.gamma_multiply(0.7)));
        self.add(Shape::galley(rect.min, galley, colour));
        rect
    }
}

impl Drop for Pen<'_> {
    fn drop(&mut self) {
        self.painter.extend(self.shapes.drain(..));
    }
}

pub fn arrowhead(tip: Pos2, shaft: Vec2, stroke: Stroke) -> Shape {
    let back = shaft.normalized() * shaft.length().min(6.0 + 2.5 * stroke.width);
    let side = back.rot90() * 0.4;
    Shape::convex_polygon(vec![tip, tip - back + side, tip - back - side], stroke.color, Stroke::NONE)
}

pub fn dashed_circle(centre: Pos2, radius: f32, stroke: Stroke) -> Shape {
    let dashes = (radius as usize).clamp(6, 64);
    let point = |turn: f32| centre + Vec2::angled(turn * TAU / dashes as f32) * radius;
    let dash = |index: usize| Shape::line_segment([point(index as f32), point(index as f32 + 0.6)], stroke);
    Shape::Vec((0..dashes).map(dash).collect())
}
