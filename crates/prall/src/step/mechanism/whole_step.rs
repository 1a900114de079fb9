//! Mechanisms under the methods that move first and look afterwards.
//!
//! Those give every body one path for the step. So the mechanism is taken through the whole step beforehand, and its
//! links are sent straight to where it ends. A correction takes all of it back to the moment of a hit. The kicks of
//! springs go through the joints as they will be at the end.

use super::assembly::Mechanism;
use crate::body::Flags;
use crate::math::{Dimension, Pose, Rotation, Twist};
use crate::step::state::State;

impl<D: Dimension> Mechanism<D> {
    /// Makes one segment of the first and all that follow it in this step.
    pub(super) fn plan_whole_step(&mut self, state: &mut State<D>) {
        let start = state.now;
        while self.segment.end < state.step_end {
            state.now = self.segment.end;
            if !self.charge(state) {
                state.log.stalls += 1;
                break;
            }
            self.catch_up(state);
            self.plan(state);
        }
        state.now = start;
        self.credit_forces(state, self.segment.end - self.segment.start);
        self.reactions.fill(Default::default());
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            let body = &state.bodies[index];
            let (rotation, spin) = body.turn_at(start);
            link.start_pose = Pose { position: link.pivot_of(state, index, start), rotation };
            link.start_velocity = Twist { linear: body.velocity_at(start), angular: spin };
            let turn = link.pose.rotation.after(rotation.inverse()).to_turn();
            link.mean = Twist { linear: link.pose.position - link.start_pose.position, angular: turn }
                * (1.0 / state.step);
            (link.drift, link.nudge, link.closing) = Default::default();
        }
        (self.segment.start, self.segment.end) = (start, state.step_end);
    }

    /// Takes its own out of the `kicks` that bodies have had. Gives what the joints add to the motion of each link.
    pub fn answer_kicks(
        &mut self,
        state: &State<D>,
        kicks: &mut Vec<(u32, Twist<D>)>,
    ) -> impl Iterator<Item = (u32, Twist<D>)> + use<'_, D> {
        if !std::mem::replace(&mut self.segment.is_kicked, true) {
            self.brace(state);
        }
        kicks.retain(|&(index, kick)| {
            let Ok(place) = self.bodies.binary_search(&index) else { return true };
            self.system.changes[place] = self.system.changes[place] + kick;
            false
        });
        self.wrenches.copy_from_slice(&self.system.changes);
        self.system.solve();
        let changes = self.system.changes.iter().zip(&self.wrenches).map(|(after, before)| *after - *before);
        self.bodies.iter().copied().zip(changes)
    }

    /// Adds to the links' velocities what has happened to their bodies, which were in flight.
    pub(super) fn take_up_hits(&mut self, state: &mut State<D>) {
        if !self.segment.is_kicked {
            return;
        }
        self.credit_impulses(state);
        let mut is_whole = state.joints.outdated.is_empty();
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            let body = &state.bodies[index];
            is_whole &= body.flags.has(Flags::PRESENT);
            let planned = link.mean.linear + (link.velocity.linear - link.start_velocity.linear) * 0.5;
            let gained = Twist {
                linear: body.velocity_at(state.now) - planned,
                angular: body.spin - link.mean.angular,
            };
            link.velocity = link.velocity + gained;
        }
        if is_whole {
            self.read_poses(state);
            self.orient(0.0);
            self.measure_rates();
            if !self.is_consistent() {
                self.project(false);
                self.credit_impulses(state);
            }
        }
    }
}
