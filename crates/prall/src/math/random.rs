//! Seeded random values for tests.

use super::{Angular, Dimension, Rotation, Vector};

/// SplitMix64, by Steele, Lea and Flood.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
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
