//! A mechanism in lasting contact, within the contact solver's substeps.
//!
//! Its joints are solved directly after each sweep over the contacts: once before the links have moved, so that they
//! stay closed, and once afterwards, so that the velocities obey them there. That is RATTLE (Andersen, 1983). A load
//! thus feels a chain come taut under it. The links then keep the solver's chords, as any body does.

use super::assembly::Mechanism;
use super::axis::Axis;
use super::link::Link;
use crate::math::{Dimension, Twist, Vector};
use crate::step::state::{SolverBody, State};
use crate::tolerance::{CHORD_ANGLE, PILED_LINKS, RESTING_JOINT_PRECISION, SEGMENT_ANGLE, STEADY_ANGLE};

/// The contact solver's bodies.
pub(in crate::step) struct Solved<'a, D: Dimension> {
    pub bodies: &'a mut [SolverBody<D>],
    /// Each body's place among them. Empty if they are just the mechanism's own, in its order.
    pub places: &'a [u32],
    /// Their velocities are relative to this.
    pub origin: D::Vector,
}

impl<D: Dimension> Solved<'_, D> {
    #[inline]
    pub(super) fn body(&mut self, index: u32) -> &mut SolverBody<D> {
        &mut self.bodies[self.places[index as usize] as usize]
    }

    #[inline]
    pub(super) fn frame(&self) -> Twist<D> {
        Twist { linear: self.origin, ..Twist::default() }
    }
}

/// How a mechanism takes the substeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Course {
    /// The rows stay as they were at the step's start, and the integrator adds afterwards what their turning changes.
    /// This is for what one chord cannot follow: fast turns, joints that are wide open or being torn, and nets.
    #[default]
    Linear,
    /// The rows follow the links.
    Curved,
    /// The same, and its [skeleton](super::skeleton) does the work.
    Skeleton,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Substeps {
    pub length: f64,
    /// For how long forces act in one.
    pub acting: f64,
    pub count: u8,
    pub done: u8,
}

impl Substeps {
    pub fn elapsed(self) -> f64 {
        self.length * f64::from(self.done)
    }

    /// The share of the step that is still to come. Gaps that it began with shrink with this.
    pub fn left(self) -> f64 {
        f64::from(self.count - self.done) / f64::from(self.count)
    }
}

impl<D: Dimension> Mechanism<D> {
    /// Reads the mechanism from the world, and gives the solver its velocities after the whole step's damping.
    pub fn join_solver(&mut self, state: &State<D>, solved: &mut Solved<D>) {
        self.begin_step(state);
        (self.segment.is_supported, self.segment.is_linearised) = (true, true);
        self.segment.is_piled = (self.skeleton.is_some() && self.bodies.len() >= PILED_LINKS)
            || state.bodies[self.bodies[0]].is_piled();
        for link in &mut self.links {
            (link.velocity, link.damping) = (link.damped(link.velocity, state.step), [0.0; 2]);
        }
        self.segment.course =
            if self.load_skeleton(state) { Course::Skeleton } else { self.load_system(state) };
        let frame = solved.frame();
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            // Otherwise the integrator sees to the tumbling.
            if self.segment.course != Course::Linear {
                link.velocity.angular = state.bodies[index].tumbled_spin(link.velocity.angular, state.step);
            }
            let body = solved.body(index);
            (body.velocity, body.before) = (link.velocity - frame, link.velocity - frame);
        }
    }

    fn load_system(&mut self, state: &State<D>) -> Course {
        for link in &mut self.links {
            (link.start_pose, link.mean) = (link.pose, link.velocity);
            (link.closing, link.damper) = Default::default();
        }
        self.load_ties(state);
        self.orient(state.step);
        self.note_openings();
        self.linearise();
        self.share_bounds(state.step);
        for (block, gauge) in self.system.blocks.iter_mut().zip(&mut self.gauges) {
            block.tolerance = RESTING_JOINT_PRECISION * gauge.size / state.step;
            (gauge.start_values, gauge.start_rates, gauge.impulses) =
                (gauge.values, block.rates, D::Vector::ZERO);
        }
        let anchors = &self.links[self.bodies.len()..];
        let may_tear = self.has_loops && anchors.iter().any(|anchor| anchor.velocity != anchors[0].velocity);
        let is_fast = self.swing_rate(|link| link.velocity) * state.step > self.widest_chord();
        let is_bent = self.horizon(state) < state.step_end;
        if may_tear || is_fast || is_bent || self.ledger.is_closing || self.system.is_iterative {
            Course::Linear
        } else {
            Course::Curved
        }
    }

    /// Applies the last step's forces for the first of `count` substeps. The solver repeats them in the later ones.
    pub fn warm_start(&mut self, solved: &mut Solved<D>, count: u8) {
        let length = self.segment.step / f64::from(count);
        self.segment.substeps = Substeps { length, acting: length, count, done: 0 };
        if let Some((skeleton, parts)) = self.skeleton_at_work() {
            return skeleton.warm_start(&parts, solved);
        }
        for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
            block.impulses = gauge.forces * length;
        }
        self.system.warm_start();
        self.give_changes(solved, 0.0);
        if self.segment.course == Course::Curved {
            self.begin_curve();
        }
    }

    /// Makes the velocities of a substep obey the joints. The bodies have moved already, and get the way that this adds.
    pub fn solve_substep(&mut self, solved: &mut Solved<D>) {
        self.segment.substeps.done += 1;
        if let Some((skeleton, mut parts)) = self.skeleton_at_work() {
            return skeleton.solve_substep(&mut parts, solved);
        }
        let length = self.segment.substeps.length;
        self.set_substep_laws(length, length);
        self.read_velocities(solved);
        if self.segment.course == Course::Curved {
            self.aim_along_curve();
        }
        self.solve_velocities(solved, length);
        if self.segment.course == Course::Curved {
            self.follow_curve(solved);
        } else if !self.axes.is_empty() {
            let rates = self.system.solved_rates();
            for axis in &self.axes {
                self.gauges[axis.block].values[axis.row] += rates[axis.block][axis.row] * length;
            }
        }
    }

    /// Corrects the last substep, after the contacts have changed the velocities.
    pub fn correct_velocities(&mut self, solved: &mut Solved<D>) {
        if let Some((skeleton, mut parts)) = self.skeleton_at_work() {
            return skeleton.correct_velocities(&mut parts, solved);
        }
        self.gauges
            .iter_mut()
            .zip(&self.system.blocks)
            .for_each(|(gauge, block)| gauge.impulses -= block.impulses);
        self.read_velocities(solved);
        self.solve_velocities(solved, 0.0);
    }

    /// Keeps the last substep's forces for the next step, and closes the joints at the end of the chords.
    pub fn end_substeps(&mut self, solved: &mut Solved<D>) {
        if let Some((skeleton, mut parts)) = self.skeleton_at_work() {
            skeleton.end_substeps(&mut parts, solved);
            skeleton.note_reactions(parts.substeps.length, parts.step);
            if self.traits.is_powered {
                self.skeleton.iter().for_each(|skeleton| skeleton.show_bends(&self.axes, &mut self.gauges));
            }
            return;
        }
        let forces = self.system.blocks.iter().map(|block| block.impulses / self.segment.substeps.length);
        self.gauges.iter_mut().zip(forces).for_each(|(gauge, forces)| gauge.forces = forces);
        if self.segment.course == Course::Curved {
            self.end_curve(solved);
        }
    }

    /// Gives the system the rows' rates. The links remember their velocities of before as `given`.
    fn read_velocities(&mut self, solved: &mut Solved<D>) {
        let frame = solved.frame();
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            link.given = std::mem::replace(&mut link.velocity, solved.body(index).velocity + frame);
        }
        self.system.read_rates(|place| self.links[place].velocity);
    }

    /// The changes move the bodies for the time `moving`.
    fn solve_velocities(&mut self, solved: &mut Solved<D>, moving: f64) {
        let links = self.links[..self.bodies.len()].iter().zip(&self.system.mobiles);
        for ((link, mobile), change) in links.zip(&mut self.system.changes) {
            if !link.damper.is_idle() {
                let torque = Twist { angular: link.damper.due(link.velocity.angular), ..Twist::default() };
                *change = *change + mobile.response(torque);
            }
        }
        self.system.solve();
        self.apply_changes();
        self.give_changes(solved, moving);
        self.links.iter_mut().for_each(|link| link.damper.settle(link.velocity.angular));
        self.gauges
            .iter_mut()
            .zip(&self.system.blocks)
            .for_each(|(gauge, block)| gauge.impulses += block.impulses);
    }

    fn give_changes(&self, solved: &mut Solved<D>, moving: f64) {
        for (&index, &change) in self.bodies.iter().zip(&self.system.changes) {
            let body = solved.body(index);
            (body.velocity, body.travel) = (body.velocity + change, body.travel + change * moving);
        }
    }

    /// Gives each free row the law of one linear step of `span`, in which forces act for the time `acting`.
    pub(super) fn set_substep_laws(&mut self, acting: f64, span: f64) {
        for (freedom, axis) in self.system.freedoms.iter_mut().zip(&self.axes) {
            let (gauge, mobility) =
                (&self.gauges[axis.block], self.system.blocks[axis.block].mobility[axis.row]);
            let times = [acting, span, self.segment.step];
            freedom.law =
                axis.linear_law(gauge.values[axis.row], mobility, gauge.start_rates[axis.row], times);
        }
    }

    /// Makes a segment of what the contact solver has given the bodies. Says whether they need new paths for that.
    /// If its island `is_asleep` instead, its joints report the solver's forces until it wakes.
    pub(super) fn leave_solver(&mut self, state: &mut State<D>, is_asleep: bool) -> bool {
        let rest = state.step_start + state.whole_step - state.now;
        if self.segment.course == Course::Skeleton {
            let is_closed = self.keep_chords(state);
            if is_asleep {
                self.end_chords(state, rest);
            }
            if is_closed || is_asleep {
                return false;
            }
            self.interrupt_chords(state);
            self.segment.course = Course::Linear;
        } else {
            self.read_chords(state);
            if is_asleep {
                self.segment.is_linearised = false;
                self.note_reactions();
                self.credit_forces(state, rest);
                return false;
            }
            if self.adopt_chords(state) {
                return true;
            }
        }
        self.plan(state);
        true
    }

    fn read_chords(&mut self, state: &mut State<D>) {
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            let body = &state.bodies[index];
            link.velocity = Twist { linear: body.velocity_at(state.now), angular: body.turn_at(state.now).1 };
            link.drift = Twist { linear: body.path.velocity, angular: body.spin } - link.velocity;
        }
        self.store_forces(state);
        self.gauges.iter_mut().for_each(|gauge| gauge.forces = gauge.impulses / state.step);
        self.note_debts(state.step);
        self.ledger.solved_springs = self.spring_energy();
    }

    /// Motors and friction have given their forces for this `span` in advance.
    pub(super) fn note_debts(&mut self, span: f64) {
        for axis in self.axes.iter_mut().filter(|axis| self.traits.is_lossy && axis.is_lossy()) {
            axis.debt =
                self.gauges[axis.block].forces[axis.row].abs().min(axis.motor.max_force + axis.friction)
                    * span;
        }
    }

    /// Makes those chords its segment, if they end with the joints closed. If not, it is ready to be planned.
    fn adopt_chords(&mut self, state: &State<D>) -> bool {
        self.links
            .iter_mut()
            .for_each(|link| (link.start_velocity, link.mean) = (link.velocity, link.velocity));
        self.segment.swing_rate = self.swing_rate(Link::travel);
        if self.segment.course == Course::Linear {
            self.gauges.iter_mut().for_each(|gauge| gauge.values = gauge.start_values);
        } else if self.segment.swing_rate * state.step <= STEADY_ANGLE {
            self.links.iter_mut().for_each(|link| _ = link.advance(state.step));
            self.note_reactions();
            let segment = &mut self.segment;
            (segment.end, segment.is_under_way, segment.is_last) = (state.step_end, true, true);
            segment.is_linearised = false;
            return true;
        } else {
            // A blow has spun a link round, and the integrator must take it from the start.
            self.links.iter_mut().for_each(|link| link.pose = link.start_pose);
            self.measure(0.0);
            (self.segment.is_linearised, self.segment.course) = (false, Course::Linear);
        }
        self.bear_loads();
        false
    }

    /// The angle by which a link may turn on one chord. Each tumbles by itself for all of that, and only then do the
    /// joints correct it, which is good enough for a pile.
    pub(super) fn widest_chord(&self) -> f64 {
        if self.segment.is_piled { CHORD_ANGLE } else { SEGMENT_ANGLE }
    }

    /// Gives each link the load that its joints have carried, in place of gravity and the contacts.
    pub(super) fn bear_loads(&mut self) {
        self.links.iter_mut().for_each(|link| link.load = Twist::default());
        for tie in &self.ties {
            let wrenches = tie.rows.jacobian.wrenches(self.gauges[tie.block].forces);
            for (place, wrench) in tie.places.into_iter().zip(wrenches) {
                self.links[place].load = self.links[place].load - wrench;
            }
        }
    }

    /// [Shares out](Axis::share_out) each bound on a block's force, by where that force is expected to point over `span`.
    pub(super) fn share_bounds(&mut self, span: f64) {
        for axes in self.axes.chunk_by_mut(|a, b| a.block == b.block).filter(|axes| axes[0].share.is_some()) {
            let (first, gauge) = (axes[0], &self.gauges[axes[0].block]);
            let rates = self.system.blocks[first.block].rates;
            let wanted = if first.friction > 0.0 {
                let tie = self.ties.partition_point(|tie| tie.block < first.block);
                let mobility: f64 =
                    self.ties[tie].places.iter().map(|&place| self.links[place].turning_mobility()).sum();
                (gauge.forces - rates / (mobility * span)) / first.friction
            } else {
                ((gauge.values + rates * (0.5 * span)) * first.stiffness + rates * first.damping)
                    / first.max_force
            };
            Axis::share_out(axes, wanted);
        }
    }
}
