//! The event queue: it predicts each body's earliest event, and hands them out in time order.

mod calendar;
mod due;
mod fetch;
mod forecast;
mod predict;
mod safety_distance;

pub(super) use due::Kind;

use self::calendar::Calendar;
use self::due::Due;
use super::culling::Culling;
use super::state::State;
use crate::math::Dimension;
use crate::reuse::{Scratch, clone_by_field};

#[derive(Debug, Default)]
pub(super) struct Queue {
    calendar: Calendar,
    /// The neighbours of the body that is being predicted.
    candidates: Scratch<Vec<u32>>,
    /// The last step in which most paths were new.
    steered_in: Scratch<Option<u32>>,
    safety_distances: Scratch<safety_distance::Workspace>,
}

clone_by_field!(Queue { calendar, candidates, steered_in, safety_distances });

impl Queue {
    /// Makes room for a new body with this index.
    pub fn admit(&mut self, index: u32) {
        self.calendar.admit(index);
    }

    pub fn cancel(&mut self, index: u32) {
        self.calendar.cancel(index);
    }

    /// Moves the clock to the next event of the inner step, and gives it with its body. Changes of cell are
    /// served on the way.
    #[inline(always)]
    pub fn next<D: Dimension>(
        &mut self,
        state: &mut State<D>,
        culling: &mut Culling<D>,
    ) -> Option<(u32, Due)> {
        loop {
            let index;
            (index, state.now) = self.calendar.pop(state.step_end)?;
            self.fetch_ahead(state);
            let due = *self.calendar.due(index);
            if !due.crosses_first {
                return Some((index, due));
            }
            self.cross(state, culling, index);
        }
    }
}
