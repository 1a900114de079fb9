//! What keeps bodies out of each other when all else fails: cores, and the work limit.

use crate::body::{Mode, Motion};
use crate::math::{Angular, Dimension, Vector};
use crate::response::{Rigid, Touch, resolve};
use crate::step::state::{Pair, PairManifold, Role, SPENT, State, placed_parts};
use crate::tolerance::{DEFLECTION_REBOUND, DEFLECTIONS, EVENTS_IN_A_PRESS, SHOVE, SHOVES};

/// Counts the pair's event. If either body is past the limit, holds both and says so.
#[inline]
pub(super) fn out_of_work<D: Dimension>(state: &mut State<D>, pair: Pair) -> bool {
    let mut spent = false;
    if state.bodies[pair.bodies[1]].motion == Motion::Kinematic
        && state.tally(pair.bodies[0]) > EVENTS_IN_A_PRESS
    {
        state.bodies[pair.bodies[0]].tally = SPENT;
    }
    for index in pair.bodies {
        if state.bodies[index].is_dynamic() {
            spent |= state.charge(index) | (state.bodies[index].mode == Mode::Held);
        }
    }
    if spent {
        let stood_still = state.bodies[pair.bodies[0]].mode == Mode::Held;
        pair.bodies.into_iter().for_each(|index| hold(state, index));
        if stood_still {
            crush_if_driven(state, pair);
        }
    }
    spent
}

/// Holds a dynamic body where it is for the rest of the step. It keeps its velocity.
pub fn hold<D: Dimension>(state: &mut State<D>, index: u32) {
    if state.bodies[index].is_dynamic() {
        state.log.stalls += u64::from(state.bodies[index].mode != Mode::Held);
        steer(state, index, D::Vector::ZERO, D::Spin::NONE);
        state.bodies[index].mode = Mode::Held;
    }
}

/// Changes a dynamic body's path for the rest of the step, and not its velocity.
fn steer<D: Dimension>(state: &mut State<D>, index: u32, velocity: D::Vector, spin: D::Spin) {
    state.wake(index);
    state.list_touching(index);
    state.mark(index);
    let body = &mut state.bodies[index];
    body.rebase(state.now);
    if !body.on_chord() {
        // It has gained nothing in advance, so it has nothing to give back.
        body.begin_chord(state.step_end);
        body.path.velocity = D::Vector::ZERO;
    }
    body.bend_chord(velocity, spin, state.gravity);
}

/// A slow hit of two cores: load has pressed a resting pair together faster than the solver could answer.
pub(super) fn deflect<D: Dimension>(
    state: &mut State<D>,
    manifold: &PairManifold<D>,
    touches: &mut [Touch<D>],
) {
    let pair = manifold.pair;
    let deflections = |engine: &State<D>, index: u32| match &engine.bodies[index].support {
        Some(support) if engine.bodies[index].on_chord() => support.deflections,
        _ => 0,
    };
    let shoved =
        state.bodies[pair.bodies[1]].motion == Motion::Kinematic && state.tally(pair.bodies[0]) < SHOVES;
    let counts = pair.bodies.map(|index| if shoved { 0 } else { deflections(state, index) });
    let stops = counts.iter().any(|&count| count >= DEFLECTIONS);
    let mut paths = pair.bodies.map(|index| {
        let body = &state.bodies[index];
        let velocity = body.path.velocity_after(state.now - body.path.time);
        Rigid { velocity, spin: body.spin, ..body.rigid_at(state.now) }
    });
    if shoved {
        // A turning body follows the chord that it has shoved, and would catch it again at once.
        paths[1].velocity -= manifold.normal * (SHOVE * manifold.size / state.step);
    }
    resolve(&mut paths, touches, DEFLECTION_REBOUND, 0.0);

    for ((index, path), count) in pair.bodies.into_iter().zip(paths).zip(counts) {
        if state.bodies[index].is_dynamic() {
            let (velocity, spin) = if stops { Default::default() } else { (path.velocity, path.spin) };
            steer(state, index, velocity, spin);
            state.log.squeezes += u64::from(stops && count <= DEFLECTIONS);
            state.bodies[index].support_mut().deflections = if stops { DEFLECTIONS + 1 } else { count + 1 };
        }
    }
    if counts[0] > DEFLECTIONS {
        crush_if_driven(state, pair);
    }
}

/// A kinematic body has reached one that cannot give way. Fixed geometry wins: this pair loses its guard
/// until the solver has got the two apart.
fn crush_if_driven<D: Dimension>(state: &mut State<D>, pair: Pair) {
    if state.bodies[pair.bodies[1]].motion == Motion::Kinematic {
        let parts = placed_parts(&state.bodies, pair, state.now);
        let manifold = PairManifold::new(pair, &parts, pair.size(&state.bodies), f64::INFINITY, None);
        let contact = state.record(&manifold, Role::Resting);
        state.contacts[contact].core = None;
        state.log.crushes += 1;
    }
}

/// Begins the next segment of a path that has ended, unless the body is past the work limit.
pub fn end_path<D: Dimension>(state: &mut State<D>, index: u32) {
    let spent = state.bodies[index].is_dynamic() && state.charge(index);
    if spent { hold(state, index) } else { state.renew(index) }
}
