//! The work budget, which makes every step end.

use super::State;
use crate::body::Flags;
use crate::math::Dimension;
use crate::tolerance::{EVENTS_AFTER_STALL, EVENTS_PER_BODY};

/// The tally of a body that has reached the limit.
pub(crate) const SPENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    /// The events left for bodies that have used their own.
    pub pool: u32,
    /// Sensors and passing pairs reached the work limit, and wait for the next step.
    pub blind: bool,
}

impl<D: Dimension> State<D> {
    /// The body's events so far in this step.
    #[inline]
    pub fn tally(&self, index: u32) -> u32 {
        let body = &self.bodies[index];
        if body.tallied_in == self.tick { body.tally } else { 0 }
    }

    /// Counts an event, and says whether it is one too many.
    #[inline]
    pub fn charge(&mut self, index: u32) -> bool {
        let body = &mut self.bodies[index];
        if body.tallied_in != self.tick {
            body.flags
                .set(Flags::STALLED, body.tally == SPENT && body.tallied_in.wrapping_add(1) == self.tick);
            (body.tally, body.tallied_in) = (0, self.tick);
        }
        body.tally = body.tally.saturating_add(1);
        if body.tally <= EVENTS_PER_BODY {
            return false;
        }
        if self.budget.pool == 0 || (body.flags.has(Flags::STALLED) && body.tally > EVENTS_AFTER_STALL) {
            body.tally = SPENT;
        }
        self.budget.pool -= u32::from(body.tally != SPENT);
        body.tally == SPENT
    }
}
