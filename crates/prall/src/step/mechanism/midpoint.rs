//! One step of the implicit midpoint rule, which takes a mechanism over a segment.
//!
//! The unknown is each link's mean velocity u. The link moves by u·τ, and ends with the velocity 2u − v. The joints
//! push along the mean of their gradients at the two ends, just hard enough to be closed at the far one. That keeps
//! momentum and angular momentum, and very nearly energy. Rotation follows Simo and Wong (1991): the mean is taken
//! in the body's frame, and the angular momentum is balanced in the world's.
//!
//! Newton's matrix has the *geometric stiffness*: a joint under tension resists being turned. Without it, a light
//! chain with a heavy load would need a far shorter step.

use glam::{DMat3, DVec3};

use super::assembly::{Gauge, Mechanism};
use super::law::Law;
use super::link::Link;
use super::system::worse;
use crate::joint::Coordinates;
use crate::math::{Angular, Dimension, Each, Inertia, Rotation, Twist, Vector};
use crate::tolerance::{
    CLOSING, JOINT_ITERATIONS, JOINT_PRECISION, RESTING_JOINT_PRECISION, ROUND_OFF, SEGMENT_ANGLE,
};

/// A linearisation is kept while each iteration shrinks the error to this share.
const CONVERGENCE: f64 = 0.02;

/// Why a segment was too long.
#[derive(Clone, Copy, Debug)]
pub(super) enum Failure {
    /// Something turns at this rate.
    Turns(f64),
    Diverges,
}

impl<D: Dimension> Mechanism<D> {
    /// Takes it over `span` if it falls as one body without turning, as what was just dropped does. Its joints then carry
    /// nothing.
    pub(super) fn coast(&mut self, span: f64) -> bool {
        let (velocity, gain) =
            (self.links[0].velocity.linear, self.links[0].load.linear * (span / self.links[0].mass));
        let is_alike = |link: &Link<D>| {
            link.velocity == Twist { linear: velocity, angular: D::Spin::NONE }
                && (link.load.linear * (span / link.mass) - gain).length() <= ROUND_OFF * gain.length()
                && link.damping == [0.0; 2]
        };
        let is_closed =
            |gauge: &Gauge<D>| (gauge.values * gauge.locked).length() <= JOINT_PRECISION * gauge.size;
        if self.is_anchored()
            || self.segment.is_supported
            || self.traits.is_powered
            || self.ledger.is_closing
            || !self.links.iter().all(is_alike)
            || !self.gauges.iter().all(is_closed)
        {
            return false;
        }
        for link in &mut self.links {
            (link.mean.linear, link.velocity.linear) = (velocity + gain * 0.5, velocity + gain);
            link.advance(span);
        }
        self.gauges.iter_mut().for_each(|gauge| gauge.forces = D::Vector::ZERO);
        self.reactions.fill(Default::default());
        true
    }

    /// Leaves the links at the segment's end, and in the system the impulses of half the segment.
    pub(super) fn integrate(&mut self, span: f64) -> Result<(), Failure> {
        self.links.iter_mut().for_each(|link| link.mean = link.start_velocity);
        if !self.plan_closing(span) {
            return Err(Failure::Diverges);
        }
        self.begin_iterations(span);
        let mut last_error = f64::INFINITY;
        for iteration in 0..JOINT_ITERATIONS {
            self.find_residuals(span);
            // The contact solver has left a linearisation that is nearly right, and motion that may be so too.
            let is_fresh = iteration == 0 && !self.segment.is_linearised;
            let error = if is_fresh { f64::INFINITY } else { self.error(span) };
            if error <= 1.0 {
                return Ok(());
            }
            if error.is_nan() {
                break;
            }
            if is_fresh || error > CONVERGENCE * last_error {
                self.linearise_newton(span);
            }
            last_error = error;
            let system = &mut self.system;
            for ((change, mobile), residual) in
                system.changes.iter_mut().zip(&system.mobiles).zip(&self.wrenches)
            {
                *change = mobile.response(*residual);
            }
            system.solve();
            self.axes
                .iter()
                .filter(|axis| axis.is_brace)
                .for_each(|axis| system.blocks[axis.block].impulses[axis.row] = 0.0);
            for (link, change) in self.links[..self.bodies.len()].iter_mut().zip(&system.changes) {
                link.mean.linear += change.linear;
                link.mean.angular +=
                    link.lock.free_spin(half_turn(link, span).inverse().rotate_spin(change.angular));
            }
            let rate = self.swing_rate(|link| link.travel());
            if rate * span > 1.5 * SEGMENT_ANGLE {
                return Err(Failure::Turns(rate));
            }
        }
        Err(Failure::Diverges)
    }

    /// The share of its size to which a segment closes a joint.
    fn precision(&self) -> f64 {
        if self.segment.is_supported { RESTING_JOINT_PRECISION } else { JOINT_PRECISION }
    }

    fn begin_iterations(&mut self, span: f64) {
        let mut extent: f64 = 0.0;
        for link in &mut self.links {
            link.mean = link.damped(link.start_velocity, 0.5 * span);
            extent = extent.max(link.start_pose.position.abs().max_element());
        }
        let precision = self.precision();
        for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
            block.impulses = gauge.forces * (0.5 * span);
            block.tolerance =
                (precision * gauge.size + 4.0 * ROUND_OFF * (extent + gauge.start_values.length())) / span;
        }
        for (freedom, axis) in self.system.freedoms.iter_mut().zip(&self.axes) {
            let gauge = &self.gauges[axis.block];
            let value = gauge.start_values[axis.row];
            let whole = if self.segment.is_supported {
                Law { push: gauge.forces[axis.row] * span, ..Law::FREE }
            } else {
                axis.forces(value, span, 0.5 * span)
            };
            let closing =
                if value < axis.limits[0] { gauge.closing[axis.row] } else { -gauge.closing[axis.row] };
            freedom.law = Law { range: axis.range_over(value, span, closing.max(0.0)), ..whole.scaled(0.5) };
        }
    }

    /// Moves the links by their mean velocities. Leaves the rows' mean rates in the system, and in `wrenches` the
    /// momentum that each link lacks at the middle.
    fn find_residuals(&mut self, span: f64) {
        for (link, residual) in self.links.iter_mut().zip(&mut self.wrenches) {
            let turn = link.advance(span);
            if link.mass == 0.0 {
                continue;
            }
            let start = link.damped(link.start_velocity, 0.5 * span);
            let end = link.mean * 2.0 - start;
            link.velocity =
                Twist { linear: end.linear, angular: link.lock.free_spin(turn.rotate_spin(end.angular)) };
            let lost = Twist {
                linear: (start.linear - end.linear) * link.mass,
                angular: link.angular_momentum(link.start_pose.rotation, start.angular)
                    - link.angular_momentum(link.pose.rotation, link.velocity.angular),
            };
            *residual = (lost + link.load * span) * 0.5;
        }
        self.measure(span);
        for tie in &self.ties {
            let wrenches =
                tie.start_jacobian.mean(&tie.rows.jacobian).wrenches(self.system.blocks[tie.block].impulses);
            for (place, wrench) in tie.places.into_iter().zip(wrenches) {
                self.wrenches[place] = self.wrenches[place] + wrench;
            }
        }
        self.wrenches[self.bodies.len()..].fill(Twist::default());
        for (block, gauge) in self.system.blocks.iter_mut().zip(&self.gauges) {
            block.rates = (gauge.values - gauge.start_values) / span;
            block.targets = gauge.closing - block.creep * block.impulses;
        }
        for (freedom, _) in self.system.freedoms.iter_mut().zip(&self.axes).filter(|(_, axis)| axis.is_brace)
        {
            freedom.law.push = freedom.law.slope * self.system.blocks[freedom.block].rates[freedom.row];
        }
    }

    /// In tolerances.
    fn error(&mut self, span: f64) -> f64 {
        let precision = self.precision();
        let squares = self.links.iter().zip(&self.wrenches).zip(&self.system.mobiles).map(
            |((link, residual), mobile)| {
                let lack = mobile.response(*residual);
                lack.linear.length_squared() / (link.reach * link.reach) + lack.angular.inner(lack.angular)
            },
        );
        worse(squares.fold(0.0, worse).sqrt() * span / precision, self.system.error())
    }

    fn linearise_newton(&mut self, span: f64) {
        self.segment.is_linearised = false;
        self.links.iter_mut().for_each(|link| link.stiffness = D::Inertia::NONE);
        for tie in self
            .ties
            .iter()
            .filter(|tie| matches!(tie.coordinates, Coordinates::Point | Coordinates::Distance))
        {
            let wrenches = tie.rows.jacobian.wrenches(self.system.blocks[tie.block].impulses * (0.5 * span));
            for (side, wrench) in wrenches.into_iter().enumerate() {
                // A turn y moves the arm r by y × r, which changes the torque of f by r(y·f) − y(r·f).
                let (arm, force) = (tie.rows.arms[side], wrench.linear);
                let [r, f] = [arm, force].each(Vector::to_3d);
                let outer = D::Inertia::from_tensor(DMat3::from_cols(r * -f.x, r * -f.y, r * -f.z));
                let stiffness = &mut self.links[tie.places[side]].stiffness;
                *stiffness = *stiffness + D::Inertia::uniform(arm.dot(force)) + outer;
            }
        }
        for (mobile, link) in self.system.mobiles.iter_mut().zip(&self.links[..self.bodies.len()]) {
            mobile.inverse_mass = link.inverse_mass();
            mobile.inverse_inertia = link.free_inverse(newton_inertia(link, span));
        }
        self.system.begin_matrix(self.softness(), false);
        for (index, tie) in self.ties.iter().enumerate() {
            self.system.set_term(index, &tie.rows.jacobian, &tie.start_jacobian.mean(&tie.rows.jacobian));
        }

        // A line of length l under the tension T resists a shift across it like a spring of stiffness T / l. Here
        // that has no force of its own, and only answers a change.
        for (freedom, axis) in
            self.system.freedoms.iter_mut().zip(&self.axes).filter(|(_, axis)| axis.is_brace)
        {
            let block = &self.system.blocks[axis.block];
            let length = self.gauges[axis.block].values[0] + axis.rest;
            freedom.law.slope = (-block.impulses[0] * 0.5 * span / length.max(CLOSING * axis.size)).max(0.0);
            freedom.law.push = freedom.law.slope * block.rates[axis.row];
        }
    }
}

#[inline]
fn half_turn<D: Dimension>(link: &Link<D>, span: f64) -> D::Rotation {
    if D::AXES == 2 {
        D::Rotation::IDENTITY
    } else {
        D::Rotation::from_turn(link.travel().angular * (0.5 * span))
    }
}

/// The derivative of the angular momentum at the middle, by the turn of the end pose per unit of time.
///
/// Under compression the stiffness is negative, and could make this singular. It is then left out, and Newton's
/// method converges only if the link does not buckle within the segment.
#[inline]
fn newton_inertia<D: Dimension>(link: &Link<D>, span: f64) -> D::Inertia {
    if D::AXES == 2 {
        let [inertia, stiffness] =
            [link.inertia(link.pose.rotation), link.stiffness].each(|it| it.to_tensor().z_axis.z);
        return D::Inertia::uniform(inertia + stiffness.max(-0.5 * inertia));
    }
    let half = half_turn(link, span);
    let middle = link.inertia(half.after(link.start_pose.rotation)).to_tensor();
    let momentum = link.angular_momentum(link.pose.rotation, link.velocity.angular).to_axis() * (0.5 * span);
    let gyroscopic =
        DMat3::from_cols(DVec3::X.cross(momentum), DVec3::Y.cross(momentum), DVec3::Z.cross(momentum));
    let unloaded = DMat3::from_quat(half.to_quaternion()) * middle + gyroscopic;
    let (stiffness, least) = (link.stiffness.to_tensor(), 0.25 * middle.determinant());
    let loaded = unloaded + stiffness;
    let trace = |matrix: DMat3| matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z;
    let is_sound =
        loaded.determinant() > least && trace(loaded) > 0.5 * trace(middle) && trace(loaded.inverse()) > 0.0;
    D::Inertia::from_tensor(if is_sound {
        loaded
    } else {
        middle + DMat3::from_diagonal(DVec3::splat((0.5 * trace(stiffness)).max(0.0)))
    })
}
