//! The work budget, which makes every step end.

use super::State;
use crate::body::{Flags, Mode};
use crate::math::Dimension;
use crate::tolerance::{
    CASCADE, CASCADE_CONTACTS, EVENT_POOL, EVENTS_AFTER_STALL, EVENTS_PER_BODY, LEAST_REST, RETRY_WORK,
};

/// The tally of a body that has reached the limit.
pub(crate) const SPENT: u32 = u32::MAX;

/// What each step's pool begins with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorkLimit(pub u32);

impl Default for WorkLimit {
    fn default() -> Self {
        Self(EVENT_POOL)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    /// The events left for bodies that have used their own.
    pub pool: u32,
    /// The impacts since the solver last ran that it could have taken.
    pub dull_impacts: usize,
    /// The contacts that it had then.
    pub solved_contacts: usize,
    /// The bodies with the flag [`Flags::BLIND`].
    blinded: Vec<u32>,
}

impl<D: Dimension> State<D> {
    /// The body's events so far in this step.
    #[inline]
    pub fn tally(&self, index: u32) -> u32 {
        let body = &self.bodies[index];
        if body.tallied_in == self.tick { body.tally } else { 0 }
    }

    /// Whether the solver would take the rest of the step for less than the queue.
    #[inline]
    pub fn has_cascade(&self) -> bool {
        self.budget.dull_impacts > CASCADE + self.budget.solved_contacts / CASCADE_CONTACTS
            && self.step_end - self.now > LEAST_REST * self.step
    }

    /// Makes what is left of the inner step one of its own. The chords end here, short of what the solver expected.
    pub fn shorten_step(&mut self) {
        self.step = self.step_end - self.now;
        self.bodies.set_time(self.now);
        self.touching.iter().for_each(|&index| self.bodies[index].rebase(self.now));
    }

    /// Stops looking for the body's entries and exits until the step ends.
    pub fn blind(&mut self, index: u32) {
        if self.bodies[index].flags.raise(Flags::BLIND) {
            self.budget.blinded.push(index);
            self.log.stalls += u64::from(self.bodies[index].mode != Mode::Held);
        }
    }

    pub fn end_blindness(&mut self) {
        while let Some(index) = self.budget.blinded.pop() {
            if self.bodies[index].flags.has(Flags::BLIND) {
                self.bodies[index].flags.set(Flags::BLIND, false);
                self.renew(index);
            }
        }
    }

    /// Counts what a search that ran out of samples has cost beyond its event.
    pub fn charge_retry(&mut self, index: u32) {
        if self.tally(index) >= EVENTS_PER_BODY {
            self.budget.pool = self.budget.pool.saturating_sub(RETRY_WORK);
        }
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
