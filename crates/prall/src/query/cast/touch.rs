//! From the moment of a tiny overlap back to the touch before it.

use super::CastHit;
use super::search::{Cast, Overlap};
use super::shot::Shot;
use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::query::convex::{Separation, manifold, separation};
use crate::shape::Core;
use crate::tolerance::{CAST_HALVINGS, KEPT_NORMAL_COSINE};

/// Two parts at one time, in the host's frame.
struct Moment<D: Dimension> {
    time: f64,
    frame: Pose<D>,
    pose: Pose<D>,
    separation: Separation<D>,
}

pub(super) fn describe<D: Dimension>(cast: &Cast<D>, overlap: Overlap) -> CastHit<D> {
    let Moment { time, frame, pose, separation } = touch(cast, overlap);
    let normal = separation.normal;
    let [on_host, on_guest] = middle(cast, overlap.parts, &pose, &separation);
    let on_guest = on_guest + normal * cast.skin;
    let mut sites = [
        cast.shapes[0].site(overlap.parts[0], on_host, normal),
        cast.shapes[1].site(
            overlap.parts[1],
            pose.inverse_transform_point(on_guest),
            pose.rotation.unrotate(-normal),
        ),
    ];
    let mut sources = [0, 1].map(|side| cast.shapes[side].source_index(overlap.parts[side]));
    if cast.is_reversed {
        sites.reverse();
        sources.reverse();
    }
    let (point, normal) = if cast.is_reversed { (on_host, -normal) } else { (on_guest, normal) };
    let ([site_a, site_b], [part_a, part_b]) = (sites, sources);
    let (point, normal) = (frame.transform_point(point) + cast.origin, frame.transform_vector(normal));
    CastHit { time, point, normal, site_a, site_b, part_a, part_b }
}

/// One step of Newton's method takes back the slack. After a graze it overshoots, and is halved.
fn touch<D: Dimension>(cast: &Cast<D>, overlap: Overlap) -> Moment<D> {
    let landing = |shot: &Shot<D>| shot.landing(&cast.shapes[0].part(overlap.parts[0]), overlap.time);
    if let Some((time, separation)) = cast.shot.as_ref().and_then(landing) {
        let [frame, pose] = cast.poses_at(time);
        return Moment { time, frame, pose, separation };
    }
    let [host, guest] = cast.parts(overlap.parts);
    let at = |time: f64| {
        let [frame, pose] = cast.poses_at(time);
        Moment { time, frame, pose, separation: separation(&host, &guest.placed(&pose)) }
    };
    let deep = at(overlap.time);
    let outer = deep.separation.placed(&deep.frame);
    let velocity = |side: usize, point: D::Vector| {
        let flight = &cast.flights[side];
        flight.path.velocity + D::swing(flight.spin, point - flight.path.position_after(deep.time))
    };
    let closing = (velocity(0, outer.point_a) - velocity(1, outer.point_b)).dot(outer.normal);
    if closing <= 0.0 || outer.distance >= 0.0 {
        return facing_the_approach(deep, closing, cast.slack);
    }
    let mut step = ((-outer.distance).min(4.0 * cast.slack) / closing).min(deep.time);
    for _ in 0..CAST_HALVINGS {
        let mut earlier = at(deep.time - step);
        if earlier.separation.distance <= 0.25 * cast.slack {
            // Corner to corner, a touch has many normals. The overlap has shown which one is in the way.
            if earlier.separation.normal.dot(deep.separation.normal) < KEPT_NORMAL_COSINE {
                earlier.separation.normal = deep.separation.normal;
            }
            return earlier;
        }
        step *= 0.5;
    }
    deep
}

/// Flat parts in touch have two opposite normals. The right one is that along which they were closing.
fn facing_the_approach<D: Dimension>(mut moment: Moment<D>, closing: f64, slack: f64) -> Moment<D> {
    if closing < 0.0 && moment.separation.distance.abs() < 0.25 * slack {
        moment.separation.normal = -moment.separation.normal;
    }
    moment
}

/// The middle of the patch, on the host and on the guest.
fn middle<D: Dimension>(
    cast: &Cast<D>,
    parts: [u32; 2],
    pose: &Pose<D>,
    touch: &Separation<D>,
) -> [D::Vector; 2] {
    if matches!(cast.shapes[1].part(parts[1]).core, Core::Point(_)) {
        return [touch.point_a, touch.point_b];
    }
    let [host, guest] = cast.parts(parts);
    let patch = manifold(&host, &guest.placed(pose), touch.distance + cast.slack, None);
    if patch.points().len() < 2 || patch.normal.dot(touch.normal) < KEPT_NORMAL_COSINE {
        return [touch.point_a, touch.point_b];
    }
    let sum = patch.points().iter().fold(D::Vector::ZERO, |sum, point| sum + point.point_a);
    let on_host = sum / patch.points().len() as f64;
    [on_host, on_host + touch.normal * touch.distance]
}
