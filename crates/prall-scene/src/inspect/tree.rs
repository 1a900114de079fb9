//! A binary tree of boxes over segments in the plane.

use prall::glam::DVec2;
use prall::{Aabb, D2};

pub(crate) struct SegmentTree<'a, T> {
    bounds: Aabb<D2>,
    segments: &'a [T],
    children: Option<Box<[SegmentTree<'a, T>; 2]>>,
}

impl<'a, T> SegmentTree<'a, T> {
    /// Reorders the segments, of which there is at least one.
    pub(crate) fn build(segments: &'a mut [T], ends: impl Fn(&T) -> [DVec2; 2] + Copy) -> Self {
        let around =
            |points: &mut dyn Iterator<Item = DVec2>| Aabb::<D2>::from_points(points).expect("not empty");
        if segments.len() <= 8 {
            return Self { bounds: around(&mut segments.iter().flat_map(ends)), segments, children: None };
        }
        let middle = |segment: &T| ends(segment)[0] + ends(segment)[1];
        let axis = around(&mut segments.iter().map(middle)).half_extents().max_position();
        let half = segments.len() / 2;
        segments.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (low, high) = segments.split_at_mut(half);
        let (low, high) = (Self::build(low, ends), Self::build(high, ends));
        Self { bounds: low.bounds.union(high.bounds), segments: &[], children: Some(Box::new([low, high])) }
    }

    fn distance(&self, point: DVec2) -> f64 {
        point.distance(point.clamp(self.bounds.min, self.bounds.max))
    }

    /// Visits the segments that may be within `reach`, nearest first. `visit` gives the new reach.
    pub(crate) fn visit_near(&self, point: DVec2, mut reach: f64, visit: &mut impl FnMut(&T) -> f64) -> f64 {
        if self.distance(point) > reach {
            return reach;
        }
        if let Some([a, b]) = self.children.as_deref() {
            let (near, far) = if a.distance(point) <= b.distance(point) { (a, b) } else { (b, a) };
            reach = near.visit_near(point, reach, visit);
            return far.visit_near(point, reach, visit);
        }
        self.segments.iter().fold(reach, |_, segment| visit(segment))
    }

    /// Visits each pair of leaves whose boxes overlap once, and each leaf with itself.
    #[cfg(any(feature = "svg", feature = "tiled", feature = "ldtk"))]
    pub(crate) fn visit_pairs<E>(
        &self,
        other: &Self,
        visit: &mut impl FnMut(&[T], &[T]) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.bounds.overlaps(&other.bounds) {
            return Ok(());
        }
        match (self.children.as_deref(), other.children.as_deref()) {
            (Some([a, b]), _) if std::ptr::eq(self, other) => {
                [(a, a), (b, b), (a, b)].into_iter().try_for_each(|(a, b)| a.visit_pairs(b, visit))
            }
            (Some(children), _) => children.iter().try_for_each(|child| other.visit_pairs(child, visit)),
            (None, Some(_)) => other.visit_pairs(self, visit),
            (None, None) => visit(self.segments, other.segments),
        }
    }
}

/// Whether each segment has an end on either side of the other.
pub(crate) fn cross(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    let splits =
        |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    splits(first, second) && splits(second, first)
}
