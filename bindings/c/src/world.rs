//! A world's life, its totals and its snapshots.

use std::mem::MaybeUninit;
use std::sync::{RwLock, TryLockError, TryLockResult};

use prall_common::{either, in_dimensions};

use crate::pointers::{array, required};
use crate::status::{Failure, PrallStatus, Result, invalid, status};
use crate::step::PrallEvent;
use crate::values::PrallVector;

/// Bodies, and the time that moves them. Many threads may ask one world at once, while none changes it.
pub struct PrallWorld {
    pub(crate) inner: RwLock<Inner>,
}

pub struct Inner {
    pub engine: either!(prall::World),
    /// Those of the last step, which its report points to.
    pub events: Vec<PrallEvent>,
}

/// A world that the call changes, under its lock. The header has it without `const`.
pub type Changed<'a> = Option<&'a PrallWorld>;

/// Never waits: a handler that waited for its own step would hang.
pub fn acquired<Guard>(attempt: TryLockResult<Guard>) -> Result<Guard> {
    attempt.map_err(|error| match error {
        TryLockError::WouldBlock => Failure(
            PrallStatus::PRALL_BUSY,
            "the world is busy with a step or a query, in another thread or around this callback".into(),
        ),
        TryLockError::Poisoned(_) => {
            Failure(PrallStatus::PRALL_BUG, "the world was damaged by an earlier bug in prall".into())
        }
    })
}

/// The status of `$body`, which has the engine's world in the manner of `each`.
macro_rules! read {
    ($world:ident => $body:expr) => {
        $crate::status::status(|| {
            let inner =
                $crate::world::acquired($crate::pointers::required("world", $world)?.inner.try_read())?;
            prall_common::each!(&inner.engine, |$world| $body)
        })
    };
}

/// As [`read`], with the right to change it.
macro_rules! change {
    ($world:ident => $body:expr) => {
        $crate::status::status(|| {
            let mut inner =
                $crate::world::acquired($crate::pointers::required("world", $world)?.inner.try_write())?;
            prall_common::each!(&mut inner.engine, |$world| $body)
        })
    };
}

pub(crate) use {change, read};

pub fn checked_dimensions(dimensions: u32) -> Result<u32> {
    match dimensions {
        2 | 3 => Ok(dimensions),
        _ => Err(invalid("dimensions", format!("must be 2 or 3, but is {dimensions}"))),
    }
}

/// Makes an empty world in 2 or 3 dimensions, at time zero and without gravity.
#[unsafe(no_mangle)]
pub extern "C" fn prall_world_new(
    dimensions: u32,
    world: Option<&mut MaybeUninit<Box<PrallWorld>>>,
) -> PrallStatus {
    status(|| {
        let engine = in_dimensions!(checked_dimensions(dimensions)?, Tagged(prall::World::<D>::new()));
        required("world", world)?
            .write(Box::new(PrallWorld { inner: RwLock::new(Inner { engine, events: Vec::new() }) }));
        Ok(())
    })
}

/// Frees a world, which may be NULL. It fails only in a callback of that world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_world_free(world: *mut PrallWorld) -> PrallStatus {
    status(|| {
        // SAFETY: it is NULL or came from `prall_world_new`.
        let Some(alive) = (unsafe { world.as_ref() }) else { return Ok(()) };
        alive.inner.clear_poison();
        drop(acquired(alive.inner.try_write())?);
        // SAFETY: it came from a box, and no call holds its lock.
        drop(unsafe { Box::from_raw(world) });
        Ok(())
    })
}

/// Sums over a whole world.
#[repr(C)]
pub struct PrallTotals {
    /// Of all steps so far.
    pub time: f64,
    /// Kinetic, rotational and potential.
    pub energy: f64,
    pub momentum: PrallVector,
    /// About the origin.
    pub angular_momentum: PrallVector,
}

#[unsafe(no_mangle)]
pub extern "C" fn prall_totals(
    world: Option<&PrallWorld>,
    totals: Option<&mut MaybeUninit<PrallTotals>>,
) -> PrallStatus {
    read!(world => {
        required("totals", totals)?.write(PrallTotals {
            time: world.time(),
            energy: world.energy(),
            momentum: PrallVector::of(world.momentum()),
            angular_momentum: PrallVector::of_spin(world.angular_momentum()),
        });
        Ok(())
    })
}

/// A digest of the time and of every body's pose and motion. It is the same on every machine.
#[unsafe(no_mangle)]
pub extern "C" fn prall_state_hash(
    world: Option<&PrallWorld>,
    hash: Option<&mut MaybeUninit<u64>>,
) -> PrallStatus {
    read!(world => {
        required("hash", hash)?.write(world.state_hash());
        Ok(())
    })
}

/// A whole world as bytes, which prall opens in every language and every later release.
#[repr(C)]
pub struct PrallSnapshot {
    pub bytes: *mut u8,
    pub length: usize,
}

/// Free the result with `prall_snapshot_free`.
#[unsafe(no_mangle)]
pub extern "C" fn prall_snapshot(
    world: Option<&PrallWorld>,
    snapshot: Option<&mut MaybeUninit<PrallSnapshot>>,
) -> PrallStatus {
    read!(world => {
        let (place, bytes) = (required("snapshot", snapshot)?, Box::into_raw(world.snapshot().into_boxed_slice()));
        place.write(PrallSnapshot { bytes: bytes.cast(), length: bytes.len() });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_snapshot_free(snapshot: PrallSnapshot) {
    if !snapshot.bytes.is_null() {
        // SAFETY: `prall_snapshot` made these two of a box.
        drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(snapshot.bytes, snapshot.length)) });
    }
}

/// Makes the world that of a snapshot, with its ids. The limit on threads is the default again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_restore(world: Changed, bytes: *const u8, length: usize) -> PrallStatus {
    change!(world => {
        // SAFETY: the caller gives an array of that length.
        *world = prall::World::restore(unsafe { array("bytes", bytes, length)? })?;
        Ok(())
    })
}

/// Makes the world a copy of another, with its ids. It is much faster than a snapshot, and so suits rollback.
#[unsafe(no_mangle)]
pub extern "C" fn prall_copy_from(world: Changed, other: Option<&PrallWorld>) -> PrallStatus {
    status(|| {
        let copy = acquired(required("other", other)?.inner.try_read())?.engine.clone();
        acquired(required("world", world)?.inner.try_write())?.engine = copy;
        Ok(())
    })
}
