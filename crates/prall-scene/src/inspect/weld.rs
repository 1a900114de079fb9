//! Finds the points that are the same point.

use std::collections::HashMap;

use prall::glam::DVec3;

use super::sets::Sets;

/// For each point, the index of the first one that it is welded to. `origin` is the least corner of
/// the points' box, and `tolerance` no less than about 1e-18 of its size.
pub(super) fn weld(points: &[DVec3], origin: DVec3, tolerance: f64) -> Vec<u32> {
    // Cells are much wider than the tolerance, so most points need look in their own alone.
    // The shift keeps flat and grid-aligned geometry off the cells' walls.
    let width = (16.0 * tolerance).max(f64::MIN_POSITIVE);
    let cell = |offset: DVec3| (offset / width + 0.37).to_array().map(|value| value.floor() as i64);

    const END: u32 = u32::MAX;
    let mut heads = HashMap::<[i64; 3], u32>::new();
    let mut next = vec![END; points.len()];
    let mut sets = Sets::new(points.len());
    for (index, &point) in (0..).zip(points) {
        let offset = point - origin;
        let (low, high) = (cell(offset - tolerance), cell(offset + tolerance));
        // A point next to one that is listed is not listed itself, which keeps the lists short.
        let mut is_covered = false;
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                for z in low[2]..=high[2] {
                    let mut other = heads.get(&[x, y, z]).copied().unwrap_or(END);
                    while other != END {
                        let distance = point.distance(points[other as usize]);
                        if distance <= tolerance {
                            sets.join(index, other, false);
                            is_covered |= distance <= tolerance / 2.0;
                        }
                        other = next[other as usize];
                    }
                }
            }
        }
        if !is_covered {
            next[index as usize] = heads.insert(cell(offset), index).unwrap_or(END);
        }
    }
    (0..points.len() as u32).map(|index| sets.root(index)).collect()
}
