//! Adding, reading, changing and removing joints.

use std::mem::MaybeUninit;

use prall_common::joint::KINDS;

use crate::joint::{PrallJoint, PrallJointKind, PrallJointSettings};
use crate::pointers::{List, give, required};
use crate::status::{PrallStatus, constant};
use crate::values::{PrallBodyId, PrallJointId, PrallVector};
use crate::world::{Changed, PrallWorld, change, read};

/// Adds a joint. If its bodies are not where it wants them, they get there gently. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn prall_add_joint(
    world: Changed,
    joint: PrallJoint,
    id: Option<&mut MaybeUninit<PrallJointId>>,
) -> PrallStatus {
    change!(world => {
        give(id, world.add_joint(joint.joint()?)?.into());
        Ok(())
    })
}

/// Removes a joint, and the gears on it.
#[unsafe(no_mangle)]
pub extern "C" fn prall_remove_joint(world: Changed, joint: PrallJointId) -> PrallStatus {
    change!(world => Ok(world.remove_joint(joint.id())?))
}

/// A joint at the moment when it was read.
#[repr(C)]
pub struct PrallJointState {
    pub kind: PrallJointKind,
    pub is_broken: bool,
    pub a: PrallBodyId,
    pub b: PrallBodyId,
    /// On `a` and on `b`.
    pub anchors: [PrallVector; 2],
    /// The angle, travel or length.
    pub value: f64,
    /// How fast the value changes.
    pub speed: f64,
    /// About the axis or axle, with whole turns.
    pub angle: f64,
    pub spin: f64,
    /// How far the anchors are from where the joint would have them.
    pub gap: f64,
    /// On `a`, as a mean over the last step.
    pub force: PrallVector,
    pub torque: PrallVector,
    pub settings: PrallJointSettings,
}

#[unsafe(no_mangle)]
pub extern "C" fn prall_joint_state(
    world: Option<&PrallWorld>,
    joint: PrallJointId,
    state: Option<&mut MaybeUninit<PrallJointState>>,
) -> PrallStatus {
    read!(world => {
        let joint = world.joint(joint.id())?;
        required("state", state)?.write(PrallJointState {
            kind: constant(&KINDS, joint.kind()),
            is_broken: joint.is_broken(),
            a: joint.a().into(),
            b: PrallBodyId::or_none(joint.b()),
            anchors: joint.anchors().map(PrallVector::of),
            value: joint.value(),
            speed: joint.speed(),
            angle: joint.angle(),
            spin: joint.spin(),
            gap: joint.gap(),
            force: PrallVector::of(joint.force()),
            torque: PrallVector::of_spin(joint.torque()),
            settings: joint.settings().into(),
        });
        Ok(())
    })
}

/// Takes the `settings` of a joint's state, with your changes.
#[unsafe(no_mangle)]
pub extern "C" fn prall_edit_joint(
    world: Changed,
    joint: PrallJointId,
    settings: PrallJointSettings,
) -> PrallStatus {
    change!(world => Ok(world.set_joint_settings(joint.id(), settings.settings())?))
}

/// Gives a joint a motor, or changes it.
#[unsafe(no_mangle)]
pub extern "C" fn prall_set_motor(
    world: Changed,
    joint: PrallJointId,
    speed: f64,
    max_force: f64,
) -> PrallStatus {
    change!(world => Ok(world.set_motor(joint.id(), prall::Motor { speed, max_force })?))
}

/// Drives the world's end of a joint steadily to `anchor` during the next step.
#[unsafe(no_mangle)]
pub extern "C" fn prall_move_anchor(world: Changed, joint: PrallJointId, anchor: PrallVector) -> PrallStatus {
    change!(world => Ok(world.move_anchor(joint.id(), anchor.vector::<D>("anchor")?)?))
}

/// Lists every joint, broken ones too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_joints(
    world: Option<&PrallWorld>,
    joints: *mut PrallJointId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    // SAFETY: the caller gives room for that many.
    read!(world => unsafe { List::new("joints", joints, capacity, count)? }.fill(world.joints().map(|(id, _)| id)))
}
