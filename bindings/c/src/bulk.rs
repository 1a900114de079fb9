//! Many bodies or contacts at once.

use std::mem::MaybeUninit;

use prall::LastingContact;
use prall_common::dimension::Dim;

use crate::bodies::find;
use crate::pointers::{List, array, room};
use crate::status::PrallStatus;
use crate::values::{PrallBodyId, PrallPose, PrallVector};
use crate::world::{PrallWorld, read};

/// Lists every body, fixed ones too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_bodies(
    world: Option<&PrallWorld>,
    bodies: *mut PrallBodyId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    // SAFETY: the caller gives room for that many.
    read!(world => unsafe { List::new("bodies", bodies, capacity, count)? }.fill(world.bodies().map(|(id, _)| id)))
}

/// Reads the poses of `count` bodies into as many `poses`, for drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_poses(
    world: Option<&PrallWorld>,
    bodies: *const PrallBodyId,
    count: usize,
    poses: *mut PrallPose,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives two arrays of that length.
        let (bodies, poses) = unsafe { (array("bodies", bodies, count)?, room("poses", poses, count)?) };
        for (&body, pose) in bodies.iter().zip(poses) {
            pose.write(PrallPose::of(find(world, body)?.pose()));
        }
        Ok(())
    })
}

/// One point at which two bodies are in lasting contact.
#[repr(C)]
pub struct PrallContact {
    pub a: PrallBodyId,
    pub b: PrallBodyId,
    pub point: PrallVector,
    /// From `a` to `b`.
    pub normal: PrallVector,
    /// On `b` during the last step, with friction.
    pub force: PrallVector,
    pub part_a: u32,
    pub part_b: u32,
}

impl<D: Dim> From<LastingContact<D>> for PrallContact {
    fn from(contact: LastingContact<D>) -> Self {
        let [point, normal, force] = [contact.point, contact.normal, contact.force].map(PrallVector::of);
        Self {
            a: contact.a.into(),
            b: contact.b.into(),
            point,
            normal,
            force,
            part_a: contact.part_a,
            part_b: contact.part_b,
        }
    }
}

/// Lists the points of lasting contact of a body, which is `b` in each. With the id 0, it lists all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_contacts(
    world: Option<&PrallWorld>,
    body: PrallBodyId,
    contacts: *mut PrallContact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    read!(world => {
        // SAFETY: the caller gives room for that many.
        let list = unsafe { List::new("contacts", contacts, capacity, count)? };
        match body.stated() {
            Some(id) => find(world, body).and_then(|_| list.fill(world.contacts_of(id))),
            None => list.fill(world.contacts()),
        }
    })
}
