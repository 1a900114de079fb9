//! Whether a tile without collision shapes is a solid cell or only a picture.

use super::Context;
use super::error::quoted;
use super::traits::Traits;

/// What the things on one layer say about those of its tiles that say nothing.
pub(super) struct Census<'a> {
    layer: &'a str,
    /// Whether something on it has collision shapes, so that the rest may be ground or decoration.
    pub(super) has_shapes: bool,
    /// Whether something on it is marked `collides`, so that the rest is decoration.
    has_marks: bool,
}

impl<'a> Census<'a> {
    pub(super) fn new(layer: &'a str) -> Self {
        Self { layer, has_shapes: false, has_marks: false }
    }

    pub(super) fn count(&mut self, tile: &Traits, context: &Context) {
        self.has_marks |= context.marks(tile).collides == Some(true);
    }

    /// Whether the tile fills its cell; `None` if neither the file nor the user says.
    pub(super) fn decides(&self, tile: &Traits, context: &Context) -> Option<bool> {
        let marks = context.marks(tile);
        if !context.selection.keeps(tile.choice) || marks.is_left_out() {
            return Some(false);
        }
        let is_layer_solid = tile.is_layer_named && !self.has_shapes && !self.has_marks;
        let fills = marks.asks_for_body() || context.options.cells || tile.is_named || is_layer_solid;
        (fills || self.has_marks).then_some(fills)
    }

    /// Whether the tile fills its cell. Where nothing decides it does not, with a warning.
    pub(super) fn fills(&self, tile: &Traits, context: &mut Context) -> bool {
        self.decides(tile, context).unwrap_or_else(|| {
            let or_only = if self.has_shapes { "" } else { ", or name the layer in `only`" };
            context.warn(format!(
                "tiles without collision shapes in layer {} are left out; to make them solid, set `cells`{or_only}",
                quoted(self.layer)
            ));
            false
        })
    }
}
