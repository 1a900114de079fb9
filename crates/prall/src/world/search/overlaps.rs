//! What is at a point, in a region, or in something else. Touching counts, and the shapes decide, not their boxes.

use super::{Filter, index};
use crate::body::BodyId;
use crate::broad::{Copies, PairFinder, are_matched};
use crate::error::{self, Error};
use crate::math::{Aabb, Dimension, IntoVector, Pose, Vector, precompiled};
use crate::query::{Placed, are_within, holds};
use crate::shape::Shape;
use crate::sort::Sort;
use crate::tolerance::{BATCH_GRAIN, SMALLEST};
use crate::world::World;

impl<D: Dimension> World<D> {
    /// The bodies that have the point in or on them, by rising index.
    pub fn containing(&self, point: impl IntoVector<D>, filter: &Filter<D>) -> Result<Vec<BodyId>, Error> {
        let point = error::finite_vector("point", point.into_vector())?;
        let (world, at) = (self, Aabb::around(point, 0.0));
        precompiled!(|world: &World<D>, at: Aabb<D>, filter: &Filter<D>| -> Result<Vec<BodyId>, Error> {
            Ok(world.gather(at, filter, |body| holds(body, at.min)))
        })
    }

    /// The bodies that touch or overlap a shape, by rising index.
    pub fn overlapping(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        filter: &Filter<D>,
    ) -> Result<Vec<BodyId>, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      filter: &Filter<D>|
         -> Result<Vec<BodyId>, Error> {
            let own = Placed::checked(shape, pose)?;
            Ok(world.gather(shape.bounds(pose), filter, |body| are_within(own, body, 0.0)))
        })
    }

    /// Whether any body touches or overlaps a shape.
    pub fn overlaps_any(&self, shape: &Shape<D>, pose: &Pose<D>, filter: &Filter<D>) -> Result<bool, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      filter: &Filter<D>|
         -> Result<bool, Error> {
            let own = Placed::checked(shape, pose)?;
            let mut found = false;
            world.search_around(shape.bounds(pose), 0.0, filter, |_, other, _| {
                found = are_within(own, other, 0.0);
                if found { f64::NEG_INFINITY } else { 0.0 }
            });
            Ok(found)
        })
    }

    /// The bodies whose shapes reach into a finite box, by rising index.
    pub fn in_region(&self, region: &Aabb<D>, filter: &Filter<D>) -> Result<Vec<BodyId>, Error> {
        let world = self;
        precompiled!(|world: &World<D>, region: &Aabb<D>, filter: &Filter<D>| -> Result<Vec<BodyId>, Error> {
            let (min, max) =
                (error::finite_vector("region", region.min)?, error::finite_vector("region", region.max)?);
            if (max - min).min_element() < 0.0 {
                return Err(Error::invalid(
                    "region",
                    format!("must have min ≤ max, but has {min} and {max}"),
                ));
            }
            let shape = Shape::cuboid(region.half_extents().max(D::Vector::splat(SMALLEST)));
            let own = Placed { shape: &shape, pose: &Pose::at(region.centre()) };
            Ok(world.gather(*region, filter, |body| {
                let bounds = body.shape.bounds(body.pose);
                (region.contains(bounds.min) && region.contains(bounds.max)) || are_within(own, body, 0.0)
            }))
        })
    }

    /// Every pair of bodies that touch or overlap, lower index first, in rising order. It uses the world's threads.
    ///
    /// Both bodies pass the filter, and their layers, `ignores` and `target` let them meet. At least one is not
    /// fixed, so a level's tiles do not report each other. A game that moves its objects itself makes them
    /// kinematic, teleports them, and never needs a step.
    pub fn overlapping_pairs(&self, filter: &Filter<D>) -> Result<Vec<[BodyId; 2]>, Error> {
        let world = self;
        precompiled!(|world: &World<D>, filter: &Filter<D>| -> Result<Vec<[BodyId; 2]>, Error> {
            let bodies = &world.engine.state().bodies;
            let admitted = bodies.iter().filter(|&(index, _)| filter.admits(bodies, index));
            let (members, mut boxes): (Vec<_>, Vec<_>) =
                admitted.map(|(index, body)| (index, index::bounds(body))).unzip();
            let (mut finder, mut copies) = (PairFinder::new(), Copies::default());
            copies.add_to(&mut boxes, bodies);
            let near = finder.find(&boxes)?.iter().filter_map(|&pair| copies.originals(pair, &boxes));
            let near: Vec<_> = near
                .map(|(pair, image)| (pair.map(|place| members[place as usize]), image))
                .filter(|&([a, b], _)| {
                    !(bodies[a].is_fixed() && bodies[b].is_fixed()) && are_matched(bodies, a, b)
                })
                .collect();
            let touching = world.threads.map(&near, 4 * BATCH_GRAIN, |&(pair, image)| {
                let [a, b] = pair.map(|index| &bodies[index]);
                let [pose_a, mut pose_b] = [a.pose(), b.pose()];
                pose_b.position += bodies.shift(image);
                let mut shapes = filter
                    .shapes_of(bodies, a)
                    .flat_map(|own| filter.shapes_of(bodies, b).map(move |other| (own, other)));
                shapes.any(|(own, other)| {
                    are_within(
                        Placed { shape: own, pose: &pose_a },
                        Placed { shape: other, pose: &pose_b },
                        0.0,
                    )
                })
            });
            let kept = near.iter().zip(touching).filter(|(_, touching)| *touching);
            let mut pairs: Vec<_> =
                kept.map(|(&([a, b], _), _)| [a.min(b), a.max(b)].map(|index| bodies.id(index))).collect();
            pairs.order();
            pairs.dedup();
            Ok(pairs)
        })
    }

    fn gather(&self, region: Aabb<D>, filter: &Filter<D>, test: impl Fn(Placed<D>) -> bool) -> Vec<BodyId> {
        let mut found = Vec::new();
        self.search_around(region, 0.0, filter, |id, other, _| {
            if test(other) {
                found.push(id);
            }
            0.0
        });
        found.order();
        found.dedup();
        found
    }
}
