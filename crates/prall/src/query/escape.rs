//! The depth of an overlap whose nearest way out leads through a seam.
//!
//! The wanted move is the shortest that parts every pair of parts. A pair is parted by any one of its separating
//! axes, and each axis confines the move to a half-space. So the search branches on the axes of a pair that
//! still overlaps, and always goes on from the shortest move so far. The first that is free is the answer.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};
use smallvec::SmallVec;

use super::convex::{self, Separation};
use super::pairing::{Pairing, PartPair};
use crate::math::{Aabb, Dimension, Pose, Vector};
use crate::shape::{Convex, Shape};
use crate::tolerance::{ESCAPE_POINT_STEPS, ESCAPE_REFINEMENTS, ESCAPE_STEPS, ROUND_OFF};

/// The true way out, given the deepest pair of parts, and whether a limit left it an estimate.
#[inline]
pub(super) fn search<D: Dimension>(pairing: &Pairing<D>, deepest: PartPair<D>) -> (PartPair<D>, bool) {
    let has_seams = pairing.host.part_count() > 1 && deepest.separation.distance.is_finite();
    if has_seams && ends_in_a_seam(pairing, &deepest) {
        around(pairing, deepest.parts).unwrap_or((deepest, true))
    } else {
        (deepest, false)
    }
}

fn ends_in_a_seam<D: Dimension>(pairing: &Pairing<D>, deepest: &PartPair<D>) -> bool {
    if pairing.host.least_thickness() == 0.0 && pairing.guest.part_count() == 1 {
        return false;
    }
    let (Separation { distance, normal, point_a, point_b }, pose) = (deepest.separation, &pairing.pose);
    let weld = pairing.weld(deepest.parts);
    let past_guest = pose.inverse_transform_point(point_b - normal * weld);
    distance + pairing.guest.as_ball().unwrap_or(0.0) <= 0.25 * weld
        && (is_buried(pairing.host, deepest.parts[0], point_a + normal * weld, weld)
            || is_buried(pairing.guest, deepest.parts[1], past_guest, weld))
}

fn around<D: Dimension>(pairing: &Pairing<D>, deepest: [u32; 2]) -> Option<(PartPair<D>, bool)> {
    let (point, radius, weld) = (Shape::POINT, pairing.guest.as_ball(), pairing.weld(deepest));
    let pairing = &if radius.is_some() { Pairing { guest: &point, ..*pairing } } else { *pairing };
    let steps = if radius.is_some() { ESCAPE_POINT_STEPS } else { ESCAPE_STEPS };
    let shortest = first_free(pairing, weld, steps, |host, guest, blocking, visit| {
        convex::for_each_axis(host, guest, &[blocking, convex::separation(host, guest).normal], visit);
    });
    let is_estimate = shortest.is_none();
    let (way, walls) = refine(pairing, weld, shortest.or_else(|| straight(pairing, deepest, weld))?);

    let way = D::Vector::from_3d(meet(&walls, 0.0).map_or(way, |(exact, _)| exact));
    let freed = pairing.shifted(way).nearest(f64::INFINITY)?;
    let normal = way.try_normalize().unwrap_or(D::Vector::from_3d(walls.last()?.normal));
    let distance = -way.length() - radius.unwrap_or(0.0);
    let point_a = freed.separation.point_a;
    let separation = Separation { distance, normal, point_a, point_b: point_a + normal * distance };
    Some((PartPair { parts: freed.parts, separation }, is_estimate))
}

/// Whether a point that is `weld` outside its own part is in another one.
fn is_buried<D: Dimension>(shape: &Shape<D>, own: u32, point: D::Vector, weld: f64) -> bool {
    let mut found = false;
    shape.for_each_part_in(&Aabb::around(point, weld), |other| {
        found = found
            || (other != own
                && shape.thickness(other) > 0.0
                && convex::are_within(&shape.part(other), &Convex::ball(point, 0.0), 0.5 * weld));
    });
    found
}

/// The moves x with normal · x ≥ depth.
#[derive(Clone, Copy)]
struct Wall {
    normal: DVec3,
    depth: f64,
}

/// At most three. The shortest move that they allow lies on all of them.
type Walls = SmallVec<[Wall; 4]>;

/// The shortest of the moves straight along an axis of the deepest pair.
fn straight<D: Dimension>(pairing: &Pairing<D>, deepest: [u32; 2], weld: f64) -> Option<(DVec3, Walls)> {
    let [host, guest] = pairing.convexes(deepest);
    let axes: Vec<_> = (0..D::AXES).map(D::Vector::unit).collect();
    let mut best: Option<(DVec3, Walls)> = None;
    convex::for_each_axis(&host, &guest, &axes, |normal, _| {
        let found = first_free(pairing, weld, ESCAPE_STEPS, |host, guest, _, visit| {
            visit(normal, convex::gap_along(host, guest, normal));
        });
        best = best.take().into_iter().chain(found).min_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    });
    best
}

/// A round surface was stood in for by a few of its tangents. Those that face the free move fit it better.
fn refine<D: Dimension>(pairing: &Pairing<D>, weld: f64, mut best: (DVec3, Walls)) -> (DVec3, Walls) {
    for _ in 0..ESCAPE_REFINEMENTS {
        let free = Pose::at(D::Vector::from_3d(best.0));
        let better = first_free(pairing, weld, ESCAPE_STEPS, |host, guest, _, visit| {
            let normal = convex::separation(host, &guest.placed(&free)).normal;
            visit(normal, convex::gap_along(host, guest, normal));
        });
        match better {
            Some(better) if better.0.length() < best.0.length() - weld => best = better,
            _ => break,
        }
    }
    best
}

/// The shortest move that leaves all parts `weld` apart, which closes the seams. `axes` gives the normals and
/// gaps to try for two unmoved parts, and is told their normal at the move that they block.
fn first_free<D: Dimension>(
    pairing: &Pairing<D>,
    weld: f64,
    steps: usize,
    axes: impl Fn(&Convex<D>, &Convex<D>, D::Vector, &mut dyn FnMut(D::Vector, f64)),
) -> Option<(DVec3, Walls)> {
    // Lengths are not negative, so their bits sort as they do. Equal moves are searched once.
    let key = |way: DVec3| (way.length_squared().to_bits(), way.to_array().map(f64::to_bits));
    let mut open = BTreeMap::from([(key(DVec3::ZERO), (DVec3::ZERO, Walls::new()))]);
    for _ in 0..steps {
        let (passed, (way, walls)) = open.pop_first()?;
        let Some(blocking) = pairing.shifted(D::Vector::from_3d(way)).nearest(0.5 * weld) else {
            return Some((way, walls));
        };
        let [host, guest] = pairing.convexes(blocking.parts);
        axes(&host, &guest, blocking.separation.normal, &mut |normal, gap| {
            let wall = Wall { normal: normal.to_3d(), depth: -gap };
            if gap.is_finite()
                && let Some(next) = tighten(&walls, wall, weld).filter(|next| key(next.0) > passed)
            {
                open.entry(key(next.0)).or_insert(next);
            }
        });
    }
    None
}

/// The shortest move that `walls` and `new` allow, with the walls that it lies on.
fn tighten(walls: &[Wall], new: Wall, weld: f64) -> Option<(DVec3, Walls)> {
    (0..1 << walls.len()).find_map(|subset: usize| {
        let chosen = walls.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
        let active: Walls = chosen.map(|(_, wall)| *wall).chain([new]).collect();
        let (way, forces) = meet(&active, weld)?;
        let is_allowed = walls.iter().all(|wall| wall.normal.dot(way) >= wall.depth + 0.75 * weld);
        (is_allowed && forces.min_element() >= 0.0).then_some((way, active))
    })
}

/// The shortest move that is `clearance` beyond every wall, and how much of each normal is in it.
fn meet(walls: &[Wall], clearance: f64) -> Option<(DVec3, DVec3)> {
    let (mut gram, mut depths) = (DMat3::IDENTITY, DVec3::ZERO);
    if walls.len() > 3 {
        return None;
    }
    for (row, wall) in walls.iter().enumerate() {
        depths[row] = wall.depth + clearance;
        for (column, other) in walls.iter().enumerate() {
            gram.col_mut(column)[row] = wall.normal.dot(other.normal);
        }
    }
    let forces = (gram.determinant() > ROUND_OFF).then(|| gram.inverse() * depths)?;
    Some((walls.iter().zip(forces.to_array()).map(|(wall, force)| wall.normal * force).sum(), forces))
}
