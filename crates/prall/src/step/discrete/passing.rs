//! Sensors and passing pairs, as far as a look at one moment can tell.

use super::flight::{fly_to, is_astir, relaunch};
use crate::broad::Relation;
use crate::math::{Dimension, Image, Vector};
use crate::step::culling::Culling;
use crate::step::state::{Method, Pair, State, gap_between};
use crate::tolerance::{CONTACT_GAP, ROUND_OFF, TOUCH};

/// Whether one of the two is a sensor, or has one among its parts.
pub(super) fn may_sense<D: Dimension>(state: &State<D>, indices: [u32; 2], relation: Relation) -> bool {
    relation == Relation::Sense || indices.iter().any(|&index| state.bodies[index].has_sensor_parts())
}

/// Reports an entry or an exit, if the two, of which one is a sensor, have changed sides.
pub(super) fn look_at_sensor<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    indices: [u32; 2],
    image: Image,
) {
    let pair = Pair::new(&state.bodies, indices, [0; 2], image).whole();
    if state.has_part_filters(indices) {
        for entry in state.entries_of_parts(indices, image) {
            fly_to(state, culling, pair.bodies[0], state.now);
            state.enter(entry);
            resume_flight(state, pair.bodies[0]);
        }
        return;
    }
    match state.contacts.find(&state.bodies, pair) {
        Some(contact) if is_apart(state, pair, TOUCH) => state.drop_contact(contact),
        None if gap_between(&state.bodies, pair, [state.now, 0.0], 0.0) < 0.0 => {
            fly_to(state, culling, pair.bodies[0], state.now);
            state.enter(pair);
            resume_flight(state, pair.bodies[0]);
        }
        _ => {}
    }
}

/// For a body whose path was renewed as the queue would need it.
pub(super) fn resume_flight<D: Dimension>(state: &mut State<D>, index: u32) {
    if is_astir(state, index) && !state.bodies[index].on_chord() {
        relaunch(state, index);
    }
}

/// Whether the gap is now at least this share of the pair's size.
fn is_apart<D: Dimension>(state: &State<D>, pair: Pair, share: f64) -> bool {
    let noise = 16.0 * ROUND_OFF * state.bodies[pair.bodies[0]].path.position.length();
    let clearance = share * pair.size(&state.bodies) + noise;
    gap_between(&state.bodies, pair, [state.now, 0.0], clearance) >= clearance
}

/// Forgets the body's pairs that have parted. The solver sees to its own.
pub(super) fn drop_parted<D: Dimension>(state: &mut State<D>, index: u32) {
    let sprung = state.method == Method::Spring;
    state.drop_contacts_if(index, |state, contact| match contact.is_solid() {
        true => sprung && contact.pair.bodies[0] == index && is_apart(state, contact.pair, CONTACT_GAP),
        false => is_apart(state, contact.pair, TOUCH),
    });
}
