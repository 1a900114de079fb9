//! `prall.BoundingSphere` and `prall.Obb`.

use prall_common::dimension::Either;
use prall_common::numbers::finite;
use prall_common::{each, either, in_dimensions};
use pyo3::prelude::*;

use crate::arguments::{finite_pose, pose_dimensions};
use crate::error::{Result, guarded, invalid};
use crate::numbers::{self, Object, bounded, dimensions_of, one, to_python};
use crate::records::Record;
use crate::shape::Shape;

/// A circle or sphere around an object: the cheapest test for whether two may touch.
#[pyclass(module = "prall", frozen)]
pub struct BoundingSphere(either!(prall::BoundingSphere));

/// A box at any rotation around an object. Fit it once in the object's own frame, then make it follow with `placed`.
#[pyclass(module = "prall", frozen)]
pub struct Obb(either!(prall::Obb));

/// The methods that both have.
macro_rules! volume {
    ($class:ident) => {
        #[pymethods]
        impl $class {
            /// A tight one around the points.
            #[staticmethod]
            fn from_points(points: &Object) -> Result<Self> {
                guarded(|| {
                    in_dimensions!(dimensions_of("points", points)?, {
                        let points = numbers::points::<Vector>("points", points)?;
                        points.iter().try_for_each(|&point| bounded("points", point).map(drop))?;
                        let fitted = prall::$class::<D>::from_points(points);
                        Ok(Self(Tagged(fitted.ok_or_else(|| invalid("points", "must not be empty"))?)))
                    })
                })
            }

            /// A tight one around the shape, in its own frame. Balls and capsules need `dimensions`.
            #[staticmethod]
            #[pyo3(signature = (shape, dimensions=None))]
            fn from_shape(shape: &Shape, dimensions: Option<usize>) -> Result<Self> {
                guarded(|| {
                    in_dimensions!(shape.settle_dimensions(dimensions, "dimensions")?, {
                        Ok(Self(Tagged(prall::$class::<D>::from_shape(shape.in_dimension("shape")?)?)))
                    })
                })
            }

            /// Whether the two share a point.
            fn overlaps(&self, other: &Self) -> Result<bool> {
                match (&self.0, &other.0) {
                    (Either::Planar(this), Either::Planar(other)) => Ok(this.overlaps(other)),
                    (Either::Spatial(this), Either::Spatial(other)) => Ok(this.overlaps(other)),
                    _ => Err(invalid("other", "must have the same dimensions")),
                }
            }

            /// Whether the point is inside or on the surface.
            fn contains(&self, point: &Object) -> Result<bool> {
                each!(&self.0, |volume| Ok(volume.contains(finite("point", one::<Vector>("point", point)?)?)))
            }

            /// The same after its object has moved by `pose`.
            fn placed(&self, pose: &Object) -> Result<Self> {
                each!(&self.0, |volume| Ok(Self(Tagged(volume.placed(&finite_pose("pose", pose)?)))))
            }

            /// One around this after its object is stretched about the origin by one factor per axis.
            fn scaled(&self, scale: &Object) -> Result<Self> {
                each!(&self.0, |volume| Ok(Self(Tagged(
                    volume.scaled(bounded("scale", one::<Vector>("scale", scale)?)?)
                ))))
            }

            fn __repr__(&self, py: Python) -> Result<String> {
                let arguments =
                    py.import("prall._arrays")?.call_method1("abridged", self.__getnewargs__(py)?)?;
                Ok(format!("{}({arguments})", stringify!($class)))
            }
        }
    };
}

volume!(BoundingSphere);
volume!(Obb);

#[pymethods]
impl BoundingSphere {
    #[new]
    fn new(centre: &Object, radius: f64) -> Result<Self> {
        if bounded("radius", radius)? < 0.0 {
            return Err(invalid("radius", format!("must not be negative, but is {radius:?}")));
        }
        in_dimensions!(dimensions_of("centre", centre)?, {
            let centre = bounded("centre", one::<Vector>("centre", centre)?)?;
            Ok(Self(Tagged(prall::BoundingSphere::<D>::new(centre, radius))))
        })
    }

    #[getter]
    fn centre<'py>(&self, py: Python<'py>) -> Object<'py> {
        each!(&self.0, |sphere| to_python(py, sphere.centre))
    }

    #[getter]
    fn radius(&self) -> f64 {
        each!(&self.0, |sphere| sphere.radius)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Result<(Object<'py>, f64)> {
        Ok((self.centre(py), self.radius()))
    }
}

#[pymethods]
impl Obb {
    #[new]
    fn new(pose: &Object, half_extents: &Object) -> Result<Self> {
        in_dimensions!(pose_dimensions("pose", pose)?, {
            let size = bounded("half_extents", one::<Vector>("half_extents", half_extents)?)?;
            Ok(Self(Tagged(prall::Obb::<D>::new(finite_pose("pose", pose)?, size))))
        })
    }

    /// Its centre and rotation.
    #[getter]
    fn pose<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        each!(&self.0, |volume| volume.pose().record(py))
    }

    /// Half its size along each of its own axes.
    #[getter]
    fn half_extents<'py>(&self, py: Python<'py>) -> Object<'py> {
        each!(&self.0, |volume| to_python(py, volume.half_extents()))
    }

    /// The smallest axis-aligned box around it.
    fn bounds<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        each!(&self.0, |volume| volume.bounds().record(py))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Result<(Object<'py>, Object<'py>)> {
        Ok((self.pose(py)?, self.half_extents(py)))
    }
}
