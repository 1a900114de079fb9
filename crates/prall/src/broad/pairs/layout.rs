//! Where to cut space into columns, judged from a sample of the boxes.
//!
//! Cuts lie at quantiles, so clumps and distant strays get their share of columns and no more.

use std::array::from_fn;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use super::{Footprint, Record};
use crate::math::{Aabb, Dimension, Vector};

/// The most slices on each axis across the columns.
pub(super) const SLICES: usize = 32;

const SAMPLES: usize = 256;

/// A column with fewer boxes is not worth setting up.
const LEAST_PER_COLUMN: usize = 48;

/// Columns are made no narrower than leaves a box this many others to test, since one block holds them all.
const CANDIDATES: f64 = 2.5;

/// The most cuts through a box on one axis, on average. Each puts the box into more columns.
const MOST_CUTS_PER_BOX: f64 = 0.2;

pub(super) struct Layout {
    /// Along the columns, then across.
    axes: [usize; 3],
    centre: [f64; 3],
    /// For each axis across, in order. The unused ones are NaN, which no coordinate is above.
    cuts: [[f32; SLICES]; 2],
}

impl Layout {
    pub fn new<D: Dimension>(boxes: &[Aabb<D>]) -> Self {
        let mut layout = Self { axes: [0, 1, 2], centre: [0.0; 3], cuts: [[f32::NAN; SLICES]; 2] };
        if boxes.is_empty() {
            return layout;
        }
        let samples: [Sample; 3] = from_fn(|axis| Sample::new(boxes, axis));
        // The sweep takes the axis on which the boxes are most spread out.
        let crowding = samples.each_ref().map(|sample| sample.crossings(SLICES));
        layout.axes[..D::AXES].sort_by_key(|&axis| crowding[axis]);
        layout.centre = layout.axes.map(|axis| samples[axis].centre());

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
                *cut = (place - layout.centre[across]) as f32;
            }
        }
        layout
    }

    pub fn slices(&self) -> [usize; 2] {
        self.cuts.map(|cuts| 1 + cuts.iter().filter(|cut| !cut.is_nan()).count())
    }

    #[inline(always)]
    pub fn record<D: Dimension>(&self, bounds: &Aabb<D>) -> Record {
        let (min, max) = (bounds.min.components(), bounds.max.components());
        let mut record = Record::default();
        for place in 0..D::AXES {
            record.min[place] = (min[self.axes[place]] - self.centre[place]) as f32;
            record.max[place] = (max[self.axes[place]] - self.centre[place]) as f32;
        }
        record
    }

    #[inline(always)]
    pub fn footprint<D: Dimension, S: Simd>(&self, simd: S, record: &Record) -> Footprint {
        // Each of the four counts of cuts passed has one byte, so that one sum over the lanes serves all.
        let mut packed = i32x8::splat(simd, 0);
        for (across, value) in
            [(2, record.max[2]), (2, record.min[2]), (1, record.max[1]), (1, record.min[1])]
        {
            if across < D::AXES {
                packed <<= 8;
                for cuts in self.cuts[across - 1].as_chunks().0 {
                    packed -= f32x8::load_array_ref(simd, cuts).simd_le(value).to_vector();
                }
            }
        }
        let [top, bottom, left, right] = packed.reduce_sum().to_le_bytes();
        [[top, bottom], [left, right]]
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
            sample.minima[..count].sort_unstable_by(f64::total_cmp);
            sample.maxima[..count].sort_unstable_by(f64::total_cmp);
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
