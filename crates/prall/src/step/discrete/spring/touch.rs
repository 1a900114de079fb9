//! Where a spring's contact comes from: an earlier substep, the other side of a seam, or an impact.

use super::Substep;
use super::contact::{set_movers, spring_movers};
use crate::math::{Dimension, Vector};
use crate::response::{Touch, resolve};
use crate::step::culling::Culling;
use crate::step::discrete::Discrete;
use crate::step::discrete::flight::fly_to;
use crate::step::discrete::passing::resume_flight;
use crate::step::state::{Contact, Event, Handler, Pair, PairManifold, State};
use crate::tolerance::KEPT_NORMAL_COSINE;

impl<D: Dimension> Discrete<D> {
    /// Reports the impact, with the impulse that rigid bodies would exchange, and lets the game have its say.
    /// Gives the new contact, unless the spring is not to act. The two have closed by at most `stride` since
    /// the last substep.
    pub(super) fn first_touch(
        &mut self,
        state: &mut State<D>,
        culling: &mut Culling<D>,
        (spring, touches): (&[PairManifold<D>], &[Touch<D>]),
        stride: f64,
        substep: &mut Substep<D>,
        handler: &mut Option<Handler>,
    ) -> Option<u32> {
        let (manifold, pair) = (&spring[0], spring[0].pair);
        let material = state.material(pair);
        let before = spring_movers(state, pair, &material);
        let arrival = PairManifold { gap: manifold.gap + stride, ..*manifold };
        if state.passes_one_way(&arrival, touches[0].velocity(&before)) {
            pass_from_now(state, culling, pair);
            return None;
        }

        let mut rigid = std::mem::take(&mut *self.rigid_touches);
        rigid.clear();
        rigid.extend_from_slice(touches);
        let mut after = before;
        resolve(&mut after, &mut rigid, &material);
        let impact = state.impact(manifold, rigid.iter().map(|touch| touch.impulse).sum());
        *self.rigid_touches = rigid;

        let ruling = state.ask(handler, impact, pair, [before, after]);
        state.log.events.extend(impact.filter(|_| !ruling.is_void()).map(Event::Impact));
        if ruling.overrides() || ruling.removed != [false; 2] {
            // The game's word takes effect at once, which leaves the spring nothing to do.
            pass_from_now(state, culling, pair.whole());
            set_movers(state, culling, pair, ruling.after, substep);
            state.remove_marked(pair, &ruling);
            return None;
        }
        // A pair that was skipped for a while is found deeper than its speed explains.
        let slack = if arrival.gap < 0.0 { -manifold.gap } else { 0.0 };
        let contact = Contact { pair, slack, core: Some(0.0), measured: state.now, ..Contact::default() };
        Some(state.contacts.insert(&mut state.bodies, contact))
    }
}

/// The spring's contact, if it had one before, even with another part of the same surface.
pub(super) fn contact_of<D: Dimension>(state: &mut State<D>, spring: &[PairManifold<D>]) -> Option<u32> {
    if let Some(own) = spring.iter().find_map(|manifold| state.contacts.find(&state.bodies, manifold.pair)) {
        return Some(own);
    }
    let PairManifold { pair, geometry, .. } = spring[0];
    let is_wall = |index: u32| state.bodies[index].is_fixed();
    let links = state.bodies[pair.bodies[0]].links().iter();
    let links =
        links.filter(|link| link.other == pair.bodies[1] || (is_wall(link.other) && is_wall(pair.bodies[1])));
    let before = links
        .map(|link| state.contacts[link.contact])
        .find(|contact| contact.is_solid() && contact.normal.dot(geometry.normal) >= KEPT_NORMAL_COSINE)?;
    let contact = state.contacts.insert(&mut state.bodies, Contact { pair, persistent: false, ..before });
    if before.persistent {
        state.make_persistent(contact);
    }
    Some(contact)
}

fn pass_from_now<D: Dimension>(state: &mut State<D>, culling: &mut Culling<D>, pair: Pair) {
    fly_to(state, culling, pair.bodies[0], state.now);
    state.let_pass(pair);
    resume_flight(state, pair.bodies[0]);
}
