//! A shape as the call that makes it, for `repr` and `pickle`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::Shape;
use crate::error::Result;
use crate::numbers::Object;
use crate::records::object;

impl Shape {
    /// The name of a function of `Shape`, and its arguments.
    fn recipe<'py>(&self, py: Python<'py>) -> Result<(&'static str, Bound<'py, PyTuple>)> {
        let (name, arguments) = self.0.recipe()?;
        let arguments = arguments.into_iter().map(|(_, value)| object(py, value));
        Ok((name, PyTuple::new(py, arguments.collect::<Result<Vec<_>>>()?)?))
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
