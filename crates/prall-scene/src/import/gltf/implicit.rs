//! The shapes of `KHR_implicit_shapes`, as the engine's.

use std::f64::consts::TAU;

use prall::glam::{DAffine3, DVec3};
use prall::{D3, Pose, Shape};
use serde::Deserialize;

use crate::import::error::{Error, Result, quoted};
use crate::import::limits::check_coordinates;
use crate::import::{Context, Mesh};

/// Corners around a cone or a tapered capsule, which the engine has only as hulls.
const SIDES: usize = 32;
/// Exporters round to 32 bits, so sizes that differ by less than this share are meant to be equal.
const SAME: f64 = 1e-5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Shapes {
    pub(super) shapes: Vec<Implicit>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Implicit {
    #[serde(rename = "type")]
    kind: String,
    #[serde(rename = "box")]
    cuboid: Sizes,
    sphere: Sizes,
    capsule: Sizes,
    cylinder: Sizes,
    plane: Sizes,
}

/// Of all kinds of shape together, with the extension's defaults.
#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Sizes {
    size: [f64; 3],
    radius: f64,
    /// Between the centres of the ends.
    height: f64,
    radius_top: f64,
    radius_bottom: f64,
    size_x: Option<f64>,
    size_z: Option<f64>,
}

impl Default for Sizes {
    fn default() -> Self {
        Self {
            size: [1.0; 3],
            radius: 0.5,
            height: 0.5,
            radius_top: 0.25,
            radius_bottom: 0.25,
            size_x: None,
            size_z: None,
        }
    }
}

impl Implicit {
    /// The most points that one adds to a mesh.
    pub(super) const POINTS: usize = 2 * SIDES * (SIDES / 2 + 1);

    /// Adds the shape as a node with this transform shows it. A node scaled to nothing switches it off.
    pub(super) fn add_to(&self, mesh: &mut Mesh, transform: DAffine3, context: &mut Context) -> Result<()> {
        check_coordinates(&transform.to_cols_array())?;
        if !transform.matrix3.determinant().is_normal() {
            return Ok(());
        }
        let (exact, points) = match self.kind.as_str() {
            "box" => {
                let half = DVec3::from(self.cuboid.size) / 2.0;
                let sign = |corner: u8, axis: u8| f64::from(corner >> axis & 1) * 2.0 - 1.0;
                let corners =
                    (0..8).map(|corner| half * DVec3::from([0, 1, 2].map(|axis| sign(corner, axis))));
                (Some(Shape::cuboid(half)), corners.collect())
            }
            "sphere" => (Some(Shape::ball(self.sphere.radius)), sphere(0.0, self.sphere.radius).collect()),
            "capsule" => self.capsule.rod(Shape::capsule, |y, radius| sphere(y, radius).collect()),
            "cylinder" => self.cylinder.rod(Shape::cylinder, |y, radius| ring(y, radius).collect()),
            "plane" => return self.plane.add_plane(mesh, transform, context),
            other => {
                return Err(Error::new(format!("the implicit shape {} is not supported", quoted(other)))
                    .fix("export it as a convex hull"));
            }
        };
        let points: Vec<_> = points.into_iter().map(|point| transform.transform_point3(point)).collect();
        points.iter().try_for_each(|point| check_coordinates(&point.to_array()))?;

        // The shapes that are exact are symmetric, so a mirror changes nothing.
        let (scale, rotation, position) = transform.to_scale_rotation_translation();
        let (matrix, size) = (transform.matrix3, scale.abs());
        let is_sheared = (0..3).any(|axis| {
            matrix.col(axis).normalize().dot(matrix.col((axis + 1) % 3).normalize()).abs() > SAME
        });
        let size = DVec3::select((size - size.x).abs().cmple(size * SAME), DVec3::splat(size.x), size);
        let solid = match exact {
            Some(shape) if !is_sheared => {
                let shape = if (size - 1.0).abs().max_element() <= f64::from(f32::EPSILON) {
                    shape
                } else {
                    shape.scaled(size)
                };
                (Pose::new(position, rotation.normalize()), shape)
            }
            _ => (Pose::IDENTITY, Shape::hull(points.iter().copied())),
        };
        solid
            .1
            .validate()
            .map_err(|error| Error::new(format!("its {} makes no shape: {error}", self.kind)))?;
        mesh.solids.push(solid);
        mesh.solid_points.extend(points);
        Ok(())
    }
}

impl Sizes {
    /// A shape along y, which is exact if its ends are equal, and the points of those ends.
    fn rod(
        &self,
        exact: fn(f64, f64) -> Shape<D3>,
        end: fn(f64, f64) -> Vec<DVec3>,
    ) -> (Option<Shape<D3>>, Vec<DVec3>) {
        let &Self { height, radius_top, radius_bottom, .. } = self;
        let is_even = (radius_top - radius_bottom).abs() <= SAME * radius_top.abs();
        (
            is_even.then(|| exact(radius_top, height / 2.0)),
            [end(height / 2.0, radius_top), end(-height / 2.0, radius_bottom)].concat(),
        )
    }

    fn add_plane(&self, mesh: &mut Mesh, transform: DAffine3, context: &mut Context) -> Result<()> {
        let Some((x, z)) = self.size_x.zip(self.size_z) else {
            if self.size_x.or(self.size_z).is_some() {
                context.warn("a plane that is finite along only one axis is taken as infinite");
            }
            let plane = Shape::plane(transform.matrix3.inverse().transpose() * DVec3::Y);
            plane.validate().map_err(|error| Error::new(format!("its plane makes no shape: {error}")))?;
            mesh.solids.push((Pose::at(transform.translation), plane));
            return Ok(());
        };
        let first = mesh.vertices.len() as u32;
        for (right, front) in [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)] {
            let corner = transform.transform_point3(DVec3::new(right * x, 0.0, front * z));
            check_coordinates(&corner.to_array())?;
            mesh.vertices.push(corner);
        }
        mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| first + corner)));
        Ok(())
    }
}

fn ring(y: f64, radius: f64) -> impl Iterator<Item = DVec3> {
    (0..SIDES)
        .map(|side| libm::sincos(TAU * side as f64 / SIDES as f64))
        .map(move |(sin, cos)| DVec3::new(radius * cos, y, radius * sin))
}

fn sphere(y: f64, radius: f64) -> impl Iterator<Item = DVec3> {
    let latitudes = (0..=SIDES / 2).map(|step| libm::sincos(TAU * step as f64 / SIDES as f64));
    latitudes.flat_map(move |(sin, cos)| ring(y + radius * cos, radius * sin))
}
