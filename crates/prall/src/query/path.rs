//! Where a body is at any time: a parabola for its centre, and a turn about it.

use super::tumble::tumble;
use crate::math::{Angular, Dimension, Pose, Rotation, Vector};
use crate::shape::Shape;
use crate::tolerance::ROUND_OFF;

/// A parabola, on its own clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Path<D: Dimension> {
    /// The base time, at which position and velocity hold.
    pub time: f64,
    pub position: D::Vector,
    pub velocity: D::Vector,
    pub acceleration: D::Vector,
}

impl<D: Dimension> Path<D> {
    #[inline(always)]
    pub fn position_after(&self, delay: f64) -> D::Vector {
        self.position + (self.velocity + self.acceleration * (0.5 * delay)) * delay
    }

    #[inline(always)]
    pub fn velocity_after(&self, delay: f64) -> D::Vector {
        self.velocity + self.acceleration * delay
    }

    /// The same parabola with another base time.
    #[inline(always)]
    pub fn at(&self, time: f64) -> Self {
        let delay = time - self.time;
        Self { time, position: self.position_after(delay), velocity: self.velocity_after(delay), ..*self }
    }

    /// This path as seen from `other`, based at `time`.
    #[inline(always)]
    pub fn relative_to(&self, other: &Self, time: f64) -> Self {
        let (this, other) = (self.at(time), other.at(time));
        Self {
            time,
            position: this.position - other.position,
            velocity: this.velocity - other.velocity,
            acceleration: this.acceleration - other.acceleration,
        }
    }

    /// The time `delay` after the base time, rounded down: at any speed, the clock's round-off then stops a
    /// body short of a wall and never behind it.
    #[inline(always)]
    pub fn time_after(&self, delay: f64) -> f64 {
        let time = self.time + delay;
        // Without a branch, since it is a coin toss. A time that was rounded up is positive and finite.
        f64::from_bits(time.to_bits() - u64::from(time - self.time > delay))
    }

    /// A delay after which a straight path stays farther than `radius` from the origin. Infinite for any other.
    #[inline]
    pub fn leaves_for_good(&self, radius: f64) -> f64 {
        let (outward, speed) = (self.position.dot(self.velocity), self.velocity.length_squared());
        let distance = self.position.length_squared() * (1.0 - 4.0 * ROUND_OFF);
        let square = outward * outward + speed * (radius * radius - distance);
        let is_known = self.acceleration == D::Vector::ZERO && square > 0.0;
        if is_known { (square.sqrt() - outward) / speed } else { f64::INFINITY }
    }

    /// The highest speed between the base time and `delay` after it.
    pub fn top_speed(&self, delay: f64) -> f64 {
        self.velocity.length_squared().max(self.velocity_after(delay).length_squared()).sqrt()
    }
}

/// The whole motion of a shape along one segment of its path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight<'a, D: Dimension> {
    /// Of the pivot.
    pub path: Path<D>,
    /// At the path's base time.
    pub rotation: D::Rotation,
    /// At the path's base time.
    pub spin: D::Spin,
    /// The point that the shape turns about, in its own frame.
    pub pivot: D::Vector,
    /// The shape whose inertia makes the spin wander, and the segment's length. Without them the spin is steady.
    pub tumbling: Option<(&'a Shape<D>, f64)>,
}

impl<D: Dimension> Flight<'_, D> {
    /// Steady motion about the shape's origin, from time zero.
    pub fn steady(pose: &Pose<D>, velocity: D::Vector, spin: D::Spin) -> Self {
        let path = Path { position: pose.position, velocity, ..Path::default() };
        Self { path, rotation: pose.rotation, spin, pivot: D::Vector::ZERO, tumbling: None }
    }

    #[inline]
    pub fn spins(&self) -> bool {
        self.spin != D::Spin::NONE
    }

    /// Rotation and spin at `delay` after the base time.
    #[inline]
    pub fn turn_after(&self, delay: f64) -> (D::Rotation, D::Spin) {
        match self.tumbling {
            _ if delay == 0.0 || !self.spins() => (self.rotation, self.spin),
            Some((shape, span)) if D::AXES == 3 => tumble(shape, (self.rotation, self.spin), delay, span),
            _ => (D::Rotation::from_turn(self.spin * delay).after(self.rotation), self.spin),
        }
    }

    /// The shape's pose when its pivot is at `position`.
    #[inline]
    pub fn pose_with(&self, position: D::Vector, rotation: D::Rotation) -> Pose<D> {
        let arm = if self.pivot == D::Vector::ZERO { self.pivot } else { rotation.rotate(self.pivot) };
        Pose { position: position - arm, rotation }
    }

    #[inline]
    pub fn pose_at(&self, time: f64) -> Pose<D> {
        let delay = time - self.path.time;
        self.pose_with(self.path.position_after(delay), self.turn_after(delay).0)
    }

    /// Bounds on the speed and on the acceleration that turning gives a point at unit distance.
    ///
    /// Euler's equations change a tumbling spin by at most ω²/√3 per unit of time, and never take it past √2 times
    /// what it was.
    pub fn turn_bounds(&self) -> (f64, f64) {
        let spin = self.spin.magnitude();
        if self.tumbling.is_some() { (1.42 * spin, 3.2 * spin * spin) } else { (spin, spin * spin) }
    }
}
