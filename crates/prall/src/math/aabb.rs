//! Axis-aligned boxes.

use super::{Dimension, IntoVector, Pose, Rotation, Vector};

/// An axis-aligned box. Touching counts as overlap.
///
/// ```
/// use prall::{Aabb, D2};
///
/// let tile = Aabb::<D2>::from_centre([0.5, 0.5], [0.5, 0.5]);
/// assert!(tile.overlaps(&Aabb::from_corners([1.0, 0.0], [2.0, 1.0])));
/// ```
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
    pub fn from_centre(centre: impl IntoVector<D>, half_extents: impl IntoVector<D>) -> Self {
        let (centre, half_extents) = (centre.into_vector(), half_extents.into_vector());
        Self { min: centre - half_extents, max: centre + half_extents }
    }

    /// The smallest box around the points, unless there are none or one is not finite.
    pub fn from_points(points: impl IntoIterator<Item = impl IntoVector<D>>) -> Option<Self> {
        let mut bounds = Self { min: D::Vector::INFINITY, max: D::Vector::NEG_INFINITY };
        for point in points.into_iter().map(IntoVector::into_vector) {
            if !(0..D::AXES).all(|axis| point[axis].is_finite()) {
                return None;
            }
            bounds = bounds.union(Self { min: point, max: point });
        }
        (bounds.min[0] <= bounds.max[0]).then_some(bounds)
    }

    #[inline]
    pub(crate) fn around(centre: D::Vector, radius: f64) -> Self {
        Self::from_centre(centre, D::Vector::splat(radius))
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
        // No early exit: it would be mispredicted more often than it saves work.
        let meet = |axis: usize| (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis]);
        (0..D::AXES).fold(true, |all, axis| all & meet(axis))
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

    #[inline]
    pub(crate) fn shifted(self, by: D::Vector) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        (self.max - self.min).length().is_finite()
    }

    /// The box around this one after it has moved by `pose`.
    #[inline]
    pub fn placed(&self, pose: &Pose<D>) -> Self {
        if pose.rotation == D::Rotation::IDENTITY {
            return Self { min: self.min + pose.position, max: self.max + pose.position };
        }
        let half = self.half_extents();
        if half.max_element() == f64::INFINITY {
            return Self::EVERYTHING;
        }
        let reach = (0..D::AXES)
            .map(|axis| pose.rotation.rotate(D::Vector::unit(axis)).abs() * half[axis])
            .fold(D::Vector::ZERO, |sum, edge| sum + edge);
        Self::from_centre(pose.transform_point(self.centre()), reach)
    }
}
