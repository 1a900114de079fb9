//! Between a mechanism and its bodies: giving them the paths of a segment, and finding them again on those.
//!
//! In flight a link follows the parabola from its velocity at the segment's start to that at its end, with a steady
//! spin. In lasting contact it follows a chord, like any body that the contact solver has. Either way the queue
//! checks the path like any other.

use super::assembly::Mechanism;
use super::substeps::Course;
use crate::body::{Flags, Mode};
use crate::math::{Dimension, Rotation, Vector};
use crate::step::state::State;

impl<D: Dimension> Mechanism<D> {
    /// Gives the bodies their paths for the segment that was just planned.
    pub(super) fn lay_paths(&self, state: &mut State<D>) {
        let (span, is_whole) = (self.segment.end - state.now, self.segment.is_first && self.segment.is_last);
        for (link, &index) in self.links.iter().zip(&self.bodies) {
            let (body, travel) = (&mut state.bodies[index], link.travel());
            let is_proposed = body.on_course() && body.path.time == state.now && is_whole;
            body.rebase(state.now);
            body.flags.set(Flags::TUMBLING, false);
            (body.spin, body.until) = (travel.angular, self.segment.end);
            if self.segment.is_supported {
                (body.path.velocity, body.path.acceleration) = (travel.linear, D::Vector::ZERO);
                body.mode = if is_proposed { Mode::PROPOSED } else { Mode::STEERED };
                // A chord carries the true spin round with it.
                let back = link.start_pose.rotation.after(link.pose.rotation.inverse());
                let spin = link.velocity.angular;
                let spin = if body.flags.has(Flags::ROUND) { spin } else { back.rotate_spin(spin) };
                (body.support_mut().velocity, body.support_mut().spin) = (link.velocity.linear, spin);
            } else {
                let gain = link.velocity.linear - link.start_velocity.linear;
                (body.path.velocity, body.path.acceleration) = (travel.linear - gain * 0.5, gain / span);
                body.mode = Mode::Flying;
            }
            if !is_proposed {
                state.mark(index);
            }
        }
    }

    /// Brings the links back from the segment's end to the present, with velocities that obey the joints there.
    pub(super) fn catch_up(&mut self, state: &mut State<D>) {
        if !std::mem::take(&mut self.segment.is_under_way) {
            return;
        }
        let (elapsed, span) = (state.now - self.segment.start, self.segment.end - self.segment.start);
        self.credit_forces(state, elapsed);
        self.segment.is_first = false;
        for axis in self.axes.iter_mut().filter(|_| self.traits.is_lossy) {
            axis.debt = (axis.debt - (axis.motor.max_force + axis.friction) * elapsed).max(0.0);
        }
        if state.now >= self.segment.end {
            self.links.iter_mut().for_each(|link| link.nudge = Default::default());
            self.segment.nudges = 0;
            if state.now < state.step_end {
                self.read_anchors(state);
            }
            return;
        }
        let share = elapsed / span;
        if !(self.ledger.is_closing || self.segment.is_strained) {
            self.segment.cut_until = self.segment.end.max(self.segment.cut_until);
        }
        let was_curved = self.segment.course == Course::Curved && !state.method.is_discrete();
        for link in &mut self.links {
            link.velocity = link.start_velocity + (link.velocity - link.start_velocity) * share;
        }
        self.read_poses(state);
        self.measure(elapsed);
        if self.segment.is_supported {
            self.bear_loads();
        }
        if elapsed > 0.0 {
            self.project(false);
            self.close_account_early(elapsed, share, self.segment.swing_rate * span);
        }
        // The chords end with the joints closed, so they change only by what happens to the links from here on.
        for link in self.links[..self.bodies.len()].iter_mut().filter(|_| was_curved) {
            (link.drift, link.mean) = (link.drift + link.mean - link.velocity, link.velocity);
        }
    }

    /// Gives the bodies the links' velocities as their true motion. The links are at the present.
    pub(super) fn hand_over(&self, state: &mut State<D>) {
        for (link, &index) in self.links.iter().zip(&self.bodies) {
            let body = &mut state.bodies[index];
            if body.flags.has(Flags::PRESENT) {
                body.rebase(state.now);
                (body.path.velocity, body.spin) = (link.velocity.linear, link.velocity.angular);
                (body.path.acceleration, body.mode) = (D::Vector::ZERO, Mode::Flying);
                state.mark(index);
            }
        }
    }
}
