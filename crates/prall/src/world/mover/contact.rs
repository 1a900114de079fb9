//! What the character touches, and whether it can stand on that.

use smallvec::SmallVec;

use super::steer::Footing;
use super::terrain::{Obstacle, Resistance, Terrain};
use crate::math::{Dimension, Rotation, Vector};
use crate::query::convex::{Separation, gap_along, separation};
use crate::shape::{Convex, Site};
use crate::sort::Sort;
use crate::tolerance::{EDGE_PROBE, HIDING_CONTACTS, NEAR_TOUCH, ONE_WAY_FACING, STRAIGHT};

#[derive(Clone, Copy)]
pub(super) struct Contact<'a, D: Dimension> {
    pub obstacle: Obstacle<'a, D>,
    /// The gap along the normal.
    pub gap: f64,
    /// From the obstacle to the character.
    pub normal: D::Vector,
    /// On the obstacle.
    pub point: D::Vector,
}

pub(super) type Contacts<'a, D> = SmallVec<[Contact<'a, D>; 4]>;

impl<'a, D: Dimension> Contact<'a, D> {
    pub fn new(obstacle: Obstacle<'a, D>, found: &Separation<D>) -> Self {
        Self { obstacle, gap: found.distance, normal: found.normal, point: found.point_a }
    }

    /// How much the gap is below `level`. A one-way surface asks for no skin: it would lift what jumps through it.
    pub fn shortfall(&self, level: f64) -> f64 {
        let is_one_way = matches!(self.obstacle.resistance, Resistance::OneWay(_));
        (if is_one_way { 0.0 } else { level }) - self.gap
    }

    pub fn keeps(&self, level: f64) -> bool {
        self.shortfall(level) <= 2.0 * self.obstacle.touch
    }

    /// Whether the point is on a corner or an edge that sticks out.
    pub fn protrudes(&self) -> bool {
        let Obstacle { body, pose, index, .. } = self.obstacle;
        let (point, normal) = (pose.inverse_transform_point(self.point), pose.rotation.unrotate(self.normal));
        body.shape.site(index, point, normal) == Site::Convex
    }
}

impl<'a, D: Dimension> Terrain<'a, D> {
    /// All that is within a seam of the skin and would bear the character or stop it, deepest first.
    pub fn contacts(&self, position: D::Vector) -> Contacts<'a, D> {
        let (margin, mut contacts) = (self.rules.skin + self.seam, Contacts::new());
        self.for_each_obstacle(&self.figure(position), margin, D::Vector::ZERO, &mut |obstacle| {
            let contact = Contact::new(obstacle, &self.measure(&obstacle, position));
            if contact.gap <= margin + obstacle.touch && self.holds(&contact, position, -self.compass.up) {
                contacts.push(contact);
            }
            0.0
        });
        contacts.order_by(|a, b| a.gap.total_cmp(&b.gap).then(a.obstacle.key().cmp(&b.obstacle.key())));
        if contacts.iter().all(|contact| is_alike(contact, &contacts[0])) {
            return contacts;
        }
        let near = &contacts[..contacts.len().min(HIDING_CONTACTS)];
        let is_bare = |contact: &&Contact<D>| self.cover(contact, near, position).is_none();
        let fronts: Contacts<D> = near.iter().filter(is_bare).copied().collect();
        contacts.iter().map(|contact| self.without_seam(contact, &fronts, position)).collect()
    }

    /// The side of a tile, or the edge of a triangle, takes the normal of the surface that it lies in.
    pub fn without_seam(
        &self,
        contact: &Contact<'a, D>,
        fronts: &[Contact<D>],
        position: D::Vector,
    ) -> Contact<'a, D> {
        self.cover(contact, fronts, position).map_or(*contact, |normal| Contact {
            normal,
            gap: self.gap_along(&contact.obstacle, position, normal),
            ..*contact
        })
    }

    /// The normal of a tangent plane that the contact's obstacle lies behind, unless the reverse holds too.
    fn cover(&self, contact: &Contact<D>, fronts: &[Contact<D>], position: D::Vector) -> Option<D::Vector> {
        let covers = |front: &&Contact<D>| {
            !is_alike(front, contact)
                && self.is_behind(&contact.obstacle, front, position)
                && !self.is_behind(&front.obstacle, contact, position)
        };
        fronts.iter().find(covers).map(|front| front.normal)
    }

    pub fn is_behind(&self, obstacle: &Obstacle<D>, front: &Contact<D>, position: D::Vector) -> bool {
        // A shell curves out from behind any plane.
        !obstacle.convex.core.is_shell()
            && self.gap_along(obstacle, position, front.normal) >= front.gap.min(self.rules.skin) - self.seam
    }

    /// Whether the obstacle stands firm at this contact against a motion.
    pub fn holds(&self, contact: &Contact<D>, position: D::Vector, motion: D::Vector) -> bool {
        match contact.obstacle.resistance {
            Resistance::Solid => true,
            Resistance::Loose => self.is_level(contact.normal),
            Resistance::OneWay(open) => {
                let facing = contact.normal.dot(open);
                let arrives = facing > STRAIGHT && motion.dot(open) < -STRAIGHT * motion.length();
                contact.gap >= -self.seam
                    && (facing > ONE_WAY_FACING || arrives)
                    && !self.is_passing_at(contact, position)
            }
        }
    }

    /// Whether the contact is on a one-way surface's corner, with part of the character past it already. A round
    /// foot that comes from the side must not be lifted onto that.
    pub fn is_beside(&self, contact: &Contact<D>, position: D::Vector, open: D::Vector) -> bool {
        let corner = Convex::ball(contact.point, 0.0);
        gap_along(&corner, &self.figure(position), open) < -self.seam && contact.protrudes()
    }

    /// Whether the character is inside a one-way part that goes on at the contact, like the tile before.
    fn is_passing_at(&self, contact: &Contact<D>, position: D::Vector) -> bool {
        let (point, mut is_passing) = (Convex::ball(contact.point, 0.0), false);
        self.for_each_obstacle(&point, self.seam, D::Vector::ZERO, &mut |other| {
            is_passing |= matches!(other.resistance, Resistance::OneWay(_))
                && other.key() != contact.obstacle.key()
                && separation(&other.convex, &point).distance <= self.seam
                && self.measure(&other, position).distance < -self.seam;
            0.0
        });
        is_passing
    }

    pub fn footing(&self, contact: &Contact<D>, position: D::Vector) -> Footing {
        self.footing_below(contact, self.sole(position) + self.rules.step_height.max(self.rules.snap))
    }

    /// A round shape meets a stair's edge with a steep normal. That is told from a steep slope by what follows:
    /// the surface stops rising steeply, right there or at least below the height `top`.
    pub fn footing_below(&self, contact: &Contact<D>, top: f64) -> Footing {
        let (up, has_stairs) = (self.compass.up, self.rules.step_height + self.rules.snap > 0.0);
        if self.is_level(contact.normal) {
            return Footing::Ground;
        }
        let room = top - contact.point.dot(up);
        if !has_stairs || contact.normal.dot(up) <= NEAR_TOUCH || room < -contact.obstacle.touch {
            return Footing::None;
        }
        let Some(inward) = self.compass.level(-contact.normal).try_normalize() else { return Footing::None };
        let (sine, cosine) = ((1.0 - self.flatness * self.flatness).sqrt(), self.flatness);
        let (beside, probe) =
            (contact.point + contact.normal * (4.0 * contact.obstacle.touch), EDGE_PROBE * self.size);
        let is_edge = self.is_clear(beside, (inward * cosine + up * sine) * probe)
            || self
                .is_clear(beside + up * room, inward * (room * cosine / sine + probe).min(4.0 * self.reach));
        if is_edge { Footing::Edge } else { Footing::None }
    }
}

fn is_alike<D: Dimension>(a: &Contact<D>, b: &Contact<D>) -> bool {
    (a.normal - b.normal).length_squared() <= STRAIGHT * STRAIGHT
}
