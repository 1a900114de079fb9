//! The little that the joints of a loop give.
//!
//! A tree can always be met exactly. A loop can be *singular*: a level bridge bears a load only by sagging, for which
//! it has to stretch, and in a 3D ring of parallel hinges some rows repeat others only while it is exactly closed.
//! Rigid joints then need forces without bound. So in each segment the rows of a loop creep in proportion to their
//! force, and close what the last one has opened. That is a very stiff spring, and keeps every solve well posed.

use super::assembly::Mechanism;
use crate::joint::Coordinates;
use crate::math::Dimension;
use crate::tolerance::LOOP_CREEP;

impl<D: Dimension> Mechanism<D> {
    /// Each locked row creeps by a share of the rate that its impulse would give its two links alone. The
    /// spring is as stiff in shorter steps if that share is multiplied by a `factor`.
    pub(super) fn set_creep(&mut self, factor: f64) {
        if !self.has_loops || self.system.is_iterative {
            return;
        }
        let share = factor * LOOP_CREEP[usize::from(self.segment.is_loosened)];
        // A gear's row is linear, and so never singular.
        for tie in self.ties.iter().filter(|tie| tie.factor.is_none()) {
            let links = tie.places.iter().map(|&place| &self.links[place]).filter(|link| link.mass > 0.0);
            let is_turn = tie.coordinates == Coordinates::Turn;
            let mobility: f64 =
                links.map(|link| if is_turn { link.turning_mobility() } else { 1.0 / link.mass }).sum();
            self.system.set_creep(tie.block, self.gauges[tie.block].locked * (share * mobility));
        }
    }
}
