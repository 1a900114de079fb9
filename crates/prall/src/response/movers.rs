//! The two bodies of an impact, and what an impulse between them does: to free bodies, and to bodies with joints.

use super::Rigid;
use crate::math::{Angular, Dimension, Each, Twist, Vector};

/// `arms` go from each body's centre of mass to one point. The second body gets an impulse, and the first its opposite.
pub(crate) trait Movers<D: Dimension>: Copy {
    fn bodies(&self) -> &[Rigid<D>; 2];
    fn bodies_mut(&mut self) -> &mut [Rigid<D>; 2];
    fn apply(&mut self, impulse: D::Vector, arms: [D::Vector; 2]);
    /// The speed apart that a unit impulse along `direction` gives the point.
    fn inverse_effective_mass(&self, arms: [D::Vector; 2], direction: D::Vector) -> f64;
    /// Twice the kinetic energy that an impulse would give the two at rest, with its moments about their centres.
    fn response(&self, impulse: D::Vector, moments: [D::Spin; 2]) -> f64;

    fn at_rest(mut self) -> Self {
        self.bodies_mut()
            .iter_mut()
            .for_each(|body| (body.velocity, body.spin) = (D::Vector::ZERO, D::Spin::NONE));
        self
    }
}

impl<D: Dimension> Movers<D> for [Rigid<D>; 2] {
    #[inline(always)]
    fn bodies(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn bodies_mut(&mut self) -> &mut Self {
        self
    }

    #[inline(always)]
    fn apply(&mut self, impulse: D::Vector, arms: [D::Vector; 2]) {
        self[0].push(-impulse, arms[0]);
        self[1].push(impulse, arms[1]);
    }

    #[inline(always)]
    fn inverse_effective_mass(&self, arms: [D::Vector; 2], direction: D::Vector) -> f64 {
        self[0].inverse_effective_mass(arms[0], direction)
            + self[1].inverse_effective_mass(arms[1], direction)
    }

    #[inline(always)]
    fn response(&self, impulse: D::Vector, moments: [D::Spin; 2]) -> f64 {
        self[0].response(impulse, moments[0]) + self[1].response(impulse, moments[1])
    }
}

/// Two bodies whose joints take part. Their answer is linear, so it is known by that to a few unit impulses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Articulated<D: Dimension> {
    bodies: [Rigid<D>; 2],
    /// What the motion of each gains by an impulse at the first one's centre, and by an angular one, along each axis.
    pushed: [[Twist<D>; 2]; 3],
    turned: [[Twist<D>; 2]; 3],
}

impl<D: Dimension> Articulated<D> {
    /// The axes that a body can turn about.
    const TURNS: std::ops::Range<usize> = if D::AXES == 2 { 2..3 } else { 0..3 };

    /// `answer` gives those gains for an impulse and its moment about the first body's centre.
    pub fn new(bodies: [Rigid<D>; 2], mut answer: impl FnMut(Twist<D>) -> [Twist<D>; 2]) -> Self {
        let mut coupled = Self { bodies, pushed: Default::default(), turned: Default::default() };
        for axis in 0..D::AXES {
            coupled.pushed[axis] = answer(Twist { linear: D::Vector::unit(axis), angular: D::Spin::NONE });
        }
        for axis in Self::TURNS {
            coupled.turned[axis] =
                answer(Twist { linear: D::Vector::ZERO, angular: D::Spin::from_axis(Vector::unit(axis)) });
        }
        coupled
    }

    #[inline]
    fn changes(&self, impulse: D::Vector, moment: D::Spin) -> [Twist<D>; 2] {
        let moment = moment.to_axis();
        [0, 1].each(|side| {
            let pushed = (0..D::AXES)
                .fold(Twist::default(), |sum, axis| sum + self.pushed[axis][side] * impulse[axis]);
            Self::TURNS.fold(pushed, |sum, axis| sum + self.turned[axis][side] * moment[axis])
        })
    }
}

impl<D: Dimension> Movers<D> for Articulated<D> {
    fn bodies(&self) -> &[Rigid<D>; 2] {
        &self.bodies
    }

    fn bodies_mut(&mut self) -> &mut [Rigid<D>; 2] {
        &mut self.bodies
    }

    fn apply(&mut self, impulse: D::Vector, arms: [D::Vector; 2]) {
        let changes = self.changes(impulse, D::cross(arms[0], impulse));
        for (body, change) in self.bodies.iter_mut().zip(changes) {
            body.velocity += change.linear;
            body.spin += change.angular;
        }
    }

    fn inverse_effective_mass(&self, arms: [D::Vector; 2], direction: D::Vector) -> f64 {
        self.response(direction, arms.each(|arm| D::cross(arm, direction)))
    }

    fn response(&self, impulse: D::Vector, moments: [D::Spin; 2]) -> f64 {
        let [a, b] = self.changes(impulse, moments[0]);
        (b.linear - a.linear).dot(impulse) + b.angular.inner(moments[1]) - a.angular.inner(moments[0])
    }
}
