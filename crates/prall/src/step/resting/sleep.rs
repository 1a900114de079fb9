//! Islands fall asleep and wake as one.

use super::island::Island;
use crate::body::{Flags, Mode};
use crate::math::{Angular, Dimension, Vector};
use crate::step::mechanism::Mechanism;
use crate::step::state::State;
use crate::tolerance::{
    NEGLIGIBLE, SLEEP_SPEED, SLEEP_SPEED_PILED, SLEEP_SPEED_SMOOTH, SLEEP_STEPS, SLEEP_TIME, SLEEP_TREMOR,
    THRIFTY_BODIES,
};

/// A mechanism that has touched nothing in this step is an island of its own.
pub fn consider_mechanism<D: Dimension>(state: &mut State<D>, mechanism: &Mechanism<D>) {
    let touches =
        |&index: &u32| state.bodies[index].links().iter().any(|link| state.contacts[link.contact].is_solid());
    if state.never_sleep || mechanism.is_restless(state) || mechanism.bodies.iter().any(touches) {
        mechanism.bodies.iter().for_each(|&index| state.bodies[index].support_mut().calm = 0.0);
    } else {
        consider_sleep(state, &Island::hanging(mechanism), &mechanism.bodies);
    }
}

/// An island sleeps when all its bodies have been slow for a while. Both are measured against a body's
/// fall through its own thickness, so neither units nor the step's length matter.
pub(super) fn consider_sleep<D: Dimension>(state: &mut State<D>, island: &Island, members: &[u32]) {
    let is_pile = island.anchored && island.rough && members.len() >= THRIFTY_BODIES;
    let [share, chord_share] = match (island.anchored, island.rough) {
        (false, _) => [0.0; 2],
        (true, false) => [SLEEP_SPEED_SMOOTH; 2],
        (true, true) if is_pile => [SLEEP_SPEED_PILED, SLEEP_TREMOR],
        (true, true) => [SLEEP_SPEED; 2],
    };
    let mut all_calm = true;
    for &index in members {
        let body = &mut state.bodies[index];
        if !body.is_dynamic() {
            continue;
        }
        let reach = f64::from(body.reach);
        let size = if is_pile { reach } else { body.shape.least_thickness() };
        let weight = body.free_acceleration(state.gravity).length();
        let limit = |share: f64| (share * (weight * size).sqrt()).max(NEGLIGIBLE * size / state.step);
        let speed = |velocity: D::Vector, spin: D::Spin| velocity.length() + spin.magnitude() * reach;
        let haste = (speed(body.velocity_at(state.now), body.turn_at(state.now).1) / limit(share))
            .max(speed(body.path.velocity, body.spin) / limit(chord_share));
        let wait = if weight > 0.0 { SLEEP_TIME * (size / weight).sqrt() } else { 0.0 };
        let wait = wait.max(SLEEP_STEPS * state.step);
        let calm = &mut body.support_mut().calm;
        *calm = if haste <= 1.0 {
            *calm + state.step
        } else if is_pile {
            // In most steps some body twitches. That sets it back by the time that its way would take at the limit.
            (calm.min(wait) - state.step * haste).max(0.0)
        } else {
            0.0
        };
        all_calm &= *calm >= wait;
    }
    for &index in members.iter().filter(|_| all_calm) {
        let body = &mut state.bodies[index];
        if body.is_dynamic() {
            (body.path.velocity, body.spin) = (D::Vector::ZERO, D::Spin::NONE);
            (body.until, body.mode) = (f64::INFINITY, Mode::Asleep);
            body.flags.set(Flags::TOUCHING, false);
        }
    }
}
