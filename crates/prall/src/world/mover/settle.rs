//! Getting out of an overlap.

use smallvec::SmallVec;

use super::contact::Contact;
use super::planes::{Plane, nearest_allowed};
use super::sweep::keep_first;
use super::terrain::Resistance;
use super::walk::Walk;
use crate::math::{Dimension, Vector};
use crate::query::convex::separation;
use crate::shape::Convex;
use crate::tolerance::{DIGGING_ROUNDS, HIDING_CONTACTS, SETTLING_REACH, SETTLING_ROUNDS};

impl<D: Dimension> Walk<'_, D> {
    /// Where there is no room, the skin gives way first and moving bodies next. Fixed geometry always holds,
    /// unless the character is buried in it.
    pub fn settle(&mut self) {
        let skin = self.terrain.rules.skin;
        if self.contacts.iter().all(|contact| contact.keeps(skin)) {
            return;
        }
        let way_out = self
            .way_out(skin, |_| true)
            .or_else(|| self.way_out(0.0, |_| true))
            .or_else(|| self.way_out(0.0, |contact| contact.obstacle.body.is_fixed()))
            .or_else(|| self.dig());
        if let Some(offset) = way_out {
            self.advance(offset);
        }
    }

    /// The shortest move to a gap of `level` from all that counts. It passes through nothing new.
    fn way_out(&self, level: f64, counts: fn(&Contact<D>) -> bool) -> Option<D::Vector> {
        let terrain = self.terrain;
        let (mut offset, mut contacts) = (D::Vector::ZERO, self.contacts.clone());
        let mut planes = SmallVec::<[Plane<D::Vector>; 8]>::new();
        let farthest =
            SETTLING_REACH * terrain.reach - contacts.iter().map(|contact| contact.gap).fold(0.0, f64::min);
        let plane = |contact: &Contact<D>, offset: D::Vector| Plane {
            normal: contact.normal,
            offset: contact.normal.dot(offset) + contact.shortfall(level),
        };
        for _ in 0..SETTLING_ROUNDS {
            contacts.retain(|contact| counts(contact));
            if contacts.iter().all(|contact| contact.keeps(level)) {
                return Some(offset);
            }
            planes.extend(contacts.iter().take(HIDING_CONTACTS).map(|contact| plane(contact, offset)));
            let target = nearest_allowed(D::Vector::ZERO, &planes, 0.5 * terrain.touch)?;
            if target.length() > farthest {
                return None;
            }
            let (from, motion, mut first) = (self.position + offset, target - offset, None);
            terrain.for_each_obstacle(&terrain.figure(from), terrain.rules.skin, motion, &mut |obstacle| {
                let is_new = || terrain.measure(&obstacle, from).distance > terrain.rules.skin + terrain.seam;
                if obstacle.resistance == Resistance::Solid && is_new() {
                    keep_first(&mut first, terrain.stop_at(obstacle, from, motion));
                }
                1.0
            });
            offset += motion * first.map_or(1.0, |(share, _)| share);
            contacts = terrain.contacts(self.position + offset);
        }
        None
    }

    /// Inside a mass of tiles, every part's way out leads into the next. So the character tunnels in straight
    /// lines, and takes the shortest that comes out. One that is only sunk, as at a seam, may go no farther than its
    /// own reach, and its middle through nothing.
    fn dig(&self) -> Option<D::Vector> {
        let terrain = self.terrain;
        let centre = terrain.figure(self.position).bounds().centre();
        let middle = Convex::ball(centre, 0.0);
        let buries = |contact: &Contact<D>| {
            let Contact { obstacle, .. } = contact;
            obstacle.body.shape.thickness(obstacle.index) > 0.0
                && separation(&obstacle.convex, &middle).distance <= 0.0
        };
        let is_buried = self.contacts.iter().any(buries);
        let farthest = if is_buried { f64::INFINITY } else { terrain.reach };
        let axes = (0..D::AXES).flat_map(|axis| [D::Vector::unit(axis), -D::Vector::unit(axis)]);
        let normals = self.contacts.iter().take(2 * D::AXES).map(|contact| contact.normal);
        let mut best: Option<D::Vector> = None;
        for direction in [terrain.rules.up].into_iter().chain(axes).chain(normals) {
            let limit = best.map_or(farthest, |best| best.length() - terrain.seam);
            let way = self.tunnel(direction, limit).map(|length| direction * length);
            best = way.filter(|&way| is_buried || terrain.is_clear(centre, way)).or(best);
        }
        best
    }

    fn tunnel(&self, direction: D::Vector, limit: f64) -> Option<f64> {
        let (terrain, skin) = (self.terrain, self.terrain.rules.skin);
        let mut length = 0.0;
        for _ in 0..DIGGING_ROUNDS {
            let position = self.position + direction * length;
            // No part lets go before its depth is covered. Its own normal may show a nearer end than the far side.
            let exit = |contact: &Contact<D>| {
                let by_normal = (skin - contact.gap) / contact.normal.dot(direction).max(0.0);
                by_normal.min(skin - terrain.gap_along(&contact.obstacle, position, direction))
            };
            let contacts = terrain.contacts(position);
            let inside = contacts.iter().filter(|contact| !contact.keeps(skin));
            let Some(further) = inside.map(exit).reduce(f64::max) else { return Some(length) };
            length += further;
            if length >= limit {
                return None;
            }
        }
        None
    }
}
