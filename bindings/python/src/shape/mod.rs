//! `prall.Shape`.

mod constructors;
mod recipe;

use prall::Pose;
use prall_common::dimension::Dim;
use prall_common::in_dimensions;
use prall_common::shape::{AnyShape, checked_reach, moved};
use pyo3::prelude::*;

use crate::arguments::{finite_pose, pose_dimensions};
use crate::error::{Result, invalid};
use crate::numbers::{Object, to_groups, to_python};
use crate::records::Record;

/// The form of a body. It never changes, so use one shape for many bodies.
///
/// Balls and capsules serve in 2D and in 3D. Any other shape has the dimensions of its numbers.
#[pyclass(module = "prall", frozen, eq)]
#[derive(PartialEq)]
pub struct Shape(pub AnyShape);

impl Shape {
    /// The engine's shape, for the argument `name`.
    pub fn in_dimension<D: Dim>(&self, name: &str) -> Result<&prall::Shape<D>> {
        Ok(self.0.in_dimension(name)?)
    }

    pub fn settle_dimensions(&self, stated: Option<usize>, hint: &str) -> Result<usize> {
        match stated.or(self.dimensions()) {
            Some(dimensions @ (2 | 3)) => Ok(dimensions),
            Some(other) => Err(invalid("dimensions", format!("must be 2 or 3, but is {other}"))),
            None => Err(invalid(hint, "is needed, since this shape serves in both 2D and 3D")),
        }
    }

    fn dimensions_at(&self, pose: Option<&Object>) -> Result<usize> {
        self.settle_dimensions(pose.map(|pose| pose_dimensions("pose", pose)).transpose()?, "pose")
    }

    fn placed<D: Dim>(&self, pose: Option<&Object>) -> Result<(&prall::Shape<D>, Pose<D>)> {
        Ok((self.in_dimension("shape")?, pose.map_or(Ok(Pose::IDENTITY), |pose| finite_pose("pose", pose))?))
    }
}

#[pymethods]
impl Shape {
    /// 2 or 3; None if it serves in both.
    #[getter]
    fn dimensions(&self) -> Option<usize> {
        self.0.dimensions()
    }

    /// The volume, or the area in 2D; zero if the shape is not solid. Balls and capsules need `dimensions`.
    #[pyo3(signature = (dimensions=None))]
    fn volume(&self, dimensions: Option<usize>) -> Result<f64> {
        in_dimensions!(
            self.settle_dimensions(dimensions, "dimensions")?,
            Ok(self.in_dimension::<D>("shape")?.volume())
        )
    }

    /// The centre of mass at even density, in the shape's own frame. Balls and capsules need `dimensions`.
    #[pyo3(signature = (dimensions=None))]
    fn centre_of_mass<'py>(&self, py: Python<'py>, dimensions: Option<usize>) -> Result<Object<'py>> {
        in_dimensions!(self.settle_dimensions(dimensions, "dimensions")?, {
            Ok(to_python(py, self.in_dimension::<D>("shape")?.centre_of_mass()))
        })
    }

    /// A box around the shape at `pose`; infinite if there is a plane in it.
    #[pyo3(signature = (pose=None))]
    fn bounds<'py>(&self, py: Python<'py>, pose: Option<&Object>) -> Result<Object<'py>> {
        in_dimensions!(self.dimensions_at(pose)?, {
            let (shape, pose) = self.placed::<D>(pose)?;
            shape.bounds(&pose).record(py)
        })
    }

    /// Segments that draw the shape at `pose`, as an array of the shape (n, 2, dimensions): its boundary in 2D,
    /// a wireframe in 3D. A plane is drawn out to `plane_reach`.
    #[pyo3(signature = (pose=None, *, plane_reach=10.0))]
    fn outline<'py>(&self, py: Python<'py>, pose: Option<&Object>, plane_reach: f64) -> Result<Object<'py>> {
        in_dimensions!(self.dimensions_at(pose)?, {
            let (shape, pose) = self.placed::<D>(pose)?;
            to_groups(py, moved(shape.outline(checked_reach(plane_reach)?), &pose))
        })
    }

    /// Triangles that draw the shape at `pose`, as an array of the shape (n, 3, dimensions): its area in 2D, its
    /// surface in 3D. A plane is drawn out to `plane_reach`.
    #[pyo3(signature = (pose=None, *, plane_reach=10.0))]
    fn triangles<'py>(
        &self,
        py: Python<'py>,
        pose: Option<&Object>,
        plane_reach: f64,
    ) -> Result<Object<'py>> {
        in_dimensions!(self.dimensions_at(pose)?, {
            let (shape, pose) = self.placed::<D>(pose)?;
            to_groups(py, moved(shape.triangles(checked_reach(plane_reach)?), &pose))
        })
    }
}
