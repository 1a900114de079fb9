//! All overlapping pairs among many boxes.
//!
//! Space is cut into columns, and the boxes of each are swept along it, eight candidates at a time. The search runs
//! on `f32`: rounding keeps the order of coordinates, so it loses no pair, and the `f64` boxes have the last word.

mod layout;
mod sort;
mod sweep;

use fearless_simd::Simd;

use crate::error::Error;
use crate::math::simd::dispatch;
use crate::math::{Aabb, Dimension};
use layout::{Layout, SLICES};
use sweep::Column;

/// Two bits of an index are needed for other things.
const MOST_BOXES: usize = 1 << 30;

/// A box on the axes of the layout: along the columns, then across.
#[derive(Clone, Copy, Debug)]
struct Record {
    min: [f32; 3],
    max: [f32; 3],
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
/// let boxes = [0.0, 5.0, 1.5].map(|x| Aabb::<D2>::new([x, 0.0], [1.0, 1.0]));
/// let mut finder = PairFinder::new();
/// assert_eq!(finder.find(&boxes)?, [[0, 2]]);
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PairFinder {
    records: Vec<Record>,
    footprints: Vec<Footprint>,
    /// Each box's sort key above its index.
    order: Vec<u64>,
    spare: Vec<u64>,
    /// Column by column, each box's index above two bits that say on which axes this is its first slice.
    tags: Vec<u32>,
    /// Where each column ends in `tags`.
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
        if let Some(index) = dispatch!(simd => self.record(simd, &layout, boxes)) {
            let Aabb { min, max } = boxes[index];
            return Err(Error::invalid(
                "boxes",
                format!("must have min ≤ max, but box {index} has {min} and {max}"),
            ));
        }
        sort::by_upper_half(&mut self.order, &mut self.spare);
        self.fill_columns(layout.slices());

        self.pairs.clear();
        let mut start = 0;
        for &end in &self.ends {
            if end - start > 1 {
                self.column.load::<D>(&self.tags[start..end], &self.records);
                dispatch!(simd => self.column.sweep(simd, boxes, &mut self.pairs));
            }
            start = end;
        }
        Ok(&self.pairs)
    }

    /// Returns the index of the first bad box, if there is one.
    #[inline(always)]
    fn record<D: Dimension, S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        boxes: &[Aabb<D>],
    ) -> Option<usize> {
        self.records.resize(boxes.len(), Record { min: [0.0; 3], max: [0.0; 3] });
        self.footprints.resize(boxes.len(), Footprint::default());
        self.order.resize(boxes.len(), 0);
        let outputs = self.records.iter_mut().zip(&mut self.footprints).zip(&mut self.order);
        for (index, (bounds, ((record, footprint), key))) in boxes.iter().zip(outputs).enumerate() {
            if !bounds.overlaps(bounds) {
                return Some(index);
            }
            *record = layout.record(bounds);
            *footprint = layout.footprint::<D, S>(simd, record);
            *key = u64::from(sort::key(record.min[0])) << 32 | index as u64;
        }
        None
    }

    /// A counting sort, so each column keeps the order along it.
    fn fill_columns(&mut self, [rows, columns]: [usize; 2]) {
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

        self.tags.resize(total, 0);
        for &key in &self.order {
            let index = key as u32;
            let [[top, bottom], [left, right]] =
                self.footprints[index as usize].map(|ends| ends.map(usize::from));
            let (mut row, mut column) = (top, left);
            // One loop for both axes has one exit to mispredict.
            while row <= bottom {
                let end = &mut self.ends[row * columns + column];
                self.tags[*end] = index << 2 | u32::from(row == top) << 1 | u32::from(column == left);
                *end += 1;
                row += usize::from(column == right);
                column = if column == right { left } else { column + 1 };
            }
        }
    }
}
