//! An impact of two bodies.

use super::Sequel;
use crate::body::{BodyState, Flags, Lock, Material, Mode};
use crate::math::{Dimension, Each, Image, Inertia, Vector};
use crate::response::{Rigid, Touch, resolve};
use crate::shape::Site;
use crate::step::state::{Event, Handler, Impact, Pair, PairManifold, State};
use crate::tolerance::{LARGEST, RATTLE, SLOW};

/// What physics makes of an impact.
pub(super) struct Outcome<'a, D: Dimension> {
    pair: Pair,
    /// None if nothing was closing after all.
    impact: Option<Impact<D>>,
    touches: &'a [Touch<D>],
    before: [Rigid<D>; 2],
    pub after: [Rigid<D>; 2],
    pub restitution: f64,
    size: f64,
    /// Where the pair comes to rest, if it does. Otherwise its bodies have taken off already.
    rest: Option<&'a PairManifold<D>>,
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
        let flies = body.is_dynamic() && !body.has_solid_contact() && body.mode == Mode::Flying;
        flies && body.options().one_way.is_none() && body.lock() == Lock::NONE
    };
    let (radii, material) = ([a.shape.as_ball()?, b.shape.as_ball()?], Material::between([a, b], [0; 2]));
    if !(is_plain(a) && is_plain(b)) || material.friction > 0.0 || material.restitution > 1.0 {
        return None;
    }
    let mut paths = [a.path.at(state.now), b.path.at(state.now)];
    if pair.image != Image::HOME {
        paths[1].position += state.bodies.shift(pair.image);
    }
    let normal = (paths[1].position - paths[0].position).try_normalize()?;
    let closing = (paths[0].velocity - paths[1].velocity).dot(normal);
    let (size, restitution) = (radii[0].min(radii[1]), material.restitution);
    let is_busy = || {
        restitution == 0.0
            || a.is_supported()
            || b.is_supported()
            || pair.bodies.iter().any(|&index| state.tally(index) >= RATTLE)
    };
    if closing * state.step < SLOW * size || (restitution < 1.0 && is_busy()) {
        return None;
    }

    let inverse_masses = [1.0 / a.mass, 1.0 / b.mass];
    let impulse = crate::response::impulse(closing, inverse_masses[0] + inverse_masses[1], restitution);
    let velocities = [
        paths[0].velocity - normal * (impulse * inverse_masses[0]),
        paths[1].velocity + normal * (impulse * inverse_masses[1]),
    ];
    let [a, b] = pair.bodies.each(|index| state.bodies.id(index));
    let point = state.bodies.fold(paths[1].position - normal * radii[1]);
    let impact =
        Impact { time: state.now, a, b, point, normal, impulse, site: Site::Convex, part_a: 0, part_b: 0 };
    pair.bodies.into_iter().for_each(|index| state.bodies[index].rebase(state.now));

    if handler.is_some() {
        let before = state.movers(pair);
        let after = [0, 1].each(|side| Rigid { velocity: velocities[side], ..before[side] });
        let touches = &[Touch::new([normal * radii[0], -normal * radii[1]], normal)];
        let outcome =
            Outcome { pair, impact: Some(impact), touches, before, after, restitution, size, rest: None };
        return Some(carry_out(state, outcome, handler).0);
    }
    state.log.events.push(Event::Impact(impact));
    for (index, velocity) in pair.bodies.into_iter().zip(velocities) {
        let body = &mut state.bodies[index];
        (body.path.velocity, body.last_impact) = (velocity, state.now);
        body.launch(state.gravity, state.step);
    }
    Some(parts_for_good(state, pair, restitution * closing / size))
}

/// Works out the impact, lets the game have its say, and carries it out. A pair that `rests` gets no impulse here: the
/// solver takes up its little speed.
pub fn collide<D: Dimension>(
    state: &mut State<D>,
    manifold: &PairManifold<D>,
    touches: &mut [Touch<D>],
    material: Material,
    rests: bool,
    handler: &mut Option<Handler>,
) -> Sequel {
    let outcome = plan(state, manifold, touches, material, rests);
    carry_out(state, outcome, handler).0
}

#[inline]
pub(super) fn plan<'a, D: Dimension>(
    state: &mut State<D>,
    manifold: &'a PairManifold<D>,
    touches: &'a mut [Touch<D>],
    material: Material,
    rests: bool,
) -> Outcome<'a, D> {
    let pair = manifold.pair;
    if !rests {
        pair.bodies.into_iter().for_each(|index| take_off(state, index));
    }
    let mut before = state.movers(pair);
    for (mover, index) in before.iter_mut().zip(pair.bodies) {
        // Round-off in the normal would give a smooth ball spin.
        if material.friction == 0.0 && state.bodies[index].flags.has(Flags::ROUND) {
            mover.inverse_inertia = D::Inertia::NONE;
        }
    }
    let mut restitution = if rests { 0.0 } else { material.restitution };
    if restitution > 1.0 && restitution * touches[0].velocity(&before).length() > LARGEST {
        restitution = 1.0;
        state.log.runaways += 1;
    }
    let mut after = before;
    resolve(&mut after, touches, &Material { restitution, ..material });
    let impact = state.impact(manifold, touches.iter().map(|touch| touch.impulse).sum());
    Outcome {
        pair,
        impact,
        touches,
        before,
        after,
        restitution,
        size: manifold.size,
        rest: rests.then_some(manifold),
    }
}

/// Also says whether the game has left the impact as it was planned.
pub(super) fn carry_out<D: Dimension>(
    state: &mut State<D>,
    outcome: Outcome<D>,
    handler: &mut Option<Handler>,
) -> (Sequel, bool) {
    let Outcome { pair, impact, touches, before, after, restitution, size, rest } = outcome;
    let ruling = state.ask(handler, impact, pair, [before, after]);
    if state.lets_through(&ruling, touches.iter().copied(), size) {
        state.let_pass(pair.whole());
    }
    state.log.events.extend(impact.filter(|_| !ruling.is_void()).map(Event::Impact));
    match rest {
        _ if ruling.is_void() => fly_on(state, pair),
        Some(manifold) if !ruling.steered => come_to_rest(state, manifold),
        _ => (0..2).for_each(|side| send_off(state, pair.bodies[side], &ruling.after[side])),
    }
    state.remove_marked(pair, &ruling);
    if ruling.overrides() || ruling.removed != [false; 2] {
        return (Sequel::MayMeetAgain, false);
    }
    (parts_for_good(state, pair, restitution * touches[0].closing_speed(&before) / size), true)
}

pub(super) fn come_to_rest<D: Dimension>(state: &mut State<D>, manifold: &PairManifold<D>) {
    state.rest(manifold);
    fly_on(state, manifold.pair);
}

/// Two convex bodies that part without turning, and fall alike, cannot meet again. `rate` is how fast they
/// part, in sizes per unit of time.
#[inline]
fn parts_for_good<D: Dimension>(state: &State<D>, pair: Pair, rate: f64) -> Sequel {
    let [a, b] = pair.bodies.each(|index| &state.bodies[index]);
    let steady = |body: &BodyState<D>| !body.is_fixed() && !body.turns() && body.shape.part_count() == 1;
    let parts =
        rate * state.step > SLOW && steady(a) && steady(b) && a.path.acceleration == b.path.acceleration;
    if parts && pair.image == Image::HOME { Sequel::PartedForGood } else { Sequel::MayMeetAgain }
}

/// Rebases a dynamic body in flight. Leaving a chord can cost it speed.
#[inline]
pub(super) fn take_off<D: Dimension>(state: &mut State<D>, index: u32) {
    if state.bodies[index].is_dynamic() {
        state.interrupt(index);
    }
}

/// Begins new paths for the pair's dynamic bodies, except on a chord, which lasts the step.
pub(super) fn fly_on<D: Dimension>(state: &mut State<D>, pair: Pair) {
    for index in pair.bodies {
        if state.bodies[index].is_dynamic() && !state.bodies[index].on_chord() {
            state.renew(index);
        }
    }
}

/// Gives a dynamic body the motion with which it leaves an impact.
#[inline]
pub(super) fn send_off<D: Dimension>(state: &mut State<D>, index: u32, after: &Rigid<D>) {
    take_off(state, index);
    let body = &mut state.bodies[index];
    if body.is_dynamic() {
        (body.path.velocity, body.spin, body.last_impact) = (after.velocity, after.spin, state.now);
        state.loosen(index);
        state.launch(index);
    }
}
