//! A radix sort for coordinates.

const BITS: usize = 11;
const DIGITS: usize = 1 << BITS;

/// Below this, clearing the counters takes longer than comparing.
const FEW: usize = 512;

/// An integer that sorts as the number does.
#[inline(always)]
pub(super) fn key(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// Sorts values whose lower halves are in order already.
pub(super) fn by_upper_half(values: &mut Vec<u64>, spare: &mut Vec<u64>) {
    if values.len() < FEW {
        return values.sort_unstable();
    }
    let digit = |value: u64, pass: usize| (value >> (32 + BITS * pass)) as usize % DIGITS;
    let mut places = [[0_u32; DIGITS]; 3];
    for &value in values.iter() {
        for (pass, counts) in places.iter_mut().enumerate() {
            counts[digit(value, pass)] += 1;
        }
    }
    spare.resize(values.len(), 0);
    for (pass, places) in places.iter_mut().enumerate() {
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for &value in values.iter() {
            let place = &mut places[digit(value, pass)];
            spare[*place as usize] = value;
            *place += 1;
        }
        std::mem::swap(values, spare);
    }
}
