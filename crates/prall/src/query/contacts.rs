//! The patches in which two shapes touch.

use smallvec::SmallVec;

use super::convex::{gap_along, manifold};
use super::pairing::{Pairing, Placed};
use crate::error::{self, Error};
use crate::math::{Dimension, Each, Pose, Vector, precompiled};
use crate::shape::Shape;
use crate::sort::Sort;
use crate::tolerance::{HIDING_CONTACTS, NEAR_TOUCH};

/// A point of a [`Contact`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint<D: Dimension> {
    /// On the surface of `a`.
    pub point_a: D::Vector,
    /// On the surface of `b`.
    pub point_b: D::Vector,
    /// From the one to the other along the normal; negative in an overlap.
    pub distance: f64,
    /// Unique in its contact, and the same from frame to frame while the same corners or edges touch.
    pub id: u32,
}

/// The contact manifold of one convex part of each shape: a normal, and the corners of the patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<D: Dimension> {
    /// From `a` to `b`, of unit length.
    pub normal: D::Vector,
    /// The number of the segment, triangle or child of `a`; 0 for other shapes.
    pub part_a: u32,
    /// The same for `b`.
    pub part_b: u32,
    points: [ContactPoint<D>; 4],
    count: usize,
    /// The convex parts of host and guest.
    parts: [u32; 2],
}

impl<D: Dimension> Contact<D> {
    /// One or two points in 2D, and up to four in 3D. The deepest of the patch is among them.
    pub fn points(&self) -> &[ContactPoint<D>] {
        &self.points[..self.count]
    }

    /// The least distance of the points.
    pub fn distance(&self) -> f64 {
        self.points().iter().map(|point| point.distance).fold(f64::INFINITY, f64::min)
    }
}

/// The contacts of all parts that are at most `margin` apart (a length, zero or more), deepest first.
///
/// The side of a tile and the shared edge of two triangles make no contact while a neighbour's surface covers
/// them.
///
/// ```
/// use prall::{D3, Pose, Shape, query};
///
/// let (floor, cube) = (Shape::<D3>::plane([0.0, 1.0, 0.0]), Shape::cuboid([0.5; 3]));
/// let contacts = query::contacts(&floor, &Pose::IDENTITY, &cube, &Pose::at([0.0, 0.5, 0.0]), 0.01)?;
/// assert_eq!(contacts[0].points().len(), 4);
/// # Ok::<(), prall::Error>(())
/// ```
///
/// # Errors
/// If a shape, a pose or the margin is invalid.
pub fn contacts<D: Dimension>(
    a: &Shape<D>,
    pose_a: &Pose<D>,
    b: &Shape<D>,
    pose_b: &Pose<D>,
    margin: f64,
) -> Result<Vec<Contact<D>>, Error> {
    precompiled!(|a: &Shape<D>,
                  pose_a: &Pose<D>,
                  b: &Shape<D>,
                  pose_b: &Pose<D>,
                  margin: f64|
     -> Result<Vec<Contact<D>>, Error> {
        let (a, b) = (Placed::checked(a, pose_a)?, Placed::checked(b, pose_b)?);
        let mut contacts = Vec::new();
        contacts_within(a, b, error::not_negative("margin", margin)?, &mut contacts);
        Ok(contacts)
    })
}

/// Replaces `contacts` by the answer of [`contacts`].
fn contacts_within<D: Dimension>(a: Placed<D>, b: Placed<D>, margin: f64, contacts: &mut Vec<Contact<D>>) {
    let pairing = Pairing::new(a, b);
    contacts.clear();
    pairing.for_each_within(margin, |parts, host, guest| {
        let found = manifold(host, guest, margin, None);
        if !found.points().is_empty() {
            let [part_a, part_b] = pairing.sources(parts);
            // Most pairs have one contact, and room for four would miss the allocator's fast path.
            contacts.reserve_exact(usize::from(contacts.is_empty()));
            let (points, count) = ([ContactPoint::default(); 4], found.points().len());
            let contact =
                contacts.push_mut(Contact { normal: found.normal, part_a, part_b, points, count, parts });
            for (point, found) in contact.points.iter_mut().zip(found.points()) {
                let ends = [found.point_a, found.point_b].each(|end| pairing.frame.transform_point(end));
                let [point_a, point_b] = pairing.in_callers_order(ends);
                *point = ContactPoint { point_a, point_b, distance: found.distance, id: found.id };
            }
        }
        margin
    });
    if contacts.len() > 1 {
        contacts.order_by(|a, b| a.distance().total_cmp(&b.distance()).then(a.parts.cmp(&b.parts)));
        hide_seams(&pairing, contacts);
    }
    let sign = if pairing.is_reversed { -1.0 } else { 1.0 };
    for contact in contacts {
        contact.normal = pairing.frame.transform_vector(contact.normal) * sign;
    }
}

/// Drops a contact whose part lies behind the tangent plane of a nearer contact that faces another way.
/// The contacts are sorted, and their normals still run from host to guest in the host's frame.
fn hide_seams<D: Dimension>(pairing: &Pairing<D>, contacts: &mut Vec<Contact<D>>) {
    let is_alike = |a: &Contact<D>, b: &Contact<D>| (a.normal - b.normal).length() <= NEAR_TOUCH;
    let shares_a_part = |a: &Contact<D>, b: &Contact<D>| a.parts[0] == b.parts[0] || a.parts[1] == b.parts[1];
    let mut nearest = SmallVec::<[Contact<D>; 4]>::new();
    for contact in contacts.iter() {
        let is_known = nearest.iter().any(|known| is_alike(known, contact) && shares_a_part(known, contact));
        if !is_known && nearest.len() < HIDING_CONTACTS {
            nearest.push(*contact);
        }
    }
    let covers = |front: &Contact<D>, back: &Contact<D>| {
        let ([host, guest], weld) = (pairing.convexes(back.parts), pairing.weld(back.parts));
        gap_along(&host, &guest, front.normal) >= front.distance() - weld
            && front.distance() <= back.distance() + weld
    };
    contacts.retain(|contact| {
        !nearest.iter().any(|front| {
            shares_a_part(front, contact)
                && !is_alike(front, contact)
                && covers(front, contact)
                && !covers(contact, front)
        })
    });
}
