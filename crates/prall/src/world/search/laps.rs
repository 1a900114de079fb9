//! A question in a world that wraps: which images of the bodies it can concern.

use super::Probe;
use crate::error::Error;
use crate::math::{Aabb, Dimension, Laps, Vector, Wrap, whole};
use crate::tolerance::{LAPS_OF_ENDLESS_RAY, MOST_LAPS, ROUND_OFF};

/// A search that has gone round the world too often, without an answer.
#[derive(Debug)]
pub(in crate::world) struct TooFar;

impl TooFar {
    pub fn blame(self, name: &'static str) -> Error {
        Error::invalid(name, "leads around the `wrap` too often: the limit is about a million times")
    }
}

impl<D: Dimension> Probe<D> {
    /// The same question to bodies that are shifted `by` so much.
    pub(super) fn against(&self, by: D::Vector) -> Self {
        let moved = |own: &Aabb<D>| own.shifted(-by).grown(4.0 * ROUND_OFF * by.abs().max_element());
        match self {
            Self::Around(own) => Self::Around(moved(own)),
            Self::Along(own, velocity) => Self::Along(moved(own), *velocity),
            Self::Turning(own, velocity) => Self::Turning(moved(own), *velocity),
        }
    }

    /// Gives `visit` each shift at which something in `extent` may be reached: zero first, and then roughly the nearest.
    /// It gets the limit too, and returns that anew. `occupied` is a box around the bodies on all axes.
    pub(super) fn for_each_shift(
        &self,
        (wrap, extent): (&Wrap<D>, &Aabb<D>),
        occupied: impl Fn() -> Aabb<D>,
        limit: f64,
        mut visit: impl FnMut(D::Vector, f64) -> f64,
    ) -> Result<(), TooFar> {
        let (period, mut limit, mut seen) = (wrap.period(), visit(D::Vector::ZERO, limit), Laps::HOME);
        let mut look = |region: &Aabb<D>, limit: &mut f64| {
            let block = wrap.laps_between(region, extent);
            for laps in block.filter(|&laps| laps != [0; 3] && !seen.holds(laps)) {
                if *limit > f64::NEG_INFINITY {
                    *limit = visit(whole::<D::Vector>(laps) * period, *limit);
                }
            }
            seen = block;
        };
        let (start, velocity) = match *self {
            Self::Around(region) => {
                // The nearest image of anything is within half a period on each axis.
                let margin = (period * 0.5).min(D::Vector::splat(limit.max(0.0)));
                look(&Aabb { min: region.min - margin, max: region.max + margin }, &mut limit);
                return Ok(());
            }
            Self::Along(start, velocity) | Self::Turning(start, velocity) => (start, velocity),
        };
        let lap_time =
            wrap.axes().map(|axis| period[axis] / velocity[axis].abs()).fold(f64::INFINITY, f64::min);
        if lap_time.is_infinite() {
            look(&start, &mut limit);
            return Ok(());
        }
        let moving_axes = velocity.components().iter().filter(|&&speed| speed != 0.0).count();
        let repeats = moving_axes == 1 && matches!(self, Self::Along(..));
        for lap in 0..MOST_LAPS {
            let [from, to] = [lap, lap + 1].map(|lap| lap_time * f64::from(lap));
            let here = start.shifted(velocity * from);
            let has_left = || {
                let Aabb { min, max } = occupied();
                (0..D::AXES).filter(|&axis| period[axis] == 0.0).any(|axis| {
                    (velocity[axis] >= 0.0 && here.min[axis] > max[axis])
                        || (velocity[axis] <= 0.0 && here.max[axis] < min[axis])
                })
            };
            // The second lap is for what the probe began inside of.
            if from > limit
                || (lap >= 2 && (repeats || has_left()))
                || (lap >= LAPS_OF_ENDLESS_RAY && limit.is_infinite())
            {
                return Ok(());
            }
            look(&here.union(start.shifted(velocity * to.min(limit))), &mut limit);
        }
        Err(TooFar)
    }
}
