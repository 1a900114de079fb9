//! Seeded random numbers.

use prall::{Aabb, Dimension, Vector};

/// The generator behind swarms: SplitMix64, by Steele, Lea and Flood.
///
/// It uses only operations that IEEE 754 defines exactly, so a seed gives the same bits on every platform.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// A generator at the start of the sequence for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Uniform from 0 to just below 1.
    pub fn share(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A point, uniform over the box.
    pub fn point<D: Dimension>(&mut self, bounds: &Aabb<D>) -> D::Vector {
        D::Vector::from_fn(|axis| bounds.min[axis] + (bounds.max[axis] - bounds.min[axis]) * self.share())
    }

    /// A unit vector, uniform over the directions.
    pub fn direction<V: Vector>(&mut self) -> V {
        loop {
            let vector = V::from_fn(|_| 2.0 * self.share() - 1.0);
            if let Some(direction) = vector.try_normalize().filter(|_| vector.length_squared() <= 1.0) {
                return direction;
            }
        }
    }
}
