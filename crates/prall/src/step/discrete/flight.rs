//! Paths that last a whole step, so that a body can be looked at anywhere in it.

use crate::body::{BodyState, Flags};
use crate::math::{Angular, Dimension, Rotation, Vector};
use crate::query::path::Path;
use crate::query::tumble::tumble;
use crate::step::Engine;
use crate::tolerance::{SEGMENTS_PER_STEP, TUMBLE_ANGLE};

impl<D: Dimension> Engine<D> {
    /// Whether the slot holds a body that moves.
    #[inline]
    pub(super) fn is_astir(&self, index: u32) -> bool {
        let body = &self.bodies[index];
        body.flags.has(Flags::PRESENT) && !body.is_fixed() && !body.flags.has(Flags::ASLEEP)
    }

    #[inline]
    pub(super) fn slot_numbers(&self) -> std::ops::Range<u32> {
        0..self.bodies.slots().len() as u32
    }

    /// Begins the step's free flight, unless the solver has given the body a chord.
    #[inline]
    pub(super) fn begin_flight(&mut self, index: u32) {
        let body = &mut self.bodies[index];
        if body.flags.has(Flags::CHORD) {
            return;
        }
        body.rebase(self.now);
        if body.turns() && body.spin.magnitude() * self.step > TUMBLE_ANGLE && body.wobbles() {
            wander(body, self.step);
        }
        self.relaunch(index);
    }

    /// Makes one segment of the rest of the step, for a body that was just rebased.
    #[inline]
    pub(super) fn relaunch(&mut self, index: u32) {
        let body = &mut self.bodies[index];
        let span = self.step_end - body.path.time;
        body.launch(self.gravity, self.step);
        let decay = body.options().damping * span;
        if decay > 0.0 && body.is_dynamic() {
            // The constant acceleration that gives the exact velocity at the step's end.
            let at_first = body.free_acceleration(self.gravity) - body.path.velocity * body.options().damping;
            body.path.acceleration = at_first * (-libm::expm1(-decay) / decay);
        }
        if body.flags.has(Flags::TUMBLING) && body.spin.magnitude() * self.step > TUMBLE_ANGLE {
            body.flags.set(Flags::TUMBLING, false);
        }
        body.until = self.step_end;
    }

    /// Settles that the body really follows its path up to `time`, through whatever portals are on the way.
    #[inline]
    pub(super) fn fly_to(&mut self, index: u32, time: f64) {
        let path = self.bodies[index].path;
        if time > path.time {
            self.follow_portals(index, &path, time);
            self.bodies[index].rebase(time);
        }
    }

    /// Ends the body's step now: it keeps its velocity for the next one, and moves only by `drift` until then.
    pub(super) fn end_flight(&mut self, index: u32, drift: D::Vector) {
        let body = &mut self.bodies[index];
        body.take_off(self.now, self.gravity);
        let wait = Path { velocity: drift, acceleration: D::Vector::ZERO, ..body.path };
        (body.path.time, body.path.position) = (self.step_end, wait.at(self.step_end).position);
        self.follow_portals(index, &wait, self.step_end);
    }

    /// Takes every body to the step's end.
    pub(super) fn land_all(&mut self) {
        self.now = self.step_end;
        for index in self.slot_numbers() {
            if self.is_astir(index) {
                self.fly_to(index, self.now);
                if !self.bodies[index].links().is_empty() {
                    self.drop_parted(index);
                }
            }
        }
    }
}

/// A body that tumbles too fast for one segment turns steadily instead. The wandering of its spin within it
/// comes whole at the step's start, which keeps its energy.
fn wander<D: Dimension>(body: &mut BodyState<D>, step: f64) {
    let pieces = (body.spin.magnitude() * step / TUMBLE_ANGLE).ceil().min(SEGMENTS_PER_STEP);
    let (rotation, spin) = (0..pieces as u32).fold((body.rotation, body.spin), |(rotation, spin), _| {
        tumble(&body.shape, rotation, spin, (step / pieces).min(TUMBLE_ANGLE / spin.magnitude()))
    });
    body.spin = body.rotation.after(rotation.inverse()).rotate_spin(spin);
}
