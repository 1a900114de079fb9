//! What the lab keeps of each shape: its lines and triangles, and its bounding volumes.

use std::cell::OnceCell;

use prall::glam::DVec3;
use prall::{BoundingSphere, Dimension, Geometry, Obb, Pose, Shape, Vector, query};
use prall_scene::drawing;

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
        let drawn = drawing::Figure::new(shape, plane_reach);
        Self {
            shape: shape.clone(),
            ball: drawn.ball,
            lines: drawn.lines().collect(),
            triangles: drawn.triangles,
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

fn is_terrain<D: Dimension>(shape: &Shape<D>) -> bool {
    match &*shape.geometry() {
        Geometry::Scaled { shape, .. } => is_terrain(shape),
        geometry => matches!(geometry, Geometry::Heightfield { .. }),
    }
}
