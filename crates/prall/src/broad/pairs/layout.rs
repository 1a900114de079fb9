//! Where to cut space into columns, judged from a sample of the boxes.
//!
//! Cuts lie at quantiles, so clumps and distant strays get their share of columns and no more.

use std::array::from_fn;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use crate::math::{Aabb, Dimension, Vector};
use crate::sort::Sort;

/// The most slices on each axis across the columns.
const SLICES: usize = 32;

const SAMPLES: usize = 256;

/// A column with fewer boxes is not worth setting up.
const LEAST_PER_COLUMN: usize = 48;

/// Columns are made no narrower than leaves a box this many others to test, since one block holds them all.
const CANDIDATES: f64 = 2.5;

/// The most cuts through a box on one axis, on average. Each puts the box into more columns.
const MOST_CUTS_PER_BOX: f64 = 0.2;

pub(super) struct Layout<D: Dimension> {
    /// Along the columns, then across.
    pub axes: [usize; 3],
    pub centre: D::Vector,
    slices: [usize; 2],
    /// For each axis across, in order, one fewer than its slices.
    cuts: [[f32; SLICES]; 2],
}

impl<D: Dimension> Layout<D> {
    pub fn new(boxes: &[Aabb<D>]) -> Self {
        let mut layout =
            Self { axes: [0, 1, 2], centre: D::Vector::ZERO, slices: [1; 2], cuts: [[0.0; SLICES]; 2] };
        if boxes.is_empty() {
            return layout;
        }
        let samples: [Sample; 3] = from_fn(|axis| Sample::new(boxes, axis));
        // The sweep takes the axis on which the boxes are most spread out.
        let crowding = samples.each_ref().map(|sample| sample.crossings(SLICES));
        layout.axes[..D::AXES].order_by_key(|&axis| (crowding[axis], axis));
        layout.centre = D::Vector::from_fn(|axis| samples[axis].centre());

        let share_cut = (crowding[layout.axes[0]] + SLICES / 4) as f64 / (SLICES * samples[0].count) as f64;
        let columns = (boxes.len() as f64 * share_cut / CANDIDATES) as usize;
        let columns = columns.min(boxes.len() / LEAST_PER_COLUMN).max(1);
        let most = if D::AXES == 2 { columns } else { columns.isqrt() }.min(SLICES);
        for across in 1..D::AXES {
            let sample = &samples[layout.axes[across]];
            let mut slices = most;
            while sample.crossings(slices) as f64 > MOST_CUTS_PER_BOX * sample.count as f64 {
                slices = slices * 7 / 8;
            }
            for (cut, place) in layout.cuts[across - 1].iter_mut().zip(sample.cuts(slices)) {
                *cut = (place - layout.centre[layout.axes[across]]) as f32;
            }
            layout.slices[across - 1] = slices.max(1);
        }
        layout
    }

    pub fn slices(&self) -> [usize; 2] {
        self.slices
    }

    /// Finds the slice of each coordinate on axis 1 or 2 of the layout.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, simd: S, across: usize, coordinates: &[f32], slices: &mut [u32]) {
        // Four vectors at a time share the cost of the loop.
        const BLOCK: usize = 32;
        let cuts = &self.cuts[across - 1][..self.slices[across - 1] - 1];
        for (block, slices) in
            coordinates.as_chunks::<BLOCK>().0.iter().zip(slices.as_chunks_mut::<BLOCK>().0)
        {
            let mut passed = [i32x8::splat(simd, 0); BLOCK / 8];
            for &cut in cuts {
                for (passed, values) in passed.iter_mut().zip(block.as_chunks().0) {
                    *passed -= f32x8::load_array_ref(simd, values).simd_ge(cut).to_vector();
                }
            }
            for (passed, slices) in passed.into_iter().zip(slices.as_chunks_mut().0) {
                *slices = passed.cast_unsigned().to_array();
            }
        }
    }
}

/// The minima and the maxima of some boxes on one axis, each sorted.
struct Sample {
    minima: [f64; SAMPLES],
    maxima: [f64; SAMPLES],
    count: usize,
}

impl Sample {
    fn new<D: Dimension>(boxes: &[Aabb<D>], axis: usize) -> Self {
        let count = (boxes.len() / 8).clamp(1, SAMPLES);
        let mut sample = Self { minima: [0.0; SAMPLES], maxima: [0.0; SAMPLES], count };
        if axis < D::AXES {
            for place in 0..count {
                // Steps of the golden ratio fall in with no pattern in the input.
                let share = (place as u32).wrapping_mul(0x9e37_79b9);
                let bounds = &boxes[((u64::from(share) * boxes.len() as u64) >> 32) as usize];
                (sample.minima[place], sample.maxima[place]) = (bounds.min[axis], bounds.max[axis]);
            }
            sample.minima[..count].order_by(f64::total_cmp);
            sample.maxima[..count].order_by(f64::total_cmp);
        }
        sample
    }

    fn centre(&self) -> f64 {
        Some(self.minima[self.count / 2]).filter(|median| median.is_finite()).unwrap_or(0.0)
    }

    fn cuts(&self, slices: usize) -> impl Iterator<Item = f64> {
        (1..slices).map(move |cut| self.minima[cut * self.count / slices])
    }

    /// How many times the cuts go through a box, apart from the one box that each was taken from.
    fn crossings(&self, slices: usize) -> usize {
        let through = |cut: f64| {
            let begun = self.minima[..self.count].partition_point(|&min| min <= cut);
            begun.saturating_sub(1 + self.maxima[..self.count].partition_point(|&max| max < cut))
        };
        self.cuts(slices).map(through).sum()
    }
}
