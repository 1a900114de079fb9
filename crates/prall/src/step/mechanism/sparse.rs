//! A sparse matrix of small square blocks, and its LU factors.
//!
//! The blocks are eliminated by minimum degree. A tree of joints then has no fill-in, so its time and memory are
//! linear (Baraff, "Linear-Time Dynamics using Lagrange Multipliers", 1996), and each loop adds a little. The pattern
//! is symmetric, but the values need not be.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::math::Vector;
use crate::sort::Sort;

/// A block, by its columns. In 2D the third is unused.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Square<V>(pub [V; 3]);

impl<V: Vector> Square<V> {
    #[inline(always)]
    pub fn from_columns(mut column: impl FnMut(usize) -> V) -> Self {
        Self([column(0), column(1), if V::AXES == 3 { column(2) } else { V::ZERO }])
    }

    #[inline(always)]
    pub fn times(&self, vector: V) -> V {
        (1..V::AXES).fold(self.0[0] * vector[0], |sum, column| sum + self.0[column] * vector[column])
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        (0..V::AXES).for_each(|column| self.0[column] += other.0[column]);
    }

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        Self::from_columns(|column| V::from_fn(|row| self.0[row][column]))
    }

    #[inline(always)]
    fn subtract_product(&mut self, left: &Self, right: &Self) {
        (0..V::AXES).for_each(|column| self.0[column] -= left.times(right.0[column]));
    }

    /// By Gauss-Jordan elimination. A row that depends on earlier ones leaves a pivot of mere round-off, which is
    /// raised to its `floor`.
    #[inline(always)]
    pub fn inverse(mut self, floor: V) -> Self {
        for row in 0..V::AXES {
            let scale = 1.0 / self.0[row][row].abs().max(floor[row]);
            self.0[row][row] = 1.0;
            let pivot = self.0[row] * scale;
            for column in (0..V::AXES).filter(|&column| column != row) {
                let share = std::mem::replace(&mut self.0[column][row], 0.0);
                self.0[column] -= pivot * share;
            }
            self.0[row] = pivot;
        }
        self
    }
}

/// Where a block of the matrix is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot(u32);

#[derive(Debug, Default)]
pub(super) struct Sparse<V> {
    /// The rows of blocks, in the order of elimination, and each row's place in that order.
    order: Vec<u32>,
    ranks: Vec<u32>,
    /// For each place, its stretch of `later`: the rows eliminated after it that it is coupled to, in their order.
    starts: Vec<u32>,
    later: Vec<u32>,
    /// For each entry of `later` the block right of the diagonal and the one below it; then each row's diagonal.
    blocks: Vec<Square<V>>,
    /// For each row, whether it is left out of the system. Its solution is zero.
    pub is_left_out: Vec<bool>,
}

impl<V: Vector> Sparse<V> {
    /// `neighbours` lists for each row the other rows that it is coupled to, both ways. None if factoring would take
    /// more than `most_work` products of blocks.
    pub fn new(mut neighbours: Vec<Vec<u32>>, most_work: usize) -> Option<Self> {
        let order = eliminate(&mut neighbours, most_work)?;
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&row, rank)| ranks[row as usize] = rank);
        let (mut starts, mut later) = (vec![0], Vec::new());
        for &row in &order {
            neighbours[row as usize].order_by_key(|&other| ranks[other as usize]);
            later.extend(&neighbours[row as usize]);
            starts.push(later.len() as u32);
        }
        let blocks = vec![Square::default(); 2 * later.len() + order.len()];
        Some(Self { is_left_out: vec![false; order.len()], order, ranks, starts, later, blocks })
    }

    #[inline(always)]
    fn span(&self, rank: usize) -> Range<usize> {
        self.starts[rank] as usize..self.starts[rank + 1] as usize
    }

    #[inline(always)]
    pub fn diagonal(&self, row: u32) -> Slot {
        Slot(2 * self.later.len() as u32 + row)
    }

    pub fn slot(&self, row: u32, column: u32) -> Slot {
        let [own, other] = [row, column].map(|row| self.ranks[row as usize]);
        if own == other {
            return self.diagonal(row);
        }
        let span = self.span(own.min(other) as usize);
        let place =
            self.later[span.clone()].partition_point(|&row| self.ranks[row as usize] < own.max(other));
        Slot(2 * (span.start + place) as u32 + u32::from(own > other))
    }

    /// Zeroes all but the diagonal.
    pub fn clear_couplings(&mut self) {
        self.blocks[..2 * self.later.len()].fill(Square::default());
    }

    #[inline(always)]
    pub fn block_mut(&mut self, slot: Slot) -> &mut Square<V> {
        &mut self.blocks[slot.0 as usize]
    }

    /// Replaces the matrix by its factors. `floor` gives the least pivots of a row. The rows that are left out must
    /// be coupled by zeros.
    pub fn factor(&mut self, floor: impl Fn(usize) -> V) {
        let diagonals = 2 * self.later.len();
        for (rank, &row) in self.order.iter().enumerate() {
            let (row, span) = (row as usize, self.span(rank));
            if self.is_left_out[row] {
                continue;
            }
            let inverse = self.blocks[diagonals + row].inverse(floor(row));
            self.blocks[diagonals + row] = inverse;
            let is_in = |entry: &usize| !self.is_left_out[self.later[*entry] as usize];
            for entry in span.clone().filter(is_in) {
                let below = self.blocks[2 * entry + 1];
                self.blocks[2 * entry + 1] = Square::from_columns(|column| below.times(inverse.0[column]));
            }
            for entry in span.clone().filter(is_in) {
                let (other, right, below) =
                    (self.later[entry] as usize, self.blocks[2 * entry], self.blocks[2 * entry + 1]);
                self.blocks[diagonals + other].subtract_product(&below, &right);
                // Elimination has coupled `other` to all that follow it here, so one pass finds them.
                let mut target = self.starts[self.ranks[other] as usize] as usize;
                for next in (entry + 1..span.end).filter(is_in) {
                    while self.later[target] != self.later[next] {
                        target += 1;
                    }
                    let (done, rest) = self.blocks.split_at_mut(2 * target);
                    rest[0].subtract_product(&below, &done[2 * next]);
                    rest[1].subtract_product(&done[2 * next + 1], &right);
                }
            }
        }
    }

    /// The solution for one row, of a matrix that couples none.
    #[inline(always)]
    pub fn solve_row(&self, row: usize, value: V) -> V {
        self.blocks[row].times(value)
    }

    /// Replaces the right-hand side by the solution.
    pub fn solve(&self, values: &mut [V]) {
        let diagonals = 2 * self.later.len();
        for (rank, &row) in self.order.iter().enumerate() {
            if self.is_left_out[row as usize] {
                values[row as usize] = V::ZERO;
                continue;
            }
            let value = values[row as usize];
            for entry in self.span(rank) {
                values[self.later[entry] as usize] -= self.blocks[2 * entry + 1].times(value);
            }
        }
        for (rank, &row) in self.order.iter().enumerate().rev() {
            if self.is_left_out[row as usize] {
                continue;
            }
            let known =
                |sum, entry: usize| sum - self.blocks[2 * entry].times(values[self.later[entry] as usize]);
            let rest = self.span(rank).fold(values[row as usize], known);
            values[row as usize] = self.blocks[diagonals + row as usize].times(rest);
        }
    }
}

/// Gives the order of elimination, and leaves each row the neighbours that it has when its turn comes.
fn eliminate(neighbours: &mut [Vec<u32>], mut work_left: usize) -> Option<Vec<u32>> {
    for list in neighbours.iter_mut() {
        list.sort_unstable();
        list.dedup();
    }
    let mut waiting: BinaryHeap<_> =
        neighbours.iter().zip(0..).map(|(list, row)| Reverse((list.len(), row))).collect();
    let (mut order, mut is_done) = (Vec::with_capacity(neighbours.len()), vec![false; neighbours.len()]);
    while let Some(Reverse((degree, row))) = waiting.pop() {
        if is_done[row as usize] || degree != neighbours[row as usize].len() {
            continue;
        }
        work_left = work_left.checked_sub(degree * degree)?;
        is_done[row as usize] = true;
        order.push(row);
        let clique = std::mem::take(&mut neighbours[row as usize]);
        for &other in &clique {
            let list = &mut neighbours[other as usize];
            list.extend(&clique);
            // This sort merges the two runs in linear time.
            list.sort();
            list.dedup();
            list.retain(|&next| next != row && next != other);
            waiting.push(Reverse((list.len(), other)));
        }
        neighbours[row as usize] = clique;
    }
    Some(order)
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::math::random::Random;

    fn pattern(count: usize, pairs: &[[u32; 2]]) -> Sparse<DVec3> {
        let mut neighbours = vec![Vec::new(); count];
        for &[a, b] in pairs {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        Sparse::new(neighbours, usize::MAX).unwrap()
    }

    #[test]
    fn solves_a_random_system_with_loops() {
        let mut random = Random(1);
        let pairs = (0..80).map(|_| [(); 2].map(|()| random.below(40) as u32));
        let pairs: Vec<[u32; 2]> = pairs.filter(|[a, b]| a != b).collect();
        let mut matrix = pattern(40, &pairs);
        let solution: Vec<DVec3> = (0..40).map(|_| random.vector(1.0)).collect();
        let mut values = vec![DVec3::ZERO; 40];
        for [row, column] in
            pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).chain((0..40).map(|row| [row; 2]))
        {
            let weight = if row == column { 20.0 } else { 0.0 };
            let block = Square::from_columns(|axis| random.vector::<DVec3>(1.0) + DVec3::AXES[axis] * weight);
            matrix.block_mut(matrix.slot(row, column)).add(&block);
            values[row as usize] += block.times(solution[column as usize]);
        }
        matrix.factor(|_| DVec3::ZERO);
        matrix.solve(&mut values);
        assert!(values.iter().zip(&solution).all(|(found, exact)| found.distance(*exact) < 1e-13));
    }

    #[test]
    fn a_tree_has_no_fill_in() {
        let mut random = Random(2);
        let pairs: Vec<[u32; 2]> = (1..10_000).map(|row| [row, random.below(row as usize) as u32]).collect();
        assert_eq!(pattern(10_000, &pairs).later.len(), pairs.len());
    }
}
