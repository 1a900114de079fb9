//! Measuring the lasting contacts at each step's start.

use std::sync::{Mutex, PoisonError};

use super::Engine;
use super::contact::{Contact, ContactPoint, Role};
use super::patch::{Patch, has_seams, placed_parts};
use crate::body::{Flags, Material};
use crate::math::{Dimension, Each, Vector};
use crate::parallel::Team;
use crate::query::convex::{Keep, face_normal};
use crate::tolerance::{CONTACT_GAP, CORE, LIVELY, LYING_FLAT, SLOW, STEP_GRAIN, TEAM_BODIES};

#[derive(Debug, Default)]
pub(super) struct Workspace<D: Dimension> {
    subjects: Vec<u32>,
    contacts: Vec<u32>,
    patches: Vec<Patch<D>>,
}

impl<D: Dimension> Engine<D> {
    /// Brings the listed bodies to the step's start, and measures their contacts there.
    pub(super) fn refresh_contacts(&mut self, team: Team) {
        let bodies = &self.bodies;
        self.touching.retain(|&index| bodies[index].flags.has(Flags::TOUCHING));
        self.touching.sort_unstable();
        self.touching.dedup();

        let mut work = std::mem::take(&mut self.scratch.refresh);
        self.carry_contacts(team, &mut work.subjects);
        let (now, gravity) = (self.now, self.gravity);
        team.for_listed(self.bodies.slots_mut(), &self.touching, STEP_GRAIN, |_, body| {
            if !body.on_course {
                body.support_mut().leeway = 0.0;
            }
            body.take_off(now, gravity);
        });
        self.measure_anew(team, &mut work);
        self.scratch.refresh = work;
    }

    /// Carries over what contacts it can, and lists the subjects of the others.
    fn carry_contacts(&mut self, team: Team, subjects: &mut Vec<u32>) {
        let Self { bodies, contacts, touching, now, .. } = self;
        subjects.clear();
        // In a world that is mostly awake, the order of the contacts' memory is the faster one.
        if touching.len() >= TEAM_BODIES && 8 * touching.len() >= contacts.slots_mut().len() {
            let left = Mutex::new(&mut *subjects);
            team.split(contacts.slots_mut(), STEP_GRAIN, |_, contacts| {
                for contact in contacts.iter_mut().filter(|contact| contact.is_solid()) {
                    let subject = contact.pair.bodies[0];
                    if bodies[subject].flags.has(Flags::TOUCHING) && !contact.carry_over(bodies, *now) {
                        left.lock().unwrap_or_else(PoisonError::into_inner).push(subject);
                    }
                }
            });
            subjects.sort_unstable();
        } else {
            for &index in touching.iter() {
                for link in bodies[index].links() {
                    let contact = &mut contacts[link.contact];
                    if contact.pair.bodies[0] == index
                        && contact.is_solid()
                        && !contact.carry_over(bodies, *now)
                    {
                        subjects.push(index);
                    }
                }
            }
        }
        subjects.dedup();
    }

    /// Measures the subjects' contacts that were not carried over, and those that may hide a seam from them.
    fn measure_anew(&mut self, team: Team, Workspace { subjects, contacts, patches }: &mut Workspace<D>) {
        contacts.clear();
        for &index in subjects.iter() {
            let due = self.bodies[index].links().iter().filter(|link| {
                let contact = &self.contacts[link.contact];
                let own = contact.pair.bodies[0] == index && contact.is_solid();
                own && (contact.drift == f64::INFINITY || has_seams(&self.bodies[link.other]))
            });
            contacts.extend(due.map(|link| link.contact));
        }
        if patches.len() < contacts.len() {
            patches.resize(contacts.len(), Patch::default());
        }
        let patches = &mut patches[..contacts.len()];
        team.split(patches, STEP_GRAIN / 8, |first, patches| {
            for (patch, &contact) in patches.iter_mut().zip(&contacts[first..]) {
                *patch = self.measure(&self.contacts[contact]);
            }
        });

        let mut done = 0;
        for patches in patches.chunk_by(|a, b| a.pair.bodies[0] == b.pair.bodies[0]) {
            let own = || patches.iter().zip(&contacts[done..]);
            // Those that go on come first, so that moving from one triangle to the next ends no contact.
            for (patch, &contact) in own().filter(|(patch, _)| patch.gap.is_finite()) {
                let ghost = patch.is_ghost(patches, &self.bodies);
                self.update(contact, patch, ghost);
            }
            for (_, &contact) in own().filter(|(patch, _)| !patch.gap.is_finite()) {
                self.drop_contact(contact);
            }
            done += patches.len();
        }
    }

    /// The contact's patch, with an infinite gap if the contact is over.
    #[inline]
    fn measure(&self, contact: &Contact<D>) -> Patch<D> {
        let (pair, size) = (contact.pair, contact.size);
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
        } else if patch.manifold.points().len() > 1 && has_seams(&self.bodies[pair.bodies[1]]) {
            // A tile's end under a sagging side has that side's normal, and would be a slope to it.
            let normal = patch.manifold.normal;
            let face = face_normal(&parts[1].core, -normal).filter(|face| -face.dot(normal) > LYING_FLAT);
            patch.manifold.normal = face.map_or(normal, |face| -face);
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
        let (contact, pivot) =
            (&mut self.contacts[index], self.bodies[patch.pair.bodies[0]].centre_at(self.now));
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
                arm: (found.point_a + found.point_b) * 0.5 - pivot,
                force,
            };
        }
        (contact.point_count, contact.drift) = (fresh.len() as u8, 0.0);
        if ghost {
            (contact.friction, contact.torque) = Default::default();
        }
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
}
