//! Faults of 2D lines: ends that meet nothing, and ends that nearly meet something.

use prall::glam::DVec2;
use prall::{Aabb, D2};

use super::WELD;
use super::tree::{SegmentTree, cross};

/// A free end nearer to another line than this share of the diagonal was probably meant to meet it.
const NEAR: f64 = 0.01;

/// What [`contours`] finds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContourReport {
    /// The box around all points, if there are any.
    pub bounds: Option<Aabb<D2>>,
    /// The number of segments as stored.
    pub segments: usize,
    /// Ends of open contours that touch no other line. A maze has many, and no fault.
    pub free_ends: Vec<DVec2>,
    /// Free ends that stop short of a line by less than 1 % of the diagonal, the narrowest first.
    pub gaps: Vec<Gap>,
    /// Where segments are no longer than the welding distance.
    pub degenerate: Vec<DVec2>,
}

/// A narrow opening, through which small bodies get out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The free end.
    pub from: DVec2,
    /// The nearest point of the line that it misses.
    pub to: DVec2,
}

impl Gap {
    /// The distance across.
    pub fn width(&self) -> f64 {
        self.from.distance(self.to)
    }
}

#[derive(Clone, Copy)]
struct Segment {
    ends: [DVec2; 2],
    contour: usize,
    /// The length of its contour up to each of its ends.
    along: [f64; 2],
}

impl Segment {
    /// The nearest point, and how far along the contour it is.
    fn nearest(&self, point: DVec2) -> (DVec2, f64) {
        let ([a, b], [start, end]) = (self.ends, self.along);
        match (point - a).dot(b - a) / (b - a).length_squared() {
            ..=0.0 => (a, start),
            share @ ..1.0 => (a + (b - a) * share, start + (end - start) * share),
            _ => (b, end),
        }
    }
}

/// Examines lines, given as their points and whether they are closed. Pass the rings of solids as
/// closed contours, so that ends which touch them are not free. Points that are not finite are skipped.
pub fn contours<'a>(lines: impl IntoIterator<Item = (&'a [DVec2], bool)>) -> ContourReport {
    let finite = |points: &[DVec2]| points.iter().copied().filter(|point| point.is_finite()).collect();
    let lines: Vec<(Vec<DVec2>, bool)> =
        lines.into_iter().map(|(points, closed)| (finite(points), closed)).collect();
    let bounds = Aabb::<D2>::from_points(lines.iter().flat_map(|(points, _)| points).copied());
    let diagonal = bounds.map_or(0.0, |bounds| bounds.min.distance(bounds.max));
    let mut report = ContourReport { bounds, ..ContourReport::default() };

    let (mut segments, mut ends) = (Vec::new(), Vec::new());
    for (contour, (points, closed)) in lines.iter().enumerate() {
        let (first, mut length) = (segments.len(), 0.0);
        let following = points.iter().skip(1).chain(points.first().filter(|_| *closed));
        for (&a, &b) in points.iter().zip(following) {
            report.segments += 1;
            if a.distance(b) <= WELD * diagonal {
                report.degenerate.push(a);
                continue;
            }
            segments.push(Segment { ends: [a, b], contour, along: [length, length + a.distance(b)] });
            length += a.distance(b);
        }
        if !closed && segments.len() > first {
            ends.extend([(segments[first], 0), (segments[segments.len() - 1], 1)]);
        }
    }
    if ends.is_empty() {
        return report;
    }

    let tree = SegmentTree::build(&mut segments, |segment| segment.ends);
    for (own, side) in ends {
        let from = own.ends[side];
        let mut nearest = (NEAR * diagonal, None);
        tree.visit_near(from, NEAR * diagonal, &mut |other| {
            let (to, along) = other.nearest(from);
            let distance = from.distance(to);
            // Its own contour counts only where it has gone away and come back.
            let way = (along - own.along[side]).abs();
            let is_other = other.contour != own.contour || way > 4.0 * distance + WELD * diagonal;
            if is_other && distance < nearest.0 {
                nearest = (distance, Some((to, cross(own.ends, other.ends))));
            }
            if nearest.0 <= WELD * diagonal { -1.0 } else { nearest.0 }
        });
        match nearest {
            (distance, Some(_)) if distance <= WELD * diagonal => continue,
            // A line that overshoots another leaves no opening.
            (_, Some((to, false))) => report.gaps.push(Gap { from, to }),
            _ => {}
        }
        report.free_ends.push(from);
    }
    // Two ends that face each other are one gap.
    let key = |gap: &Gap| {
        let [a, b] = [gap.from, gap.to].map(|point| point.to_array().map(f64::to_bits));
        (gap.width().to_bits(), a.min(b), a.max(b))
    };
    report.gaps.sort_by_key(key);
    report.gaps.dedup_by_key(|gap| key(gap));
    report
}
