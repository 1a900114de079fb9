//! Outlines of text, from a font that is part of the program.

use std::sync::LazyLock;

use prall::glam::DVec2;
use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

/// The width of every character, as a share of the font's size. Other monospaced fonts have about the same.
pub const ADVANCE: f64 = 0.602;

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(epaint_default_fonts::HACK_REGULAR, 0).expect("the built-in font is valid"));

pub fn width(text: &str, size: f64) -> f64 {
    text.chars().count() as f64 * ADVANCE * size
}

/// The outline of text that starts at `start` on its baseline. A character that the font lacks shows as a box.
pub fn outline(text: &str, start: DVec2, size: f64) -> Option<Path> {
    let em = f32::from(FACE.units_per_em());
    let mut pen = Pen { path: PathBuilder::new(), left: 0.0 };
    for character in text.chars() {
        FACE.outline_glyph(FACE.glyph_index(character).unwrap_or(GlyphId(0)), &mut pen);
        pen.left += ADVANCE as f32 * em;
    }
    let scale = size as f32 / em;
    pen.path.finish()?.transform(Transform::from_row(
        scale,
        0.0,
        0.0,
        -scale,
        start.x as f32,
        start.y.round() as f32,
    ))
}

struct Pen {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
