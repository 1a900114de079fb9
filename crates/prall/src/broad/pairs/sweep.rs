//! The sweep along one column.

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use super::Record;
use crate::math::{Aabb, Dimension};

const LANES: usize = 8;

/// So many blocks of candidates are collected before they are looked at.
const BATCH: usize = 128;

/// If a box shares its bucket with more others than this on average, the column is sorted exactly.
const MOST_CROWDING: u64 = 48;

/// The boxes of a column, roughly in the order of their minima along it, followed by one block of NaN.
#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    min: [Vec<f32>; 3],
    max: [Vec<f32>; 3],
    tags: Vec<u32>,
    /// For each box, the place from which on all boxes begin beyond its end.
    limits: Vec<u32>,
    /// For each bucket along the column, where its next box goes.
    places: Vec<u32>,
    /// For each record, the bucket in which it begins.
    buckets: Vec<u32>,
}

/// The box at `place` may overlap those from `first` on whose bits are set.
#[derive(Clone, Copy, Default)]
struct Block {
    place: u32,
    first: u32,
    hits: u32,
}

impl Column {
    pub fn load<D: Dimension>(&mut self, records: &mut [Record]) {
        let count = records.len();
        self.limits.resize(count, 0);
        self.tags.resize(count + LANES, 0);
        for row in self.min[..D::AXES].iter_mut().chain(&mut self.max[..D::AXES]) {
            row.resize(count + LANES, 0.0);
            row[count..].fill(f32::NAN);
        }
        let buckets = Buckets::new(records).filter(|buckets| self.count_buckets(buckets, records));
        if buckets.is_none() {
            records.sort_unstable_by(|a, b| a.min[0].total_cmp(&b.min[0]).then(a.tag.cmp(&b.tag)));
            self.buckets.clear();
            self.buckets.extend(0..count as u32);
            self.places.clone_from(&self.buckets);
        }
        self.scatter::<D>(records);

        let limits = self.limits.iter_mut().zip(&self.max[0]);
        match buckets {
            Some(buckets) => limits.for_each(|(limit, &end)| *limit = self.places[buckets.of(end) as usize]),
            None => limits.for_each(|(limit, &end)| {
                *limit = records.partition_point(|other| other.min[0] <= end) as u32
            }),
        }
    }

    /// The first half of a counting sort. Returns whether the boxes are spread evenly enough for it.
    fn count_buckets(&mut self, buckets: &Buckets, records: &[Record]) -> bool {
        self.buckets.clear();
        self.buckets.extend(records.iter().map(|record| buckets.of(record.min[0])));
        self.places.clear();
        self.places.resize(records.len(), 0);
        let places = &mut self.places[..];
        self.buckets.iter().for_each(|&bucket| places[bucket as usize] += 1);
        let (mut total, mut crowding) = (0, 0_u64);
        for place in places {
            crowding += u64::from(*place) * u64::from(*place);
            total += std::mem::replace(place, total);
        }
        crowding <= MOST_CROWDING * records.len() as u64
    }

    fn scatter<D: Dimension>(&mut self, records: &[Record]) {
        // Slices of one known length need one bounds check between them.
        let (tags, places) = (&mut self.tags[..], &mut self.places[..]);
        let count = tags.len();
        let ([min_x, min_y, min_z], [max_x, max_y, max_z]) = (&mut self.min, &mut self.max);
        let depth = if D::AXES == 3 { count } else { 0 };
        let min = [&mut min_x[..count], &mut min_y[..count], &mut min_z[..depth]];
        let max = [&mut max_x[..count], &mut max_y[..count], &mut max_z[..depth]];
        for (record, &bucket) in records.iter().zip(&self.buckets) {
            let place = places[bucket as usize] as usize;
            places[bucket as usize] += 1;
            tags[place] = record.tag;
            for axis in 0..D::AXES {
                (min[axis][place], max[axis][place]) = (record.min[axis], record.max[axis]);
            }
        }
    }

    #[inline(always)]
    pub fn sweep<D: Dimension, S: Simd>(&self, simd: S, boxes: &[Aabb<D>], pairs: &mut Vec<[u32; 2]>) {
        let tags = &self.tags[..];
        let (mut min, mut max) = ([&[][..]; 3], [&[][..]; 3]);
        for axis in 0..D::AXES {
            (min[axis], max[axis]) = (&self.min[axis][..tags.len()], &self.max[axis][..tags.len()]);
        }
        let (mut batch, mut filled) = ([Block::default(); BATCH], 0);
        for (place, &limit) in self.limits.iter().enumerate() {
            let mut first = place + 1;
            loop {
                // Of the columns that a pair shares, only one is on each axis the first slice of either box.
                let lanes = first..first + LANES;
                let is_home = ((u32x8::from_slice(simd, &tags[lanes.clone()]) | tags[place]) & 3).simd_eq(3);
                let mut hits = is_home;
                for axis in 0..D::AXES {
                    let low = f32x8::from_slice(simd, &min[axis][lanes.clone()]);
                    let high = f32x8::from_slice(simd, &max[axis][lanes.clone()]);
                    hits &= low.simd_le(max[axis][place]) & high.simd_ge(min[axis][place]);
                }
                let hits = hits.to_bitmask() as u32;
                batch[filled] = Block { place: place as u32, first: first as u32, hits };
                filled += usize::from(hits != 0);
                if filled == BATCH {
                    self.report(&batch, boxes, pairs);
                    filled = 0;
                }
                first += LANES;
                if first >= limit as usize {
                    break;
                }
            }
        }
        self.report(&batch[..filled], boxes, pairs);
    }

    fn report<D: Dimension>(&self, batch: &[Block], boxes: &[Aabb<D>], pairs: &mut Vec<[u32; 2]>) {
        for &Block { place, first, mut hits } in batch {
            while hits != 0 {
                let (place, other) = (place as usize, (first + hits.trailing_zeros()) as usize);
                let (a, b) = (self.tags[place] >> 2, self.tags[other] >> 2);
                // Boxes that only touch in `f32` may be apart in `f64`.
                let is_tie = (0..D::AXES).any(|axis| {
                    self.min[axis][place] == self.max[axis][other]
                        || self.max[axis][place] == self.min[axis][other]
                });
                if !is_tie || boxes[a as usize].overlaps(&boxes[b as usize]) {
                    pairs.push([a.min(b), a.max(b)]);
                }
                hits &= hits - 1;
            }
        }
    }
}

/// Even steps along a column, about one for each box.
struct Buckets {
    start: f32,
    scale: f32,
    last: f32,
}

impl Buckets {
    /// Adding 2²³ rounds a smaller number to an integer, which is then the low bits of the sum.
    const ROUNDER: f32 = 8_388_608.0;

    /// The range comes from a sample; the few boxes beyond it go to the outer buckets.
    fn new(records: &[Record]) -> Option<Self> {
        let sample =
            records.iter().step_by(records.len() / 64 + 1).chain(records.last()).map(|record| record.min[0]);
        let (start, end) =
            sample.fold((f32::MAX, f32::MIN), |(start, end), along| (start.min(along), end.max(along)));
        let last = ((records.len() - 1) as f32).min(Self::ROUNDER);
        let scale = last / (end - start);
        (scale.is_normal() && scale > 0.0).then_some(Self { start, scale, last })
    }

    #[inline(always)]
    fn of(&self, along: f32) -> u32 {
        let place = (along - self.start) * self.scale;
        let place = if place > 0.0 { place } else { 0.0 };
        (Self::ROUNDER + if place < self.last { place } else { self.last }).to_bits()
            - Self::ROUNDER.to_bits()
    }
}
