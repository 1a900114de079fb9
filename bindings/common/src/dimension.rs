//! The caller chooses the dimension at run time. These macros let one body of code serve both.

use prall::glam::{DMat3, DVec3};
use prall::{D2, D3, Dimension, Shape};

use crate::numbers::Numbers;
use crate::reading::{AnyReading, Reading};
use crate::shape::AnyShape;
use crate::value::Value;

/// A dimension whose values cross to other languages.
pub trait Dim: Dimension<Vector: Numbers, Rotation: Numbers, Spin: Numbers> {
    /// What [`inertia`](Self::inertia) accepts, for an error message.
    const INERTIA: &str;

    /// The shape in this dimension, if it exists there.
    fn choose(shape: &AnyShape) -> Option<&Shape<Self>>;
    fn erase(shape: Shape<Self>) -> AnyShape;
    fn erase_reading(reading: Reading<Self>) -> AnyReading;
    /// The inertia that an array with these lengths of axes holds.
    fn inertia(axes: &[usize], numbers: &[f64]) -> Option<Self::Inertia>;
    fn inertia_value(inertia: Self::Inertia) -> Value;
}

impl Dim for D2 {
    const INERTIA: &str = "one number";

    fn choose(shape: &AnyShape) -> Option<&Shape<Self>> {
        shape.planar.as_ref()
    }

    fn erase(shape: Shape<Self>) -> AnyShape {
        AnyShape { planar: Some(shape), spatial: None }
    }

    #[inline]
    fn erase_reading(reading: Reading<Self>) -> AnyReading {
        Either::Planar(reading)
    }

    fn inertia(axes: &[usize], numbers: &[f64]) -> Option<f64> {
        axes.is_empty().then(|| numbers[0])
    }

    fn inertia_value(inertia: f64) -> Value {
        Value::Number(inertia)
    }
}

impl Dim for D3 {
    const INERTIA: &str = "3 moments, or 3 rows of 3";

    fn choose(shape: &AnyShape) -> Option<&Shape<Self>> {
        shape.spatial.as_ref()
    }

    fn erase(shape: Shape<Self>) -> AnyShape {
        AnyShape { planar: None, spatial: Some(shape) }
    }

    #[inline]
    fn erase_reading(reading: Reading<Self>) -> AnyReading {
        Either::Spatial(reading)
    }

    fn inertia(axes: &[usize], numbers: &[f64]) -> Option<DMat3> {
        match axes {
            [3] => Some(DMat3::from_diagonal(DVec3::from_slice(numbers))),
            [3, 3] => Some(DMat3::from_cols_slice(numbers)),
            _ => None,
        }
    }

    fn inertia_value(inertia: DMat3) -> Value {
        Value::rows([0, 1, 2].map(|axis| inertia.col(axis)))
    }
}

/// The 2D or the 3D form of something.
#[derive(Clone)]
pub enum Either<Planar, Spatial> {
    Planar(Planar),
    Spatial(Spatial),
}

/// The type that holds either a `$generic<D2>` or a `$generic<D3>`.
#[macro_export]
macro_rules! either {
    ($($generic:ident)::+) => { $crate::dimension::Either<$($generic)::+<prall::D2>, $($generic)::+<prall::D3>> };
}

/// Evaluates `$body` with the content of an [`Either`]. See [`within`](crate::within) for the names that it may use.
#[macro_export]
macro_rules! each {
    ($either:expr, |$value:pat_param| $body:expr) => {
        match $either {
            $crate::dimension::Either::Planar($value) => $crate::within!(D2, Planar, $body),
            $crate::dimension::Either::Spatial($value) => $crate::within!(D3, Spatial, $body),
        }
    };
}

/// Evaluates `$body` in 2D if `$dimensions` is 2, and else in 3D.
#[macro_export]
macro_rules! in_dimensions {
    ($dimensions:expr, $body:expr) => {
        match $dimensions {
            2 => $crate::within!(D2, Planar, $body),
            _ => $crate::within!(D3, Spatial, $body),
        }
    };
}

/// In `$body`, `D` is the dimension, `Vector` its vector and `Tagged` its variant of [`Either`].
#[macro_export]
macro_rules! within {
    ($dimension:ident, $variant:ident, $body:expr) => {{
        #[allow(unused_imports)]
        use {prall::$dimension as D, $crate::dimension::Either::$variant as Tagged};
        #[allow(dead_code)]
        type Vector = <D as prall::Dimension>::Vector;
        $body
    }};
}
