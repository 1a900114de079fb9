//! Viewers, and the rules that skip what they do not see.

use prall::RoomId;
use pyo3::prelude::*;

use super::{World, change, present, read};
use crate::arguments;
use crate::error::Result;
use crate::numbers::{Object, handle};
use crate::records::Record;

/// Names a viewer in its world and in copies of that world. It does not pickle: ask `World.viewers` again.
#[pyclass(module = "prall", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct ViewerId(prall::ViewerId);

#[pymethods]
impl World {
    /// Adds a viewer. It changes nothing until an exclusion rule or an aimed projectile asks what it sees.
    fn add_viewer(&self, viewer: &Object) -> Result<ViewerId> {
        change!(self, |world| Ok(ViewerId(world.add_viewer(arguments::viewer(viewer)?)?)))
    }

    /// Moves or changes a viewer.
    fn set_viewer(&self, id: &ViewerId, viewer: &Object) -> Result<()> {
        change!(self, |world| Ok(world.set_viewer(id.0, arguments::viewer(viewer)?)?))
    }

    /// Removes a viewer.
    fn remove_viewer(&self, id: &ViewerId) -> Result<()> {
        change!(self, |world| Ok(world.remove_viewer(id.0)?))
    }

    /// Every viewer, as a list of (id, viewer), in world coordinates and so without its body.
    fn viewers<'py>(&self, py: Python<'py>) -> Result<Vec<(ViewerId, Object<'py>)>> {
        read!(self, |world| world.viewers().map(|(id, eye)| Ok((ViewerId(id), eye.record(py)?))).collect())
    }

    /// The viewer's own room and those that it sees through open portals.
    fn rooms_seen(&self, viewer: &ViewerId) -> Result<Vec<usize>> {
        read!(self, |world| Ok(world.rooms_seen(viewer.0)?.into_iter().map(RoomId::index).collect()))
    }

    /// The rules that skip pairs of moving bodies.
    #[getter]
    fn exclusion<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        read!(self, |world| Ok(world.exclusion()))?.record(py)
    }

    /// Sets the rules that skip pairs of moving bodies, from the next step on.
    fn set_exclusion(&self, rules: &Object) -> Result<()> {
        let rules = arguments::exclusion(rules)?;
        change!(self, |world| Ok(world.set_exclusion(rules)?))
    }

    /// Whether the last step left the body out for being out of view, too far, or in a room that is not seen.
    fn is_excluded(&self, body: i64) -> Result<bool> {
        read!(self, |world| Ok(world.is_excluded(present(world, body)?)))
    }

    /// Changes the shooter whose viewers limit what this body meets.
    fn set_aimed_by(&self, body: i64, shooter: Option<i64>) -> Result<()> {
        change!(self, |world| Ok(world.set_aimed_by(handle(body), shooter.map(handle))?))
    }

    /// Changes whether the body meets every other, whatever the rules of exclusion.
    fn set_exempt(&self, body: i64, exempt: bool) -> Result<()> {
        change!(self, |world| Ok(world.set_exempt(handle(body), exempt)?))
    }
}
