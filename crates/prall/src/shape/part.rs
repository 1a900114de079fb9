//! A convex part as a shape stores it.

use std::sync::Arc;

use super::hull::Hull;
use super::{Convex, Core, Shell};
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector};

/// A [`Convex`] that owns its polytope.
#[derive(Clone, Debug)]
pub(super) enum Part<D: Dimension> {
    Point { centre: D::Vector, radius: f64 },
    Segment { ends: [D::Vector; 2], radius: f64 },
    Triangle([D::Vector; 3]),
    Box { pose: Pose<D>, half_extents: D::Vector },
    Cylinder { pose: Pose<D>, radius: f64, half_length: f64 },
    Hull { pose: Pose<D>, hull: Arc<Hull<D>> },
    Ellipsoid { pose: Pose<D>, radii: D::Vector },
    Shell(Shell<D>),
    Plane { point: D::Vector, normal: D::Vector },
}

impl<D: Dimension> Part<D> {
    /// A segment, or a point if the ends are too close to give a direction.
    pub fn segment(a: D::Vector, b: D::Vector, radius: f64) -> Self {
        if (b - a).length_squared().is_normal() {
            Self::Segment { ends: [a, b], radius }
        } else {
            Self::Point { centre: a, radius }
        }
    }

    #[inline(always)]
    pub fn has_normal([a, b, c]: [D::Vector; 3]) -> bool {
        (b - a).to_3d().cross((c - a).to_3d()).length_squared().is_normal()
    }

    /// A triangle, or its longest side if it has no normal.
    #[inline]
    pub fn triangle([a, b, c]: [D::Vector; 3]) -> Self {
        if Self::has_normal([a, b, c]) {
            return Self::Triangle([a, b, c]);
        }
        let length = |(from, to): (D::Vector, D::Vector)| (to - from).length_squared();
        let longer = |best, side| if length(side) > length(best) { side } else { best };
        let (from, to) = [(b, c), (c, a)].into_iter().fold((a, b), longer);
        Self::segment(from, to, 0.0)
    }

    #[inline(always)]
    pub fn convex(&self) -> Convex<'_, D> {
        let (core, radius) = match *self {
            Self::Point { centre, radius } => (Core::Point(centre), radius),
            Self::Segment { ends, radius } => (Core::Segment(ends), radius),
            Self::Triangle(corners) => (Core::Triangle(corners), 0.0),
            Self::Box { pose, half_extents } => (Core::Box { pose, half_extents }, 0.0),
            Self::Cylinder { pose, radius, half_length } => {
                (Core::Cylinder { pose, radius, half_length }, 0.0)
            }
            Self::Hull { pose, ref hull } => (Core::Hull { pose, polytope: &hull.polytope }, 0.0),
            Self::Ellipsoid { pose, radii } => (Core::Ellipsoid { pose, radii }, 0.0),
            Self::Shell(shell) => (Core::Shell(shell), 0.0),
            Self::Plane { point, normal } => (Core::Plane { point, normal }, 0.0),
        };
        Convex { core, radius }
    }

    /// The part after it has moved by `outer`.
    pub fn placed(&self, outer: &Pose<D>) -> Self {
        let place = |point| outer.transform_point(point);
        match *self {
            Self::Point { centre, radius } => Self::Point { centre: place(centre), radius },
            Self::Segment { ends: [a, b], radius } => Self::segment(place(a), place(b), radius),
            Self::Triangle(corners) => Self::triangle(corners.map(place)),
            Self::Box { pose, half_extents } => Self::Box { pose: *outer * pose, half_extents },
            Self::Cylinder { pose, radius, half_length } => {
                Self::Cylinder { pose: *outer * pose, radius, half_length }
            }
            Self::Hull { pose, ref hull } => Self::Hull { pose: *outer * pose, hull: hull.clone() },
            Self::Ellipsoid { pose, radii } => Self::Ellipsoid { pose: *outer * pose, radii },
            Self::Shell(shell) => Self::Shell(Shell { pose: *outer * shell.pose, ..shell }),
            Self::Plane { point, normal } => {
                Self::Plane { point: place(point), normal: outer.rotation.rotate(normal) }
            }
        }
    }

    /// In constant time, and so not the smallest box around a turned hull.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        match self {
            Self::Hull { pose, hull } => hull.bounds.placed(pose),
            _ => self.convex().bounds(),
        }
    }

    #[inline]
    pub fn thickness(&self) -> f64 {
        match self {
            Self::Point { radius, .. } | Self::Segment { radius, .. } => *radius,
            Self::Triangle(_) | Self::Shell(_) => 0.0,
            Self::Ellipsoid { radii, .. } => radii.min_element(),
            Self::Box { half_extents, .. } => half_extents.min_element(),
            Self::Cylinder { radius, half_length, .. } => radius.min(*half_length),
            Self::Hull { hull, .. } => hull.thickness,
            Self::Plane { .. } => f64::INFINITY,
        }
    }
}
