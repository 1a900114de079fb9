//! Closed forms: a plane or a point against a simple core, and two segments.
//!
//! They give `None` where cores meet in a way that leaves the normal open. The general routine settles that.

use super::separation::{Separation, of_cores};
use super::simplex::{Triangle, on_segment, reject};
use crate::math::{Dimension, Vector};
use crate::shape::Core;
use crate::tolerance::{NEAR_TOUCH, ROUND_OFF};

/// The point of the core that is nearest to `point`; `point` itself if it is inside.
#[inline]
pub(crate) fn nearest_point<D: Dimension>(core: &Core<D>, point: D::Vector) -> D::Vector {
    match *core {
        Core::Point(only) => only,
        Core::Segment([a, b]) => match on_segment(a - point, b - point) {
            (0.0, _) => a,
            (1.0, _) => b,
            (_, offset) => point + offset,
        },
        Core::Triangle([a, b, c]) => point + Triangle::new([a - point, b - point, c - point]).foot().offset,
        _ => {
            let found = of_cores(core, &Core::Point(point));
            if found.distance > 0.0 { found.point_a } else { point }
        }
    }
}

pub(super) fn plane<D: Dimension>(point: D::Vector, normal: D::Vector, other: &Core<D>) -> Separation<D> {
    let lowest = other.support(-normal);
    let found = Separation::from_b(lowest, normal, normal.dot(lowest - point));
    match other {
        Core::Plane { normal: facing, .. } if (normal + *facing).length() > ROUND_OFF => {
            Separation { distance: f64::NEG_INFINITY, ..found }
        }
        _ => found,
    }
}

#[inline]
pub(super) fn point<D: Dimension>(core: &Core<D>, point: D::Vector) -> Option<Separation<D>> {
    match *core {
        Core::Point(centre) => {
            let offset = point - centre;
            let normal = offset.try_normalize().unwrap_or(D::Vector::unit(1));
            Some(Separation { distance: offset.length(), normal, point_a: centre, point_b: point })
        }
        Core::Segment([a, b]) => {
            let offset = on_segment(a - point, b - point).1;
            apart(point, -offset, (b - a).length_squared())
        }
        Core::Triangle([a, b, c]) => {
            let triangle = Triangle::new([a - point, b - point, c - point]);
            let foot = triangle.foot();
            if !foot.is_on_face() {
                return apart(point, -foot.offset, (b - a).length_squared() + (c - a).length_squared());
            }
            let normal = triangle.normal().try_normalize()?;
            let height = -normal.dot(foot.offset);
            Some(Separation::from_b(point, if height < 0.0 { -normal } else { normal }, height.abs()))
        }
        Core::Box { pose, half_extents } => {
            let (normal, distance) = from_box(half_extents, pose.inverse_transform_point(point));
            Some(Separation::from_b(point, pose.transform_vector(normal), distance))
        }
        Core::Cylinder { pose, radius, half_length } => {
            // In the plane through the axis and the point, a cylinder is a rectangle.
            let mut radial = pose.inverse_transform_point(point);
            let height = std::mem::take(&mut radial[1]);
            let (normal, distance) =
                from_box(glam::DVec2::new(radius, half_length), glam::DVec2::new(radial.length(), height));
            let outward = radial.try_normalize().unwrap_or(D::Vector::unit(0));
            let normal = outward * normal.x + D::Vector::unit(1) * normal.y;
            Some(Separation::from_b(point, pose.transform_vector(normal), distance))
        }
        Core::Ellipsoid { pose, radii } => Some(super::ellipsoid::point(&pose, radii, point)),
        Core::Hull { .. } | Core::Plane { .. } | Core::Shell(_) => None,
    }
}

/// The outward normal and signed distance of a point from a box about the origin.
#[inline]
fn from_box<V: Vector>(half_extents: V, point: V) -> (V, f64) {
    let beyond = point.abs() - half_extents;
    let axis = (1..V::AXES).fold(0, |most, axis| if beyond[axis] > beyond[most] { axis } else { most });
    let outside = V::from_fn(|axis| beyond[axis].max(0.0).copysign(point[axis]));
    let distance = outside.length();
    if distance > ROUND_OFF * half_extents.min_element() {
        (outside / distance, distance)
    } else {
        (V::unit(axis) * 1f64.copysign(point[axis]), beyond[axis])
    }
}

/// The separation that ends at `point_b`, unless `offset` is too short for its direction to be trusted.
#[inline]
fn apart<D: Dimension>(point_b: D::Vector, offset: D::Vector, size_squared: f64) -> Option<Separation<D>> {
    let squared = offset.length_squared();
    (squared > NEAR_TOUCH * size_squared).then(|| {
        let distance = squared.sqrt();
        Separation { distance, normal: offset / distance, point_a: point_b - offset, point_b }
    })
}

pub(super) fn segments<D: Dimension>(a: [D::Vector; 2], b: [D::Vector; 2]) -> Option<Separation<D>> {
    let (edge_a, edge_b) = (a[1] - a[0], b[1] - b[0]);
    let size_squared = edge_a.length_squared() + edge_b.length_squared();
    if edge_a == D::Vector::ZERO {
        return None;
    }
    // Seen along a, the line of a is a point. That stays well conditioned when the two are nearly parallel.
    let (share_b, across) = on_segment(reject(b[0] - a[0], edge_a), reject(b[1] - a[0], edge_a));
    let from_a = b[0] - a[0] + edge_b * share_b;
    let share_a = from_a.dot(edge_a) / edge_a.length_squared();
    if (0.0..=1.0).contains(&share_a) {
        return apart(a[0] + from_a, reject(across, edge_a), size_squared);
    }
    let end = a[usize::from(share_a > 1.0)];
    let offset = on_segment(b[0] - end, b[1] - end).1;
    apart(end + offset, offset, size_squared)
}
