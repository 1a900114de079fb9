//! All overlapping pairs among many boxes.
//!
//! Space is cut into columns, and the boxes of each are swept along it, eight candidates at a time. The search runs
//! on `f32`: rounding keeps the order of coordinates, so it loses no pair, and ties go to the `f64` boxes.

mod deal;
mod layout;
mod record;
mod sweep;
#[cfg(test)]
mod tests;

use crate::error::Error;
use crate::math::simd::dispatch;
use crate::math::{Aabb, Dimension, precompiled};
use layout::Layout;
use record::Record;
use sweep::Column;

/// Two bits of an index are needed for other things.
const MOST_BOXES: usize = 1 << 30;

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
    /// The boxes of each column, by rising index.
    columns: Vec<Vec<Record>>,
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
        let finder = &mut *self;
        precompiled!(|finder: &mut PairFinder, boxes: &[Aabb<D>]| -> Result<(), Error> {
            finder.search(boxes)
        })?;
        Ok(&self.pairs)
    }

    fn search<D: Dimension>(&mut self, boxes: &[Aabb<D>]) -> Result<(), Error> {
        if boxes.len() > MOST_BOXES {
            return Err(Error::invalid(
                "boxes",
                format!("must be at most {MOST_BOXES}, but are {}", boxes.len()),
            ));
        }
        let layout = Layout::new(boxes);
        let count = layout.slices().iter().product();
        self.make_room(count, boxes.len() / count);
        let columns = &mut self.columns[..count];
        if let Err(index) = dispatch!(simd => deal::deal(simd, &layout, boxes, columns)) {
            let Aabb { min, max } = boxes[index];
            return Err(Error::invalid(
                "boxes",
                format!("must have min ≤ max, but box {index} has {min} and {max}"),
            ));
        }

        self.pairs.clear();
        for index in 0..count {
            if columns[index].len() > 1 {
                dispatch!(simd => self.column.load(simd, &mut columns[index], layout.axes[0]));
                let next = columns.get(index + 1).map_or(&[][..], Vec::as_slice);
                dispatch!(simd => self.column.sweep(simd, boxes, next, &mut self.pairs));
            }
        }
        Ok(())
    }

    /// Empties the columns. Those that were crowded only in earlier calls give their memory back.
    fn make_room(&mut self, count: usize, share: usize) {
        self.columns.resize_with(count.max(self.columns.len()), Vec::new);
        for (index, column) in self.columns.iter_mut().enumerate() {
            let wanted = 2 * column.len().max(if index < count { share } else { 0 });
            column.clear();
            if column.capacity() > 4 * wanted {
                column.shrink_to(wanted);
            }
            column.reserve(if index < count { share } else { 0 });
        }
    }
}
