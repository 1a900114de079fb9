//! The choice of cell size. It changes the cost of a step and never its result.
//!
//! Small cells mean many crossings, large ones many candidates. The grid weighs the two as it has counted them,
//! aims at a number of candidates per body, and measures that on the bodies themselves. So clumps, outliers and
//! filters need no rules of their own.

use super::Grid;
use crate::body::Bodies;
use crate::math::{Aabb, Dimension, Vector};
use crate::sort::Sort;
use crate::tolerance::CELL_MARGIN;

/// So few bodies share one cell, in 2D and 3D.
const FEW: [usize; 2] = [14, 35];
/// The candidates per search to aim at: at least, before anything is counted, and at most. Below the least,
/// most of them come from cells that share a slot.
const CROWDING: [[f64; 3]; 2] = [[2.2, 3.5, 32.0], [4.5, 6.0, 48.0]];
/// The cost varies little within this factor of the aim, and a new size means predicting everything anew.
const BAND: f64 = 1.3;
/// A crossing costs as much as this many candidates.
const CROSSING: usize = 5;
/// And this many, where the search is among so few bodies that those never leave the cache.
const CROSSING_AMONG_FEW: usize = 25;
const CACHED: usize = 1024;
/// A review costs about as much as a few candidates per body. It comes after this many.
const WORK_PER_REVIEW: usize = 400;
/// The origin, in cells. Games put many bodies at a coordinate of zero, which should not be a cell's border.
const OFFSET: f64 = 0.382;
const SAMPLES: usize = 128;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Work {
    pub searches: usize,
    pub crossings: usize,
    pub candidates: usize,
}

impl<D: Dimension> Grid<D> {
    /// Puts all bodies in one cell, or leaves the cells to the grid again. If it says true, every body must be predicted
    /// anew.
    pub fn set_undivided(&mut self, undivided: bool, bodies: &Bodies<D>) -> bool {
        let changes = std::mem::replace(&mut self.undivided, undivided) != undivided;
        if changes {
            (self.origin, self.size, self.listed_at_review) = Default::default();
            self.relist(bodies);
        }
        changes
    }

    /// Adapts the grid to its bodies, if that is due. If it says true, every body must be predicted anew.
    pub fn review(&mut self, bodies: &Bodies<D>, found: &mut Vec<u32>) -> bool {
        let Work { searches, crossings, candidates } = self.work;
        let grown = self.listed > 2 * self.listed_at_review;
        if !grown
            && candidates + CROSSING * searches + self.crossing_cost() * crossings
                < WORK_PER_REVIEW * (self.listed + SAMPLES)
        {
            return false;
        }
        self.reshape();
        let [least, first, most] = CROWDING[D::AXES - 2];
        let mut aim = first;
        let is_measured = !grown || crossings > self.listed;
        if is_measured && self.size[0] > 0.0 {
            // Cells s times as wide cost crossings / s + candidates · s^axes, which is least at this s^(axes + 1).
            let power = (self.crossing_cost() * crossings) as f64 / (D::AXES * (candidates + 1)) as f64;
            let volume = libm::pow(power, D::AXES as f64 / (D::AXES + 1) as f64);
            aim = (self.crowding(first, found) * volume).clamp(least, most);
        }
        let before = self.size;
        for _ in 0..if self.undivided { 0 } else { 24 } {
            let Some(size) = self.better_size(aim, bodies, found) else { break };
            (self.size, self.origin) = (D::Vector::splat(size), D::Vector::splat(OFFSET * size));
            self.relist(bodies);
        }
        (self.work, self.listed_at_review) = (Work::default(), self.listed);
        self.size != before
    }

    #[inline(always)]
    pub fn count_search(&mut self, candidates: usize) {
        self.work.searches += 1;
        self.work.candidates += candidates;
    }

    fn crossing_cost(&self) -> usize {
        let searched = |own| {
            self.tables.iter().filter(|table| table.matters_to(own)).map(|table| table.count as usize).sum()
        };
        let most_members = self.tables.iter().max_by_key(|table| table.count);
        if most_members.map_or(0, searched) < CACHED { CROSSING_AMONG_FEW } else { CROSSING }
    }

    fn listed_indices(&self) -> impl Iterator<Item = u32> + Clone + use<'_, D> {
        self.members.iter().zip(0..).filter(|(member, _)| member.is_listed()).map(|(_, index)| index)
    }

    fn better_size(&mut self, aim: f64, bodies: &Bodies<D>, found: &mut Vec<u32>) -> Option<f64> {
        let size = self.size[0];
        if self.listed <= FEW[D::AXES - 2] {
            return (size != 0.0).then_some(0.0);
        }
        let crowding = if size == 0.0 { self.listed as f64 } else { self.crowding(aim, found) };
        if size > 0.0 && (aim / BAND..=aim * BAND).contains(&crowding) {
            return None;
        }

        let centres = self.listed_indices().map(|index| bodies[index].centre());
        let extent = 2.0 * Aabb::<D>::from_points(centres)?.half_extents().max_element();
        let factor = libm::pow(aim / crowding.max(0.1), 1.0 / D::AXES as f64);
        let wanted = (factor * if size == 0.0 { extent / 3.0 } else { size }).min(extent);

        // Cells a little too narrow would send bodies to a level twice as wide, so they fit the bodies.
        let widths = self
            .listed_indices()
            .map(|index| 2.0 * CELL_MARGIN * CELL_MARGIN * f64::from(bodies[index].reach));
        let wanted = wanted.max(widths.clone().fold(f64::INFINITY, f64::min));
        let fitted = widths.filter(|&width| width < 2.0 * wanted).fold(wanted, f64::max);
        (fitted.is_finite() && (fitted / size - 1.0).abs() > 0.1).then_some(fitted)
    }

    /// The mean number of candidates, over a sample. A few huge bodies, which see many, must not decide it.
    fn crowding(&mut self, aim: f64, found: &mut Vec<u32>) -> f64 {
        if self.listed == 0 {
            return 0.0;
        }
        let mut counts = [0; SAMPLES];
        let mut sample = [0; SAMPLES];
        let chosen = self.listed_indices().step_by(self.listed.div_ceil(SAMPLES));
        let taken = sample.iter_mut().zip(chosen).map(|(slot, index)| *slot = index).count();
        for (count, &index) in counts.iter_mut().zip(&sample[..taken]) {
            *count = self.neighbours(index, found).len();
        }
        let counts = &mut counts[..taken];
        counts.order();
        let cap = (counts[taken * 9 / 10] as f64).max(4.0 * aim);
        counts.iter().map(|&count| (count as f64).min(cap)).sum::<f64>() / taken as f64
    }

    /// Lists every body anew, after a change of size.
    fn relist(&mut self, bodies: &Bodies<D>) {
        self.forget_walls();
        for index in 0..self.members.len() as u32 {
            if self.is_listed(index) {
                self.place(index, &bodies[index], bodies.time());
            }
        }
        self.reshape();
    }

    /// Drops the empty tables, and fits the others' slots to their members. No body changes its cell.
    fn reshape(&mut self) {
        for table in (0..self.tables.len()).rev() {
            let (number, last) = (table as u16, self.tables.len() as u16 - 1);
            if self.tables[table].count == 0 {
                self.tables.swap_remove(table);
                self.members
                    .iter_mut()
                    .filter(|member| member.table == last)
                    .for_each(|member| member.table = number);
                continue;
            }
            // One bit for each coordinate that occurs, wrapped like the table's own.
            let mut seen = [[0_u64; 256]; 3];
            for member in self.members.iter().filter(|member| member.table == number) {
                for (seen, at) in seen.iter_mut().zip(member.cell) {
                    seen[(at >> 6 & 255) as usize] |= 1 << (at & 63);
                }
            }
            let spread = seen.map(|words| words.iter().map(|word| word.count_ones() as usize).sum());
            self.tables[table].reshape(&spread[..D::AXES]);
            self.listed -= std::mem::take(&mut self.tables[table].count) as usize;
            for index in 0..self.members.len() {
                if self.members[index].table == number {
                    self.link(index as u32, number, self.members[index].cell);
                }
            }
        }
    }
}
