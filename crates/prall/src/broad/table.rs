//! The cells of one size: a dense table whose indices wrap, so it needs no bounds.
//!
//! It wraps like a helix: past the end of one row of slots begins the next. So rows may have any length, and the
//! slots around a cell are always the same distances away. Distant cells may share a slot. That adds candidates
//! and never hides one.

use super::NONE;
use crate::math::Each;
use crate::math::simd::prefetch;
use crate::reuse::clone_by_field;
use crate::sort::Sort;

/// Whole coordinates at a table's own cell size. The third is 0 in 2D.
pub(super) type Cell = [i64; 3];

/// The least and the greatest cell of a box of cells.
pub(super) type Block = [Cell; 2];

/// A search may write this far past the last body that it finds.
pub(super) const SPARE: usize = 16;

/// The level whose one cell is all of space.
pub(super) const EVERYWHERE: u8 = 41;

/// The most slots per member, before their number is rounded up to a power of two.
const SLOTS_PER_MEMBER: usize = 5;

#[derive(Debug)]
pub(super) struct Table {
    /// Its cells are 2^level times the size of the grid's finest.
    pub level: u8,
    /// The members' layers and the layers that they hit.
    pub filter: [u64; 2],
    pub count: u32,
    /// The slots from one cell to the next along each axis. Each is at least three times the one before it.
    strides: [usize; 3],
    /// The axes, by rising stride.
    order: [usize; 3],
    /// The first body in each slot. There is one, or a power of two that is three times the greatest stride.
    heads: Vec<u32>,
}

clone_by_field!(Table { level, filter, count, strides, order, heads });

impl Table {
    pub fn new(level: u8, filter: [u64; 2]) -> Self {
        Self { level, filter, count: 0, strides: [0; 3], order: [0, 1, 2], heads: vec![NONE] }
    }

    /// Whether there are members here that those of `other` could meet.
    #[inline]
    pub fn matters_to(&self, other: &Self) -> bool {
        self.count > 0 && self.filter[0] & other.filter[1] != 0 && other.filter[0] & self.filter[1] != 0
    }

    /// Empties the table, and fits it to members that take so many different coordinates on each axis.
    pub fn reshape(&mut self, spread: &[usize]) {
        (self.strides, self.order) = ([0; 3], [0, 1, 2]);
        self.heads.clear();
        if self.count <= 4 || self.level == EVERYWHERE {
            return self.heads.push(NONE);
        }
        // The thinnest axis comes first: a block that outgrows it then spills into few slots.
        let order = &mut self.order[..spread.len()];
        order.order_by_key(|&axis| (spread[axis], axis));
        let mut lengths = [1; 3];
        lengths.iter_mut().zip(&*order).for_each(|(length, &axis)| *length = spread[axis].max(3));
        let room = (SLOTS_PER_MEMBER * self.count as usize).next_power_of_two() as u64;
        while lengths.iter().map(|&length| length as u64).product::<u64>() > room {
            let Some(longest) = lengths.iter_mut().max() else { break };
            *longest -= longest.div_ceil(32);
        }
        let mut stride = 1;
        for (&axis, length) in order.iter().zip(lengths) {
            self.strides[axis] = stride;
            stride *= length;
        }
        // Enough for any other size of cells, so that trying one allocates nothing.
        self.heads.reserve_exact(room as usize);
        self.heads.resize(stride.next_power_of_two(), NONE);
    }

    /// Before it is wrapped.
    #[inline(always)]
    fn slot(&self, cell: Cell) -> usize {
        let along = |axis: usize| (cell[axis] as usize).wrapping_mul(self.strides[axis]);
        along(0).wrapping_add(along(1)).wrapping_add(along(2))
    }

    #[inline(always)]
    fn head(&self, slot: usize) -> &u32 {
        &self.heads[slot & (self.heads.len() - 1)]
    }

    #[inline(always)]
    pub fn head_mut(&mut self, cell: Cell) -> &mut u32 {
        let slot = self.slot(cell) & (self.heads.len() - 1);
        &mut self.heads[slot]
    }

    /// Whether the cells around any one have slots of their own.
    #[inline(always)]
    pub fn is_divided(&self) -> bool {
        self.heads.len() > 1
    }

    /// Asks for the rows of slots around a cell, unless the table is small enough to stay in the cache.
    #[inline(always)]
    pub fn fetch_around(&self, cell: Cell, axes: usize) {
        if self.heads.len() > 1 << 14 {
            let strides = [self.strides[self.order[1]], self.strides[self.order[2]]];
            square(self.slot(cell), strides, axes, |slot| prefetch(self.head(slot)));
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

    /// As [`Self::heads_in`], for the cells of a divided table that touch `cell` and are level with it on `axis`.
    #[inline(always)]
    pub fn heads_across(
        &self,
        cell: Cell,
        axis: usize,
        axes: usize,
        found: &mut [u32],
        length: usize,
    ) -> usize {
        let others = if axes == 2 { [1 - axis, 2] } else { [[1, 2], [0, 2], [0, 1]][axis] };
        self.take_square(self.slot(cell), others.each(|axis| self.strides[axis]), axes, found, length)
    }

    /// As [`Self::heads_in`], for `cell` of a divided table and all that touch it.
    #[inline(always)]
    pub fn heads_around(&self, cell: Cell, axes: usize, found: &mut [u32], mut length: usize) -> usize {
        let (middle, stride) = (self.slot(cell), self.strides[self.order[axes - 1]]);
        for slot in three(middle, stride) {
            length = self.take_square(slot, [1, self.strides[self.order[1]]], axes, found, length);
        }
        length
    }

    #[inline(always)]
    fn take_square(
        &self,
        middle: usize,
        strides: [usize; 2],
        axes: usize,
        found: &mut [u32],
        length: usize,
    ) -> usize {
        let (window, heads, mut taken) = (&mut found[length..length + SPARE], &self.heads[..], 0);
        let Some(mask) = heads.len().checked_sub(1) else { return length };
        square(
            middle,
            strides,
            axes,
            #[inline(always)]
            |slot| {
                // Without a branch: whether a slot is empty is a coin toss.
                let head = heads[slot & mask];
                window[taken] = head;
                taken += usize::from(head != NONE);
            },
        );
        length + taken
    }

    /// Writes the first body of each slot of `block` to `found`, from `length` on, and gives the new length.
    /// There must be room for every member and [`SPARE`] more.
    #[inline(never)]
    pub fn heads_in(&self, [low, high]: Block, axes: usize, found: &mut [u32], mut length: usize) -> usize {
        let strides = self.order.each(|axis| self.strides[axis] as u64);
        let count = |axis: usize| if axis < axes { (high[axis] - low[axis] + 1).max(0) as u64 } else { 1 };
        let mut counts = self.order.each(|axis| count(axis).min(self.heads.len() as u64));
        if counts.contains(&0) {
            return length;
        }
        // No slot may be taken twice. Rows that reach into one another are joined.
        let mut extent = counts[0];
        for outer in 1..axes {
            let joins = extent > strides[outer];
            extent += (counts[outer] - 1) * strides[outer];
            if joins {
                counts[1..=outer].fill(1);
                counts[0] = extent;
            }
        }
        if extent > self.heads.len() as u64 {
            counts = [self.heads.len() as u64, 1, 1];
        }
        for layer in 0..counts[2] {
            for row in 0..counts[1] {
                let first = self.slot(low).wrapping_add((layer * strides[2] + row * strides[1]) as usize);
                for slot in 0..counts[0] as usize {
                    let head = *self.head(first.wrapping_add(slot));
                    found[length] = head;
                    length += usize::from(head != NONE);
                }
            }
        }
        length
    }
}

#[inline(always)]
fn three(middle: usize, stride: usize) -> [usize; 3] {
    [middle.wrapping_sub(stride), middle, middle.wrapping_add(stride)]
}

/// Visits the three slots about `middle` in 2D, or the nine in 3D.
#[inline(always)]
fn square(middle: usize, strides: [usize; 2], axes: usize, mut visit: impl FnMut(usize)) {
    let rows = three(middle, strides[1]);
    for &row in if axes == 3 { &rows[..] } else { &rows[1..2] } {
        for slot in three(row, strides[0]) {
            visit(slot);
        }
    }
}
