//! Rooms and portals. Each is an `int` in Python: they count up from 0 as they are added.

use prall::{Dimension, PortalId, RoomId};
use pyo3::prelude::*;

use super::{World, change, present, read};
use crate::arguments;
use crate::error::{Result, invalid};
use crate::numbers::{self, Object, handle_array, handle_number, one};
use crate::records::Record;
use crate::shape::Shape;

fn numbered<Id>(name: &str, number: i64, mut ids: impl Iterator<Item = Id>) -> Result<Id> {
    let id = usize::try_from(number).ok().and_then(|index| ids.nth(index));
    id.ok_or_else(|| invalid(name, format!("is {number}, but the world has none of that number")))
}

pub fn room_id<D: Dimension>(world: &prall::World<D>, number: i64) -> Result<RoomId> {
    numbered("room", number, world.rooms().map(|(id, _)| id))
}

pub fn portal_id<D: Dimension>(world: &prall::World<D>, number: i64) -> Result<PortalId> {
    numbered("portal", number, world.portals().map(|(id, _)| id))
}

#[pymethods]
impl World {
    /// Adds a room, and gives its number. Its volume is a solid shape, a watertight mesh or a closed contour.
    /// It has no walls of its own.
    fn add_room(&self, shape: &Shape, pose: &Object) -> Result<usize> {
        change!(self, |world| {
            Ok(world.add_room(shape.in_dimension("shape")?.clone(), arguments::pose("pose", pose)?)?.index())
        })
    }

    /// Adds an open portal between two rooms, and gives its number. The points are the ends of a segment in 2D,
    /// and the corners of a flat polygon in 3D.
    fn add_portal(&self, between: [i64; 2], points: &Object) -> Result<usize> {
        change!(self, |world| {
            let between = [room_id(world, between[0])?, room_id(world, between[1])?];
            Ok(world.add_portal(between, numbers::points::<Vector>("points", points)?)?.index())
        })
    }

    /// Closes a portal or opens it. A closed one cannot be seen through, and is a wall.
    fn set_portal_closed(&self, portal: i64, closed: bool) -> Result<()> {
        change!(self, |world| Ok(world.set_portal_closed(portal_id(world, portal)?, closed)?))
    }

    /// The fixed body that fills a closed portal; None for an open one.
    fn portal_wall(&self, portal: i64) -> Result<Option<i64>> {
        read!(self, |world| Ok(world.portal_wall(portal_id(world, portal)?).map(handle_number)))
    }

    /// Every room, as a list of (number, room).
    fn rooms<'py>(&self, py: Python<'py>) -> Result<Vec<(usize, Object<'py>)>> {
        read!(self, |world| world.rooms().map(|(id, room)| Ok((id.index(), room.record(py)?))).collect())
    }

    /// Every portal, as a list of (number, portal).
    fn portals<'py>(&self, py: Python<'py>) -> Result<Vec<(usize, Object<'py>)>> {
        read!(self, |world| world.portals().map(|(id, door)| Ok((id.index(), door.record(py)?))).collect())
    }

    /// The room that holds a point, or None. Where rooms overlap, the smallest.
    fn room_at(&self, point: &Object) -> Result<Option<usize>> {
        read!(self, |world| {
            let point = prall_common::numbers::finite("point", one::<Vector>("point", point)?)?;
            Ok(world.room_at(point).map(RoomId::index))
        })
    }

    /// The room of the body's centre, or None.
    fn room_of(&self, body: i64) -> Result<Option<usize>> {
        read!(self, |world| Ok(world.room_of(present(world, body)?).map(RoomId::index)))
    }

    /// The body's room, and that behind each open portal that its bounding sphere reaches.
    fn rooms_of(&self, body: i64) -> Result<Vec<usize>> {
        read!(self, |world| Ok(world
            .rooms_of(present(world, body)?)
            .into_iter()
            .map(RoomId::index)
            .collect()))
    }

    /// The moving bodies that belong to a room.
    fn bodies_in_room<'py>(&self, py: Python<'py>, room: i64) -> Result<Object<'py>> {
        read!(self, |world| Ok(handle_array(py, world.bodies_in_room(room_id(world, room)?))))
    }
}
