//! The rows of the Jacobian, for four contacts at once.

use fearless_simd::{Simd, f64x4, prelude::*};

use super::body::Pairs;
use crate::math::Dimension;
use crate::math::wide::{Four, Packed, Spins, Wide};

/// The inverse inertias of subjects and grounds, by columns.
pub(super) type Inertias<S, D> = [[Spins<S, D>; 3]; 2];

/// What all rows have: their angular half, their mass and their impulse.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row<D: Dimension> {
    /// What each body's spin adds to the row's speed.
    axes: [Packed<D::Spin>; 2],
    /// The spin that each body gains from a unit impulse.
    gains: [Packed<D::Spin>; 2],
    pub mass: Four,
    /// A force until the warm start, and from then on that of one substep.
    pub impulse: Four,
}

impl<D: Dimension> Row<D> {
    /// `mobility` is that of the linear half.
    #[inline(always)]
    pub fn new<S: Simd>(
        inertias: &Inertias<S, D>,
        [a, b]: [Spins<S, D>; 2],
        mobility: f64x4<S>,
        force: f64x4<S>,
    ) -> Self {
        let gains = [a.transformed(&inertias[0]), b.transformed(&inertias[1])];
        let mobility = mobility + (a.dot(gains[0]) + b.dot(gains[1]));
        let mass = mobility.simd_gt(0.0).select(f64x4::splat(force.simd, 1.0) / mobility, mobility);
        Self {
            axes: [a.pack(), b.pack()],
            gains: [gains[0].pack(), gains[1].pack()],
            mass: mass.into(),
            impulse: force.into(),
        }
    }

    #[inline(always)]
    pub fn speed<S: Simd>(&self, simd: S, pairs: &Pairs<S, D>) -> f64x4<S> {
        Wide::load(simd, &self.axes[1]).dot(pairs.angular[1])
            - Wide::load(simd, &self.axes[0]).dot(pairs.angular[0])
    }

    /// Sets the impulse, of which the bodies have had `applied`, and turns them by the rest. Gives that rest.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, pairs: &mut Pairs<S, D>, impulse: f64x4<S>, applied: f64x4<S>) -> f64x4<S> {
        let change = impulse - applied;
        self.impulse = impulse.into();
        pairs.angular[0] -= Wide::load(change.simd, &self.gains[0]) * change;
        pairs.angular[1] += Wide::load(change.simd, &self.gains[1]) * change;
        change
    }

    /// As [`Self::set`], with both as multiples of the present impulse.
    #[inline(always)]
    pub fn scale<S: Simd>(&mut self, pairs: &mut Pairs<S, D>, factor: f64x4<S>, applied: f64) -> f64x4<S> {
        let impulse = self.impulse.load(factor.simd);
        self.set(pairs, impulse * factor, impulse * applied)
    }
}

/// Keeps a point from closing. A contact with fewer points than its batch has no mass in the others.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point<D: Dimension> {
    pub row: Row<D>,
    pub gap: Four,
    pub first_gap: Four,
}

/// Resists sliding along one tangent, at the patch's middle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slide<D: Dimension> {
    pub row: Row<D>,
    pub tangent: Packed<D::Vector>,
}

/// Resists turning about the normal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Twist<D: Dimension> {
    pub row: Row<D>,
    /// The most angular impulse per unit of each point's impulse.
    pub arms: [Four; 4],
}

/// Resists turning about any other axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roll<D: Dimension> {
    inertias: [[Packed<D::Spin>; 3]; 2],
    /// The most angular impulse per unit of normal impulse.
    pub arm: Four,
    pub impulse: Packed<D::Spin>,
}

impl<D: Dimension> Roll<D> {
    #[inline(always)]
    pub fn new<S: Simd>([a, b]: &Inertias<S, D>, arm: f64x4<S>, torque: Spins<S, D>) -> Self {
        let inertias = [[a[0].pack(), a[1].pack(), a[2].pack()], [b[0].pack(), b[1].pack(), b[2].pack()]];
        Self { inertias, arm: arm.into(), impulse: torque.pack() }
    }

    /// The spin that one side gains from an angular impulse.
    #[inline(always)]
    pub fn gain<S: Simd>(&self, simd: S, side: usize, impulse: Spins<S, D>) -> Spins<S, D> {
        let [x, y, z] = &self.inertias[side];
        impulse.transformed(&[Wide::load(simd, x), Wide::load(simd, y), Wide::load(simd, z)])
    }

    /// As [`Row::set`].
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, pairs: &mut Pairs<S, D>, impulse: Spins<S, D>, applied: Spins<S, D>) {
        self.impulse = impulse.pack();
        pairs.angular[0] -= self.gain(simd, 0, impulse - applied);
        pairs.angular[1] += self.gain(simd, 1, impulse - applied);
    }
}
