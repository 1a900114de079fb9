//! The bodies that one impact reaches: those that touch the two, and those that hit them at the same moment.

use std::ops::Range;

use crate::body::{Bodies, Flags, Material};
use crate::broad::{Relation, relation};
use crate::math::{Aabb, Dimension, Each, Image, Vector};
use crate::response::{Constraint, Rigid, Simultaneous, Touch, noise};
use crate::sort::Sort;
use crate::step::state::{Pair, PairManifold, Ruling, State, find_seams, placed_parts};
use crate::tolerance::{
    CORE, DULL_GROUP, FLAT_LANDING, LIVELY, LIVELY_GROUP, LYING_FLAT, NEGLIGIBLE, ROUND_OFF, SEAM, SLOW, TIE,
};

/// A manifold between two of the group's bodies.
#[derive(Clone, Debug)]
pub(super) struct Touching<D: Dimension> {
    pub manifold: PairManifold<D>,
    pub places: [usize; 2],
    /// Its share of the constraints.
    pub points: Range<usize>,
    /// The game has had its say in it.
    pub is_decided: bool,
}

#[derive(Debug, Default)]
pub(super) struct Group<D: Dimension> {
    /// The first two are the pair that has met.
    pub(super) bodies: Vec<u32>,
    pub(super) before: Vec<Rigid<D>>,
    pub(super) after: Vec<Rigid<D>>,
    /// The first is that of the pair.
    pub(super) manifolds: Vec<Touching<D>>,
    pub(super) constraints: Vec<Constraint<D>>,
    /// One for each constraint.
    pub(super) materials: Vec<Material>,
    pub(super) solver: Simultaneous<D>,
    pub(super) rulings: Vec<(Pair, Ruling<D>)>,
    /// The contacts of so many bodies have been taken in.
    grown: usize,
    found: Vec<PairManifold<D>>,
    nearby: Vec<u32>,
}

/// Which of a body's contacts join a group.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Those that touch now.
    Touching,
    /// Those that are guarded, with all points that may come down.
    Guarded,
}

impl<D: Dimension> Group<D> {
    pub(super) fn begin(&mut self, state: &State<D>, manifold: &PairManifold<D>) {
        self.bodies.clear();
        self.manifolds.clear();
        self.constraints.clear();
        self.materials.clear();
        self.grown = 0;
        self.add(state, manifold);
    }

    fn place_of(&mut self, index: u32) -> usize {
        self.bodies.iter().position(|&other| other == index).unwrap_or_else(|| {
            self.bodies.push(index);
            self.bodies.len() - 1
        })
    }

    fn add(&mut self, state: &State<D>, manifold: &PairManifold<D>) {
        let places = manifold.pair.bodies.map(|index| self.place_of(index));
        let (pivots, first) = (manifold.pair.pivots(&state.bodies, state.now), self.constraints.len());
        let belt = state.belt(manifold.pair, manifold.normal);
        for point in manifold.points() {
            let middle = (point.point_a + point.point_b) * 0.5;
            let touch = Touch { belt, ..Touch::new(pivots.each(|pivot| middle - pivot), manifold.normal) };
            self.constraints.push(Constraint { places, touch, allowance: 0.0 });
            self.materials.push(state.material(manifold.pair));
        }
        self.manifolds.push(Touching {
            manifold: *manifold,
            places,
            points: first..self.constraints.len(),
            is_decided: false,
        });
    }

    /// Takes in the contacts of the first `count` bodies, which brings in further bodies.
    pub(super) fn grow(&mut self, state: &State<D>, count: usize, reach: Reach) {
        while self.grown < count.min(self.bodies.len()) {
            let index = self.bodies[self.grown];
            self.grown += 1;
            if !state.bodies[index].is_dynamic() || state.bodies[index].links().is_empty() {
                continue;
            }
            let mut found = std::mem::take(&mut self.found);
            found.clear();
            for link in state.bodies[index].links() {
                let contact = &state.contacts[link.contact];
                let is_done =
                    state.bodies[link.other].is_dynamic() && self.bodies[..self.grown].contains(&link.other);
                let counts = if reach == Reach::Guarded { contact.is_guarded() } else { contact.is_solid() };
                // A link answers through its joints, so it has events of its own.
                if counts && contact.core.is_some() && !is_done && !state.bodies[link.other].is_linked() {
                    let margin = contact.size * if reach == Reach::Guarded { CORE } else { SEAM };
                    let parts = placed_parts(&state.bodies, contact.pair, state.now);
                    let manifold = if reach == Reach::Guarded || !contact.is_lively() {
                        PairManifold::rough(contact.pair, &parts, contact.size, margin, Some(contact.normal))
                    } else {
                        PairManifold::new(contact.pair, &parts, contact.size, margin, None)
                    };
                    found.extend(manifold.gap.is_finite().then_some(manifold));
                }
            }
            sort_out(&state.bodies, &mut found);
            self.add_new(state, &found);
            self.found = found;
        }
    }

    fn add_new(&mut self, state: &State<D>, manifolds: &[PairManifold<D>]) {
        for manifold in manifolds.iter().filter(|manifold| manifold.is_own()) {
            let is_known = |touching: &Touching<D>| {
                touching.manifold.normal.dot(manifold.normal) >= LYING_FLAT
                    && touching.manifold.pair.surface(&state.bodies) == manifold.pair.surface(&state.bodies)
                    && (touching.manifold.pair.image == manifold.pair.image
                        || state.bodies[manifold.pair.bodies[1]].is_fixed())
                    && touching.manifold.points().len() >= manifold.points().len()
            };
            let is_one_way =
                manifold.pair.bodies.iter().any(|&index| state.bodies[index].options().one_way.is_some());
            let is_solid = !is_one_way || state.contacts.find(&state.bodies, manifold.pair).is_some();
            if is_solid && !self.manifolds.iter().any(is_known) {
                self.add(state, manifold);
            }
        }
    }

    /// Reads the true motion of every body.
    pub(super) fn read_motions(&mut self, state: &State<D>) {
        self.before.clear();
        self.before.extend(self.bodies.iter().map(|&index| state.bodies[index].rigid_at(state.now)));
        self.after.clone_from(&self.before);
    }

    /// Whether the impact of a pair, which alone would leave it with the motion `after`, concerns other manifolds too.
    /// If so, the group is gathered.
    #[inline]
    pub(super) fn is_reached(
        &mut self,
        state: &State<D>,
        manifold: &PairManifold<D>,
        after: &[Rigid<D>; 2],
        around: &[PairManifold<D>],
    ) -> bool {
        let has_links =
            |&index: &u32| state.bodies[index].is_dynamic() && !state.bodies[index].links().is_empty();
        if around.len() < 2 && !manifold.pair.bodies.iter().any(has_links) {
            return false;
        }
        self.begin(state, manifold);
        self.add_new(state, around);
        self.grow(state, 2, Reach::Touching);
        self.read_motions(state);
        self.after[..2].copy_from_slice(after);
        let tolerance = noise(&self.before, &self.constraints);
        let is_struck = |touching: &Touching<D>| {
            // A resting pair's own little speed is the solver's business.
            let rests = state.contacts.find(&state.bodies, touching.manifold.pair).is_some();
            self.constraints[touching.points.clone()].iter().any(|point| {
                let [before, after] = [&self.before, &self.after].map(|motions| point.closing_speed(motions));
                if rests {
                    after > before.max(0.0) + SLOW * touching.manifold.size / state.step
                } else {
                    before.max(after) > tolerance
                }
            })
        };
        let is_reached = self.manifolds[1..].iter().any(is_struck);
        if is_reached {
            let is_lively = self.materials[0].restitution >= LIVELY;
            self.grow(state, if is_lively { LIVELY_GROUP } else { DULL_GROUP }, Reach::Touching);
        }
        is_reached
    }

    /// Adds the manifolds of the other pairs that hit one of these two at this moment, and so on from those.
    #[inline(never)]
    pub(super) fn find_ties(&mut self, state: &State<D>, pair: Pair, ties: &mut Vec<PairManifold<D>>) {
        let Self { bodies, found, nearby, .. } = self;
        bodies.clear();
        bodies.extend(pair.bodies.iter().filter(|&&index| state.bodies[index].is_dynamic()));
        let mut done = 0;
        while let Some(&index) = bodies.get(done).filter(|_| done < LIVELY_GROUP) {
            done += 1;
            let body = &state.bodies[index];
            let (centre, reach) = (body.centre_at(state.now), f64::from(body.reach));
            let margin =
                FLAT_LANDING * body.shape.least_thickness() + 4.0 * ROUND_OFF * centre.abs().max_element();
            found.clear();
            let mut look_at = |other: u32, image: Image| {
                let neighbour = &state.bodies[other];
                let is_near = (neighbour.centre_at(state.now) + state.bodies.shift(image) - centre).length()
                    <= reach + f64::from(neighbour.reach) + margin;
                let is_screened =
                    !neighbour.is_fixed() && (body.flags | neighbour.flags).has(Flags::EXCLUDED);
                if is_near
                    && !is_screened
                    && !neighbour.is_linked()
                    && !bodies[..done].contains(&other)
                    && relation(&state.bodies, index, other) == Relation::Collide
                {
                    state.manifolds_between([index, other], image, margin, found);
                }
            };
            for image in state.bodies.images_near(&state.vicinity(index)) {
                state.neighbours_in(index, image, nearby).iter().for_each(|&other| look_at(other, image));
            }
            state.fixed.for_each_in(&state.bodies, &Aabb::around(centre, reach + margin), look_at);
            found.order_by_key(|manifold| manifold.pair);
            for manifold in found.iter().filter(|manifold| manifold.pair != pair) {
                // Half of what the queue takes for a tie, so that the answer does not depend on which ties it saw.
                let approach = state.approach(manifold);
                let is_due =
                    approach > NEGLIGIBLE && manifold.gap.abs() <= 0.5 * TIE * approach * manifold.size;
                if is_due && state.contacts.find(&state.bodies, manifold.pair).is_none() {
                    ties.push(*manifold);
                    let other = manifold.pair.bodies[0] + manifold.pair.bodies[1] - index;
                    if state.bodies[other].is_dynamic() && !bodies.contains(&other) {
                        bodies.push(other);
                    }
                }
            }
        }
    }
}

/// Sorts manifolds by surface, and gives each its standing there. A side that lands on several parts lands on all
/// at once, whichever bodies those belong to.
pub(super) fn sort_out<D: Dimension>(bodies: &Bodies<D>, manifolds: &mut Vec<PairManifold<D>>) {
    if manifolds.len() > 1 {
        manifolds.order_by_key(|manifold| (manifold.pair.surface(bodies), manifold.pair));
        manifolds.dedup_by_key(|manifold| manifold.pair);
        for surface in manifolds.chunk_by_mut(|a, b| a.pair.surface(bodies) == b.pair.surface(bodies)) {
            find_seams(surface, bodies, |_| 0);
        }
    }
}
