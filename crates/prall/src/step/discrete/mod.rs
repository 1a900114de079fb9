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

mod overlap;
mod passing;

mod search;
mod spring;

pub(super) use self::flight::cross_edges;

use self::correct::step_and_correct;
use super::culling::Culling;
use super::mechanism::Mechanisms;
use super::state::{Event, Method, PairManifold, State};
use crate::body::Flags;
use crate::math::Dimension;
use crate::response::Touch;
use crate::reuse::{Scratch, clone_by_field};
use crate::sort::Sort;
use crate::step::state::Handler;

#[derive(Debug, Default)]
pub(crate) struct Discrete<D: Dimension> {
    /// The springs' stiffness, if the user has stated one.
    pub stiffness: Option<f64>,
    /// The engine's choice in its place, kept between steps. Zero before the first.
    pub chosen_stiffness: f64,
    work: Scratch<StepWorkspace<D>>,
    rigid_touches: Scratch<Vec<Touch<D>>>,
}

clone_by_field!(Discrete<D> { stiffness, chosen_stiffness, work, rigid_touches });

#[derive(Debug, Default)]
struct StepWorkspace<D: Dimension> {
    search: search::Search<D>,
    manifolds: Vec<PairManifold<D>>,
    touches: Vec<Touch<D>>,
    found: overlap::Found<D>,
    springs: spring::Workspace<D>,
    numbered_events: Vec<(usize, Event<D>)>,
}

impl<D: Dimension> Discrete<D> {
    /// Takes every body to the step's end. Those in contact have their chords already.
    pub fn advance(
        &mut self,
        state: &mut State<D>,
        culling: &mut Culling<D>,
        mechanisms: &mut Mechanisms<D>,
        handler: &mut Option<Handler>,
    ) {
        let mut work = std::mem::take(&mut *self.work);
        match state.method {
            Method::Spring => self.step_on_springs(state, culling, mechanisms, &mut work, handler),
            _ => step_and_correct(state, culling, mechanisms, &mut work, handler),
        }
        state.bodies.set_time(state.now);
        for index in state.changed.drain(..) {
            state.bodies[index].flags.set(Flags::CHANGED, false);
        }
        sort_by_time(&mut state.log.events, &mut work.numbered_events);
        *self.work = work;
    }
}

/// Portals are crossed body by body, and so out of order. The library's stable sort would allocate.
fn sort_by_time<D: Dimension>(events: &mut Vec<Event<D>>, numbered: &mut Vec<(usize, Event<D>)>) {
    if !events.is_sorted_by_key(Event::time) {
        numbered.extend(events.drain(..).enumerate());
        numbered.order_by(|a, b| a.1.time().total_cmp(&b.1.time()).then(a.0.cmp(&b.0)));
        events.extend(numbered.drain(..).map(|(_, event)| event));
    }
}
