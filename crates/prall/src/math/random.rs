//! Seeded random values for tests.

use super::{Angular, Dimension, Rotation, Vector};

/// Its number is the seed.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let share = generator.f64();
        self.0 = generator.get_seed();
        low + (high - low) * share
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }

    /// Each component within ±`reach`.
    pub fn vector<V: Vector>(&mut self, reach: f64) -> V {
        V::from_fn(|_| self.between(-reach, reach))
    }

    pub fn spin<D: Dimension>(&mut self, reach: f64) -> D::Spin {
        D::Spin::from_axis(self.vector(reach))
    }

    pub fn rotation<D: Dimension>(&mut self) -> D::Rotation {
        D::Rotation::from_turn(self.spin::<D>(std::f64::consts::PI))
    }
}
