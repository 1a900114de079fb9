//! Keeping the bodies of a world that wraps within its box, and finding their neighbours beyond its edges.

use super::State;
use crate::math::{Aabb, Dimension, Image, Vector};
use crate::reuse::retain;
use crate::tolerance::CELL_MARGIN;

impl<D: Dimension> State<D> {
    /// Brings a body that the user has put somewhere into the box. Its path is based at the present.
    #[inline]
    pub fn fold(&mut self, index: u32) {
        let Some(&wrap) = self.bodies.wrap().filter(|_| !self.bodies[index].is_endless()) else { return };
        let body = &self.bodies[index];
        let laps = if body.is_fixed() {
            // A wall on the upper edge stays where it was put.
            let (middle, max) = (self.bounds(index).centre(), wrap.bounds().max);
            let laps = wrap.laps_home(middle);
            D::Vector::from_fn(|axis| if middle[axis] == max[axis] { 0.0 } else { laps[axis] })
        } else {
            wrap.laps_home(body.path.position)
        };
        self.shift_by(index, laps);
        self.bodies.extend_to(index, self.now);
    }

    /// The same for a body that has left by its own motion. If it is `leaving` along an axis, upwards or not, it goes
    /// over that edge even if round-off has it still short of it. Says whether the body has been moved.
    pub fn carry_over_edges(&mut self, index: u32, leaving: Option<(usize, bool)>) -> bool {
        let Some(&wrap) = self.bodies.wrap().filter(|_| !self.bodies[index].is_endless()) else {
            return false;
        };
        let body = &self.bodies[index];
        let mut laps = wrap.laps_home(body.path.position);
        if let Some((axis, upwards)) = leaving.filter(|&(axis, _)| laps[axis] == 0.0) {
            laps[axis] = if upwards { -1.0 } else { 1.0 };
        }
        if body.is_dynamic() {
            self.edge_energy +=
                body.mass * body.options().gravity_scale * self.gravity.dot(laps * wrap.period());
        }
        self.shift_by(index, laps);
        laps != D::Vector::ZERO
    }

    /// At the end of a step, brings back the bodies that the work limit has left outside the box.
    pub fn fold_stragglers(&mut self) {
        let Some(&wrap) = self.bodies.wrap().filter(|_| self.log.stalls > 0) else { return };
        for index in self.moving_bodies() {
            if wrap.laps_home(self.bodies[index].centre_at(self.now)) != D::Vector::ZERO {
                self.renew(index);
                self.carry_over_edges(index, None);
            }
        }
    }

    /// Puts one of its images in the body's place. That changes nothing but coordinates, so its contacts and joints go on.
    fn shift_by(&mut self, index: u32, laps: D::Vector) {
        let Some(&wrap) = self.bodies.wrap().filter(|_| laps != D::Vector::ZERO) else { return };
        let body = &mut self.bodies[index];
        let position = body.path.position + laps * wrap.period();
        body.path.position = if body.is_fixed() { position } else { wrap.clamp(position) };
        if let Some(support) = &mut body.support {
            support.laps -= laps;
            for attachment in &support.joints {
                let joint = &mut self.joints[attachment.joint];
                if joint.gear.is_none() {
                    joint.laps += if joint.a == index { laps } else { -laps };
                }
            }
        }
        let mut contacts = std::mem::take(&mut *self.doomed);
        self.contacts.list_of(&self.bodies, index, &mut contacts);
        for &contact in &contacts {
            let pair = &mut self.contacts[contact].pair;
            if !pair.bodies.iter().any(|&index| self.bodies[index].is_endless()) {
                pair.image = pair.image.shifted(if pair.bodies[0] == index { laps } else { -laps });
            }
        }
        *self.doomed = contacts;
        self.note_replaced(index);
    }

    /// A box around the body's bounding sphere, with room for the margins of a touch.
    #[inline]
    pub fn vicinity(&self, index: u32) -> Aabb<D> {
        let body = &self.bodies[index];
        Aabb::around(body.centre_at(self.now), CELL_MARGIN * f64::from(body.reach))
    }

    /// The other moving bodies whose `image` this one could touch now, and some more.
    #[inline]
    pub fn neighbours_in<'a>(&self, index: u32, image: Image, found: &'a mut Vec<u32>) -> &'a mut [u32] {
        match image {
            Image::HOME => self.grid.all_neighbours(index, found),
            _ => self.others_in(index, &self.vicinity(index), image, found),
        }
    }

    /// The other moving bodies whose `image` could reach into the region while they stay in their cells.
    pub fn others_in<'a>(
        &self,
        index: u32,
        region: &Aabb<D>,
        image: Image,
        found: &'a mut Vec<u32>,
    ) -> &'a mut [u32] {
        let near = self.grid.all_near(&self.bodies.region_for(region, image), found);
        retain(near, |other| other != index && self.bodies.has_image(other, image))
    }
}
