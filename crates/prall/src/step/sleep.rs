//! Islands fall asleep and wake as one.

use super::Engine;
use super::island::Island;
use crate::body::Flags;
use crate::math::{Angular, Dimension, Vector};
use crate::tolerance::{NEGLIGIBLE, SLEEP_SPEED, SLEEP_SPEED_SMOOTH, SLEEP_STEPS, SLEEP_TIME};

impl<D: Dimension> Engine<D> {
    /// An island sleeps when all its bodies have been slow for a while. Both are measured against a body's
    /// fall through its own thickness, so neither units nor the step's length matter.
    pub(super) fn consider_sleep(&mut self, island: &Island, members: &[u32]) {
        let share = match (island.anchored, island.rough) {
            (false, _) => 0.0,
            (true, false) => SLEEP_SPEED_SMOOTH,
            (true, true) => SLEEP_SPEED,
        };
        let mut all_calm = true;
        for &index in members {
            let body = &mut self.bodies[index];
            if !body.is_dynamic() {
                continue;
            }
            let size = body.shape.least_thickness();
            let weight = body.free_acceleration(self.gravity).length();
            let limit = (share * (weight * size).sqrt()).max(NEGLIGIBLE * size / self.step);
            let speed = |velocity: D::Vector, spin: D::Spin| {
                velocity.length() + spin.magnitude() * f64::from(body.reach)
            };
            let slow = speed(body.path.velocity, body.spin)
                .max(speed(body.velocity_at(self.now), body.turn_at(self.now).1))
                <= limit;
            let wait = if weight > 0.0 { SLEEP_TIME * (size / weight).sqrt() } else { 0.0 };
            let calm = &mut body.support_mut().calm;
            *calm = if slow { *calm + self.step } else { 0.0 };
            all_calm &= *calm >= wait.max(SLEEP_STEPS * self.step);
        }
        for &index in members.iter().filter(|_| all_calm) {
            let body = &mut self.bodies[index];
            if body.is_dynamic() {
                (body.path.velocity, body.spin) = (D::Vector::ZERO, D::Spin::NONE);
                (body.until, body.on_course) = (f64::INFINITY, false);
                body.flags.set(Flags::CHORD | Flags::TOUCHING, false);
                body.flags.set(Flags::ASLEEP, true);
            }
        }
    }

    /// Wakes the body's island, if it sleeps. Its bodies stand still until the solver next sees them.
    #[inline]
    pub(super) fn wake(&mut self, index: u32) {
        if self.bodies[index].flags.has(Flags::ASLEEP) {
            self.wake_island(index);
        }
    }

    fn wake_island(&mut self, seed: u32) {
        let mut done = self.touching.len();
        self.rouse(seed);
        while let Some(&index) = self.touching.get(done) {
            done += 1;
            for place in 0..self.bodies[index].links().len() {
                let link = self.bodies[index].links()[place];
                if self.bodies[link.other].flags.has(Flags::ASLEEP) && self.contacts[link.contact].is_solid()
                {
                    self.rouse(link.other);
                }
            }
        }
    }

    fn rouse(&mut self, index: u32) {
        let body = &mut self.bodies[index];
        body.flags.set(Flags::ASLEEP, false);
        body.support_mut().calm = 0.0;
        body.rebase(self.now);
        body.begin_chord(self.step_end);
        self.list_touching(index);
        self.mark(index);
    }
}
