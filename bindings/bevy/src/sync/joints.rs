//! From the joints' components to the engine.

use bevy_ecs::prelude::*;
use prall::{JointId, JointKind};

use crate::error::Error;
use crate::joint::Joint;
use crate::messages::Refusals;
use crate::physics::Physics;
use crate::space::{Space, to_engine};

/// An entity's joint, and its component as the engine last saw it.
pub(crate) struct Coupling<D: Space> {
    /// None if it was never accepted.
    pub id: Option<JointId>,
    joint: Joint<D>,
    is_refused: bool,
}

pub(crate) fn read_joints<D: Space>(
    mut physics: ResMut<Physics<D>>,
    joints: Query<(Entity, Ref<Joint<D>>)>,
    mut refusals: Refusals,
) {
    let physics = &mut *physics;
    let mut gone: Vec<_> =
        physics.couplings.keys().copied().filter(|&entity| !joints.contains(entity)).collect();
    // The order of removal decides later handles, so it must not be that of a hash map.
    gone.sort_unstable();
    gone.into_iter().for_each(|entity| remove(physics, entity));
    // Gears last, since they need their joints.
    for gears in [false, true] {
        for (entity, joint) in joints.iter().filter(|(_, joint)| (joint.kind == JointKind::Gear) == gears) {
            let was_refused = physics.couplings.get(&entity).is_some_and(|known| known.is_refused);
            if let Err(error) = update(physics, entity, &joint) {
                let id = physics.couplings.get(&entity).and_then(|known| known.id);
                physics.couplings.insert(entity, Coupling { id, joint: *joint, is_refused: true });
                // A component with NaN never equals itself, and would be reported in every step.
                if joint.is_changed() || !was_refused {
                    refusals.report(entity, error);
                }
            }
        }
    }
}

fn remove<D: Space>(physics: &mut Physics<D>, entity: Entity) {
    if let Some(id) = physics.couplings.remove(&entity).and_then(|known| known.id) {
        // It may have gone with one of its bodies.
        physics.world.remove_joint(id).ok();
    }
}

fn update<D: Space>(physics: &mut Physics<D>, entity: Entity, joint: &Joint<D>) -> Result<(), Error> {
    let mut settings = joint.settings;
    settings.user_data = entity.to_bits();
    let known = physics.couplings.get(&entity).map(|known| (known.id, known.joint));
    let id = match known {
        Some((id, before)) if before == *joint && id.is_none_or(|id| physics.world.joint(id).is_ok()) => {
            return Ok(());
        }
        Some((Some(id), before)) if physics.world.joint(id).is_ok() && is_adjusted(&before, joint) => {
            physics.world.set_joint_settings(id, settings)?;
            if before.anchors[1] != joint.anchors[1] {
                physics.world.move_anchor(id, to_engine::<D>(joint.anchors[1]))?;
            }
            id
        }
        _ => {
            remove(physics, entity);
            // It waits for bodies that are yet to come.
            let Some(described) = describe(physics, joint) else { return Ok(()) };
            physics.world.add_joint(described.settings(settings))?
        }
    };
    physics.couplings.insert(entity, Coupling { id: Some(id), joint: *joint, is_refused: false });
    Ok(())
}

/// Whether only its settings and its end in the world have changed.
fn is_adjusted<D: Space>(before: &Joint<D>, now: &Joint<D>) -> bool {
    let end = if now.b.is_none() { now.anchors[1] } else { before.anchors[1] };
    *now == Joint { anchors: [before.anchors[0], end], settings: now.settings, ..*before }
}

fn describe<D: Space>(physics: &Physics<D>, joint: &Joint<D>) -> Option<prall::Joint<D>> {
    if joint.kind == JointKind::Gear {
        return Some(prall::Joint::gear(physics.joint_id(joint.a)?, physics.joint_id(joint.b?)?, 1.0));
    }
    let (a, b) = (physics.id(joint.a)?, joint.b.map_or(Some(None), |b| physics.id(b).map(Some))?);
    let ([anchor, other], axis) =
        (joint.anchors.map(to_engine::<D>), to_engine::<D>(joint.axis.unwrap_or_default()));
    let described = match joint.kind {
        JointKind::Hinge => prall::Joint::hinge(a, b, anchor),
        JointKind::Slider => prall::Joint::slider(a, b, axis).anchor(anchor),
        JointKind::Ball => prall::Joint::ball(a, b, anchor),
        JointKind::Weld => prall::Joint::weld(a, b, anchor),
        JointKind::Wheel => prall::Joint::wheel(a, b, anchor, axis),
        JointKind::Rod => prall::Joint::rod(a, b, anchor, other),
        JointKind::Rope => prall::Joint::rope(a, b, anchor, other),
        _ => prall::Joint::spring(a, b, anchor, other),
    };
    let described = if joint.axis.is_some() { described.axis(axis) } else { described };
    Some(joint.axle.map_or(described, |axle| described.axle(to_engine::<D>(axle))))
}
