//! Measuring the persistent contacts at each step's start.

use std::sync::{Mutex, PoisonError};

use super::Resting;
use crate::body::{Flags, Material};
use crate::math::{Dimension, Each, Vector};
use crate::parallel::Team;
use crate::query::convex::{Keep, face_normal};
use crate::step::state::{Contact, ContactPoint, PairManifold, Role, State, has_seams, placed_parts};
use crate::tolerance::{CONTACT_GAP, CORE, LIVELY, LYING_FLAT, SLOW, STEP_GRAIN, TEAM_BODIES};

#[derive(Debug, Default)]
pub(super) struct Workspace<D: Dimension> {
    subjects: Vec<u32>,
    contacts: Vec<u32>,
    manifolds: Vec<PairManifold<D>>,
}

impl<D: Dimension> Resting<D> {
    /// Brings the listed bodies to the step's start, and measures their contacts there.
    pub fn refresh_contacts(&mut self, state: &mut State<D>, team: Team) {
        let bodies = &state.bodies;
        state.touching.retain(|&index| bodies[index].flags.has(Flags::TOUCHING));
        state.touching.sort_unstable();
        state.touching.dedup();

        let mut work = std::mem::take(&mut self.refresh);
        carry_contacts(state, team, &mut work.subjects);
        let (now, gravity) = (state.now, state.gravity);
        team.for_listed(state.bodies.slots_mut(), &state.touching, STEP_GRAIN, |_, body| {
            if !body.on_course() {
                body.support_mut().safety_distance = 0.0;
            }
            body.take_off(now, gravity);
        });
        measure_anew(state, team, &mut work);
        self.refresh = work;
    }
}

/// Carries over what contacts it can, and lists the subjects of the others.
fn carry_contacts<D: Dimension>(state: &mut State<D>, team: Team, subjects: &mut Vec<u32>) {
    let (bodies, contacts, touching, now) = (&state.bodies, &mut state.contacts, &state.touching, state.now);
    subjects.clear();
    // In a world that is mostly awake, the order of the contacts' memory is the faster one.
    if touching.len() >= TEAM_BODIES && 8 * touching.len() >= contacts.slots_mut().len() {
        let left = Mutex::new(&mut *subjects);
        team.split(contacts.slots_mut(), STEP_GRAIN, |_, contacts| {
            for contact in contacts.iter_mut().filter(|contact| contact.is_solid()) {
                let subject = contact.pair.bodies[0];
                if bodies[subject].flags.has(Flags::TOUCHING) && !contact.carry_over(bodies, now) {
                    left.lock().unwrap_or_else(PoisonError::into_inner).push(subject);
                }
            }
        });
        subjects.sort_unstable();
    } else {
        for &index in touching.iter() {
            for link in bodies[index].links() {
                let contact = &mut contacts[link.contact];
                if contact.pair.bodies[0] == index && contact.is_solid() && !contact.carry_over(bodies, now) {
                    subjects.push(index);
                }
            }
        }
    }
    subjects.dedup();
}

/// Measures the subjects' contacts that were not carried over, and those that may hide a seam from them.
fn measure_anew<D: Dimension>(
    state: &mut State<D>,
    team: Team,
    Workspace { subjects, contacts, manifolds }: &mut Workspace<D>,
) {
    contacts.clear();
    for &index in subjects.iter() {
        let due = state.bodies[index].links().iter().filter(|link| {
            let contact = &state.contacts[link.contact];
            let own = contact.pair.bodies[0] == index && contact.is_solid();
            own && (contact.drift.is_none() || has_seams(&state.bodies[link.other]))
        });
        contacts.extend(due.map(|link| link.contact));
    }
    if manifolds.len() < contacts.len() {
        manifolds.resize(contacts.len(), PairManifold::default());
    }
    let manifolds = &mut manifolds[..contacts.len()];
    team.split(manifolds, STEP_GRAIN / 8, |first, manifolds| {
        for (manifold, &contact) in manifolds.iter_mut().zip(&contacts[first..]) {
            *manifold = measure(state, &state.contacts[contact]);
        }
    });

    let mut done = 0;
    for manifolds in manifolds.chunk_by(|a, b| a.pair.bodies[0] == b.pair.bodies[0]) {
        let own = || manifolds.iter().zip(&contacts[done..]);
        // Those that go on come first, so that moving from one triangle to the next ends no contact.
        for (manifold, &contact) in own().filter(|(manifold, _)| manifold.gap.is_finite()) {
            let ghost = manifold.is_ghost(manifolds, &state.bodies);
            update(state, contact, manifold, ghost);
        }
        for (_, &contact) in own().filter(|(manifold, _)| !manifold.gap.is_finite()) {
            state.drop_contact(contact);
        }
        done += manifolds.len();
    }
}

/// The contact's manifold, with an infinite gap if the contact is over.
#[inline]
fn measure<D: Dimension>(state: &State<D>, contact: &Contact<D>) -> PairManifold<D> {
    let (pair, size) = (contact.pair, contact.size);
    let reach = CONTACT_GAP * size;
    // Points that turning may bring down within the step count too.
    let sway = pair.bodies.iter().map(|&index| state.bodies[index].swing() * state.step).sum::<f64>();
    let parts = placed_parts(&state.bodies, pair, state.now);
    // A rounded part rolls over an edge, and its normal must follow.
    let keeps = contact.role == Role::Resting && parts[0].radius == 0.0 && parts[1].radius == 0.0;
    let keep = keeps.then_some(Keep { normal: contact.normal, slack: reach });
    let mut manifold = PairManifold::new(pair, &parts, size, reach + sway, keep);
    if manifold.gap > reach {
        manifold.gap = f64::INFINITY;
    } else if manifold.points().len() > 1 && has_seams(&state.bodies[pair.bodies[1]]) {
        // A tile's end under a sagging side has that side's normal, and would be a slope to it.
        let normal = manifold.normal;
        let face = face_normal(&parts[1].core, -normal).filter(|face| -face.dot(normal) > LYING_FLAT);
        manifold.geometry.normal = face.map_or(normal, |face| -face);
    }
    manifold
}

#[inline]
fn update<D: Dimension>(state: &mut State<D>, index: u32, manifold: &PairManifold<D>, ghost: bool) {
    let (role, unguarded) = (state.contacts[index].role, state.contacts[index].core.is_none());
    let role = if ghost {
        Role::Ghost
    } else if role == Role::Resting || unguarded || rests_again(state, &state.contacts[index], manifold) {
        Role::Resting
    } else if manifold.gap < 0.0 {
        Role::Loose
    } else {
        return state.drop_contact(index);
    };
    if role != state.contacts[index].role {
        state.set_role(index, role);
    }

    let (core, ground) = (CORE * manifold.size, &state.bodies[manifold.pair.bodies[1]]);
    state.log.crushes += u64::from(unguarded && manifold.gap < -core && !ground.is_dynamic());
    let (contact, pivot) =
        (&mut state.contacts[index], state.bodies[manifold.pair.bodies[0]].centre_at(state.now));
    if !unguarded || manifold.gap > -0.5 * core {
        contact.core = Some(contact.core.map_or(-manifold.gap, |core| core.min(-manifold.gap)).max(core));
    }
    (contact.normal, contact.gap, contact.measured) = (manifold.normal, manifold.gap, state.now);
    let fresh = manifold.points();
    let (old, old_count) =
        (contact.points.each_ref().map(|point| (point.id, point.force)), usize::from(contact.point_count));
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
    (contact.point_count, contact.drift) = (fresh.len() as u8, Some(0.0));
    if ghost {
        (contact.friction, contact.torque) = Default::default();
    }
}

/// Whether a loose or ghost pair goes to the solver. A pile that lost contacts to every impact in it would
/// never stop rattling, so only a bounce worth seeing stays with the queue.
fn rests_again<D: Dimension>(state: &State<D>, contact: &Contact<D>, manifold: &PairManifold<D>) -> bool {
    let [a, b] = manifold.pair.bodies.each(|index| &state.bodies[index]);
    let struck = contact.persistent && state.now - a.last_impact.max(b.last_impact) <= state.step;
    if struck && Material::between(a, b).restitution < LIVELY {
        return true;
    }
    let fall = if struck {
        a.free_acceleration(state.gravity).length() * state.step * state.step / manifold.size
    } else {
        0.0
    };
    state.approach(manifold).abs() < SLOW + 2.0 * fall
}
