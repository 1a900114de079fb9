//! A mechanism whose [skeleton](super::skeleton) has the step. Its bodies keep the contact solver's chords, and its ties
//! are not even read unless something interrupts it.

use super::assembly::Mechanism;
use super::link::Link;
use super::skeleton::Skeleton;
use super::substeps::{Course, Solved, Substeps};
use crate::body::{Flags, Lock};
use crate::math::{Dimension, Rotation, Twist, Vector};
use crate::step::state::{SolverBody, State};
use crate::tolerance::{PILED_OPEN, WIDE_OPEN};

impl<D: Dimension> Mechanism<D> {
    /// Has its skeleton read the links and the joints, if there is one. Says whether that can take the rest of the step.
    pub(super) fn load_skeleton(&mut self, state: &State<D>) -> bool {
        let is_free = |link: &Link<D>| link.lock == Lock::NONE && link.turns();
        if self.skeleton.is_none()
            || self.horizon(state) < state.step_end
            || !self.links[..self.bodies.len()].iter().all(is_free)
        {
            return false;
        }
        let (span, widest, is_piled) =
            (state.step_end - state.now, self.widest_chord(), self.segment.is_piled);
        let Some((skeleton, mut parts)) = self.skeleton_with_parts() else { return false };
        let [gap, bend] = skeleton.load(&mut parts, state, span);
        let rate = skeleton.swing_rate(&parts);
        let is_open = if is_piled { gap > PILED_OPEN } else { gap.max(bend) > WIDE_OPEN };
        self.ledger.is_closing = gap.max(bend) > WIDE_OPEN;
        !is_open && rate * span <= widest
    }

    /// Makes the solver's chords its segment. Says whether they end with the joints closed.
    pub(super) fn keep_chords(&mut self, state: &mut State<D>) -> bool {
        let segment = &mut self.segment;
        (segment.end, segment.is_under_way, segment.is_linearised) = (state.step_end, true, false);
        for &index in self.bodies.iter().filter(|_| D::AXES == 3) {
            // The spin is that of the chord's end, and a chord carries its spin round with it.
            let body = &mut state.bodies[index];
            if body.on_chord() && !body.flags.has(Flags::ROUND) {
                let back = D::Rotation::from_turn(body.spin * -state.step);
                body.support_mut().spin = back.rotate_spin(body.support_mut().spin);
            }
        }
        self.skeleton.as_ref().is_some_and(Skeleton::is_closed)
    }

    /// Whether its links are under way on such chords.
    pub(super) fn keeps_chords(&self) -> bool {
        self.segment.is_under_way && self.segment.course == Course::Skeleton
    }

    /// Ends that segment after this time, and tells the joints what they have done.
    pub(super) fn end_chords(&mut self, state: &mut State<D>, elapsed: f64) {
        self.segment.is_under_way = false;
        let share = elapsed / (self.segment.end - self.segment.start);
        self.skeleton.iter().for_each(|skeleton| skeleton.report(state, elapsed, share.min(1.0)));
    }

    /// The same at the present, where it gives the links their true velocities.
    pub(super) fn stop_chords(&mut self, state: &mut State<D>) {
        self.end_chords(state, state.now - self.segment.start);
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            let body = &state.bodies[index];
            link.velocity = Twist { linear: body.velocity_at(state.now), angular: body.turn_at(state.now).1 };
        }
    }

    /// The same, and reads all of the mechanism. The chords will change only by what happens to the links from here on.
    pub(super) fn interrupt_chords(&mut self, state: &mut State<D>) {
        self.end_chords(state, state.now - self.segment.start);
        if !self.ledger.is_closing && state.now > self.segment.start {
            self.segment.cut_until = self.segment.end;
        }
        self.load_links(state);
        self.load_ties(state);
        self.orient(0.0);
        self.project(false);
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            let body = &state.bodies[index];
            link.drift = Twist { linear: body.path.velocity, angular: body.spin } - link.velocity;
            link.damping = [0.0; 2];
        }
        self.bear_loads();
        self.ledger.solved_springs = self.spring_energy();
        if std::mem::take(&mut self.segment.is_first) {
            self.note_debts(state.step_end - state.now);
        }
    }

    /// Plans the `span` that is left of the step after that, as one substep without forces. The links are at the
    /// segment's start. Says whether one chord each will do; if not, they are there still.
    pub(super) fn bend_chords(&mut self, state: &State<D>, span: f64) -> bool {
        if self.segment.course != Course::Skeleton || !self.load_skeleton(state) {
            return false;
        }
        let mut bodies = std::mem::take(&mut self.own_bodies);
        bodies.clear();
        bodies.extend(self.links[..self.bodies.len()].iter().map(|link| {
            let velocity = link.travel();
            SolverBody { velocity, travel: velocity * span, before: velocity }
        }));
        let mut solved = Solved { bodies: &mut bodies, places: &[], origin: D::Vector::ZERO };
        self.segment.substeps = Substeps { length: span, acting: 0.0, count: 1, done: 1 };
        let is_closed = self.skeleton_with_parts().is_some_and(|(skeleton, mut parts)| {
            skeleton.warm_start(&parts, &mut solved);
            skeleton.solve_substep(&mut parts, &mut solved);
            for (body, link) in solved.bodies.iter_mut().zip(parts.links) {
                body.velocity = body.velocity - link.drift - link.nudge;
            }
            skeleton.correct_velocities(&mut parts, &mut solved);
            skeleton.end_substeps(&mut parts, &mut solved);
            skeleton.is_closed()
        });
        for (link, body) in self.links.iter_mut().zip(&bodies).filter(|_| is_closed) {
            (link.velocity, link.mean) =
                (body.velocity, body.travel * (1.0 / span) - link.drift - link.nudge);
            link.advance(span);
        }
        self.own_bodies = bodies;
        is_closed
    }
}
