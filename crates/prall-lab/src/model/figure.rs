//! A shape as lines and triangles, made once. Pictures are in space; a flat scene lies in z = 0.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use prall::glam::{DAffine3, DVec3};
use prall::{BoundingSphere, Dimension, Geometry, Obb, Pose, Shape, Vector, query};

/// Faces that meet at more than 30° show their edge. A 16-sided cylinder then looks round.
const CREASE_COSINE: f64 = 0.866;

pub struct Figure<D: Dimension> {
    pub shape: Shape<D>,
    /// The radius, if it is a ball. A ball has neither lines nor triangles.
    pub ball: Option<f64>,
    /// The boundary in 2D; creases and free edges in 3D.
    pub lines: Vec<[DVec3; 2]>,
    pub triangles: Vec<[DVec3; 3]>,
    /// Terrain is never cut away.
    pub is_terrain: bool,
    /// Whether it holds a plane, which is seen from its free side only.
    pub is_endless: bool,
    sphere: OnceCell<Option<BoundingSphere<D>>>,
    oriented: OnceCell<Option<Obb<D>>>,
}

impl<D: Dimension> Figure<D> {
    pub fn new(shape: &Shape<D>, plane_reach: f64) -> Self {
        let ball = if let Geometry::Ball { radius } = *shape.geometry() { Some(radius) } else { None };
        let (mut lines, mut triangles) = (Vec::new(), Vec::new());
        if ball.is_none() {
            triangles =
                shape.triangles(plane_reach).into_iter().map(|face| face.map(Vector::to_3d)).collect();
            lines = if D::AXES == 2 || triangles.is_empty() {
                shape.outline(plane_reach).into_iter().map(|line| line.map(Vector::to_3d)).collect()
            } else {
                creases(&triangles)
            };
        }
        Self {
            shape: shape.clone(),
            ball,
            lines,
            triangles,
            is_terrain: is_terrain(shape),
            is_endless: !shape.bounds(&Pose::IDENTITY).half_extents().to_3d().is_finite(),
            sphere: OnceCell::new(),
            oriented: OnceCell::new(),
        }
    }

    /// A place for a label. In 2D it is inside the shape, also a concave one.
    pub fn middle(&self) -> DVec3 {
        let centre = self.shape.bounds(&Pose::IDENTITY).centre();
        let is_outside =
            D::AXES == 2 && matches!(query::contains(&self.shape, &Pose::IDENTITY, centre), Ok(false));
        let area = |&&[a, b, c]: &&[DVec3; 3]| (b - a).cross(c - a).length();
        let largest = self.triangles.iter().filter(|_| is_outside).max_by(|a, b| area(a).total_cmp(&area(b)));
        largest.map_or(centre.to_3d(), |[a, b, c]| (a + b + c) / 3.0)
    }

    /// A plane has none.
    pub fn sphere(&self) -> Option<BoundingSphere<D>> {
        *self.sphere.get_or_init(|| BoundingSphere::from_shape(&self.shape).ok())
    }

    /// A plane has none.
    pub fn oriented_box(&self) -> Option<Obb<D>> {
        *self.oriented.get_or_init(|| Obb::from_shape(&self.shape).ok())
    }
}

/// A pose of either dimension as a map in space.
pub fn placement<D: Dimension>(pose: &Pose<D>) -> DAffine3 {
    let [x, y] = [0, 1].map(|axis| pose.transform_vector(D::Vector::unit(axis)).to_3d());
    DAffine3::from_cols(x, y, x.cross(y), pose.position.to_3d())
}

fn is_terrain<D: Dimension>(shape: &Shape<D>) -> bool {
    match &*shape.geometry() {
        Geometry::Scaled { shape, .. } => is_terrain(shape),
        geometry => matches!(geometry, Geometry::Heightfield { .. }),
    }
}

fn creases(triangles: &[[DVec3; 3]]) -> Vec<[DVec3; 2]> {
    let mut edges = BTreeMap::new();
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for ends in [[a, b], [b, c], [c, a]] {
            // Adding zero makes -0 and 0 one key.
            let mut key = ends.map(|end| (end + DVec3::ZERO).to_array().map(f64::to_bits));
            key.sort_unstable();
            edges
                .entry(key)
                .and_modify(|(_, first, shows): &mut (_, DVec3, _)| {
                    *shows = first.dot(normal).abs() < CREASE_COSINE
                })
                .or_insert((ends, normal, true));
        }
    }
    edges.into_values().filter(|&(.., shows)| shows).map(|(ends, ..)| ends).collect()
}
