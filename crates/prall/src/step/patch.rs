//! Where two bodies touch, and which of those places are only seams.

use super::Engine;
use super::contact::{Pair, WHOLE};
use crate::body::{Bodies, BodyState};
use crate::broad::{Relation, relation};
use crate::math::{Aabb, Dimension, Each, Pose, Rotation, Vector};
use crate::query::convex::{Keep, Manifold, manifold, separation};
use crate::shape::{Convex, Shape};
use crate::tolerance::{ROUND_OFF, SAME_FACE, SAME_NORMAL, SEAM, TOUCH};

/// The points at which one part touches another. The normal runs from subject to ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patch<D: Dimension> {
    pub pair: Pair,
    pub manifold: Manifold<D>,
    /// The least distance. Infinite without points.
    pub gap: f64,
    /// See [`Pair::size`].
    pub size: f64,
}

impl<D: Dimension> Patch<D> {
    /// The points that are within `margin`.
    #[inline]
    pub fn new(pair: Pair, [a, b]: &[Convex<D>; 2], size: f64, margin: f64, keep: Option<Keep<D>>) -> Self {
        let manifold = manifold(a, b, margin, keep);
        let gap = manifold.points().iter().map(|point| point.distance).fold(f64::INFINITY, f64::min);
        Self { pair, manifold, gap, size }
    }

    /// Whether `other` is an edge, vertex or side that lies on or behind this nearer patch's tangent plane.
    fn hides(&self, other: &Self) -> bool {
        let Some(first) = self.manifold.points().first() else { return false };
        let noise = ROUND_OFF * first.point_b.length();
        // The normal may be that of a flat side that rocks a little, so the plane goes through the nearest point.
        let behind = |point: D::Vector| {
            let offsets = self.manifold.points().iter().map(|anchor| point - anchor.point_b);
            let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            offset.is_some_and(|offset| offset.dot(self.manifold.normal) >= -SEAM * other.size - noise)
        };
        // Under such a side, each tile's normal is a little different, and all are real.
        let same = if other.manifold.points().len() > 1 { SAME_FACE } else { SAME_NORMAL };
        self.gap <= other.gap + TOUCH * other.size + noise
            && self.manifold.normal.dot(other.manifold.normal) < same
            && other.manifold.points().iter().all(|point| behind(point.point_b))
    }

    /// Whether this patch is a ghost: a seam in the surface that one of `others` touches. All fixed bodies
    /// make one surface, and any other body makes its own.
    pub fn is_ghost(&self, others: &[Self], bodies: &Bodies<D>) -> bool {
        let order = |patch: &Self| (patch.gap, patch.pair.bodies[1], patch.pair.parts[1]);
        let (ground, fixed) = (self.pair.bodies[1], bodies[self.pair.bodies[1]].is_fixed());
        has_seams(&bodies[ground])
            && others.iter().any(|other| {
                other.pair.parts[0] == self.pair.parts[0]
                    && (other.pair.bodies[1] == ground || (fixed && bodies[other.pair.bodies[1]].is_fixed()))
                    && other.hides(self)
                    && (!self.hides(other) || order(other) < order(self))
            })
    }
}

/// Whether a contact with this ground can be a ghost, or hide one.
#[inline]
pub(super) fn has_seams<D: Dimension>(ground: &BodyState<D>) -> bool {
    ground.is_fixed() || ground.shape.part_count() > 1
}

/// The pair's two parts where they are at `time`.
#[inline]
pub(super) fn placed_parts<D: Dimension>(bodies: &Bodies<D>, pair: Pair, time: f64) -> [Convex<'_, D>; 2] {
    [0, 1].each(|side| {
        let body = &bodies[pair.bodies[side]];
        match body.shape.as_ball() {
            Some(radius) => Convex::ball(body.centre_at(time), radius),
            None => body.shape.part(pair.parts[side]).placed(&body.flight().pose_at(time)),
        }
    })
}

/// Visits the pairs of parts whose boxes are within `margin` of each other.
pub(super) fn for_each_near<D: Dimension>(
    [(a, pose_a), (b, pose_b)]: [(&Shape<D>, Pose<D>); 2],
    margin: f64,
    mut visit: impl FnMut([u32; 2], [Convex<D>; 2]),
) {
    let parts_near = |shape: &Shape<D>, pose: &Pose<D>, region: Aabb<D>, visit: &mut dyn FnMut(u32)| {
        if shape.part_count() > 1 && region.half_extents().length().is_finite() {
            let margin = margin + 4.0 * ROUND_OFF * region.centre().length();
            shape.for_each_part_in(&region.grown(margin).placed(&pose.inverse()), visit);
        } else {
            (0..shape.part_count()).for_each(visit);
        }
    };
    parts_near(b, &pose_b, a.bounds(&pose_a), &mut |part_b| {
        let placed_b = b.part(part_b).placed(&pose_b);
        parts_near(a, &pose_a, placed_b.bounds(), &mut |part_a| {
            visit([part_a, part_b], [a.part(part_a).placed(&pose_a), placed_b]);
        });
    });
}

/// The signed distance of a pair, whole or by parts, at `delay` after `start`. It levels off at `limit`.
pub(super) fn gap_between<D: Dimension>(
    bodies: &Bodies<D>,
    pair: Pair,
    [start, delay]: [f64; 2],
    limit: f64,
) -> f64 {
    let sides = pair.bodies.each(|index| {
        let flight = bodies[index].flight();
        let delay = start - flight.path.time + delay;
        (
            &bodies[index].shape,
            flight.pose_with(flight.path.position_after(delay), flight.turn_after(delay).0.normalized()),
        )
    });
    let mut gap = limit;
    let mut measure = |_, [a, b]: [Convex<D>; 2]| gap = gap.min(separation(&a, &b).distance);
    if pair.parts[0] == WHOLE {
        for_each_near(sides, limit, measure);
    } else {
        measure(pair.parts, [0, 1].each(|side| sides[side].0.part(pair.parts[side]).placed(&sides[side].1)));
    }
    gap
}

impl<D: Dimension> Engine<D> {
    /// Adds the patches within `margin` between two bodies, but not those that they are passing through.
    pub(super) fn patches_between(&self, indices: [u32; 2], margin: f64, patches: &mut Vec<Patch<D>>) {
        let pair = Pair::new(&self.bodies, indices, [WHOLE; 2]);
        let sides = pair
            .bodies
            .each(|index| (&self.bodies[index].shape, self.bodies[index].flight().pose_at(self.now)));
        for_each_near(sides, margin, |parts, placed| {
            let pair = Pair { parts, ..pair };
            let patch = Patch::new(pair, &placed, pair.size(&self.bodies), margin, None);
            if patch.gap.is_finite() && !self.contacts.is_passing(&self.bodies, pair) {
                patches.push(patch);
            }
        });
    }

    /// The patches within `margin` between the pair's subject and the whole surface that its ground is part of.
    pub(super) fn patches_around(&self, pair: Pair, margin: f64, patches: &mut Vec<Patch<D>>) {
        let subject = pair.bodies[0];
        patches.clear();
        if self.bodies[pair.bodies[1]].is_fixed() {
            let region = self.bounds(subject).grown(margin);
            self.fixed.for_each_in(&self.bodies, &region, |ground| {
                if relation(&self.bodies, subject, ground) == Relation::Collide {
                    self.patches_between([subject, ground], margin, patches);
                }
            });
        } else {
            self.patches_between(pair.bodies, margin, patches);
        }
        // The order of a tree's leaves must not reach the result.
        patches.sort_unstable_by_key(|patch| (patch.pair.bodies[1], patch.pair.parts));
    }

    pub(super) fn bounds(&self, index: u32) -> Aabb<D> {
        let body = &self.bodies[index];
        body.shape.bounds(&body.flight().pose_at(self.now))
    }
}
