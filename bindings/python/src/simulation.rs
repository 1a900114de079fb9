//! `prall.Simulation`: a world with what only its scene knows.

use std::mem::swap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use prall::{BodyId, JointId};
use prall_common::dimension::Either;
use prall_common::{each, either};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Result, os_error};
use crate::level;
use crate::numbers::{Object, handle, handle_array, handle_number, joint_number};
use crate::report::Report;
use crate::scene::Scene;
use crate::world::{Engine, World, portal_id, read, room_id};

type Built = either!(prall_scene::Simulation);

/// A built scene: the world, the names of its bodies and how long to run it.
#[pyclass(module = "prall", frozen)]
pub struct Simulation {
    /// The world, ready to step.
    #[pyo3(get)]
    world: Py<World>,
    /// The length of a step.
    #[pyo3(get)]
    dt: f64,
    /// The time to run for.
    #[pyo3(get)]
    time: f64,
    /// Whether geometry came from a format in which y points down, so that pictures should show it so.
    #[pyo3(get)]
    y_down: bool,
    has_portals: bool,
    /// With an empty world, since Python holds the real one.
    rest: Mutex<Built>,
}

fn swap_worlds(engine: &mut Engine, rest: &mut Built) {
    match (engine, rest) {
        (Either::Planar(world), Either::Planar(rest)) => swap(world, &mut rest.world),
        (Either::Spatial(world), Either::Spatial(rest)) => swap(world, &mut rest.world),
        _ => unreachable!("both came from one simulation"),
    }
}

impl Simulation {
    pub fn new(py: Python, world: Engine, rest: Built) -> Result<Self> {
        let (dt, time, y_down) = each!(&rest, |rest| (rest.dt, rest.time, rest.y_down));
        let has_portals = each!(&world, |world| world.portals().next().is_some());
        Ok(Self {
            world: World::wrap(py, world)?.unbind(),
            dt,
            time,
            y_down,
            has_portals,
            rest: Mutex::new(rest),
        })
    }

    /// Whoever holds it must not wait for the GIL.
    fn rest(&self) -> MutexGuard<'_, Built> {
        self.rest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The scene's bodies that are still there and whose names are `wanted`.
    fn named(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<BodyId>> {
        let ids: Vec<_> = each!(&*self.rest(), |rest| rest
            .ids()
            .iter()
            .copied()
            .filter(|&id| wanted(rest.name(id)))
            .collect());
        read!(self.world.get(), |world| Ok(ids.into_iter().filter(|&id| world.get(id).is_some()).collect()))
    }

    /// Puts the two halves together while `work` runs.
    fn whole<T>(&self, work: impl FnOnce(&Built) -> Result<T>) -> Result<T> {
        self.world.get().change(|engine| {
            let mut rest = self.rest();
            swap_worlds(engine, &mut rest);
            let result = work(&rest);
            swap_worlds(engine, &mut rest);
            result
        })
    }

    pub fn to_snapshot(&self) -> Result<Vec<u8>> {
        self.whole(|built| Ok(each!(built, |built| built.to_snapshot())))
    }
}

fn is_member(name: &str, swarm: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(stem, number)| stem == swarm && number.parse::<u64>().is_ok())
}

#[pymethods]
impl Simulation {
    /// `world.run` for the scene's time, with the scene's step.
    #[pyo3(signature = (*, handler=None, record=false))]
    fn run(&self, py: Python, handler: Option<&Object>, record: bool) -> Result<Report> {
        self.world.get().run(py, self.time, self.dt, handler, record)
    }

    /// What each of the scene's levels became. A snapshot or a pickle keeps the bodies and their names, but not this.
    #[getter]
    fn levels<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        let levels = each!(&*self.rest(), |rest| rest.levels.clone());
        levels.iter().map(|added| level::record(py, added)).collect()
    }

    /// The handle of the body with this name. Raises KeyError if there is none.
    fn find(&self, name: &str) -> Result<i64> {
        let found = self.named(|other| other == name)?.first().copied();
        Ok(handle_number(found.ok_or_else(|| PyKeyError::new_err(format!("no body is named {name:?}")))?))
    }

    /// A body's name. The wall of a closed portal has the portal's, and a body that was added to the world
    /// directly an empty one. An impact handler may ask, except about the wall of a portal.
    fn name(&self, body: i64) -> Result<String> {
        let ask = |built: &Built| each!(built, |built| built.name(handle(body)).to_owned());
        let name = ask(&self.rest());
        if name.is_empty() && self.has_portals { self.whole(|built| Ok(ask(built))) } else { Ok(name) }
    }

    /// The handle of the joint with this name. Raises KeyError if there is none.
    fn find_joint(&self, name: &str) -> Result<i64> {
        let found = self.whole(|built| Ok(each!(built, |built| built.find_joint(name))))?;
        Ok(joint_number(found.ok_or_else(|| PyKeyError::new_err(format!("no joint is named {name:?}")))?))
    }

    /// A joint's name; empty for one that was added to the world directly.
    fn joint_name(&self, joint: i64) -> String {
        each!(&*self.rest(), |rest| rest.joint_name(JointId::from_bits(joint.cast_unsigned())).to_owned())
    }

    /// A room's name; empty for one that was added to the world directly.
    fn room_name(&self, room: i64) -> Result<String> {
        let room = read!(self.world.get(), |world| room_id(world, room))?;
        Ok(each!(&*self.rest(), |rest| rest.room_name(room).to_owned()))
    }

    /// A portal's name; empty for one that was added to the world directly.
    fn portal_name(&self, portal: i64) -> Result<String> {
        let portal = read!(self.world.get(), |world| portal_id(world, portal))?;
        Ok(each!(&*self.rest(), |rest| rest.portal_name(portal).to_owned()))
    }

    /// The handles of the scene's bodies that are still there, or of the members of the swarm with this name.
    #[pyo3(signature = (swarm=None))]
    fn ids<'py>(&self, py: Python<'py>, swarm: Option<&str>) -> Result<Object<'py>> {
        let ids = self.named(|name| swarm.is_none_or(|swarm| is_member(name, swarm)))?;
        match swarm {
            Some(swarm) if ids.is_empty() => {
                Err(PyKeyError::new_err(format!("no body is of a swarm named {swarm:?}")).into())
            }
            _ => Ok(handle_array(py, ids)),
        }
    }

    /// Writes a snapshot file, which `Scene.load` and the `prall` command open. If that fails, an older file is
    /// left whole.
    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        py.detach(|| self.whole(|built| each!(built, |built| built.save(&path)).map_err(os_error)))
    }

    #[staticmethod]
    fn _restore(py: Python, snapshot: &[u8]) -> Result<Self> {
        Scene::from_bytes(py, "simulation.prall".into(), snapshot)?.build(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Object<'py>, (Bound<'py, PyBytes>,))> {
        Ok((py.get_type::<Self>().getattr("_restore")?, (PyBytes::new(py, &self.to_snapshot()?),)))
    }

    fn __repr__(&self, py: Python) -> String {
        format!("<Simulation of {:?}, dt={:?}, time={:?}>", self.world.bind(py), self.dt, self.time)
    }
}
