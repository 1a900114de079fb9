//! A shape of either dimension, and the call that makes it.

use prall::{D2, D3, Dimension, Geometry, Pose, Shape};

use crate::argument::Invalid;
use crate::dimension::Dim;
use crate::value::{Fields, Value};
use crate::{fields, in_dimensions};

/// Balls and capsules serve in 2D and in 3D. Any other shape has the dimensions of its numbers.
#[derive(Clone)]
pub struct AnyShape {
    pub(crate) planar: Option<Shape<D2>>,
    pub(crate) spatial: Option<Shape<D3>>,
}

/// In a dimension that both serve, so that a ball equals the ball that a world gives back.
impl PartialEq for AnyShape {
    fn eq(&self, other: &Self) -> bool {
        self.planar.is_some() && self.planar == other.planar
            || self.spatial.is_some() && self.spatial == other.spatial
    }
}

impl AnyShape {
    /// Refuses a shape that was made from bad input.
    pub fn checked<D: Dim>(shape: Shape<D>) -> Result<Self, prall::Error> {
        shape.validate()?;
        Ok(D::erase(shape))
    }

    /// As [`checked`](Self::checked), for one that serves in both dimensions.
    pub fn in_both(planar: Shape<D2>, spatial: Shape<D3>) -> Result<Self, prall::Error> {
        planar.validate().and(spatial.validate())?;
        Ok(Self { planar: Some(planar), spatial: Some(spatial) })
    }

    /// 2 or 3; nothing if it serves in both.
    pub fn dimensions(&self) -> Option<usize> {
        match (&self.planar, &self.spatial) {
            (Some(_), Some(_)) => None,
            (Some(_), None) => Some(2),
            (None, _) => Some(3),
        }
    }

    /// The engine's shape, for the argument `name`.
    pub fn in_dimension<D: Dim>(&self, name: &str) -> Result<&Shape<D>, Invalid> {
        let wrong =
            || Invalid::new(name, format!("is a {}D shape, but is used in {}D", 5 - D::AXES, D::AXES));
        D::choose(self).ok_or_else(wrong)
    }

    /// The name of the constructor that makes this shape, and its arguments in order.
    pub fn recipe(&self) -> Result<(&'static str, Fields), Invalid> {
        in_dimensions!(self.dimensions().unwrap_or(2), recipe::<D>(self.in_dimension("shape")?))
    }
}

fn recipe<D: Dim>(shape: &Shape<D>) -> Result<(&'static str, Fields), Invalid> {
    Ok(match shape.geometry().into_owned() {
        Geometry::Ball { radius, .. } => ("ball", fields!(radius: radius)),
        Geometry::Capsule { radius, half_length, .. } => {
            ("capsule", fields!(radius: radius, half_length: half_length))
        }
        Geometry::Cylinder { radius, half_length, .. } => {
            ("cylinder", fields!(radius: radius, half_length: half_length))
        }
        Geometry::HollowBall { radius, .. } => ("hollow_ball", fields!(radius: radius)),
        Geometry::HollowCylinder { radius, half_length, .. } => {
            ("hollow_cylinder", fields!(radius: radius, half_length: half_length))
        }
        Geometry::Arc { radius, angles: [start, end], .. } => {
            ("arc", fields!(radius: radius, start: start, end: end))
        }
        Geometry::Cuboid { half_extents, .. } => ("cuboid", fields!(half_extents: half_extents)),
        Geometry::Plane { normal, .. } => ("plane", fields!(normal: normal)),
        Geometry::Hull { points, .. } => ("hull", vec![("points", Value::rows(points))]),
        Geometry::Polygon { points, .. } => ("polygon", vec![("points", Value::rows(points))]),
        Geometry::Contour { points, closed, .. } => {
            (if closed { "closed_contour" } else { "contour" }, vec![("points", Value::rows(points))])
        }
        Geometry::Mesh { vertices, triangles, .. } => {
            ("mesh", vec![("vertices", Value::rows(vertices)), ("triangles", Value::Indices(triangles))])
        }
        Geometry::Heightfield { rows, spacing, .. } => {
            let axes = [rows.len(), rows[0].len()][3 - D::AXES..].to_vec();
            (
                "heightfield",
                vec![("heights", Value::Array(axes, rows.concat())), ("spacing", Value::Number(spacing))],
            )
        }
        Geometry::Compound { parts, .. } => {
            let parts = parts.iter().map(|(pose, shape)| Value::pair(pose, shape));
            ("compound", vec![("parts", Value::List(parts.collect()))])
        }
        Geometry::Scaled { shape, scale, .. } => ("scaled", fields!(shape: shape, scale: scale)),
        _ => return Err(Invalid::new("shape", "is of a kind that has no constructor in this language")),
    })
}

/// How far out a plane is drawn, which the engine does not check.
pub fn checked_reach(plane_reach: f64) -> Result<f64, Invalid> {
    match plane_reach > 0.0 && plane_reach.is_finite() {
        true => Ok(plane_reach),
        false => {
            Err(Invalid::new("plane_reach", format!("must be positive and finite, but is {plane_reach:?}")))
        }
    }
}

/// Segments or triangles, moved by `pose`.
pub fn moved<D: Dimension, const N: usize>(
    mut groups: Vec<[D::Vector; N]>,
    pose: &Pose<D>,
) -> Vec<[D::Vector; N]> {
    groups.iter_mut().flatten().for_each(|point| *point = pose.transform_point(*point));
    groups
}
