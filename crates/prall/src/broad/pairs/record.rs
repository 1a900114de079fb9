//! A box in single precision, alone and in rows of many.

use fearless_simd::{Simd, f32x4, prelude::*};

use crate::math::{Aabb, Dimension, Vector};

/// Where the numbers of a [`Record`] begin. The third axis is zero in 2D.
pub(super) const MIN: usize = 0;
pub(super) const MAX: usize = 3;
/// The bits of the box's index, above two that say on which axes this column is its first.
pub(super) const TAG: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Record(pub [f32; 8]);

impl Record {
    #[inline(always)]
    pub fn new<D: Dimension>(bounds: &Aabb<D>, centre: D::Vector) -> Self {
        let (min, max) = ((bounds.min - centre).to_3d(), (bounds.max - centre).to_3d());
        Self([min.x as f32, min.y as f32, min.z as f32, max.x as f32, max.y as f32, max.z as f32, 0.0, 0.0])
    }

    #[inline(always)]
    pub fn tagged(mut self, tag: u32) -> Self {
        self.0[TAG] = f32::from_bits(tag);
        self
    }

    /// Each of the numbers of four records, side by side.
    #[inline(always)]
    pub fn transpose<S: Simd>(simd: S, [a, b, c, d]: [&Self; 4]) -> [[f32; 4]; 8] {
        let mut rows = [[0.0; 4]; 8];
        for first in [0, 4] {
            let load = |record: &Self| f32x4::from_slice(simd, &record.0[first..first + 4]);
            let ((ac_low, ac_high), (bd_low, bd_high)) =
                (load(a).interleave(load(c)), load(b).interleave(load(d)));
            let (low, high) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
            rows[first..first + 4].copy_from_slice(&[
                low.0.to_array(),
                low.1.to_array(),
                high.0.to_array(),
                high.1.to_array(),
            ]);
        }
        rows
    }
}
