//! Asking for what the next events will need. In a large world each of these is a cache miss, and here they overlap.

use super::Queue;
use crate::math::Dimension;
use crate::math::simd::prefetch;
use crate::step::state::State;

/// Up to here the grid stays in the outer cache, and a search waits less than asking ahead would take.
const CACHED_BODIES: usize = 30_000;

impl Queue {
    /// What is asked for in one stage tells what to ask for in the next.
    #[inline(always)]
    pub fn fetch_ahead<D: Dimension>(&self, state: &State<D>) {
        let upcoming =
            |after: usize| self.calendar.upcoming(after).map(|index| (index, self.calendar.due(index)));
        if let Some(index) = self.calendar.upcoming(6) {
            self.calendar.fetch(index);
            state.grid.fetch(index);
        }
        if let Some((index, due)) = upcoming(3) {
            state.grid.fetch_slots(index, due.crosses_first);
            if !due.crosses_first {
                prefetch(&state.bodies[index]);
                prefetch(&state.bodies[due.other]);
                self.calendar.fetch(due.other);
                state.grid.fetch(due.other);
            }
        }
        if state.grid.listed() <= CACHED_BODIES {
            return;
        }
        if let Some((_, due)) = upcoming(2).filter(|(_, due)| !due.crosses_first) {
            state.grid.fetch_slots(due.other, false);
        }
        if let Some((index, due)) = upcoming(1) {
            state.grid.fetch_neighbours(index, due.crosses_first);
            if !due.crosses_first {
                state.grid.fetch_neighbours(due.other, false);
            }
        }
    }
}
