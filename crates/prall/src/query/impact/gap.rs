//! The gap between two moving parts: its samples, and lower bounds between and after them.

use super::Moving;
use super::roots::fall_time;
use crate::math::{Angular, Dimension, Each, Vector};
use crate::query::convex::{Rough, gap_along, rough_separation, separation};
use crate::query::path::Path;
use crate::shape::{Convex, Core};
use crate::tolerance::TUMBLE_SLIP;

#[derive(Clone, Copy)]
pub(super) struct Sample<D: Dimension> {
    pub delay: f64,
    pub gap: f64,
    /// From `a` to `b`.
    pub normal: D::Vector,
    /// How fast the nearest points part.
    pub rate: f64,
    /// The normal keeps the two apart from here on.
    pub is_final: bool,
}

pub(super) struct Pair<'a, D: Dimension> {
    pub a: Moving<'a, D>,
    pub b: Moving<'a, D>,
    /// Of `b`'s pivot as seen from `a`'s, which keeps the numbers small far from the origin.
    pub path: Path<D>,
    pub depth: f64,
    /// Where the gap need not be exact.
    pub rough: Option<Rough<D>>,
    /// The most that turning adds to the relative speed of any two points.
    pub swing: f64,
    /// The most that any two points accelerate against each other.
    pub bend: f64,
    /// The shares of each part's turning in those two, if it turns.
    pub turning: [Option<(f64, f64)>; 2],
    /// A pair that stays `margin` apart until this delay needs no more samples.
    pub limit: f64,
    pub margin: f64,
}

/// A part where it is at some moment, and its spin then.
pub(super) type Posed<'a, D> = (Convex<'a, D>, <D as Dimension>::Spin);

impl<'a, D: Dimension> Pair<'a, D> {
    #[inline]
    pub fn placed(&self, delay: f64) -> [Posed<'a, D>; 2] {
        [(self.a, D::Vector::ZERO), (self.b, self.path.position_after(delay))].each(|(side, position)| {
            let (rotation, spin) = side.flight.turn_after(self.path.time - side.flight.path.time + delay);
            (side.part.placed(&side.flight.pose_with(position, rotation)), spin)
        })
    }

    /// `axis` is the normal of a sample nearby.
    pub fn measure(
        &self,
        posed @ [(a, spin_a), (b, spin_b)]: &[Posed<D>; 2],
        delay: f64,
        axis: Option<D::Vector>,
    ) -> Sample<D> {
        let roughly = |rough: Rough<D>| rough_separation(a, b, Rough { axis, ..rough }, -self.depth);
        let found = self.rough.map_or_else(|| separation(a, b), roughly);
        let arm_b = found.point_b - self.path.position_after(delay);
        let swing = D::swing(*spin_b, arm_b) - D::swing(*spin_a, found.point_a);
        let (gap, normal) = (found.distance + self.depth, found.normal);
        let rate = (self.path.velocity_after(delay) + swing).dot(normal);
        let is_final = gap + rate * (self.limit - delay) > 0.0 && self.turn_clear(posed, delay, normal, gap);
        Sample { delay, gap, normal, rate, is_final }
    }

    /// Whether an axis that is known without a search keeps the two apart.
    pub fn stays_apart(&self, posed @ [(a, _), (b, _)]: &[Posed<D>; 2], hint: D::Vector) -> bool {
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
        for (place, (side, pivot, axis)) in sides.into_iter().enumerate() {
            let ((part, spin), Some((swing, bend))) = (&posed[place], self.turning[place]) else { continue };
            let turn = *spin * span;
            let tangent = -D::swing(turn, axis);
            // The errors that grow with time, and faster.
            let (inward, slip, remainder) = match side.flight.tumbling {
                None => (-D::swing(turn, tangent), 0.0, bend * span * span * turn.magnitude() / 6.0),
                Some(_) => (D::Vector::ZERO, TUMBLE_SLIP * swing * span, 0.5 * bend * span * span),
            };
            let now = part.core.reach(pivot, axis);
            middle -= part.core.reach(pivot, axis + tangent * 0.5) - now + 0.5 * slip;
            last -= part.core.reach(pivot, axis + tangent + inward * 0.5) - now + slip + remainder;
        }
        last > 0.0 && (middle > 0.0 || middle * middle < first * last)
    }

    pub fn top_speed(&self, from: f64, to: f64) -> f64 {
        let [from, to] = [from, to].each(|delay| self.path.velocity_after(delay).length_squared());
        from.max(to).sqrt() + self.swing
    }

    /// A lower bound on the gap between two samples.
    ///
    /// Let the axis n run linearly from the first normal to the second. The distance of any two points along
    /// it has a second derivative of at most 2·|n'|·speed + acceleration, and at both ends it is at least
    /// the gap. So it sags below the chord between the two gaps by no more than a parabola.
    pub fn least_gap(&self, from: &Sample<D>, to: &Sample<D>) -> f64 {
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
