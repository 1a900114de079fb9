//! The last resort, which makes every step end: bodies keep their place on each other for the rest of it.
//!
//! A held body moves with its [`Holder`], without turning, and keeps its true velocity for the next step. When it meets
//! another body, both go with the lesser of their holders. So each event lessens one, and that cannot go on for ever.

use crate::body::{BodyState, Holder, Mode, Motion};
use crate::math::{Angular, Dimension, Each, Vector};
use crate::step::mechanism::Mechanisms;
use crate::step::state::{Pair, PairManifold, Role, SPENT, State, placed_parts};
use crate::tolerance::{EVENTS_IN_A_PRESS, SHOVE, SHOVES};

/// Counts the pair's event. Says whether either body is past the limit, or held.
#[inline]
pub(super) fn out_of_work<D: Dimension>(state: &mut State<D>, pair: Pair) -> bool {
    if state.bodies[pair.bodies[1]].motion == Motion::Kinematic
        && state.tally(pair.bodies[0]) > EVENTS_IN_A_PRESS
    {
        state.bodies[pair.bodies[0]].tally = SPENT;
    }
    let mut is_out = false;
    for index in pair.bodies {
        if state.bodies[index].is_dynamic() {
            let is_held = state.bodies[index].mode == Mode::Held;
            let is_spent = !is_held && state.charge(index);
            state.log.stalls += u64::from(is_spent);
            is_out |= is_spent | is_held;
        }
    }
    is_out
}

/// Begins the next segment of a path that has ended, unless the body is past the work limit.
pub fn end_path<D: Dimension>(state: &mut State<D>, mechanisms: &mut Mechanisms<D>, index: u32) {
    if let Some(seat) = mechanisms.seat(index) {
        if mechanisms.interrupt(state, seat.slot) {
            return mechanisms.set_going(state, seat.slot);
        }
        let frame = frame_of(&state.bodies[index]);
        for &link in mechanisms.release(state, seat.slot) {
            hold(state, link, Holder::Dynamic(index), frame);
        }
    } else if state.bodies[index].is_dynamic() && state.charge(index) {
        state.log.stalls += 1;
        hold(state, index, Holder::Dynamic(index), frame_of(&state.bodies[index]));
    } else {
        state.renew(index);
    }
}

/// Takes a body that is `leaving` the box of a wrap to the opposite edge. It counts as work, since the speed has no cap.
pub fn cross_edge<D: Dimension>(
    state: &mut State<D>,
    mechanisms: &mut Mechanisms<D>,
    index: u32,
    leaving: (usize, bool),
) {
    let (was_spent, is_spent) = (state.tally(index) == SPENT, state.charge(index));
    let mode = state.bodies[index].mode;
    state.renew(index);
    // A chord is still the one that the solver proposed, so its contacts may keep their points.
    state.bodies[index].mode = mode;
    state.carry_over_edges(index, Some(leaving));
    let body = &state.bodies[index];
    if is_spent && body.is_dynamic() && body.mode != Mode::Held {
        end_path(state, mechanisms, index);
    } else {
        state.log.stalls += u64::from(is_spent && !was_spent);
    }
}

/// Holds the pair, and with a link its whole mechanism.
#[cold]
pub(super) fn hold_linked<D: Dimension>(state: &mut State<D>, mechanisms: &mut Mechanisms<D>, pair: Pair) {
    for slot in mechanisms.slots_of(pair.bodies) {
        mechanisms.stop(state, slot);
    }
    hold_pair(state, pair);
    for index in pair.bodies {
        let Some(seat) = mechanisms.seat(index) else { continue };
        let (velocity, holder) =
            (state.bodies[index].path.velocity, state.bodies[index].support_mut().holder);
        for &link in mechanisms.get_mut(seat.slot).bodies.iter().filter(|&&link| link != index) {
            hold(state, link, holder, velocity);
        }
    }
}

#[cold]
pub(super) fn hold_pair<D: Dimension>(state: &mut State<D>, pair: Pair) {
    let [a, b] = pair.bodies.each(|index| &state.bodies[index]);
    let pivots = pair.pivots(&state.bodies, state.now);
    let holds = pair.bodies.map(|index| {
        let body = &state.bodies[index];
        match (&body.support, body.motion) {
            (_, Motion::Fixed) => Some((Holder::Fixed, D::Vector::ZERO)),
            (_, Motion::Kinematic) => {
                let carried = body.rigid_at(state.now).velocity_at(pivots[0] - pivots[1]);
                Some((Holder::Kinematic(index), carried))
            }
            (Some(support), _) if body.mode == Mode::Held => Some((support.holder, body.path.velocity)),
            _ => None,
        }
    });
    if let (Some((own, _)), Some((Holder::Kinematic(index), carried))) = (holds[0], holds[1])
        && !b.is_dynamic()
        && own <= Holder::Kinematic(index)
    {
        return if own == Holder::Kinematic(index) {
            shove(state, pair, carried)
        } else {
            crush(state, pair)
        };
    }
    let least = holds.into_iter().flatten().min_by_key(|hold| hold.0);
    let (holder, velocity) = least.unwrap_or((Holder::Dynamic(pair.bodies[0]), frame_of(a)));
    pair.bodies.into_iter().for_each(|index| hold(state, index, holder, velocity));
}

fn hold<D: Dimension>(state: &mut State<D>, index: u32, holder: Holder, velocity: D::Vector) {
    let body = &state.bodies[index];
    if body.is_dynamic() {
        // A lock that keeps the body from going with its holder is a fixed holder itself.
        let can_follow = body.lock().free(velocity) == velocity;
        let (holder, velocity) =
            if can_follow { (holder, velocity) } else { (Holder::Fixed, D::Vector::ZERO) };
        let shoves = if body.mode == Mode::Held {
            body.support.as_ref().map_or(0, |support| support.deflections)
        } else {
            0
        };
        steer(state, index, velocity, D::Spin::NONE);
        let body = &mut state.bodies[index];
        body.mode = Mode::Held;
        (body.support_mut().holder, body.support_mut().deflections) = (holder, shoves);
    }
}

/// A turning kinematic body has caught up with the straight chord of one that it holds.
fn shove<D: Dimension>(state: &mut State<D>, pair: Pair, carried: D::Vector) {
    let manifold = measure(state, pair);
    let shoves = &mut state.bodies[pair.bodies[0]].support_mut().deflections;
    if *shoves >= SHOVES {
        return crush(state, pair);
    }
    *shoves += 1;
    let (b, point) = (&state.bodies[pair.bodies[1]], manifold.points()[0].point_b);
    let lag = (carried - b.rigid_at(state.now).velocity_at(point - pair.pivots(&state.bodies, state.now)[1]))
        .dot(manifold.normal);
    let velocity = carried - manifold.normal * (lag.max(0.0) + SHOVE * manifold.size / state.step);
    hold(state, pair.bodies[0], Holder::Kinematic(pair.bodies[1]), velocity);
}

/// A kinematic body has reached one that cannot give way. Fixed geometry wins: the pair loses its guard until the two
/// have come apart.
pub(super) fn crush<D: Dimension>(state: &mut State<D>, pair: Pair) {
    let contact = state.record(&measure(state, pair), Role::Ghost);
    state.contacts[contact].core = None;
    state.log.crushes += 1;
    state.renew(pair.bodies[0]);
    // The forces that resisted it would throw the body out.
    for link in state.bodies[pair.bodies[0]].links() {
        state.contacts[link.contact].points.iter_mut().for_each(|point| point.force = 0.0);
    }
}

fn measure<D: Dimension>(state: &State<D>, pair: Pair) -> PairManifold<D> {
    PairManifold::new(
        pair,
        &placed_parts(&state.bodies, pair, state.now),
        pair.size(&state.bodies),
        f64::INFINITY,
        None,
    )
}

fn frame_of<D: Dimension>(body: &BodyState<D>) -> D::Vector {
    body.support.as_ref().map_or(D::Vector::ZERO, |support| support.frame)
}

/// Changes a dynamic body's path for the rest of the step, and not its true velocity.
pub(super) fn steer<D: Dimension>(state: &mut State<D>, index: u32, velocity: D::Vector, spin: D::Spin) {
    state.wake(index);
    state.list_touching(index);
    state.mark(index);
    let body = &mut state.bodies[index];
    body.rebase(state.now);
    if !body.on_chord() {
        // It has gained nothing in advance, so it has nothing to give back.
        body.begin_chord(state.step_end);
        body.path.velocity = frame_of(body);
    }
    body.bend_chord(velocity, spin, state.gravity);
}
