//! A shape's figures, with what it takes to paint them from back to front.

use prall::glam::DAffine3;
use prall::{Dimension, Geometry, Pose, Shape, Vector};
use prall_scene::drawing::{Figure, placement};

/// A surface with more triangles is simplified.
const MOST_TRIANGLES: usize = 60_000;

pub enum Model {
    /// In 3D, one that is not solid is drawn like glass, so that what happens inside it shows.
    Single { figure: Figure, is_solid: bool, is_convex: bool, reach: f64 },
    /// The parts of a compound in 3D, which hide each other.
    Group(Vec<(DAffine3, Model)>),
}

impl Model {
    /// A plane is drawn out to `plane_reach`.
    pub fn new<D: Dimension>(shape: &Shape<D>, plane_reach: f64) -> Self {
        let geometry = shape.geometry();
        if let (Geometry::Compound { parts }, 3) = (&*geometry, D::AXES) {
            let part = |(pose, shape): &(Pose<D>, _)| {
                (placement(pose), Self::new(shape, plane_reach + pose.position.length()))
            };
            return Self::Group(parts.iter().map(part).collect());
        }
        let figure = Figure::simplified_above(MOST_TRIANGLES, shape, plane_reach);
        let corners = figure.triangles.as_flattened().iter();
        let reach = corners.map(|corner| corner.length()).fold(figure.ball.unwrap_or(0.0), f64::max);
        let is_convex = !matches!(*geometry, Geometry::Scaled { .. });
        Self::Single { figure, is_solid: shape.volume() > 0.0, is_convex, reach }
    }

    /// How far behind its origin a part of it may be.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Single { reach, .. } => *reach,
            Self::Group(parts) => parts
                .iter()
                .map(|(place, part)| place.translation.length() + part.reach())
                .fold(0.0, f64::max),
        }
    }
}
