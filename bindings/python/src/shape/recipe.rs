//! A shape as the call that makes it, for `repr` and `pickle`.

use prall::Geometry;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::Shape;
use crate::dimension::{Dim, in_dimensions};
use crate::error::{Result, refusal};
use crate::numbers::{Object, reshaped, to_python, to_rows};
use crate::records::Record;

/// The name of a function of `Shape`, and its arguments.
type Recipe<'py> = (&'static str, Bound<'py, PyTuple>);

fn recipe<'py, D: Dim>(py: Python<'py>, shape: &prall::Shape<D>) -> Result<Recipe<'py>> {
    macro_rules! call {
        ($name:expr, $($argument:expr),+) => { ($name, ($($argument,)+).into_pyobject(py)?) };
    }
    Ok(match shape.geometry().into_owned() {
        Geometry::Ball { radius, .. } => call!("ball", radius),
        Geometry::Capsule { radius, half_length, .. } => call!("capsule", radius, half_length),
        Geometry::Cylinder { radius, half_length, .. } => call!("cylinder", radius, half_length),
        Geometry::Cuboid { half_extents, .. } => call!("cuboid", to_python(py, half_extents)),
        Geometry::Plane { normal, .. } => call!("plane", to_python(py, normal)),
        Geometry::Hull { points, .. } => call!("hull", to_rows(py, points)?),
        Geometry::Polygon { points, .. } => call!("polygon", to_rows(py, points)?),
        Geometry::Contour { points, closed, .. } => {
            call!(if closed { "closed_contour" } else { "contour" }, to_rows(py, points)?)
        }
        Geometry::Mesh { vertices, triangles, .. } => {
            let triangles = reshaped(py, triangles.concat(), vec![triangles.len(), 3])?;
            call!("mesh", to_rows(py, vertices)?, triangles)
        }
        Geometry::Heightfield { rows, spacing, .. } => {
            let shape = [rows.len(), rows[0].len()][3 - D::AXES..].to_vec();
            call!("heightfield", reshaped(py, rows.concat(), shape)?, spacing)
        }
        Geometry::Compound { parts, .. } => {
            let parts = parts.into_iter().map(|(pose, shape)| Ok((pose.record(py)?, D::wrap(shape))));
            call!("compound", parts.collect::<Result<Vec<_>>>()?)
        }
        Geometry::Scaled { shape, scale, .. } => call!("scaled", D::wrap(shape), to_python(py, scale)),
        _ => return Err(refusal("this kind of shape has no constructor in Python")),
    })
}

impl Shape {
    fn recipe<'py>(&self, py: Python<'py>) -> Result<Recipe<'py>> {
        in_dimensions!(self.dimensions().unwrap_or(2), recipe::<D>(py, self.in_dimension("shape")?))
    }
}

#[pymethods]
impl Shape {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Object<'py>, Bound<'py, PyTuple>)> {
        let (name, arguments) = self.recipe(py)?;
        Ok((py.get_type::<Self>().getattr(name)?, arguments))
    }

    fn __repr__(&self, py: Python) -> Result<String> {
        let (name, arguments) = self.recipe(py)?;
        let arguments = py.import("prall._arrays")?.call_method1("abridged", arguments)?;
        Ok(format!("Shape.{name}({arguments})"))
    }
}
