//! The event queue: it predicts each body's earliest event, and hands them out in time order.

mod adopt;
mod calendar;
mod due;
mod edges;
mod fetch;
mod forecast;
mod predict;

pub(super) use due::{Due, Kind};

use self::calendar::Calendar;
use super::culling::Culling;
use super::state::State;
use crate::math::Dimension;
use crate::reuse::{Scratch, clone_by_field};
use crate::tolerance::TIE;

#[derive(Debug, Default)]
pub(super) struct Queue {
    calendar: Calendar,
    /// The neighbours of the body that is being predicted.
    candidates: Scratch<Vec<u32>>,
    /// The last step in which most paths were new.
    steered_in: Scratch<Option<u32>>,
}

clone_by_field!(Queue { calendar, candidates, steered_in });

impl Queue {
    /// Makes room for a new body with this index.
    pub fn admit(&mut self, index: u32) {
        self.calendar.admit(index);
    }

    pub fn cancel(&mut self, index: u32) {
        self.calendar.cancel(index);
    }

    /// For a step that stops short of its end, and goes on later.
    pub fn pause(&mut self) {
        self.calendar.close_window();
    }

    /// Moves the clock to the next event of the inner step, and gives it with its body. The bodies that waited for it
    /// are marked. Changes of cell and events that have gone stale are served on the way.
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
            let mut due = *self.calendar.due(index);
            if due.crosses_first {
                self.cross(state, culling, index);
                continue;
            }
            state.mark(index);
            let other = &state.bodies[due.other];
            if due.kind == Kind::Recheck || (due.other != index && due.stamp != other.stamp) {
                self.predict_changed(state, culling, None);
                continue;
            }
            // A platform may carry thousands, and an impact leaves its path alone.
            if other.is_dynamic() || (!other.is_fixed() && self.calendar.due(due.other).other == index) {
                state.mark(due.other);
            }
            due.is_tied |= self.calendar.take_twin(index, state.now);
            due.is_tied |= self.calendar.may_have_until(state.now + TIE * state.step);
            return Some((index, due));
        }
    }
}
