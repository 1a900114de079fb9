//! As much of the paint as tells a border from a block, and what a mask shows from what it hides.

use svgtypes::Color;

use super::style::Style;

#[derive(Clone, Copy)]
pub(super) struct Paint {
    /// `None` for no fill. Gradients and patterns count as white.
    fill: Option<Color>,
    is_fill_clear: bool,
    /// Of the element or a group around it, which no child can undo.
    is_clear: bool,
    pub(super) has_stroke: bool,
}

impl Paint {
    pub(super) fn initial() -> Self {
        Self { fill: Some(Color::black()), is_fill_clear: false, is_clear: false, has_stroke: false }
    }

    pub(super) fn inside(self, style: &Style) -> Self {
        let is_zero = |text: &str| text.trim_end_matches('%').parse() == Ok(0.0);
        let colour = |text: &str| (text != "none").then(|| text.parse().unwrap_or(Color::white()));
        Self {
            fill: style.get("fill").map_or(self.fill, colour),
            is_fill_clear: style.get("fill-opacity").map_or(self.is_fill_clear, is_zero),
            is_clear: self.is_clear || style.get("opacity").is_some_and(is_zero),
            has_stroke: style.get("stroke").map_or(self.has_stroke, |stroke| stroke != "none"),
        }
    }

    pub(super) fn is_filled(self) -> bool {
        self.fill.is_some_and(|fill| fill.alpha > 0) && !self.is_fill_clear && !self.is_clear
    }

    /// Whether it hides what is under it in a mask of luminance. Print designers' black is #231f20.
    pub(super) fn is_black(self) -> bool {
        self.fill.is_some_and(|Color { red, green, blue, .. }| red.max(green).max(blue) < 0x28)
    }
}
