//! Sparing calm bodies the search for an event that cannot come.
//!
//! A body's *leeway* is a distance that each chord uses up. While some is left, the body stays in its cell and
//! meets no wall. The leeways of two bodies add up to no more than the gap between them, or between their cores
//! if they rest on each other, so those two do not meet either. It only saves work, and changes no result.

use std::sync::{Mutex, PoisonError};

use super::Engine;
use super::contact::{Pair, WHOLE};
use super::due::{Due, Kind};
use super::patch::for_each_near;
use crate::body::{BodyState, Flags};
use crate::broad::{Relation, relation};
use crate::math::{Dimension, Each, Vector, larger, smaller};
use crate::parallel::Team;
use crate::query::convex::separation;
use crate::tolerance::{CORE, GRAZE, LEEWAY, LEEWAY_RETRY, LEEWAY_STEPS, ROUND_OFF, STEP_GRAIN};

#[derive(Debug, Default)]
pub(super) struct Workspace {
    /// For each listed body, what is left after this chord, and whether it is spared its search.
    verdicts: Vec<(f64, bool)>,
    spared: Vec<u32>,
    /// Room for the searches of each thread.
    buffers: Mutex<Vec<Vec<u32>>>,
}

impl<D: Dimension> Engine<D> {
    /// After a change in how or where the body meets others.
    #[inline]
    pub(super) fn end_leeway(&mut self, index: u32) {
        if let Some(support) = &mut self.bodies[index].support {
            support.leeway = 0.0;
        }
    }

    /// Queues the listed bodies that need no search, and marks the others for one.
    pub(super) fn excuse_calm_bodies(&mut self, team: Team) {
        let mut work = std::mem::take(&mut self.scratch.leeways);
        let (verdicts, spared, shared) = (&mut work.verdicts, &mut work.spared, &work.buffers);
        let mut in_grid = 0;
        for &index in &self.touching {
            self.grid.withdraw(index);
            in_grid += usize::from(self.exclusions.are_idle() || self.grid.is_listed(index));
        }
        // A body that flies on has not seen these chords, and will not look again.
        let any_flies_on = self.grid.listed() > in_grid;

        verdicts.resize(self.touching.len(), (0.0, false));
        team.split(verdicts, STEP_GRAIN, |first, verdicts| {
            let buffers = || shared.lock().unwrap_or_else(PoisonError::into_inner);
            let mut near = buffers().pop().unwrap_or_default();
            for (verdict, &index) in verdicts.iter_mut().zip(&self.touching[first..]) {
                let (body, leeway) = (&self.bodies[index], self.leeway_after_chord(index, &mut near));
                let is_spared = leeway > 0.0
                    && !(body.flags.has(Flags::CHANGED) || body.options().exempt)
                    && (!any_flies_on || self.grid.published_neighbours(index, &mut near).is_empty())
                    && self.next_portal(index, self.step_end).is_none();
                *verdict = (leeway, is_spared);
            }
            buffers().push(near);
        });
        team.for_listed(self.bodies.slots_mut(), &self.touching, STEP_GRAIN, |place, body| {
            body.support_mut().leeway = verdicts[place].0;
        });

        spared.clear();
        for (place, &(_, is_spared)) in verdicts.iter().enumerate() {
            let index = self.touching[place];
            if is_spared {
                spared.push(index);
                self.calendar.set(index, Due::alone(self.step_end, Kind::PathEnd, index), f64::INFINITY);
            } else {
                self.mark(index);
            }
        }
        self.grid.publish_all(team, spared, &self.bodies, self.gravity);
        self.scratch.leeways = work;
    }

    /// A body that is about to run out asks for more, if it is calm enough to use it.
    #[inline(always)]
    fn leeway_after_chord(&self, index: u32, near: &mut Vec<u32>) -> f64 {
        let body = &self.bodies[index];
        if !body.on_course || body.flags.has(Flags::EXCLUDED | Flags::SIDELINED) {
            return 0.0;
        }
        let (travel, mut leeway) = (travel(body, self.step), leeway_of(body));
        if leeway <= f64::from(LEEWAY_RETRY) * travel
            && self.tick.wrapping_add(index).is_multiple_of(LEEWAY_RETRY)
        {
            leeway = self.new_leeway(index, LEEWAY_STEPS * travel, near).unwrap_or(leeway);
        }
        larger(leeway - travel, 0.0)
    }

    /// It is at most half of each gap, since the other body may be asking too. None unless it is above `least`.
    #[inline(never)]
    fn new_leeway(&self, index: u32, least: f64, near: &mut Vec<u32>) -> Option<f64> {
        let body = &self.bodies[index];
        let most = LEEWAY * body.shape.least_thickness();
        let mut leeway = smaller(0.5 * self.grid.room_in_cell(index, body.path.position), most);
        if leeway <= least || !body.links().iter().all(|link| self.contacts[link.contact].is_guarded()) {
            return None;
        }
        let mut ask = |other: u32| {
            if leeway > least && other != index {
                let taken = leeway_of(&self.bodies[other]);
                let gap = self.approach_allowed(index, other, most + larger(most, taken));
                leeway = smaller(gap - larger(0.5 * gap, taken), leeway);
            }
        };
        self.grid.all_neighbours(index, near).iter().copied().for_each(&mut ask);
        self.fixed.for_each_in(&self.bodies, &self.bounds(index).grown(2.0 * most), ask);
        (leeway > least).then_some(leeway)
    }

    /// A lower bound on how far two bodies can approach before the queue has an event for them. It is tight only
    /// below `limit`.
    #[inline]
    fn approach_allowed(&self, index: u32, other: u32, limit: f64) -> f64 {
        let [a, b] = [index, other].each(|index| &self.bodies[index]);
        let apart =
            (b.centre_at(self.now) - a.path.position).length() - f64::from(a.reach) - f64::from(b.reach);
        if apart >= limit {
            return apart;
        }
        if relation(&self.bodies, index, other) == Relation::Ignore {
            return limit;
        }
        // A contact's gap may be that of a kept face, so it counts only by half.
        let guarded = |parts: Option<[u32; 2]>| {
            let mut contacts = self.contacts.between(a, other).map(|(_, contact)| contact);
            let contact = contacts.find(|contact| parts.is_none_or(|parts| parts == contact.pair.parts))?;
            Some(0.5 * (contact.gap + smaller(contact.core, CORE * contact.size)))
        };
        if a.shape.part_count() == 1 && b.shape.part_count() == 1 {
            match guarded(None) {
                Some(room) => return room,
                None if a.flags.has(Flags::ROUND) && b.flags.has(Flags::ROUND) => return apart,
                None => {}
            }
        }
        let pair = Pair::new(&self.bodies, [index, other], [WHOLE; 2]);
        let sides = pair
            .bodies
            .each(|index| (&self.bodies[index].shape, self.bodies[index].flight().pose_at(self.now)));
        let mut room = limit;
        for_each_near(sides, limit, |parts, [a, b]| {
            room = smaller(guarded(Some(parts)).unwrap_or_else(|| separation(&a, &b).distance), room);
        });
        room
    }
}

#[inline(always)]
fn leeway_of<D: Dimension>(body: &BodyState<D>) -> f64 {
    body.support.as_ref().filter(|_| body.on_course).map_or(0.0, |support| support.leeway)
}

/// The most that a point of the surface moves on this chord, with a margin for round-off and for the tolerances
/// of a search.
#[inline(always)]
fn travel<D: Dimension>(body: &BodyState<D>, step: f64) -> f64 {
    let noise = ROUND_OFF * body.path.position.abs().max_element() + GRAZE * f64::from(body.reach);
    (body.path.velocity.length() + body.chord_swing()) * step + 4.0 * noise
}
