//! What holds for a whole world.

use prall::{Method, Wrap};
use pyo3::prelude::*;

use super::{World, change, read};
use crate::arguments::word;
use crate::error::{Result, invalid};
use crate::numbers::{Object, one, to_python};
use crate::records::class;

const AXES: &str = "xyz";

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

    /// The least and the greatest corner of the box at which the world wraps, and the axes that do; or None.
    #[getter]
    fn get_wrap<'py>(&self, py: Python<'py>) -> Result<Option<(Object<'py>, Object<'py>, String)>> {
        read!(self, |world| Ok(world.wrap().map(|wrap| {
            let axes = wrap.axes().map(|axis| &AXES[axis..=axis]).collect();
            (to_python(py, wrap.bounds().min), to_python(py, wrap.bounds().max), axes)
        })))
    }

    /// Makes the world periodic between two corners, on all axes or on those in a string such as "xz". Bodies, joints,
    /// rays and casts cross the edges. Without corners, the world is endless again.
    #[pyo3(signature = (min=None, max=None, axes=None))]
    fn set_wrap(&self, min: Option<&Object>, max: Option<&Object>, axes: Option<&str>) -> Result<()> {
        let unknown = || {
            invalid(
                "axes",
                format!("must be made of the letters {AXES}, but is {:?}", axes.unwrap_or_default()),
            )
        };
        let numbers =
            axes.map(|axes| axes.chars().map(|letter| AXES.find(letter)).collect::<Option<Vec<_>>>());
        let numbers = numbers.map(|numbers| numbers.ok_or_else(unknown)).transpose()?;
        change!(self, |world| {
            let wrap = match (min, max) {
                (None, None) if axes.is_none() => None,
                (Some(min), Some(max)) => {
                    let (min, max) = (one::<Vector>("min", min)?, one::<Vector>("max", max)?);
                    Some(numbers.map_or_else(|| Wrap::new(min, max), |axes| Wrap::on_axes(min, max, &axes))?)
                }
                _ => return Err(invalid(if min.is_none() { "min" } else { "max" }, "is missing")),
            };
            Ok(world.set_wrap(wrap)?)
        })
    }

    /// The points that pull the dynamic bodies.
    #[getter]
    fn attractors<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        read!(self, |world| crate::records::Record::record(world.attractors(), py))
    }

    /// Replaces the attractors, of which there are none at first.
    fn set_attractors(&self, attractors: Vec<Object>) -> Result<()> {
        change!(self, |world| {
            let attractors = attractors.iter().map(crate::arguments::attractor);
            Ok(world.set_attractors(attractors.collect::<Result<Vec<_>>>()?)?)
        })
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
