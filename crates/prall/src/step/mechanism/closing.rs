//! Closing joints that are wide open, as after a teleport.
//!
//! The integrator closes a gap by an impulse, and takes the speed of that out again at the segment's end. By then the
//! rows have turned, so some of it stays. That is nothing for the gap of a path, but would fling about a body that has
//! far to go. So such a body is moved apart from its velocity, and the integrator only keeps the gap from changing
//! any further.

use super::assembly::Mechanism;
use super::law::Law;
use crate::math::{Dimension, Twist, Vector};
use crate::tolerance::{CLOSING, SEGMENT_ANGLE, WIDE_OPEN};

impl<D: Dimension> Mechanism<D> {
    /// Sets how fast each row is to close over a segment of `span`. Says whether that is any use.
    pub(super) fn plan_closing(&mut self, span: f64) -> bool {
        for gauge in &mut self.gauges {
            let gap = gauge.start_values * gauge.locked;
            let (width, speed) = (gap.length(), self.segment.closing_speed(gauge.size, gap.length()));
            gauge.closing = gap * -(if width > speed * span { speed / width } else { 1.0 / span });
        }
        for axis in &self.axes {
            let gauge = &mut self.gauges[axis.block];
            let value = gauge.start_values[axis.row];
            let gap = value.clamp(axis.limits[0], axis.limits[1]) - value;
            gauge.closing[axis.row] =
                (gap.abs() / span).min(self.segment.closing_speed(axis.size, gap.abs())).copysign(gap);
        }
        self.links.iter_mut().for_each(|link| link.closing = Twist::default());
        !self.ledger.is_closing || self.move_closer(span)
    }

    #[cold]
    fn move_closer(&mut self, span: f64) -> bool {
        self.segment.is_linearised = false;
        self.links.iter_mut().for_each(|link| link.pose = link.start_pose);
        self.measure(0.0);
        self.linearise();
        for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
            (block.rates, block.targets) = (D::Vector::ZERO, gauge.closing);
        }
        for (freedom, axis) in self.system.freedoms.iter_mut().zip(&self.axes) {
            let gauge = &self.gauges[axis.block];
            let range = axis.range_over(gauge.start_values[axis.row], span, gauge.closing[axis.row].abs());
            freedom.law = Law { range, ..Law::FREE };
        }
        self.system.solve();

        self.links.iter_mut().zip(&self.system.changes).for_each(|(link, change)| link.closing = *change);
        let share = (0.5 * SEGMENT_ANGLE / (span * self.swing_rate(|link| link.closing))).min(1.0);
        for link in &mut self.links {
            link.closing = link.closing * share;
            link.move_by(link.closing * span);
        }
        self.measure(0.0);
        let (mut wanted, mut achieved) = (0.0, 0.0);
        for gauge in &mut self.gauges {
            let (asked, moved) = (gauge.closing / gauge.size, (gauge.values - gauge.start_values) / span);
            (wanted, achieved) = (wanted + asked.length_squared(), achieved + asked.dot(moved) / gauge.size);
            // The turns of this motion open the other joints a little. The integrator closes those as usual.
            let is_wide = (gauge.start_values * gauge.locked).length() > WIDE_OPEN * gauge.size;
            gauge.closing = if is_wide { moved } else { moved + (gauge.closing - moved) * gauge.locked };
        }
        // A tree can always be closed. A loop that gains so little is as near to that as it can get.
        share > 0.0 && (!self.has_loops || achieved > CLOSING * wanted)
    }
}
