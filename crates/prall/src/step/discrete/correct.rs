//! The step of `Correct` and `Uncorrected`: move, find overlaps, and give each body its deepest.

use super::StepWorkspace;
use super::flight::{begin_flight, end_flight, fly_to, is_astir, land_all, slot_numbers};
use super::overlap::{Found, Hit, find_overlaps, touch_along};
use super::passing::{look_at_sensor, resume_flight};
use crate::body::Flags;
use crate::math::{Dimension, Vector};
use crate::response::Touch;
use crate::sort::Sort;
use crate::step::culling::Culling;
use crate::step::impact::{Strike, collide};
use crate::step::mechanism::Mechanisms;
use crate::step::state::{Correction, Event, Handler, Method, PairManifold, State};
use crate::tolerance::{CONTACT_GAP, SAME_FACE};

pub(super) fn step_and_correct<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    mechanisms: &mut Mechanisms<D>,
    work: &mut StepWorkspace<D>,
    handler: &mut Option<Handler>,
) {
    let start = state.now;
    for index in slot_numbers(state) {
        if is_astir(state, index) {
            begin_flight(state, index);
            state.log.discrete.too_fast += u64::from(outruns_its_size(state, index));
        }
    }

    state.now = state.step_end;
    find_overlaps(state, culling, start, work);
    let StepWorkspace { found, manifolds, touches, .. } = work;
    keep_deepest(state, mechanisms, found);
    for hit in found.hits.drain(..) {
        if are_present(state, hit.pair.bodies) {
            state.now = (state.step_end - hit.time_back).clamp(start, state.step_end);
            reflect(state, culling, mechanisms, &hit, (manifolds, touches), handler);
        }
    }
    land_all(state, culling);

    // The order in which the sectors gave these must not reach the result.
    found.passing.order();
    found.sensed.order();
    for pair in found.passing.drain(..) {
        if are_present(state, pair.bodies) {
            state.let_pass(pair);
        }
    }
    for (indices, image) in found.sensed.drain(..) {
        if are_present(state, indices) {
            look_at_sensor(state, culling, indices, image);
        }
    }
}

/// The handler may have removed one.
pub(super) fn are_present<D: Dimension>(state: &State<D>, indices: [u32; 2]) -> bool {
    indices.iter().all(|&index| state.bodies[index].flags.has(Flags::PRESENT))
}

/// Whether the step is too long for a thin wall to hold the body. A correction finds it up to a diameter
/// on. Without one it stays there, and may begin its next step on the far side.
#[inline]
fn outruns_its_size<D: Dimension>(state: &State<D>, index: u32) -> bool {
    let body = &state.bodies[index];
    let radii = if state.method == Method::Correct { 2.0 } else { 1.0 };
    let way = (body.centre_at(state.step_end) - body.path.position).length() + body.swing() * state.step;
    body.is_dynamic() && !body.is_sensor() && way >= radii * body.shape.least_thickness()
}

/// Leaves each dynamic body its deepest hit with a body that has no deeper one, and puts them in time
/// order. A mechanism counts as one body. A [free](Hit::is_free) hit is left to all that have no other.
fn keep_deepest<D: Dimension>(
    state: &State<D>,
    mechanisms: &Mechanisms<D>,
    Found { hits, taken, .. }: &mut Found<D>,
) {
    let is_free = Hit::is_free;
    let name = |hit: &Hit<D>| hit.pair;
    hits.order_by(|a, b| {
        is_free(a).cmp(&is_free(b)).then(b.depth.total_cmp(&a.depth)).then(name(a).cmp(&name(b)))
    });
    taken.clear();
    taken.resize(state.bodies.slots().len(), false);
    hits.retain(|hit| {
        let wholes = hit.pair.bodies.each_ref().map(|index| mechanisms.whole_of(index)[0]);
        let kept = wholes.iter().all(|&index| !taken[index as usize]);
        for index in wholes {
            taken[index as usize] |= kept && !is_free(hit) && state.bodies[index].is_dynamic();
        }
        kept
    });
    hits.order_by(|a, b| b.time_back.total_cmp(&a.time_back).then(name(a).cmp(&name(b))));
}

/// Serves the hit where the two are now, and ends their step there. With a link goes its whole mechanism.
fn reflect<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    mechanisms: &mut Mechanisms<D>,
    hit: &Hit<D>,
    (around, touches): (&mut Vec<PairManifold<D>>, &mut Vec<Touch<D>>),
    handler: &mut Option<Handler>,
) {
    let pair = hit.pair;
    let mut ascending = pair.bodies;
    ascending.order();
    let overshoot = ascending.map(|index| state.bodies[index].position_at(state.step_end));
    let is_pushed = !state.bodies[pair.bodies[1]].is_dynamic();
    let slots = mechanisms.slots_of(pair.bodies);
    let is_one_whole = slots.len() == 1 && pair.bodies.iter().all(|&index| mechanisms.seat(index).is_some());
    let moved = &pair.bodies[..if is_pushed || is_one_whole { 1 } else { 2 }];
    for &index in moved.iter().flat_map(|index| mechanisms.whole_of(index)) {
        fly_to(state, culling, index, state.now);
    }

    let (manifold, _) = touch_along(state, pair, hit.normal, state.now, touches);
    add_touches_across_seams(state, &manifold, around, touches);
    let (movers, earlier) = (state.movers(pair), state.log.events.len());
    let material = state.material(pair);
    // A kinematic body does not go back, so it takes along what it has hit.
    let pushing = if is_pushed { movers[1].velocity_at(touches[0].arms[1]) } else { D::Vector::ZERO };
    let drift = hit.normal * pushing.dot(hit.normal).min(0.0);
    if slots.is_empty() {
        collide(state, &manifold, touches, material, hit.rests, handler);
    } else {
        Strike::new(state, mechanisms, &manifold).serve_afterwards(touches, material, hit.rests, handler);
    }

    let impact = state.log.events[earlier..].iter().find_map(|event| match event {
        Event::Impact(impact) => Some(*impact),
        _ => None,
    });
    let Hit { depth, central_speed, time_back, .. } = *hit;
    let correction = |impact| Correction { impact, depth, central_speed, time_back, overshoot };
    state.log.discrete.corrections.extend(impact.map(correction));

    for &index in moved.iter().flat_map(|index| mechanisms.whole_of(index)) {
        if impact.is_none() && !hit.rests {
            // The game has let them pass.
            resume_flight(state, index);
        } else if time_back > 0.0 && is_astir(state, index) {
            end_flight(state, culling, index, drift);
        }
    }
}

/// A body that lands across a seam lands on both sides of it at once.
fn add_touches_across_seams<D: Dimension>(
    state: &State<D>,
    manifold: &PairManifold<D>,
    around: &mut Vec<PairManifold<D>>,
    touches: &mut Vec<Touch<D>>,
) {
    let [body_a, body_b] = manifold.pair.bodies.map(|index| &state.bodies[index]);
    let one_piece = !body_b.is_fixed() && body_b.shape.part_count() == 1;
    if one_piece || body_a.flags.has(Flags::ROUND) {
        return;
    }
    around.clear();
    state.manifolds_around(manifold.pair, manifold.gap.max(0.0) + CONTACT_GAP * manifold.size, around);
    for other in around.iter().filter(|other| other.pair != manifold.pair) {
        if other.normal.dot(manifold.normal) >= SAME_FACE {
            state.add_touches(other, manifold.pair, touches);
        }
    }
}
