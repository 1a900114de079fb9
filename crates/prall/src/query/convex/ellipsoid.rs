//! An ellipse or ellipsoid against any bounded core.
//!
//! As with a cylinder, iteration finds the normal to only half the digits. Where a face or a corner of the other core
//! makes the contact, the exact normal replaces it.

use super::face::over_face;
use super::feature::face_normal;
use super::general::{self, Rough};
use super::pair::Pair;
use super::separation::Separation;
use crate::math::{Dimension, Pose, Vector};
use crate::tolerance::{ADVANCE_PRECISION, ROOT_ITERATIONS, ROUND_OFF};

/// The pair's first core is this ellipsoid.
pub(super) fn separation<D: Dimension>(
    pair: &Pair<D>,
    rotation: D::Rotation,
    radii: D::Vector,
) -> Separation<D> {
    if let Some(found) = over_face(pair, None, 0.0) {
        return found;
    }
    let mut rough = general::separation(pair);
    if rough.distance < 0.0 {
        // The search for a depth ends early on a curved surface.
        let terms =
            Rough { axis: Some(rough.normal), size: radii.min_element(), precision: ADVANCE_PRECISION };
        let pulled = general::rough_separation(pair, terms, f64::INFINITY, |_| 0.0);
        rough = pulled.filter(|pulled| pulled.distance > rough.distance).unwrap_or(rough);
    }
    let at_corner =
        point::<D>(&Pose { position: D::Vector::ZERO, rotation }, radii, pair.b.support(-rough.normal))
            .normal;
    let at_face = face_normal(&pair.b, -rough.normal).map(|normal| -normal);
    let candidates = at_face.into_iter().chain([at_corner, rough.normal]).map(|normal| pair.axis(normal));
    let best = candidates.reduce(|best, axis| if axis.gap > best.gap + pair.noise() { axis } else { best });
    best.map_or(rough, |axis| Separation::from_a(pair.a.support(axis.normal), axis.normal, axis.gap))
}

/// From the ellipsoid to a point outside or inside it.
///
/// The nearest point is xᵢ = aᵢ²pᵢ / (t + aᵢ²) for the greatest t that puts it on the surface. The inverse length of
/// xᵢ / aᵢ is concave in t and nearly straight, so Newton's method rises to that root in a few steps.
pub(super) fn point<D: Dimension>(pose: &Pose<D>, radii: D::Vector, point: D::Vector) -> Separation<D> {
    // In units of the least radius, which keeps the squares within range.
    let unit = radii.min_element();
    let (local, radii) = (pose.inverse_transform_point(point) / unit, radii / unit);
    // On a plane of symmetry there may be two nearest points. This picks the one on the positive side.
    let size = local.abs().max(D::Vector::splat(ROUND_OFF * ROUND_OFF));
    let (weights, excess) = (size * radii, radii * radii - D::Vector::splat(1.0));
    let mut root = (weights - excess).max_element();
    for _ in 0..ROOT_ITERATIONS {
        let divisors = excess + D::Vector::splat(root);
        let on_ball = weights / divisors;
        let square = on_ball.length_squared();
        let step = (square.sqrt() - 1.0) * square / on_ball.dot(on_ball / divisors);
        root += step.max(0.0);
        if step <= ROUND_OFF * root {
            break;
        }
    }
    let gradient = D::Vector::from_fn(|axis| (size[axis] / (excess[axis] + root)).copysign(local[axis]));
    let normal = gradient / gradient.length();
    Separation::from_b(
        point,
        pose.transform_vector(normal),
        (normal.dot(local) - (normal * radii).length()) * unit,
    )
}
