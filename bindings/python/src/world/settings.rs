//! What holds for a whole world.

use prall::Method;
use pyo3::prelude::*;

use super::{World, change, read};
use crate::arguments::word;
use crate::error::Result;
use crate::numbers::{Object, one, to_python};
use crate::records::class;

#[pymethods]
impl World {
    /// The sum of all steps so far.
    #[getter]
    fn time(&self) -> Result<f64> {
        read!(self, |world| Ok(world.time()))
    }

    /// The acceleration of every dynamic body.
    #[getter]
    fn gravity<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        read!(self, |world| Ok(to_python(py, world.gravity())))
    }

    /// Sets the acceleration of every dynamic body, and wakes them.
    pub(super) fn set_gravity(&self, gravity: &Object) -> Result<()> {
        change!(self, |world| Ok(world.set_gravity(one::<Vector>("gravity", gravity)?)?))
    }

    /// How steps keep bodies out of each other.
    #[getter]
    fn method<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(class!(py, "prall", "Method").call1((read!(self, |world| Ok(world.method().name()))?,))?)
    }

    /// Chooses the method, between any two steps: a `Method` or its name. Default "predict".
    pub(super) fn set_method(&self, method: &Object) -> Result<()> {
        let choices: Vec<_> = Method::ALL.iter().map(|&method| (method.name(), method)).collect();
        let method = word("method", method, &choices)?;
        change!(self, |world| {
            world.set_method(method);
            Ok(())
        })
    }

    /// The stiffness of the method "spring", if one was stated.
    #[getter]
    fn stiffness(&self) -> Result<Option<f64>> {
        read!(self, |world| Ok(world.stiffness()))
    }

    /// Sets the force per unit of depth under the method "spring". None chooses it from the bodies.
    pub(super) fn set_stiffness(&self, stiffness: Option<f64>) -> Result<()> {
        change!(self, |world| Ok(world.set_stiffness(stiffness)?))
    }

    /// Whether bodies at rest may sleep.
    #[getter]
    fn may_sleep(&self) -> Result<bool> {
        read!(self, |world| Ok(world.may_sleep()))
    }

    /// The work that one step may spend, in impacts of two balls.
    #[getter]
    fn work_limit(&self) -> Result<u32> {
        read!(self, |world| Ok(world.work_limit()))
    }

    /// Sets that work. Past it, bodies lose time and the report counts stalls. Default 200,000.
    fn set_work_limit(&self, limit: u32) -> Result<()> {
        change!(self, |world| {
            world.set_work_limit(limit);
            Ok(())
        })
    }

    /// Sets whether bodies at rest may sleep. Default True.
    pub(super) fn set_sleep(&self, allowed: bool) -> Result<()> {
        change!(self, |world| {
            world.set_sleep(allowed);
            Ok(())
        })
    }

    /// The most threads that the world uses; 0 means all cores. It never changes a result.
    pub(super) fn set_threads(&self, threads: usize) -> Result<()> {
        change!(self, |world| {
            world.set_threads(threads);
            Ok(())
        })
    }

    /// The kinetic, rotational and potential energy of the dynamic bodies. The last is zero at the origin.
    fn energy(&self) -> Result<f64> {
        read!(self, |world| Ok(world.energy()))
    }

    /// The momentum of the dynamic bodies.
    fn momentum<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        read!(self, |world| Ok(to_python(py, world.momentum())))
    }

    /// The angular momentum of the dynamic bodies, about the origin: a number in 2D, a vector in 3D.
    fn angular_momentum<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        read!(self, |world| Ok(to_python(py, world.angular_momentum())))
    }
}
