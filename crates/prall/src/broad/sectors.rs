//! The numbered grid that users see.

use crate::error::{self, Error};
use crate::math::{Aabb, Dimension, IntoVector, Vector};

/// A box cut into equal, numbered sectors.
///
/// Columns count from the least x, rows from the greatest y (the greatest z in 3D), and layers from the
/// least y. A sector's number is `(layer * rows + row) * columns + column`.
///
/// ```
/// let sectors = prall::Sectors::<prall::D2>::new([-6.0, -6.0], [6.0, 6.0], &[3, 3])?;
/// assert_eq!(sectors.sector_at([-1.0, -5.0]), Some(7));
/// assert_eq!(sectors.place(7), Some([1, 2, 0]));
/// assert!(sectors.sectors_in([-1.0, -1.0], 1.2)?.eq([3, 4, 7]));
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sectors<D: Dimension> {
    bounds: Aabb<D>,
    /// Columns, rows and layers.
    counts: [usize; 3],
    terrain: bool,
}

const ROW: usize = 1;
const LAYER: usize = 2;

impl<D: Dimension> Sectors<D> {
    /// The box from `min` to `max`, with one count per axis: each at least 1, and under 2³² sectors in all.
    ///
    /// Two counts in 3D, for x and z, make terrain sectors, which reach up and down without end.
    pub fn new(min: impl IntoVector<D>, max: impl IntoVector<D>, counts: &[u32]) -> Result<Self, Error> {
        let min = error::finite_vector("min", min.into_vector())?;
        let max = error::finite_vector("max", max.into_vector())?;
        let terrain = D::AXES == 3 && counts.len() == 2;
        let counts = match *counts {
            [columns, rows] => [columns, rows, 1],
            [columns, layers, rows] if D::AXES == 3 => [columns, rows, layers],
            _ => {
                let wanted = if D::AXES == 2 { "2 numbers" } else { "3 numbers, or 2 for terrain" };
                return Err(Error::invalid("counts", format!("must be {wanted}, not {}", counts.len())));
            }
        };
        match counts.into_iter().try_fold(1, u32::checked_mul) {
            Some(0) => return Err(Error::invalid("counts", "must be at least 1")),
            None => return Err(Error::invalid("counts", format!("must make at most {} sectors", u32::MAX))),
            Some(_) => {}
        }
        let sectors = Self { bounds: Aabb { min, max }, counts: counts.map(|count| count as usize), terrain };
        match sectors.cuts().find(|&cut| !sectors.width(cut).is_normal() || sectors.width(cut) < 0.0) {
            Some(cut) => Err(Error::invalid(
                "max",
                format!(
                    "must exceed `min` in {}, but is {max} against {min}",
                    ["x", "y", "z"][Self::axis(cut)]
                ),
            )),
            None => Ok(sectors),
        }
    }

    /// Nearly square sectors over `bounds`, about `count` of them.
    pub(crate) fn fitted(bounds: Aabb<D>, count: usize) -> Self {
        let extents = bounds.max - bounds.min;
        let counts_for = |side: f64| D::Vector::from_fn(|axis| (extents[axis] / side).round().max(1.0));
        let total = |side: f64| (0..D::AXES).map(|axis| counts_for(side)[axis]).product::<f64>();
        let mut side = extents.max_element();
        while total(side) < count as f64 {
            side *= 0.9;
        }
        let along = |cut| if cut < D::AXES { counts_for(side)[Self::axis(cut)] as usize } else { 1 };
        Self { bounds, counts: [0, ROW, LAYER].map(along), terrain: false }
    }

    /// The box that is cut up.
    pub fn bounds(&self) -> Aabb<D> {
        self.bounds
    }

    /// The numbers of columns, rows and layers.
    pub fn counts(&self) -> [usize; 3] {
        self.counts
    }

    /// The number of sectors.
    pub fn count(&self) -> usize {
        self.counts.iter().product()
    }

    /// Whether it is a flat grid under a 3D world.
    pub fn is_terrain(&self) -> bool {
        self.terrain
    }

    /// A sector's column, row and layer, if there is such a sector.
    pub fn place(&self, sector: usize) -> Option<[usize; 3]> {
        let [columns, rows, _] = self.counts;
        (sector < self.count()).then(|| [sector % columns, sector / columns % rows, sector / columns / rows])
    }

    /// A sector's box. That of a terrain sector is as high as the grid's.
    pub fn sector_bounds(&self, sector: usize) -> Option<Aabb<D>> {
        let (place, mut bounds) = (self.place(sector)?, self.bounds);
        for cut in self.cuts() {
            let ends = [0, 1].map(|end| self.border(cut, place[cut] + end));
            let axis = Self::axis(cut);
            (bounds.min[axis], bounds.max[axis]) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        }
        Some(bounds)
    }

    /// The sector of a point, unless it is outside the grid. On a border it is the higher number.
    pub fn sector_at(&self, point: impl IntoVector<D>) -> Option<usize> {
        let (point, mut place) = (point.into_vector(), [0; 3]);
        for cut in self.cuts() {
            let axis = Self::axis(cut);
            if !(self.bounds.min[axis]..=self.bounds.max[axis]).contains(&point[axis]) {
                return None;
            }
            place[cut] = self.slice_at(cut, point[axis]);
        }
        Some(self.number(place))
    }

    /// The sectors that a ball reaches into, in rising order. With a radius of zero, that of its centre.
    pub fn sectors_in(
        self,
        centre: impl IntoVector<D>,
        radius: f64,
    ) -> Result<impl Iterator<Item = usize>, Error> {
        let centre = error::finite_vector("point", centre.into_vector())?;
        Ok(self.reached_by(centre, error::not_negative("radius", radius)?))
    }

    pub(crate) fn reached_by(self, centre: D::Vector, radius: f64) -> impl Iterator<Item = usize> {
        let span = move |cut: usize| {
            let ends = [-radius, radius].map(|offset| self.slice_at(cut, centre[Self::axis(cut)] + offset));
            ends[0].min(ends[1])..=ends[0].max(ends[1])
        };
        let rows = span(LAYER).flat_map(move |layer| span(ROW).map(move |row| (row, layer)));
        rows.flat_map(move |(row, layer)| span(0).map(move |column| self.number([column, row, layer])))
            .filter(move |&sector| self.is_reached(sector, centre, radius))
    }

    pub(crate) fn is_reached(&self, sector: usize, centre: D::Vector, radius: f64) -> bool {
        let Some(bounds) = self.sector_bounds(sector) else { return false };
        let outside = (bounds.min - centre).max(centre - bounds.max).max(D::Vector::ZERO);
        let squared: f64 = self.cuts().map(Self::axis).map(|axis| outside[axis] * outside[axis]).sum();
        squared < radius * radius || self.sector_at(centre) == Some(sector)
    }

    /// Which of column, row and layer the grid has.
    fn cuts(&self) -> std::ops::Range<usize> {
        0..if self.terrain { 2 } else { D::AXES }
    }

    fn axis(cut: usize) -> usize {
        [0, D::AXES - 1, 1][cut]
    }

    fn width(&self, cut: usize) -> f64 {
        (self.bounds.max - self.bounds.min)[Self::axis(cut)] / self.counts[cut] as f64
    }

    /// Where the column, row or layer with this number begins.
    fn border(&self, cut: usize, slice: usize) -> f64 {
        let (min, max) = (self.bounds.min[Self::axis(cut)], self.bounds.max[Self::axis(cut)]);
        let offset = (max - min) * slice as f64 / self.counts[cut] as f64;
        if cut == ROW { max - offset } else { min + offset }
    }

    /// The nearest column, row or layer.
    fn slice_at(&self, cut: usize, coordinate: f64) -> usize {
        let (min, max) = (self.bounds.min[Self::axis(cut)], self.bounds.max[Self::axis(cut)]);
        let offset = if cut == ROW { max - coordinate } else { coordinate - min };
        ((offset * self.counts[cut] as f64 / (max - min)) as usize).min(self.counts[cut] - 1)
    }

    fn number(&self, [column, row, layer]: [usize; 3]) -> usize {
        (layer * self.counts[ROW] + row) * self.counts[0] + column
    }
}
