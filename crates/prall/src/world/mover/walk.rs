//! The character's own movement.

use smallvec::{SmallVec, smallvec};

use super::contact::{Contact, Contacts};
use super::planes::{Plane, nearest_allowed};
use super::steer::{Barrier, Footing};
use super::terrain::Terrain;
use super::{Slide, SlideHit};
use crate::math::{Angular, Dimension, Vector};
use crate::tolerance::{HIDING_CONTACTS, KEPT_NORMAL_COSINE, MOST_STRIDES, MOVER_LEGS, STRAIGHT, STRIDE};

/// A move under way. A copy can try something and be thrown away.
#[derive(Clone)]
pub(super) struct Walk<'a, D: Dimension> {
    pub terrain: &'a Terrain<'a, D>,
    pub position: D::Vector,
    /// Those at the position.
    pub contacts: Contacts<'a, D>,
    /// What the last glide ran into.
    pub barriers: SmallVec<[Barrier<D>; 4]>,
    pub path: SmallVec<[D::Vector; 8]>,
    pub hits: SmallVec<[SlideHit<D>; 4]>,
    pub is_cut_short: bool,
}

impl<'a, D: Dimension> Walk<'a, D> {
    pub fn start(terrain: &'a Terrain<'a, D>) -> Self {
        let position = D::Vector::ZERO;
        Self {
            terrain,
            position,
            contacts: terrain.contacts(position),
            barriers: SmallVec::new(),
            path: smallvec![position],
            hits: SmallVec::new(),
            is_cut_short: false,
        }
    }

    /// A long move is cut into strides. Else the character would fly on along the tangent of a ramp that has
    /// ended, and would snap down a staircase all at once.
    pub fn walk(&mut self, mut by: D::Vector) {
        let terrain = self.terrain;
        let stride = STRIDE * terrain.size;
        if by.length() <= stride {
            return self.stride(by, true);
        }
        let footing = self.foothold(by).filter(|_| terrain.rules.snap > 0.0);
        if footing.is_some() {
            let mut following = self.clone();
            if following.strides(by, true) {
                return *self = following;
            }
        }
        // The ground ends on the way, and a round shape must not be pulled round the brink first.
        let free = terrain.sweep(self.position, by, &self.contacts).map_or(1.0, |(share, _)| share);
        self.advance(by * free);
        by *= 1.0 - free;
        if free < 1.0 {
            self.strides(by, false);
        }
        if let Some(footing) = footing {
            self.descend(0.0, Some((&footing, 0.0)));
        }
    }

    /// One that snaps gives up, and says so, when it loses the ground.
    fn strides(&mut self, by: D::Vector, snaps: bool) -> bool {
        let count = (by.length() / (STRIDE * self.terrain.size)).ceil().clamp(1.0, MOST_STRIDES);
        for _ in 0..count as u32 {
            let before = self.position;
            self.stride(by / count, snaps);
            if snaps && self.ground(self.terrain.seam).is_none() {
                return false;
            }
            if self.position == before {
                break;
            }
        }
        true
    }

    fn stride(&mut self, wish: D::Vector, snaps: bool) {
        let Terrain { rules, compass, .. } = self.terrain;
        let (start, rise) = (self.position, compass.rise(wish));
        let footing = if rules.step_height + rules.snap > 0.0 { self.foothold(wish) } else { None };
        let before = footing.map(|footing| (self.clone(), footing));
        self.glide(wish);
        if let Some((before, footing)) = before
            && self.barriers.iter().any(|barrier| barrier.footing != Footing::Ground)
            && let Some(climbed) = before.climb(&footing, wish, self.position)
        {
            *self = climbed;
        }
        let lift = (self.position - start).dot(compass.up) - rise.max(0.0);
        self.descend(lift.max(0.0), footing.as_ref().filter(|_| snaps).map(|footing| (footing, -rise)));
    }

    /// Moves along whatever is in the way, for as long as the wish lasts.
    pub fn glide(&mut self, wish: D::Vector) {
        let terrain = self.terrain;
        let (mut left, mut barriers) = (1.0, SmallVec::<[Barrier<D>; 4]>::new());
        self.barriers.clear();
        for _ in 0..MOVER_LEGS {
            let motion = terrain.compass.steer(wish, &barriers) * left;
            if motion.length() <= terrain.touch && !self.barriers.is_empty() || motion == D::Vector::ZERO {
                return;
            }
            let Some((share, hit)) = terrain.sweep(self.position, motion, &self.contacts) else {
                return self.advance(motion);
            };
            if motion.length() * share > hit.obstacle.touch {
                self.advance(motion * share);
                left *= 1.0 - share;
                barriers.clear();
            }
            let mended = terrain.without_seam(&hit, &self.contacts, self.position);
            // A lip in the surface that the character moves along. From here on it is hidden.
            if mended.normal != hit.normal && mended.normal.dot(motion) >= -terrain.touch {
                continue;
            }
            let barrier = Barrier { normal: mended.normal, footing: terrain.footing(&mended, self.position) };
            barriers.push(barrier);
            self.barriers.push(barrier);
            self.record(&mended);
        }
        self.is_cut_short = true;
    }

    pub fn advance(&mut self, motion: D::Vector) {
        if motion != D::Vector::ZERO {
            self.position += motion;
            self.contacts = self.terrain.contacts(self.position);
            self.extend_path(self.position);
        }
    }

    pub fn extend_path(&mut self, point: D::Vector) {
        if let [.., before, last] = self.path[..] {
            let (old, new) = (last - before, point - last);
            let sag = D::cross(old, new).magnitude();
            if old.dot(new) >= 0.0 && sag <= self.terrain.touch * (old + new).length() {
                self.path.pop();
            }
        }
        self.path.push(point);
    }

    pub fn record(&mut self, contact: &Contact<D>) {
        let hit = self.describe(contact);
        let is_same = |known: &SlideHit<D>| {
            (known.body, known.part) == (hit.body, hit.part)
                && known.normal.dot(hit.normal) > KEPT_NORMAL_COSINE
        };
        if !self.hits.iter().rev().take(2 * D::AXES).any(is_same) {
            self.hits.push(hit);
        }
    }

    fn describe(&self, contact: &Contact<D>) -> SlideHit<D> {
        SlideHit {
            body: contact.obstacle.id,
            part: contact.obstacle.body.shape.source_index(contact.obstacle.index),
            point: self.terrain.origin + contact.point,
            normal: contact.normal,
            position: self.terrain.origin + self.position,
        }
    }

    /// The most level footing within `margin` of the skin.
    pub fn ground(&self, margin: f64) -> Option<Contact<'a, D>> {
        let terrain = self.terrain;
        self.most_level(
            self.touched(margin).filter(|contact| terrain.footing(contact, self.position) != Footing::None),
        )
    }

    /// The most level of several steep surfaces that together leave no way down, as the sides of a groove do.
    fn wedge(&self) -> Option<Contact<'a, D>> {
        let up = self.terrain.compass.up;
        let planes: SmallVec<[_; 8]> = self
            .touched(0.0)
            .take(HIDING_CONTACTS)
            .map(|contact| Plane::through_origin(contact.normal))
            .collect();
        let is_held = nearest_allowed(-up, &planes, 0.0).is_none_or(|fall| fall.length() < STRAIGHT);
        self.most_level(self.touched(0.0).filter(|contact| is_held && contact.normal.dot(up) > STRAIGHT))
    }

    fn touched(&self, margin: f64) -> impl Iterator<Item = Contact<'a, D>> {
        let reach = self.terrain.rules.skin + margin;
        self.contacts
            .iter()
            .copied()
            .filter(move |contact| contact.gap <= reach + 2.0 * contact.obstacle.touch)
    }

    fn most_level(&self, contacts: impl Iterator<Item = Contact<'a, D>>) -> Option<Contact<'a, D>> {
        let flatness = |contact: &Contact<D>| contact.normal.dot(self.terrain.compass.up);
        contacts.reduce(|best, next| if flatness(&next) > flatness(&best) { next } else { best })
    }

    /// The ground, unless the wish is to leave it.
    fn foothold(&self, wish: D::Vector) -> Option<Contact<'a, D>> {
        if self.terrain.compass.rise(wish) > 0.0 { None } else { self.ground(self.terrain.seam) }
    }

    pub fn finish(self, carried: D::Vector) -> Slide<D> {
        let terrain = self.terrain;
        Slide {
            position: terrain.origin + self.position,
            ground: self.ground(0.0).or_else(|| self.wedge()).map(|ground| self.describe(&ground)),
            is_stuck: self.contacts.iter().any(|contact| contact.gap < -terrain.seam),
            path: self.path.iter().map(|&point| terrain.origin + point).collect(),
            hits: self.hits,
            carried,
            is_cut_short: self.is_cut_short,
            compass: terrain.compass,
            barriers: self.barriers,
        }
    }
}
