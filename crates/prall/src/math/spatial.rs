//! Rotation and inertia in space.

use glam::{DMat3, DQuat, DVec3};

use super::sealed::Sealed;
use super::{Angular, Dimension, Inertia, Rotation};

/// Three dimensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct D3;

impl Sealed for D3 {}

impl Dimension for D3 {
    const AXES: usize = 3;

    type Vector = DVec3;
    type Rotation = DQuat;
    type Spin = DVec3;
    type Inertia = DMat3;

    #[inline(always)]
    fn cross(a: DVec3, b: DVec3) -> DVec3 {
        a.cross(b)
    }

    #[inline(always)]
    fn swing(spin: DVec3, arm: DVec3) -> DVec3 {
        spin.cross(arm)
    }
}

impl Rotation<D3> for DQuat {
    const IDENTITY: Self = Self::IDENTITY;

    #[inline]
    fn from_turn(angle: DVec3) -> Self {
        let magnitude = angle.length();
        if magnitude == 0.0 {
            return Self::IDENTITY;
        }
        let (sin, cos) = libm::sincos(0.5 * magnitude);
        Self::from_vec4((angle * (sin / magnitude)).extend(cos))
    }

    fn to_turn(self) -> DVec3 {
        let short = if self.w < 0.0 { -self } else { self };
        let sin = short.xyz().length();
        if sin == 0.0 { DVec3::ZERO } else { short.xyz() * (2.0 * libm::atan2(sin, short.w) / sin) }
    }

    /// This form leaves a vector's bits alone under the identity.
    #[inline(always)]
    fn rotate(self, vector: DVec3) -> DVec3 {
        let twice = self.xyz().cross(vector) * 2.0;
        vector + twice * self.w + self.xyz().cross(twice)
    }

    #[inline(always)]
    fn rotate_spin(self, spin: DVec3) -> DVec3 {
        self.rotate(spin)
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        self.conjugate()
    }

    #[inline(always)]
    fn after(self, first: Self) -> Self {
        self * first
    }

    #[inline]
    fn normalized(self) -> Self {
        self.normalize()
    }

    #[inline]
    fn to_quaternion(self) -> DQuat {
        self
    }

    #[inline]
    fn components(self) -> [f64; 4] {
        self.to_array()
    }

    #[inline]
    fn from_components(components: [f64; 4]) -> Self {
        Self::from_array(components)
    }
}

impl Angular for DVec3 {
    const NONE: Self = Self::ZERO;

    #[inline(always)]
    fn inner(self, other: Self) -> f64 {
        self.dot(other)
    }

    #[inline(always)]
    fn magnitude(self) -> f64 {
        self.length()
    }

    #[inline(always)]
    fn to_axis(self) -> DVec3 {
        self
    }

    #[inline(always)]
    fn from_axis(axis: DVec3) -> Self {
        axis
    }
}

impl Inertia<D3> for DMat3 {
    const NONE: Self = Self::ZERO;

    #[inline]
    fn uniform(moment: f64) -> Self {
        Self::from_diagonal(DVec3::splat(moment))
    }

    #[inline]
    fn as_uniform(&self) -> Option<f64> {
        (*self == Self::uniform(self.x_axis.x)).then_some(self.x_axis.x)
    }

    fn of_point(arm: DVec3) -> Self {
        Self::uniform(arm.length_squared()) - Self::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
    }

    #[inline(always)]
    fn times(&self, spin: DVec3) -> DVec3 {
        *self * spin
    }

    #[inline]
    fn inverted(&self) -> Self {
        self.inverse()
    }

    #[inline]
    fn rotated(&self, rotation: DQuat) -> Self {
        let matrix = Self::from_quat(rotation);
        matrix * *self * matrix.transpose()
    }

    #[inline]
    fn to_tensor(&self) -> DMat3 {
        *self
    }

    #[inline]
    fn from_tensor(tensor: DMat3) -> Self {
        tensor
    }
}
