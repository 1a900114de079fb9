//! The mechanisms of an island. Their joints are solved between the sweeps over its contacts.

use super::body::SolverBody;
use crate::math::Dimension;
use crate::step::mechanism::{Mechanism, Mechanisms, Solved};

pub(in crate::step) struct Joined<'a, D: Dimension> {
    pub mechanisms: &'a mut Mechanisms<D>,
    /// Of those in the island.
    pub slots: &'a [u32],
    /// Each body's place among the members of all islands.
    pub places: &'a [u32],
    /// The solver's velocities are relative to this.
    pub origin: D::Vector,
    /// Which way the last pass over the mechanisms went.
    pub is_reversed: bool,
}

impl<D: Dimension> Joined<'_, D> {
    pub fn iter(&self) -> impl Iterator<Item = &Mechanism<D>> {
        self.slots.iter().map(|&slot| self.mechanisms.get(slot))
    }

    /// Has each mechanism do its part of the solver's work on these `bodies`. The passes go to and fro, so that each
    /// begins with what the last has left in the cache.
    #[inline]
    pub(super) fn each(
        &mut self,
        bodies: &mut [SolverBody<D>],
        work: impl Fn(&mut Mechanism<D>, &mut Solved<D>),
    ) {
        let mut solved = Solved { bodies, places: self.places, origin: self.origin };
        self.is_reversed = !self.is_reversed;
        for place in 0..self.slots.len() {
            let slot = self.slots[if self.is_reversed { self.slots.len() - 1 - place } else { place }];
            work(self.mechanisms.get_mut(slot), &mut solved);
        }
    }
}
