//! The mechanisms of an island. Their joints are solved between the sweeps over its contacts.

use super::body::{SolverBody, Twist};
use crate::math::Dimension;
use crate::step::mechanism::{Mechanism, Mechanisms};
use crate::step::state::State;

pub(in crate::step) struct Joined<'a, D: Dimension> {
    pub mechanisms: &'a mut Mechanisms<D>,
    /// Of those in the island.
    pub slots: &'a [u32],
    /// Each body's place among the members of all islands.
    pub places: &'a [u32],
    /// The solver's velocities are relative to this.
    pub origin: D::Vector,
}

impl<D: Dimension> Joined<'_, D> {
    pub fn iter(&self) -> impl Iterator<Item = &Mechanism<D>> {
        self.slots.iter().map(|&slot| self.mechanisms.get(slot))
    }

    /// The links start from their mechanisms' velocities, since those see to their tumbling themselves.
    pub(super) fn load(&mut self, state: &State<D>, bodies: &mut [SolverBody<D>]) {
        self.exchange(
            bodies,
            |mechanism| mechanism.join_solver(state),
            |body, _| body.before = body.velocity,
        );
    }

    pub(super) fn warm_start(&mut self, bodies: &mut [SolverBody<D>], substep: f64) {
        self.exchange(bodies, |mechanism| mechanism.warm_start(substep), |_, _| ());
    }

    /// The bodies have moved in this substep already, and get the way that the joints add.
    pub(super) fn solve_substep(&mut self, bodies: &mut [SolverBody<D>], substep: f64) {
        self.exchange(bodies, Mechanism::solve_substep, |body, change| {
            body.travel = body.travel + change * substep
        });
    }

    pub(super) fn end_substeps(&mut self, bodies: &mut [SolverBody<D>]) {
        self.exchange(bodies, Mechanism::end_substeps, |_, _| ());
    }

    /// After the contacts have changed the velocities once more.
    pub(super) fn correct(&mut self, bodies: &mut [SolverBody<D>]) {
        self.exchange(bodies, Mechanism::correct_velocities, |_, _| ());
    }

    /// Lends each mechanism its bodies' velocities to `work` on. `follow` is told what that has changed for each body.
    #[inline]
    fn exchange(
        &mut self,
        bodies: &mut [SolverBody<D>],
        work: impl Fn(&mut Mechanism<D>),
        follow: impl Fn(&mut SolverBody<D>, Twist<D>),
    ) {
        let origin = Twist { linear: self.origin, ..Twist::default() };
        for &slot in self.slots {
            let mechanism = self.mechanisms.get_mut(slot);
            for (index, velocity) in mechanism.velocities_mut() {
                *velocity = bodies[self.places[index as usize] as usize].velocity + origin;
            }
            work(mechanism);
            for (index, velocity) in mechanism.velocities_mut() {
                let body = &mut bodies[self.places[index as usize] as usize];
                let before = std::mem::replace(&mut body.velocity, *velocity - origin);
                follow(body, body.velocity - before);
            }
        }
    }
}
