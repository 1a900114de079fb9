//! Conservative advancement, for the pairs that have no closed form.
//!
//! The classic step is the time that the parts need to close the gap along today's normal, with spin
//! counted at its worst. Near a touch that step vanishes, so longer ones are tried, and kept if the two
//! ends prove that nothing happened between them.

use smallvec::SmallVec;

use super::roots::fall_time;
use super::{Finding, Moving, Search};
use crate::math::{Angular, Dimension, Each, Vector};
use crate::query::convex::{gap_along, separation};
use crate::query::path::Path;
use crate::shape::{Convex, Core};
use crate::tolerance::{ADVANCE_ITERATIONS, ADVANCE_PRECISION, GRAZE, ROUND_OFF, TUMBLE_SLIP};

#[derive(Clone, Copy)]
struct Sample<D: Dimension> {
    delay: f64,
    gap: f64,
    /// From `a` to `b`.
    normal: D::Vector,
    /// How fast the nearest points part.
    rate: f64,
    /// The normal keeps the two apart from here on.
    is_final: bool,
}

struct Pair<'a, D: Dimension> {
    a: Moving<'a, D>,
    b: Moving<'a, D>,
    /// Of `b`'s pivot as seen from `a`'s, which keeps the numbers small far from the origin.
    path: Path<D>,
    depth: f64,
    /// The most that turning adds to the relative speed of any two points.
    swing: f64,
    /// The most that any two points accelerate against each other.
    bend: f64,
    /// How far each part reaches from its pivot.
    arms: [f64; 2],
    /// A pair that stays `margin` apart until this delay needs no more samples.
    limit: f64,
    margin: f64,
}

pub(super) fn first_impact<D: Dimension>(a: Moving<D>, b: Moving<D>, search: &Search) -> Option<Finding> {
    let path = b.flight.path.relative_to(&a.flight.path, search.start);
    let (end, horizon) = (search.end - search.start, search.horizon.next_up() - search.start);
    let arms = [a, b].each(|side| side.part.arm(side.flight.pivot));
    let extent = arms.iter().filter(|arm| arm.is_finite()).sum::<f64>() + path.position.length();
    let precision = ADVANCE_PRECISION * search.size + ROUND_OFF * extent;
    let graze = precision + GRAZE * search.size;

    let (depth, bend, limit) = (search.depth, path.acceleration.length(), end.min(horizon));
    let mut pair = Pair { a, b, path, depth, swing: 0.0, bend, arms, limit, margin: 2.0 * graze };
    let mut fastest_turn = 0.0_f64;
    for (side, arm, other_arm) in [(a, arms[0], arms[1]), (b, arms[1], arms[0])] {
        if side.turns() {
            // Of an endless plane, only the piece near the other part matters.
            let arm = if arm.is_finite() {
                arm
            } else {
                path.position.length() + path.top_speed(end) * end + other_arm
            };
            let (speed, acceleration) = side.flight.turn_bounds();
            pair.swing += speed * arm;
            pair.bend += acceleration * arm;
            fastest_turn = fastest_turn.max(speed);
        }
    }

    let found =
        |delay: f64| Some(path.time_after(delay)).filter(|&time| delay <= end && time <= search.horizon);
    let start = pair.placed(0.0);
    if pair.stays_apart(&start, D::Vector::from_3d(search.hint)) {
        return None;
    }
    let mut last = pair.measure(&start, 0.0);
    if last.gap < -graze && last.rate < -GRAZE * pair.top_speed(0.0, 0.0) {
        return found(0.0).map(Finding::At);
    }
    // Parts that start in touch meet when they get deeper. Which of several touching points decides that,
    // no single rate can say.
    let mut level = (last.gap - 4.0 * precision).min(0.0);
    let mut stride = 0.5 / fastest_turn;
    // The samples that were too far ahead, the nearest last, and the depth of the last that overlapped.
    let (mut ahead, mut overshoot) = (SmallVec::<[Sample<D>; 4]>::new(), f64::INFINITY);
    for _ in 0..ADVANCE_ITERATIONS {
        if last.is_final {
            return None;
        }
        let clearance = last.gap - level;
        let newton = if last.rate < 0.0 { clearance / -last.rate } else { f64::INFINITY };
        if clearance <= precision {
            let polish =
                if pair.top_speed(last.delay, last.delay) * newton.abs() <= graze { newton } else { 0.0 };
            return found((last.delay + polish).max(0.0)).map(Finding::At);
        }
        let speed = path.velocity_after(last.delay).dot(last.normal) - pair.swing;
        let safe = fall_time(clearance, speed, path.acceleration.dot(last.normal))?;
        if last.delay + safe > end.min(horizon + graze / pair.top_speed(last.delay, last.delay)) {
            return None;
        }
        let step = if pair.swing == 0.0 { safe } else { newton.min(stride).min(end - last.delay).max(safe) };
        let (next, step) = match ahead.last() {
            Some(&known) if known.delay <= last.delay + step => {
                ahead.pop();
                (known, known.delay - last.delay)
            }
            _ => (pair.measure(&pair.placed(last.delay + step), last.delay + step), step),
        };
        if step <= safe || (next.gap >= level - precision && pair.least_gap(&last, &next) >= level - graze) {
            stride = (3.0 * step).min(0.5 / fastest_turn);
            last = next;
            if last.gap > 4.0 * precision {
                level = 0.0;
            }
            continue;
        }
        ahead.push(next);
        stride = 0.5 * step;
        if next.gap < level - precision {
            // Aim back along the tangent while that converges, or else by the secant, and at least bisect.
            let depth = level - next.gap;
            let converges = depth < 0.25 * overshoot && depth < -0.75 * next.rate * step;
            let secant = (clearance / (last.gap - next.gap)).clamp(0.25, 0.5);
            (stride, overshoot) = (if converges { step + depth / next.rate } else { step * secant }, depth);
        }
    }
    found(last.delay).map(Finding::NotBefore)
}

/// A part where it is at some moment, and its spin then.
type Posed<'a, D> = (Convex<'a, D>, <D as Dimension>::Spin);

impl<'a, D: Dimension> Pair<'a, D> {
    #[inline]
    fn placed(&self, delay: f64) -> [Posed<'a, D>; 2] {
        [(self.a, D::Vector::ZERO), (self.b, self.path.position_after(delay))].each(|(side, position)| {
            let (rotation, spin) = side.flight.turn_after(self.path.time - side.flight.path.time + delay);
            (side.part.placed(&side.flight.pose_with(position, rotation)), spin)
        })
    }

    fn measure(&self, posed @ [(a, spin_a), (b, spin_b)]: &[Posed<D>; 2], delay: f64) -> Sample<D> {
        let found = separation(a, b);
        let arm_b = found.point_b - self.path.position_after(delay);
        let swing = D::swing(*spin_b, arm_b) - D::swing(*spin_a, found.point_a);
        let (gap, normal) = (found.distance + self.depth, found.normal);
        let rate = (self.path.velocity_after(delay) + swing).dot(normal);
        let is_final = gap + rate * (self.limit - delay) > 0.0 && self.turn_clear(posed, delay, normal, gap);
        Sample { delay, gap, normal, rate, is_final }
    }

    /// Whether an axis that is known without a search keeps the two apart.
    fn stays_apart(&self, posed @ [(a, _), (b, _)]: &[Posed<D>; 2], hint: D::Vector) -> bool {
        let across = match b.core {
            Core::Triangle([p, q, r]) => {
                let normal = D::Vector::from_3d(D::cross(q - p, r - p).to_axis());
                normal * normal.dot(p).signum()
            }
            _ => self.path.position,
        };
        [hint, across].into_iter().filter_map(Vector::try_normalize).any(|axis| {
            let gap = gap_along(a, b, axis) + self.depth;
            let (speed, acceleration) =
                (self.path.velocity.dot(axis) - self.swing, self.path.acceleration.dot(axis));
            gap > self.margin
                && (fall_time(gap - self.margin, speed, acceleration).is_none_or(|delay| delay > self.limit)
                    || self.turn_clear(posed, 0.0, axis, gap))
        })
    }

    /// Whether the gap along a fixed axis lasts from `delay` on, given which way the parts turn.
    ///
    /// Seen from a part, the axis follows a parabola but for a small remainder, and the part's reach is convex in
    /// the axis. So the gap stays above the Bézier curve through its values at that parabola's control points.
    fn turn_clear(&self, posed: &[Posed<D>; 2], delay: f64, axis: D::Vector, gap: f64) -> bool {
        let (span, first) = (self.limit - delay, gap - self.margin);
        if self.swing == 0.0 || first <= 0.0 || span <= 0.0 {
            return false;
        }
        let drift = self.path.velocity_after(delay).dot(axis) * span;
        let mut middle = first + 0.5 * drift;
        let mut last = first + drift + 0.5 * self.path.acceleration.dot(axis) * span * span;
        let sides = [(self.a, D::Vector::ZERO, axis), (self.b, self.path.position_after(delay), -axis)];
        for (((side, pivot, axis), (part, spin)), arm) in sides.into_iter().zip(posed).zip(self.arms) {
            if !side.turns() {
                continue;
            }
            let (turn, (speed, acceleration)) = (*spin * span, side.flight.turn_bounds());
            let tangent = -D::swing(turn, axis);
            // The errors that grow with time, and faster.
            let (inward, slip, remainder) = match side.flight.tumbling {
                None => (-D::swing(turn, tangent), 0.0, speed * acceleration * span / 6.0),
                Some(_) => (D::Vector::ZERO, TUMBLE_SLIP * speed, 0.5 * acceleration),
            };
            let reach = |axis: D::Vector| axis.dot(part.core.support(axis) - pivot);
            let now = reach(axis);
            middle -= reach(axis + tangent * 0.5) - now + 0.5 * slip * span * arm;
            last -= reach(axis + tangent + inward * 0.5) - now + (slip + remainder * span) * span * arm;
        }
        last > 0.0 && (middle > 0.0 || middle * middle < first * last)
    }

    fn top_speed(&self, from: f64, to: f64) -> f64 {
        let [from, to] = [from, to].each(|delay| self.path.velocity_after(delay).length_squared());
        from.max(to).sqrt() + self.swing
    }

    /// A lower bound on the gap between two samples.
    ///
    /// Let the axis n run linearly from the first normal to the second. The distance of any two points along
    /// it has a second derivative of at most 2·|n'|·speed + acceleration, and at both ends it is at least
    /// the gap. So it sags below the chord between the two gaps by no more than a parabola.
    fn least_gap(&self, from: &Sample<D>, to: &Sample<D>) -> f64 {
        let span = to.delay - from.delay;
        let travel = self.top_speed(from.delay, to.delay) * span;
        let by_speed = 0.5 * (from.gap + to.gap - travel);
        if from.normal.dot(to.normal) < 0.7 {
            return by_speed;
        }
        let sag = (to.normal - from.normal).length() * travel + 0.5 * self.bend * span * span;
        let rise = to.gap - from.gap;
        let lowest = (0.5 - 0.5 * rise / sag).clamp(0.0, 1.0);
        by_speed.max(from.gap + lowest * (rise - sag * (1.0 - lowest)))
    }
}
