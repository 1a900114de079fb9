//! The argument of an impact handler.

use prall::Dimension;
use prall_common::loan::Loan;
use prall_common::{each, either};
use pyo3::prelude::*;

use crate::error::{Raised, Result};
use crate::numbers::{Object, handle, handle_number, one, to_python};
use crate::records::Record;

type AnyLoan = either!(Loan);

/// An impact that is about to happen, as a step's handler sees it. Left alone, the two bodies bounce.
///
/// Its attributes stay readable, but its methods work only within the handler. Velocities are those of the
/// centre of mass.
#[pyclass(module = "prall", frozen)]
pub struct Collision(AnyLoan);

impl Collision {
    /// Calls `handler` with the collision.
    pub fn lend<D: Dimension>(
        handler: &Object,
        collision: &mut prall::Collision<D>,
        tag: fn(Loan<D>) -> AnyLoan,
    ) -> PyResult<()> {
        Loan::lend(collision, |loan| handler.call1((Self(tag(loan)),)).map(drop))
    }
}

#[pymethods]
impl Collision {
    /// On the world's clock.
    #[getter]
    fn time(&self) -> f64 {
        each!(&self.0, |loan| loan.impact.time)
    }

    /// One of the two bodies.
    #[getter]
    fn a(&self) -> i64 {
        each!(&self.0, |loan| handle_number(loan.impact.a))
    }

    /// The other body.
    #[getter]
    fn b(&self) -> i64 {
        each!(&self.0, |loan| handle_number(loan.impact.b))
    }

    /// Where they touch.
    #[getter]
    fn point<'py>(&self, py: Python<'py>) -> Object<'py> {
        each!(&self.0, |loan| to_python(py, loan.impact.point))
    }

    /// Of unit length, from `a` to `b`.
    #[getter]
    fn normal<'py>(&self, py: Python<'py>) -> Object<'py> {
        each!(&self.0, |loan| to_python(py, loan.impact.normal))
    }

    /// The momentum that they exchange along the normal, if left alone.
    #[getter]
    fn impulse(&self) -> f64 {
        each!(&self.0, |loan| loan.impact.impulse)
    }

    /// The kind of place that is hit: of the fixed body, or of `a` if both move.
    #[getter]
    fn site<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        each!(&self.0, |loan| loan.impact.site.record(py))
    }

    /// The segment, triangle or child of `a`'s shape that is hit; 0 for a simple shape.
    #[getter]
    fn part_a(&self) -> u32 {
        each!(&self.0, |loan| loan.impact.part_a)
    }

    /// The same for `b`.
    #[getter]
    fn part_b(&self) -> u32 {
        each!(&self.0, |loan| loan.impact.part_b)
    }

    /// The body that `body` hits; None if it is not one of the two.
    fn other(&self, body: i64) -> Option<i64> {
        each!(&self.0, |loan| loan.impact.other(handle(body)).map(handle_number))
    }

    /// Your own number for one of the two.
    fn user_data(&self, body: i64) -> Result<u64> {
        each!(&self.0, |loan| loan.ask::<_, Raised>(handle(body), prall::Collision::user_data))
    }

    /// Where its centre of mass is at this moment.
    fn centre<'py>(&self, py: Python<'py>, body: i64) -> Result<Object<'py>> {
        each!(&self.0, |loan| Ok(to_python(
            py,
            loan.ask::<_, Raised>(handle(body), prall::Collision::centre)?
        )))
    }

    /// The velocity with which it arrives.
    fn velocity_before<'py>(&self, py: Python<'py>, body: i64) -> Result<Object<'py>> {
        each!(&self.0, |loan| Ok(to_python(
            py,
            loan.ask::<_, Raised>(handle(body), prall::Collision::velocity_before)?
        )))
    }

    /// The velocity with which it will leave.
    fn velocity_after<'py>(&self, py: Python<'py>, body: i64) -> Result<Object<'py>> {
        each!(&self.0, |loan| Ok(to_python(
            py,
            loan.ask::<_, Raised>(handle(body), prall::Collision::velocity_after)?
        )))
    }

    /// The spin with which it arrives.
    fn spin_before<'py>(&self, py: Python<'py>, body: i64) -> Result<Object<'py>> {
        each!(&self.0, |loan| Ok(to_python(
            py,
            loan.ask::<_, Raised>(handle(body), prall::Collision::spin_before)?
        )))
    }

    /// The spin with which it will leave.
    fn spin_after<'py>(&self, py: Python<'py>, body: i64) -> Result<Object<'py>> {
        each!(&self.0, |loan| Ok(to_python(
            py,
            loan.ask::<_, Raised>(handle(body), prall::Collision::spin_after)?
        )))
    }

    /// Sets the velocity with which a dynamic body leaves. If the two then still close in, they pass.
    fn set_velocity(&self, body: i64, velocity: &Object) -> Result<()> {
        each!(&self.0, |loan| {
            let velocity = one::<Vector>("velocity", velocity)?;
            Ok(loan.with(|collision| collision.set_velocity(handle(body), velocity))??)
        })
    }

    /// Sets the spin with which a dynamic body leaves.
    fn set_spin(&self, body: i64, spin: &Object) -> Result<()> {
        each!(&self.0, |loan| {
            let spin = one::<<D as Dimension>::Spin>("spin", spin)?;
            Ok(loan.with(|collision| collision.set_spin(handle(body), spin))??)
        })
    }

    /// Lets the two fly on as they came. The step's report then has no impact for them.
    fn pass_(&self) -> Result<()> {
        each!(&self.0, |loan| Ok(loan.with(prall::Collision::pass)?))
    }

    /// Removes one of the two right after this impact. The other still bounces, unless they pass.
    fn remove(&self, body: i64) -> Result<()> {
        each!(&self.0, |loan| Ok(loan.with(|collision| collision.remove(handle(body)))??))
    }

    fn __repr__(&self) -> String {
        format!("<Collision of {} and {} at time {:?}>", self.a(), self.b(), self.time())
    }
}
