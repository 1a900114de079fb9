//! The work of `prall.Mover`, and its answer.

use prall_common::numbers::finite;
use prall_common::{each, either};
use pyo3::prelude::*;

use crate::arguments::{self, with_filter};
use crate::error::Result;
use crate::numbers::{Object, handle, one, to_python, to_rows};
use crate::records::Record;
use crate::shape::Shape;
use crate::world::{World, change, read};

#[pyfunction]
pub fn slide(
    mover: &Object,
    world: &World,
    shape: &Shape,
    pose: &Object,
    by: &Object,
    filter: Option<&Object>,
) -> Result<Slide> {
    read!(world, |world| with_filter(filter, |filter| {
        let (shape, pose) = (shape.in_dimension("shape")?, arguments::pose("pose", pose)?);
        let slide = arguments::mover(mover)?.slide(world, shape, &pose, one::<Vector>("by", by)?, filter)?;
        Ok(Slide(Tagged(slide)))
    }))
}

#[pyfunction]
pub fn drive(
    mover: &Object,
    world: &World,
    body: i64,
    by: &Object,
    filter: Option<&Object>,
) -> Result<Slide> {
    change!(world, |world| with_filter(filter, |filter| {
        Ok(Slide(Tagged(arguments::mover(mover)?.drive(
            world,
            handle(body),
            one::<Vector>("by", by)?,
            filter,
        )?)))
    }))
}

/// Where a `Mover` got, and what it met.
#[pyclass(module = "prall", frozen)]
pub struct Slide(either!(prall::Slide));

#[pymethods]
impl Slide {
    /// Where the shape's origin ends up.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Object<'py> {
        each!(&self.0, |slide| to_python(py, slide.position()))
    }

    /// Whether it ends within the skin of ground.
    #[getter]
    fn is_grounded(&self) -> bool {
        each!(&self.0, |slide| slide.is_grounded())
    }

    /// What it ends up standing on, or None.
    #[getter]
    fn ground<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        each!(&self.0, |slide| slide.ground().copied().record(py))
    }

    /// The surfaces that it ran into, in order.
    #[getter]
    fn hits<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        each!(&self.0, |slide| slide.hits().record(py))
    }

    /// The start, each bend and the end of the way, as rows.
    #[getter]
    fn path<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        each!(&self.0, |slide| to_rows(py, slide.path().iter().copied()))
    }

    /// The part of the movement that platforms gave.
    #[getter]
    fn carried<'py>(&self, py: Python<'py>) -> Object<'py> {
        each!(&self.0, |slide| to_python(py, slide.carried()))
    }

    /// Whether it ends in an overlap for want of room, as under a press.
    #[getter]
    fn is_stuck(&self) -> bool {
        each!(&self.0, |slide| slide.is_stuck())
    }

    /// Whether it met so many surfaces in one spot that it gave up part of the move.
    #[getter]
    fn is_cut_short(&self) -> bool {
        each!(&self.0, |slide| slide.is_cut_short())
    }

    /// What is left of the character's velocity: the ground stops a fall, a ceiling a jump and a wall a run.
    fn clip<'py>(&self, velocity: &Object<'py>) -> Result<Object<'py>> {
        each!(&self.0, |slide| {
            let clipped = slide.clip(finite("velocity", one::<Vector>("velocity", velocity)?)?);
            Ok(to_python(velocity.py(), clipped))
        })
    }

    fn __repr__(&self) -> String {
        let (position, hits) = each!(&self.0, |slide| (slide.position().to_string(), slide.hits().len()));
        format!(
            "<Slide to {position} after {hits} hits, {}>",
            if self.is_grounded() { "grounded" } else { "in the air" }
        )
    }
}
