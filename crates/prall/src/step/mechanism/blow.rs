//! A mechanism's part in an impact: how its links answer an impulse on one of them.
//!
//! Locked rows and limits that are reached pass the impulse on. So do motors and friction, with what they would
//! have given in the rest of the step; the step then has that much less. A strong motor thus makes a flipper solid.

use super::assembly::Mechanism;
use super::law::Piece;
use crate::math::{Dimension, Twist, Vector};
use crate::step::state::State;
use crate::tolerance::SEGMENT_ANGLE;

/// An impulse and an angular impulse on the link at a place.
pub(in crate::step) type Push<D> = (usize, Twist<D>);

impl<D: Dimension> Mechanism<D> {
    /// Makes the system ready for a blow. The links are at the present.
    pub fn brace(&mut self, state: &State<D>) {
        self.segment.is_linearised = false;
        self.linearise();
        self.share_bounds(state.step);
        self.set_instant_laws(state.step_end - state.now, false);
        self.system.solve();
    }

    /// The velocity that a link has before the blow.
    pub fn velocity_before(&self, place: usize) -> Twist<D> {
        self.links[place].velocity
    }

    /// The velocity that it has after the last [try](Self::try_blow).
    pub fn velocity_after(&self, place: usize) -> Twist<D> {
        self.links[place].velocity + self.system.changes[place]
    }

    /// Finds the motion after these pushes, with limits, motors and friction holding or yielding as they last did.
    /// Says whether that is right for them.
    pub fn try_blow(&mut self, pushes: impl Iterator<Item = Push<D>>) -> bool {
        self.system.changes.fill(Twist::default());
        self.system.blocks.iter_mut().for_each(|block| block.impulses = D::Vector::ZERO);
        for (place, push) in pushes {
            self.system.changes[place] =
                self.system.changes[place] + self.system.mobiles[place].response(push);
        }
        self.system.solve_linearly() == 0
    }

    /// The kinetic energy before the last try and after it. The first counts in what motors could give in a step.
    pub fn energies(&self) -> [f64; 2] {
        let motors: f64 = self.axes.iter().map(|axis| axis.motor.max_force * axis.motor.speed.abs()).sum();
        let after =
            (0..self.bodies.len()).map(|place| self.links[place].energy_of(self.velocity_after(place)));
        [self.kinetic_energy() + motors * self.segment.step, after.sum()]
    }

    /// Lets them hold or yield as the last try demands.
    pub fn adapt(&mut self) {
        self.system.solve();
    }

    /// Takes all of them to yield. An impulse that is found so is too weak if anything, and cannot add energy.
    pub fn yield_everywhere(&mut self) {
        self.system
            .freedoms
            .iter_mut()
            .for_each(|freedom| freedom.piece = Piece::Sloped { push: 0.0, slope: 0.0 });
    }

    /// What these pushes alone add to the velocity of every link.
    pub fn response(&mut self, pushes: impl Iterator<Item = Push<D>>) -> &[Twist<D>] {
        self.wrenches.fill(Twist::default());
        for (place, push) in pushes {
            self.wrenches[place] = self.wrenches[place] + self.system.mobiles[place].response(push);
        }
        self.system.respond(&mut self.wrenches);
        &self.wrenches
    }

    /// Makes the last try come true.
    pub fn take_blow(&mut self, state: &mut State<D>) {
        self.apply_changes();
        self.credit_impulses(state);
        for (axis, freedom) in self.axes.iter_mut().zip(&self.system.freedoms) {
            let impulse = self.system.blocks[axis.block].impulses[axis.row].abs();
            axis.debt += impulse.min(freedom.law.motor + freedom.law.friction);
        }
    }

    /// Replaces a link's velocity. The next plan makes the others follow.
    pub fn set_velocity(&mut self, place: usize, velocity: Twist<D>) {
        self.links[place].velocity = velocity;
    }

    /// Moves the links as these pushes would, for the rest of the segment, and leaves their velocities alone.
    pub fn nudge(&mut self, pushes: impl Iterator<Item = Push<D>>) {
        self.response(pushes);
        self.segment.nudges += 1;
        self.links
            .iter_mut()
            .zip(&self.wrenches)
            .for_each(|(link, change)| link.nudge = link.nudge + *change);
    }

    /// How often that has happened in this segment.
    pub fn nudges(&self) -> u32 {
        self.segment.nudges
    }

    /// How fast the cores were closing at its first nudge of the step. If there was none, that is the present `speed`.
    pub fn first_approach(&mut self, speed: f64) -> f64 {
        *self.segment.first_approach.get_or_insert(speed)
    }

    /// About how long a segment lasts at its present rate of turning.
    pub fn usual_span(&self) -> f64 {
        SEGMENT_ANGLE / self.swing_rate(|link| link.velocity)
    }

    /// Has motors and friction give nothing more in this step. Says whether any of them was holding.
    pub fn exhaust_drives(&mut self, state: &State<D>) -> bool {
        let mut any = false;
        for (axis, freedom) in self.axes.iter_mut().zip(&self.system.freedoms) {
            if freedom.law.motor + freedom.law.friction > 0.0 && matches!(freedom.piece, Piece::Pinned(_)) {
                (axis.debt, any) = (2.0 * (axis.motor.max_force + axis.friction) * state.step, true);
            }
        }
        any
    }
}
