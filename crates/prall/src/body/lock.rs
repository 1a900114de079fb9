//! Locks on single axes.

use std::ops::BitOr;

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::math::{Angular, Dimension, Inertia, Vector};

/// A set of the world's axes along which a body does not move, or about which it does not turn.
///
/// `Lock::Z | Lock::SPIN_X | Lock::SPIN_Y` keeps a 3D body in a plane. In 2D there are `X`, `Y` and `SPIN_Z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lock(u8);

#[expect(missing_docs, reason = "the names say it")]
impl Lock {
    pub const NONE: Self = Self(0);
    pub const X: Self = Self(1);
    pub const Y: Self = Self(1 << 1);
    pub const Z: Self = Self(1 << 2);
    pub const SPIN_X: Self = Self(1 << 3);
    pub const SPIN_Y: Self = Self(1 << 4);
    pub const SPIN_Z: Self = Self(1 << 5);

    /// Each single lock, with its name in scene files.
    pub const NAMED: [(&str, Self); 6] = [
        ("x", Self::X),
        ("y", Self::Y),
        ("z", Self::Z),
        ("spin_x", Self::SPIN_X),
        ("spin_y", Self::SPIN_Y),
        ("spin_z", Self::SPIN_Z),
    ];

    /// Whether all of the other's axes are among these.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Lock {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Lock {
    fn spins<D: Dimension>() -> Self {
        if D::AXES == 2 { Self::SPIN_Z } else { Self::SPIN_X | Self::SPIN_Y | Self::SPIN_Z }
    }

    pub(super) fn check<D: Dimension>(self) -> Result<(), Error> {
        let possible = Self((1 << D::AXES) - 1) | Self::spins::<D>();
        let reason = || {
            if D::AXES == 2 { "has only x, y and spin_z in 2D" } else { "names an axis that does not exist" }
        };
        if possible.contains(self) { Ok(()) } else { Err(Error::invalid("lock", reason())) }
    }

    pub(crate) fn stops_all_spin<D: Dimension>(self) -> bool {
        self.contains(Self::spins::<D>())
    }

    #[inline(always)]
    pub(crate) fn stops_any_spin(self) -> bool {
        self.0 >= Self::SPIN_X.0
    }

    /// 1 on each axis along which the body does not move, and 0 on the others.
    #[inline(always)]
    pub(crate) fn axes<V: Vector>(self) -> V {
        V::from_fn(|axis| f64::from(self.0 >> axis & 1))
    }

    fn spin_axes(self) -> DVec3 {
        Self(self.0 / Self::SPIN_X.0).axes()
    }

    /// The part of a velocity or an acceleration that is free.
    #[inline(always)]
    pub(crate) fn free<V: Vector>(self, vector: V) -> V {
        if self == Self::NONE { vector } else { vector - vector * self.axes::<V>() }
    }

    #[inline]
    pub(crate) fn free_spin<S: Angular>(self, spin: S) -> S {
        if self.stops_any_spin() { spin - S::from_axis(spin.to_axis() * self.spin_axes()) } else { spin }
    }

    /// The inverse of the free axes' block of a tensor, with zeros elsewhere.
    pub(crate) fn free_inverse<D: Dimension>(self, inertia: D::Inertia) -> D::Inertia {
        let (tensor, locked) = (inertia.to_tensor(), DMat3::from_diagonal(self.spin_axes()));
        let free = DMat3::IDENTITY - locked;
        D::Inertia::from_tensor(free * (free * tensor * free + locked * tensor.x_axis.x).inverse() * free)
    }
}
