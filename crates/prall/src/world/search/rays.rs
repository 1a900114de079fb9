//! Rays through a world.

use super::{Filter, Least, Probe, keep_firsts};
use crate::body::BodyId;
use crate::error::Error;
use crate::math::{Aabb, Dimension, precompiled};
use crate::query::{Placed, Ray, RayHit, ranked_ray_hit};
use crate::sort::Sort;
use crate::world::World;

impl<D: Dimension> World<D> {
    /// The first body that the ray meets, by the rules of [`query::ray`](crate::query::ray).
    pub fn ray(&self, ray: &Ray<D>, filter: &Filter<D>) -> Result<Option<(BodyId, RayHit<D>)>, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      ray: &Ray<D>,
                      filter: &Filter<D>|
         -> Result<Option<(BodyId, RayHit<D>)>, Error> {
            let mut first = Least(None);
            world.trace(ray, filter, |rank, body, hit| {
                first.offer(rank, body, hit);
                first.measure()
            })?;
            Ok(first.take())
        })
    }

    /// Every body that the ray meets, each with its first hit, nearest first.
    pub fn ray_all(&self, ray: &Ray<D>, filter: &Filter<D>) -> Result<Vec<(BodyId, RayHit<D>)>, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      ray: &Ray<D>,
                      filter: &Filter<D>|
         -> Result<Vec<(BodyId, RayHit<D>)>, Error> {
            let mut hits = Vec::new();
            world.trace(ray, filter, |rank, body, hit| {
                hits.push((rank, body, hit));
                f64::INFINITY
            })?;
            hits.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let mut hits = hits.into_iter().map(|(_, body, hit)| (body, hit)).collect();
            keep_firsts(&mut hits);
            Ok(hits)
        })
    }

    /// Whether the ray meets anything: the cheapest test for a line of sight.
    pub fn ray_any(&self, ray: &Ray<D>, filter: &Filter<D>) -> Result<bool, Error> {
        let world = self;
        precompiled!(|world: &World<D>, ray: &Ray<D>, filter: &Filter<D>| -> Result<bool, Error> {
            let mut found = false;
            world.trace(ray, filter, |_, _, _| {
                found = true;
                f64::NEG_INFINITY
            })?;
            Ok(found)
        })
    }

    /// `found` takes each hit with its rank, and returns the last time that is still of interest.
    fn trace(
        &self,
        ray: &Ray<D>,
        filter: &Filter<D>,
        mut found: impl FnMut(f64, BodyId, RayHit<D>) -> f64,
    ) -> Result<(), Error> {
        ray.validate()?;
        let probe = Probe::Along(Aabb::around(ray.origin, 0.0), ray.direction);
        self.search_shapes(&probe, ray.until, filter, |id, _, Placed { shape, pose }, until| {
            let hit = ranked_ray_hit(&ray.until(until), shape, pose);
            hit.map_or(until, |(rank, hit)| {
                until.min(found(
                    rank,
                    id,
                    RayHit { point: self.engine.state().bodies.fold(hit.point), ..hit },
                ))
            })
        })
        .map_err(|far| far.blame("until"))
    }
}
