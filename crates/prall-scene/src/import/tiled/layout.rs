//! Where cells and objects appear, in the pixels of the map's picture, for each orientation.

use prall::glam::{DAffine2, DVec2};

use super::model::Map;
use crate::import::error::{Error, Result, quoted};
use crate::import::sketch::rectangle;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    /// Orthogonal, or oblique if the projection shears.
    Square,
    Isometric,
    /// Rows or columns that are shifted in turn: diamonds, or hexagons if they have a side.
    Staggered {
        axis: usize,
        shifts_even: bool,
        side: f64,
        /// How far a corner reaches past the side, along the axis.
        tip: f64,
    },
}

pub(super) struct Layout {
    pub(super) orientation: Orientation,
    pub(super) is_hexagonal: bool,
    /// The box around one cell.
    pub(super) cell: DVec2,
    /// From the coordinates that objects are stored in.
    pub(super) projection: DAffine2,
}

impl Layout {
    pub(super) fn new(map: &Map) -> Result<Self> {
        let cell = DVec2::new(map.tilewidth, map.tileheight);
        if !cell.cmpgt(DVec2::ZERO).all() {
            return Err(Error::new("a map needs a positive `tilewidth` and `tileheight`"));
        }
        // Tiled lays these out in whole pixels: it rounds a cell down to even sizes, and its tips down again.
        let even = DVec2::select(cell.cmpge(DVec2::splat(2.0)), (cell / 2.0).floor() * 2.0, cell);
        let staggered = |side: f64| {
            let axis = usize::from(map.staggeraxis != "x");
            let tip = (even[axis] - side) / 2.0;
            let tip = if tip.abs() < 1.0 { tip } else { tip.trunc() };
            let shifts_even = map.staggerindex == "even";
            (Orientation::Staggered { axis, shifts_even, side, tip }, DAffine2::IDENTITY)
        };
        let (orientation, projection) = match map.orientation.as_str() {
            "orthogonal" => (Orientation::Square, DAffine2::IDENTITY),
            "oblique" => {
                let shear = [1.0, map.skewy / cell.x, map.skewx / cell.y, 1.0, 0.0, 0.0];
                (Orientation::Square, DAffine2::from_cols_array(&shear))
            }
            "isometric" => (Orientation::Isometric, isometric(cell, map.height as f64)),
            "staggered" => staggered(0.0),
            "hexagonal" => staggered(map.hexsidelength),
            "" => return Err(Error::new("not a Tiled map: it has no `orientation`")),
            other => return Err(Error::new(format!("the orientation {} is not supported", quoted(other)))),
        };
        let cell = if matches!(orientation, Orientation::Staggered { .. }) { even } else { cell };
        Ok(Self { orientation, is_hexagonal: map.orientation == "hexagonal", cell, projection })
    }

    /// The bottom left corner of the box around a cell, on which its tile stands.
    pub(super) fn anchor(&self, place: DVec2) -> DVec2 {
        match self.orientation {
            Orientation::Square => self.projection.transform_point2((place + DVec2::Y) * self.cell),
            Orientation::Isometric => {
                self.projection.transform_point2(place * self.cell.y) + self.cell * DVec2::new(-0.5, 1.0)
            }
            Orientation::Staggered { axis, shifts_even, side, tip } => {
                let mut corner = place * self.cell;
                corner[axis] = place[axis] * (tip + side);
                if (place[axis].rem_euclid(2.0) == 0.0) == shifts_even {
                    corner[1 - axis] += self.cell[1 - axis] / 2.0;
                }
                corner + self.cell * DVec2::Y
            }
        }
    }

    /// The outline of a whole cell, from its anchor.
    pub(super) fn cell_outline(&self) -> Vec<DVec2> {
        let (axis, side, tip) = match self.orientation {
            Orientation::Square => {
                let corners = rectangle(self.cell * DVec2::NEG_Y, self.cell * DVec2::X);
                return corners.into_iter().map(|corner| self.projection.transform_vector2(corner)).collect();
            }
            Orientation::Isometric => (0, 0.0, self.cell.x / 2.0),
            Orientation::Staggered { axis, side, tip, .. } => (axis, side, tip),
        };
        let (along, across) = (DVec2::AXES[axis], DVec2::AXES[1 - axis] * self.cell / 2.0);
        let (point, shoulder) = (along * (side / 2.0 + tip), along * side / 2.0);
        let corners =
            [point, shoulder + across, across - shoulder, -point, -shoulder - across, shoulder - across];
        let centre = point + across - self.cell * DVec2::Y;
        let mut outline = corners.map(|corner| corner + centre).to_vec();
        outline.dedup();
        outline
    }
}

/// Isometric objects are stored along the grid's axes, with a cell's height as the length of its side.
pub(super) fn isometric(cell: DVec2, rows: f64) -> DAffine2 {
    let x = cell / cell.y / 2.0;
    DAffine2::from_cols(x, x * DVec2::new(-1.0, 1.0), DVec2::new(rows * cell.x / 2.0, 0.0))
}
