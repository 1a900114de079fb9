//! A cylinder against any bounded core.
//!
//! Iteration finds the normal of a curved surface to only half the digits. Where a side, a cap or the other
//! core's face makes the contact, as in every position of rest, the exact normal replaces it.

use super::face::over_face;
use super::feature::face_normal;
use super::pair::{Pair, axis_of};
use super::separation::{Separation, of_cores};
use super::{general, gjk};
use crate::math::{Dimension, Vector};
use crate::shape::Core;
use crate::tolerance::{NEAR_TOUCH, ROUND_OFF};

pub(super) fn separation<D: Dimension>(pair: &Pair<D>) -> Separation<D> {
    if let Some(found) = over_face(pair, None, 0.0) {
        return found;
    }
    let noise = pair.noise();
    let ((axis_a, radius_a), (axis_b, radius_b)) = (as_capsule(&pair.a), as_capsule(&pair.b));
    // A cylinder lies within the capsule about its axis, and shares its side.
    let side = of_cores(&axis_a, &axis_b).rounded(radius_a, radius_b);
    if side.distance >= -noise && faces_sideways(&pair.a, side.normal) && faces_sideways(&pair.b, side.normal)
    {
        return side;
    }
    let rough = general::separation(pair);
    let exact =
        [face_normal(&pair.a, rough.normal), face_normal(&pair.b, -rough.normal).map(|normal| -normal)]
            .into_iter()
            .flatten()
            .chain([side.normal])
            .map(|normal| pair.axis(normal))
            .reduce(|best, axis| if axis.gap > best.gap + noise { axis } else { best })
            .filter(|axis| axis.gap >= pair.axis(rough.normal).gap - noise);
    match exact {
        Some(axis) if rough.distance > 0.0 && axis.gap < rough.distance - NEAR_TOUCH * pair.scale => rough,
        Some(axis) if axis.gap < -noise => gjk::deepest(|normal| pair.lowest(normal), axis, noise),
        Some(axis) => Separation::from_a(rough.point_a, axis.normal, axis.gap),
        None => rough,
    }
}

fn as_capsule<'a, D: Dimension>(core: &Core<'a, D>) -> (Core<'a, D>, f64) {
    let Core::Cylinder { pose, radius, half_length } = core else { return (*core, 0.0) };
    let half = axis_of(pose, 1) * *half_length;
    (Core::Segment([pose.position - half, pose.position + half]), *radius)
}

fn faces_sideways<D: Dimension>(core: &Core<D>, normal: D::Vector) -> bool {
    let Core::Cylinder { pose, .. } = core else { return true };
    axis_of(pose, 1).dot(normal).abs() <= ROUND_OFF
}
