//! Several runs of one scene, side by side.

use std::path::Path;

use prall::glam::DVec2;
use prall::{Dimension, World};

use super::panel::{Mark, Panel};
use super::view::View;
use super::{Caption, Recording};
use crate::failure::Result;

/// The largest size of one run's picture, in pixels.
const CELL: DVec2 = DVec2::new(680.0, 560.0);
const COLUMNS: usize = 2;
/// Room around the first run's action, as a share of its size, in which to see the others leave.
const SURROUNDINGS: f64 = 0.08;

/// A run, and the world as it left it.
pub struct Exhibit<D: Dimension> {
    pub recording: Recording<D>,
    pub world: World<D>,
    pub caption: Caption,
}

/// All get the first one's view, so that they can be compared.
pub fn save_side_by_side<D: Dimension>(exhibits: &[Exhibit<D>], path: &Path) -> Result {
    let Some(Exhibit { recording, world, .. }) = exhibits.first() else { return Ok(()) };
    let subject = recording.subject(world);
    let subject = subject.grown(SURROUNDINGS * subject.half_extents().length());
    let view = View::new(subject, D::AXES == 2, recording.y_down, CELL);
    let cell = view.panel_size;
    let marks = exhibits.iter().enumerate().map(|(place, Exhibit { recording, world, caption })| {
        let shift = cell * DVec2::new((place % COLUMNS) as f64, (place / COLUMNS) as f64);
        Mark::Window {
            min: shift,
            max: shift + cell,
            shift,
            marks: recording.still(world, &view, caption).marks,
        }
    });
    let size = cell * DVec2::new(COLUMNS as f64, exhibits.len().div_ceil(COLUMNS) as f64);
    Panel { size, marks: marks.collect() }.save(path)
}
