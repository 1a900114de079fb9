//! The most that a file may hold. Past any of these it is refused, before the memory is taken.

use super::error::{Error, Result};

/// Bytes in a file and its side files together: 1 GiB.
pub const FILE_BYTES: usize = 1 << 30;
/// Bytes that a compressed SVG may unpack to, or that XML entities may add: 64 MiB.
pub const UNPACKED_BYTES: usize = 64 << 20;
/// Side files that one file may refer to: buffers, tilesets, templates and levels.
pub const SIDE_FILES: usize = 10_000;
/// Levels of XML elements or SVG references inside each other. JSON may nest 128 deep.
pub const NESTING: usize = 100;
/// SVG elements or glTF primitives, with every copy counted. An XML file may have ten times as many nodes.
pub const ELEMENTS: usize = 2_000_000;
/// Attributes of one XML element.
pub const ATTRIBUTES: usize = 500;
/// Triangles in a mesh, with every copy counted.
pub const TRIANGLES: usize = 20_000_000;
/// Corners of one OBJ or STL face.
pub const FACE_CORNERS: usize = 20_000;
/// Points in a drawing, with curves flattened and every copy counted.
pub const POINTS: usize = 4_000_000;
/// Places where an edge of a filled area crosses or ends on another, beyond 4 for each edge.
pub const CROSSINGS: usize = 500_000;
/// Pairs of such edges that must be compared to find those places, beyond 128 for each edge.
pub const NEAR_PAIRS: usize = 30_000_000;
/// Cells in the tile or IntGrid layers that are read, together, empty or not.
pub const CELLS: usize = 16 << 20;
/// Steps in applying the clip paths and masks of an SVG, and in finding its frames.
pub const CLIP_STEPS: usize = 1 << 27;
/// Bodies and markers in one level.
pub const PIECES: usize = 1_000_000;
/// Bytes of names and custom properties, with every inherited copy counted: 1 GiB.
pub const PROPERTY_BYTES: usize = 1 << 30;
/// Rules of one level.
pub const RULES: usize = 128;
/// The size of a coordinate.
pub const COORDINATE: f64 = 1e15;

/// What is left of a limit.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    limit: usize,
    left: usize,
    what: &'static str,
}

impl Budget {
    pub(super) fn new(limit: usize, what: &'static str) -> Self {
        Self { limit, left: limit, what }
    }

    /// Raises a limit that grows in step with the input.
    pub(super) fn grant(&mut self, amount: usize) {
        (self.limit, self.left) = (self.limit.saturating_add(amount), self.left.saturating_add(amount));
    }

    #[inline]
    pub(super) fn spend(&mut self, amount: usize) -> Result<()> {
        self.left = self.left.checked_sub(amount).ok_or_else(|| self.exceeded())?;
        Ok(())
    }

    fn exceeded(&self) -> Error {
        Error::new(format!("more than the limit of {} {}", self.limit, self.what))
            .fix("simplify the geometry, or split it into several files")
    }
}

pub(super) fn check_nesting(depth: usize) -> Result<()> {
    if depth > NESTING {
        return Err(
            Error::new(format!("nested deeper than the limit of {NESTING} levels")).fix("ungroup some")
        );
    }
    Ok(())
}

#[inline]
pub(super) fn check_coordinates(values: &[f64]) -> Result<()> {
    match values.iter().find(|value| value.is_nan() || value.abs() > COORDINATE) {
        Some(value) => Err(Error::new(format!(
            "a coordinate must be a finite number within ±{COORDINATE:e}, but is {value:?}"
        ))),
        None => Ok(()),
    }
}
