//! The user's changes. Each takes effect on the body at once, and on the queue when the next step begins.

use std::sync::Arc;

use super::Engine;
use crate::body::{Body, Flags};
use crate::broad::BodyIndex;
use crate::error::Error;
use crate::math::{Angular, Dimension, Inertia, Pose, Rotation, Vector};

impl<D: Dimension> Engine<D> {
    pub fn add(&mut self, body: Body<D>) -> Result<u32, Error> {
        let index = self.bodies.add(body)?;
        self.grid.admit(index);
        self.calendar.admit(index);
        self.exclusions.admit(index);
        self.locate(index);
        self.mark_placed(index);
        Ok(index)
    }

    /// Has the next step look for what the body overlaps.
    pub(super) fn mark_placed(&mut self, index: u32) {
        self.bodies[index].flags.set(Flags::PLACED, true);
        self.mark(index);
    }

    /// It may be called within a step.
    pub fn remove(&mut self, index: u32) {
        self.cut_contacts(index, true);
        self.grid.remove(index);
        self.grid.withdraw(index);
        self.calendar.cancel(index);
        self.bodies.remove(index);
    }

    /// Drops the body's solid contacts, or all of them, and wakes what rested on it.
    pub(super) fn cut_contacts(&mut self, index: u32, all: bool) {
        let mut doomed = std::mem::take(&mut self.scratch.stack);
        doomed.clear();
        doomed.extend(self.bodies[index].links().iter().map(|link| link.contact));
        if self.bodies[index].is_fixed() && !self.contacts.is_empty() {
            let on_it =
                self.contacts.iter(&self.bodies).filter(|(_, contact)| contact.pair.bodies[1] == index);
            doomed.extend(on_it.map(|(contact, _)| contact));
        }
        for &contact in &doomed {
            let (pair, solid) = (self.contacts[contact].pair, self.contacts[contact].is_solid());
            if solid {
                pair.bodies.into_iter().for_each(|body| self.wake(body));
            }
            if solid || all {
                self.drop_contact(contact);
            }
        }
        self.scratch.stack = doomed;
    }

    /// Makes a moving body's path ready to be changed now.
    #[inline]
    pub(super) fn interrupt(&mut self, index: u32) {
        self.wake(index);
        self.bodies[index].take_off(self.now, self.gravity);
        self.mark(index);
    }

    /// As [`Self::interrupt`], for a sudden change of motion, which its resting pairs answer like an impact.
    #[inline]
    pub fn disturb(&mut self, index: u32) {
        self.interrupt(index);
        for place in 0..self.bodies[index].links().len() {
            let link = self.bodies[index].links()[place];
            if self.contacts[link.contact].is_solid() {
                self.wake(link.other);
            }
        }
        self.loosen(index);
    }

    pub fn teleport(&mut self, index: u32, pose: &Pose<D>) {
        let (velocity, spin) = (self.bodies[index].velocity(), self.bodies[index].spin());
        self.cut_contacts(index, false);
        self.interrupt(index);
        self.bodies[index].place(pose);
        self.bodies[index].set_motion(velocity, spin);
        self.locate(index);
        self.mark_placed(index);
    }

    /// After a change of what the body meets.
    pub fn refilter(&mut self, index: u32) {
        let ignored = |engine: &Self| {
            let mut contacts = engine.contacts.iter(&engine.bodies);
            contacts.any(|(_, contact)| {
                let [a, b] = contact.pair.bodies;
                (a == index || b == index)
                    && crate::broad::relation(&engine.bodies, a, b) == crate::broad::Relation::Ignore
            })
        };
        let has_contacts = !self.bodies[index].links().is_empty()
            || (self.bodies[index].is_fixed() && !self.contacts.is_empty());
        if has_contacts && ignored(self) {
            self.cut_contacts(index, true);
        }
        self.interrupt(index);
        self.mark_placed(index);
    }

    /// Lists the body as having a force, a torque or a goal for the coming step.
    pub fn drive(&mut self, index: u32) {
        self.interrupt(index);
        if self.bodies[index].flags.raise(Flags::DRIVEN) {
            self.driven.push(index);
        }
    }

    /// After a change that concerns every dynamic body.
    pub fn interrupt_all(&mut self) {
        for index in self.moving_bodies() {
            self.interrupt(index);
        }
    }

    /// Has every moving body predicted anew, on the path that it has.
    pub fn mark_all(&mut self) {
        for index in 0..self.bodies.slots().len() as u32 {
            if self.bodies[index].flags.has(Flags::PRESENT) {
                self.mark_moving(index);
                self.end_leeway(index);
            }
        }
    }

    pub(super) fn take_up_edits(&mut self) {
        self.begin_drives();
        let (mut any_placed, mut walls_changed) = (false, false);
        for place in 0..self.changed.len() {
            let index = self.changed[place];
            let body = &mut self.bodies[index];
            if !body.flags.has(Flags::CHANGED) {
                continue;
            }
            any_placed |= body.flags.has(Flags::PLACED);
            if body.is_fixed() {
                walls_changed = true;
                continue;
            }
            // A body that was only marked keeps the path that it has.
            if !body.flags.has(Flags::CHORD | Flags::ASLEEP) && body.path.time == self.now {
                body.launch(self.gravity, self.step);
            }
            if body.flags.has(Flags::PLACED) && !body.flags.has(Flags::SIDELINED) {
                self.grid.place(index, body, self.now);
            }
        }
        if walls_changed {
            self.index_walls();
        }
        let regridded = self.grid.review(&self.bodies, &mut self.scratch.candidates);
        if any_placed {
            self.discover_placed();
        }
        if std::mem::take(&mut self.queue_lost) || walls_changed || regridded {
            self.mark_all();
        }
    }

    pub fn index_walls(&mut self) {
        let walls = self.bodies.iter().filter(|(_, body)| body.is_fixed()).map(|(index, _)| index);
        self.fixed = Arc::new(BodyIndex::build(&self.bodies, walls));
        self.grid.forget_walls();
    }

    fn discover_placed(&mut self) {
        let mut found = std::mem::take(&mut self.scratch.candidates);
        let mut others = std::mem::take(&mut self.scratch.stack);
        self.changed.sort_unstable();
        for place in 0..self.changed.len() {
            let index = self.changed[place];
            let body = &self.bodies[index];
            if !body.flags.has(Flags::PLACED) {
                continue;
            }
            let (bounds, fixed) =
                (self.bounds(index).grown(1e-6 * f64::from(body.reach).min(f64::MAX)), body.is_fixed());
            let near = if fixed {
                self.grid.near(&bounds, &mut found)
            } else {
                self.grid.neighbours(index, &mut found)
            };
            let touches = |other: u32| {
                let other = &self.bodies[other];
                bounds.overlaps(&crate::math::Aabb::around(other.centre(), f64::from(other.reach)))
            };
            others.clear();
            others.extend(near.iter().filter(|&&other| other != index && touches(other)));
            if !fixed {
                self.fixed.for_each_in(&self.bodies, &bounds, |other| others.push(other));
            }
            // Of two placed bodies, the later looks.
            others.retain(|&other| !self.bodies[other].flags.has(Flags::PLACED));
            others.sort_unstable();
            self.bodies[index].flags.set(Flags::PLACED, false);
            self.discover(index, &others);
        }
        (self.scratch.candidates, self.scratch.stack) = (found, others);
    }

    pub(super) fn begin_drives(&mut self) {
        self.driven.retain(|&index| self.bodies[index].flags.has(Flags::DRIVEN));
        self.driven.sort_unstable();
        self.driven.dedup();
        for place in 0..self.driven.len() {
            let index = self.driven[place];
            let body = &mut self.bodies[index];
            let support = body.support_mut();
            let (torque, goal) = (support.torque, support.goal);
            body.spin += body.inverse_inertia(body.rotation).times(torque * self.step);
            if let Some(goal) = goal {
                body.path.velocity = (goal.position - body.path.position) / self.step;
                let turned = goal.rotation != body.rotation;
                let turn = if turned {
                    goal.rotation.after(body.rotation.inverse()).to_turn()
                } else {
                    D::Spin::NONE
                };
                body.spin = turn * (1.0 / self.step);
                if !self.discrete.is_chosen() {
                    let ends = [body.path.position, goal.position];
                    body.support_mut().route.schedule(ends, self.now, self.step);
                }
                self.disturb(index);
            }
        }
    }

    pub(super) fn end_drives(&mut self) {
        for place in 0..self.driven.len() {
            let index = self.driven[place];
            if !self.bodies[index].flags.has(Flags::DRIVEN) {
                continue;
            }
            self.interrupt(index);
            let body = &mut self.bodies[index];
            body.flags.set(Flags::DRIVEN, false);
            let support = body.support_mut();
            (support.force, support.torque) = (D::Vector::ZERO, D::Spin::NONE);
            support.route.clear();
            if let Some(goal) = support.goal.take() {
                body.place(&goal);
                body.set_motion(D::Vector::ZERO, D::Spin::NONE);
            }
        }
        self.driven.clear();
    }
}
