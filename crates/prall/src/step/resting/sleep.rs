//! Islands fall asleep and wake as one.

use super::island::Island;
use crate::body::{Flags, Mode};
use crate::math::{Angular, Dimension, Vector};
use crate::step::mechanism::Mechanism;
use crate::step::state::State;
use crate::tolerance::{
    NEGLIGIBLE, SLEEP_SPEED, SLEEP_SPEED_PILED, SLEEP_SPEED_SMOOTH, SLEEP_STEPS, SLEEP_TIME, THRIFTY_BODIES,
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
    let is_pile = island.bodies >= THRIFTY_BODIES && island.rough;
    let share = match (island.anchored, island.rough) {
        (false, _) => 0.0,
        (true, false) => SLEEP_SPEED_SMOOTH,
        (true, true) if is_pile => SLEEP_SPEED_PILED,
        (true, true) => SLEEP_SPEED,
    };
    let mut all_calm = true;
    for &index in members {
        let body = &mut state.bodies[index];
        if !body.is_dynamic() {
            continue;
        }
        let size = if is_pile { f64::from(body.reach) } else { body.shape.least_thickness() };
        let weight = body.free_acceleration(state.gravity).length();
        let limit = (share * (weight * size).sqrt()).max(NEGLIGIBLE * size / state.step);
        let speed =
            |velocity: D::Vector, spin: D::Spin| velocity.length() + spin.magnitude() * f64::from(body.reach);
        let slow = speed(body.path.velocity, body.spin)
            .max(speed(body.velocity_at(state.now), body.turn_at(state.now).1))
            <= limit;
        let wait = if weight > 0.0 { SLEEP_TIME * (size / weight).sqrt() } else { 0.0 };
        let calm = &mut body.support_mut().calm;
        *calm = if slow { *calm + state.step } else { 0.0 };
        all_calm &= *calm >= wait.max(SLEEP_STEPS * state.step);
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
