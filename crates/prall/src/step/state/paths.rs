//! Changing paths, and listing the bodies that must be predicted anew.

use super::State;
use super::contact::Role;
use crate::body::{BodyState, Flags, Mode};
use crate::math::{Angular, Dimension, Vector};
use crate::tolerance::SLOW;

/// Up to so many changes of fixed bodies in a step, it costs less to ask each body about each than to begin anew.
pub(crate) const FEW_WALLS: usize = 32;

impl<D: Dimension> State<D> {
    /// Lists the body for a new prediction.
    #[inline]
    pub fn mark(&mut self, index: u32) {
        if self.bodies[index].flags.raise(Flags::CHANGED) {
            self.changed.push(index);
            self.grid.withdraw(index);
        }
    }

    #[inline]
    pub fn mark_moving(&mut self, index: u32) {
        if !self.bodies[index].is_fixed() {
            self.mark(index);
        }
    }

    /// Begins a new segment of the same motion.
    pub fn renew(&mut self, index: u32) {
        self.bodies[index].rebase(self.now);
        self.mark(index);
        if self.bodies[index].mode == Mode::Flying {
            self.launch(index);
        }
    }

    /// For the rare passes over all of them.
    pub fn moving_bodies(&self) -> Vec<u32> {
        self.bodies.iter().filter(|(_, body)| !body.is_fixed()).map(|(index, _)| index).collect()
    }

    /// Has the next step look for what the body overlaps.
    pub fn mark_placed(&mut self, index: u32) {
        if self.bodies[index].flags.raise(Flags::PLACED) {
            self.note_replaced(index);
        }
        self.mark(index);
    }

    /// For a fixed body that is about to go from its place, or has just come to it.
    pub fn note_wall(&mut self, index: u32) {
        if !self.bodies[index].is_fixed() {
            return;
        }
        if self.changed_walls.len() < FEW_WALLS {
            self.changed_walls.push(self.bounds(index));
        } else {
            self.neighbours_lost = true;
        }
    }

    /// Tells the crowd's lists that what they know of the body is void.
    pub fn note_replaced(&mut self, index: u32) {
        if self.touching.is_empty() {
            self.neighbours_lost = true;
        } else {
            self.replaced.push(index);
        }
    }

    /// Makes a moving body's path ready to be changed now.
    #[inline]
    pub fn interrupt(&mut self, index: u32) {
        self.wake(index);
        self.bodies[index].take_off(self.now, self.gravity);
        self.mark(index);
    }

    /// As [`Self::interrupt`], for a sudden change of motion, which its lively resting pairs answer like an impact.
    #[inline]
    pub fn disturb(&mut self, index: u32) {
        self.interrupt(index);
        for place in 0..self.bodies[index].links().len() {
            let link = self.bodies[index].links()[place];
            if self.contacts[link.contact].is_solid() {
                self.wake(link.other);
            }
        }
        self.wake_joined(index);
        self.loosen(index);
    }

    /// After a change that concerns every dynamic body.
    pub fn interrupt_all(&mut self) {
        for index in self.moving_bodies() {
            self.interrupt(index);
        }
    }

    /// Has every moving body predicted anew, on the path that it has.
    pub fn mark_all(&mut self) {
        self.neighbours_lost = true;
        for index in 0..self.bodies.slots().len() as u32 {
            if self.bodies[index].flags.has(Flags::PRESENT) {
                self.mark_moving(index);
            }
        }
    }

    /// Begins free flight, for a body that was just rebased. What it rests on carries its weight until the
    /// solver takes over at the next step. A link keeps the path that its mechanism has given it.
    #[inline]
    pub fn launch(&mut self, index: u32) {
        if self.bodies[index].is_linked() {
            return;
        }
        self.bodies[index].launch(self.gravity, self.step);
        let body = &self.bodies[index];
        if body.links().is_empty() || !body.is_dynamic() {
            return;
        }
        let mut acceleration = body.path.acceleration;
        for link in body.links() {
            let (contact, other) = (&self.contacts[link.contact], &self.bodies[link.other]);
            let inward = if contact.pair.bodies[0] == index { contact.normal } else { -contact.normal };
            let press = (acceleration - other.path.acceleration).dot(inward);
            if contact.role == Role::Resting && press > 0.0 {
                let closing = (body.path.velocity - other.velocity_at(self.now)).dot(inward);
                if closing * self.step > -SLOW * contact.size {
                    // What rises must be down again by the step's end, or it would gain the height for nothing.
                    let fall = if closing < 0.0 { -2.0 * closing / (self.step_end - self.now) } else { 0.0 };
                    acceleration -= inward * (press - fall).max(0.0);
                }
            }
        }
        self.bodies[index].path.acceleration = body.lock().free(acceleration);
    }
}

/// Whether it is a fixed body, or a kinematic one that stands still.
pub(crate) fn is_parked<D: Dimension>(body: &BodyState<D>) -> bool {
    !body.is_dynamic() && body.path.velocity == D::Vector::ZERO && body.spin == D::Spin::NONE
}
