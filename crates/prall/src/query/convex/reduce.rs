//! Choosing the few points that stand for a patch of contact, and naming them.

use glam::DVec2;

use super::clip::Spot;
use super::feature::Feature;
use crate::tolerance::{SAME_CORNER, SAME_POINT, SEAM};

/// Returns at most `most` spots (2 or 4): the deepest, and those that span the most with it.
/// `grain` is the square of the shortest edge that took part.
#[inline(always)]
pub(super) fn reduce(spots: &mut [Spot], most: usize, grain: f64, noise: f64) -> &[Spot] {
    let spots = merge(spots, SAME_POINT * SAME_POINT * grain + noise * noise);
    if spots.len() > most {
        choose(spots, most, noise);
    }
    &spots[..most.min(spots.len())]
}

/// As [`reduce`], in linear time, for the many spots of a body that lies across many parts.
pub(super) fn span(spots: &mut [Spot], most: usize, size: f64) -> &[Spot] {
    if spots.len() > most {
        choose(spots, most, SEAM * size);
    }
    let count = most.min(spots.len());
    merge(&mut spots[..count], SEAM * SEAM * size * size)
}

/// Moves the chosen to the front.
fn choose(spots: &mut [Spot], most: usize, noise: f64) {
    // Of a level patch, the point farthest from the middle. In a symmetric patch the next is then its opposite.
    let deepest = spots.iter().map(Spot::gap).fold(f64::INFINITY, f64::min);
    let middle = spots.iter().map(|spot| spot.at).sum::<DVec2>() / spots.len() as f64;
    let first = promote(spots, 0, |spot| {
        if spot.gap() <= deepest + noise { spot.at.distance_squared(middle) } else { -1.0 }
    });
    let second = promote(spots, 1, |spot| spot.at.distance_squared(first));
    if most > 2 {
        // The slant breaks ties between points on a side parallel to the diagonal, oppositely on the two sides.
        let diagonal = second - first;
        let across = diagonal.perp() + diagonal * SAME_POINT;
        let width = |point: DVec2| across.dot(point - first.midpoint(second));
        let third = promote(spots, 2, |spot| width(spot.at).abs());
        let side = width(third).signum();
        promote(spots, 3, |spot| {
            let beyond = |from: DVec2, to: DVec2| -side * (to - from).perp_dot(spot.at - from);
            (-side * width(spot.at)).max(beyond(second, third)).max(beyond(third, first))
        });
    }
}

/// Moves the best of the spots from `place` on to that place.
fn promote(spots: &mut [Spot], place: usize, score: impl Fn(&Spot) -> f64) -> DVec2 {
    let scores = spots.iter().map(score).enumerate().skip(place);
    let (best, _) =
        scores.fold((place, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best });
    spots.swap(place, best);
    spots[place].at
}

/// Keeps the deeper of any two spots whose squared distance is at most `squared`.
#[inline(always)]
fn merge(spots: &mut [Spot], squared: f64) -> &mut [Spot] {
    let mut count = spots.len();
    for index in (1..spots.len()).rev() {
        let spot = spots[index];
        if let Some(twin) =
            spots[..index].iter_mut().find(|twin| twin.at.distance_squared(spot.at) <= squared)
        {
            if spot.gap() < twin.gap() {
                *twin = spot;
            }
            count -= 1;
            spots[index] = spots[count];
        }
    }
    &mut spots[..count]
}

/// A spot is named after a corner that is near, and only otherwise after the edges that cross there.
/// When equal boxes are stacked, round-off decides whose corner or which crossing it is; the name stays.
#[inline]
pub(super) fn name(spot: &Spot, features: [&Feature; 2], grain: f64) -> u32 {
    let near = SAME_CORNER * SAME_CORNER * grain;
    let corner_of = |feature: &Feature| {
        feature
            .corners
            .iter()
            .find(|corner| corner.at.distance_squared(spot.at) <= near)
            .map(|corner| corner.id)
    };
    id([corner_of(features[0]), corner_of(features[1])], spot.crossing)
}

/// From the near corners of a and b, if any.
#[inline(always)]
pub(super) fn id([of_a, of_b]: [Option<u32>; 2], crossing: u32) -> u32 {
    of_a.map(|id| id << 2 | 1).or(of_b.map(|id| id << 2 | 2)).unwrap_or(crossing << 2 | 3)
}
