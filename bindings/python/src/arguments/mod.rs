//! The package's descriptions (`Pose`, `Ray`, `Body`, …) as the engine's values.

mod body;
mod filter;
mod given;

pub use body::{body, body_with_shape};
pub use filter::with_filter;
pub use given::{Given, keywords};

use prall::query::{Ray, Sweep};
use prall::{Aabb, Attractor, Exclusion, Joint, Mover, Pose, Viewer};
use prall_common::argument::{Argument, Entries};
use prall_common::dimension::Dim;
use prall_common::numbers::Numbers;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::error::{Result, wrong_type};
use crate::numbers::{Object, dimensions_of, one};
use crate::records::{class, key};
use crate::shape::Shape;

/// A description whose class has been checked.
struct Fields<'a, 'py>(&'a Object<'py>);

/// Checks that the argument `$name` is of a class of the package.
macro_rules! fields {
    ($name:expr, $value:expr, $module:literal, $class:literal) => {
        match $value.is_instance(class!($value.py(), $module, $class))? {
            true => Fields($value),
            false => return Err(wrong_type($name, concat!("a ", $module, ".", $class), $value)),
        }
    };
}
use fields;

impl<'py> Fields<'_, 'py> {
    fn get(&self, name: &'static str) -> Result<Object<'py>> {
        Ok(self.0.getattr(key(self.0.py(), name))?)
    }

    fn optional(&self, name: &'static str) -> Result<Option<Object<'py>>> {
        Ok(Some(self.get(name)?).filter(|value| !value.is_none()))
    }

    fn numbers<T: Numbers>(&self, name: &'static str) -> Result<T> {
        one(name, &self.get(name)?)
    }

    fn numbers_or<T: Numbers>(&self, name: &'static str, default: T) -> Result<T> {
        self.optional(name)?.map_or(Ok(default), |value| one(name, &value))
    }

    fn flag(&self, name: &'static str) -> Result<bool> {
        Ok(self.get(name)?.is_truthy()?)
    }

    /// Every field of the package's dataclass `class`.
    fn all(&self, class: &Object<'py>) -> Result<Entries<Given<'py>>> {
        let names = class
            .getattr(pyo3::intern!(class.py(), "__slots__"))?
            .cast_into::<PyTuple>()
            .map_err(PyErr::from)?;
        names
            .iter()
            .map(|name| {
                Ok((
                    name.extract()?,
                    Given(self.0.getattr(name.cast_into::<PyString>().map_err(PyErr::from)?)?),
                ))
            })
            .collect()
    }

    fn shape<D: Dim>(&self) -> Result<prall::Shape<D>> {
        let value = self.get("shape")?;
        let shape = value.cast::<Shape>().map_err(|_| wrong_type("shape", "a prall.Shape", &value))?;
        shape.get().in_dimension("shape").cloned()
    }
}

fn is_pose(value: &Object) -> Result<bool> {
    Ok(value.is_instance(class!(value.py(), "prall", "Pose"))?)
}

/// A `Pose`, or a bare position.
pub fn pose<D: Dim>(name: &str, value: &Object) -> Result<Pose<D>> {
    if !is_pose(value)? {
        return Ok(Pose::at(one::<D::Vector>(name, value)?));
    }
    let fields = Fields(value);
    let rotation = fields.numbers_or("rotation", D::Rotation::default())?;
    Ok(Pose::new(fields.numbers::<D::Vector>("position")?, rotation))
}

/// As [`pose`] for a body that is to be moved, which keeps its rotation unless one is given.
pub fn pose_for<D: Dim>(world: &prall::World<D>, id: prall::BodyId, value: &Object) -> Result<Pose<D>> {
    let (pose, body) = (pose::<D>("pose", value)?, world.get(id).ok_or(prall::Error::StaleHandle)?);
    Ok(if is_pose(value)? { pose } else { Pose::new(pose.position, body.rotation()) })
}

/// As [`pose`], for a use in which the engine does not check it.
pub fn finite_pose<D: Dim>(name: &str, value: &Object) -> Result<Pose<D>> {
    let pose = pose::<D>(name, value)?;
    prall::query::contains(&prall::Shape::ball(1.0), &pose, D::Vector::default())?;
    Ok(pose)
}

/// Whether a pose is in 2 or in 3 dimensions.
pub fn pose_dimensions(name: &str, value: &Object) -> Result<usize> {
    dimensions_of(name, &if is_pose(value)? { Fields(value).get("position")? } else { value.clone() })
}

pub fn region<D: Dim>(value: &Object) -> Result<Aabb<D>> {
    let fields = fields!("region", value, "prall", "Aabb");
    Ok(Aabb::from_corners(fields.numbers::<D::Vector>("min")?, fields.numbers::<D::Vector>("max")?))
}

pub fn ray<D: Dim>(value: &Object) -> Result<Ray<D>> {
    let fields = fields!("ray", value, "prall.query", "Ray");
    let ray = Ray::new(fields.numbers::<D::Vector>("origin")?, fields.numbers::<D::Vector>("direction")?);
    Ok(ray.until(fields.numbers("until")?))
}

pub fn sweep_dimensions(name: &str, value: &Object) -> Result<usize> {
    pose_dimensions("pose", &fields!(name, value, "prall.query", "Sweep").get("pose")?)
}

/// Lends a `Sweep`, which borrows its shape.
pub fn with_sweep<D: Dim, T>(
    name: &str,
    value: &Object,
    work: impl FnOnce(Sweep<D>) -> Result<T>,
) -> Result<T> {
    let fields = fields!(name, value, "prall.query", "Sweep");
    let shape = fields.shape()?;
    work(
        Sweep::new(&shape, pose("pose", &fields.get("pose")?)?)
            .velocity(fields.numbers_or("velocity", D::Vector::default())?)
            .spin(fields.numbers_or("spin", D::Spin::default())?)
            .pivot(fields.numbers_or("pivot", D::Vector::default())?),
    )
}

pub fn mover<D: Dim>(value: &Object) -> Result<Mover<D>> {
    let fields = fields!("mover", value, "prall", "Mover");
    prall_common::rules::mover(&fields.all(class!(value.py(), "prall", "Mover"))?)
}

pub fn joint<D: Dim>(value: &Object) -> Result<Joint<D>> {
    let fields = fields!("joint", value, "prall", "Joint");
    prall_common::joint::joint(fields.all(class!(value.py(), "prall", "Joint"))?)
}

pub fn viewer<D: Dim>(value: &Object) -> Result<Viewer<D>> {
    let fields = fields!("viewer", value, "prall", "Viewer");
    let [position, direction] = [fields.numbers::<D::Vector>("position")?, fields.numbers("direction")?];
    let mut viewer = Viewer::new(position, direction, fields.numbers("field_of_view")?);
    viewer.body = fields.optional("body")?.map(|body| Given(body).body("body")).transpose()?;
    Ok(viewer)
}

pub fn attractor<D: Dim>(value: &Object) -> Result<Attractor<D>> {
    let fields = fields!("attractors", value, "prall", "Attractor");
    let mut attractor = Attractor::new(fields.numbers::<D::Vector>("position")?, fields.numbers("strength")?);
    attractor.body = fields.optional("body")?.map(|body| Given(body).body("body")).transpose()?;
    Ok(attractor)
}

pub fn exclusion(value: &Object) -> Result<Exclusion> {
    let fields = fields!("rules", value, "prall", "Exclusion");
    Ok(Exclusion::new()
        .outside_view(fields.flag("outside_view")?)
        .beyond(fields.numbers("beyond")?)
        .unseen_rooms(fields.flag("unseen_rooms")?)
        .share(fields.numbers("share")?)
        .slower_than(fields.numbers("slower_than")?))
}

/// The value whose word `value` is. The package's enums are strings, so both are taken.
pub fn word<T: Copy>(name: &str, value: &Object, choices: &[(&str, T)]) -> Result<T> {
    Given(value.clone()).word(name, choices)
}

/// A mask of layers, or the user's own number.
pub fn bits(name: &str, value: &Object) -> Result<u64> {
    value.extract().map_err(|_| {
        crate::error::invalid(name, format!("must be an int from 0 to 2**64 - 1, but is {value:?}"))
    })
}
