//! Carrying out an impact, once the game has had its say.

use super::collision::Collision;
use super::decision::rattle;
use super::meet::come_to_rest;
use super::{Handler, Sequel};
use crate::body::{BodyState, Material, Mode};
use crate::math::{Dimension, Each, Vector};
use crate::response::{self, Rigid, Touch};
use crate::shape::Site;
use crate::step::state::{Event, Impact, Pair, PairManifold, State};
use crate::tolerance::{EVENTS_PER_BODY, RELEASES, SLOW};

/// What physics makes of an impact.
pub(super) struct Outcome<'a, D: Dimension> {
    pub pair: Pair,
    /// None if nothing was closing after all.
    pub impact: Option<Impact<D>>,
    pub touches: &'a [Touch<D>],
    pub before: [Rigid<D>; 2],
    pub after: [Rigid<D>; 2],
    pub restitution: f64,
    pub size: f64,
    /// Where the pair comes to rest, if it does. Otherwise its bodies have taken off already.
    pub rest: Option<&'a PairManifold<D>>,
}

/// The impact of two smooth balls in free flight, which is nearly all that a gas does. It needs no manifold,
/// spin or contact. `None` leaves any other pair to the general way.
#[inline]
pub(super) fn bounce_balls<D: Dimension>(
    state: &mut State<D>,
    pair: Pair,
    handler: &mut Option<Handler>,
) -> Option<Sequel> {
    let [a, b] = pair.bodies.each(|index| &state.bodies[index]);
    let is_plain = |body: &BodyState<D>| {
        let flies = body.is_dynamic() && body.links().is_empty() && body.mode == Mode::Flying;
        flies && body.options().one_way.is_none()
    };
    let (radii, material) = ([a.shape.as_ball()?, b.shape.as_ball()?], Material::between(a, b));
    if !(is_plain(a) && is_plain(b)) || material.friction > 0.0 || material.restitution > 1.0 {
        return None;
    }
    let paths = [a.path.at(state.now), b.path.at(state.now)];
    let normal = (paths[1].position - paths[0].position).try_normalize()?;
    let closing = (paths[0].velocity - paths[1].velocity).dot(normal);
    let (size, restitution) = (radii[0].min(radii[1]), material.restitution);
    if closing * state.step
        < size * rattle(state.tally(pair.bodies[0]).max(state.tally(pair.bodies[1])), restitution)
    {
        return None;
    }

    let inverse_masses = [1.0 / a.mass, 1.0 / b.mass];
    let impulse = response::impulse(closing, inverse_masses[0] + inverse_masses[1], restitution);
    let velocities = [
        paths[0].velocity - normal * (impulse * inverse_masses[0]),
        paths[1].velocity + normal * (impulse * inverse_masses[1]),
    ];
    let [a, b] = pair.bodies.each(|index| state.bodies.id(index));
    let point = paths[1].position - normal * radii[1];
    let impact =
        Impact { time: state.now, a, b, point, normal, impulse, site: Site::Convex, part_a: 0, part_b: 0 };
    pair.bodies.into_iter().for_each(|index| state.bodies[index].rebase(state.now));

    if handler.is_some() {
        let before = state.movers(pair);
        let after = [0, 1].each(|side| Rigid { velocity: velocities[side], ..before[side] });
        let touches = &[Touch::new([normal * radii[0], -normal * radii[1]], normal)];
        let outcome =
            Outcome { pair, impact: Some(impact), touches, before, after, restitution, size, rest: None };
        return Some(carry_out(state, outcome, handler));
    }
    state.log.events.push(Event::Impact(impact));
    for (index, velocity) in pair.bodies.into_iter().zip(velocities) {
        let body = &mut state.bodies[index];
        (body.path.velocity, body.last_impact) = (velocity, state.now);
        body.launch(state.gravity, state.step);
    }
    Some(parts_for_good(state, pair, restitution * closing / size))
}

pub(super) fn carry_out<D: Dimension>(
    state: &mut State<D>,
    outcome: Outcome<D>,
    handler: &mut Option<Handler>,
) -> Sequel {
    let Outcome { pair, impact, touches, before, mut after, restitution, size, rest } = outcome;
    let (mut steered, mut passes, mut removed) = (false, false, [false; 2]);
    if let (Some(impact), Some(handler)) = (impact, handler) {
        let mut collision = Collision::new(impact, &state.bodies, pair, state.now, [before, after]);
        handler(&mut collision);
        Collision { after, steered, passes, removed, .. } = collision;
        // Velocities that still close would meet again at once, for ever.
        let closes = |touch: &Touch<D>| touch.closing_speed(&after) * state.step > SLOW * size;
        if passes || (steered && touches.iter().any(closes)) {
            state.let_pass(pair.whole());
        }
    }

    let untouched = passes && !steered;
    state.log.events.extend(impact.filter(|_| !untouched).map(Event::Impact));
    match rest {
        _ if untouched => fly_on(state, pair),
        Some(manifold) if !steered => come_to_rest(state, manifold),
        _ => bounce(state, pair, after, restitution),
    }
    remove_marked(state, pair, removed);
    let as_planned = !(steered || passes) && removed == [false; 2];
    if !as_planned {
        return Sequel::MayMeetAgain;
    }
    parts_for_good(state, pair, restitution * touches[0].closing_speed(&before) / size)
}

pub fn remove_marked<D: Dimension>(state: &mut State<D>, pair: Pair, removed: [bool; 2]) {
    (0..2).filter(|&side| removed[side]).for_each(|side| state.remove(pair.bodies[side]));
}

/// Two convex bodies that part without turning, and fall alike, cannot meet again. `rate` is how fast they
/// part, in sizes per unit of time.
#[inline]
fn parts_for_good<D: Dimension>(state: &State<D>, pair: Pair, rate: f64) -> Sequel {
    let [a, b] = pair.bodies.each(|index| &state.bodies[index]);
    let steady = |body: &BodyState<D>| !body.is_fixed() && !body.turns() && body.shape.part_count() == 1;
    let parts =
        rate * state.step > SLOW && steady(a) && steady(b) && a.path.acceleration == b.path.acceleration;
    if parts { Sequel::PartedForGood } else { Sequel::MayMeetAgain }
}

/// Rebases the pair's dynamic bodies in flight. Says whether one left a chord, which can cost it speed.
#[inline]
pub(super) fn take_off<D: Dimension>(state: &mut State<D>, pair: Pair) -> bool {
    let mut from_chord = false;
    for index in pair.bodies {
        if state.bodies[index].is_dynamic() {
            state.wake(index);
            from_chord |= state.bodies[index].on_chord();
            state.bodies[index].take_off(state.now, state.gravity);
        }
    }
    from_chord
}

/// Begins new paths for the pair's dynamic bodies, except on a chord, which lasts the step.
pub(super) fn fly_on<D: Dimension>(state: &mut State<D>, pair: Pair) {
    for index in pair.bodies {
        if state.bodies[index].is_dynamic() && !state.bodies[index].on_chord() {
            state.renew(index);
        }
    }
}

#[inline]
fn bounce<D: Dimension>(state: &mut State<D>, pair: Pair, after: [Rigid<D>; 2], restitution: f64) {
    take_off(state, pair);
    let releases = if restitution >= 1.0 { EVENTS_PER_BODY } else { RELEASES };
    for (index, mover) in pair.bodies.into_iter().zip(&after) {
        let body = &mut state.bodies[index];
        if body.is_dynamic() {
            (body.path.velocity, body.spin, body.last_impact) = (mover.velocity, mover.spin, state.now);
            // Releasing every time would make a bullet into a pile dear. Past the limit, cores take the blow.
            if state.tally(index) <= releases {
                state.loosen(index);
            }
            state.launch(index);
        }
    }
}
