//! The nearest point that a set of planes allows.

use crate::math::Vector;
use crate::tolerance::{NEAR_TOUCH, ROUND_OFF};

/// Allows the points with `normal · point ≥ offset`. The normal has unit length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane<V> {
    pub normal: V,
    pub offset: f64,
}

impl<V: Vector> Plane<V> {
    pub fn through_origin(normal: V) -> Self {
        Self { normal, offset: 0.0 }
    }
}

/// None if they allow nothing. The point may miss each by `slack`.
///
/// After Seidel (1991): if the answer for the earlier planes violates the next, the new answer lies on that one.
/// It is exact, so a character in a corner gets the same answer in every frame.
pub(super) fn nearest_allowed<V: Vector>(target: V, planes: &[Plane<V>], slack: f64) -> Option<V> {
    confined(target, planes, [V::ZERO; 3], 0, slack + 4.0 * ROUND_OFF * target.length())
}

/// The same without moving along the first `count` of the orthonormal `barred` directions.
fn confined<V: Vector>(
    target: V,
    planes: &[Plane<V>],
    mut barred: [V; 3],
    count: usize,
    slack: f64,
) -> Option<V> {
    let mut nearest = target;
    for (index, plane) in planes.iter().enumerate() {
        if plane.offset - plane.normal.dot(nearest) <= slack {
            continue;
        }
        let free = barred[..count].iter().fold(plane.normal, |free, &axis| free - axis * axis.dot(free));
        let length = free.length();
        if count == V::AXES || length < NEAR_TOUCH {
            return None;
        }
        barred[count] = free / length;
        let on_plane = target + barred[count] * ((plane.offset - plane.normal.dot(target)) / length);
        nearest = confined(on_plane, &planes[..index], barred, count + 1, slack)?;
    }
    Some(nearest)
}
