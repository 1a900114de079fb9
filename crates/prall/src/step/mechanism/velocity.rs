//! Making a mechanism's velocities obey its joints, at one moment.
//!
//! The midpoint rule leaves a small speed along the locked rows that flips its sign in every segment, and a row that
//! meets a limit or its motor's speed overshoots. An impulse through the joints takes both out before anyone sees them.

use super::assembly::Mechanism;
use super::law::{Law, Piece};
use super::link::Tie;
use crate::math::{Dimension, Twist, Vector};
use crate::tolerance::{JOINT_PRECISION, ROUND_OFF};

impl<D: Dimension> Mechanism<D> {
    /// Sets the system up at the present poses and velocities, with no impulses yet.
    pub(super) fn linearise(&mut self) {
        self.begin_matrix();
        self.set_terms();
        self.system.read_rates(|place| self.links[place].velocity);
        for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
            (block.impulses, block.tolerance) =
                (D::Vector::ZERO, JOINT_PRECISION * gauge.size / self.segment.step);
        }
        if self.segment.is_strained {
            self.system.softness = self.strained_softness();
        }
    }

    /// Gives the system's matrix the present rows.
    pub(super) fn set_terms(&mut self) {
        for (index, Tie { rows, .. }) in self.ties.iter().enumerate() {
            self.system.set_term(index, &rows.jacobian, &rows.jacobian);
        }
    }

    /// Gives the system the links' masses at the present poses. The terms are to follow.
    pub(super) fn begin_matrix(&mut self) {
        let moving = &self.links[..self.bodies.len()];
        self.system.mobiles.iter_mut().zip(moving).for_each(|(mobile, link)| *mobile = link.mobile());
        self.system.begin_matrix(self.softness(), true);
    }

    /// Gives each free row the law of an instant: only its limits act, and what motor and friction can give within
    /// `reserve`. A row that `bounces` rebounds from a limit that it is closing on.
    pub(super) fn set_instant_laws(&mut self, reserve: f64, bounces: bool) {
        for (freedom, axis) in self.system.freedoms.iter_mut().zip(&self.axes) {
            let arrives = if bounces { self.system.blocks[axis.block].rates[axis.row] } else { 0.0 };
            let range = axis.range_at(self.gauges[axis.block].values[axis.row], arrives, self.segment.step);
            freedom.law = Law { range, ..axis.drives(reserve) };
        }
    }

    /// Whether the velocities obey the joints, as they do unless the user or a kinematic body has changed one.
    /// The system has the rates.
    pub(super) fn is_consistent(&self) -> bool {
        let (blocks, links) = (&self.system.blocks, &self.links);
        let noise = 1e3 * ROUND_OFF * links[0].velocity.linear.length();
        let tolerance = |size: f64| JOINT_PRECISION * size / self.segment.step + noise;
        let mut gauged = self.gauges.iter().zip(blocks);
        gauged.all(|(gauge, block)| (block.rates * gauge.locked).length() <= tolerance(gauge.size))
            && self.axes.iter().all(|axis| {
                let [least, greatest] = axis.range_at(self.gauges[axis.block].values[axis.row], 0.0, 0.0);
                let rate = blocks[axis.block].rates[axis.row];
                (least - rate).max(rate - greatest) <= tolerance(axis.size)
            })
    }

    /// Makes them obey, by the least impulses that will do. Those are left in the system.
    pub(super) fn project(&mut self, bounces: bool) {
        self.project_with(|mechanism| mechanism.set_instant_laws(0.0, bounces));
    }

    /// The same at the end of a segment of `span`, whose impulses the system holds half of. Limits, motors and
    /// friction may take theirs back, or add to them within their bounds. The sums are left in the system.
    pub(super) fn finish_velocities(&mut self, span: f64) {
        let (blocks, step) = (&self.system.blocks, self.segment.step);
        self.gauges.iter_mut().zip(blocks).for_each(|(gauge, block)| gauge.impulses = block.impulses * 2.0);
        for (freedom, axis) in self.system.freedoms.iter_mut().zip(&self.axes) {
            let (gauge, block, whole) =
                (&mut self.gauges[axis.block], &blocks[axis.block], freedom.law.scaled(2.0));
            if axis.is_brace {
                (freedom.law, gauge.impulses[axis.row]) = (Law::FREE, 0.0);
                continue;
            }
            let (first, mean) = (gauge.start_rates[axis.row], block.rates[axis.row]);
            let arrives = if first.abs() > mean.abs() { first } else { mean };
            let spring = whole.push - whole.slope * mean;
            // Under the midpoint rule a strong damper rings. Taking this share of its force at the end instead makes
            // the decay exponential for weak ones, and complete for strong ones.
            let damper =
                if self.segment.is_supported || spring.abs() > whole.cap { 0.0 } else { axis.damping * span };
            let decay = damper * block.mobility[axis.row];
            let slope = damper * decay / (decay + 6.0);
            freedom.law = Law {
                range: axis.range_at(gauge.values[axis.row], arrives, step),
                push: spring.clamp(-whole.cap, whole.cap) + slope * mean,
                slope,
                ..whole
            };
        }
        self.project_with(|Self { system, gauges, .. }| {
            system.blocks.iter_mut().zip(&*gauges).for_each(|(block, gauge)| block.impulses = gauge.impulses);
        });
        for (freedom, axis) in self.system.freedoms.iter().zip(&self.axes) {
            let gauge = &self.gauges[axis.block];
            let is_stopped =
                matches!(freedom.piece, Piece::Pinned(rate) if freedom.law.range.contains(&rate));
            self.ledger.has_lost |= is_stopped
                && axis.loses_at_limit(
                    gauge.start_values[axis.row],
                    gauge.start_rates[axis.row],
                    gauge.values[axis.row],
                    step,
                );
        }
    }

    /// `prepare` sets the laws and the impulses so far.
    fn project_with(&mut self, prepare: impl Fn(&mut Self)) {
        for _ in 0..2 {
            if self.segment.is_linearised {
                self.system.changes.fill(Twist::default());
                self.system.blocks.iter_mut().for_each(|block| block.targets = D::Vector::ZERO);
                self.measure_rates();
            } else {
                self.linearise();
            }
            prepare(self);
            self.system.solve_afresh();
            if !self.is_whipped() {
                return self.apply_changes();
            }
            (self.segment.is_strained, self.segment.is_linearised) = (true, false);
        }
    }

    /// Gives the system the rows' rates at the present poses, whichever it was set up at.
    pub(super) fn measure_rates(&mut self) {
        let (blocks, links) = (&mut self.system.blocks, &self.links);
        blocks.iter_mut().for_each(|block| block.rates = D::Vector::ZERO);
        self.ties.iter().for_each(|tie| blocks[tie.block].rates += tie.rates(|place| links[place].velocity));
    }

    pub(super) fn apply_changes(&mut self) {
        for (link, change) in self.links[..self.bodies.len()].iter_mut().zip(&self.system.changes) {
            link.velocity = link.velocity + *change;
        }
    }
}
