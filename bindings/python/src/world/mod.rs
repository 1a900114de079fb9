//! `prall.World`: one class for both dimensions, and `World2` and `World3` to make one.

mod batch;
mod bodies;
mod bulk;
mod joints;
mod rooms;
mod search;
mod settings;
mod step;
mod viewers;

pub use rooms::{portal_id, room_id};
pub use viewers::ViewerId;

use std::sync::{RwLock, TryLockError, TryLockResult};

use prall::{D2, D3};
use prall_common::dimension::Either;
use prall_common::{each, either};
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Result, guarded};
use crate::interpreter::is_forked;
use crate::numbers::{Object, handle};

pub type Engine = either!(prall::World);

/// Bodies, and the time that moves them. Make one with `World2()` or `World3()`.
///
/// `len(world)` counts the bodies, iteration gives their handles, and `world[handle]` reads one. A copy or a
/// pickle goes on with the same bits as the original.
#[pyclass(module = "prall", frozen, subclass, weakref)]
pub struct World(RwLock<Engine>);

/// Evaluates `$body` with the engine's world, in the manner of [`each`].
macro_rules! read {
    ($world:expr, |$engine:pat_param| $body:expr) => {
        $world.read(|engine| prall_common::each!(engine, |$engine| $body))
    };
}

/// As [`read`], with the right to change it.
macro_rules! change {
    ($world:expr, |$engine:pat_param| $body:expr) => {
        $world.change(|engine| prall_common::each!(engine, |$engine| $body))
    };
}

pub(crate) use {change, read};

/// The handle, for a question that the engine answers with nothing if the body is gone.
fn present<D: prall::Dimension>(world: &prall::World<D>, body: i64) -> Result<prall::BodyId> {
    world.get(handle(body)).ok_or(prall::Error::StaleHandle)?;
    Ok(handle(body))
}

/// Never waits: a handler that waited for its own step would hang.
fn acquired<Guard>(attempt: TryLockResult<Guard>) -> PyResult<Guard> {
    attempt.map_err(|error| {
        PyRuntimeError::new_err(match error {
            TryLockError::WouldBlock => {
                "the world is busy with a step or a query, in another thread or around this callback; \
                 an impact handler can use only its Collision"
            }
            TryLockError::Poisoned(_) => "the world was damaged by an earlier bug in prall",
        })
    })
}

impl World {
    pub fn read<T>(&self, work: impl FnOnce(&Engine) -> Result<T>) -> Result<T> {
        if is_forked() {
            // For its limit on threads. If the world is busy, whoever has it has set that.
            self.change(|_| Ok(())).ok();
        }
        guarded(|| work(&*acquired(self.0.try_read())?))
    }

    pub fn change<T>(&self, work: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
        guarded(|| {
            let mut engine = acquired(self.0.try_write())?;
            if is_forked() {
                each!(&mut *engine, |world| world.set_threads(1));
            }
            work(&mut engine)
        })
    }

    /// A `World2` or a `World3`.
    pub fn wrap(py: Python<'_>, engine: Engine) -> Result<Bound<'_, Self>> {
        let is_planar = matches!(engine, Either::Planar(_));
        let base = PyClassInitializer::from(Self(RwLock::new(engine)));
        Ok(match is_planar {
            true => Bound::new(py, base.add_subclass(World2))?.into_super(),
            false => Bound::new(py, base.add_subclass(World3))?.into_super(),
        })
    }
}

#[pymethods]
impl World {
    #[new]
    fn new() -> PyResult<Self> {
        Err(PyTypeError::new_err("choose the dimensions: World2() or World3()"))
    }

    /// 2 or 3.
    #[getter]
    fn dimensions(this: &Bound<Self>) -> usize {
        if this.is_instance_of::<World2>() { 2 } else { 3 }
    }

    /// An independent world that goes on with the same bits and the same handles.
    fn copy<'py>(&self, py: Python<'py>) -> Result<Bound<'py, Self>> {
        Self::wrap(py, self.read(|engine| Ok(engine.clone()))?)
    }

    /// The whole world as bytes, which `restore` of every later release reads. The last report and the limit on
    /// threads are left out.
    fn snapshot<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        read!(self, |world| Ok(PyBytes::new(py, &py.detach(|| world.snapshot()))))
    }

    /// A digest of the time and of every body's pose and motion. It is the same on every machine.
    fn state_hash(&self) -> Result<u64> {
        read!(self, |world| Ok(world.state_hash()))
    }

    fn __copy__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, Self>> {
        self.copy(py)
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__<'py>(&self, memo: &Object<'py>) -> Result<Bound<'py, Self>> {
        self.copy(memo.py())
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<(Object<'py>, (Bound<'py, PyBytes>,))> {
        Ok((this.get_type().getattr("restore")?, (this.get().snapshot(this.py())?,)))
    }

    fn __repr__(&self) -> String {
        let text = read!(self, |world| {
            Ok(format!(
                "<World{} of {} bodies at time {:?}>",
                <D as prall::Dimension>::AXES,
                world.len(),
                world.time()
            ))
        });
        text.unwrap_or_else(|_| "<World, busy>".to_owned())
    }
}

macro_rules! world_of {
    ($class:ident, $dimension:ty, $variant:ident, $summary:literal) => {
        #[doc = $summary]
        ///
        /// The arguments are those of `set_gravity`, `set_method`, `set_stiffness`, `set_sleep` and `set_threads`.
        #[pyclass(module = "prall", frozen, extends = World)]
        pub struct $class;

        #[pymethods]
        impl $class {
            #[new]
            #[pyo3(signature = (*, gravity=None, method=None, stiffness=None, sleep=true, threads=0))]
            fn new(
                gravity: Option<&Object>,
                method: Option<&Object>,
                stiffness: Option<f64>,
                sleep: bool,
                threads: usize,
            ) -> Result<PyClassInitializer<Self>> {
                let world = World(RwLock::new(Either::$variant(prall::World::new())));
                gravity.map(|gravity| world.set_gravity(gravity)).transpose()?;
                method.map(|method| world.set_method(method)).transpose()?;
                world.set_stiffness(stiffness)?;
                world.set_sleep(sleep)?;
                world.set_threads(threads)?;
                Ok(PyClassInitializer::from(world).add_subclass(Self))
            }

            /// The world of a `snapshot`. Its handles stay valid.
            #[staticmethod]
            fn restore<'py>(py: Python<'py>, snapshot: &[u8]) -> Result<Bound<'py, World>> {
                let world = guarded(|| Ok(py.detach(|| prall::World::<$dimension>::restore(snapshot))?))?;
                World::wrap(py, Either::$variant(world))
            }
        }
    };
}

world_of!(World2, D2, Planar, "An empty 2D world at time zero, by default without gravity.");
world_of!(World3, D3, Spatial, "An empty 3D world at time zero, by default without gravity.");
