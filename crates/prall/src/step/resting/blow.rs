//! The impacts that the solver has taken: the game's say in the first touches, and one report for each pair of bodies.

use super::solver::{Solver, Struck};
use crate::body::Flags;
use crate::math::Dimension;
use crate::query::convex::{Manifold, ManifoldPoint};
use crate::response::{Rigid, Touch};
use crate::sort::Sort;
use crate::step::state::{Event, Handler, Pair, PairManifold, Ruling, State};

#[derive(Debug, Default)]
pub(super) struct Blows<D: Dimension> {
    /// Those of the island that is being solved.
    struck: Vec<(Pair, Struck<D>)>,
    /// The first touches in this step on which the game has ruled, by their bodies.
    rulings: Vec<(Pair, Ruling<D>)>,
    asked: Vec<[u32; 2]>,
}

impl<D: Dimension> Blows<D> {
    /// Says whether the solver's answer stands. It does not if the game has let a pair pass, which then has no contact.
    /// `origin` is the velocity of the solver's frame.
    pub fn settle(
        &mut self,
        state: &mut State<D>,
        handler: &mut Option<Handler>,
        solver: &Solver<D>,
        origin: D::Vector,
    ) -> bool {
        self.struck.clear();
        self.struck.extend(solver.struck().map(|struck| (state.contacts[struck.contact].pair, struck)));
        self.struck.order_by_key(|(pair, _)| *pair);
        if handler.is_some() && !self.ask_game(state, handler, origin) {
            return false;
        }
        self.asked.clear();
        for struck in self.struck.chunk_by(|a, b| a.0.bodies == b.0.bodies) {
            let is_told = is_first_touch(state, struck)
                || struck.iter().any(|(_, struck)| {
                    struck.is_blow && !state.contacts[struck.contact].is_just_struck(state.tick)
                });
            if is_told {
                let (manifold, impulse) = sum_up(state, struck);
                state.log.events.extend(state.impact(&manifold, impulse).map(Event::Impact));
            }
            for (_, struck) in struck {
                let contact = &mut state.contacts[struck.contact];
                contact.struck_in = Some(state.tick).filter(|_| struck.is_blow).or(contact.struck_in);
                if !(struck.is_blow && contact.restitution > 0.0) {
                    state.make_persistent(struck.contact);
                }
            }
        }
        true
    }

    /// Whether all that were struck in the island that was settled last stay in touch.
    pub fn all_last(&self, state: &State<D>) -> bool {
        self.struck.iter().all(|(pair, _)| state.lasts(*pair))
    }

    /// Says whether it has let no pair pass.
    fn ask_game(&mut self, state: &mut State<D>, handler: &mut Option<Handler>, origin: D::Vector) -> bool {
        let (known, mut stands) = (self.asked.len(), true);
        for struck in self.struck.chunk_by(|a, b| a.0.bodies == b.0.bodies) {
            let (pair, Struck { after, .. }) = struck[0];
            if !is_first_touch(state, struck) || self.asked[..known].binary_search(&pair.bodies).is_ok() {
                continue;
            }
            self.asked.push(pair.bodies);
            let (before, (manifold, impulse)) = (state.movers(pair), sum_up(state, struck));
            let after = [0, 1].map(|side| Rigid {
                velocity: after[side].linear + origin,
                spin: after[side].angular,
                ..before[side]
            });
            let impact = state.impact(&manifold, impulse);
            let ruling = state.ask(handler, impact, pair, [before, after]);
            let pivots = manifold.pair.pivots(&state.bodies, state.now);
            let touches = manifold.points().iter().map(|point| {
                Touch::new([point.point_a - pivots[0], point.point_b - pivots[1]], manifold.normal)
            });
            if state.lets_through(&ruling, touches, manifold.size) {
                state.let_pass_later(manifold.pair);
                state.log.events.extend(impact.filter(|_| !ruling.is_void()).map(Event::Impact));
                stands = false;
            }
            if ruling.steered || ruling.removed != [false; 2] {
                self.rulings.push((pair, ruling));
            }
        }
        self.asked.order();
        stands
    }

    /// Once the bodies have their paths. Those that the game has steered fly off at once.
    pub fn carry_out_rulings(&mut self, state: &mut State<D>) {
        self.asked.clear();
        for (pair, ruling) in self.rulings.iter().filter(|(_, ruling)| ruling.steered) {
            for (index, after) in pair.bodies.into_iter().zip(ruling.after) {
                if state.bodies[index].is_dynamic() {
                    state.interrupt(index);
                    (state.bodies[index].path.velocity, state.bodies[index].spin) =
                        (after.velocity, after.spin);
                    state.launch(index);
                }
            }
        }
        if !self.rulings.is_empty() {
            self.rulings.drain(..).for_each(|(pair, ruling)| state.remove_marked(pair, &ruling));
            let bodies = &state.bodies;
            state.touching.retain(|&index| bodies[index].flags.has(Flags::TOUCHING));
            state.touching.sort_unstable();
        }
    }
}

/// Of the contacts between two bodies.
fn is_first_touch<D: Dimension>(state: &State<D>, struck: &[(Pair, Struck<D>)]) -> bool {
    !state.lasts(struck[0].0)
        && !struck.iter().any(|(_, struck)| state.contacts[struck.contact].is_just_struck(state.tick))
}

/// The points of the strongest contact that were struck, and the impulse of all.
fn sum_up<D: Dimension>(state: &State<D>, struck: &[(Pair, Struck<D>)]) -> (PairManifold<D>, f64) {
    let strongest = struck
        .iter()
        .fold(&struck[0].1, |most, (_, next)| if next.impulse > most.impulse { next } else { most });
    let contact = &state.contacts[strongest.contact];
    let (pivot, mut geometry) =
        (state.bodies[contact.pair.bodies[0]].centre_at(state.now), Manifold::empty(contact.normal));
    for (point, _) in contact.points().iter().zip(strongest.points).filter(|(_, is_hit)| *is_hit) {
        let point_a = pivot + point.arm;
        geometry.push(ManifoldPoint {
            point_a,
            point_b: point_a + contact.lead,
            distance: point.gap,
            id: point.id,
        });
    }
    let manifold = PairManifold {
        pair: contact.pair,
        geometry,
        gap: contact.gap,
        size: contact.size,
        ..PairManifold::default()
    };
    (manifold, struck.iter().map(|(_, struck)| struck.impulse).sum())
}
