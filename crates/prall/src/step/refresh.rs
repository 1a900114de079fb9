//! The life of a lasting contact: found, measured anew in every step, loosened by impacts, and dropped.

use super::contact::{Contact, ContactPoint, Pair, Role};
use super::patch::{Patch, placed_parts};
use super::{Engine, Event};
use crate::body::{Flags, Material};
use crate::broad::{Relation, relation};
use crate::math::{Dimension, Each, Vector};
use crate::query::convex::Keep;
use crate::tolerance::{CONTACT_GAP, CORE, LIVELY, MOST_OVERLAPS, NEGLIGIBLE, ROUND_OFF, SLOW, TOUCH};

impl<D: Dimension> Engine<D> {
    #[inline]
    pub(super) fn list_touching(&mut self, index: u32) {
        if self.bodies[index].flags.raise(Flags::TOUCHING) {
            self.touching.push(index);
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
                if closing * self.step > -SLOW * contact.pair.size(&self.bodies) {
                    acceleration -= inward * press;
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
        if role == Role::Resting && !lasting && !self.lasts(pair) {
            let [a, b] = self.ids_in_order(pair);
            self.log.events.push(Event::Begin { time: self.now, a, b });
        }
        let contact = &mut self.contacts[index];
        (contact.role, contact.lasting) = (role, lasting || role == Role::Resting);
    }

    pub(super) fn drop_contact(&mut self, index: u32) {
        let Contact { pair, role, lasting, .. } = self.contacts[index];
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

    /// Whether a loose or muted pair goes to the solver. A pile that lost contacts to every impact in it would
    /// never stop rattling, so only a bounce worth seeing stays with the queue.
    fn rests_again(&self, contact: &Contact<D>, patch: &Patch<D>) -> bool {
        let [a, b] = patch.pair.bodies.each(|index| &self.bodies[index]);
        let struck = contact.lasting && self.now - a.last_impact.max(b.last_impact) <= self.step;
        if struck && Material::between(a, b).restitution < LIVELY {
            return true;
        }
        let fall = if struck {
            a.free_acceleration(self.gravity).length() * self.step * self.step / patch.size
        } else {
            0.0
        };
        self.approach(patch).abs() < SLOW + 2.0 * fall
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
        if patch.gap < -CORE * patch.size {
            // It may get no deeper into a wall. Among moving bodies it must be free to find a way out.
            let walled = self.bodies[patch.pair.bodies[1]].is_fixed();
            self.contacts[contact].core = if walled { -patch.gap } else { f64::INFINITY };
        }
    }

    /// Brings the listed bodies to the step's start, and measures their contacts there.
    pub(super) fn refresh_contacts(&mut self) {
        let bodies = &self.bodies;
        self.touching.retain(|&index| bodies[index].flags.has(Flags::TOUCHING));
        self.touching.sort_unstable();
        self.touching.dedup();
        for &index in &self.touching {
            self.bodies[index].take_off(self.now, self.gravity);
        }

        let mut patches = std::mem::take(&mut self.scratch.patches);
        let mut contacts = std::mem::take(&mut self.scratch.stack);
        for place in 0..self.touching.len() {
            let index = self.touching[place];
            patches.clear();
            contacts.clear();
            for link in self.bodies[index].links() {
                let contact = &self.contacts[link.contact];
                if contact.pair.bodies[0] == index && contact.is_solid() {
                    patches.push(self.measure(contact));
                    contacts.push(link.contact);
                }
            }
            // Those that go on come first, so that moving from one triangle to the next ends no contact.
            for (patch, &contact) in patches.iter().zip(&contacts).filter(|(patch, _)| patch.gap.is_finite())
            {
                let ghost = patch.is_ghost(&patches, &self.bodies);
                self.update(contact, patch, ghost);
            }
            for (_, &contact) in patches.iter().zip(&contacts).filter(|(patch, _)| !patch.gap.is_finite()) {
                self.drop_contact(contact);
            }
        }
        (self.scratch.patches, self.scratch.stack) = (patches, contacts);
    }

    /// The contact's patch, with an infinite gap if the contact is over.
    #[inline]
    fn measure(&self, contact: &Contact<D>) -> Patch<D> {
        let (pair, size) = (contact.pair, contact.pair.size(&self.bodies));
        let reach = CONTACT_GAP * size;
        // Points that turning may bring down within the step count too.
        let sway = pair.bodies.iter().map(|&index| self.bodies[index].swing() * self.step).sum::<f64>();
        let parts = placed_parts(&self.bodies, pair, self.now);
        // A rounded part rolls over an edge, and its normal must follow.
        let keeps = contact.role == Role::Resting && parts[0].radius == 0.0 && parts[1].radius == 0.0;
        let keep = keeps.then_some(Keep { normal: contact.normal, slack: reach });
        let mut patch = Patch::new(pair, &parts, size, reach + sway, keep);
        if patch.gap > reach {
            patch.gap = f64::INFINITY;
        }
        patch
    }

    #[inline]
    fn update(&mut self, index: u32, patch: &Patch<D>, ghost: bool) {
        let (role, unguarded) = (self.contacts[index].role, self.contacts[index].core == f64::INFINITY);
        let role = if ghost {
            Role::Muted
        } else if role == Role::Resting || unguarded || self.rests_again(&self.contacts[index], patch) {
            Role::Resting
        } else if patch.gap < 0.0 {
            Role::Loose
        } else {
            return self.drop_contact(index);
        };
        if role != self.contacts[index].role {
            self.set_role(index, role);
        }

        let (core, ground) = (CORE * patch.size, &self.bodies[patch.pair.bodies[1]]);
        self.log.crushes += u64::from(unguarded && patch.gap < -core && !ground.is_dynamic());
        let contact = &mut self.contacts[index];
        if !unguarded || patch.gap > -0.5 * core {
            contact.core = contact.core.min(-patch.gap).max(core);
        }
        (contact.normal, contact.gap, contact.measured) = (patch.manifold.normal, patch.gap, self.now);
        let fresh = patch.manifold.points();
        let (old, old_count) = (
            contact.points.each_ref().map(|point| (point.id, point.force)),
            usize::from(contact.point_count),
        );
        for (point, found) in contact.points.iter_mut().zip(fresh) {
            // A lone point is the same one, whichever feature it is on now.
            let same = |old: &&(u32, f64)| old.0 == found.id || (old_count, fresh.len()) == (1, 1);
            let force = old[..old_count].iter().find(same).filter(|_| !ghost).map_or(0.0, |old| old.1);
            *point = ContactPoint {
                id: found.id,
                gap: found.distance,
                position: (found.point_a + found.point_b) * 0.5,
                force,
            };
        }
        contact.point_count = fresh.len() as u8;
        if ghost {
            (contact.friction, contact.torque) = Default::default();
        }
    }
}
