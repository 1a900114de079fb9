//! The life of a lasting contact: found, given a role, loosened by impacts, and dropped.

use super::contact::{Contact, Pair, Role};
use super::patch::Patch;
use super::{Engine, Event};
use crate::body::Flags;
use crate::broad::{Relation, relation};
use crate::math::{Dimension, Each, Vector};
use crate::tolerance::{CONTACT_GAP, CORE, MOST_OVERLAPS, NEGLIGIBLE, ROUND_OFF, SEAM, SLOW, TOUCH};

impl<D: Dimension> Engine<D> {
    #[inline]
    pub(super) fn list_touching(&mut self, index: u32) {
        if self.bodies[index].flags.raise(Flags::TOUCHING) {
            self.touching.push(index);
            self.exclusions.unsettle(index);
        }
    }

    /// Begins free flight, for a body that was just rebased. What it rests on carries its weight until the
    /// solver takes over at the next step.
    #[inline]
    pub(super) fn launch(&mut self, index: u32) {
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
        self.bodies[index].path.acceleration = acceleration;
    }

    /// Makes the body's resting pairs ordinary ones, for the rest of the step at least.
    #[inline]
    pub(super) fn loosen(&mut self, index: u32) {
        for link in self.bodies[index].links() {
            let contact = &mut self.contacts[link.contact];
            if contact.is_guarded() && contact.core.is_finite() {
                contact.role = Role::Loose;
            }
        }
    }

    fn lasts(&self, pair: Pair) -> bool {
        self.contacts
            .between(&self.bodies[pair.bodies[0]], pair.bodies[1])
            .any(|(_, contact)| contact.lasting)
    }

    fn ids_in_order(&self, Pair { bodies: [a, b], .. }: Pair) -> [crate::BodyId; 2] {
        [a.min(b), a.max(b)].each(|index| self.bodies.id(index))
    }

    pub(super) fn set_role(&mut self, index: u32, role: Role) {
        let Contact { pair, lasting, .. } = self.contacts[index];
        pair.bodies.into_iter().for_each(|body| self.end_leeway(body));
        if role == Role::Resting && !lasting && !self.lasts(pair) {
            let [a, b] = self.ids_in_order(pair);
            self.log.events.push(Event::Begin { time: self.now, a, b });
        }
        let contact = &mut self.contacts[index];
        (contact.role, contact.lasting) = (role, lasting || role == Role::Resting);
    }

    pub(super) fn drop_contact(&mut self, index: u32) {
        let Contact { pair, role, lasting, .. } = self.contacts[index];
        pair.bodies.into_iter().for_each(|body| self.end_leeway(body));
        self.contacts.remove(&mut self.bodies, index);
        if role == Role::Sensing {
            let [sensor, body] = self.sensor_first(pair);
            self.log.events.push(Event::Exit { time: self.now, sensor, body });
        } else if lasting && !self.lasts(pair) {
            let [a, b] = self.ids_in_order(pair);
            self.log.events.push(Event::End { time: self.now, a, b });
        }
    }

    /// The greatest closing speed of the patch's points, in sizes per step.
    pub(super) fn approach(&self, patch: &Patch<D>) -> f64 {
        let bodies = patch.pair.bodies.each(|index| &self.bodies[index]);
        let motions = bodies
            .each(|body| (body.velocity_at(self.now), body.turn_at(self.now).1, body.centre_at(self.now)));
        let near = patch.manifold.points().iter().filter(|point| point.distance <= CONTACT_GAP * patch.size);
        near.fold(f64::NEG_INFINITY, |most, point| {
            let [a, b] =
                motions.each(|(velocity, spin, pivot)| velocity + D::swing(spin, point.point_b - pivot));
            most.max((a - b).dot(patch.manifold.normal) * self.step / patch.size)
        })
    }

    /// Finds what a body that the user has put somewhere touches or overlaps. `others` are its candidates.
    pub(super) fn discover(&mut self, index: u32, others: &[u32]) {
        let mut patches = std::mem::take(&mut self.scratch.patches);
        for &other in others {
            let [body, neighbour] = [index, other].each(|index| &self.bodies[index]);
            let relation = relation(&self.bodies, index, other);
            let flagged = (body.flags | neighbour.flags).has(Flags::EXCLUDED)
                && !(body.is_fixed() || neighbour.is_fixed());
            if relation == Relation::Ignore || (flagged && self.excludes(index, other)) {
                continue;
            }
            // Thousands of bodies in one spot would make millions of contacts.
            if body.links().len().min(neighbour.links().len()) >= MOST_OVERLAPS {
                self.log.squeezes += 1;
                continue;
            }
            let whole = Pair::new(&self.bodies, [index, other], [0; 2]).whole();
            let touch = TOUCH * whole.size(&self.bodies) + 4.0 * ROUND_OFF * body.path.position.length();
            patches.clear();
            self.patches_between([index, other], touch, &mut patches);
            patches.sort_unstable_by_key(|patch| patch.pair.parts);
            if relation == Relation::Sense {
                if patches.iter().any(|patch| patch.gap < 0.0) {
                    self.enter(whole);
                }
                continue;
            }
            for patch in &patches {
                let lies_still = self.approach(patch).abs() < NEGLIGIBLE;
                if self.contacts.find(&self.bodies, patch.pair).is_none()
                    && (patch.gap < -touch || lies_still)
                {
                    self.start_in_touch(patch);
                }
            }
        }
        self.scratch.patches = patches;
    }

    fn start_in_touch(&mut self, patch: &Patch<D>) {
        if self.passes_one_way(patch, D::Vector::ZERO) {
            return self.let_pass(patch.pair);
        }
        let contact = self.record(patch, Role::Loose);
        for index in patch.pair.bodies {
            if patch.gap < -SEAM * patch.size && self.bodies[index].is_dynamic() {
                self.bodies[index].support_mut().credit = f64::INFINITY;
            }
        }
        if patch.gap < -CORE * patch.size {
            // It may get no deeper into a wall. Among moving bodies it must be free to find a way out.
            let walled = self.bodies[patch.pair.bodies[1]].is_fixed();
            self.contacts[contact].core = if walled { -patch.gap } else { f64::INFINITY };
        }
    }
}
