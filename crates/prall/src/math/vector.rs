//! What generic code may ask of glam's `DVec2` and `DVec3`.

use std::fmt::{Debug, Display};
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::{DVec2, DVec3};

use super::sealed::Sealed;

/// A vector of either dimension. Only code that is generic over [`Dimension`](super::Dimension) needs it.
pub trait Vector:
    Sealed
    + Copy
    + Debug
    + Default
    + Display
    + PartialEq
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Mul<Self, Output = Self>
    + Div<f64, Output = Self>
    + Div<Self, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign<f64>
    + Index<usize, Output = f64>
    + IndexMut<usize>
{
    /// The number of components.
    const AXES: usize;
    /// All zeros.
    const ZERO: Self;
    /// Infinity on every axis.
    const INFINITY: Self;
    /// Negative infinity on every axis.
    const NEG_INFINITY: Self;

    /// The vector whose component on each axis is `component(axis)`.
    fn from_fn(component: impl FnMut(usize) -> f64) -> Self;
    /// The dot product.
    fn dot(self, other: Self) -> f64;
    /// The components. Indexing these needs no branch.
    fn components(&self) -> &[f64];
    /// The vector in space; z is zero for a 2D one.
    fn to_3d(self) -> DVec3;

    /// The first [`AXES`](Self::AXES) components of `vector`.
    #[inline]
    fn from_3d(vector: DVec3) -> Self {
        Self::from_fn(|axis| vector[axis])
    }

    /// The same value on every axis.
    #[inline]
    fn splat(value: f64) -> Self {
        Self::from_fn(|_| value)
    }

    /// The unit vector along an axis.
    #[inline]
    fn unit(axis: usize) -> Self {
        Self::from_fn(|other| if other == axis { 1.0 } else { 0.0 })
    }

    /// The square of the length.
    #[inline]
    fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length.
    #[inline]
    fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    /// The vector at unit length, unless it is too short to have a direction.
    #[inline]
    fn try_normalize(self) -> Option<Self> {
        let squared = self.length_squared();
        squared.is_normal().then(|| self / squared.sqrt())
    }

    /// The smaller component on each axis.
    #[inline]
    fn min(self, other: Self) -> Self {
        Self::from_fn(|axis| if self[axis] < other[axis] { self[axis] } else { other[axis] })
    }

    /// The larger component on each axis.
    #[inline]
    fn max(self, other: Self) -> Self {
        Self::from_fn(|axis| if self[axis] > other[axis] { self[axis] } else { other[axis] })
    }

    /// The magnitude of each component.
    #[inline]
    fn abs(self) -> Self {
        Self::from_fn(|axis| self[axis].abs())
    }

    /// The smallest component.
    #[inline]
    fn min_element(self) -> f64 {
        (1..Self::AXES).fold(self[0], |least, axis| if self[axis] < least { self[axis] } else { least })
    }

    /// The largest component.
    #[inline]
    fn max_element(self) -> f64 {
        (1..Self::AXES).fold(self[0], |most, axis| if self[axis] > most { self[axis] } else { most })
    }
}

impl Sealed for DVec2 {}

impl Vector for DVec2 {
    const AXES: usize = 2;
    const ZERO: Self = Self::ZERO;
    const INFINITY: Self = Self::INFINITY;
    const NEG_INFINITY: Self = Self::NEG_INFINITY;

    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> f64) -> Self {
        Self::new(component(0), component(1))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f64 {
        self.dot(other)
    }

    #[inline(always)]
    fn components(&self) -> &[f64] {
        AsRef::<[f64; 2]>::as_ref(self)
    }

    #[inline(always)]
    fn to_3d(self) -> DVec3 {
        self.extend(0.0)
    }
}

impl Sealed for DVec3 {}

impl Vector for DVec3 {
    const AXES: usize = 3;
    const ZERO: Self = Self::ZERO;
    const INFINITY: Self = Self::INFINITY;
    const NEG_INFINITY: Self = Self::NEG_INFINITY;

    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> f64) -> Self {
        Self::new(component(0), component(1), component(2))
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f64 {
        self.dot(other)
    }

    #[inline(always)]
    fn components(&self) -> &[f64] {
        AsRef::<[f64; 3]>::as_ref(self)
    }

    #[inline(always)]
    fn to_3d(self) -> DVec3 {
        self
    }
}
