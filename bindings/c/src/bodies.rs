//! Adding, reading, changing and removing one body.

use std::mem::MaybeUninit;

use prall::{BodyState, Dimension, Explosion};
use prall_common::dimension::Dim;

use crate::body::{MOTIONS, PrallBody, PrallMotion};
use crate::pointers::{List, give, required};
use crate::query::{PrallFilter, filter_of};
use crate::shape::PrallShape;
use crate::status::{PrallStatus, Result, constant};
use crate::values::{PrallBodyId, PrallPose, PrallRotation, PrallVector};
use crate::world::{Changed, PrallWorld, change, read};

pub fn find<D: Dimension>(world: &prall::World<D>, body: PrallBodyId) -> Result<&BodyState<D>> {
    Ok(world.get(body.id()).ok_or(prall::Error::StaleHandle)?)
}

/// Adds a body. If it overlaps others, they part gently. `id` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_add(
    world: Changed,
    body: PrallBody,
    id: Option<&mut MaybeUninit<PrallBodyId>>,
) -> PrallStatus {
    change!(world => {
        // SAFETY: the caller gives arrays of the stated lengths.
        give(id, world.add(unsafe { body.body(None)? })?.into());
        Ok(())
    })
}

/// The definition of a body as it is now, for `prall_edit`. Its `shape`, `ignores` and `parts` are NULL.
#[unsafe(no_mangle)]
pub extern "C" fn prall_definition(
    world: Option<&PrallWorld>,
    id: PrallBodyId,
    body: Option<&mut MaybeUninit<PrallBody>>,
) -> PrallStatus {
    read!(world => {
        required("body", body)?.write(PrallBody::of(&find(world, id)?.definition()));
        Ok(())
    })
}

/// Changes a body in place. It keeps its id and its joints, and its shape, ignores and parts where those are NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_edit(world: Changed, id: PrallBodyId, body: PrallBody) -> PrallStatus {
    change!(world => {
        // SAFETY: the caller gives arrays of the stated lengths.
        let new = unsafe { body.body(Some(find(world, id)?))? };
        Ok(world.edit(id.id(), |_| new)?)
    })
}

/// Removes a body and its joints, and wakes what rested on it.
#[unsafe(no_mangle)]
pub extern "C" fn prall_remove(world: Changed, body: PrallBodyId) -> PrallStatus {
    change!(world => Ok(world.remove(body.id())?))
}

/// A body's shape. Free it like any other.
#[unsafe(no_mangle)]
pub extern "C" fn prall_shape_of(
    world: Option<&PrallWorld>,
    body: PrallBodyId,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    read!(world => {
        required("shape", shape)?.write(Box::new(PrallShape { shape: D::erase(find(world, body)?.shape().clone()) }));
        Ok(())
    })
}

/// A body at the moment when it was read.
#[repr(C)]
pub struct PrallState {
    /// Of the shape's origin.
    pub position: PrallVector,
    pub rotation: PrallRotation,
    /// Of the shape's origin.
    pub velocity: PrallVector,
    pub spin: PrallVector,
    /// The centre of mass of a dynamic body, and the origin of any other.
    pub centre: PrallVector,
    /// Infinite unless the body is dynamic.
    pub mass: f64,
    pub kinetic_energy: f64,
    pub user_data: u64,
    pub motion: PrallMotion,
    pub is_asleep: bool,
}

#[unsafe(no_mangle)]
pub extern "C" fn prall_state(
    world: Option<&PrallWorld>,
    body: PrallBodyId,
    state: Option<&mut MaybeUninit<PrallState>>,
) -> PrallStatus {
    read!(world => {
        let body = find(world, body)?;
        required("state", state)?.write(PrallState {
            position: PrallVector::of(body.position()),
            rotation: PrallRotation::of(body.rotation()),
            velocity: PrallVector::of(body.velocity()),
            spin: PrallVector::of_spin(body.spin()),
            centre: PrallVector::of(body.centre()),
            mass: body.mass(),
            kinetic_energy: body.kinetic_energy(),
            user_data: body.user_data(),
            motion: constant(MOTIONS, body.motion()),
            is_asleep: body.is_asleep(),
        });
        Ok(())
    })
}

/// Puts a body somewhere else at once, past whatever is between. It keeps its velocity.
#[unsafe(no_mangle)]
pub extern "C" fn prall_teleport(world: Changed, body: PrallBodyId, pose: PrallPose) -> PrallStatus {
    change!(world => Ok(world.teleport(body.id(), pose.pose()?)?))
}

/// Drives a kinematic body steadily to `pose` during the next step. It stops there.
#[unsafe(no_mangle)]
pub extern "C" fn prall_move_to(world: Changed, body: PrallBodyId, pose: PrallPose) -> PrallStatus {
    change!(world => Ok(world.move_to(body.id(), pose.pose()?)?))
}

/// Takes back a `prall_move_to` or a `prall_drive` before the step.
#[unsafe(no_mangle)]
pub extern "C" fn prall_cancel_move(world: Changed, body: PrallBodyId) -> PrallStatus {
    change!(world => Ok(world.cancel_move(body.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn prall_set_velocity(
    world: Changed,
    body: PrallBodyId,
    velocity: PrallVector,
) -> PrallStatus {
    change!(world => Ok(world.set_velocity(body.id(), velocity.vector::<D>("velocity")?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn prall_set_spin(world: Changed, body: PrallBodyId, spin: PrallVector) -> PrallStatus {
    change!(world => Ok(world.set_spin(body.id(), spin.spin::<D>("spin")?)?))
}

/// Adds momentum at a point of the world; with NULL, at the centre of mass.
#[unsafe(no_mangle)]
pub extern "C" fn prall_apply_impulse(
    world: Changed,
    body: PrallBodyId,
    impulse: PrallVector,
    point: Option<&PrallVector>,
) -> PrallStatus {
    change!(world => {
        let impulse = impulse.vector::<D>("impulse")?;
        Ok(match point {
            Some(point) => world.apply_impulse_at(body.id(), impulse, point.vector::<D>("point")?),
            None => world.apply_impulse(body.id(), impulse),
        }?)
    })
}

/// Pushes throughout the next step, at a point of the world; with NULL, at the centre of mass. Forces add up.
#[unsafe(no_mangle)]
pub extern "C" fn prall_apply_force(
    world: Changed,
    body: PrallBodyId,
    force: PrallVector,
    point: Option<&PrallVector>,
) -> PrallStatus {
    change!(world => {
        let force = force.vector::<D>("force")?;
        Ok(match point {
            Some(point) => world.apply_force_at(body.id(), force, point.vector::<D>("point")?),
            None => world.apply_force(body.id(), force),
        }?)
    })
}

/// Turns a dynamic body throughout the next step.
#[unsafe(no_mangle)]
pub extern "C" fn prall_apply_torque(world: Changed, body: PrallBodyId, torque: PrallVector) -> PrallStatus {
    change!(world => Ok(world.apply_torque(body.id(), torque.spin::<D>("torque")?)?))
}

/// What an explosion gave a body.
#[repr(C)]
pub struct PrallPush {
    pub body: PrallBodyId,
    pub impulse: PrallVector,
}

/// Pushes the surfaces that `centre` can see, by an impulse of `strength` per area that fades out at `radius`.
/// Lists the moving bodies that it reaches. `filter` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_explode(
    world: Changed,
    centre: PrallVector,
    radius: f64,
    strength: f64,
    filter: Option<&PrallFilter>,
    pushes: *mut PrallPush,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    change!(world => {
        // SAFETY: the caller gives a valid filter, and room for that many.
        let (filter, list) = unsafe { (filter_of(filter)?, List::new("pushes", pushes, capacity, count)?) };
        let reached = world.explode(&Explosion::new(centre.vector::<D>("centre")?, radius, strength), &filter)?;
        list.fill(reached.into_iter().map(|(body, impulse)| PrallPush { body: body.into(), impulse: PrallVector::of(impulse) }))
    })
}
