//! Where a tile's collision shapes go when the tile is stretched, flipped and offset.

use prall::glam::{DAffine2, DVec2};

use super::cells::Gid;
use super::layout::{Layout, Orientation, isometric};
use super::model::{Object, Tile, Tileset};
use crate::import::curves::rotation;

/// A tile's image and what is drawn on it.
pub(super) struct TileImage<'a> {
    tileset: &'a Tileset,
    /// In pixels.
    pub(super) size: DVec2,
    /// The collision shapes.
    pub(super) objects: &'a [Object],
}

impl<'a> TileImage<'a> {
    pub(super) fn new(tileset: &'a Tileset, id: u32, layout: &Layout) -> Self {
        let tile = tileset.tiles.0.get(&id);
        let side = |own: fn(&Tile) -> [Option<f64>; 2], shared, cell| {
            tile.into_iter().flat_map(own).flatten().chain([shared]).find(|&side| side > 0.0).unwrap_or(cell)
        };
        let size = DVec2::new(
            side(|tile| [tile.width, tile.imagewidth], tileset.tilewidth, layout.cell.x),
            side(|tile| [tile.height, tile.imageheight], tileset.tileheight, layout.cell.y),
        );
        let shapes = tile.and_then(|tile| tile.objectgroup.as_ref());
        Self { tileset, size, objects: shapes.map_or(&[], |group| &group.objects) }
    }

    /// From the coordinates that the shapes are stored in to the pixels of the tile's image.
    pub(super) fn projection(&self) -> DAffine2 {
        let grid = &self.tileset.grid;
        if grid.orientation != "isometric" || grid.height <= 0.0 {
            return DAffine2::IDENTITY;
        }
        DAffine2::from_translation(DVec2::Y * (self.size.y - grid.height))
            * isometric(DVec2::new(grid.width, grid.height), 1.0)
    }

    /// From the image to a cell's anchor.
    pub(super) fn in_cell(&self, gid: Gid, layout: &Layout) -> DAffine2 {
        let size = if self.tileset.tilerendersize == "grid" { layout.cell } else { self.size };
        self.standing(size, gid, layout)
    }

    /// From the image to the frame of a tile object.
    pub(super) fn in_object(&self, size: DVec2, gid: Gid, layout: &Layout) -> DAffine2 {
        let size = DVec2::select(size.cmpeq(DVec2::ZERO), self.size, size);
        // The share of the size by which the object's origin lies right of and above the bottom left.
        let (right, up) = match self.tileset.objectalignment.as_str() {
            "topleft" => (0.0, 1.0),
            "top" => (0.5, 1.0),
            "topright" => (1.0, 1.0),
            "left" => (0.0, 0.5),
            "center" => (0.5, 0.5),
            "right" => (1.0, 0.5),
            "bottomleft" => (0.0, 0.0),
            "bottom" => (0.5, 0.0),
            "bottomright" => (1.0, 0.0),
            _ if layout.orientation == Orientation::Isometric => (0.5, 0.0),
            _ => (0.0, 0.0),
        };
        DAffine2::from_translation(size * DVec2::new(-right, up)) * self.standing(size, gid, layout)
    }

    /// The image at `size`, with its bottom left corner on the origin. It flips about its middle.
    fn standing(&self, size: DVec2, gid: Gid, layout: &Layout) -> DAffine2 {
        let mut scale = size / self.size;
        if self.tileset.fillmode == "preserve-aspect-fit" {
            scale = DVec2::splat(scale.min_element());
        }
        let [horizontal, vertical, diagonal, third_turn] = gid.flags();
        let sign = |flips| if flips { -1.0 } else { 1.0 };
        let mirror = DAffine2::from_scale(DVec2::new(sign(horizontal), sign(vertical)));
        let (flip, extent) = if layout.is_hexagonal {
            (rotation(60.0 * f64::from(diagonal) + 120.0 * f64::from(third_turn)) * mirror, size)
        } else if diagonal {
            (mirror * DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO), DVec2::new(size.y, size.x))
        } else {
            (mirror, size)
        };
        let offset = DVec2::new(self.tileset.tileoffset.x, self.tileset.tileoffset.y) * scale;
        DAffine2::from_translation(extent * DVec2::new(0.5, -0.5) + offset)
            * flip
            * DAffine2::from_scale(scale)
            * DAffine2::from_translation(self.size / -2.0)
    }
}
