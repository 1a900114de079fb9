//! The patch of two boxes.
//!
//! The face of one is the *window*. In its box's frame it is an upright rectangle, so the other box's face is clipped
//! by intervals. Where two edges meet, the normal leans away from the window's, and a shear sets it upright again.
//! Points and ids are those of the general routine, which takes the cases that this one cannot prove.

use glam::{DVec2, DVec3};

use super::other::{Cuboid, Frame, Other, unit};
use super::search::widest_of_edges;
use crate::math::{Dimension, Each, Vector};
use crate::query::convex::clip::{Spot, crossing_id, edge_id};
use crate::query::convex::manifold::{Keep, Manifold, ManifoldPoint};
use crate::query::convex::pair::largest;
use crate::query::convex::reduce::{self, reduce};
use crate::shape::Core;
use crate::tolerance::{FACE_TIE, KEPT_NORMAL_COSINE, ROUND_OFF, SAME_CORNER};

/// `None` unless both cores are boxes, and an axis is proved to be their contact or to keep them apart.
#[inline(always)]
pub(in crate::query::convex) fn box_patch<D: Dimension>(
    a: &Core<D>,
    b: &Core<D>,
    margin: f64,
    keep: Option<Keep<D>>,
) -> Option<Manifold<D>> {
    let (Core::Box { pose, half_extents: half }, Core::Box { pose: pose_b, half_extents: half_b }) = (a, b)
    else {
        return None;
    };
    let frame = Frame::new(pose);
    let other = Cuboid::new(&frame, pose, pose_b, *half_b);
    let noise = 2.0 * ROUND_OFF * (half.max_element() + other.scale());
    let faces = [largest(other.clearance(|point| point) - *half), largest(other.face_gaps(*half))];
    let window_is_b = faces[1].1 > faces[0].1 + 0.5 * noise;
    let (mut axis, mut gap) = faces[usize::from(window_is_b)];
    // No axis may have a gap over `bound`. A spot that is no farther proves it, unless the bound is an overlap.
    let mut bound = gap + keep.map_or(0.0, |keep| keep.slack) + noise;
    let edges = if gap <= margin && bound < 0.0 { widest_of_edges(*half, &other, bound) } else { None };
    let window_is_b = window_is_b && edges.is_none();
    let (outer, window_half, inner) =
        if window_is_b { (Frame::new(pose_b), *half_b, other.inverse(*half)) } else { (frame, *half, other) };
    let mut upward = unit::<D::Vector>(axis);
    if let Some((edges, _)) = edges {
        if edges.gap <= bound + FACE_TIE * (*half + *half_b).max_element() {
            return None;
        }
        (upward, gap, bound) = (edges.normal, edges.gap, edges.gap + noise);
        axis = largest(upward.abs()).0;
    }
    let upward = upward * 1f64.copysign(inner.side(upward));
    let outward = outer.outer(upward);
    let normal = if window_is_b { -outward } else { outward };
    if gap > margin {
        return Some(Manifold::empty(normal));
    }
    if edges.is_none() && keep.is_some_and(|keep| keep.normal.dot(normal) < KEPT_NORMAL_COSINE) {
        return None;
    }

    let faces = Faces::new(window_half, axis, upward, &inner);
    // In space, two for each edge and the window's four corners.
    let spots: &mut [Spot] =
        if D::AXES == 2 { &mut [Spot::default(); 2] } else { &mut [Spot::default(); 12] };
    let mut found = Found { spots, count: 0, least: f64::INFINITY, margin };
    if D::AXES == 2 {
        faces.clip_edge(noise, &mut found)
    } else {
        faces.clip_face(noise, &mut found)
    }
    if found.least > bound.min(margin) {
        return None;
    }

    let grain = faces.grain::<D>();
    let spots = reduce(&mut found.spots[..found.count], 2 * (D::AXES - 1), grain, noise);
    let middle =
        outer.origin + outer.axes[axis] * window_half.components()[axis].copysign(upward.components()[axis]);
    let [u, v] = following::<D::Vector>(axis).each(|axis| outer.axes[axis]);
    let mut manifold = Manifold::empty(normal);
    for spot in spots {
        let distance = if spot.heights[1] > gap { spot.heights[1] } else { gap };
        let on_window = middle + if D::AXES == 2 { u * spot.at.x } else { u * spot.at.x + v * spot.at.y };
        let on_other = on_window + outward * distance;
        let (point_a, point_b) = if window_is_b { (on_other, on_window) } else { (on_window, on_other) };
        let id = faces.name::<D>(spot.at, window_is_b, grain);
        manifold.push(ManifoldPoint { point_a, point_b, distance, id });
    }
    Some(manifold)
}

/// The axes along a face. In 2D, only the first counts.
#[inline(always)]
fn following<V: Vector>(axis: usize) -> [usize; 2] {
    if V::AXES == 2 { [1 - axis; 2] } else { [[1, 2], [2, 0], [0, 1]][axis] }
}

/// The spots within the margin.
struct Found<'a> {
    spots: &'a mut [Spot],
    count: usize,
    least: f64,
    margin: f64,
}

impl Found<'_> {
    /// Without a branch, since it could not be predicted.
    #[inline(always)]
    fn add_if(&mut self, is_on_both: bool, point: DVec3) {
        let gap = if is_on_both { point.z } else { f64::INFINITY };
        self.spots[self.count] = Spot { at: point.truncate(), heights: [0.0, gap], crossing: 0 };
        self.count += usize::from(is_on_both & (gap <= self.margin));
        self.least = if gap < self.least { gap } else { self.least };
    }
}

/// The numbers of a face's corners: a bit for each axis of the box on whose positive side a corner lies.
#[derive(Clone, Copy)]
struct Numbers {
    face: u32,
    along: [u32; 2],
}

impl Numbers {
    #[inline(always)]
    fn new<V: Vector>(axis: usize, side: f64) -> Self {
        let [u, v] = following::<V>(axis);
        Self { face: u32::from(side > 0.0) << axis, along: [1 << u, u32::from(V::AXES == 3) << v] }
    }

    #[inline(always)]
    fn corner(self, at: DVec2) -> u32 {
        self.face | (self.along[0] * u32::from(at.x > 0.0)) | (self.along[1] * u32::from(at.y > 0.0))
    }

    /// Of the edge that a point lies on, given its room to the edges on each axis.
    #[inline(always)]
    fn edge(self, at: DVec2, room: DVec2) -> u32 {
        let (corner, run) = (self.corner(at), self.along[usize::from(room.x < room.y)]);
        edge_id(corner, corner ^ run)
    }
}

/// x and y are along the window, from its middle, and z is the height above it along the normal. In 2D, y is zero.
struct Faces {
    /// The window's half extents.
    half: DVec2,
    /// The middle of the other face, and the ways from there to its edges.
    centre: DVec3,
    arms: [DVec3; 2],
    /// Takes an offset from the centre to its shares of the arms.
    rows: [DVec2; 2],
    /// Of the window, then of the other face.
    numbers: [Numbers; 2],
}

impl Faces {
    #[inline(always)]
    fn new<V: Vector>(half: V, axis: usize, normal: V, other: &Cuboid<V>) -> Self {
        let [u, v] = following::<V>(axis);
        let sorted = |vector: &V| {
            let parts = vector.components();
            DVec3::new(parts[u], if V::AXES == 2 { 0.0 } else { parts[v] }, parts[axis])
        };
        let lean = sorted(&normal);
        let (side, steepness) = (1f64.copysign(lean.z), if V::AXES == 2 { lean.z } else { lean.z.recip() });
        let shear = |vector: DVec3| {
            let height = vector.z * steepness;
            (if V::AXES == 2 { vector } else { vector - lean * height }).with_z(height)
        };
        let see = |vector: &V| shear(sorted(vector));
        let tilts = other.frame.inner(normal);
        let facing = largest(tilts.abs()).0;
        let facing_side = -1f64.copysign(tilts.components()[facing]);
        let arm = |own: usize| see(&other.frame.axes[own]) * other.half.components()[own];
        let [first, second] = following::<V>(facing);
        let (p, q) = (arm(first), if V::AXES == 2 { DVec3::ZERO } else { arm(second) });
        let rows = if V::AXES == 2 {
            [DVec2::new(p.x.recip(), 0.0), DVec2::ZERO]
        } else {
            let scale = p.truncate().perp_dot(q.truncate()).recip();
            [q.truncate().perp() * -scale, p.truncate().perp() * scale]
        };
        Self {
            half: sorted(&half).truncate(),
            centre: see(&other.frame.origin) + arm(facing) * facing_side
                - shear(DVec3::Z * (side * half.components()[axis])),
            arms: [p, q],
            rows,
            numbers: [Numbers::new::<V>(axis, side), Numbers::new::<V>(facing, facing_side)],
        }
    }

    #[inline(always)]
    fn shares(&self, at: DVec2) -> DVec2 {
        let offset = at - self.centre.truncate();
        DVec2::new(self.rows[0].dot(offset), self.rows[1].dot(offset))
    }

    #[inline(always)]
    fn point(&self, shares: DVec2) -> DVec3 {
        self.centre + self.arms[0] * shares.x + self.arms[1] * shares.y
    }

    /// The square of the shortest edge.
    #[inline(always)]
    fn grain<D: Dimension>(&self) -> f64 {
        let [p, q] = self.arms;
        let squares = DVec2::new(p.truncate().length_squared(), q.truncate().length_squared());
        let squares = Vector::min(squares, self.half * self.half);
        4.0 * if D::AXES == 2 { squares.x } else { Vector::min_element(squares) }
    }

    #[inline(always)]
    fn clip_edge(&self, noise: f64, found: &mut Found) {
        let (middle, reach, limit) = (self.centre.x, self.arms[0].x.abs(), self.half.x + noise);
        let ends = Vector::min(DVec2::new(reach - middle, reach + middle), DVec2::splat(limit));
        let slope = self.arms[0].z * self.rows[0].x;
        for x in [-ends.x, ends.y] {
            found.add_if(-ends.x <= ends.y, DVec3::new(x, 0.0, self.centre.z + (x - middle) * slope));
        }
    }

    #[inline(always)]
    fn clip_face(&self, noise: f64, found: &mut Found) {
        let ([p, q], limit) = (self.arms, self.half + noise);
        for (middle, arm) in
            [(self.centre - q, p), (self.centre + p, q), (self.centre + q, -p), (self.centre - p, -q)]
        {
            // An edge along an axis of the window has infinite shares there, or NaN on its very rim.
            let (inverse, wall) = (arm.truncate().recip(), limit.copysign(arm.truncate()));
            let enter = Vector::max((-wall - middle.truncate()) * inverse, DVec2::NEG_ONE);
            let leave = Vector::min((wall - middle.truncate()) * inverse, DVec2::ONE);
            let (enter, leave) = (Vector::max_element(enter), Vector::min_element(leave));
            // A corner is added once, by the edge that starts there.
            found.add_if(enter <= leave, middle + arm * enter);
            found.add_if((enter <= leave) & (leave < 1.0), middle + arm * leave);
        }
        for signs in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
            let corner = self.half * DVec2::from_array(signs);
            let shares = self.shares(corner);
            found.add_if(Vector::max_element(shares.abs()) < 1.0, corner.extend(self.point(shares).z));
        }
    }

    /// As [`reduce::name`] does.
    #[inline(always)]
    fn name<D: Dimension>(&self, at: DVec2, window_is_b: bool, grain: f64) -> u32 {
        let ([window, other], shares) = (self.numbers, self.shares(at));
        let (room, corner) = (self.half - at.abs(), self.point(DVec2::ONE.copysign(shares)).truncate());
        let near = |squared: f64, id| (squared <= SAME_CORNER * SAME_CORNER * grain).then_some(id);
        let mut corners = [
            near(room.length_squared(), window.corner(at)),
            near(at.distance_squared(corner), other.corner(shares)),
        ];
        let mut edges = if D::AXES == 2 {
            [0; 2]
        } else {
            [window.edge(at, room), other.edge(shares, 1.0 - shares.abs())]
        };
        if window_is_b {
            corners.reverse();
            edges.reverse();
        }
        reduce::id(corners, crossing_id(edges))
    }
}
