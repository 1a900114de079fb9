//! A corner or a rim over a face, which is most contacts of hulls and cylinders, and needs no search.

use super::closed;
use super::feature::face_normal;
use super::pair::{Pair, anchor};
use super::separation::Separation;
use crate::math::{Dimension, Vector};
use crate::shape::Core;
use crate::tolerance::KEPT_NORMAL_COSINE;

/// The separation, if the lowest point of one core along a face's normal of the other lies over that face, and its gap
/// is above `least`. The faces that are tried point along `hint`, or else towards the other core.
pub(super) fn over_face<D: Dimension>(
    pair: &Pair<D>,
    hint: Option<D::Vector>,
    least: f64,
) -> Option<Separation<D>> {
    let try_face = |own: &Core<D>, other: &Core<D>, hint: Option<D::Vector>| {
        let towards =
            || closed::point(own, anchor(other)).map_or(anchor(other) - anchor(own), |found| found.normal);
        let normal = face_normal(own, hint.unwrap_or_else(towards))?;
        if hint.is_some_and(|hint| hint.dot(normal) < KEPT_NORMAL_COSINE) {
            return None;
        }
        let lowest = other.support(-normal);
        let found = Separation::from_b(lowest, normal, -own.reach(lowest, normal));
        (found.distance > least && holds(own, found.point_a, 2.0 * pair.noise())).then_some(found)
    };
    try_face(&pair.b, &pair.a, hint.map(|hint| -hint))
        .map(Separation::flipped)
        .or_else(|| try_face(&pair.a, &pair.b, hint))
}

fn holds<D: Dimension>(core: &Core<D>, point: D::Vector, noise: f64) -> bool {
    match core {
        Core::Hull { pose, polytope } => {
            let local = pose.inverse_transform_point(point);
            // A flat polygon in space has no faces at its rim.
            polytope.faces.len() > 2
                && polytope.faces.iter().all(|face| face.normal.dot(local) <= face.offset + noise)
        }
        _ => closed::point(core, point).is_some_and(|found| found.distance <= noise),
    }
}
