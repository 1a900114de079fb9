//! Carrying out an impact, once the game has had its say.

use super::contact::Pair;
use super::patch::Patch;
use super::{Collision, Engine, Event, Handler, Impact};
use crate::body::{BodyState, Flags, Material};
use crate::math::{Dimension, Each, Vector};
use crate::response::{self, Mover, Touch};
use crate::shape::Site;
use crate::tolerance::{EVENTS_PER_BODY, RELEASES, SLOW};

/// What physics makes of an impact.
pub(super) struct Outcome<'a, D: Dimension> {
    pub pair: Pair,
    /// None if nothing was closing after all.
    pub impact: Option<Impact<D>>,
    pub touches: &'a [Touch<D>],
    pub before: [Mover<D>; 2],
    pub after: [Mover<D>; 2],
    pub restitution: f64,
    pub size: f64,
    /// Where the pair comes to rest, if it does. Otherwise its bodies have taken off already.
    pub rest: Option<&'a Patch<D>>,
}

impl<D: Dimension> Engine<D> {
    /// The impact of two smooth balls in free flight, which is nearly all that a gas does. It needs no patch,
    /// spin or contact. `None` leaves any other pair to the general way; else see [`Self::meet`].
    #[inline]
    pub(super) fn bounce_balls(&mut self, pair: Pair, handler: &mut Option<Handler>) -> Option<bool> {
        let [a, b] = pair.bodies.each(|index| &self.bodies[index]);
        let is_plain = |body: &BodyState<D>| {
            let flies =
                body.is_dynamic() && body.links().is_empty() && !body.flags.has(Flags::CHORD | Flags::ASLEEP);
            flies && body.options().one_way.is_none()
        };
        let (radii, material) = ([a.shape.as_ball()?, b.shape.as_ball()?], Material::between(a, b));
        if !(is_plain(a) && is_plain(b)) || material.friction > 0.0 || material.restitution > 1.0 {
            return None;
        }
        let paths = [a.path.at(self.now), b.path.at(self.now)];
        let normal = (paths[1].position - paths[0].position).try_normalize()?;
        let closing = (paths[0].velocity - paths[1].velocity).dot(normal);
        let (size, restitution) = (radii[0].min(radii[1]), material.restitution);
        if closing * self.step < size * self.rattle(pair, restitution) {
            return None;
        }

        let inverse_masses = [1.0 / a.mass, 1.0 / b.mass];
        let impulse = response::impulse(closing, inverse_masses[0] + inverse_masses[1], restitution);
        let velocities = [
            paths[0].velocity - normal * (impulse * inverse_masses[0]),
            paths[1].velocity + normal * (impulse * inverse_masses[1]),
        ];
        let [a, b] = pair.bodies.each(|index| self.bodies.id(index));
        let point = paths[1].position - normal * radii[1];
        let impact =
            Impact { time: self.now, a, b, point, normal, impulse, site: Site::Convex, part_a: 0, part_b: 0 };
        pair.bodies.into_iter().for_each(|index| self.bodies[index].rebase(self.now));

        if handler.is_some() {
            let before = self.movers(pair);
            let after = [0, 1].each(|side| Mover { velocity: velocities[side], ..before[side] });
            let touches = &[Touch::new([normal * radii[0], -normal * radii[1]], normal)];
            let outcome =
                Outcome { pair, impact: Some(impact), touches, before, after, restitution, size, rest: None };
            return Some(self.carry_out(outcome, handler));
        }
        self.log.events.push(Event::Impact(impact));
        for (index, velocity) in pair.bodies.into_iter().zip(velocities) {
            let body = &mut self.bodies[index];
            (body.path.velocity, body.last_impact) = (velocity, self.now);
            body.launch(self.gravity, self.step);
        }
        Some(self.parts_for_good(pair, restitution * closing / size))
    }

    /// Says whether the two now part for good.
    pub(super) fn carry_out(&mut self, outcome: Outcome<D>, handler: &mut Option<Handler>) -> bool {
        let Outcome { pair, impact, touches, before, mut after, restitution, size, rest } = outcome;
        let (mut steered, mut passes, mut removed) = (false, false, [false; 2]);
        if let (Some(impact), Some(handler)) = (impact, handler) {
            let mut collision = Collision::new(impact, &self.bodies, pair, self.now, [before, after]);
            handler(&mut collision);
            Collision { after, steered, passes, removed, .. } = collision;
            // Velocities that still close would meet again at once, for ever.
            let closes = |touch: &Touch<D>| touch.closing_speed(&after) * self.step > SLOW * size;
            if passes || (steered && touches.iter().any(closes)) {
                self.let_pass(pair.whole());
            }
        }

        let untouched = passes && !steered;
        self.log.events.extend(impact.filter(|_| !untouched).map(Event::Impact));
        match rest {
            _ if untouched => self.fly_on(pair),
            Some(patch) if !steered => self.rest(patch),
            _ => self.bounce(pair, after, restitution),
        }
        self.remove_marked(pair, removed);
        let as_planned = !(steered || passes) && removed == [false; 2];
        as_planned && self.parts_for_good(pair, restitution * touches[0].closing_speed(&before) / size)
    }

    pub(super) fn remove_marked(&mut self, pair: Pair, removed: [bool; 2]) {
        (0..2).filter(|&side| removed[side]).for_each(|side| self.remove(pair.bodies[side]));
    }

    /// Two convex bodies that part without turning, and fall alike, cannot meet again. `rate` is how fast they
    /// part, in sizes per unit of time.
    #[inline]
    fn parts_for_good(&self, pair: Pair, rate: f64) -> bool {
        let [a, b] = pair.bodies.each(|index| &self.bodies[index]);
        let steady = |body: &BodyState<D>| !body.is_fixed() && !body.turns() && body.shape.part_count() == 1;
        rate * self.step > SLOW && steady(a) && steady(b) && a.path.acceleration == b.path.acceleration
    }

    /// Rebases the pair's dynamic bodies in flight. Says whether one left a chord, which can cost it speed.
    #[inline]
    pub(super) fn take_off(&mut self, pair: Pair) -> bool {
        let mut from_chord = false;
        for index in pair.bodies {
            if self.bodies[index].is_dynamic() {
                self.wake(index);
                from_chord |= self.bodies[index].flags.has(Flags::CHORD);
                self.bodies[index].take_off(self.now, self.gravity);
            }
        }
        from_chord
    }

    /// Begins new paths for the pair's dynamic bodies, except on a chord, which lasts the step.
    pub(super) fn fly_on(&mut self, pair: Pair) {
        for index in pair.bodies {
            if self.bodies[index].is_dynamic() && !self.bodies[index].flags.has(Flags::CHORD) {
                self.renew(index);
            }
        }
    }

    #[inline]
    fn bounce(&mut self, pair: Pair, after: [Mover<D>; 2], restitution: f64) {
        self.take_off(pair);
        let releases = if restitution >= 1.0 { EVENTS_PER_BODY } else { RELEASES };
        for (index, mover) in pair.bodies.into_iter().zip(&after) {
            let body = &mut self.bodies[index];
            if body.is_dynamic() {
                (body.path.velocity, body.spin, body.last_impact) = (mover.velocity, mover.spin, self.now);
                // Releasing every time would make a bullet into a pile dear. Past the limit, cores take the blow.
                if self.tally(index) <= releases {
                    self.loosen(index);
                }
                self.launch(index);
            }
        }
    }
}
