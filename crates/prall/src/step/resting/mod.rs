//! Bodies in persistent contact: their islands, the solver that proposes their paths, and sleep.

mod balance;
mod carry;
mod island;
mod refresh;
mod sleep;
mod solver;

use self::island::Islands;
use self::solver::Solver;
use super::state::State;
use crate::body::Motion;
use crate::math::{Dimension, Vector};
use crate::tolerance::{MOST_INNER_STEPS, SAG};

#[derive(Debug, Default)]
pub(super) struct Resting<D: Dimension> {
    refresh: refresh::Workspace<D>,
    islands: Islands,
    solver: Solver<D>,
}

/// Into how many inner steps the step is divided. Resting bodies must not sink far within one, so small ones in
/// strong gravity take several, and so do those on a fast carousel.
pub(super) fn inner_steps<D: Dimension>(state: &State<D>) -> u32 {
    let bodies = state.touching.iter().map(|&index| &state.bodies[index]).filter(|body| body.is_dynamic());
    let urgency = bodies.fold(0.0, |urgency: f64, body| {
        let links = if state.bodies.any_kinematic() { body.links() } else { &[] };
        let supports = links.iter().map(|link| &state.bodies[link.other]);
        let whirl = supports
            .filter(|other| other.motion == Motion::Kinematic)
            .map(|other| other.flight().turn_bounds().1 * (body.centre() - other.centre()).length());
        let acceleration = body.free_acceleration(state.gravity).length() + whirl.fold(0.0, f64::max);
        urgency.max(acceleration / body.shape.least_thickness())
    });
    ((state.step * (urgency / SAG).sqrt()).ceil() as u32).clamp(1, MOST_INNER_STEPS)
}
