//! Overlap and signed distance of two shapes.

use super::pairing::{Pairing, PartPair, Placed};
use super::{convex, cuboids, escape};
use crate::error::Error;
use crate::math::{D2, Dimension, Pose, Rotation, precompiled};
use crate::shape::{Shape, Site};

/// How far apart two shapes are, or how deep in each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distance<D: Dimension> {
    /// The gap, or minus the depth of an overlap. Minus infinity for two planes that cross.
    pub distance: f64,
    /// From `a` to `b`, of unit length: the way in which `b` gains distance fastest.
    pub normal: D::Vector,
    /// The point of `a` that is nearest to `b`, or deepest in it.
    pub point_a: D::Vector,
    /// The point of `b` that is nearest to `a`, or deepest in it.
    pub point_b: D::Vector,
    /// Whether `a` protrudes at its point.
    pub site_a: Site,
    /// Whether `b` protrudes at its point.
    pub site_b: Site,
    /// The number of the segment, triangle or child of `a` that has the point; 0 for other shapes.
    pub part_a: u32,
    /// The same for `b`.
    pub part_b: u32,
    /// True if the search for a way out from among many parts reached its limit. A shorter one may then exist.
    pub is_estimate: bool,
}

impl Distance<D2> {
    /// The normal's angle in radians, counter-clockwise from the x axis, from -π to π.
    pub fn angle(&self) -> f64 {
        libm::atan2(self.normal.y, self.normal.x)
    }
}

/// Whether two shapes share a point. Touching counts.
///
/// # Errors
/// If a shape or a pose is invalid.
#[inline]
pub fn overlap<D: Dimension>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
) -> Result<bool, Error> {
    precompiled!(|a: &Shape<D>, pose_a: &Pose<D>, b: &Shape<D>, pose_b: &Pose<D>| -> Result<bool, Error> {
        Ok(are_within(Placed::checked(a, pose_a)?, Placed::checked(b, pose_b)?, 0.0))
    })
}

/// The signed distance of two shapes, with the points and the normal that go with it.
///
/// The depth of an overlap is that of the two convex parts that are deepest in each other. Where their way out
/// leads through a seam, into more of the same polygon or compound, it is the shortest move that frees the
/// whole shapes instead; for a ball, that frees its centre, plus its radius. Among round parts
/// and fine hulls, that move may be the shortest only in its neighbourhood.
///
/// ```
/// use prall::{Pose, Shape, Site, query};
///
/// let (ground, ball) = (Shape::contour([[-9.0, 0.0], [0.0, 0.0], [9.0, -9.0]]), Shape::ball(0.5));
/// let found = query::distance(&ground, &Pose::IDENTITY, &ball, &Pose::at([-3.0, 2.0]))?;
/// assert_eq!((found.distance, found.part_a, found.site_a), (1.5, 0, Site::Concave));
/// assert_eq!(found.angle().to_degrees(), 90.0);
/// # Ok::<(), prall::Error>(())
/// ```
///
/// # Errors
/// If a shape or a pose is invalid.
#[inline]
pub fn distance<D: Dimension>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
) -> Result<Distance<D>, Error> {
    precompiled!(|a: &Shape<D>,
                  pose_a: &Pose<D>,
                  b: &Shape<D>,
                  pose_b: &Pose<D>|
     -> Result<Distance<D>, Error> {
        distance_within(Placed::checked(a, pose_a)?, Placed::checked(b, pose_b)?, f64::INFINITY)
            .ok_or_else(|| Error::invalid("shape", "has no part to measure from"))
    })
}

/// Whether the shapes are at most `gap` apart, which is not negative.
pub(crate) fn are_within<D: Dimension>(a: Placed<D>, b: Placed<D>, gap: f64) -> bool {
    let mut found = false;
    Pairing::new(a, b).for_each_within(gap, |_, host, guest| {
        found |= convex::are_within(host, guest, gap);
        if found { f64::NEG_INFINITY } else { gap }
    });
    found
}

/// [`distance`], if it is at most `limit`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn distance_within<D: Dimension>(a: Placed<D>, b: Placed<D>, limit: f64) -> Option<Distance<D>> {
    let pairing = Pairing::new(a, b);
    match cuboids::distance(&pairing) {
        Some(found) => (found.distance <= limit).then_some(found),
        None => of_parts(&pairing, limit),
    }
}

#[inline(never)]
fn of_parts<D: Dimension>(pairing: &Pairing<D>, limit: f64) -> Option<Distance<D>> {
    // Through a seam, the whole may be deeper than any pair of parts.
    let nearest = pairing.nearest(limit.max(0.0))?;
    let (found, is_estimate) = escape::search(pairing, nearest);
    (found.separation.distance <= limit).then(|| describe(pairing, &found, is_estimate))
}

#[inline]
fn describe<D: Dimension>(pairing: &Pairing<D>, found: &PartPair<D>, is_estimate: bool) -> Distance<D> {
    let (local, pose) = (found.separation, &pairing.pose);
    let on_guest = (pose.inverse_transform_point(local.point_b), pose.rotation.unrotate(-local.normal));
    let [site_a, site_b] = pairing.in_callers_order([
        pairing.host.site(found.parts[0], local.point_a, local.normal),
        pairing.guest.site(found.parts[1], on_guest.0, on_guest.1),
    ]);
    let [part_a, part_b] = pairing.sources(found.parts);
    let convex::Separation { distance, normal, point_a, point_b } =
        if pairing.is_reversed { local.flipped() } else { local }.placed(pairing.frame);
    Distance { distance, normal, point_a, point_b, site_a, site_b, part_a, part_b, is_estimate }
}
