//! Two placed shapes, and the pairs of their parts that are near each other.

use std::cmp::Ordering;

use super::convex::{Separation, separation};
use crate::error::Error;
use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::shape::{Convex, Shape};
use crate::tolerance::{ROUND_OFF, WELD};

/// A valid shape at a valid pose.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a, D: Dimension> {
    pub shape: &'a Shape<D>,
    pub pose: &'a Pose<D>,
}

impl<'a, D: Dimension> Placed<'a, D> {
    #[inline(always)]
    pub fn checked(shape: &'a Shape<D>, pose: &'a Pose<D>) -> Result<Self, Error> {
        shape.fetch();
        shape.validate()?;
        pose.checked()?;
        Ok(Self { shape, pose })
    }

    /// The shape with more parts, or else the larger, is the greater. The order of arguments plays no part.
    #[inline(always)]
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let key = |side: &Self| (side.shape.part_count(), side.shape.reach_from_origin());
        let by_size = key(self).partial_cmp(&key(other)).filter(|order| order.is_ne());
        by_size.unwrap_or_else(|| self.compare_poses(other))
    }

    fn compare_poses(&self, other: &Self) -> Ordering {
        let place = |side: &Self| (side.pose.position.to_3d().to_array(), side.pose.rotation.components());
        place(self).partial_cmp(&place(other)).unwrap_or(Ordering::Equal)
    }
}

/// The work is done in the frame of the *host*, the shape with more parts, so its parts and tree are used as
/// they are. Separations run from host to guest.
#[derive(Clone, Copy)]
pub(super) struct Pairing<'a, D: Dimension> {
    pub host: &'a Shape<D>,
    pub guest: &'a Shape<D>,
    /// Of the guest, in the host's frame.
    pub pose: Pose<D>,
    /// The host's own pose.
    pub frame: &'a Pose<D>,
    /// Whether the host is the caller's `b`.
    pub is_reversed: bool,
}

/// A part of the host and a part of the guest.
#[derive(Clone, Copy)]
pub(super) struct PartPair<D: Dimension> {
    pub parts: [u32; 2],
    pub separation: Separation<D>,
}

impl<'a, D: Dimension> Pairing<'a, D> {
    #[inline(always)]
    pub fn new(a: Placed<'a, D>, b: Placed<'a, D>) -> Self {
        let is_reversed = a.compare(&b).is_lt();
        let (host, guest) = std::hint::select_unpredictable(is_reversed, (b, a), (a, b));
        let pose = relative(host.pose, guest.pose);
        Self { host: host.shape, guest: guest.shape, pose, frame: host.pose, is_reversed }
    }

    /// With the guest moved by `offset` in the host's frame.
    pub fn shifted(&self, offset: D::Vector) -> Self {
        Self { pose: Pose { position: self.pose.position + offset, ..self.pose }, ..*self }
    }

    /// From the order host, guest to the order a, b.
    #[inline]
    pub fn in_callers_order<T: Copy>(&self, sides: [T; 2]) -> [T; 2] {
        [sides[usize::from(self.is_reversed)], sides[usize::from(!self.is_reversed)]]
    }

    /// The user's numbers of a host's and a guest's part, in the order a, b.
    #[inline]
    pub fn sources(&self, parts: [u32; 2]) -> [u32; 2] {
        self.in_callers_order([self.host.source_index(parts[0]), self.guest.source_index(parts[1])])
    }

    #[inline]
    pub fn convexes(&self, parts: [u32; 2]) -> [Convex<'a, D>; 2] {
        [self.host.part(parts[0]), self.guest.part(parts[1]).placed(&self.pose)]
    }

    /// Surfaces of these two parts that are closer than this are welded.
    pub fn weld(&self, parts: [u32; 2]) -> f64 {
        let boxes = [self.host.part_bounds(parts[0]), self.guest.part_bounds(parts[1])];
        let finite = boxes.into_iter().filter(|bounds| bounds.max[0].is_finite());
        finite.fold(4.0 * ROUND_OFF * self.pose.position.length(), |sum, bounds| {
            sum + WELD * (bounds.max - bounds.min).max_element() + 4.0 * ROUND_OFF * bounds.centre().length()
        })
    }

    /// Visits, roughly nearest first, the pairs of parts that may be within `limit`. `visit` returns the new
    /// limit; minus infinity ends the search.
    #[inline]
    pub fn for_each_within(
        &self,
        mut limit: f64,
        mut visit: impl FnMut([u32; 2], &Convex<D>, &Convex<D>) -> f64,
    ) {
        if self.host.part_count() == 1 {
            visit([0, 0], &self.host.lone_part(&Pose::IDENTITY), &self.guest.lone_part(&self.pose));
            return;
        }
        let first_limit = limit;
        let mut visit_guest = |guest_index: u32| {
            let guest = self.guest.part(guest_index).placed(&self.pose);
            // A point has a smaller box than the ball about it.
            let core = Convex { radius: 0.0, ..guest };
            let reach = |limit: f64| if limit.is_finite() { limit.max(0.0) + guest.radius } else { limit };
            self.host.nearest_parts(&core.bounds(), reach(limit), |host_index| {
                limit = visit([host_index, guest_index], &self.host.part(host_index), &guest);
                reach(limit)
            });
            limit
        };
        if self.guest.part_count() == 1 {
            visit_guest(0);
        } else {
            self.guest.nearest_parts(&self.host.bounds(&self.pose.inverse()), first_limit, visit_guest);
        }
    }

    /// The nearest or deepest pair, if it is within `limit`. Of equal pairs, that with the lowest numbers.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn nearest(&self, limit: f64) -> Option<PartPair<D>> {
        if self.host.part_count() == 1 {
            let separation = separation(&self.host.part(0), &self.guest.part(0).placed(&self.pose));
            return (separation.distance <= limit).then_some(PartPair { parts: [0, 0], separation });
        }
        self.nearest_of_many(limit)
    }

    fn nearest_of_many(&self, limit: f64) -> Option<PartPair<D>> {
        let mut best: Option<PartPair<D>> = None;
        self.for_each_within(limit, |parts, host, guest| {
            let separation = separation(host, guest);
            let to_beat = best.map_or((limit, [u32::MAX; 2]), |best| (best.separation.distance, best.parts));
            if (separation.distance, parts) < to_beat {
                best = Some(PartPair { parts, separation });
            }
            // Crossing planes must not end the search by their depth.
            to_beat.0.min(separation.distance).max(f64::MIN)
        });
        best
    }
}

/// `pose` as seen from `frame`. Positions are subtracted first, which keeps the digits far from the origin.
#[inline(always)]
pub(super) fn relative<D: Dimension>(frame: &Pose<D>, pose: &Pose<D>) -> Pose<D> {
    let is_aligned = frame.rotation == pose.rotation;
    Pose {
        position: frame.inverse_transform_point(pose.position),
        rotation: if is_aligned {
            D::Rotation::IDENTITY
        } else {
            frame.rotation.inverse().after(pose.rotation)
        },
    }
}
