//! The cells of one size: a dense table whose indices wrap, so it needs no bounds.
//!
//! Distant cells may share a slot. That adds candidates and never hides one.

use super::NONE;
use crate::math::Each;
use crate::math::simd::prefetch;
use crate::reuse::clone_by_field;

/// Whole coordinates at a table's own cell size. The third is 0 in 2D.
pub(super) type Cell = [i64; 3];

/// The least and the greatest cell of a box of cells.
pub(super) type Block = [Cell; 2];

/// A search may write this far past the last body that it finds.
pub(super) const SPARE: usize = 16;

/// The level whose one cell is all of space.
pub(super) const EVERYWHERE: u8 = 41;

#[derive(Debug)]
pub(super) struct Table {
    /// Its cells are 2^level times the size of the grid's finest.
    pub level: u8,
    /// The members' layers and the layers that they hit.
    pub filter: [u64; 2],
    pub count: u32,
    /// The slots per axis, as powers of two.
    bits: [u32; 3],
    /// Where each axis's bits lie in a slot's number.
    shifts: [u32; 3],
    /// The first body in each slot.
    heads: Vec<u32>,
}

clone_by_field!(Table { level, filter, count, bits, shifts, heads });

impl Table {
    pub fn new(level: u8, filter: [u64; 2]) -> Self {
        Self { level, filter, count: 0, bits: [0; 3], shifts: [0; 3], heads: vec![NONE] }
    }

    /// Whether there are members here that those of `other` could meet.
    #[inline]
    pub fn matters_to(&self, other: &Self) -> bool {
        self.count > 0 && self.filter[0] & other.filter[1] != 0 && other.filter[0] & self.filter[1] != 0
    }

    /// Empties the table, and gives it a few slots per member, most of them along the axes on which the
    /// members take the most different coordinates.
    pub fn reshape(&mut self, spread: [u32; 3]) {
        self.bits = [0; 3];
        let total = if self.count <= 4 { 0 } else { (2 * self.count).next_power_of_two().ilog2() };
        for _ in 0..total {
            let axes = (0..3).filter(|&axis| spread[axis] > 1);
            let Some(axis) = axes.max_by_key(|&axis| (u64::from(spread[axis]) << 32) >> self.bits[axis])
            else {
                break;
            };
            self.bits[axis] += 1;
        }
        self.shifts = [0, self.bits[0], self.bits[0] + self.bits[1]];
        self.heads.clear();
        self.heads.resize(1 << self.bits.iter().sum::<u32>(), NONE);
    }

    #[inline(always)]
    fn offset(&self, axis: usize, coordinate: i64) -> usize {
        let wrapped = (coordinate & ((1 << self.bits[axis]) - 1)) as usize;
        wrapped << self.shifts[axis]
    }

    #[inline(always)]
    pub fn head_mut(&mut self, cell: Cell) -> &mut u32 {
        let slot = self.offset(0, cell[0]) + self.offset(1, cell[1]) + self.offset(2, cell[2]);
        &mut self.heads[slot]
    }

    /// Asks for the rows of slots around a cell, unless the table is small enough to stay in the cache.
    #[inline(always)]
    pub fn fetch_around(&self, cell: Cell, axes: usize) {
        if self.heads.len() > 1 << 15 {
            for z in if axes == 2 { 0..1 } else { -1..2 } {
                let layer = self.offset(2, cell[2] + z) + self.offset(0, cell[0]);
                (-1..2).for_each(|y| prefetch(&self.heads[layer + self.offset(1, cell[1] + y)]));
            }
        }
    }

    /// The cells here whose bodies could touch one in `cell` at `level`.
    ///
    /// A body is no wider than its cell, so those are the cells within half of each size. The relation is
    /// symmetric, which is why it is enough for the body that moves to look.
    #[inline(always)]
    pub fn neighbourhood(&self, cell: Cell, level: u8) -> Block {
        if level == self.level {
            return [cell.each(|at| at - 1), cell.each(|at| at + 1)];
        }
        if level.max(self.level) == EVERYWHERE {
            return [[0; 3], [i64::from(u32::MAX); 3]];
        }
        let shift = level.abs_diff(self.level);
        let reach = (1 << (shift - 1)) + 1;
        if level < self.level {
            [cell.each(|at| (at - reach) >> shift), cell.each(|at| (at + reach) >> shift)]
        } else {
            [cell.each(|at| (at << shift) - reach), cell.each(|at| ((at + 1) << shift) - 1 + reach)]
        }
    }

    /// Writes the first body of each slot of `block` to `found`, from `length` on, and gives the new length.
    /// There must be room for every member and [`SPARE`] more.
    #[inline(always)]
    pub fn heads_in(&self, [low, high]: Block, axes: usize, found: &mut [u32], mut length: usize) -> usize {
        let count = |axis: usize| (high[axis] - low[axis] + 1).min(1 << self.bits[axis]);
        let counts = [count(0), count(1), if axes == 2 { 1 } else { count(2) }];

        // Nearly every block is a stack of rows of three cells in 2D, or of squares of nine in 3D, which unroll.
        let outer = (0..axes - 1).find(|&axis| counts[axis] != 3).unwrap_or(axes - 1);
        let [inner, middle] = [usize::from(outer == 0), if outer == 2 { 1 } else { 2 }];
        if counts[inner] == 3 && (axes == 2 || counts[middle] == 3) {
            let three = |axis: usize| [0, 1, 2].each(|step| self.offset(axis, low[axis] + step));
            let (cells, rows) = (three(inner), three(middle));
            for layer in low[outer]..low[outer] + counts[outer] {
                let (window, layer) = (&mut found[length..length + SPARE], self.offset(outer, layer));
                let mut taken = 0;
                for row in &rows[..if axes == 2 { 1 } else { 3 }] {
                    for cell in cells {
                        // Without a branch: whether a slot is empty is a coin toss.
                        let head = self.heads[layer + row + cell];
                        window[taken % SPARE] = head;
                        taken += usize::from(head != NONE);
                    }
                }
                length += taken;
            }
            return length;
        }
        for z in low[2]..low[2] + counts[2] {
            for y in low[1]..low[1] + counts[1] {
                let row = self.offset(2, z) + self.offset(1, y);
                for x in low[0]..low[0] + counts[0] {
                    found[length] = self.heads[row + self.offset(0, x)];
                    length += usize::from(found[length] != NONE);
                }
            }
        }
        length
    }
}
