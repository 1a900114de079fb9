//! Python chooses the dimension at run time. These macros let one body of code serve both.

use prall::glam::{DMat3, DVec3};
use prall::{D2, D3};
use prall_scene::SceneDimension;
use pyo3::Python;

use crate::error::Result;
use crate::numbers::{Numbers, Object, floats, one, to_python, to_rows};
use crate::shape::Shape;

/// A dimension whose values cross to Python.
pub trait Dim: SceneDimension<Vector: Numbers, Rotation: Numbers, Spin: Numbers> {
    /// The shape in this dimension, if it exists there.
    fn choose(shape: &Shape) -> Option<&prall::Shape<Self>>;
    fn wrap(shape: prall::Shape<Self>) -> Shape;
    fn read_inertia(value: &Object) -> Result<Self::Inertia>;
    fn write_inertia(py: Python<'_>, inertia: Self::Inertia) -> Result<Object<'_>>;
}

impl Dim for D2 {
    fn choose(shape: &Shape) -> Option<&prall::Shape<Self>> {
        shape.planar.as_ref()
    }

    fn wrap(shape: prall::Shape<Self>) -> Shape {
        Shape { planar: Some(shape), spatial: None }
    }

    fn read_inertia(value: &Object) -> Result<f64> {
        one("inertia", value)
    }

    fn write_inertia(py: Python<'_>, inertia: f64) -> Result<Object<'_>> {
        Ok(to_python(py, inertia))
    }
}

impl Dim for D3 {
    fn choose(shape: &Shape) -> Option<&prall::Shape<Self>> {
        shape.spatial.as_ref()
    }

    fn wrap(shape: prall::Shape<Self>) -> Shape {
        Shape { planar: None, spatial: Some(shape) }
    }

    fn read_inertia(value: &Object) -> Result<DMat3> {
        let array = floats("inertia", value)?;
        match array.shape[..] {
            [3] => Ok(DMat3::from_diagonal(DVec3::from_slice(&array.data))),
            [3, 3] => Ok(DMat3::from_cols_slice(&array.data)),
            _ => Err(array.wrong_shape("3 moments, or 3 rows of 3")),
        }
    }

    fn write_inertia(py: Python<'_>, inertia: DMat3) -> Result<Object<'_>> {
        to_rows(py, [0, 1, 2].map(|axis| inertia.col(axis)))
    }
}

#[derive(Clone)]
pub enum Either<Planar, Spatial> {
    Planar(Planar),
    Spatial(Spatial),
}

/// The type that holds either a `$generic<D2>` or a `$generic<D3>`.
macro_rules! either {
    ($($generic:ident)::+) => { $crate::dimension::Either<$($generic)::+<prall::D2>, $($generic)::+<prall::D3>> };
}

/// Evaluates `$body` with the content of an [`Either`]. See [`within`] for the names that it may use.
macro_rules! each {
    ($either:expr, |$value:pat_param| $body:expr) => {
        match $either {
            $crate::dimension::Either::Planar($value) => $crate::dimension::within!(D2, Planar, $body),
            $crate::dimension::Either::Spatial($value) => $crate::dimension::within!(D3, Spatial, $body),
        }
    };
}

/// Evaluates `$body` in 2D if `$dimensions` is 2, and else in 3D.
macro_rules! in_dimensions {
    ($dimensions:expr, $body:expr) => {
        match $dimensions {
            2 => $crate::dimension::within!(D2, Planar, $body),
            _ => $crate::dimension::within!(D3, Spatial, $body),
        }
    };
}

/// In `$body`, `D` is the dimension, `Vector` its vector and `Tagged` its variant of [`Either`].
macro_rules! within {
    ($dimension:ident, $variant:ident, $body:expr) => {{
        #[allow(unused_imports)]
        use {prall::$dimension as D, $crate::dimension::Either::$variant as Tagged};
        #[allow(dead_code)]
        type Vector = <D as prall::Dimension>::Vector;
        $body
    }};
}

pub(crate) use {each, either, in_dimensions, within};
