//! An impact within a group: its impulses, the game's say in them, and its report.

use super::bounce::{come_to_rest, send_off, take_off};
use super::group::{Group, Touching};
use crate::body::Flags;
use crate::math::{Dimension, Vector};
use crate::response::Rebound;
use crate::step::state::{Event, Handler, Pair, State};
use crate::tolerance::SLOW;

impl<D: Dimension> Group<D> {
    /// Carries out the impact. Says whether the game has left that of the first pair as it was planned.
    pub(super) fn bounce(
        &mut self,
        state: &mut State<D>,
        restitution: f64,
        handler: &mut Option<Handler>,
    ) -> bool {
        self.read_motions(state);
        let rebound = self.exchange(state, restitution, handler, |_, _| true);
        for (place, &index) in self.bodies.iter().enumerate() {
            let (before, mut after) = (self.before[place], self.after[place]);
            if place < 2 || (before.velocity, before.spin) != (after.velocity, after.spin) {
                if state.bodies[index].on_chord() {
                    take_off(state, index);
                    after.velocity += state.bodies[index].path.velocity - before.velocity;
                    after.spin += state.bodies[index].spin - before.spin;
                }
                send_off(state, index, &after);
            }
        }
        // What cannot rebound rests. If it is pressed on, it comes to its cores, and there a crush is told.
        let rests = rebound != Some(Rebound::Free);
        for touching in self.manifolds.iter().filter(|touching| !touching.points.is_empty()) {
            let pair = touching.manifold.pair;
            let is_dead =
                self.materials[touching.points.start].restitution == 0.0 && self.impulse(touching) > 0.0;
            if (rests || is_dead) && !state.contacts.is_passing(&state.bodies, pair) {
                come_to_rest(state, &touching.manifold);
            }
        }
        self.remove_marked(state)
    }

    pub(super) fn impulse(&self, touching: &Touching<D>) -> f64 {
        self.constraints[touching.points.clone()].iter().map(|constraint| constraint.touch.impulse).sum()
    }

    /// Finds the motions `after` the impact, lets the game decide each first touch in it, and reports the pairs that
    /// `is_told` picks. None if no motion keeps the bodies apart; they then keep theirs.
    pub(super) fn exchange(
        &mut self,
        state: &mut State<D>,
        restitution: f64,
        handler: &mut Option<Handler>,
        is_told: impl Fn(&State<D>, Pair) -> bool,
    ) -> Option<Rebound> {
        self.rulings.clear();
        let rebound = loop {
            self.after.clone_from(&self.before);
            let Ok(rebound) =
                self.solver.resolve(&mut self.after, &mut self.constraints, &self.materials, restitution)
            else {
                self.after.clone_from(&self.before);
                self.constraints.iter_mut().for_each(|constraint| constraint.touch.impulse = 0.0);
                return None;
            };
            if handler.is_none() || self.ask_game(state, handler, &is_told) {
                break rebound;
            }
        };
        for touching in &self.manifolds {
            // The weight that a resting pair takes up meanwhile is no blow.
            let impulse = self.impulse(touching);
            let lightest =
                touching.places.iter().map(|&place| self.before[place].inverse_mass).fold(0.0, f64::max);
            let is_blow = impulse * lightest * state.step > SLOW * touching.manifold.size;
            let pair = touching.manifold.pair;
            if is_told(state, pair) && (is_blow || touching.points.start == 0 || !state.lasts(pair)) {
                state.log.events.extend(state.impact(&touching.manifold, impulse).map(Event::Impact));
            }
        }
        for (pair, ruling) in self.rulings.iter().filter(|(_, ruling)| ruling.steered) {
            for (index, after) in pair.bodies.iter().zip(ruling.after) {
                self.bodies
                    .iter()
                    .zip(&mut self.after)
                    .filter(|(other, _)| *other == index)
                    .for_each(|(_, motion)| *motion = after);
            }
        }
        Some(rebound)
    }

    /// Says whether the impulses stand. They do not if the game has let a pair pass, which then has none.
    fn ask_game(
        &mut self,
        state: &mut State<D>,
        handler: &mut Option<Handler>,
        is_told: impl Fn(&State<D>, Pair) -> bool,
    ) -> bool {
        for place in 0..self.manifolds.len() {
            let touching = self.manifolds[place].clone();
            let (pair, impulse) = (touching.manifold.pair, self.impulse(&touching));
            let is_asked = if place == 0 { is_told(state, pair) } else { !state.lasts(pair) };
            if touching.is_decided || impulse <= 0.0 || !is_asked {
                continue;
            }
            self.manifolds[place].is_decided = true;
            let motions =
                [&self.before, &self.after].map(|motions| touching.places.map(|place| motions[place]));
            let ruling = state.ask(handler, state.impact(&touching.manifold, impulse), pair, motions);
            self.rulings.push((pair, ruling));
            let touches = self.constraints[touching.points].iter().map(|constraint| constraint.touch);
            if state.lets_through(&ruling, touches, touching.manifold.size) {
                state.let_pass(pair.whole());
            }
            if ruling.is_void() {
                let passing =
                    self.constraints.iter_mut().filter(|constraint| constraint.places == touching.places);
                passing.for_each(|constraint| constraint.touch.normal = D::Vector::ZERO);
                return false;
            }
        }
        true
    }

    /// Removes the bodies that the game has marked. Says whether it has left the first pair alone.
    pub(super) fn remove_marked(&self, state: &mut State<D>) -> bool {
        for (pair, ruling) in &self.rulings {
            state.remove_marked(*pair, ruling);
        }
        let first = self.manifolds[0].manifold.pair;
        first.bodies.iter().all(|&index| state.bodies[index].flags.has(Flags::PRESENT))
            && !self.rulings.iter().any(|(pair, ruling)| pair.bodies == first.bodies && ruling.overrides())
    }
}
