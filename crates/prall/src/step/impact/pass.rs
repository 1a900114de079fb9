//! The events of sensors and of pairs that pass through each other.

use crate::body::Flags;
use crate::math::Dimension;
use crate::step::culling::Culling;
use crate::step::queue::Kind;
use crate::step::state::{Pair, State};

/// Serves an event of a sensor or of a passing pair.
pub fn pass_event<D: Dimension>(state: &mut State<D>, culling: &Culling<D>, kind: Kind, pair: Pair) {
    if pair.bodies.iter().any(|&index| state.bodies[index].flags.has(Flags::BLIND)) {
        return;
    }
    if state.charge(pair.bodies[0]) {
        return state.blind(pair.bodies[0]);
    }
    if kind == Kind::Impact {
        return if culling.is_unseen(state, pair.bodies) {
            state.pass_unseen(pair)
        } else {
            state.enter(pair)
        };
    }
    if let (Kind::Parting, Some(contact)) = (kind, state.contacts.find(&state.bodies, pair)) {
        state.drop_contact(contact);
    }
    // The pair's next search must begin here, and not at a base time at which it still overlapped.
    state.renew(pair.bodies[0]);
}
