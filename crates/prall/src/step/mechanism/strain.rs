//! The last resort, for joints that contradict each other or that a kinematic body tears.
//!
//! They turn soft, and a few linear steps do the best that they can. That only projects velocities, so it adds no energy
//! of its own. This is the damping of Levenberg and Marquardt: the farther the joints are from being met, the less
//! their gradients are trusted.

use super::assembly::Mechanism;
use super::law::Law;
use super::link::Link;
use crate::math::{Angular, Dimension, Twist, Vector};
use crate::tolerance::{CLOSING, SEGMENT_ANGLE, STRAINED_ROUNDS, STRAINED_SOFTNESS, WHIP};

impl<D: Dimension> Mechanism<D> {
    /// Takes the links from the segment's start over `span`.
    #[cold]
    pub(super) fn give_way(&mut self, span: f64) {
        (self.segment.is_strained, self.segment.swing_rate) = (true, 0.0);
        for link in &mut self.links {
            (link.pose, link.velocity) = (link.start_pose, link.damped(link.start_velocity, span));
            link.closing = Twist::default();
            if link.mass > 0.0 && !self.segment.is_supported {
                link.velocity = link.velocity + link.mobile().response(link.load * span);
            }
        }
        self.measure(0.0);
        self.linearise();
        self.set_substep_laws(if self.segment.is_supported { 0.0 } else { span }, span);
        self.system.solve();
        self.apply_changes();
        self.gauges
            .iter_mut()
            .zip(&self.system.blocks)
            .for_each(|(gauge, block)| gauge.forces = block.impulses / span);
        self.note_reactions();

        self.gauges.iter_mut().for_each(|gauge| gauge.forces = D::Vector::ZERO);
        self.links.iter_mut().for_each(|link| link.mean = link.velocity);
        for _ in 0..STRAINED_ROUNDS {
            self.move_links(span);
            self.mend_poses(span);
        }
        self.move_links(span);
    }

    fn move_links(&mut self, span: f64) {
        for link in &mut self.links {
            if !(link.mean.dot(link.mean) + link.velocity.dot(link.velocity)).is_finite() {
                (link.mean, link.velocity) = (link.start_velocity, link.start_velocity);
            }
            link.advance(span);
        }
        self.measure(span);
    }

    /// Bends the links' ways towards poses at which the gaps are a little smaller than they were. That gives no speed.
    fn mend_poses(&mut self, span: f64) {
        self.linearise();
        for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
            let gap = gauge.start_values * gauge.locked;
            let closed =
                (self.segment.closing_speed(gauge.size, gap.length()) * span / gap.length()).min(1.0);
            block.rates = (gauge.values * gauge.locked - gap * (1.0 - closed)) / span;
        }
        self.system.softness = self.strained_softness();
        for (freedom, axis) in self.system.freedoms.iter_mut().zip(&self.axes) {
            let range = axis.range_over(
                self.gauges[axis.block].values[axis.row],
                span,
                CLOSING * axis.size / self.segment.step,
            );
            freedom.law = Law { range, ..Law::FREE };
        }
        self.system.solve();
        let turn =
            self.system.changes.iter().map(|change| change.angular.magnitude()).fold(0.0, f64::max) * span;
        for (link, change) in self.links.iter_mut().zip(&self.system.changes) {
            link.mean = link.mean + *change * (SEGMENT_ANGLE / turn).min(1.0);
        }
    }

    /// It grows with the way that the locked rows are asked to go in a step. The system has their rates.
    pub(super) fn strained_softness(&self) -> f64 {
        let ways = self.gauges.iter().zip(&self.system.blocks).map(|(gauge, block)| {
            let [gap, rate] = [gauge.values, block.rates].map(|rows| (rows * gauge.locked).length());
            (CLOSING * gap + rate * self.segment.step) / gauge.size
        });
        STRAINED_SOFTNESS + ways.fold(0.0, f64::max)
    }

    /// Whether the system's changes are beyond all reason. A loop that is pulled taut would need infinite speeds.
    pub(super) fn is_whipped(&self) -> bool {
        if !self.has_loops {
            return false;
        }
        let changes = self.links[..self.bodies.len()].iter().zip(&self.system.changes);
        let gained: f64 = changes.map(|(link, change)| link.energy_of(*change)).sum();
        !gained.is_finite() || (self.is_driven() && gained > self.reasonable_gain(self.kinetic_energy()))
    }

    /// The most energy that kinematic bodies may give at once to a loop that has so much of its `own`.
    pub(super) fn reasonable_gain(&self, own: f64) -> f64 {
        let (moving, anchors) = self.links.split_at(self.bodies.len());
        let speed = |anchor: &Link<D>| {
            let reach = (moving[0].pose.position - anchor.pose.position).length() + moving[0].reach;
            anchor.velocity.linear.length() + anchor.velocity.angular.magnitude() * reach
        };
        let fastest = anchors.iter().map(speed).fold(0.0, f64::max);
        let carried = Twist { linear: D::Vector::unit(0) * fastest, ..Twist::default() };
        // A bounce that reverses everything is a change of four times the energy.
        4.0 * own + WHIP * moving.iter().map(|link| link.energy_of(carried)).sum::<f64>()
    }
}
