//! All overlapping pairs among many boxes.
//!
//! Space is cut into columns, and the boxes of each are swept along it, eight candidates at a time. The search runs
//! on `f32`: rounding keeps the order of coordinates, so it loses no pair, and ties go to the `f64` boxes.

mod layout;
mod sweep;
#[cfg(test)]
mod tests;

use fearless_simd::Simd;

use crate::error::Error;
use crate::math::simd::dispatch;
use crate::math::{Aabb, Dimension};
use layout::{Layout, SLICES};
use sweep::Column;

/// Two bits of an index are needed for other things.
const MOST_BOXES: usize = 1 << 30;

/// A box on the axes of the layout: along the columns, then across.
#[derive(Clone, Copy, Debug, Default)]
struct Record {
    min: [f32; 3],
    max: [f32; 3],
    /// Its index, above two bits that say on which axes this column is its first.
    tag: u32,
}

/// The first and the last slice that a box reaches, on each axis across the columns.
type Footprint = [[u8; 2]; 2];

/// Finds all overlapping pairs among boxes of any mix of sizes. Touching counts.
///
/// It keeps only memory between calls, so the boxes may move, come and go freely.
///
/// ```
/// use prall::{Aabb, D2, PairFinder};
///
/// let boxes = [0.0, 5.0, 1.5].map(|x| Aabb::<D2>::from_centre([x, 0.0], [1.0, 1.0]));
/// let mut finder = PairFinder::new();
/// assert_eq!(finder.find(&boxes)?, [[0, 2]]);
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PairFinder {
    footprints: Vec<Footprint>,
    /// Column by column.
    records: Vec<Record>,
    /// Where each column ends in `records`.
    ends: Vec<usize>,
    column: Column,
    pairs: Vec<[u32; 2]>,
}

impl PairFinder {
    /// A finder that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each overlapping pair once, as indices into `boxes` with the lower first. The same boxes always give the
    /// same order. Boxes may be infinite.
    ///
    /// # Errors
    ///
    /// If a box has a NaN, or a minimum above its maximum.
    pub fn find<D: Dimension>(&mut self, boxes: &[Aabb<D>]) -> Result<&[[u32; 2]], Error> {
        if boxes.len() > MOST_BOXES {
            return Err(Error::invalid(
                "boxes",
                format!("must be at most {MOST_BOXES}, but are {}", boxes.len()),
            ));
        }
        let layout = Layout::new(boxes);
        if let Some(index) = dispatch!(simd => self.mark(simd, &layout, boxes)) {
            let Aabb { min, max } = boxes[index];
            return Err(Error::invalid(
                "boxes",
                format!("must have min ≤ max, but box {index} has {min} and {max}"),
            ));
        }
        self.make_room(layout.slices());
        self.fill_columns(&layout, boxes);

        self.pairs.clear();
        let mut start = 0;
        for &end in &self.ends {
            if end - start > 1 {
                self.column.load::<D>(&mut self.records[start..end]);
                dispatch!(simd => self.column.sweep(simd, boxes, &mut self.pairs));
            }
            start = end;
        }
        Ok(&self.pairs)
    }

    /// Finds the footprints. Returns the index of the first bad box, if there is one.
    #[inline(always)]
    fn mark<D: Dimension, S: Simd>(&mut self, simd: S, layout: &Layout, boxes: &[Aabb<D>]) -> Option<usize> {
        self.footprints.resize(boxes.len(), Footprint::default());
        for (index, (bounds, footprint)) in boxes.iter().zip(&mut self.footprints).enumerate() {
            if !bounds.overlaps(bounds) {
                return Some(index);
            }
            *footprint = layout.footprint::<D, S>(simd, &layout.record(bounds));
        }
        None
    }

    /// Counts the boxes of each column, and leaves `ends` at the columns' starts.
    fn make_room(&mut self, [rows, columns]: [usize; 2]) {
        // Each footprint marks its four corners, and summing over both axes fills it in.
        let mut counts = [[0_i32; SLICES + 1]; SLICES + 1];
        for footprint in &self.footprints {
            let [[top, bottom], [left, right]] =
                footprint.map(|ends| ends.map(|end| usize::from(end) % SLICES));
            counts[top][left] += 1;
            counts[top][right + 1] -= 1;
            counts[bottom + 1][left] -= 1;
            counts[bottom + 1][right + 1] += 1;
        }
        self.ends.clear();
        let (mut total, mut above) = (0, [0; SLICES]);
        for row in &counts[..rows] {
            let mut running = 0;
            for column in 0..columns {
                running += row[column];
                above[column] += running;
                self.ends.push(total);
                total += above[column] as usize;
            }
        }
        self.records.resize(total, Record::default());
    }

    fn fill_columns<D: Dimension>(&mut self, layout: &Layout, boxes: &[Aabb<D>]) {
        let [_, columns] = layout.slices();
        let (records, ends) = (&mut self.records[..], &mut self.ends[..]);
        for ((bounds, footprint), index) in boxes.iter().zip(&self.footprints).zip(0_u32..) {
            let record = layout.record(bounds);
            let [[top, bottom], [left, right]] = footprint.map(|ends| ends.map(usize::from));
            let (mut row, mut column) = (top, left);
            // One loop for both axes has one exit to mispredict.
            while row <= bottom {
                let end = &mut ends[row * columns + column];
                let tag = index << 2 | u32::from(row == top) << 1 | u32::from(column == left);
                records[*end] = Record { tag, ..record };
                *end += 1;
                row += usize::from(column == right);
                column = if column == right { left } else { column + 1 };
            }
        }
    }
}
