//! Cores that meet: a blow or a load has pressed a pair together faster than the solver answered.
//!
//! The chords of the bodies around are bent as little as will keep all their cores apart for the rest of the step.
//! That knows no frame, and leaves alone whatever slides along.

use super::Sequel;
use super::group::{Group, Reach, Touching};
use super::hold::{crush, hold_pair, steer};
use crate::body::BodyState;
use crate::math::{Angular, Dimension, Inertia};
use crate::response::Rigid;
use crate::step::state::{Handler, PairManifold, Role, State, is_parked};
use crate::tolerance::{
    CORE, DEFLECTED_DEPTH, DEFLECTED_GROUP, DEFLECTIONS, LIVELY_GROUP, TURNING_DEFLECTIONS,
};

impl<D: Dimension> Group<D> {
    pub(super) fn deflect(
        &mut self,
        state: &mut State<D>,
        manifold: &PairManifold<D>,
        handler: &mut Option<Handler>,
    ) -> Sequel {
        let pair = manifold.pair;
        if pair.bodies.iter().any(|&index| deflections(&state.bodies[index]) >= DEFLECTIONS) {
            state.log.squeezes += 1;
            hold_pair(state, pair);
            return Sequel::MayMeetAgain;
        }
        if state.contacts.find(&state.bodies, pair).is_none() {
            state.record(manifold, Role::Resting);
        }
        self.begin(state, manifold);
        // Most hits concern the two and their neighbours' contacts not at all.
        self.grow(state, 2, Reach::Guarded);
        let mut is_feasible = self.bend(state, true);
        let reaches_others = self
            .bodies
            .iter()
            .zip(&self.before)
            .zip(&self.after)
            .skip(2)
            .any(|((_, before), after)| before.velocity != after.velocity);
        if reaches_others {
            let busy = pair
                .bodies
                .iter()
                .map(|&index| usize::from(deflections(&state.bodies[index])))
                .max()
                .unwrap_or(0);
            self.grow(state, (DEFLECTED_GROUP * (1 + busy)).min(LIVELY_GROUP), Reach::Guarded);
            is_feasible = self.bend(state, true);
        }
        if !(is_feasible || self.bend(state, false)) {
            self.crush(state);
            return Sequel::MayMeetAgain;
        }

        for (place, &index) in self.bodies.iter().enumerate() {
            let (before, after) = (&self.before[place], &self.after[place]);
            if state.bodies[index].is_dynamic() && (place < 2 || before.velocity != after.velocity) {
                let count = deflections(&state.bodies[index]) + u8::from(place < 2);
                steer(state, index, after.velocity, after.spin);
                state.bodies[index].support_mut().deflections = count;
            }
        }
        self.stop_closing(state, handler);
        Sequel::MayMeetAgain
    }

    /// Puts the chords into `before`, and the bent ones into `after`. Says whether there are such. Pairs that are too
    /// deep are `parted` if so asked, and else only kept from closing.
    fn bend(&mut self, state: &State<D>, parted: bool) -> bool {
        self.before.clear();
        self.before.extend(self.bodies.iter().map(|&index| {
            let body = &state.bodies[index];
            let velocity = body.path.velocity_after(state.now - body.path.time);
            let path = Rigid { velocity, spin: body.spin, ..body.rigid_at(state.now) };
            if deflections(body) < TURNING_DEFLECTIONS {
                path
            } else {
                Rigid { spin: D::Spin::NONE, inverse_inertia: D::Inertia::NONE, ..path }
            }
        }));
        self.after.clone_from(&self.before);
        let remaining = state.step_end - state.now;
        for touching in &self.manifolds {
            let manifold = &touching.manifold;
            let core = state
                .contacts
                .find(&state.bodies, manifold.pair)
                .and_then(|contact| state.contacts[contact].core);
            let depth = core.unwrap_or(0.0) - (1.0 - DEFLECTED_DEPTH) * CORE * manifold.size;
            for (constraint, point) in
                self.constraints[touching.points.clone()].iter_mut().zip(manifold.points())
            {
                let room = point.distance + depth;
                constraint.allowance = if room > 0.0 {
                    room / remaining
                } else if parted {
                    room / state.step
                } else {
                    0.0
                };
            }
        }
        self.solver.projection.solve(&mut self.after, &self.constraints, |_| true).is_ok()
    }

    /// Gives the true velocities a dead impact at the points that have bent the chords.
    fn stop_closing(&mut self, state: &mut State<D>, handler: &mut Option<Handler>) {
        for (constraint, &impulse) in self.constraints.iter_mut().zip(&self.solver.projection.impulses) {
            constraint.allowance = if impulse > 0.0 { constraint.allowance.max(0.0) } else { f64::INFINITY };
        }
        self.read_motions(state);
        self.exchange(state, 0.0, handler, |state, pair| !state.lasts(pair));
        for (place, &index) in self.bodies.iter().enumerate() {
            let (before, after) = (&self.before[place], &self.after[place]);
            if (before.velocity, before.spin) != (after.velocity, after.spin) {
                let body = &state.bodies[index];
                if !body.on_chord() || body.path.time != state.now {
                    let velocity = body.path.velocity_after(state.now - body.path.time);
                    steer(state, index, velocity, body.spin);
                }
                let support = state.bodies[index].support_mut();
                (support.velocity, support.spin) = (after.velocity, after.spin);
            }
        }
        for touching in self.manifolds.iter().filter(|touching| self.impulse(touching) > 0.0) {
            if let Some(contact) = state.contacts.find(&state.bodies, touching.manifold.pair) {
                state.make_persistent(contact);
            }
        }
        self.remove_marked(state);
    }

    /// No chords will do. The kinematic bodies in the conflict have to give up their guard.
    fn crush(&mut self, state: &mut State<D>) {
        let impulses = &self.solver.projection.impulses;
        let is_driving = |touching: &&Touching<D>| {
            !is_parked(&state.bodies[touching.manifold.pair.bodies[1]])
                && !state.bodies[touching.manifold.pair.bodies[1]].is_dynamic()
                && impulses[touching.points.clone()].iter().any(|&impulse| impulse > 0.0)
        };
        // Bodies that may no longer turn can be in conflict with a turning one that holds them all round.
        let mut walls = self
            .manifolds
            .iter()
            .filter(|touching| impulses[touching.points.clone()].iter().any(|&impulse| impulse > 0.0))
            .map(|touching| touching.manifold.pair.bodies[1])
            .filter(|&index| !state.bodies[index].is_dynamic());
        let first = walls.next();
        match self.manifolds.iter().find(is_driving).filter(|_| walls.any(|wall| Some(wall) != first)) {
            Some(touching) => crush(state, touching.manifold.pair),
            None => {
                state.log.squeezes += 1;
                hold_pair(state, self.manifolds[0].manifold.pair);
            }
        }
    }
}

/// How often the body's chord has been deflected.
fn deflections<D: Dimension>(body: &BodyState<D>) -> u8 {
    body.support.as_ref().filter(|_| body.on_chord()).map_or(0, |support| support.deflections)
}
