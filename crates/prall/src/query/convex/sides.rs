//! Separating axes in the plane, where every side of the difference is a side of one of the cores.

use super::pair::{Axis, Pair, axis_of};
use crate::math::{Dimension, Vector};
use crate::shape::Core;

/// The side with the widest gap. Two points have none.
pub(super) fn widest_gap<D: Dimension>(pair: &Pair<D>) -> Option<Axis<D::Vector>> {
    let mut best: Option<Axis<D::Vector>> = None;
    for (core, other, sign) in [(&pair.a, &pair.b, 1.0), (&pair.b, &pair.a, -1.0)] {
        for_each_side(core, |outward, offset| {
            let gap = outward.dot(other.support(-outward)) - offset;
            if best.is_none_or(|best| gap > best.gap) {
                best = Some(Axis { normal: outward * sign, gap });
            }
        });
    }
    best
}

/// Visits the outward normal of each side, and normal · x for its points x.
fn for_each_side<D: Dimension>(core: &Core<D>, mut visit: impl FnMut(D::Vector, f64)) {
    let mut slab = |normal: D::Vector, middle: D::Vector, half_width: f64| {
        visit(normal, half_width + normal.dot(middle));
        visit(-normal, half_width - normal.dot(middle));
    };
    match core {
        Core::Segment([a, b]) => {
            if let Some(along) = (*b - *a).try_normalize() {
                slab(quarter_turn(along), *a, 0.0);
            }
        }
        Core::Box { pose, half_extents } => {
            (0..2).for_each(|axis| slab(axis_of(pose, axis), pose.position, half_extents[axis]));
        }
        Core::Hull { pose, polytope } => {
            for face in &polytope.faces {
                let normal = pose.transform_vector(face.normal);
                visit(normal, face.offset + normal.dot(pose.position));
            }
        }
        Core::Point(_)
        | Core::Triangle(_)
        | Core::Cylinder { .. }
        | Core::Plane { .. }
        | Core::Ellipsoid { .. }
        | Core::Shell(_) => {}
    }
}

/// Counter-clockwise, in the plane.
#[inline]
pub(super) fn quarter_turn<V: Vector>(vector: V) -> V {
    V::from_3d(glam::DVec3::new(-vector[1], vector[0], 0.0))
}
