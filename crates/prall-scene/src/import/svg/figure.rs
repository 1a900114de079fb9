//! One shape element, as it waits for the clips around it and for the search for frames.

use prall::glam::DVec2;
use prall::{Aabb, D2};

use super::paint::Paint;
use crate::import::Contour;
use crate::import::curves::TOLERANCE;
use crate::import::level::signed_area;
use crate::import::solids::Rule;
use crate::import::traits::Traits;

pub(super) struct Figure {
    pub(super) traits: Traits,
    /// Whether `only` names the element itself.
    pub(super) is_named: bool,
    /// In pixels of the result.
    pub(super) outlines: Vec<Contour>,
    pub(super) rule: Rule,
    pub(super) paint: Paint,
    /// Whether its closed outlines become solids.
    pub(super) is_solid: bool,
}

impl Figure {
    pub(super) fn points(&self) -> impl Iterator<Item = DVec2> {
        self.outlines.iter().flat_map(|outline| &outline.points).copied()
    }

    pub(super) fn rings(&self) -> impl Iterator<Item = &Vec<DVec2>> {
        self.outlines.iter().filter(|outline| outline.closed).map(|outline| &outline.points)
    }

    pub(super) fn bounds(&self) -> Aabb<D2> {
        Aabb::from_points(self.points()).unwrap_or(Aabb { min: DVec2::ZERO, max: DVec2::ZERO })
    }

    /// Whether the closed outlines fill this point.
    pub(super) fn fills(&self, point: DVec2) -> bool {
        let edges = self.rings().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let crossings = edges.filter(|(a, b)| (a.y <= point.y) != (b.y <= point.y));
        let to_the_right = crossings.filter(|&(&a, &b)| ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y));
        let winding: i64 = to_the_right.map(|(a, b)| if b.y > a.y { 1 } else { -1 }).sum();
        if self.rule == Rule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }
}

/// The box of an area that is one upright rectangle, with rounded corners or without.
pub(super) fn as_rectangle<'a>(mut rings: impl Iterator<Item = &'a Vec<DVec2>>) -> Option<Aabb<D2>> {
    /// The share of its box that a square fills if its corners are rounded by a quarter of its side.
    const FULL: f64 = 0.94;
    let ring = rings.next().filter(|_| rings.next().is_none())?;
    Aabb::from_points(ring.iter().copied()).filter(|bounds| signed_area(ring).abs() >= FULL * area(bounds))
}

pub(super) fn area(bounds: &Aabb<D2>) -> f64 {
    (bounds.max - bounds.min).element_product()
}

/// Whether a box holds the whole page. Exporters round a page's size to whole pixels, and draw borders inside it.
pub(super) fn covers_page(bounds: &Aabb<D2>, page: Option<Aabb<D2>>) -> bool {
    page.is_some_and(|page| holds(&bounds.grown(0.01 * (page.max - page.min).min_element()), &page))
}

pub(super) fn holds(outer: &Aabb<D2>, inner: &Aabb<D2>) -> bool {
    let outer = outer.grown(TOLERANCE);
    outer.contains(inner.min) && outer.contains(inner.max)
}
