//! The pairs that are close at one moment, from the same sectors and rules as prediction's.

use super::Method;
use crate::body::{BodyState, Flags};
use crate::broad::{Relation, relation};
use crate::math::{Aabb, Dimension, Pose, Vector};
use crate::query::convex::separation;
use crate::shape::Convex;
use crate::step::Engine;

#[derive(Debug, Default)]
pub(super) struct Search<D: Dimension> {
    /// The answer: moving bodies whose bounding spheres are close, in no particular order.
    pub pairs: Vec<([u32; 2], Relation)>,
    /// One for each slot.
    spots: Vec<Spot<D>>,
    candidates: Vec<u32>,
}

/// What the search reads of a body, kept small so that its neighbours are in the cache.
#[derive(Clone, Copy, Debug, Default)]
struct Spot<D: Dimension> {
    centre: D::Vector,
    reach: f32,
    /// It looks for its neighbours. Of two that do, the one with the lower index takes the pair.
    looks: bool,
    excluded: bool,
    /// Partial checks apply to its pairs with other slow bodies.
    slow: bool,
}

impl<D: Dimension> Engine<D> {
    /// Finds the moving pairs that would touch now if every body were larger by `skin`.
    pub(super) fn find_close_pairs(&mut self, skin: f64, search: &mut Search<D>) {
        let Search { pairs, spots, candidates } = search;
        self.list_in_sectors(spots);
        pairs.clear();
        let (mut tests, mut deferred) = (0, 0);
        for (index, spot) in (0..).zip(spots.iter()).filter(|(_, spot)| spot.looks) {
            let reach = f64::from(spot.reach) + 2.0 * skin;
            let waits = spot.slow && !self.has_turn(index);
            let neighbours = if skin == 0.0 {
                self.grid.neighbours(index, candidates)
            } else {
                self.grid.near(&Aabb::around(spot.centre, reach), candidates)
            };
            for &other in &*neighbours {
                let neighbour = &spots[other as usize];
                if (other <= index && neighbour.looks)
                    || ((spot.excluded || neighbour.excluded) && self.skips(index, other))
                {
                    continue;
                }
                if waits && neighbour.slow {
                    deferred += 1;
                    continue;
                }
                tests += 1;
                let reach = reach + f64::from(neighbour.reach);
                if (neighbour.centre - spot.centre).length_squared() <= reach * reach {
                    match relation(&self.bodies, index, other) {
                        Relation::Ignore => {}
                        relation => pairs.push(([index, other], relation)),
                    }
                }
            }
        }
        self.log.pair_tests += tests;
        self.log.skipped.slow_pairs += deferred;
    }

    fn list_in_sectors(&mut self, spots: &mut Vec<Spot<D>>) {
        spots.clear();
        for index in self.slot_numbers() {
            let body = &self.bodies[index];
            if !body.flags.has(Flags::PRESENT) || body.is_fixed() || body.flags.has(Flags::SIDELINED) {
                spots.push(Spot::default());
                continue;
            }
            self.grid.place(index, body, self.now);
            spots.push(Spot {
                centre: body.centre_at(self.now),
                reach: body.reach,
                looks: !body.flags.has(Flags::ASLEEP),
                excluded: body.flags.has(Flags::EXCLUDED),
                slow: self.may_wait(body),
            });
        }
    }

    #[inline]
    fn may_wait(&self, body: &BodyState<D>) -> bool {
        let rules = &self.exclusions.rules;
        // A spring that acted only in some steps would not bear its load.
        let sprung = || self.discrete.method == Method::Spring && !body.links().is_empty();
        rules.share < 1.0
            && body.velocity_at(self.now).length() + body.swing() < rules.slower_than
            && !body.options().exempt
            && !sprung()
    }

    /// Whether the body's slow pairs are checked in this step. Turns are evenly spaced, for any share.
    #[inline]
    fn has_turn(&self, index: u32) -> bool {
        let turns_until = |count: f64| (count * self.exclusions.rules.share) as u64;
        let count = f64::from(self.tick) + f64::from(index);
        turns_until(count + 1.0) > turns_until(count)
    }

    /// Visits the fixed parts whose boxes are within `skin` of the body's bounding sphere: their body, how the
    /// two relate, and a way to measure their distance from that sphere.
    #[inline]
    pub(super) fn for_each_wall_near(
        &self,
        index: u32,
        skin: f64,
        mut visit: impl FnMut(u32, Relation, &dyn Fn() -> f64),
    ) {
        let body = &self.bodies[index];
        let (centre, reach) = (body.centre_at(self.now), f64::from(body.reach));
        self.fixed.for_each_in(&self.bodies, &Aabb::around(centre, reach + skin), |wall| {
            let relation = relation(&self.bodies, index, wall);
            if relation == Relation::Ignore {
                return;
            }
            let BodyState { shape, path, rotation, .. } = &self.bodies[wall];
            let centre =
                Pose::<D> { position: path.position, rotation: *rotation }.inverse_transform_point(centre);
            shape.for_each_part_in(&Aabb::around(centre, reach + skin), |part| {
                let point = Convex::ball(centre, 0.0);
                visit(wall, relation, &|| separation(&point, &shape.part(part)).distance - reach);
            });
        });
    }
}
