//! Sparing calm bodies the search for an event that cannot come.
//!
//! A body's *safety distance* is a distance that each chord uses up. While some is left, the body stays in its cell and
//! meets no wall. The safety distances of two bodies add up to no more than the gap between them, or between their cores
//! if they rest on each other, so those two do not meet either. It only saves work, and changes no result.

use std::sync::{Mutex, PoisonError};

use super::Queue;
use super::due::{Due, Kind};
use crate::body::{BodyState, Flags};
use crate::broad::{Relation, relation};
use crate::math::{Dimension, Each, Vector, larger, smaller};
use crate::parallel::Team;
use crate::query::convex::separation;
use crate::step::culling::Culling;
use crate::step::state::{Pair, State, WHOLE, for_each_near};
use crate::tolerance::{
    CORE, GRAZE, ROUND_OFF, SAFETY_DISTANCE, SAFETY_DISTANCE_RETRY, SAFETY_DISTANCE_STEPS, STEP_GRAIN,
};

#[derive(Debug, Default)]
pub(super) struct Workspace {
    /// For each listed body, what is left after this chord, and whether it is spared its search.
    verdicts: Vec<(f64, bool)>,
    spared: Vec<u32>,
    /// Room for the searches of each thread.
    buffers: Mutex<Vec<Vec<u32>>>,
}

impl Queue {
    /// Queues the listed bodies that need no search, and marks the others for one.
    pub fn excuse_calm_bodies<D: Dimension>(
        &mut self,
        state: &mut State<D>,
        culling: &mut Culling<D>,
        team: Team,
    ) {
        let mut work = std::mem::take(&mut *self.safety_distances);
        let (verdicts, spared, shared) = (&mut work.verdicts, &mut work.spared, &work.buffers);
        let mut in_grid = 0;
        for &index in &state.touching {
            state.grid.withdraw(index);
            in_grid += usize::from(culling.exclusions().are_idle() || state.grid.is_listed(index));
        }
        // A body that flies on has not seen these chords, and will not look again.
        let any_flies_on = state.grid.listed() > in_grid;

        verdicts.resize(state.touching.len(), (0.0, false));
        team.split(verdicts, STEP_GRAIN, |first, verdicts| {
            let buffers = || shared.lock().unwrap_or_else(PoisonError::into_inner);
            let mut near = buffers().pop().unwrap_or_default();
            for (verdict, &index) in verdicts.iter_mut().zip(&state.touching[first..]) {
                let (body, safety_distance) =
                    (&state.bodies[index], safety_distance_after_chord(state, index, &mut near));
                let is_spared = safety_distance > 0.0
                    && !(body.flags.has(Flags::CHANGED) || body.options().exempt)
                    && (!any_flies_on || state.grid.published_neighbours(index, &mut near).is_empty())
                    && culling.next_portal(state, index, state.step_end).is_none();
                *verdict = (safety_distance, is_spared);
            }
            buffers().push(near);
        });
        team.for_listed(state.bodies.slots_mut(), &state.touching, STEP_GRAIN, |place, body| {
            body.support_mut().safety_distance = verdicts[place].0;
        });

        spared.clear();
        for (place, &(_, is_spared)) in verdicts.iter().enumerate() {
            let index = state.touching[place];
            if is_spared {
                spared.push(index);
                self.calendar.set(index, Due::alone(state.step_end, Kind::PathEnd, index), f64::INFINITY);
            } else {
                state.mark(index);
            }
        }
        state.grid.publish_all(team, spared, &state.bodies, state.gravity);
        *self.safety_distances = work;
    }
}

/// A body that is about to run out asks for more, if it is calm enough to use it.
#[inline(always)]
fn safety_distance_after_chord<D: Dimension>(state: &State<D>, index: u32, near: &mut Vec<u32>) -> f64 {
    let body = &state.bodies[index];
    if !body.on_course() || body.flags.has(Flags::EXCLUDED | Flags::SIDELINED) {
        return 0.0;
    }
    let (travel, mut safety_distance) = (travel(body, state.step), safety_distance_of(body));
    if safety_distance <= f64::from(SAFETY_DISTANCE_RETRY) * travel
        && state.tick.wrapping_add(index).is_multiple_of(SAFETY_DISTANCE_RETRY)
    {
        safety_distance = new_safety_distance(state, index, SAFETY_DISTANCE_STEPS * travel, near)
            .unwrap_or(safety_distance);
    }
    larger(safety_distance - travel, 0.0)
}

/// It is at most half of each gap, since the other body may be asking too. None unless it is above `least`.
#[inline(never)]
fn new_safety_distance<D: Dimension>(
    state: &State<D>,
    index: u32,
    least: f64,
    near: &mut Vec<u32>,
) -> Option<f64> {
    let body = &state.bodies[index];
    let most = SAFETY_DISTANCE * body.shape.least_thickness();
    let mut safety_distance = smaller(0.5 * state.grid.room_in_cell(index, body.path.position), most);
    if safety_distance <= least || !body.links().iter().all(|link| state.contacts[link.contact].is_guarded())
    {
        return None;
    }
    let mut ask = |other: u32| {
        if safety_distance > least && other != index {
            let taken = safety_distance_of(&state.bodies[other]);
            let gap = approach_allowed(state, index, other, most + larger(most, taken));
            safety_distance = smaller(gap - larger(0.5 * gap, taken), safety_distance);
        }
    };
    state.grid.all_neighbours(index, near).iter().copied().for_each(&mut ask);
    state.fixed.for_each_in(&state.bodies, &state.bounds(index).grown(2.0 * most), ask);
    (safety_distance > least).then_some(safety_distance)
}

/// A lower bound on how far two bodies can approach before the queue has an event for them. It is tight only
/// below `limit`.
#[inline]
fn approach_allowed<D: Dimension>(state: &State<D>, index: u32, other: u32, limit: f64) -> f64 {
    let [a, b] = [index, other].each(|index| &state.bodies[index]);
    let apart = (b.centre_at(state.now) - a.path.position).length() - f64::from(a.reach) - f64::from(b.reach);
    if apart >= limit {
        return apart;
    }
    if relation(&state.bodies, index, other) == Relation::Ignore {
        return limit;
    }
    // A contact's gap may be that of a kept face, so it counts only by half.
    let guarded = |parts: Option<[u32; 2]>| {
        let mut contacts = state.contacts.between(a, other).map(|(_, contact)| contact);
        let contact = contacts.find(|contact| parts.is_none_or(|parts| parts == contact.pair.parts))?;
        Some(
            0.5 * (contact.gap
                + contact.core.map_or(CORE * contact.size, |core| smaller(core, CORE * contact.size))),
        )
    };
    if a.shape.part_count() == 1 && b.shape.part_count() == 1 {
        match guarded(None) {
            Some(room) => return room,
            None if a.flags.has(Flags::ROUND) && b.flags.has(Flags::ROUND) => return apart,
            None => {}
        }
    }
    let pair = Pair::new(&state.bodies, [index, other], [WHOLE; 2]);
    let sides = pair
        .bodies
        .each(|index| (&state.bodies[index].shape, state.bodies[index].flight().pose_at(state.now)));
    let mut room = limit;
    for_each_near(sides, limit, |parts, [a, b]| {
        room = smaller(guarded(Some(parts)).unwrap_or_else(|| separation(&a, &b).distance), room);
    });
    room
}

#[inline(always)]
fn safety_distance_of<D: Dimension>(body: &BodyState<D>) -> f64 {
    body.support.as_ref().filter(|_| body.on_course()).map_or(0.0, |support| support.safety_distance)
}

/// The most that a point of the surface moves on this chord, with a margin for round-off and for the tolerances
/// of a search.
#[inline(always)]
fn travel<D: Dimension>(body: &BodyState<D>, step: f64) -> f64 {
    let noise = ROUND_OFF * body.path.position.abs().max_element() + GRAZE * f64::from(body.reach);
    (body.path.velocity.length() + body.chord_swing()) * step + 4.0 * noise
}
