//! Python chooses the dimension at run time. These macros let one body of code serve both.

use prall::{D2, D3};
use prall_scene::SceneDimension;

use crate::numbers::Numbers;
use crate::shape::Shape;

/// A dimension whose values cross to Python.
pub trait Dim: SceneDimension<Vector: Numbers, Rotation: Numbers, Spin: Numbers> {
    /// The shape in this dimension, if it exists there.
    fn choose(shape: &Shape) -> Option<&prall::Shape<Self>>;
    fn wrap(shape: prall::Shape<Self>) -> Shape;
}

impl Dim for D2 {
    fn choose(shape: &Shape) -> Option<&prall::Shape<Self>> {
        shape.planar.as_ref()
    }

    fn wrap(shape: prall::Shape<Self>) -> Shape {
        Shape { planar: Some(shape), spatial: None }
    }
}

impl Dim for D3 {
    fn choose(shape: &Shape) -> Option<&prall::Shape<Self>> {
        shape.spatial.as_ref()
    }

    fn wrap(shape: prall::Shape<Self>) -> Shape {
        Shape { planar: None, spatial: Some(shape) }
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
