//! The corners of the region in which two features cover each other, in no particular order.

use std::hint::select_unpredictable;

use glam::DVec2;
use smallvec::SmallVec;

use super::feature::{Corner, Feature, Form};

/// A point of one feature and the point of the other above it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub at: DVec2,
    /// Of a and of b.
    pub heights: [f64; 2],
    /// The two edges that cross here, if any.
    pub crossing: u32,
}

impl Spot {
    #[inline]
    pub fn gap(&self) -> f64 {
        self.heights[1] - self.heights[0]
    }
}

pub(super) type Spots = SmallVec<[Spot; 16]>;

/// Points up to `noise` outside count as inside. Two edges count as in line if at most `stray` apart.
#[inline]
pub(super) fn overlap(a: &Feature, b: &Feature, noise: f64, stray: f64, spots: &mut Spots) {
    let rank = |feature: &Feature| match feature.form {
        Form::Endless => f64::INFINITY,
        Form::Disc { radius, .. } => radius,
        Form::Polygon => 0.0,
        Form::Thin => -1.0,
    };
    let window_is_b = rank(b) > rank(a);
    let (window, other) = if window_is_b { (b, a) } else { (a, b) };
    let mut add = |at, of_window, of_other, crossing| {
        let heights = if window_is_b { [of_other, of_window] } else { [of_window, of_other] };
        spots.push(Spot { at, heights, crossing });
    };
    match window.form {
        Form::Thin => return edges_in_line(window, other, stray + noise, add),
        Form::Endless => {
            return other
                .corners
                .iter()
                .for_each(|corner| add(corner.at, window.corners[0].height, corner.height, 0));
        }
        Form::Polygon | Form::Disc { .. } => {}
    }
    let mut sides = SmallVec::<[Side; 8]>::new();
    for (start, end) in window.edges() {
        let inward = (end.at - start.at).perp();
        sides.push(Side {
            start: start.at,
            inward,
            allowance: noise * inward.abs().element_sum(),
            id: edge_id(start.id, end.id),
        });
    }
    for (from, to) in other.edges() {
        let Some([enter, leave]) = cut(window, &sides, from.at, to.at, noise) else { continue };
        // A polygon's corner is added once, by the side that starts there.
        let ends = if leave.share < 1.0 || other.form == Form::Thin { 2 } else { 1 };
        for Cut { share, side } in [enter, leave].into_iter().take(ends) {
            let at = from.at + (to.at - from.at) * share;
            let edge = edge_id(from.id, to.id);
            let edges = if window_is_b { [edge, side] } else { [side, edge] };
            let height = from.height + (to.height - from.height) * share;
            add(at, window.height_at(at), height, crossing_id(edges));
        }
    }
    if other.form != Form::Thin {
        for corner in &window.corners {
            if other.edges().all(|(from, to)| (to.at - from.at).perp_dot(corner.at - from.at) > 0.0) {
                add(corner.at, corner.height, other.height_at(corner.at), 0);
            }
        }
    }
}

/// From the numbers of its corners; the same in both directions.
#[inline]
pub(super) fn edge_id(from: u32, to: u32) -> u32 {
    from.min(to).wrapping_mul(181).wrapping_add(from.max(to))
}

/// From an edge of a and one of b.
#[inline]
pub(super) fn crossing_id([of_a, of_b]: [u32; 2]) -> u32 {
    of_a << 15 ^ of_b
}

/// A side of a polygon. Its normal is as long as it is.
struct Side {
    start: DVec2,
    inward: DVec2,
    allowance: f64,
    id: u32,
}

/// Where along an edge it passes which side of the window.
#[derive(Clone, Copy)]
struct Cut {
    share: f64,
    side: u32,
}

/// The stretch of an edge that is within the window.
#[inline]
fn cut(window: &Feature, sides: &[Side], from: DVec2, to: DVec2, noise: f64) -> Option<[Cut; 2]> {
    let (mut enter, mut leave) = (Cut { share: 0.0, side: 0 }, Cut { share: 1.0, side: 0 });
    if let Form::Disc { centre, radius } = window.form {
        // In the disc's own plane, where it is round.
        let lift = |offset: DVec2| offset.extend(window.slope.dot(offset));
        let (start, edge) = (lift(from - centre), lift(to - from));
        let middle = -start.dot(edge) / edge.length_squared();
        let room = (radius + noise) * (radius + noise) - (start + edge * middle).length_squared();
        let half = (room >= 0.0).then(|| (room / edge.length_squared()).sqrt())?;
        enter.share = (middle - half).max(0.0);
        leave = Cut { share: (middle + half).min(1.0), side: 1 };
    } else {
        // Without branches. With both ends outside, the share is below 0 or above 1, and empties the stretch.
        for side in sides {
            let (first, second) = (side.inward.dot(from - side.start), side.inward.dot(to - side.start));
            let here = Cut { share: (first + side.allowance) / (first - second), side: side.id };
            enter = select_unpredictable((first < -side.allowance) & (here.share > enter.share), here, enter);
            leave =
                select_unpredictable((second < -side.allowance) & (here.share < leave.share), here, leave);
        }
    }
    (enter.share <= leave.share).then_some([enter, leave])
}

/// Adds the two ends of the stretch that two edges share, if they run along each other.
#[inline]
fn edges_in_line(a: &Feature, b: &Feature, stray: f64, mut add: impl FnMut(DVec2, f64, f64, u32)) {
    let ([a0, a1], [b0, b1]) = (&a.corners[..], &b.corners[..]) else { return };
    let edge = a1.at - a0.at;
    let [first, second] = [b0, b1].map(|end| edge.dot(end.at - a0.at) / edge.length_squared());
    let (low, high) = (first.min(second).max(0.0), first.max(second).min(1.0));
    if low >= high {
        return;
    }
    let ends = [low, high].map(|share_a| {
        let share_b = (share_a - first) / (second - first);
        let between = |from: &Corner, to: &Corner, share: f64| {
            (from.at + (to.at - from.at) * share, from.height + (to.height - from.height) * share)
        };
        (between(a0, a1, share_a), between(b0, b1, share_b))
    });
    if ends.iter().all(|(on_a, on_b)| on_a.0.distance_squared(on_b.0) <= stray * stray) {
        ends.into_iter().for_each(|(on_a, on_b)| add(on_a.0.midpoint(on_b.0), on_a.1, on_b.1, 0));
    }
}
