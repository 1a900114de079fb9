//! Where a thing is and how it is turned.

use std::ops::Mul;

use serde::{Deserialize, Serialize};

use super::{Dimension, IntoRotation, IntoVector, Rotation, Vector};
use crate::error::{self, Error};

/// A rotation about the origin, followed by a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Pose<D: Dimension> {
    /// Where the origin goes.
    pub position: D::Vector,
    /// The rotation about it.
    pub rotation: D::Rotation,
}

impl<D: Dimension> Pose<D> {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self { position: D::Vector::ZERO, rotation: D::Rotation::IDENTITY };

    /// A pose from its position and rotation.
    #[inline]
    pub fn new(position: impl IntoVector<D>, rotation: impl IntoRotation<D>) -> Self {
        Self { position: position.into_vector(), rotation: rotation.into_rotation() }
    }

    /// A pose without rotation.
    #[inline]
    pub fn at(position: impl IntoVector<D>) -> Self {
        Self { position: position.into_vector(), ..Self::IDENTITY }
    }

    /// Takes a point from the local frame to the outer one.
    #[inline]
    pub fn transform_point(&self, point: impl IntoVector<D>) -> D::Vector {
        self.rotation.rotate(point.into_vector()) + self.position
    }

    /// Takes a direction from the local frame to the outer one.
    #[inline]
    pub fn transform_vector(&self, vector: impl IntoVector<D>) -> D::Vector {
        self.rotation.rotate(vector.into_vector())
    }

    /// Takes a point from the outer frame to the local one.
    #[inline]
    pub fn inverse_transform_point(&self, point: impl IntoVector<D>) -> D::Vector {
        self.rotation.unrotate(point.into_vector() - self.position)
    }

    /// The pose that undoes this one.
    #[inline]
    pub fn inverse(&self) -> Self {
        Self { position: -self.rotation.unrotate(self.position), rotation: self.rotation.inverse() }
    }

    #[inline]
    pub(crate) fn checked(self) -> Result<Self, Error> {
        error::finite_vector("position", self.position)?;
        if self.rotation.components().iter().all(|component| component.is_finite()) {
            Ok(self)
        } else {
            Err(Error::invalid("rotation", "must be finite, and a quaternion must not be zero"))
        }
    }
}

impl<D: Dimension> Mul for Pose<D> {
    type Output = Self;

    /// `inner`, and then `self`.
    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self { position: self.transform_point(inner.position), rotation: self.rotation.after(inner.rotation) }
    }
}
