//! Sparing calm bodies the search for an event that cannot come.
//!
//! A body's *leeway* is a distance that each chord uses up. While some is left, the body stays in its cell and
//! meets no wall. The leeways of two bodies add up to no more than the gap between them, or between their cores
//! if they rest on each other, so those two do not meet either. It only saves work, and changes no result.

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
    /// What each neighbour of one body may keep.
    shares: Vec<(u32, f64)>,
    /// For each listed body, whether it asks for new leeway.
    asks: Vec<bool>,
    excused: Vec<u32>,
}

impl<D: Dimension> Engine<D> {
    /// After a change in how the two meet.
    pub(super) fn end_leeway(&mut self, pair: Pair) {
        pair.bodies.into_iter().for_each(|index| self.limit_leeway(index, 0.0));
    }

    #[inline]
    pub(super) fn limit_leeway(&mut self, index: u32, limit: f64) {
        if let Some(support) = &mut self.bodies[index].support {
            support.leeway = smaller(support.leeway, limit);
        }
    }

    /// Queues the listed bodies that need no search, and marks the others for one.
    pub(super) fn excuse_calm_bodies(&mut self, team: Team) {
        let mut work = std::mem::take(&mut self.scratch.leeways);
        let touching = std::mem::take(&mut self.touching);
        work.asks.resize(touching.len(), false);
        team.split(&mut work.asks, STEP_GRAIN, |first, asks| {
            asks.iter_mut()
                .zip(&touching[first..])
                .for_each(|(asks, &index)| *asks = self.asks_for_leeway(index));
        });
        for (&index, &asks) in touching.iter().zip(&work.asks) {
            self.grid.withdraw(index);
            if asks {
                self.grant_leeway(index, &mut work.shares);
            }
        }

        // A body that flies on has not seen these chords, and will not look again.
        let any_flies_on =
            self.grid.listed() > touching.len() || touching.iter().any(|&index| !self.grid.is_listed(index));
        let mut near = std::mem::take(&mut self.scratch.candidates);
        for &index in &touching {
            let spared = use_leeway(&mut self.bodies[index], self.step)
                && !self.bodies[index].flags.has(Flags::CHANGED)
                && !self.bodies[index].options().exempt
                && (!any_flies_on || self.grid.published_neighbours(index, &mut near).is_empty())
                && self.next_portal(index, self.step_end).is_none();
            if spared { work.excused.push(index) } else { self.mark(index) }
        }
        for index in work.excused.drain(..) {
            self.publish(index);
            self.calendar.set(index, Due::alone(self.step_end, Kind::PathEnd, index), f64::INFINITY);
        }
        (self.scratch.leeways, self.scratch.candidates, self.touching) = (work, near, touching);
    }

    /// Whether the body is about to run out of it, and is calm enough to use more.
    #[inline(always)]
    fn asks_for_leeway(&self, index: u32) -> bool {
        let body = &self.bodies[index];
        self.tick.wrapping_add(index).is_multiple_of(LEEWAY_RETRY) && may_have_leeway(body) && {
            let (travel, leeway) =
                (travel(body, self.step), body.support.as_ref().map_or(0.0, |it| it.leeway));
            leeway <= f64::from(LEEWAY_RETRY) * travel
                && LEEWAY_STEPS * travel < LEEWAY * body.shape.least_thickness()
        }
    }

    /// Gives the body half of its least gap, if that lasts a while, and leaves its neighbours the other halves.
    fn grant_leeway(&mut self, index: u32, shares: &mut Vec<(u32, f64)>) {
        let body = &self.bodies[index];
        let (most, least) = (LEEWAY * body.shape.least_thickness(), LEEWAY_STEPS * travel(body, self.step));
        let mut leeway = smaller(0.5 * self.grid.room_in_cell(index, body.path.position), most);
        if leeway <= least || !body.links().iter().all(|link| self.contacts[link.contact].is_guarded()) {
            return;
        }
        shares.clear();
        let mut near = std::mem::take(&mut self.scratch.candidates);
        let others = self.grid.neighbours(index, &mut near);
        let mut ask = |other: u32| {
            if leeway > least && other != index {
                let half = 0.5 * self.approach_allowed(index, other, 2.0 * most);
                leeway = smaller(half, leeway);
                shares.push((other, half));
            }
        };
        others.iter().copied().for_each(&mut ask);
        self.fixed.for_each_in(&self.bodies, &self.bounds(index).grown(2.0 * most), ask);
        self.scratch.candidates = near;
        if leeway > least {
            shares.iter().for_each(|&(other, half)| self.limit_leeway(other, half));
            self.bodies[index].support_mut().leeway = leeway;
        }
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
            return f64::INFINITY;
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
fn may_have_leeway<D: Dimension>(body: &BodyState<D>) -> bool {
    body.on_course && !body.flags.has(Flags::EXCLUDED | Flags::SIDELINED)
}

/// The most that a point of the surface moves on this chord, with a margin for round-off and for the tolerances
/// of a search.
#[inline(always)]
fn travel<D: Dimension>(body: &BodyState<D>, step: f64) -> f64 {
    let noise = ROUND_OFF * body.path.position.abs().max_element() + GRAZE * f64::from(body.reach);
    (body.path.velocity.length() + body.chord_swing()) * step + 4.0 * noise
}

/// Pays for the chord, and says whether there was enough.
#[inline(always)]
fn use_leeway<D: Dimension>(body: &mut BodyState<D>, step: f64) -> bool {
    let cost = if may_have_leeway(body) { travel(body, step) } else { f64::INFINITY };
    let leeway = &mut body.support_mut().leeway;
    *leeway = larger(*leeway - cost, 0.0);
    *leeway > 0.0
}
