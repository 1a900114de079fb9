//! Stating the sectors, and asking what is in them.

use super::World;
use crate::body::{BodyId, BodyState};
use crate::broad::Sectors;
use crate::error::Error;
use crate::math::{Aabb, Dimension, Vector};
use crate::tolerance::ROUND_OFF;

/// Moving bodies per automatic sector.
const CROWDING: usize = 4;

impl<D: Dimension> World<D> {
    /// States the sectors by which the world numbers its space, or with `None`, the default, leaves them to it.
    ///
    /// They never change a result, and bodies outside still collide. Neighbours are found in cells that the world fits
    /// to its bodies. Only a single sector turns those off, so that every pair is tested.
    pub fn set_sectors(&mut self, sectors: Option<Sectors<D>>) {
        self.engine.set_sectors(sectors);
    }

    /// The stated sectors, if any.
    pub fn stated_sectors(&self) -> Option<Sectors<D>> {
        self.engine.culling().exclusions().sectors
    }

    /// The stated sectors, or else a grid fitted around the bodies as they are now.
    ///
    /// Fitting looks at every body, and its numbers hold only until they move. State the sectors, or keep
    /// this value, to ask many questions.
    pub fn sectors(&self) -> Sectors<D> {
        self.stated_sectors().unwrap_or_else(|| {
            let bodies = self.bodies().map(|(_, body)| body);
            let boxes = bodies.clone().map(|body| body.shape.bounds(&body.pose()));
            let bounds =
                boxes.filter(|bounds| bounds.half_extents().length().is_finite()).reduce(Aabb::union);
            let bounds = bounds.unwrap_or(Aabb::around(D::Vector::ZERO, 1.0));
            // Flat geometry, or a lone point, still gets sectors with a volume.
            let size = bounds.half_extents().max_element().max(bounds.centre().length());
            let bounds = bounds.grown(if size.is_normal() { size * ROUND_OFF } else { 1.0 });
            Sectors::fitted(bounds, bodies.filter(|body| !body.is_fixed()).count() / CROWDING)
        })
    }

    /// The [sectors](Self::sectors) that a body's bounding sphere reaches into, in rising order.
    pub fn sectors_of(&self, id: BodyId) -> Result<Vec<usize>, Error> {
        let body = self.get(id).ok_or(Error::StaleHandle)?;
        Ok(self.sectors().reached_by(body.centre(), bounding_radius(body)).collect())
    }

    /// The bodies whose bounding spheres reach into a [sector](Self::sectors), by rising index. It looks at
    /// every body.
    pub fn bodies_in_sector(&self, sector: usize) -> Result<Vec<BodyId>, Error> {
        let sectors = self.sectors();
        let Some(mut bounds) = sectors.sector_bounds(sector) else {
            return Err(Error::invalid(
                "sector",
                format!("must be below {}, but is {sector}", sectors.count()),
            ));
        };
        if sectors.is_terrain() {
            (bounds.min[1], bounds.max[1]) = (f64::NEG_INFINITY, f64::INFINITY);
        }
        let reaches = |body: &BodyState<D>| {
            bounds.overlaps(&Aabb::around(body.centre(), f64::from(body.reach)))
                && sectors.is_reached(sector, body.centre(), bounding_radius(body))
        };
        Ok(self.bodies().filter(|(_, body)| reaches(body)).map(|(id, _)| id).collect())
    }
}

/// About the body's centre. Unlike its `reach`, it is not rounded up.
pub(super) fn bounding_radius<D: Dimension>(body: &BodyState<D>) -> f64 {
    if body.is_dynamic() { body.shape.reach() } else { body.shape.reach_from_origin() }
}
