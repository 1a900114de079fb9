//! The methods that move first and look afterwards.
//!
//! They stand in for the event queue and nothing else: bodies, sectors, filters, contacts and the response to
//! an impact are those of prediction.
//!
//! | Part | Modules |
//! |---|---|
//! | All three | `flight`, `search`, `passing` |
//! | `Correct` and `Uncorrected` | `overlap`, `correct` |
//! | `Spring` | `spring` |

mod correct;
mod flight;
mod method;
mod overlap;
mod passing;
mod report;
mod search;
mod spring;

pub use method::Method;
pub use report::Correction;
pub(crate) use report::Findings;

use super::patch::Patch;
use super::{Engine, Event, Handler};
use crate::body::Flags;
use crate::math::Dimension;
use crate::parallel::Threads;
use crate::response::Touch;
use crate::reuse::{Scratch, clone_by_field};

#[derive(Debug, Default)]
pub(crate) struct Discrete<D: Dimension> {
    pub method: Method,
    /// The user's.
    pub stiffness: Option<f64>,
    /// The engine's choice in its place, kept between steps. Zero before the first.
    pub chosen_stiffness: f64,
    scratch: Scratch<Workspace<D>>,
}

clone_by_field!(Discrete<D> { method, stiffness, chosen_stiffness, scratch });

#[derive(Debug, Default)]
struct Workspace<D: Dimension> {
    search: search::Search<D>,
    patches: Vec<Patch<D>>,
    touches: Vec<Touch<D>>,
    found: overlap::Found<D>,
    springs: spring::Workspace<D>,
    numbered_events: Vec<(usize, Event<D>)>,
}

impl<D: Dimension> Discrete<D> {
    pub fn is_chosen(&self) -> bool {
        self.method != Method::Predict
    }
}

impl<D: Dimension> Engine<D> {
    /// Each method leaves paths and overlaps that another does not expect, so all bodies begin anew.
    pub fn set_method(&mut self, method: Method) {
        if std::mem::replace(&mut self.discrete.method, method) == method {
            return;
        }
        self.discrete.chosen_stiffness = 0.0;
        self.interrupt_all();
        for index in self.moving_bodies() {
            self.calendar.cancel(index);
            self.drop_contacts_if(index, |_, contact| contact.is_solid() && !contact.lasting);
            self.mark_placed(index);
            // Springs list nothing for the solver, which may now have to carry their load.
            if self.bodies[index].is_dynamic() && !self.bodies[index].links().is_empty() {
                self.list_touching(index);
            }
        }
    }

    pub(super) fn advance_discrete(&mut self, dt: f64, threads: &Threads, mut handler: Option<Handler>) {
        self.classify();
        self.take_up_edits();
        self.step_end = self.now + dt;

        let mut work = std::mem::take(&mut *self.discrete.scratch);
        match self.discrete.method {
            Method::Spring => self.step_on_springs(&mut work, &mut handler),
            _ => self.step_and_correct(threads, &mut work, &mut handler),
        }
        self.bodies.set_time(self.now);
        for index in self.changed.drain(..) {
            self.bodies[index].flags.set(Flags::CHANGED, false);
        }
        self.end_drives();
        sort_by_time(&mut self.log.events, &mut work.numbered_events);
        *self.discrete.scratch = work;
    }
}

/// Portals are crossed body by body, and so out of order. The library's stable sort would allocate.
fn sort_by_time<D: Dimension>(events: &mut Vec<Event<D>>, numbered: &mut Vec<(usize, Event<D>)>) {
    if !events.is_sorted_by_key(Event::time) {
        numbered.extend(events.drain(..).enumerate());
        numbered.sort_unstable_by(|a, b| a.1.time().total_cmp(&b.1.time()).then(a.0.cmp(&b.0)));
        events.extend(numbered.drain(..).map(|(_, event)| event));
    }
}
