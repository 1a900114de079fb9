//! What happens when two parts meet.

mod bounce;
mod collision;
mod decision;
mod guard;
mod meet;
mod pass;

use std::any::Any;

pub(super) use bounce::remove_marked;
pub use collision::Collision;
pub(super) use guard::end_path;
pub(super) use meet::{collide, impact, is_in_pile};

use self::pass::pass_event;
use super::queue::Kind;
use super::state::{Pair, PairManifold, State};
use crate::broad::{Relation, relation};
use crate::math::Dimension;
use crate::response::Touch;

/// The game's say in an impact. Its argument is a [`Collision`], without the type, so that the step is not
/// generic and is compiled in this crate whatever the profile of the caller's.
pub(crate) type Handler<'a> = &'a mut dyn FnMut(&mut dyn Any);

/// What is known of a pair after its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sequel {
    /// The two cannot meet again while their paths hold, so they need no search.
    PartedForGood,
    MayMeetAgain,
}

#[derive(Debug, Default)]
pub(super) struct Impacts<D: Dimension> {
    manifolds: Vec<PairManifold<D>>,
    touches: Vec<Touch<D>>,
}

impl<D: Dimension> Impacts<D> {
    /// Serves an event of two bodies.
    #[inline]
    pub fn serve(
        &mut self,
        state: &mut State<D>,
        kind: Kind,
        pair: Pair,
        handler: &mut Option<Handler>,
    ) -> Sequel {
        let senses = relation(&state.bodies, pair.bodies[0], pair.bodies[1]) == Relation::Sense;
        pair.bodies.into_iter().for_each(|body| state.mark_moving(body));
        if senses || matches!(kind, Kind::Parting | Kind::PartingRetry) {
            pass_event(state, kind, pair);
            return Sequel::MayMeetAgain;
        }
        self.meet(state, kind, pair, handler)
    }
}
