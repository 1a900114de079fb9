//! Finding what a body touches where the user has put it.

use super::Edits;
use crate::body::Flags;
use crate::broad::{Relation, relation};
use crate::math::{Aabb, Dimension, Each, Image, Vector};
use crate::sort::Sort;
use crate::step::culling::Culling;
use crate::step::state::{Pair, PairManifold, Role, State, gap_between};
use crate::tolerance::{MOST_OVERLAPS, NEGLIGIBLE, ROUND_OFF, SEAM, TOUCH};

const KEPT_CANDIDATES: usize = 1024;

impl<D: Dimension> Edits<D> {
    pub(super) fn discover_placed(&mut self, state: &mut State<D>, culling: &mut Culling<D>) {
        let mut found = std::mem::take(&mut self.nearby);
        let mut others = std::mem::take(&mut self.candidates);
        state.changed.sort_unstable();
        for place in 0..state.changed.len() {
            let index = state.changed[place];
            let body = &state.bodies[index];
            if !body.flags.has(Flags::PLACED) {
                continue;
            }
            let (bounds, fixed) =
                (state.bounds(index).grown(1e-6 * f64::from(body.reach).min(f64::MAX)), body.is_fixed());
            others.clear();
            for image in state.bodies.images_near(&bounds) {
                let region = state.bodies.region_for(&bounds, image);
                let near = if fixed || image != Image::HOME {
                    state.grid.near(&region, &mut found)
                } else {
                    state.grid.neighbours(index, &mut found)
                };
                let touches = |other: u32| {
                    let body = &state.bodies[other];
                    state.bodies.has_image(other, image)
                        && region.overlaps(&Aabb::around(body.centre(), f64::from(body.reach)))
                };
                others.extend(
                    near.iter()
                        .filter(|&&other| other != index && touches(other))
                        .map(|&other| (other, image)),
                );
            }
            if !fixed {
                state.fixed.for_each_in(&state.bodies, &bounds, |other, image| others.push((other, image)));
            }
            // Of two placed bodies, the later looks.
            others.retain(|&(other, _)| !state.bodies[other].flags.has(Flags::PLACED));
            others.sort_unstable();
            state.bodies[index].flags.set(Flags::PLACED, false);
            self.discover(state, culling, index, &others);
        }
        // A level has all bodies for candidates, once.
        others.clear();
        others.shrink_to(KEPT_CANDIDATES);
        (self.nearby, self.candidates) = (found, others);
    }

    /// Finds what a body that the user has put somewhere touches or overlaps. `others` are its candidates.
    pub(super) fn discover(
        &mut self,
        state: &mut State<D>,
        culling: &mut Culling<D>,
        index: u32,
        others: &[(u32, Image)],
    ) {
        let mut manifolds = std::mem::take(&mut self.found);
        for &(other, image) in others {
            let [body, neighbour] = [index, other].each(|index| &state.bodies[index]);
            let relation = relation(&state.bodies, index, other);
            let flagged = (body.flags | neighbour.flags).has(Flags::EXCLUDED)
                && !(body.is_fixed() || neighbour.is_fixed());
            if relation == Relation::Ignore || (flagged && culling.screens_out(state, index, other)) {
                continue;
            }
            let whole = Pair::new(&state.bodies, [index, other], [0; 2], image).whole();
            let touch = TOUCH * whole.size(&state.bodies) + 4.0 * ROUND_OFF * body.path.position.length();
            if culling.is_unseen(state, [index, other]) {
                if !state.method.is_discrete()
                    && gap_between(&state.bodies, whole, [state.now, 0.0], touch) < touch
                {
                    state.pass_unseen(whole);
                }
                continue;
            }
            // Thousands of bodies in one spot would make millions of contacts.
            if body.links().len().min(neighbour.links().len()) >= MOST_OVERLAPS {
                state.log.squeezes += 1;
                continue;
            }
            if state.has_part_filters([index, other]) {
                state
                    .entries_of_parts([index, other], image)
                    .into_iter()
                    .for_each(|entry| state.enter(entry));
            }
            manifolds.clear();
            state.manifolds_between([index, other], image, touch, &mut manifolds);
            manifolds.order_by_key(|manifold| manifold.pair.parts);
            if relation == Relation::Sense {
                if manifolds.iter().any(|manifold| manifold.gap < 0.0) {
                    state.enter(whole);
                }
                continue;
            }
            for manifold in &manifolds {
                let lies_still = state.approach(manifold).abs() < NEGLIGIBLE;
                if state.contacts.governing(&state.bodies, manifold.pair).is_none()
                    && (manifold.gap < -touch || lies_still)
                {
                    start_in_touch(state, manifold);
                }
            }
        }
        self.found = manifolds;
    }
}

fn start_in_touch<D: Dimension>(state: &mut State<D>, manifold: &PairManifold<D>) {
    if state.passes_one_way(manifold, D::Vector::ZERO) {
        return state.let_pass(manifold.pair);
    }
    let contact = state.record(manifold, Role::Loose);
    for index in manifold.pair.bodies {
        if manifold.gap < -SEAM * manifold.size && state.bodies[index].is_dynamic() {
            state.bodies[index].support_mut().credit = f64::INFINITY;
        }
    }
    state.guard_overlap(contact);
}
