//! Which bodies are far from every wall, and need not search for one.

use super::Grid;
use super::grid::{Member, corner, scale};
use super::table::EVERYWHERE;
use crate::math::{Aabb, Dimension};
use crate::tolerance::CELL_MARGIN;

/// What a body knows of a cube of cells that it was in the middle of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance {
    /// The body's cell, from that middle.
    drift: [i8; 3],
    /// The cells from the middle to the cube's side.
    radius: u8,
    /// Whether a body in the cube can touch no fixed one.
    clear: bool,
    /// Whether the body's present path is searched for walls anyway.
    searched: bool,
}

impl Clearance {
    pub const UNKNOWN: Self = Self { drift: [i8::MAX; 3], radius: 1, clear: true, searched: false };

    #[inline(always)]
    pub fn follow(&mut self, axis: usize, direction: i64) {
        self.drift[axis] = self.drift[axis].saturating_add(direction as i8);
    }

    #[inline(always)]
    fn is_outrun(&self) -> bool {
        self.drift.iter().fold(0, |most, drift| drift.unsigned_abs().max(most)) > self.radius
    }
}

impl<D: Dimension> Grid<D> {
    /// After a change of the fixed bodies or of the cells.
    pub fn forget_walls(&mut self) {
        self.members.iter_mut().for_each(|member| member.clearance = Clearance::UNKNOWN);
    }

    /// The same for one body.
    #[inline]
    pub fn forget_walls_of(&mut self, index: u32) {
        self.members[index as usize].clearance = Clearance::UNKNOWN;
    }

    /// A box around all that the body knows to be free of walls, if there is any.
    #[inline]
    pub fn clear_region(&self, index: u32) -> Option<Aabb<D>> {
        let Member { cell, table, clearance, .. } = self.members[index as usize];
        let table =
            self.tables.get(usize::from(table)).filter(|_| clearance.clear && !clearance.is_outrun())?;
        let size = self.size * scale(table.level);
        let middle = [0, 1, 2].map(|axis| cell[axis] - i64::from(clearance.drift[axis]));
        Some(Aabb::from_centre(
            self.origin + corner::<D>(middle, size) + size * 0.5,
            size * (f64::from(clearance.radius) + 2.0 * CELL_MARGIN),
        ))
    }

    /// Whether the search for walls must begin, for a body that has entered a cell or begun a `new_path`.
    /// `is_clear` tells whether a region is free of them.
    #[inline(always)]
    pub fn nears_walls(&mut self, index: u32, new_path: bool, is_clear: impl Fn(&Aabb<D>) -> bool) -> bool {
        let member = &self.members[index as usize];
        if member.clearance.searched && !new_path {
            return false;
        }
        if member.clearance.is_outrun() || !member.is_listed() {
            self.survey(index, &is_clear);
        }
        let clearance = &mut self.members[index as usize].clearance;
        clearance.searched = !clearance.clear;
        clearance.searched
    }

    #[inline(never)]
    fn survey(&mut self, index: u32, is_clear: &dyn Fn(&Aabb<D>) -> bool) {
        let member = &mut self.members[index as usize];
        let Clearance { radius, clear, .. } = member.clearance;
        // A body near a wall is likely to stay so, and does not ask again in the very next cell.
        member.clearance = Clearance { drift: [0; 3], radius: 1, clear: false, searched: false };
        let Some(table) = self.tables.get(usize::from(member.table)).filter(|table| table.level < EVERYWHERE)
        else {
            return;
        };
        let size = self.size * scale(table.level);
        let middle = self.origin + corner::<D>(member.cell, size) + size * 0.5;
        let widest = if clear { (2 * radius + 1).min(63) } else { 0 };
        let mut radii = std::iter::successors(Some(widest), |&radius| (radius > 0).then_some(radius / 2));
        // A body reaches at most half a cell beyond its own.
        let cube = |radius: u8| Aabb::from_centre(middle, size * (f64::from(radius) + CELL_MARGIN));
        if let Some(radius) = radii.find(|&radius| is_clear(&cube(radius))) {
            (member.clearance.radius, member.clearance.clear) = (radius, true);
        }
    }
}
