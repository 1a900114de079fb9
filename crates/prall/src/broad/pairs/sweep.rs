//! The sweep along one column.

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use super::Record;
use crate::math::{Aabb, Dimension};

const LANES: usize = 8;

/// So many blocks of candidates are collected before they are looked at.
const BATCH: usize = 256;

/// The boxes of a column in the order of their minima along it, followed by one block of NaN.
#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    min: [Vec<f32>; 3],
    max: [Vec<f32>; 3],
    tags: Vec<u32>,
}

/// The box at `place` may overlap those from `first` on whose bits are set.
#[derive(Clone, Copy, Default)]
struct Block {
    place: u32,
    first: u32,
    hits: u32,
}

impl Column {
    pub fn load<D: Dimension>(&mut self, tags: &[u32], records: &[Record]) {
        self.tags.clear();
        self.tags.extend(tags);
        self.tags.extend([0; LANES]);
        for axis in 0..D::AXES {
            let records = tags.iter().map(|&tag| &records[(tag >> 2) as usize]);
            self.min[axis].clear();
            self.min[axis].extend(records.clone().map(|record| record.min[axis]));
            self.min[axis].extend([f32::NAN; LANES]);
            self.max[axis].clear();
            self.max[axis].extend(records.map(|record| record.max[axis]));
            self.max[axis].extend([f32::NAN; LANES]);
        }
    }

    #[inline(always)]
    pub fn sweep<D: Dimension, S: Simd>(&self, simd: S, boxes: &[Aabb<D>], pairs: &mut Vec<[u32; 2]>) {
        let (mut batch, mut filled) = ([Block::default(); BATCH], 0);
        let (mut place, mut first) = (0, 1);
        while place + LANES < self.tags.len() {
            let lanes = first..first + LANES;
            let begun = f32x8::from_slice(simd, &self.min[0][lanes.clone()]).simd_le(self.max[0][place]);
            let mut hits = begun;
            for axis in 1..D::AXES {
                hits &=
                    f32x8::from_slice(simd, &self.min[axis][lanes.clone()]).simd_le(self.max[axis][place]);
                hits &=
                    f32x8::from_slice(simd, &self.max[axis][lanes.clone()]).simd_ge(self.min[axis][place]);
            }
            // Of the columns that a pair shares, only one is on each axis the first slice of either box.
            hits &= ((u32x8::from_slice(simd, &self.tags[lanes]) | self.tags[place]) & 3).simd_eq(3);

            let hits = hits.to_bitmask() as u32;
            batch[filled] = Block { place: place as u32, first: first as u32, hits };
            filled += usize::from(hits != 0);
            if filled == BATCH {
                self.confirm(&batch, boxes, pairs);
                filled = 0;
            }
            if begun.all_true() {
                first += LANES;
            } else {
                place += 1;
                first = place + 1;
            }
        }
        self.confirm(&batch[..filled], boxes, pairs);
    }

    /// Lists the candidates first and tests them after, so that the loads of their boxes overlap in time.
    fn confirm<D: Dimension>(&self, batch: &[Block], boxes: &[Aabb<D>], pairs: &mut Vec<[u32; 2]>) {
        let mut kept = pairs.len();
        for &Block { place, first, mut hits } in batch {
            while hits != 0 {
                let [a, b] =
                    [place, first + hits.trailing_zeros()].map(|place| self.tags[place as usize] >> 2);
                pairs.push([a.min(b), a.max(b)]);
                hits &= hits - 1;
            }
        }
        for candidate in kept..pairs.len() {
            let [a, b] = pairs[candidate];
            pairs[kept] = [a, b];
            kept += usize::from(boxes[a as usize].overlaps(&boxes[b as usize]));
        }
        pairs.truncate(kept);
    }
}
