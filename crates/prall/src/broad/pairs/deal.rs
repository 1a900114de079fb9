//! Putting each box into the columns that it reaches.

use fearless_simd::Simd;

use super::layout::Layout;
use super::record::{MAX, MIN, Record};
use crate::math::simd::prefetch;
use crate::math::{Aabb, Dimension};

/// So many boxes are placed together. Their working data stays in the nearest cache.
const HAND: usize = 128;

/// A column's memory is asked for this many records before it is written.
const AHEAD: usize = 4;

/// Returns the index of the first bad box, if there is one.
#[inline(always)]
pub(super) fn deal<D: Dimension, S: Simd>(
    simd: S,
    layout: &Layout<D>,
    boxes: &[Aabb<D>],
    columns: &mut [Vec<Record>],
) -> Result<(), usize> {
    let mut records = [Record::default(); HAND];
    let (mut rows, mut slices) = ([[0.0; HAND]; 6], [[0_u32; HAND]; 4]);
    let mut straddling = [0_u8; HAND];
    let width = layout.slices()[1] as u32;
    for (hand, first) in boxes.chunks(HAND).zip((0..).step_by(HAND)) {
        let mut is_valid = true;
        for (record, bounds) in records.iter_mut().zip(hand) {
            is_valid &= bounds.overlaps(bounds);
            *record = Record::new(bounds, layout.centre);
        }
        if !is_valid {
            return Err(first + hand.iter().take_while(|bounds| bounds.overlaps(bounds)).count());
        }
        for (four, [a, b, c, d]) in records.as_chunks().0.iter().enumerate() {
            for (row, numbers) in rows.iter_mut().zip(Record::transpose(simd, [a, b, c, d])) {
                row.as_chunks_mut().0[four] = numbers;
            }
        }
        for across in 1..D::AXES {
            for (end, row) in [MIN, MAX].into_iter().enumerate() {
                layout.locate(
                    simd,
                    across,
                    &rows[row + layout.axes[across]],
                    &mut slices[2 * (across - 1) + end],
                );
            }
        }

        // Most boxes are in one column. Noting the others for later needs no branch.
        let [top, bottom, left, right] = &slices;
        let tag = |place: usize| ((first + place) as u32) << 2;
        let mut count = 0;
        for place in 0..hand.len().min(HAND) {
            boxes.get(first + HAND + place).into_iter().for_each(prefetch);
            add(
                &mut columns[(top[place] * width + left[place]) as usize],
                records[place].tagged(tag(place) | 3),
            );
            straddling[count % HAND] = place as u8;
            count += usize::from((top[place] != bottom[place]) | (left[place] != right[place]));
        }
        for place in straddling[..count].iter().map(|&place| usize::from(place) % HAND) {
            let (mut row, mut column) = (top[place], left[place]);
            // One loop for both axes has one exit to mispredict.
            while (row != bottom[place]) | (column != right[place]) {
                let wraps = column == right[place];
                row += u32::from(wraps);
                column = std::hint::select_unpredictable(wraps, left[place], column + 1);
                let is_first = u32::from(row == top[place]) << 1 | u32::from(column == left[place]);
                add(
                    &mut columns[(row * width + column) as usize],
                    records[place].tagged(tag(place) | is_first),
                );
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn add(column: &mut Vec<Record>, record: Record) {
    column.push(record);
    if let Some(later) = column.spare_capacity_mut().get(AHEAD) {
        prefetch(later);
    }
}
