//! The bent way of a kinematic body to its goal.

use serde::{Deserialize, Serialize};

use crate::math::{Dimension, Vector};
use crate::reuse::clone_by_field;

#[derive(Debug, Default)]
pub(crate) struct Route<D: Dimension> {
    /// The points to pass before the goal, during the coming step.
    pub bends: Vec<D::Vector>,
    /// During that step, the end time and the velocity of each straight piece.
    legs: Vec<(f64, D::Vector)>,
    pub arrival: Option<Arrival<D>>,
}

/// The mean motion of the step that brought a body to its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Arrival<D: Dimension> {
    /// The end of that step.
    pub time: f64,
    pub velocity: D::Vector,
    pub spin: D::Spin,
}

clone_by_field!(Route<D> { bends, legs, arrival });

impl<D: Dimension> Route<D> {
    /// Times the pieces so that the speed is steady.
    pub fn schedule(&mut self, [from, goal]: [D::Vector; 2], start: f64, dt: f64) {
        let points = std::iter::once(from).chain(self.bends.iter().copied()).chain([goal]);
        let pieces = points.clone().zip(points.skip(1)).map(|(from, to)| to - from);
        let speed = pieces.clone().map(Vector::length).sum::<f64>() / dt;
        let mut time = start;
        self.legs.clear();
        for piece in pieces.filter(|piece| !self.bends.is_empty() && piece.length() > 0.0) {
            time += piece.length() / speed;
            self.legs.push((time, piece * (speed / piece.length())));
        }
        if let Some(last) = self.legs.last_mut() {
            last.0 = f64::INFINITY;
        }
    }

    /// The piece that is under way at `time`, if the way is bent.
    pub fn leg_at(&self, time: f64) -> Option<(f64, D::Vector)> {
        self.legs.get(self.legs.partition_point(|leg| leg.0 <= time)).copied()
    }

    pub fn clear(&mut self) {
        self.bends.clear();
        self.legs.clear();
    }
}
