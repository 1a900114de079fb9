//! Oriented boxes.

use std::array::from_fn;

use glam::{DMat3, DQuat, Vec3Swizzles};

use super::{check_bounded, oriented_fit};
use crate::error::Error;
use crate::math::{Aabb, Dimension, IntoVector, Pose, Rotation, Vector, precompiled};
use crate::shape::Shape;
use crate::tolerance::ROUND_OFF;

/// An oriented box: one that turns with its object. Touching counts as overlap.
///
/// Fit it once in the object's own frame, then make it follow:
///
/// ```
/// use prall::{D2, Obb, Pose, Shape};
///
/// let fitted = Obb::from_shape(&Shape::<D2>::capsule(0.5, 2.0))?;
/// let lying = fitted.scaled([1.0, 2.0]).placed(&Pose::new([10.0, 0.0], 90_f64.to_radians()));
/// assert!(lying.contains([14.5, 0.0]));
/// assert!(!lying.overlaps(&fitted));
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb<D: Dimension> {
    pose: Pose<D>,
    half_extents: D::Vector,
}

impl<D: Dimension> Obb<D> {
    /// The box about the origin of `pose`, along its axes. The signs of the half extents do not matter.
    #[inline]
    pub fn new(pose: Pose<D>, half_extents: impl IntoVector<D>) -> Self {
        Self { pose, half_extents: half_extents.into_vector().abs() }
    }

    /// A tight box around the points, unless there are none or one is not finite.
    pub fn from_points(points: impl IntoIterator<Item = impl IntoVector<D>>) -> Option<Self> {
        Self::from_shape(&Shape::hull(points)).ok()
    }

    /// A tight box around the shape, in its own frame. It is never larger than the axis-aligned one.
    ///
    /// # Errors
    ///
    /// If the shape is invalid or holds a plane.
    pub fn from_shape(shape: &Shape<D>) -> Result<Self, Error> {
        check_bounded(shape)?;
        Ok(oriented_fit::fit(shape))
    }

    /// Its centre and rotation.
    #[inline]
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    /// Half its size along each of its own axes.
    #[inline]
    pub fn half_extents(&self) -> D::Vector {
        self.half_extents
    }

    /// The smallest axis-aligned box around it.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        Aabb::from_centre(D::Vector::ZERO, self.half_extents).placed(&self.pose)
    }

    /// The box after its object has moved by `pose`.
    #[inline]
    pub fn placed(&self, pose: &Pose<D>) -> Self {
        Self { pose: *pose * self.pose, half_extents: self.half_extents }
    }

    /// The box after its object is stretched about the origin by one factor per axis. If that shears it, a box
    /// around the result.
    pub fn scaled(&self, scale: impl IntoVector<D>) -> Self {
        let scale = scale.into_vector();
        let images: [D::Vector; 3] = from_fn(|axis| self.pose.rotation.rotate(D::Vector::unit(axis)) * scale);
        let rotation = match self.pose.rotation == D::Rotation::IDENTITY {
            true => self.pose.rotation,
            false => oriented_fit::frame::<D>(images[0], images[1]),
        };
        let edges = (0..D::AXES).map(|axis| rotation.unrotate(images[axis]).abs() * self.half_extents[axis]);
        let half_extents = edges.fold(D::Vector::ZERO, |sum, edge| sum + edge);
        Self { pose: Pose { position: self.pose.position * scale, rotation }, half_extents }
    }

    /// Whether the point is inside or on the surface.
    #[inline]
    pub fn contains(&self, point: impl IntoVector<D>) -> bool {
        let point = point.into_vector();
        let slack = ROUND_OFF * (point.abs() + self.half_extents).max_element();
        let room = self.half_extents - self.pose.inverse_transform_point(point).abs();
        slack.is_finite() && (0..D::AXES).all(|axis| room[axis] >= -slack)
    }

    /// Whether none of the 4 axes in 2D, or the 15 in 3D, separates the two (Gottschalk, Lin and Manocha 1996).
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let own = self;
        precompiled!(|own: &Obb<D>, other: &Obb<D>| -> bool { own.has_no_separating_axis(other) })
    }

    #[inline(always)]
    fn has_no_separating_axis(&self, other: &Self) -> bool {
        let (a, b) = (self.half_extents, other.half_extents);
        let offset = other.pose.position - self.pose.position;
        // The bounding spheres settle most distant pairs: (|a| + |b|)² is at most 2 (a² + b²).
        if offset.length_squared() > (2.0 + ROUND_OFF) * (a.length_squared() + b.length_squared()) {
            return false;
        }

        // From here on, all is in this box's frame. The margin keeps the round-off in the cross product of two
        // parallel edges from separating anything.
        let offset = self.pose.rotation.unrotate(offset);
        let axes = columns::<D>(self.pose.rotation.inverse().after(other.pose.rotation));
        let spans = axes.map(|axis| axis.abs() + D::Vector::splat(ROUND_OFF));
        let reach = (0..D::AXES).fold(a, |sum, j| sum + spans[j] * b[j]);
        let mut overlaps = true;
        for i in 0..D::AXES {
            overlaps &= offset[i].abs() <= reach[i];
            overlaps &= offset.dot(axes[i]).abs() <= spans[i].dot(a) + b[i];
        }
        if D::AXES == 2 || !overlaps {
            return overlaps;
        }
        for (j, k, l) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            // Component i is about the axis eᵢ × axes[j].
            let apart = axes[j].to_3d().cross(offset.to_3d()).abs();
            let (span, a) = (spans[j].to_3d(), a.to_3d());
            let own = a.yzx() * span.zxy() + a.zxy() * span.yzx();
            overlaps &= apart.cmple(own + (spans[l] * b[k] + spans[k] * b[l]).to_3d()).all();
        }
        overlaps
    }
}

impl<D: Dimension> From<Aabb<D>> for Obb<D> {
    fn from(bounds: Aabb<D>) -> Self {
        Self::new(Pose::at(bounds.centre()), bounds.half_extents())
    }
}

/// Where the rotation takes each axis.
#[inline(always)]
fn columns<D: Dimension>(rotation: D::Rotation) -> [D::Vector; 3] {
    let components = rotation.components();
    let matrix = match (D::AXES, components) {
        (2, [cos, sin, ..]) => DMat3::from_cols_array(&[cos, sin, 0.0, -sin, cos, 0.0, 0.0, 0.0, 1.0]),
        _ => DMat3::from_quat(DQuat::from_array(components)),
    };
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(D::Vector::from_3d)
}
