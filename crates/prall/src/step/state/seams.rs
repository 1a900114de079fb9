//! Making a few manifolds out of the many that a body has with the parts of one surface.
//!
//! All fixed bodies make one surface, and any other body makes its own. Its parts meet at *seams*, whose edges and
//! sides are no part of the surface and must deflect nothing.

use smallvec::SmallVec;

use super::contact::Pair;
use super::manifold::PairManifold;
use crate::body::{Bodies, BodyState, Flags};
use crate::math::{Dimension, Vector};
use crate::query::convex::{Manifold, ManifoldPoint};
use crate::tolerance::{
    HIDING_CONTACTS, LYING_FLAT, ROCKING, ROUND_OFF, SAME_FACE, SAME_NORMAL, SEAM, TOUCH,
};

/// What a manifold is to the others on its surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    #[default]
    Own,
    /// As `Own`, and the first choice to stand for others with its normal.
    Leading,
    /// A seam, on or behind the tangent plane of a nearer manifold. It has been given that plane's normal.
    Hidden,
    /// Its points have gone to another manifold with the same normal.
    Joined,
}

impl<D: Dimension> PairManifold<D> {
    pub fn is_own(&self) -> bool {
        matches!(self.standing, Standing::Own | Standing::Leading)
    }

    /// Whether `other` is an edge, vertex or side that lies on or behind this nearer manifold's tangent plane.
    fn hides(&self, other: &Self) -> bool {
        let Some(first) = self.points().first() else { return false };
        let noise = ROUND_OFF * first.point_b.length();
        // The normal may be that of a flat side that rocks a little, so the plane goes through the nearest point.
        let behind = |point: D::Vector| {
            let offsets = self.points().iter().map(|anchor| point - anchor.point_b);
            let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let slack = SEAM * other.size + noise;
            offset.is_some_and(|offset| {
                offset.dot(self.normal) >= -slack || self.curves_through(offset, other.normal, slack)
            })
        };
        // Under such a side, each tile's normal is a little different, and all are real.
        let same = if other.points().len() > 1 { SAME_FACE } else { SAME_NORMAL };
        // And its leading edge may be a little deeper than any point that it rests on.
        let tolerance = if self.points().len() > 1 { ROCKING } else { TOUCH };
        self.gap <= other.gap + tolerance * other.size + noise
            && self.normal.dot(other.normal) < same
            && other.points().iter().all(|point| behind(point.point_b))
    }

    /// Whether the surface is hollow and goes through an edge at this offset, which has another normal than the surface.
    /// It rises from its tangent plane by half its curvature times the square of the chord.
    fn curves_through(&self, offset: D::Vector, normal: D::Vector, slack: f64) -> bool {
        let curvature = f64::from(self.hollowness);
        curvature > 0.0
            && (offset.dot(self.normal) + 0.5 * curvature * offset.length_squared()).abs() <= slack
            && (self.normal + offset * curvature)
                .try_normalize()
                .is_some_and(|own| own.dot(normal) < LYING_FLAT)
    }

    /// As [`Self::hides`], where of two that hide each other only the nearer does.
    fn prevails_over(&self, other: &Self) -> bool {
        let order = |manifold: &Self| {
            (manifold.gap, manifold.pair.bodies[1], manifold.pair.parts[1], manifold.pair.image)
        };
        self.pair.parts[0] == other.pair.parts[0]
            && self.hides(other)
            && (!other.hides(self) || order(self) < order(other))
    }

    /// Whether this manifold is a seam in the surface that one of `others` touches.
    pub fn is_ghost(&self, others: &[Self], bodies: &Bodies<D>) -> bool {
        let surface = self.pair.surface(bodies);
        has_seams(&bodies[self.pair.bodies[1]])
            && others.iter().any(|other| other.pair.surface(bodies) == surface && other.prevails_over(self))
    }
}

/// Whether a contact with this body B can be a ghost, or hide one.
#[inline]
pub(crate) fn has_seams<D: Dimension>(body_b: &BodyState<D>) -> bool {
    body_b.is_fixed() || body_b.shape.part_count() > 1
}

/// Gives each of a body's manifolds with one surface its standing, in linear time. Those with the same normal and the
/// same `owner` become one.
pub(crate) fn find_seams<D: Dimension>(
    manifolds: &mut [PairManifold<D>],
    bodies: &Bodies<D>,
    owner: impl Fn(&Pair) -> u32,
) {
    if manifolds.len() < 2 {
        return;
    }
    if has_seams(&bodies[manifolds[0].pair.bodies[1]]) {
        hide_seams(manifolds);
    }
    let is_round = bodies[manifolds[0].pair.bodies[0]].flags.has(Flags::ROUND);
    for first in 0..manifolds.len() {
        // Sorted manifolds have those of one owner side by side.
        let own = owner(&manifolds[first].pair);
        if manifolds[first].is_own() && manifolds[first].gap.is_finite() {
            let count = manifolds[first..].iter().take_while(|other| owner(&other.pair) == own).count();
            let is_anchored = !bodies[manifolds[first].pair.bodies[1]].is_dynamic();
            join(&mut manifolds[first..first + count], is_round, is_anchored);
        }
    }
}

pub(crate) fn hide_seams<D: Dimension>(manifolds: &mut [PairManifold<D>]) {
    // The nearest for each normal. The others could hide nothing more.
    let mut planes = SmallVec::<[usize; HIDING_CONTACTS]>::new();
    for (place, manifold) in manifolds.iter().enumerate().filter(|(_, manifold)| manifold.gap.is_finite()) {
        let is_alike = |other: &PairManifold<D>| {
            other.pair.parts[0] == manifold.pair.parts[0] && other.normal.dot(manifold.normal) >= SAME_NORMAL
        };
        let rival = planes.iter().position(|&plane| is_alike(&manifolds[plane])).or_else(|| {
            let farthest =
                |a: &usize, b: &usize| manifolds[planes[*a]].gap.total_cmp(&manifolds[planes[*b]].gap);
            (planes.len() == HIDING_CONTACTS).then(|| (0..planes.len()).max_by(farthest)).flatten()
        });
        match rival {
            Some(rival) if manifold.gap < manifolds[planes[rival]].gap => planes[rival] = place,
            Some(_) => {}
            None => planes.push(place),
        }
    }
    if planes.len() < 2 {
        return;
    }
    let planes: SmallVec<[PairManifold<D>; 4]> = planes.iter().map(|&plane| manifolds[plane]).collect();
    for manifold in manifolds.iter_mut().filter(|manifold| manifold.gap.is_finite()) {
        let hiding = planes.iter().filter(|plane| plane.prevails_over(manifold));
        if let Some(plane) = hiding.min_by(|a, b| a.gap.total_cmp(&b.gap)) {
            (manifold.standing, manifold.geometry.normal) = (Standing::Hidden, plane.normal);
        }
    }
}

/// Makes one manifold of the first and all that have its normal.
///
/// Two images of a dynamic body turn about different points, so unless body B `is_anchored` they stay apart.
fn join<D: Dimension>(manifolds: &mut [PairManifold<D>], is_round: bool, is_anchored: bool) {
    let (normal, image) = (manifolds[0].normal, manifolds[0].pair.image);
    let joins = |manifold: &PairManifold<D>| {
        manifold.is_own()
            && manifold.gap.is_finite()
            && manifold.normal.dot(normal) >= LYING_FLAT
            && (is_anchored || manifold.pair.image == image)
    };
    if !manifolds[1..].iter().any(joins) {
        return;
    }
    let (mut leader, mut nearest) = (0, manifolds[0]);
    let mut points = SmallVec::<[ManifoldPoint<D>; 32]>::new();
    for (place, manifold) in manifolds.iter_mut().enumerate().filter(|(_, manifold)| joins(manifold)) {
        let [a, b] = manifold.pair.parts;
        // Ids are unique only within a pair of parts.
        let salt =
            a.wrapping_mul(0x9e37_79b1) ^ b.wrapping_mul(0x85eb_ca6b) ^ manifold.pair.image.code() << 23;
        points.extend(manifold.points().iter().map(|point| ManifoldPoint { id: point.id ^ salt, ..*point }));
        leader = if manifold.standing == Standing::Leading { place } else { leader };
        nearest = if manifold.gap < nearest.gap { *manifold } else { nearest };
        manifold.standing = Standing::Joined;
    }
    let leader = &mut manifolds[leader];
    leader.geometry =
        if is_round { nearest.geometry } else { Manifold::spanning(nearest.normal, &points, leader.size) };
    (leader.gap, leader.standing) = (nearest.gap, Standing::Leading);
}
