//! Any convex part as the hull of a few points.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{Convex, Core, ShellForm};
use crate::math::{Dimension, Vector};

/// Points on the surface whose hull is the part, with `sides` (a multiple of 4) to a full circle. A plane has none.
pub(crate) fn corners<D: Dimension>(part: &Convex<D>, sides: usize) -> Vec<D::Vector> {
    match part.core {
        Core::Point(centre) => capsule([centre; 2], part.radius, sides),
        Core::Segment(ends) => capsule(ends, part.radius, sides),
        Core::Triangle(corners) => corners.to_vec(),
        Core::Box { pose, half_extents } => (0..1 << D::AXES)
            .map(|corner| D::Vector::from_fn(|axis| if corner >> axis & 1 == 0 { -1.0 } else { 1.0 }))
            .map(|signs| pose.transform_point(half_extents * signs))
            .collect(),
        Core::Cylinder { pose, radius, half_length } => (0..sides)
            .map(|step| sin_cos(step, sides))
            .flat_map(|(sin, cos)| {
                [-half_length, half_length].map(|y| DVec3::new(radius * cos, y, radius * sin))
            })
            .map(|point| pose.transform_point(D::Vector::from_3d(point)))
            .collect(),
        Core::Hull { pose, polytope } => {
            polytope.vertices.iter().map(|&vertex| pose.transform_point(vertex)).collect()
        }
        Core::Ellipsoid { pose, radii } => capsule([D::Vector::ZERO; 2], 1.0, sides)
            .into_iter()
            .map(|point| pose.transform_point(point * radii))
            .collect(),
        Core::Shell(shell) => match shell.form {
            ShellForm::Arc => shell.curve(sides),
            ShellForm::Ball => capsule([shell.pose.position; 2], shell.radius, sides),
            ShellForm::Tube => corners(
                &Convex {
                    core: Core::Cylinder { pose: shell.pose, radius: shell.radius, half_length: shell.span },
                    radius: 0.0,
                },
                sides,
            ),
        },
        Core::Plane { .. } => Vec::new(),
    }
}

/// Rings about the axis, from each equator to its pole. In 2D a ring has two points.
fn capsule<V: Vector>([a, b]: [V; 2], radius: f64, sides: usize) -> Vec<V> {
    if radius == 0.0 {
        return vec![a, b];
    }
    let axis = (b - a).try_normalize().unwrap_or(V::unit(1));
    let [first, second] = tangents(axis);
    let around = if V::AXES == 2 { 2 } else { sides };
    let mut points = vec![a - axis * radius, b + axis * radius];
    for (height, width) in (0..sides / 4).map(|ring| sin_cos(ring, sides)) {
        for (sin, cos) in (0..around).map(|step| sin_cos(step, around)) {
            let outward = (first * cos + second * sin) * width;
            points.extend([a + (outward - axis * height) * radius, b + (outward + axis * height) * radius]);
        }
    }
    points
}

/// Unit vectors across the unit vector `axis`, with first × second = axis. In 2D the second is zero.
pub(crate) fn tangents<V: Vector>(axis: V) -> [V; 2] {
    let axis = axis.to_3d();
    let helper = if axis.z.abs() < 0.9 { DVec3::Z } else { DVec3::X };
    let first = axis.cross(helper).normalize();
    [V::from_3d(first), V::from_3d(axis.cross(first))]
}

/// Of `step` in `steps` to a full turn; exact at the quarters.
fn sin_cos(step: usize, steps: usize) -> (f64, f64) {
    let (sin, cos) = libm::sincos(TAU * step as f64 / steps as f64);
    if (4 * step).is_multiple_of(steps) { (sin.round(), cos.round()) } else { (sin, cos) }
}
