//! Filling, merging and splitting areas, exactly, on a fine grid of integers.

use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{Overlay, ShapeType};
pub(super) use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::string::clip::{ClipRule, IntClip};
use i_triangle::int::triangulatable::IntTriangulatable;
use prall::glam::DVec2;

use super::Solid;
use super::error::Result;
use super::limits::{Budget, CROSSINGS, NEAR_PAIRS};
use crate::inspect::tree::{SegmentTree, cross};

/// Which points are inside outlines that cross or contain each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    NonZero,
    EvenOdd,
}

/// A power of two of steps per unit, so that whole and half pixels stay exact.
#[derive(Clone, Copy)]
struct Grid(f64);

impl Grid {
    /// Far finer than any editor writes, and coarse enough to close the gaps that round-off opens.
    const BITS: i32 = 40;

    fn over<'a>(points: impl Iterator<Item = &'a DVec2>) -> Self {
        let largest = points.map(|point| point.abs().max_element()).fold(1e-100, f64::max);
        Self(libm::scalbn(1.0, Self::BITS - libm::frexp(largest).1))
    }

    fn snap(self, ring: &[DVec2]) -> Vec<IntPoint<i64>> {
        let steps = |value: f64| (value * self.0).round() as i64;
        ring.iter().map(|point| IntPoint::new(steps(point.x), steps(point.y))).collect()
    }

    fn restore(self, ring: &[IntPoint<i64>]) -> Vec<DVec2> {
        ring.iter().map(|point| DVec2::new(point.x as f64, point.y as f64) / self.0).collect()
    }
}

/// Fills outlines, within limits that hold for a whole file.
pub(super) struct Filler {
    crossings: Budget,
    near_pairs: Budget,
}

impl Filler {
    pub(super) fn new() -> Self {
        Self {
            crossings: Budget::new(CROSSINGS, "crossings between the edges of filled areas"),
            near_pairs: Budget::new(NEAR_PAIRS, "pairs of edges that lie close together"),
        }
    }

    pub(super) fn fill(&mut self, rings: &[Vec<DVec2>], rule: Rule) -> Result<Vec<Solid>> {
        self.overlay(rings, &[], rule, OverlayRule::Subject)
    }

    /// The union, intersection or difference of two areas that the non-zero rule fills.
    pub(super) fn combine(
        &mut self,
        a: &[Vec<DVec2>],
        operation: OverlayRule,
        b: &[Vec<DVec2>],
    ) -> Result<Vec<Vec<DVec2>>> {
        Ok(self.overlay(a, b, Rule::NonZero, operation)?.into_iter().flat_map(Solid::into_rings).collect())
    }

    /// The stretches of an open line that lie within an area, or else those that do not.
    pub(super) fn cut(
        &mut self,
        line: &Vec<DVec2>,
        area: &[Vec<DVec2>],
        is_within: bool,
    ) -> Result<Vec<Vec<DVec2>>> {
        let grid = Grid::over(area.iter().flatten().chain(line));
        self.count_crossings(area.iter().chain([line]), grid)?;
        let area: Vec<_> = area.iter().map(|ring| grid.snap(ring)).collect();
        let rule = ClipRule { invert: !is_within, boundary_included: is_within };
        Ok(area
            .clip_path(&grid.snap(line), FillRule::NonZero, rule)
            .iter()
            .map(|part| grid.restore(part))
            .collect())
    }

    fn overlay(
        &mut self,
        a: &[Vec<DVec2>],
        b: &[Vec<DVec2>],
        rule: Rule,
        operation: OverlayRule,
    ) -> Result<Vec<Solid>> {
        let grid = Grid::over(a.iter().chain(b).flatten());
        self.count_crossings(a.iter().chain(b), grid)?;
        let mut overlay = Overlay::<i64>::new(a.iter().chain(b).map(Vec::len).sum());
        a.iter().for_each(|ring| overlay.add_contour(&grid.snap(ring), ShapeType::Subject));
        b.iter().for_each(|ring| overlay.add_contour(&grid.snap(ring), ShapeType::Clip));
        let rule = match rule {
            Rule::NonZero => FillRule::NonZero,
            Rule::EvenOdd => FillRule::EvenOdd,
        };
        let solids = overlay.overlay(operation, rule).into_iter().filter_map(|rings| {
            let mut rings = rings.iter().map(|ring| grid.restore(ring));
            Some(Solid { outline: rings.next()?, holes: rings.collect() })
        });
        Ok(solids.collect())
    }

    /// n edges can cut each other into n² pieces. Counting takes no memory, and stops at the limit.
    fn count_crossings<'a>(&mut self, rings: impl Iterator<Item = &'a Vec<DVec2>>, grid: Grid) -> Result<()> {
        let key = |point: &DVec2| point.to_array().map(f64::to_bits);
        let mut edges = Vec::new();
        for ring in rings {
            let pairs = ring.iter().zip(ring.iter().cycle().skip(1));
            edges.extend(pairs.map(|(a, b)| if key(a) < key(b) { [*a, *b] } else { [*b, *a] }));
        }
        edges.sort_unstable_by_key(|[a, b]| (key(a), key(b)));
        edges.dedup();
        if edges.len() <= 4 {
            return Ok(());
        }
        self.crossings.grant(4 * edges.len());
        self.near_pairs.grant(128 * edges.len());
        let ends_on = |[a, b]: [DVec2; 2], point: DVec2| {
            let slack = (b - a).abs().element_sum() / grid.0;
            (b - a).perp_dot(point - a).abs() <= slack && (point - a).dot(point - b) < 0.0
        };
        let cuts = |a, b: [DVec2; 2]| {
            cross(a, b) || b.iter().any(|&end| ends_on(a, end)) || a.iter().any(|&end| ends_on(b, end))
        };
        let tree = SegmentTree::build(&mut edges, |edge| *edge);
        tree.visit_pairs(&tree, &mut |these, those| {
            self.near_pairs.spend(these.len() * those.len())?;
            let count: usize = these.iter().map(|&a| those.iter().filter(|&&b| cuts(a, b)).count()).sum();
            self.crossings.spend(if std::ptr::eq(these, those) { count / 2 } else { count })
        })
    }
}

/// Convex polygons that tile the solid and meet corner to corner.
pub(super) fn convex_parts(solid: &Solid) -> Vec<Vec<DVec2>> {
    if solid.holes.is_empty() && is_convex(&solid.outline) {
        return vec![solid.outline.clone()];
    }
    let rings = || std::iter::once(&solid.outline).chain(&solid.holes);
    let grid = Grid::over(rings().flatten());
    let shape: Vec<_> = rings().map(|ring| grid.snap(ring)).collect();
    shape.triangulate().into_delaunay().to_convex_polygons().iter().map(|part| grid.restore(part)).collect()
}

/// Whether the ring turns the same way at every corner, and goes round once.
pub(super) fn is_convex(ring: &[DVec2]) -> bool {
    let edge = |index: usize| ring[(index + 1) % ring.len()] - ring[index % ring.len()];
    let count =
        |holds: fn(DVec2, DVec2) -> bool| (0..ring.len()).filter(|&i| holds(edge(i), edge(i + 1))).count();
    let turns_one_way =
        count(|a, b| a.perp_dot(b) > 0.0).max(count(|a, b| a.perp_dot(b) < 0.0)) == ring.len();
    turns_one_way && count(|a, b| a.x <= 0.0 && b.x > 0.0) == 1
}
