//! A rigid body as impulses see it.

use crate::math::{Angular, Dimension, Inertia, Twist, Vector};

/// Velocity and spin, and how impulses change them. Both inverses are zero for what nothing can push.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rigid<D: Dimension> {
    pub velocity: D::Vector,
    pub spin: D::Spin,
    pub inverse_mass: f64,
    /// 1 on each axis along which it does not move, and else 0.
    pub locked: D::Vector,
    /// In world axes.
    pub inverse_inertia: D::Inertia,
}

impl<D: Dimension> Rigid<D> {
    /// Of the point at `arm` from the centre of mass.
    #[inline(always)]
    pub fn velocity_at(&self, arm: D::Vector) -> D::Vector {
        self.velocity + D::swing(self.spin, arm)
    }

    /// The part of a vector along which it can move.
    #[inline(always)]
    pub fn free(&self, vector: D::Vector) -> D::Vector {
        vector - vector * self.locked
    }

    #[inline(always)]
    pub fn push(&mut self, impulse: D::Vector, arm: D::Vector) {
        self.velocity += self.free(impulse) * self.inverse_mass;
        self.twist(D::cross(arm, impulse));
    }

    #[inline(always)]
    pub fn twist(&mut self, angular_impulse: D::Spin) {
        self.spin += self.inverse_inertia.times(angular_impulse);
    }

    /// What an impulse and an angular impulse would add to its motion.
    pub fn change(&self, impulse: Twist<D>) -> Twist<D> {
        Twist {
            linear: self.free(impulse.linear) * self.inverse_mass,
            angular: self.inverse_inertia.times(impulse.angular),
        }
    }

    /// The speed along `direction` that a unit impulse along it gives the point at `arm`.
    #[inline(always)]
    pub fn inverse_effective_mass(&self, arm: D::Vector, direction: D::Vector) -> f64 {
        let lever = D::cross(arm, direction);
        self.inverse_mass * (1.0 - direction.dot(direction * self.locked)).max(0.0)
            + lever.inner(self.inverse_inertia.times(lever))
    }

    /// Twice the kinetic energy that an impulse and an angular impulse would give the body at rest.
    #[inline]
    pub fn response(&self, impulse: D::Vector, angular_impulse: D::Spin) -> f64 {
        self.inverse_mass * impulse.dot(self.free(impulse))
            + angular_impulse.inner(self.inverse_inertia.times(angular_impulse))
    }
}
