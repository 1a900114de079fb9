//! Whether a point of a surface stands out.
//!
//! Neighbours are found by position and not by shared indices, so unwelded meshes, T-junctions and the children of
//! a compound all count.

use super::facets::tangents;
use super::{Convex, Core, Shape};
use crate::math::{Aabb, Dimension, Rotation, Vector};
use crate::tolerance::{ROUND_OFF, STRAIGHT, WELD};

/// The kind of place where a shape was touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// A face, or an inside corner.
    Concave,
    /// A protruding corner or edge, however blunt, a free end, or a round surface.
    Convex,
}

impl Site {
    /// Of a point on a box about the origin.
    #[inline(always)]
    pub(crate) fn on_box<V: Vector>(half_extents: V, point: V) -> Self {
        let is_on_face = is_within_box_face(half_extents, point, slack(half_extents, point));
        if is_on_face { Self::Concave } else { Self::Convex }
    }
}

/// How near to an edge a point is on it.
#[inline(always)]
fn slack<V: Vector>(half_size: V, point: V) -> f64 {
    2.0 * WELD * half_size.max_element() + ROUND_OFF * point.abs().max_element()
}

#[inline(always)]
fn is_within_box_face<V: Vector>(half_extents: V, point: V, slack: f64) -> bool {
    let heights = point.abs() - half_extents;
    (0..V::AXES).filter(|&axis| heights[axis] >= -slack).count() <= 1
}

/// Steps in the tangent plane. A surface that protrudes falls away over half a turn, so it cannot slip between them.
const STEPS: [[f64; 2]; 8] =
    [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];

impl<D: Dimension> Shape<D> {
    /// The site of `point`, which is on the surface of `part`, where `normal` points outward.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn site(&self, index: u32, point: D::Vector, normal: D::Vector) -> Site {
        if self.as_ball().is_some() {
            return Site::Convex;
        }
        let part = self.part(index);
        if let Core::Shell(shell) = part.core {
            // The inner side is hollow. The outer side and the rims stand out.
            let (local, normal) =
                (shell.pose.inverse_transform_point(point), shell.pose.rotation.unrotate(normal));
            return if shell.outward(local).dot(normal) < -1.0 + STRAIGHT {
                Site::Concave
            } else {
                Site::Convex
            };
        }
        let half_size = match part.core {
            Core::Box { half_extents, .. } => half_extents,
            _ => self.part_bounds(index).half_extents(),
        };
        let slack = slack(half_size, point);
        let is_on_face = is_within_face(&part, point, slack);
        if self.part_count() > 1 && !is_on_face {
            return self.site_among_parts(index, point, normal, slack);
        }
        if is_on_face { Site::Concave } else { Site::Convex }
    }

    fn site_among_parts(&self, index: u32, point: D::Vector, normal: D::Vector, slack: f64) -> Site {
        // It is concave if a neighbour rises above the tangent plane, or if the parts go on in it in all directions.
        let [first, second] = tangents(normal);
        let steps = &STEPS.map(|[u, v]| first * u + second * v)[..if D::AXES == 2 { 2 } else { 8 }];
        let (mut touching, mut rises, mut open) = (0, false, u8::MAX >> (8 - steps.len()));
        self.for_each_part_in(&Aabb::around(point, slack), |other| {
            let (neighbour, mut touches, mut blocked) = (self.part(other), true, 0);
            for_each_wall(&neighbour, point, |outward, height, is_flat| {
                touches &= height <= slack;
                if height >= -slack {
                    for (bit, &step) in steps.iter().enumerate() {
                        blocked |= u8::from(!is_flat || outward.dot(step) > STRAIGHT) << bit;
                    }
                }
            });
            if touches || other == index {
                touching += 1;
                rises |= rises_above(&neighbour, point, normal, slack);
                open &= blocked;
            }
        });
        if touching > 1 && (rises || open == 0) { Site::Concave } else { Site::Convex }
    }
}

fn rises_above<D: Dimension>(part: &Convex<D>, point: D::Vector, normal: D::Vector, slack: f64) -> bool {
    if let Core::Plane { normal: own, .. } = part.core {
        return (own - normal).length() > STRAIGHT;
    }
    if let Core::Shell(shell) = part.core {
        // It curves towards its centre.
        return (shell.pose.position - point).dot(normal) > STRAIGHT * shell.radius;
    }
    let arm = part.core.support(normal) - point;
    arm.dot(normal) + part.radius > slack + STRAIGHT * arm.length()
}

/// Whether the point is on a flat face, more than `slack` from its rim.
#[inline(always)]
fn is_within_face<D: Dimension>(part: &Convex<D>, point: D::Vector, slack: f64) -> bool {
    match part.core {
        Core::Plane { .. } => true,
        Core::Point(_) | Core::Ellipsoid { .. } | Core::Shell(_) => false,
        Core::Segment([a, b]) => {
            let room = (point - a).dot(b - a).min((b - point).dot(b - a));
            D::AXES == 2 && room > 0.0 && room * room > slack * slack * (b - a).length_squared()
        }
        Core::Triangle(corners) => {
            let ([a, b, c], point) = (corners.map(Vector::to_3d), point.to_3d());
            let normal = (b - a).cross(c - a);
            let least = slack * slack * normal.length_squared();
            [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
                let room = (to - from).cross(point - from).dot(normal);
                room > 0.0 && room * room > least * (to - from).length_squared()
            })
        }
        Core::Box { pose, half_extents } => {
            is_within_box_face(half_extents, pose.inverse_transform_point(point), slack)
        }
        Core::Cylinder { .. } | Core::Hull { .. } => {
            let (mut near, mut is_round) = (0, false);
            for_each_wall(part, point, |_, height, is_flat| {
                near += usize::from(height >= -slack);
                is_round |= height >= -slack && !is_flat;
            });
            let is_sheet = matches!(part.core, Core::Hull { polytope, .. } if polytope.faces.len() == 2);
            !is_round && near <= 1 + usize::from(is_sheet)
        }
    }
}

/// Gives the outward normal of each surface that bounds the part, the point's height above it, and whether it is flat.
fn for_each_wall<D: Dimension>(
    part: &Convex<D>,
    point: D::Vector,
    mut wall: impl FnMut(D::Vector, f64, bool),
) {
    let unit = |vector: D::Vector| vector.try_normalize().unwrap_or(D::Vector::ZERO);
    let cross = |a: D::Vector, b: D::Vector| D::Vector::from_3d(a.to_3d().cross(b.to_3d()));
    let mut flat = |outward: D::Vector, on: D::Vector| wall(outward, outward.dot(point - on), true);
    match part.core {
        Core::Plane { point: on, normal } => flat(normal, on),
        Core::Ellipsoid { pose, radii } => {
            // The first step of Newton's method, which is as good as exact this near.
            let on_ball = pose.inverse_transform_point(point) / radii;
            let (size, gradient) = (on_ball.length(), on_ball / radii);
            let height =
                if size > 0.0 { (size - 1.0) * size / gradient.length() } else { -radii.min_element() };
            wall(pose.rotation.rotate(unit(gradient)), height, false);
        }
        Core::Shell(shell) => {
            let local = shell.pose.inverse_transform_point(point);
            wall(
                shell.pose.rotation.rotate(shell.outward(local)),
                (local - shell.nearest(local)).length(),
                false,
            );
        }
        Core::Point(centre) => wall(unit(point - centre), (point - centre).length() - part.radius, false),
        Core::Segment([a, b]) if D::AXES == 2 && part.radius == 0.0 => {
            let along = unit(b - a);
            let [across, _] = tangents(along);
            [(across, a), (-across, a), (-along, a), (along, b)]
                .into_iter()
                .for_each(|(outward, on)| flat(outward, on));
        }
        Core::Segment([a, b]) => {
            let share = ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
            let arm = point - a - (b - a) * share;
            wall(unit(arm), arm.length() - part.radius, false);
        }
        Core::Triangle([a, b, c]) => {
            let normal = unit(cross(b - a, c - a));
            [normal, -normal].into_iter().for_each(|outward| flat(outward, a));
            [(a, b), (b, c), (c, a)]
                .into_iter()
                .for_each(|(from, to)| flat(unit(cross(to - from, normal)), from));
        }
        Core::Box { pose, half_extents } => {
            let local = pose.inverse_transform_point(point);
            for axis in 0..D::AXES {
                let outward = pose.rotation.rotate(D::Vector::unit(axis)) * local[axis].signum();
                wall(outward, local[axis].abs() - half_extents[axis], true);
            }
        }
        Core::Cylinder { pose, radius, half_length } => {
            let up = pose.rotation.rotate(D::Vector::unit(1));
            let height = (point - pose.position).dot(up);
            let arm = point - pose.position - up * height;
            wall(up * height.signum(), height.abs() - half_length, true);
            wall(unit(arm), arm.length() - radius, false);
        }
        Core::Hull { pose, polytope } => {
            let local = pose.inverse_transform_point(point);
            for face in &polytope.faces {
                wall(pose.rotation.rotate(face.normal), face.normal.dot(local) - face.offset, true);
            }
            if let [front, _] = &polytope.faces[..] {
                for edge in &polytope.edges {
                    let [from, to] = edge.vertices.map(|vertex| polytope.vertices[vertex as usize]);
                    let outward = unit(cross(to - from, front.normal));
                    wall(pose.rotation.rotate(outward), outward.dot(local - from), true);
                }
            }
        }
    }
}
