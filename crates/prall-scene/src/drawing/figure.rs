//! A shape, prepared for drawing.

use std::collections::BTreeMap;

use prall::glam::{DAffine3, DVec3};
use prall::{Dimension, Geometry, Pose, Shape, Vector};

use super::edges::{self, Edge, extent};

/// A simplified surface has its vertices snapped to a grid of this many cells across.
const CELLS: f64 = 120.0;

/// A shape as triangles and lines, in its own frame.
#[derive(Default)]
pub struct Figure {
    /// The radius, if it is a ball. A ball has neither triangles nor edges.
    pub ball: Option<f64>,
    /// The area in 2D, and the surface in 3D.
    pub triangles: Vec<[DVec3; 3]>,
    /// The boundary in 2D, and every edge of the surface in 3D.
    pub edges: Vec<Edge>,
}

impl Figure {
    /// A plane is drawn out to `plane_reach`.
    pub fn new<D: Dimension>(shape: &Shape<D>, plane_reach: f64) -> Self {
        Self::simplified_above(usize::MAX, shape, plane_reach)
    }

    /// As [`new`](Self::new), but a surface of more than `most_triangles` loses its finest detail.
    pub fn simplified_above<D: Dimension>(most_triangles: usize, shape: &Shape<D>, plane_reach: f64) -> Self {
        if let Geometry::Ball { radius } = *shape.geometry() {
            return Self { ball: Some(radius), ..Self::default() };
        }
        let mut triangles: Vec<_> =
            shape.triangles(plane_reach).into_iter().map(|corners| corners.map(Vector::to_3d)).collect();
        if D::AXES == 3 && triangles.len() > most_triangles {
            simplify(&mut triangles);
        }
        let edges = if D::AXES == 2 || triangles.is_empty() {
            let outline = shape.outline(plane_reach).into_iter().map(|ends| ends.map(Vector::to_3d));
            edges::without_seams(outline, &triangles).into_iter().map(Edge::line).collect()
        } else {
            edges::of_surface(&triangles)
        };
        Self { ball: None, triangles, edges }
    }

    /// The lines that show from every side: boundaries and creases.
    pub fn lines(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.edges.iter().filter(|edge| edge.is_sharp).map(|edge| edge.ends)
    }
}

/// A pose of either dimension as a map in space.
pub fn placement<D: Dimension>(pose: &Pose<D>) -> DAffine3 {
    let axis =
        |axis| if axis < D::AXES { pose.transform_vector(D::Vector::unit(axis)).to_3d() } else { DVec3::Z };
    DAffine3::from_cols(axis(0), axis(1), axis(2), pose.position.to_3d())
}

/// Moves every vertex to the first one in its cell, and drops the triangles that collapse.
fn simplify(triangles: &mut Vec<[DVec3; 3]>) {
    let (min, size) = extent(triangles);
    let mut firsts = BTreeMap::new();
    for corner in triangles.as_flattened_mut() {
        let cell = ((*corner - min) * (CELLS / size)).to_array().map(|at| at as u8);
        *corner = *firsts.entry(cell).or_insert(*corner);
    }
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
}
