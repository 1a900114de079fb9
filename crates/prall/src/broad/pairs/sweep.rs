//! The sweep along one column.

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use super::record::{MAX, MIN, Record, TAG};
use crate::math::simd::prefetch;
use crate::math::{Aabb, Dimension};
use crate::sort::Sort;

const LANES: usize = 8;

/// So many blocks of candidates are collected before they are looked at.
const BATCH: usize = 128;

/// If a box shares its bucket with more others than this on average, the column is sorted exactly.
const MOST_CROWDING: u64 = 48;

/// The boxes of a column, roughly in the order of their minima along it, followed by one block of NaN.
#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    /// One for each number of a record.
    rows: [Vec<f32>; TAG + 1],
    /// For each box, its record.
    order: Vec<u32>,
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
    /// `along` is the axis of the column.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, records: &mut [Record], along: usize) {
        let (count, start) = (records.len(), |record: &Record| record.0[MIN + along % 3]);
        self.order.clear();
        let buckets = Buckets::new(records, start);
        if let Some(buckets) = &buckets
            && self.count_buckets(buckets, records, start)
        {
            self.order.resize(count, 0);
            let (order, places) = (&mut self.order[..], &mut self.places[..]);
            for (&bucket, index) in self.buckets.iter().zip(0..) {
                order[places[bucket as usize] as usize] = index;
                places[bucket as usize] += 1;
            }
            self.fill_rows(simd, records);
            self.limits.clear();
            self.limits.extend(self.rows[MAX + along][..count].iter().map(|&end| buckets.of(end)));
            self.limits.iter_mut().for_each(|limit| *limit = self.places[*limit as usize]);
        } else {
            let tag = |record: &Record| record.0[TAG].to_bits();
            records.order_by(|a, b| start(a).total_cmp(&start(b)).then(tag(a).cmp(&tag(b))));
            self.order.extend(0..count as u32);
            self.fill_rows(simd, records);
            let limit =
                |record: &Record| records.partition_point(|other| start(other) <= record.0[MAX + along]);
            self.limits.clear();
            self.limits.extend(records.iter().map(|record| limit(record) as u32));
        }
    }

    /// The first half of a counting sort. Returns whether the boxes are spread evenly enough for it.
    #[inline(always)]
    fn count_buckets(
        &mut self,
        buckets: &Buckets,
        records: &[Record],
        start: impl Fn(&Record) -> f32,
    ) -> bool {
        self.buckets.resize(records.len(), 0);
        self.places.clear();
        self.places.resize(records.len(), 0);
        let places = &mut self.places[..];
        for (bucket, record) in self.buckets.iter_mut().zip(records) {
            *bucket = buckets.of(start(record));
            places[*bucket as usize] += 1;
        }
        let crowding: u64 = places.iter().map(|&count| u64::from(count) * u64::from(count)).sum();
        let mut total = 0;
        places.iter_mut().for_each(|place| total += std::mem::replace(place, total));
        crowding <= MOST_CROWDING * records.len() as u64
    }

    #[inline(always)]
    fn fill_rows<S: Simd>(&mut self, simd: S, records: &[Record]) {
        let fours = records.len().div_ceil(4);
        self.order.resize(4 * fours, 0);
        self.rows.iter_mut().for_each(|row| row.resize(records.len() + LANES, 0.0));
        // Slices of one known length need no bounds checks.
        let mut rows = self.rows.each_mut().map(|row| &mut row.as_chunks_mut::<4>().0[..fours]);
        for (four, &[a, b, c, d]) in self.order.as_chunks().0[..fours].iter().enumerate() {
            let record = |index: u32| &records[index as usize];
            let numbers = Record::transpose(simd, [record(a), record(b), record(c), record(d)]);
            rows.iter_mut().zip(numbers).for_each(|(row, numbers)| row[four] = numbers);
        }
        self.rows[MIN][records.len()..].fill(f32::NAN);
    }

    /// The `next` column's records are fetched meanwhile.
    #[inline(always)]
    pub fn sweep<D: Dimension, S: Simd>(
        &self,
        simd: S,
        boxes: &[Aabb<D>],
        next: &[Record],
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let tags = &self.rows[TAG][..];
        let (mut min, mut max) = ([&[][..]; 3], [&[][..]; 3]);
        for axis in 0..D::AXES {
            (min[axis], max[axis]) =
                (&self.rows[MIN + axis][..tags.len()], &self.rows[MAX + axis][..tags.len()]);
        }
        let (mut batch, mut filled) = ([Block::default(); BATCH], 0);
        for (place, &limit) in self.limits.iter().enumerate() {
            next.get(place).into_iter().for_each(prefetch);
            let mut first = place + 1;
            loop {
                // Of the columns that a pair shares, only one is on each axis the first slice of either box.
                let lanes = first..first + LANES;
                let others: u32x8<S> = f32x8::from_slice(simd, &tags[lanes.clone()]).bitcast();
                let mut hits = ((others | tags[place].to_bits()) & 3).simd_eq(3);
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
        let (min, max, tags) = (&self.rows[MIN..], &self.rows[MAX..], &self.rows[TAG]);
        for &Block { place, first, mut hits } in batch {
            while hits != 0 {
                let (place, other) = (place as usize, (first + hits.trailing_zeros()) as usize);
                let (a, b) = (tags[place].to_bits() >> 2, tags[other].to_bits() >> 2);
                // Boxes that only touch in `f32` may be apart in `f64`.
                let is_tie = (0..D::AXES)
                    .any(|axis| min[axis][place] == max[axis][other] || max[axis][place] == min[axis][other]);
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
    #[inline(always)]
    fn new(records: &[Record], start_of: impl Fn(&Record) -> f32) -> Option<Self> {
        let (mut start, mut end) = (f32::MAX, f32::MIN);
        for along in records.iter().step_by(records.len() / 64 + 1).chain(records.last()).map(start_of) {
            (start, end) = (if along < start { along } else { start }, if along > end { along } else { end });
        }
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
