//! A mechanism in lasting contact, within the contact solver's substeps.
//!
//! There the joints are linear, at the poses of the step's start, and are solved directly once in every substep. That
//! settles all forces. The integrator then only adds what the turning of the rows changes: it starts from the solver's
//! velocities, under the load that the joints have carried, and so ends with the joints closed.

use super::assembly::Mechanism;
use super::law::Law;
use crate::math::{Dimension, Twist, Vector};
use crate::step::state::State;
use crate::tolerance::{AT_LIMIT, RESTING_JOINT_PRECISION, SLOW};

impl<D: Dimension> Mechanism<D> {
    /// Each of its bodies, with its velocity.
    #[inline]
    pub fn velocities_mut(&mut self) -> impl Iterator<Item = (u32, &mut Twist<D>)> {
        self.bodies.iter().zip(&mut self.links).map(|(&index, link)| (index, &mut link.velocity))
    }

    /// Reads the mechanism from the world, and takes the whole step's damping off its velocities.
    pub fn join_solver(&mut self, state: &State<D>) {
        self.load(state);
        (self.segment.is_supported, self.segment.is_linearised) = (true, true);
        for link in &mut self.links {
            (link.velocity, link.damping) = (link.damped(link.velocity, state.step), [0.0; 2]);
        }
        self.orient(state.step);
        self.note_openings();
        self.linearise();
        self.share_bounds(state.step);
        for (block, gauge) in self.system.blocks.iter_mut().zip(&mut self.gauges) {
            block.tolerance = RESTING_JOINT_PRECISION * gauge.size / state.step;
            (gauge.start_values, gauge.start_rates, gauge.impulses) =
                (gauge.values, block.rates, D::Vector::ZERO);
        }
    }

    /// Applies the last step's forces for one substep. The solver repeats them in the later ones.
    pub fn warm_start(&mut self, substep: f64) {
        self.segment.substep = substep;
        self.system
            .blocks
            .iter_mut()
            .zip(&self.gauges)
            .for_each(|(block, gauge)| block.impulses = gauge.forces * substep);
        self.system.warm_start();
        self.apply_changes();
    }

    /// Makes the velocities obey the joints, and counts a substep with them.
    pub fn solve_substep(&mut self) {
        let substep = self.segment.substep;
        self.set_substep_laws(substep, substep);
        self.solve_velocities();
        if !self.axes.is_empty() {
            let rates = self.system.solved_rates();
            for axis in &self.axes {
                self.gauges[axis.block].values[axis.row] += rates[axis.block][axis.row] * substep;
            }
        }
    }

    /// Corrects the last substep, after the contacts have changed the velocities.
    pub fn correct_velocities(&mut self) {
        self.gauges
            .iter_mut()
            .zip(&self.system.blocks)
            .for_each(|(gauge, block)| gauge.impulses -= block.impulses);
        self.solve_velocities();
    }

    /// The same, and keeps its forces for the next step.
    pub fn end_substeps(&mut self) {
        self.correct_velocities();
        let forces = self.system.blocks.iter().map(|block| block.impulses / self.segment.substep);
        self.gauges.iter_mut().zip(forces).for_each(|(gauge, forces)| gauge.forces = forces);
    }

    fn solve_velocities(&mut self) {
        self.system.read_rates(|place| self.links[place].velocity);
        self.system.solve_afresh();
        self.apply_changes();
        self.gauges
            .iter_mut()
            .zip(&self.system.blocks)
            .for_each(|(gauge, block)| gauge.impulses += block.impulses);
    }

    /// Gives each free row the law of one linear step of `span`, in which forces act for the time `acting`.
    pub(super) fn set_substep_laws(&mut self, acting: f64, span: f64) {
        for (freedom, axis) in self.system.freedoms.iter_mut().zip(&self.axes) {
            let (block, value) = (&self.system.blocks[axis.block], self.gauges[axis.block].values[axis.row]);
            // A soft spring is explicit, which loses no energy, and a stiff one implicit, which is stable.
            let hardness = block.mobility[axis.row] * axis.stiffness * span * span;
            let mut law = Law {
                range: axis.range_over(value, span, 0.0),
                ..axis.forces(value, acting, span * hardness / (1.0 + hardness))
            };
            let rate = self.gauges[axis.block].start_rates[axis.row];
            let bounces = axis.restitution > 0.0 && axis.limits[0] < axis.limits[1];
            if bounces
                && rate.abs() * self.segment.step > SLOW * axis.size
                && axis.room(value, rate) <= AT_LIMIT * axis.size
            {
                law.range[usize::from(rate > 0.0)] = -axis.restitution * rate;
                law.range = [law.range[0].min(law.range[1]), law.range[1]];
            }
            freedom.law = law;
        }
    }

    /// Takes up the chords and the velocities that the contact solver has given the bodies.
    pub(super) fn leave_solver(&mut self, state: &mut State<D>) {
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            let body = &state.bodies[index];
            link.velocity = Twist { linear: body.velocity_at(state.now), angular: body.turn_at(state.now).1 };
            link.drift = Twist { linear: body.path.velocity, angular: body.spin } - link.velocity;
            link.load = Twist::default();
        }
        self.store_forces(state);
        self.ledger.solved_springs = self.spring_energy();
        for gauge in &mut self.gauges {
            (gauge.values, gauge.forces) = (gauge.start_values, gauge.impulses / state.step);
        }
        for tie in &self.ties {
            let wrenches = tie.rows.jacobian.wrenches(self.gauges[tie.block].forces);
            for (place, wrench) in tie.places.into_iter().zip(wrenches) {
                self.links[place].load = self.links[place].load - wrench;
            }
        }
        for axis in self.axes.iter_mut().filter(|axis| axis.is_lossy()) {
            axis.debt = self.gauges[axis.block].impulses[axis.row]
                .abs()
                .min((axis.motor.max_force + axis.friction) * state.step);
        }
    }

    /// After that, if its island has fallen asleep instead. Its joints report the solver's forces until it wakes.
    pub(super) fn fall_asleep(&mut self, state: &mut State<D>) {
        self.segment.is_linearised = false;
        self.note_reactions();
        self.credit_forces(state, state.step_start + state.whole_step - state.now);
    }

    /// Divides a bound on the length of a block's force among its rows, by where that force is expected to point
    /// over `span`. Each row may have what the others leave.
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
            let squares = wanted * wanted / wanted.length_squared().max(1.0);
            let spare = (1.0 - wanted.length_squared()).max(0.0);
            for axis in axes {
                axis.share = Some(
                    Some((spare + squares[axis.row]).sqrt()).filter(|share| share.is_finite()).unwrap_or(1.0),
                );
            }
        }
    }
}
