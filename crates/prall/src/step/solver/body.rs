//! A body as the solver sees it, alone and in the four pairs of a batch.

use fearless_simd::{Simd, f64x4};

use crate::body::Grip;
use crate::math::wide::{Spins, Vectors, Wide, each_lane};
use crate::math::{Angular, Dimension, Inertia, Vector};

/// A velocity and a spin, or the shift and the turn that they make in some time.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(in crate::step) struct Motion<D: Dimension> {
    pub linear: D::Vector,
    pub angular: D::Spin,
}

impl<D: Dimension> Motion<D> {
    pub const NONE: Self = Self { linear: D::Vector::ZERO, angular: D::Spin::NONE };
}

// What every sweep reads comes first.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(in crate::step) struct SolverBody<D: Dimension> {
    pub velocity: Motion<D>,
    /// Since the step's start.
    pub travel: Motion<D>,
    /// The velocity before this substep.
    pub before: Motion<D>,

    pub pivot: D::Vector,
    pub inverse_mass: f64,
    pub inverse_inertia: D::Inertia,
    pub grip: Grip,
    pub acceleration: D::Vector,
    /// Its length.
    pub pull: f64,
    /// At the step's start.
    pub energy: f64,
}

impl<D: Dimension> SolverBody<D> {
    pub const NONE: Self = Self {
        velocity: Motion::NONE,
        travel: Motion::NONE,
        before: Motion::NONE,
        pivot: D::Vector::ZERO,
        inverse_mass: 0.0,
        inverse_inertia: D::Inertia::NONE,
        grip: Grip { sliding: 0.0, rolling: 0.0, twisting: 0.0 },
        acceleration: D::Vector::ZERO,
        pull: 0.0,
        energy: 0.0,
    };

    #[inline(always)]
    pub(super) fn weight(&self) -> f64 {
        if self.inverse_mass > 0.0 { self.pull / self.inverse_mass } else { 0.0 }
    }

    /// Begins the first substep.
    #[inline(always)]
    pub(super) fn accelerate(&mut self, substep: f64) {
        self.before = self.velocity;
        self.velocity.linear += self.acceleration * substep;
    }

    /// Begins any other. Gravity and a warm start would change the velocity just as the last substep did, so
    /// the contacts need not be asked.
    #[inline(always)]
    pub(super) fn repeat_substep(&mut self) {
        let before = std::mem::replace(&mut self.before, self.velocity);
        self.velocity.linear += self.before.linear - before.linear;
        self.velocity.angular += self.before.angular - before.angular;
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, substep: f64) {
        self.travel.linear += self.velocity.linear * substep;
        self.travel.angular += self.velocity.angular * substep;
    }
}

/// The places of four subjects and of their grounds.
pub(super) type Places = [[u32; 4]; 2];

/// The motions of those.
pub(super) struct Pairs<S: Simd, D: Dimension> {
    pub linear: [Vectors<S, D>; 2],
    pub angular: [Spins<S, D>; 2],
}

impl<S: Simd, D: Dimension> Pairs<S, D> {
    #[inline(always)]
    pub fn gather(
        simd: S,
        bodies: &[SolverBody<D>],
        [a, b]: &Places,
        pick: impl Fn(&SolverBody<D>) -> &Motion<D>,
    ) -> Self {
        let a = each_lane!(lane => pick(&bodies[a[lane] as usize]));
        let b = each_lane!(lane => pick(&bodies[b[lane] as usize]));
        Self {
            linear: [
                Wide::gather(simd, each_lane!(lane => a[lane].linear)),
                Wide::gather(simd, each_lane!(lane => b[lane].linear)),
            ],
            angular: [
                Wide::gather(simd, each_lane!(lane => a[lane].angular)),
                Wide::gather(simd, each_lane!(lane => b[lane].angular)),
            ],
        }
    }

    /// Makes these the bodies' velocities.
    #[inline(always)]
    pub fn scatter(&self, bodies: &mut [SolverBody<D>], places: &Places) {
        for (side, places) in places.iter().enumerate() {
            each_lane!(lane => {
                let velocity = &mut bodies[places[lane] as usize].velocity;
                self.linear[side].write_lane(lane, &mut velocity.linear);
                self.angular[side].write_lane(lane, &mut velocity.angular);
            });
        }
    }

    /// Of the ground's pivot against the subject's.
    #[inline(always)]
    pub fn relative(&self) -> Vectors<S, D> {
        self.linear[1] - self.linear[0]
    }

    #[inline(always)]
    pub fn shove(&mut self, impulse: Vectors<S, D>, inverse_masses: [f64x4<S>; 2]) {
        self.linear[0] -= impulse * inverse_masses[0];
        self.linear[1] += impulse * inverse_masses[1];
    }
}
