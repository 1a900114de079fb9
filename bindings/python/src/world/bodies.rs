//! Adding, reading, changing and removing one body.

use prall::{Body, Dimension, Explosion};
use prall_common::body::{MOTIONS, options_of, with_options};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList};

use super::{World, change, present, read};
use crate::arguments::{self, bits, keywords, with_filter, word};
use crate::error::Result;
use crate::numbers::{Object, handle, handle_array, handle_number, handles, one, to_python};
use crate::records::{Record, class, dict};
use crate::shape::Shape;
use crate::state::BodyState;

#[pymethods]
impl World {
    /// Adds a body and gives its handle. If it overlaps others, they part gently.
    fn add(&self, body: &Object) -> Result<i64> {
        change!(self, |world| Ok(handle_number(world.add(arguments::body(body)?)?)))
    }

    /// Changes a body in place: its shape, its kind of motion, and any keyword of `Body`. None takes an option away.
    ///
    /// It keeps its handle, its joints and its overlaps with sensors, and its mass unless that or a density is given.
    #[pyo3(signature = (body, *, shape=None, motion=None, **options))]
    fn edit(
        &self,
        body: i64,
        shape: Option<&Shape>,
        motion: Option<&Object>,
        options: Option<&Bound<PyDict>>,
    ) -> Result<()> {
        change!(self, |world| {
            let old = &world[present(world, body)?];
            let shape = shape.map_or(Ok(old.shape()), |shape| shape.in_dimension("shape"))?;
            let motion = motion.map_or(Ok(old.motion()), |motion| word("motion", motion, MOTIONS))?;
            let mut new = Body::from_definition(old.definition(), shape.clone()).motion(motion);
            if let Some(options) = options {
                new = with_options(new, keywords(options)?)?;
            }
            Ok(world.edit(handle(body), |_| new)?)
        })
    }

    /// Removes a body, and wakes what rested on it.
    fn remove(&self, body: i64) -> Result<()> {
        change!(self, |world| Ok(world.remove(handle(body))?))
    }

    /// The body's state at this moment; None if it was removed.
    fn get(&self, body: i64) -> Result<Option<BodyState>> {
        read!(self, |world| Ok(world.get(handle(body)).map(BodyState::of)))
    }

    fn __getitem__(&self, body: i64) -> Result<BodyState> {
        read!(self, |world| Ok(BodyState::of(world.get(handle(body)).ok_or(prall::Error::StaleHandle)?)))
    }

    fn __contains__(&self, body: &Object) -> Result<bool> {
        let id = body.extract().map(handle);
        read!(self, |world| Ok(id.is_ok_and(|id| world.get(id).is_some())))
    }

    fn __len__(&self) -> Result<usize> {
        read!(self, |world| Ok(world.len()))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyIterator>> {
        let ids: Vec<_> = read!(self, |world| Ok(world.bodies().map(|(id, _)| handle_number(id)).collect()))?;
        Ok(PyList::new(py, ids)?.try_iter()?)
    }

    /// Every body, as a list of (handle, state). For many bodies, `positions` and its kin are much faster.
    fn bodies(&self) -> Result<Vec<(i64, BodyState)>> {
        read!(self, |world| Ok(world
            .bodies()
            .map(|(id, body)| (handle_number(id), BodyState::of(body)))
            .collect()))
    }

    /// Puts a body somewhere else at once, past whatever is between. It keeps its velocity.
    ///
    /// A bare position leaves its rotation as it is.
    fn teleport(&self, body: i64, pose: &Object) -> Result<()> {
        change!(self, |world| Ok(
            world.teleport(handle(body), arguments::pose_for(world, handle(body), pose)?)?
        ))
    }

    /// Drives a kinematic body steadily to `pose` during the next step. It stops there.
    ///
    /// A bare position leaves its rotation as it is.
    fn move_to(&self, body: i64, pose: &Object) -> Result<()> {
        change!(self, |world| Ok(
            world.move_to(handle(body), arguments::pose_for(world, handle(body), pose)?)?
        ))
    }

    /// Takes back a `move_to` or a `drive` before the step.
    fn cancel_move(&self, body: i64) -> Result<()> {
        change!(self, |world| Ok(world.cancel_move(handle(body))?))
    }

    /// Sets the velocity of a moving body's origin.
    fn set_velocity(&self, body: i64, velocity: &Object) -> Result<()> {
        change!(self, |world| Ok(world.set_velocity(handle(body), one::<Vector>("velocity", velocity)?)?))
    }

    /// Sets a moving body's spin: a number in 2D, a vector in 3D.
    fn set_spin(&self, body: i64, spin: &Object) -> Result<()> {
        change!(self, |world| Ok(world.set_spin(handle(body), one::<<D as Dimension>::Spin>("spin", spin)?)?))
    }

    /// Adds momentum at a dynamic body's centre of mass.
    fn apply_impulse(&self, body: i64, impulse: &Object) -> Result<()> {
        change!(self, |world| Ok(world.apply_impulse(handle(body), one::<Vector>("impulse", impulse)?)?))
    }

    /// Adds momentum to a dynamic body at a point of the world, which also gives it spin.
    fn apply_impulse_at(&self, body: i64, impulse: &Object, point: &Object) -> Result<()> {
        change!(self, |world| {
            let (impulse, point) = (one::<Vector>("impulse", impulse)?, one::<Vector>("point", point)?);
            Ok(world.apply_impulse_at(handle(body), impulse, point)?)
        })
    }

    /// Pushes a dynamic body's centre of mass throughout the next step. Forces add up.
    fn apply_force(&self, body: i64, force: &Object) -> Result<()> {
        change!(self, |world| Ok(world.apply_force(handle(body), one::<Vector>("force", force)?)?))
    }

    /// As `apply_force` at a point of the world, which also gives a torque.
    fn apply_force_at(&self, body: i64, force: &Object, point: &Object) -> Result<()> {
        change!(self, |world| {
            let (force, point) = (one::<Vector>("force", force)?, one::<Vector>("point", point)?);
            Ok(world.apply_force_at(handle(body), force, point)?)
        })
    }

    /// Turns a dynamic body in the next step.
    fn apply_torque(&self, body: i64, torque: &Object) -> Result<()> {
        change!(self, |world| Ok(
            world.apply_torque(handle(body), one::<<D as Dimension>::Spin>("torque", torque)?)?
        ))
    }

    /// Changes the layers that a body is on and those that it hits, one bit each.
    fn set_layers(&self, body: i64, layers: &Object, hits: &Object) -> Result<()> {
        change!(self, |world| Ok(world.set_layers(
            handle(body),
            bits("layers", layers)?,
            bits("hits", hits)?
        )?))
    }

    /// Changes the bodies that this one never meets: one, several or None.
    fn set_ignores(&self, body: i64, other: Option<&Object>) -> Result<()> {
        let others = other.map(|other| handles("other", other)).transpose()?.unwrap_or_default();
        change!(self, |world| Ok(world.set_ignores(handle(body), others)?))
    }

    /// Changes the only moving body that this one meets.
    fn set_target(&self, body: i64, other: Option<i64>) -> Result<()> {
        change!(self, |world| Ok(world.set_target(handle(body), other.map(handle))?))
    }

    /// Changes your own number for a body.
    fn set_user_data(&self, body: i64, user_data: &Object) -> Result<()> {
        change!(self, |world| Ok(world.set_user_data(handle(body), bits("user_data", user_data)?)?))
    }

    /// Every property of a body as it is now: `world.definition(body).options["damping"]`.
    fn definition<'py>(&self, py: Python<'py>, body: i64) -> Result<Object<'py>> {
        read!(self, |world| {
            let body = &world[present(world, body)?];
            let arguments = (body.motion().record(py)?, body.shape().record(py)?);
            Ok(class!(py, "prall", "Body").call(arguments, Some(&dict(py, options_of(body))?))?)
        })
    }

    /// Every point of lasting contact, those of sleeping bodies too.
    fn contacts<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        read!(self, |world| world.contacts().collect::<Vec<_>>().record(py))
    }

    /// The points of lasting contact of one body of any kind. It is `b` in each, so the forces act on it.
    fn contacts_of<'py>(&self, py: Python<'py>, body: i64) -> Result<Object<'py>> {
        read!(self, |world| world.contacts_of(present(world, body)?).collect::<Vec<_>>().record(py))
    }

    /// Pushes the surfaces that can be seen from `centre`, with an impulse of `strength` per area that fades
    /// to nothing at `radius`. Gives (handle, impulse) for each moving body that it reaches.
    #[pyo3(signature = (centre, radius, strength, filter=None))]
    fn explode<'py>(
        &self,
        centre: &Object<'py>,
        radius: f64,
        strength: f64,
        filter: Option<&Object>,
    ) -> Result<Vec<(i64, Object<'py>)>> {
        change!(self, |world| with_filter(filter, |filter| {
            let explosion = Explosion::new(one::<Vector>("centre", centre)?, radius, strength);
            let reached = world.explode(&explosion, filter)?.into_iter();
            Ok(reached.map(|(id, impulse)| (handle_number(id), to_python(centre.py(), impulse))).collect())
        }))
    }

    /// The bodies that a moving body is in lasting contact with.
    fn touching<'py>(&self, py: Python<'py>, body: i64) -> Result<Object<'py>> {
        read!(self, |world| Ok(handle_array(py, world.touching(present(world, body)?))))
    }
}
