//! What becomes of a motion among the surfaces that it has run into.
//!
//! The result is always made from the original wish, never from an earlier deflection. That is why nothing
//! bounces between the sides of a corner.

use smallvec::SmallVec;

use super::planes::{Plane, nearest_allowed};
use crate::math::{Dimension, Vector};
use crate::tolerance::{ROUND_OFF, STRAIGHT};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Footing {
    /// Within the slope limit.
    Ground,
    /// Steeper, but the edge of a low stair: it bears weight, and is climbed as a step.
    Edge,
    /// A wall, a ceiling or a steep slope.
    None,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Barrier<D: Dimension> {
    pub normal: D::Vector,
    pub footing: Footing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Compass<D: Dimension> {
    /// Of unit length, or zero for a character that floats.
    pub up: D::Vector,
}

type Planes<V> = SmallVec<[Plane<V>; 8]>;

impl<D: Dimension> Compass<D> {
    /// The vector without its height.
    pub fn level(&self, vector: D::Vector) -> D::Vector {
        vector - self.up * vector.dot(self.up)
    }

    /// The vector's height, or zero if that is round-off.
    pub fn rise(&self, vector: D::Vector) -> f64 {
        Some(vector.dot(self.up)).filter(|rise| rise.abs() > ROUND_OFF * vector.length()).unwrap_or(0.0)
    }

    pub fn steer(&self, wish: D::Vector, barriers: &[Barrier<D>]) -> D::Vector {
        let jumps = self.rise(wish) > 0.0;
        let bears = |barrier: &&Barrier<D>| {
            barrier.footing == Footing::Ground || (barrier.footing == Footing::Edge && !jumps)
        };
        let flight = self.fly(wish, barriers.iter().filter(|barrier| !bears(barrier)));
        let noise = 4.0 * ROUND_OFF * wish.length();
        if barriers.iter().filter(bears).all(|floor| floor.normal.dot(flight) >= -noise) {
            return flight;
        }
        let loss = |motion: &D::Vector| self.level(*motion - wish).length_squared();
        let walks = barriers.iter().filter(bears).map(|floor| self.walk(wish, floor, barriers));
        walks.min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(flight)
    }

    /// Off the ground, a character rises no more than it wished to, and leaning on a slope does not slow its fall.
    fn fly<'a>(&self, wish: D::Vector, walls: impl Iterator<Item = &'a Barrier<D>>) -> D::Vector {
        let (rise, mut planes) =
            (self.rise(wish), walls.map(|wall| Plane::through_origin(wall.normal)).collect::<Planes<_>>());
        let slopes = planes.iter().filter(|plane| plane.normal.dot(self.up) > STRAIGHT).filter_map(|plane| {
            let across = self.level(plane.normal);
            let offset = -rise.max(0.0) * plane.normal.dot(self.up) / across.length();
            Some(Plane { normal: across.try_normalize()?, offset })
        });
        let run = project(self.level(wish), &slopes.collect::<Planes<_>>());
        if self.up != D::Vector::ZERO {
            planes.push(Plane { normal: -self.up, offset: -rise.max(0.0) });
        }
        project(run + self.up * rise, &planes)
    }

    /// On a floor the height follows from the way across the map, so each other barrier is a line on that map.
    fn walk(&self, wish: D::Vector, floor: &Barrier<D>, barriers: &[Barrier<D>]) -> D::Vector {
        let gradient = -self.level(floor.normal) / floor.normal.dot(self.up);
        let lines =
            barriers.iter().map(|other| self.level(other.normal) + gradient * other.normal.dot(self.up));
        let lines = lines.chain((floor.footing == Footing::Edge).then_some(-gradient));
        let least = 16.0 * ROUND_OFF * (1.0 + gradient.length());
        let lines = lines
            .filter(|line| line.length() > least)
            .map(|line| Plane::through_origin(line / line.length()));
        let run = project(self.level(wish), &lines.collect::<Planes<_>>());
        run + self.up * gradient.dot(run)
    }
}

/// All these planes allow standing still, so only round-off can leave no answer.
fn project<V: Vector>(motion: V, planes: &[Plane<V>]) -> V {
    nearest_allowed(motion, planes, 0.0).unwrap_or(V::ZERO)
}
