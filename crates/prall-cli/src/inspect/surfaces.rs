//! The meshes and contours in a shape, as they are stored, in world coordinates.

use prall::glam::{DAffine3, DVec2, DVec3};
use prall::{Dimension, Geometry, Shape, Vector};
use prall_scene::drawing::placement;

#[derive(Default)]
pub struct Surfaces {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Each with whether it is closed.
    pub contours: Vec<(Vec<DVec2>, bool)>,
    /// The sides of everything else in 2D, on which a contour may end.
    pub sides: Vec<[DVec2; 2]>,
    pub has_other_shapes: bool,
}

impl Surfaces {
    /// `plane_reach` is how far the sides of planes go; without it there are no `sides`.
    pub fn add<D: Dimension>(&mut self, shape: &Shape<D>, place: DAffine3, plane_reach: Option<f64>) {
        let moved = |point: &D::Vector| place.transform_point3(point.to_3d());
        match &*shape.geometry() {
            Geometry::Mesh { vertices, triangles } => {
                let first = self.vertices.len() as u32;
                let is_mirrored = place.matrix3.determinant() < 0.0;
                self.vertices.extend(vertices.iter().map(moved));
                let wound =
                    triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
                self.triangles.extend(wound.map(|corners| corners.map(|corner| first + corner)));
            }
            Geometry::Contour { points, closed } => {
                self.contours.push((points.iter().map(|point| moved(point).truncate()).collect(), *closed));
            }
            Geometry::Compound { parts } => {
                parts.iter().for_each(|(pose, part)| self.add(part, place * placement(pose), plane_reach));
            }
            Geometry::Scaled { shape, scale } => {
                let scale = DVec3::from_fn(|axis| if axis < D::AXES { scale[axis] } else { 1.0 });
                self.add(shape, place * DAffine3::from_scale(scale), plane_reach);
            }
            _ => {
                self.has_other_shapes = true;
                let sides = plane_reach.into_iter().flat_map(|reach| shape.outline(reach));
                self.sides.extend(sides.map(|ends| ends.map(|end| moved(&end).truncate())));
            }
        }
    }

    /// The corners that faces and segments use.
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        let corners = self.triangles.as_flattened().iter().map(|&corner| self.vertices[corner as usize]);
        corners.chain(self.contours.iter().flat_map(|(points, _)| points).map(|point| point.extend(0.0)))
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.triangles[triangle as usize].map(|corner| self.vertices[corner as usize])
    }
}
