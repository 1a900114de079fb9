//! Paths that last a whole step, so that a body can be looked at anywhere in it.

use super::passing::drop_parted;
use crate::body::Flags;
use crate::math::{Dimension, Vector};
use crate::query::path::Path;
use crate::step::culling::Culling;
use crate::step::state::State;

/// Whether the slot holds a body that moves.
#[inline]
pub(super) fn is_astir<D: Dimension>(state: &State<D>, index: u32) -> bool {
    let body = &state.bodies[index];
    body.flags.has(Flags::PRESENT) && !body.is_fixed() && !body.is_asleep()
}

#[inline]
pub(super) fn slot_numbers<D: Dimension>(state: &State<D>) -> std::ops::Range<u32> {
    0..state.bodies.slots().len() as u32
}

/// Begins the step's free flight, unless the solver or a mechanism has given the body its path.
#[inline]
pub(super) fn begin_flight<D: Dimension>(state: &mut State<D>, index: u32) {
    let body = &mut state.bodies[index];
    if body.on_chord() || body.is_linked() {
        return;
    }
    body.rebase(state.now);
    relaunch(state, index);
}

/// Makes one segment of the rest of the step, for a body that was just rebased.
#[inline]
pub(super) fn relaunch<D: Dimension>(state: &mut State<D>, index: u32) {
    let body = &mut state.bodies[index];
    let span = state.step_end - body.path.time;
    body.launch(state.gravity, state.step);
    let decay = body.options().damping * span;
    if decay > 0.0 && body.is_dynamic() {
        // The constant acceleration that gives the exact velocity at the step's end.
        let at_first = body.free_acceleration(state.gravity) - body.path.velocity * body.options().damping;
        body.path.acceleration = at_first * (-libm::expm1(-decay) / decay);
    }
    body.until = state.step_end;
}

/// Settles that the body really follows its path up to `time`, through whatever portals are on the way.
#[inline]
pub(super) fn fly_to<D: Dimension>(state: &mut State<D>, culling: &mut Culling<D>, index: u32, time: f64) {
    let path = state.bodies[index].path;
    if time > path.time {
        culling.follow_portals(state, index, &path, time);
        state.bodies[index].rebase(time);
    }
}

/// Ends the body's step now: it keeps its velocity for the next one, and moves only by `drift` until then.
pub(super) fn end_flight<D: Dimension>(
    state: &mut State<D>,
    culling: &mut Culling<D>,
    index: u32,
    drift: D::Vector,
) {
    let body = &mut state.bodies[index];
    body.take_off(state.now, state.gravity);
    let wait = Path { velocity: drift, acceleration: D::Vector::ZERO, ..body.path };
    (body.path.time, body.path.position) = (state.step_end, wait.at(state.step_end).position);
    culling.follow_portals(state, index, &wait, state.step_end);
}

/// Takes every body to the step's end.
pub(super) fn land_all<D: Dimension>(state: &mut State<D>, culling: &mut Culling<D>) {
    state.now = state.step_end;
    for index in slot_numbers(state) {
        if is_astir(state, index) {
            fly_to(state, culling, index, state.now);
            if !state.bodies[index].links().is_empty() {
                drop_parted(state, index);
            }
        }
    }
}

/// In a world that wraps, brings every body back into the box once the step is over.
pub fn cross_edges<D: Dimension>(state: &mut State<D>, culling: &mut Culling<D>) {
    if state.bodies.wrap().is_none() {
        return;
    }
    for index in slot_numbers(state) {
        let body = &state.bodies[index];
        if body.flags.has(Flags::PRESENT) && !body.is_fixed() && state.carry_over_edges(index, None) {
            culling.locate(state, index);
        }
    }
}
