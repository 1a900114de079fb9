//! The signed distance of any two bounded cores.

use super::gjk::{self, Outcome};
use super::pair::{Axis, Pair};
use super::separation::Separation;
use super::{epa, sides};
use crate::math::{Dimension, Vector};
use crate::tolerance::{EPA_CURVED_ITERATIONS, EPA_ITERATIONS, NEAR_TOUCH};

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

/// The face of the difference b - a that the origin is least far behind.
fn least_overlap<D: Dimension>(pair: &Pair<D>, guess: Axis<D::Vector>) -> Axis<D::Vector> {
    if D::AXES == 2 {
        return sides::widest_gap(pair).unwrap_or(guess);
    }
    let iterations = if pair.is_curved() { EPA_CURVED_ITERATIONS } else { EPA_ITERATIONS };
    let lowest = |normal| pair.lowest(D::Vector::from_3d(normal)).point.to_3d();
    let found = epa::least_overlap(&lowest, guess.normal.to_3d(), pair.scale, iterations);
    Axis { normal: D::Vector::from_3d(found.normal), gap: found.gap }
}
