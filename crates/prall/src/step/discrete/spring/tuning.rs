//! The stiffness and the substeps of a step.

use crate::body::{BodyState, Flags};
use crate::math::{Dimension, Vector};
use crate::step::discrete::Discrete;
use crate::step::discrete::flight::slot_numbers;
use crate::step::mechanism::Mechanisms;
use crate::step::state::State;
use crate::tolerance::{
    MOST_SPRING_SUBSTEPS, SPRING_DEPTH, SPRING_PHASE, SPRING_RELAXATION, SPRING_SAG, SPRING_SURPLUS,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    stiffness: f64,
    pub substeps: u32,
    /// The length of one.
    pub substep: f64,
    /// The substeps fall short of what the lightest pair needs.
    is_limited: bool,
    /// Of the dynamic bodies' bounding spheres.
    pub mean_reach: f64,
}

impl Tuning {
    /// The stiffness between bodies with this sum of [`lightness`], and whether the limit has lowered it.
    pub fn stiffness_for(&self, lightness: f64) -> (f64, bool) {
        let frequency = SPRING_PHASE / self.substep;
        let most = frequency * frequency / lightness;
        if self.is_limited && most < self.stiffness { (most, true) } else { (self.stiffness, false) }
    }
}

/// What the body adds to a contact's frequency² per unit of stiffness. A corner gives way more than a centre.
pub(super) fn lightness<D: Dimension>(body: &BodyState<D>) -> f64 {
    (if body.flags.has(Flags::ROUND | Flags::LOCKED) { 1.0 } else { 2.0 }) / body.mass
}

fn is_sprung<D: Dimension>(body: &BodyState<D>) -> bool {
    body.is_dynamic() && !body.is_sensor()
}

impl<D: Dimension> Discrete<D> {
    /// For bodies that have their paths for the step. It counts those that are too fast for their springs.
    pub(super) fn tune_springs(&mut self, state: &mut State<D>, mechanisms: &Mechanisms<D>) -> Tuning {
        let bodies = || state.bodies.iter().map(|(_, body)| body);
        let driving = bodies().filter(|body| !body.is_dynamic() && !body.is_sensor());
        let driving = driving.map(|body| body.path.velocity.length()).fold(0.0, f64::max);
        let step = state.step;
        let speed = |body: &BodyState<D>| body.path.top_speed(step) + body.swing() + driving;

        let (mut lightest, mut needed, mut reach, mut count) = ([0.0_f64; 2], 0.0_f64, 0.0, 0.0_f64);
        for (index, body) in state.bodies.iter().filter(|(_, body)| is_sprung(body)) {
            let (own, size) = (lightness(body), body.shape.least_thickness());
            lightest = [lightest[0].max(own), lightest[1].max(lightest[0].min(own))];
            // A spring of frequency ω is pressed in by speed / ω, and sags by acceleration / ω².
            let frequency = speed(body) / (SPRING_DEPTH * size);
            let bearing = body.free_acceleration(state.gravity).length() / (SPRING_SAG * size);
            // One link may have to stop its whole mechanism.
            let mass = mechanisms.seat(index).map_or(body.mass, |seat| mechanisms.get(seat.slot).mass());
            needed = needed.max(mass * bearing.max(frequency * frequency));
            (reach, count) = (reach + f64::from(body.reach), count + 1.0);
        }
        let lightest = lightest[0] + lightest[1];
        let stiffness = match self.stiffness {
            Some(stated) => stated,
            None if count == 0.0 => 0.0,
            None => self.choose_stiffness(state, needed, 1.0 / (lightest * step * step)),
        };
        let wanted = (step * (stiffness * lightest).sqrt() / SPRING_PHASE).ceil();
        let substeps = (wanted as u32).clamp(1, MOST_SPRING_SUBSTEPS);
        let tuning = Tuning {
            stiffness,
            substeps,
            substep: step / f64::from(substeps),
            is_limited: wanted > f64::from(substeps),
            mean_reach: reach / count.max(1.0),
        };

        let too_fast = state.bodies.iter().filter(|(_, body)| {
            let frequency = || (tuning.stiffness_for(lightness(body)).0 / body.mass).sqrt();
            is_sprung(body) && speed(body) >= frequency() * body.shape.least_thickness()
        });
        (state.log.discrete.too_fast, state.log.discrete.substeps) = (too_fast.count() as u64, substeps);
        tuning
    }

    /// A change of stiffness changes the energy in every loaded spring, so it is rare while there are any.
    fn choose_stiffness(&mut self, state: &mut State<D>, needed: f64, least: f64) -> f64 {
        let old = self.chosen_stiffness;
        let new = if old == 0.0 || state.contacts.is_empty() {
            needed.max(least)
        } else if needed > 2.0 * old {
            slacken(state, old / needed);
            needed
        } else if old > SPRING_SURPLUS * needed.max(least) {
            old * SPRING_RELAXATION
        } else {
            old
        };
        self.chosen_stiffness = new;
        new
    }
}

/// Leaves every spring this share of its depth, so that a stiffer one pushes no harder.
fn slacken<D: Dimension>(state: &mut State<D>, share: f64) {
    for index in slot_numbers(state) {
        for link in state.bodies[index].links() {
            let contact = &mut state.contacts[link.contact];
            if contact.is_solid() && contact.pair.bodies[0] == index {
                contact.slack += (-contact.gap - contact.slack).max(0.0) * (1.0 - share);
            }
        }
    }
}
