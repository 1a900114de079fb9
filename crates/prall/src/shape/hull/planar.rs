//! The hull of points in a plane, by Andrew's monotone chain.

use crate::sort::Sort;
use glam::DVec2;

/// Positive if a, b, c turn counter-clockwise, zero if they lie in line. The sign is exact.
pub fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let coord = |point: DVec2| robust::Coord { x: point.x, y: point.y };
    robust::orient2d(coord(a), coord(b), coord(c))
}

/// The indices of the hull's corners, counter-clockwise, without those that stand out by `slack` or less.
pub(super) fn ring(points: &[DVec2], slack: f64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    // Adding zero makes -0 sort as 0.
    let key = |index: usize| points[index] + 0.0;
    order.order_stably_by(|&a, &b| key(a).x.total_cmp(&key(b).x).then(key(a).y.total_cmp(&key(b).y)));
    order.dedup_by_key(|index| points[*index]);
    let mut exact = chain(points, order.iter().copied());
    exact.extend(chain(points, order.iter().copied().rev()));

    let mut kept: Vec<usize> = Vec::with_capacity(exact.len());
    for (place, &index) in exact.iter().enumerate() {
        let before = kept.last().unwrap_or(&exact[exact.len() - 1]);
        let after = exact.get(place + 1).or(kept.first()).unwrap_or(&index);
        let (chord, arm) = (points[*after] - points[*before], points[index] - points[*before]);
        let share = (arm.dot(chord) / chord.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        if arm.distance(chord * share) > slack {
            kept.push(index);
        }
    }
    kept
}

/// One side of the hull, without its last point.
fn chain(points: &[DVec2], order: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut chain: Vec<usize> = Vec::new();
    for next in order {
        while matches!(chain[..], [.., a, b] if turn(points[a], points[b], points[next]) <= 0.0) {
            chain.pop();
        }
        chain.push(next);
    }
    chain.pop();
    chain
}
