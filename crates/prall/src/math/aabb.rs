//! Axis-aligned boxes.

use super::{Dimension, IntoVector, Pose, Rotation, Vector};

/// An axis-aligned box. Touching counts as overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<D: Dimension> {
    /// The least corner.
    pub min: D::Vector,
    /// The greatest corner.
    pub max: D::Vector,
}

impl<D: Dimension> Aabb<D> {
    /// All of space.
    pub(crate) const EVERYTHING: Self = Self { min: D::Vector::NEG_INFINITY, max: D::Vector::INFINITY };

    /// The box between its least and its greatest corner.
    #[inline]
    pub fn from_corners(min: impl IntoVector<D>, max: impl IntoVector<D>) -> Self {
        Self { min: min.into_vector(), max: max.into_vector() }
    }

    /// The box with this centre and these half extents.
    #[inline]
    pub fn new(centre: impl IntoVector<D>, half_extents: impl IntoVector<D>) -> Self {
        let (centre, half_extents) = (centre.into_vector(), half_extents.into_vector());
        Self { min: centre - half_extents, max: centre + half_extents }
    }

    /// The smallest box around the points, if there are any.
    pub fn from_points(points: impl IntoIterator<Item = impl IntoVector<D>>) -> Option<Self> {
        points.into_iter().map(|point| Self::around(point.into_vector(), 0.0)).reduce(Self::union)
    }

    #[inline]
    pub(crate) fn around(centre: D::Vector, radius: f64) -> Self {
        Self::new(centre, D::Vector::splat(radius))
    }

    /// The middle.
    #[inline]
    pub fn centre(&self) -> D::Vector {
        (self.min + self.max) * 0.5
    }

    /// Half the size on each axis.
    #[inline]
    pub fn half_extents(&self) -> D::Vector {
        (self.max - self.min) * 0.5
    }

    /// Whether no axis separates the two.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..D::AXES).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// Whether the point is inside or on the surface.
    #[inline]
    pub fn contains(&self, point: impl IntoVector<D>) -> bool {
        self.overlaps(&Self::around(point.into_vector(), 0.0))
    }

    /// The smallest box around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with `margin` added on every side.
    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        let margin = D::Vector::splat(margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box around this one after it has moved by `pose`.
    pub(crate) fn placed(&self, pose: &Pose<D>) -> Self {
        if pose.rotation == D::Rotation::IDENTITY {
            return Self { min: self.min + pose.position, max: self.max + pose.position };
        }
        let half = self.half_extents();
        let reach = (0..D::AXES)
            .map(|axis| pose.rotation.rotate(D::Vector::unit(axis)).abs() * half[axis])
            .fold(D::Vector::ZERO, |sum, edge| sum + edge);
        Self::new(pose.transform_point(self.centre()), reach)
    }
}
