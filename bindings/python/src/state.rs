//! `prall.BodyState`. Most readers want one attribute, so each becomes a Python object only when it is asked for.

use prall::D2;
use prall_common::dimension::Dim;
use prall_common::each;
use prall_common::reading::{AnyReading, Reading};
use prall_common::shape::AnyShape;
use prall_common::value::Value;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};

use crate::error::Result;
use crate::numbers::{Object, unpackable};
use crate::records::{class, object};
use crate::shape::Shape;

enum Kept {
    /// Without the box, copying it on its way to Python takes longer than all the rest.
    Reading(Box<AnyReading>),
    /// The attributes by name, from a pickle.
    Attributes(Py<PyDict>),
}

/// A body at the moment when it was read. It is a copy: read `world[body]` again after a step.
#[pyclass(module = "prall", frozen)]
pub struct BodyState {
    kept: Kept,
    shape: AnyShape,
}

impl BodyState {
    pub fn of<D: Dim>(body: &prall::BodyState<D>) -> Self {
        Self {
            kept: Kept::Reading(Box::new(D::erase_reading(Reading::of(body)))),
            shape: D::erase(body.shape().clone()),
        }
    }

    fn attributes<'py>(this: &Bound<'py, Self>) -> Result<Bound<'py, PyDict>> {
        let attributes = PyDict::new(this.py());
        for &name in Reading::<D2>::FIELDS {
            attributes.set_item(name, this.getattr(name)?)?;
        }
        Ok(attributes)
    }
}

#[inline]
fn attribute(py: Python<'_>, value: Value) -> Result<Object<'_>> {
    match value {
        Value::Number(number) => Ok(PyFloat::new(py, number).into_any()),
        Value::Vector(width, numbers) => unpackable(py, &numbers[..width]),
        _ => object(py, value),
    }
}

macro_rules! getters {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        #[pymethods]
        impl BodyState {$(
            $(#[$doc])*
            #[getter]
            fn $field<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
                match &self.kept {
                    Kept::Reading(reading) => attribute(py, each!(&**reading, |reading| reading.$field())),
                    Kept::Attributes(attributes) => Ok(attributes.bind(py).as_any().get_item(stringify!($field))?),
                }
            }
        )*}
    };
}

getters! {
    /// Of the shape's origin.
    position,
    /// An angle in 2D, an array x, y, z, w in 3D.
    rotation,
    /// Of the shape's origin.
    velocity,
    /// A number in 2D, an array in 3D.
    spin,
    /// The centre of mass of a dynamic body, and the origin of any other.
    centre,
    /// Infinite unless the body is dynamic.
    mass,
    /// About the centre of mass, in the body's axes: a number in 2D, the tensor in 3D.
    inertia,
    /// About the centre of mass, in world axes.
    angular_momentum,
    /// Of motion and spin. Zero unless the body is dynamic.
    kinetic_energy,
    motion,
    restitution,
    friction,
    layers,
    hits,
    user_data,
    one_way,
    is_asleep,
    is_sensor,
    is_rotation_locked,
}

#[pymethods]
impl BodyState {
    #[getter]
    fn shape(&self) -> Shape {
        Shape(self.shape.clone())
    }

    /// Position and rotation together.
    #[getter]
    fn pose<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(class!(py, "prall", "Pose").call1((self.position(py)?, self.rotation(py)?))?)
    }

    #[staticmethod]
    fn _restore(shape: &Shape, attributes: Py<PyDict>) -> Self {
        Self { kept: Kept::Attributes(attributes), shape: shape.0.clone() }
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<(Object<'py>, (Shape, Bound<'py, PyDict>))> {
        Ok((this.get_type().getattr("_restore")?, (this.get().shape(), Self::attributes(this)?)))
    }

    fn __repr__(this: &Bound<Self>) -> Result<String> {
        let mut text = format!("BodyState(shape={:?}", this.getattr("shape")?);
        for (name, value) in Self::attributes(this)? {
            text += &format!(", {name}={value:?}");
        }
        Ok(text + ")")
    }
}
