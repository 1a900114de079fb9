//! Following the turn of a mechanism's rows through the contact solver's substeps.

use super::assembly::Mechanism;
use super::link::Tie;
use super::substeps::Solved;
use crate::joint::Coordinates;
use crate::math::{Dimension, Inertia, Twist, Vector};
use crate::tolerance::{CHORD_MENDINGS, MENDING_SOFTNESS, RESTING_JOINT_PRECISION};

impl<D: Dimension> Mechanism<D> {
    /// The system has the impulses of the warm start.
    pub(super) fn begin_curve(&mut self) {
        let (step, count) = (self.segment.step, f64::from(self.segment.substeps.count));
        // The integrator leaves the gap creep × force × step² / 2, and a substep the gap creep × force × its length².
        for (gauge, block) in self.gauges.iter_mut().zip(&self.system.blocks) {
            let stretch = block.creep * gauge.forces * (-0.5 * step * step);
            gauge.closing = (gauge.values - stretch) * gauge.locked;
        }
        self.set_creep(0.5 * count * count);
        self.wrenches.fill(Twist::default());
        self.tune_dampers();
    }

    /// Gives the system the rates that close the joints in this substep, and what the solver has missed in repeating the
    /// impulses of the last: that their rows have turned.
    pub(super) fn aim_along_curve(&mut self) {
        let (substeps, system) = (self.segment.substeps, &mut self.system);
        for (block, gauge) in system.blocks.iter_mut().zip(&self.gauges) {
            let gap = gauge.values * gauge.locked - gauge.closing * substeps.left();
            block.targets = -gap / substeps.length - block.creep * block.impulses;
        }
        for tie in self.ties.iter().filter(|tie| tie.factor.is_none()) {
            let moving = |place: usize| place < self.bodies.len();
            let motion =
                |place| if moving(place) { self.links[place].given } else { self.links[place].velocity };
            system.blocks[tie.block].rates += curvature(tie, motion) * (0.5 * substeps.length);
        }
        for ((change, mobile), missed) in system.changes.iter_mut().zip(&system.mobiles).zip(&self.wrenches) {
            *change = mobile.response(*missed);
        }
        // A line of length l under the tension T is a spring of stiffness T / l across itself. It gets a damper as
        // a link does, from half of the limit on.
        for (freedom, axis) in system.freedoms.iter_mut().zip(&self.axes).filter(|(_, axis)| axis.is_brace) {
            let (block, length) = (&system.blocks[axis.block], self.gauges[axis.block].values[0] + axis.rest);
            let excess = -block.impulses[0] * substeps.length / length - 1.0 / block.mobility[axis.row];
            freedom.law.slope = if excess.is_finite() { excess.max(0.0) } else { 0.0 };
        }
    }

    /// Measures the rows where a substep has taken the links, and sets the system up there.
    pub(super) fn follow_curve(&mut self, solved: &mut Solved<D>) {
        self.wrenches.fill(Twist::default());
        self.add_wrenches(-1.0);
        self.move_along_chords(solved);
        self.add_wrenches(1.0);
        for (gauge, block) in self.gauges.iter_mut().zip(&self.system.blocks) {
            gauge.stretch = block.creep * block.impulses * -self.segment.substeps.length;
        }
        self.tune_dampers();
    }

    /// Bends the chords until the joints are closed at their ends.
    pub(super) fn end_curve(&mut self, solved: &mut Solved<D>) {
        for _ in 0..CHORD_MENDINGS {
            self.gauges
                .iter_mut()
                .for_each(|gauge| gauge.closing = (gauge.stretch - gauge.values) * gauge.locked);
            for axis in &self.axes {
                let gauge = &mut self.gauges[axis.block];
                let value = gauge.values[axis.row];
                gauge.closing[axis.row] = value.clamp(axis.limits[0], axis.limits[1]) - value;
            }
            if self.gauges.iter().all(|gauge| gauge.closing.length() <= RESTING_JOINT_PRECISION * gauge.size)
            {
                break;
            }
            // A taut loop would answer the least gap with a wide swing.
            if self.has_loops {
                self.system.begin_matrix(MENDING_SOFTNESS, true);
            }
            for (&index, &change) in
                self.bodies.iter().zip(self.system.mend(|block| self.gauges[block].closing))
            {
                let body = solved.body(index);
                body.travel = body.travel + change;
            }
            self.move_along_chords(solved);
        }
        for axis in self.axes.iter().filter(|axis| axis.is_brace) {
            let gauge = &mut self.gauges[axis.block];
            (gauge.forces[axis.row], gauge.impulses[axis.row]) = (0.0, 0.0);
        }
        self.set_creep(1.0);
    }

    fn move_along_chords(&mut self, solved: &mut Solved<D>) {
        let (elapsed, frame) = (self.segment.substeps.elapsed(), solved.frame());
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            link.mean = solved.body(index).travel * (1.0 / elapsed) + frame;
        }
        self.links.iter_mut().for_each(|link| _ = link.advance(elapsed));
        self.measure(elapsed);
    }

    /// Adds a multiple of what the system's impulses do along the present rows.
    fn add_wrenches(&mut self, factor: f64) {
        for tie in &self.ties {
            let wrenches = tie.rows.jacobian.wrenches(self.system.blocks[tie.block].impulses * factor);
            for (place, wrench) in tie.places.into_iter().zip(wrenches) {
                self.wrenches[place] = self.wrenches[place] + wrench;
            }
        }
    }

    /// Makes the matrix of the present rows, with the dampers that their impulses call for. The links keep the inertia
    /// that they had at the step's start, as they do for the contacts.
    fn tune_dampers(&mut self) {
        for tie in self.ties.iter().filter(|tie| tie.coordinates != Coordinates::Turn) {
            let pull = self.system.blocks[tie.block].impulses.length() * self.segment.substeps.length;
            for (place, arm) in tie.places.into_iter().zip(tie.arms) {
                self.links[place].damper.add(pull, arm);
            }
        }
        for (link, mobile) in self.links[..self.bodies.len()].iter_mut().zip(&mut self.system.mobiles) {
            if link.damper.tune() {
                let inertia =
                    link.inertia(link.start_pose.rotation) + D::Inertia::uniform(link.damper.strength);
                mobile.inverse_inertia = link.free_inverse(inertia);
            }
        }
        self.system.begin_matrix(self.softness(), true);
        self.set_terms();
    }
}

/// How fast the rates of a tie's rows change while its links keep their motion.
#[inline]
fn curvature<D: Dimension>(tie: &Tie<D>, motion: impl Fn(usize) -> Twist<D>) -> D::Vector {
    let [a, b] = [0, 1].map(|side| centripetal::<D>(motion(tie.places[side]).angular, tie.rows.arms[side]));
    match tie.coordinates {
        Coordinates::Point => a - b,
        Coordinates::Distance => {
            let mut across = tie.rates(motion);
            across[0] = 0.0;
            // A line that is shorter than its joint's length is slack, or a spring.
            let length = tie.offset + tie.rows.values[0].max(0.0);
            let swing = if length > 0.0 { across.length_squared() / length } else { 0.0 };
            D::Vector::unit(0) * (tie.rows.jacobian.linear[0].dot(a - b) + swing)
        }
        Coordinates::Rail | Coordinates::Turn => D::Vector::ZERO,
    }
}

/// The acceleration of the point at `arm` on a body with this steady spin.
#[inline(always)]
pub(super) fn centripetal<D: Dimension>(spin: D::Spin, arm: D::Vector) -> D::Vector {
    D::swing(spin, D::swing(spin, arm))
}
