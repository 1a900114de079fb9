//! Mechanisms with so many loops that their factors would fill up, such as a net.
//!
//! These are iterated, in substeps that each make one sweep over the joints and start from the last one's forces
//! (Catto, "Solver2D", 2024). Their joints stretch under load, and they lose energy.

use super::assembly::Mechanism;
use super::pins::{Pin, interleaved};
use crate::joint::Coordinates;
use crate::math::{Dimension, Twist, Vector};
use crate::tolerance::{MESH_CLOSING, MESH_MEMORY, MESH_SHARING, MESH_SUBSTEPS};

/// What all substeps of a segment share.
#[derive(Clone, Copy)]
struct Terms {
    substep: f64,
    /// For how long forces act in one.
    acting: f64,
    /// The speed at which a gap closes, per unit of its width.
    rate: f64,
    /// The share of its force that a joint keeps for the next.
    memory: f64,
}

impl Terms {
    /// For a joint of this size.
    #[inline(always)]
    fn closing<V: Vector>(&self, gap: V, size: f64) -> V {
        let is_wide = gap.length_squared() > size * size;
        gap * -(if is_wide { self.rate * size / gap.length() } else { self.rate })
    }
}

impl<D: Dimension> Mechanism<D> {
    /// Takes the links from the segment's start over `span`. Meanwhile the system's changes are their whole velocities.
    pub(super) fn relax(&mut self, span: f64) {
        let count = (MESH_SUBSTEPS * span / self.segment.step).round().max(1.0);
        let (substep, moving) = (span / count, self.bodies.len());
        let crowding = (self.system.most_shared as f64 / MESH_SHARING).max(1.0);
        let terms = Terms {
            substep,
            // The contact solver has seen to all forces, and only the gaps are left.
            acting: if self.segment.is_supported { 0.0 } else { substep },
            rate: MESH_CLOSING * MESH_SUBSTEPS / self.segment.step,
            memory: (1.0 - (1.0 - MESH_MEMORY) * crowding * crowding).max(0.0),
        };
        self.load_impulses(terms.acting);
        for done in 1..=count as u32 {
            if done == 1 || D::AXES == 3 || self.pins.is_empty() {
                self.begin_matrix();
            }
            for ((link, mobile), change) in
                self.links.iter().zip(&self.system.mobiles).zip(&mut self.system.changes)
            {
                *change = link.damped(link.velocity, substep) + mobile.response(link.load * terms.acting);
            }
            self.begin_sweeps(terms, substep * f64::from(done - 1));
            self.sweep();
            for (link, velocity) in self.links.iter_mut().zip(&self.system.changes) {
                link.mean = link.mean + (*velocity - link.mean) * (1.0 / f64::from(done));
                link.advance(substep * f64::from(done));
            }
            // The speed of the closing comes out again.
            self.sweep();
            self.links[..moving]
                .iter_mut()
                .zip(&self.system.changes)
                .for_each(|(link, velocity)| link.velocity = *velocity);
        }
        self.system.changes.fill(Twist::default());
        let keeps_forces = self.segment.is_supported;
        if self.pins.is_empty() {
            self.measure(span);
            for (gauge, block) in self.gauges.iter_mut().zip(&self.system.blocks).filter(|_| !keeps_forces) {
                gauge.forces = block.impulses / substep;
            }
            return self.note_reactions();
        }
        // The rows of pins stay as they were at the start, until something needs them.
        for (((pin, tie), gauge), reaction) in
            self.pins.iter().zip(&mut self.ties).zip(&mut self.gauges).zip(&mut self.reactions)
        {
            gauge.forces = if keeps_forces { gauge.forces } else { pin.impulse / substep };
            reaction.force = gauge.forces;
            tie.follow_angle(&self.links, span);
        }
    }

    /// Starts from the last forces: with pins if all joints are such, and else with the system.
    fn load_impulses(&mut self, acting: f64) {
        self.pins.clear();
        let ties =
            self.ties.iter().take_while(|tie| tie.coordinates == Coordinates::Point && self.axes.is_empty());
        self.pins.extend(
            ties.zip(&self.gauges).map(|(tie, gauge)| Pin::new(tie, gauge.size, gauge.forces * acting)),
        );
        if self.pins.len() < self.ties.len() {
            self.pins.clear();
            for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
                block.impulses = gauge.forces * acting;
            }
        }
    }

    /// Measures the joints `elapsed` after the segment's start, aims at closing them, and applies their last impulses.
    fn begin_sweeps(&mut self, terms: Terms, elapsed: f64) {
        if !self.pins.is_empty() {
            return interleaved(
                &mut self.pins,
                #[inline(always)]
                |pin| {
                    let gap = pin.measure(&self.links, &self.system.mobiles);
                    (pin.target, pin.impulse) = (terms.closing(gap, pin.size), pin.impulse * terms.memory);
                    pin.apply(pin.impulse, &self.system.mobiles, &mut self.system.changes);
                },
            );
        }
        if elapsed > 0.0 {
            self.measure(elapsed);
        }
        self.set_terms();
        for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
            (block.rates, block.targets) =
                (D::Vector::ZERO, terms.closing(gauge.values * gauge.locked, gauge.size));
            block.impulses *= terms.memory;
        }
        self.set_substep_laws(terms.acting, terms.substep);
        self.system.warm_start();
    }

    /// The first after that closes gaps, and later ones do not.
    fn sweep(&mut self) {
        if self.pins.is_empty() {
            self.system.solve();
            self.system.blocks.iter_mut().for_each(|block| block.targets = D::Vector::ZERO);
        }
        interleaved(&mut self.pins, |pin| pin.solve(&self.system.mobiles, &mut self.system.changes));
    }
}
