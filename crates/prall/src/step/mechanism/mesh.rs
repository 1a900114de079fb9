//! Mechanisms with so many loops that their factors would fill up, such as a net.
//!
//! These are iterated, in substeps that each make one sweep over the joints and start from the last one's forces
//! (Catto, "Solver2D", 2024). Their joints stretch under load, and they lose energy.

use super::assembly::Mechanism;
use crate::math::{Dimension, Twist, Vector};
use crate::tolerance::{MESH_CLOSING, MESH_MEMORY, MESH_SHARING, MESH_SUBSTEPS};

impl<D: Dimension> Mechanism<D> {
    /// Takes the links from the segment's start over `span`.
    pub(super) fn relax(&mut self, span: f64) {
        let count = (MESH_SUBSTEPS * span / self.segment.step).round().max(1.0);
        let (substep, moving) = (span / count, self.bodies.len());
        let rate = MESH_CLOSING * MESH_SUBSTEPS / self.segment.step;
        let crowding = (self.system.most_shared as f64 / MESH_SHARING).max(1.0);
        let memory = (1.0 - (1.0 - MESH_MEMORY) * crowding * crowding).max(0.0);
        // The contact solver has seen to all forces, and only the gaps are left.
        let acting = if self.segment.is_supported { 0.0 } else { substep };
        for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
            block.impulses = gauge.forces * acting;
        }
        for done in 1..=count as u32 {
            // One pass measures each tie and makes its term, since a large net does not fit in the cache.
            self.begin_matrix();
            for (index, tie) in self.ties.iter_mut().enumerate() {
                if done > 1 {
                    tie.measure(&self.links, substep * f64::from(done - 1));
                    tie.show(&mut self.gauges);
                }
                self.system.set_term(index, &tie.rows.jacobian, &tie.rows.jacobian);
            }
            for ((link, mobile), change) in
                self.links.iter().zip(&self.system.mobiles).zip(&mut self.system.changes)
            {
                *change = link.damped(link.velocity, substep) + mobile.response(link.load * acting);
            }
            for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
                let gap = gauge.values * gauge.locked;
                block.rates = D::Vector::ZERO;
                let is_wide = gap.length_squared() > gauge.size * gauge.size;
                block.targets = gap * -(if is_wide { rate * gauge.size / gap.length() } else { rate });
                block.impulses *= memory;
            }
            self.set_substep_laws(acting, substep);
            self.system.warm_start();
            self.system.solve();
            for (link, velocity) in self.links.iter_mut().zip(&self.system.changes) {
                link.mean = link.mean + (*velocity - link.mean) * (1.0 / f64::from(done));
                link.advance(substep * f64::from(done));
            }
            // The speed of the closing comes out again.
            self.system.blocks.iter_mut().for_each(|block| block.targets = D::Vector::ZERO);
            self.system.solve();
            self.links[..moving]
                .iter_mut()
                .zip(&self.system.changes)
                .for_each(|(link, velocity)| link.velocity = *velocity);
        }
        self.measure(span);
        self.system.changes.fill(Twist::default());
        if !self.segment.is_supported {
            self.gauges
                .iter_mut()
                .zip(&self.system.blocks)
                .for_each(|(gauge, block)| gauge.forces = block.impulses / substep);
        }
        self.note_reactions();
    }
}
