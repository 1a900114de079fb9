//! The signed distance of any two bounded cores.

use glam::DVec3;

use super::face::over_face;
use super::gjk::{self, Outcome};
use super::pair::{Axis, Pair};
use super::separation::Separation;
use super::{epa, sides};
use crate::math::{Dimension, Vector, larger};
use crate::tolerance::{EPA_CURVED_ITERATIONS, EPA_ITERATIONS, NEAR_TOUCH, ROUGH_GAP};

pub(super) fn separation<D: Dimension>(pair: &Pair<D>) -> Separation<D> {
    let noise = pair.noise();
    let lowest = |normal| pair.lowest(normal);
    let bounds = gjk::walk(lowest, pair.guess(), [noise, f64::INFINITY], noise);
    let is_clear = bounds.axis.gap > NEAR_TOUCH * pair.scale;
    if bounds.outcome == Outcome::Face || is_clear && (bounds.outcome == Outcome::Ridge || pair.is_curved()) {
        return bounds.with_axis(bounds.axis, noise);
    }
    // So close, the line between the nearest points is mostly round-off. A face's normal is not.
    let face = least_overlap(pair, bounds.axis);
    let axis = if face.gap >= bounds.axis.gap - noise { face } else { bounds.axis };
    if bounds.outcome == Outcome::Inside || axis.gap < -noise {
        gjk::deepest(lowest, axis, noise)
    } else {
        bounds.with_axis(axis, noise)
    }
}

/// Whether the cores are at most `gap` apart, unless that is a matter of round-off.
pub(super) fn are_within<D: Dimension>(pair: &Pair<D>, gap: f64) -> Option<bool> {
    let noise = pair.noise();
    let bounds = gjk::walk(|normal| pair.lowest(normal), pair.guess(), [gap.max(noise), gap + noise], noise);
    if bounds.axis.gap > gap + noise {
        return Some(false);
    }
    (bounds.outcome == Outcome::Inside || bounds.distance < gap - noise).then_some(true)
}

/// An axis whose gap is over `enough`, or else nearly the widest. Of cores that overlap it may be any.
pub(super) fn wide_axis<D: Dimension>(pair: &Pair<D>, guess: D::Vector, enough: f64) -> Axis<D::Vector> {
    let precision = ROUGH_GAP * pair.smaller + pair.noise();
    gjk::walk(|normal| pair.lowest(normal), guess, [precision, enough], precision).axis
}

/// The terms of a search that needs no more than a good axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rough<D: Dimension> {
    /// One that is nearly right, if any is known.
    pub axis: Option<D::Vector>,
    /// The thickness of the thinner part, and the share of it by which the gap may fall short.
    pub size: f64,
    pub precision: f64,
}

/// The separation, or else a gap that is over `enough`. None for a deep overlap, where a better axis may lie anywhere.
///
/// Cores that overlap a little are pulled apart along the best axis so far. Their nearest features are then the deepest
/// ones, which saves the search for a depth. `leeway` tells by how much more a given distance may fall short.
pub(super) fn rough_separation<D: Dimension>(
    pair: &Pair<D>,
    rough: Rough<D>,
    enough: f64,
    leeway: impl Fn(f64) -> f64,
) -> Option<Separation<D>> {
    // Only a shallow overlap is sure to be the least one, or nearly so.
    if let Some(found) = over_face(pair, rough.axis, -0.25 * rough.size) {
        return Some(found);
    }
    let (mut known, noise, clearance) =
        (rough.axis, pair.noise() + rough.precision * rough.size, PULL * rough.size);
    for _ in 0..PULLS {
        let axis = known.unwrap_or_else(|| pair.guess());
        let pull = known.map_or(0.0, |axis| larger(clearance - pair.axis(axis).gap, 0.0));
        let bounds = gjk::walk_roughly(
            |normal| pair.lowest(normal).shifted(axis * pull),
            axis,
            [0.25 * clearance, enough + pull + clearance],
            noise,
            |distance| leeway(distance - pull).min(0.5 * distance),
        );
        let Axis { normal, gap } = bounds.axis;
        let precision = rough.precision + leeway(gap - pull) / rough.size;
        if gap > 0.25 * clearance && (pull == 0.0 || 1.0 - normal.dot(axis) <= precision / PULL) {
            let found = Separation::from_a(bounds.point_a, normal, gap - pull * axis.dot(normal));
            return (found.distance > -rough.size).then_some(found);
        }
        known = Some(normal);
    }
    None
}

/// How often that is tried, and the share of their size by which the cores are then apart.
const PULLS: usize = 5;
const PULL: f64 = 0.01;

/// The face of the difference b - a that the origin is least far behind.
fn least_overlap<D: Dimension>(pair: &Pair<D>, guess: Axis<D::Vector>) -> Axis<D::Vector> {
    if D::AXES == 2 && !pair.is_curved() {
        return sides::widest_gap(pair).unwrap_or(guess);
    }
    let iterations = if pair.is_curved() { EPA_CURVED_ITERATIONS } else { EPA_ITERATIONS };
    // In the plane, the difference is drawn out along z so far that no way out leads along that.
    let height = if D::AXES == 2 { 2.0 * pair.scale } else { 0.0 };
    let lowest = |normal: DVec3| {
        let point = pair.lowest(D::Vector::from_3d(normal)).point.to_3d();
        if D::AXES == 2 { point.with_z(-height.copysign(normal.z)) } else { point }
    };
    let found = epa::least_overlap(&lowest, guess.normal.to_3d(), pair.scale + height, iterations);
    Axis { normal: D::Vector::from_3d(found.normal), gap: found.gap }
}
