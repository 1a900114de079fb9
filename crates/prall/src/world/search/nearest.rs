//! The nearest body.

use super::{Filter, Least};
use crate::body::BodyId;
use crate::error::{self, Error};
use crate::math::{Dimension, IntoVector, Pose, precompiled};
use crate::query::{Distance, Nearest, Placed, distance_within};
use crate::shape::Shape;
use crate::world::World;

impl<D: Dimension> World<D> {
    /// The body that is nearest to a shape, or deepest in it, with the [`query::distance`](crate::query::distance)
    /// from the shape to it. Only bodies `within` that gap count; it is zero or more, and may be infinite.
    pub fn nearest(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        within: f64,
        filter: &Filter<D>,
    ) -> Result<Option<(BodyId, Distance<D>)>, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      shape: &Shape<D>,
                      pose: &Pose<D>,
                      within: f64,
                      filter: &Filter<D>|
         -> Result<Option<(BodyId, Distance<D>)>, Error> {
            let own = Placed::checked(shape, pose)?;
            if within != f64::INFINITY {
                error::not_negative("within", within)?;
            }
            let mut nearest = Least(None);
            world.search_around(shape.bounds(pose), within, filter, |id, other, limit| {
                if let Some(found) = distance_within(own, other, limit) {
                    nearest.offer(found.distance, id, found);
                }
                nearest.measure().clamp(0.0, limit)
            });
            Ok(nearest.take())
        })
    }

    /// As [`nearest`](Self::nearest) for a point, with the answer of
    /// [`query::nearest_point`](crate::query::nearest_point).
    pub fn nearest_point(
        &self,
        point: impl IntoVector<D>,
        within: f64,
        filter: &Filter<D>,
    ) -> Result<Option<(BodyId, Nearest<D>)>, Error> {
        let at = Pose::at(error::finite_vector("point", point.into_vector())?);
        Ok(self.nearest(&Shape::POINT, &at, within, filter)?.map(|(body, found)| {
            let Distance {
                point_b: point, normal, distance, site_b: site, part_b: part, is_estimate, ..
            } = found;
            (body, Nearest { point, normal: -normal, distance, site, part, is_estimate })
        }))
    }
}
