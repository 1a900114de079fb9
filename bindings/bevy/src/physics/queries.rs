//! Rays, casts and overlaps.

use bevy_ecs::entity::Entity;
use prall::query::{RayHit, Sweep};
use prall::{BodyId, Vector};

use super::{Filter, Physics};
use crate::collider::Collider;
use crate::error::Error;
use crate::space::{Space, to_bevy, to_engine};

/// A place on a body's surface that a query or the mover has found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<D: Space> {
    /// The body.
    pub entity: Entity,
    /// Its collider: the same entity, or one below it.
    pub collider: Entity,
    /// The number of the triangle or segment, if the body's only collider is on its own entity.
    pub part: u32,
    /// In the world.
    pub point: D::Vec,
    /// Of unit length, away from the body.
    pub normal: D::Vec,
    /// How far from its start the ray, shape or character met the body.
    pub distance: f32,
}

impl<D: Space> Physics<D> {
    /// The first body that a ray meets `within` a distance, which may be infinite.
    pub fn ray(&self, ray: D::Ray, within: f32, filter: &Filter) -> Result<Option<Hit<D>>, Error> {
        let found = self.world.ray(&D::ray_from(ray).until(within.into()), &filter.for_query(self))?;
        Ok(found.and_then(|found| self.ray_hit(found)))
    }

    /// Every body that the ray meets, each with its first hit, nearest first.
    pub fn ray_all(&self, ray: D::Ray, within: f32, filter: &Filter) -> Result<Vec<Hit<D>>, Error> {
        let found = self.world.ray_all(&D::ray_from(ray).until(within.into()), &filter.for_query(self))?;
        Ok(found.into_iter().filter_map(|found| self.ray_hit(found)).collect())
    }

    /// The first body that a shape hits as it moves `by` an offset.
    pub fn cast(
        &self,
        shape: &Collider<D>,
        from: impl Into<D::Isometry>,
        by: D::Vec,
        filter: &Filter,
    ) -> Result<Option<Hit<D>>, Error> {
        let by = to_engine::<D>(by);
        let sweep = Sweep::new(shape.shape(), D::pose_from(from.into())).velocity(by);
        let found = self.world.cast(sweep, 1.0, &filter.for_query(self))?;
        Ok(found
            .and_then(|(id, hit)| self.hit(id, hit.part_b, hit.point, -hit.normal, hit.time * by.length())))
    }

    /// The nearest surface `within` a distance of a point. From inside a body, the distance is negative.
    pub fn nearest_point(
        &self,
        point: D::Vec,
        within: f32,
        filter: &Filter,
    ) -> Result<Option<Hit<D>>, Error> {
        let found =
            self.world.nearest_point(to_engine::<D>(point), within.into(), &filter.for_query(self))?;
        Ok(found.and_then(|(id, near)| self.hit(id, near.part, near.point, near.normal, near.distance)))
    }

    /// The bodies that have the point in or on them.
    pub fn containing(&self, point: D::Vec, filter: &Filter) -> Result<Vec<Entity>, Error> {
        let found = self.world.containing(to_engine::<D>(point), &filter.for_query(self))?;
        Ok(found.into_iter().filter_map(|id| self.entity(id)).collect())
    }

    /// The bodies that touch or overlap a shape.
    pub fn overlapping(
        &self,
        shape: &Collider<D>,
        at: impl Into<D::Isometry>,
        filter: &Filter,
    ) -> Result<Vec<Entity>, Error> {
        let found =
            self.world.overlapping(shape.shape(), &D::pose_from(at.into()), &filter.for_query(self))?;
        Ok(found.into_iter().filter_map(|id| self.entity(id)).collect())
    }

    /// The bodies that a moving body is in lasting contact with.
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.id(entity).into_iter().flat_map(|id| self.world.touching(id)).filter_map(|id| self.entity(id))
    }

    fn ray_hit(&self, (id, hit): (BodyId, RayHit<D>)) -> Option<Hit<D>> {
        self.hit(id, hit.part, hit.point, hit.normal, hit.time)
    }

    pub(super) fn hit(
        &self,
        id: BodyId,
        part: u32,
        point: D::Vector,
        normal: D::Vector,
        distance: f64,
    ) -> Option<Hit<D>> {
        let entity = self.entity(id)?;
        let (point, normal) = (to_bevy::<D>(point), to_bevy::<D>(normal));
        Some(Hit {
            entity,
            collider: self.collider(entity, part),
            part,
            point,
            normal,
            distance: distance as f32,
        })
    }
}
