//! When two overlapping shapes come apart.

use super::roots::fall_time;
use super::{Finding, Search};
use crate::math::{Dimension, Vector};
use crate::query::path::Path;
use crate::tolerance::{PARTING_SAMPLES, PARTING_STRIDE, ROOT_ITERATIONS};

/// The first time at which `gap`, a function of the delay from the search's start, is positive.
///
/// `path` is the relative motion of the pivots, and turning adds at most `swing` to its speed. `gap` may
/// level off once it is positive. A parting that lasts less than `PARTING_STRIDE` of travel can be missed.
pub(crate) fn first_parting<D: Dimension>(
    gap: impl Fn(f64) -> f64,
    path: &Path<D>,
    swing: f64,
    search: &Search,
) -> Option<Finding> {
    let end = search.end - search.start;
    let found = |delay: f64| Some(search.start + delay).filter(|&time| time <= search.horizon);
    let mut inside = (0.0, gap(0.0));
    if inside.1 > 0.0 {
        return found(0.0).map(Finding::At);
    }
    for _ in 0..PARTING_SAMPLES {
        let travel = (-inside.1).max(PARTING_STRIDE * search.size);
        let speed = path.velocity_after(inside.0).length() + swing;
        let delay = end.min(inside.0 + fall_time(travel, -speed, -path.acceleration.length())?);
        let next = (delay, gap(delay));
        if next.1 > 0.0 {
            return found(crossing(&gap, inside, next)).map(Finding::At);
        }
        if delay == end || search.start + delay > search.horizon {
            return None;
        }
        inside = next;
    }
    found(inside.0).map(Finding::NotBefore)
}

/// The outer end of a vanishing bracket around the zero, by regula falsi and bisection in turn.
fn crossing(gap: impl Fn(f64) -> f64, mut inside: (f64, f64), mut outside: (f64, f64)) -> f64 {
    let close_enough = 1e-12 * (outside.1 - inside.1);
    for round in 0..ROOT_ITERATIONS {
        let share =
            if round % 2 == 0 { (0.5 * close_enough - inside.1) / (outside.1 - inside.1) } else { 0.5 };
        let delay = inside.0 + share * (outside.0 - inside.0);
        if outside.1 <= close_enough || (share == 0.5 && (delay <= inside.0 || delay >= outside.0)) {
            break;
        }
        let value = gap(delay);
        *(if value > 0.0 { &mut outside } else { &mut inside }) = (delay, value);
    }
    outside.0
}
