//! Finding the bodies in the cells around one.

use super::grid::{Member, corner, floor, scale, shifted};
use super::table::{EVERYWHERE, SPARE, Table};
use super::{Grid, NONE};
use crate::math::simd::prefetch;
use crate::math::{Aabb, Dimension, Each, Vector};

impl<D: Dimension> Grid<D> {
    /// Every body that this one could touch while both stay in their cells, and some more. It may find itself.
    pub fn neighbours<'a>(&mut self, index: u32, found: &'a mut Vec<u32>) -> &'a mut [u32] {
        let found = self.all_neighbours(index, found);
        self.count_search(found.len());
        found
    }

    /// The same, without counting it as work.
    pub fn all_neighbours<'a>(&self, index: u32, found: &'a mut Vec<u32>) -> &'a mut [u32] {
        self.around(index, found, |_| true)
    }

    /// Those of its [`neighbours`](Self::neighbours), apart from itself, whose paths are published.
    #[inline(always)]
    pub fn published_neighbours<'a>(&self, index: u32, found: &'a mut Vec<u32>) -> &'a mut [u32] {
        self.around(index, found, |other| (other != index) & self.is_published(other))
    }

    /// Those of them that came into view when it entered its cell in this direction.
    #[inline(always)]
    pub(super) fn new_neighbours<'a>(
        &mut self,
        index: u32,
        (axis, direction): (usize, i64),
        found: &'a mut Vec<u32>,
    ) -> &'a mut [u32] {
        let Member { cell, table, .. } = self.members[index as usize];
        let own = &self.tables[usize::from(table)];
        let found = self.gather(
            Some(own),
            found,
            |other| other != index,
            #[inline(always)]
            |table, found, length| {
                if table.level == own.level && table.is_divided() {
                    return table.heads_across(shifted(cell, axis, direction), axis, D::AXES, found, length);
                }
                let before = table.neighbourhood(shifted(cell, axis, -direction), own.level);
                let mut block = table.neighbourhood(cell, own.level);
                if direction > 0 {
                    block[0][axis] = before[1][axis] + 1;
                } else {
                    block[1][axis] = before[0][axis] - 1;
                }
                table.heads_in(block, D::AXES, found, length)
            },
        );
        self.work.candidates += found.len();
        found
    }

    /// Asks for the first bodies that a search will find around the body or, if it is `crossing`, ahead of it.
    #[inline(always)]
    pub fn fetch_neighbours(&self, index: u32, crossing: bool) {
        let member = &self.members[index as usize];
        let Some(table) = self.tables.get(usize::from(member.table)).filter(|table| table.is_divided())
        else {
            return;
        };
        let mut heads = [NONE; 3 * SPARE];
        let count = if crossing {
            let (axis, direction) = member.exit();
            table.heads_across(shifted(member.cell, axis, 2 * direction), axis, D::AXES, &mut heads, 0)
        } else {
            table.heads_around(member.cell, D::AXES, &mut heads, 0)
        };
        heads[..count].iter().for_each(|&head| prefetch(&self.tracks[head as usize]));
    }

    /// Every body that could reach into `region`, and some more.
    pub fn near<'a>(&mut self, region: &Aabb<D>, found: &'a mut Vec<u32>) -> &'a mut [u32] {
        let found = self.all_near(region, found);
        self.count_search(found.len());
        found
    }

    /// The same, without counting it as work.
    pub fn all_near<'a>(&self, region: &Aabb<D>, found: &'a mut Vec<u32>) -> &'a mut [u32] {
        let corners = [region.min, region.max].each(|corner| ((corner - self.origin) / self.size).to_3d());
        let finite = corners.iter().all(|corner| corner.abs().cmplt(Vector::splat(scale(60))).all());
        self.gather(
            None,
            found,
            |_| true,
            |table, found, length| {
                let block = match finite {
                    true => [0, 1].each(|end| {
                        corners[end].to_array().map(|at| (floor(at) >> table.level) + 2 * end as i64 - 1)
                    }),
                    false => table.neighbourhood([0; 3], EVERYWHERE),
                };
                table.heads_in(block, D::AXES, found, length)
            },
        )
    }

    /// Where the body's pivot stays until it changes its cell. None if that is anywhere.
    pub fn cell_bounds(&self, index: u32) -> Option<Aabb<D>> {
        let Member { cell, table, .. } = self.members[index as usize];
        let size = self.size
            * scale(self.tables.get(usize::from(table)).filter(|table| table.level < EVERYWHERE)?.level);
        let min = self.origin + corner::<D>(cell, size);
        Some(Aabb { min, max: min + size })
    }

    #[inline(always)]
    fn around<'a>(&self, index: u32, found: &'a mut Vec<u32>, keep: impl Fn(u32) -> bool) -> &'a mut [u32] {
        let Member { cell, table, .. } = self.members[index as usize];
        let Some(own) = self.tables.get(usize::from(table)) else { return &mut [] };
        self.gather(
            Some(own),
            found,
            keep,
            #[inline(always)]
            |table, found, length| {
                if table.level == own.level && table.is_divided() {
                    table.heads_around(cell, D::AXES, found, length)
                } else {
                    table.heads_in(table.neighbourhood(cell, own.level), D::AXES, found, length)
                }
            },
        )
    }

    /// `heads` adds the first bodies of the slots to search, in each table that matters to `own`.
    #[inline(always)]
    fn gather<'a>(
        &self,
        own: Option<&Table>,
        found: &'a mut Vec<u32>,
        keep: impl Fn(u32) -> bool,
        heads: impl Fn(&Table, &mut [u32], usize) -> usize,
    ) -> &'a mut [u32] {
        if found.len() < self.listed + SPARE {
            found.resize(self.listed + SPARE, NONE);
        }
        let (found, tracks, mut length) = (&mut found[..], &self.tracks[..], 0);
        for table in &self.tables {
            if own.is_none_or(|own| table.matters_to(own)) {
                length = heads(table, found, length);
            }
        }
        // The loop below would wait for these one after another.
        found[..length].iter().for_each(|&head| prefetch(&tracks[head as usize]));
        // Each body found adds its successor, again without a branch.
        let (mut done, mut kept) = (0, 0);
        while done < length {
            let index = found[done];
            let next = tracks[index as usize].next;
            (found[length], found[kept]) = (next, index);
            length += usize::from(next != NONE);
            kept += usize::from(keep(index));
            done += 1;
        }
        &mut found[..kept]
    }
}
