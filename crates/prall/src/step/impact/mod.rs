//! What happens when two parts meet.
//!
//! | Module | Job |
//! |---|---|
//! | `meet`, `decision` | Finds where the two touch, and decides between bounce, rest and deflection |
//! | `bounce` | An impact of two bodies |
//! | `group`, `exchange` | An impact that reaches further bodies |
//! | `strike` | An impact on a link of a mechanism |
//! | `deflect`, `hold` | What keeps bodies apart when the solver has not, and when all else fails |
//! | `pass` | Sensors, and pairs that go through each other |

mod bounce;
mod decision;
mod deflect;
mod exchange;
mod group;
mod hold;
mod meet;
mod pass;
mod strike;

pub(super) use bounce::collide;
pub(super) use hold::{cross_edge, end_path};
pub(super) use strike::Strike;

use self::group::Group;
use self::hold::{hold_linked, out_of_work};
use self::pass::pass_event;
use crate::broad::Relation;
use crate::math::Dimension;
use crate::response::Touch;
use crate::step::culling::Culling;
use crate::step::mechanism::Mechanisms;
use crate::step::queue::{Due, Kind};
use crate::step::state::{Handler, Pair, PairManifold, State};

/// What is known of a pair after its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sequel {
    /// The two cannot meet again while their paths hold, so they need no search.
    PartedForGood,
    MayMeetAgain,
}

#[derive(Debug, Default)]
pub(super) struct Impacts<D: Dimension> {
    /// All that body A touches on the surface that it has hit, and what else hits the two at the same moment.
    around: Vec<PairManifold<D>>,
    touches: Vec<Touch<D>>,
    group: Group<D>,
}

impl<D: Dimension> Impacts<D> {
    /// Serves an event of two bodies.
    #[inline]
    pub fn serve(
        &mut self,
        state: &mut State<D>,
        culling: &Culling<D>,
        mechanisms: &mut Mechanisms<D>,
        due: &Due,
        pair: Pair,
        handler: &mut Option<Handler>,
    ) -> Sequel {
        if matches!(due.kind, Kind::Retry | Kind::PartingRetry) {
            state.charge_retry(pair.bodies[0]);
        }
        let senses = state.relation_of(pair) == Relation::Sense;
        if senses || matches!(due.kind, Kind::Parting | Kind::PartingRetry) {
            pass_event(state, culling, due.kind, pair);
        } else if out_of_work(state, pair) {
            hold_linked(state, mechanisms, pair);
        } else if due.kind == Kind::Retry {
            state.renew(pair.bodies[0]);
        } else if culling.is_unseen(state, pair.bodies) {
            state.pass_unseen(pair);
        } else {
            return self.meet(state, mechanisms, pair, due.is_tied, handler);
        }
        Sequel::MayMeetAgain
    }
}
