//! From the engine to the components.

use bevy_ecs::prelude::*;
use prall::{BodyState, Motion, Pose, World};

use super::link::{Link, Orders};
use crate::body::{Sleeping, Velocity};
use crate::frame::Tree;
use crate::interpolation::Glide;
use crate::physics::Physics;
use crate::space::Space;

pub(crate) fn write<D: Space>(
    mut physics: ResMut<Physics<D>>,
    mut velocities: Query<&mut Velocity<D>>,
    mut tree: Tree,
    sleepers: Query<(), With<Sleeping>>,
    mut commands: Commands,
) {
    let Physics { world, links, .. } = &mut *physics;
    let mut nested = Vec::new();
    for (&entity, link) in links.iter_mut() {
        link.orders = Orders::default();
        match (world.get(link.id).is_some_and(BodyState::is_asleep), sleepers.contains(entity)) {
            (true, false) => _ = commands.entity(entity).try_insert(Sleeping),
            (false, true) => _ = commands.entity(entity).try_remove::<Sleeping>(),
            _ => {}
        }
        match (link.body.motion, link.ancestry.depth) {
            (Motion::Fixed, _) => {}
            (_, 0) => write_body(entity, link, world, &mut velocities, &mut tree),
            (_, depth) => nested.push((depth, entity, link)),
        }
    }
    // Parents first, since a child's transform is relative to theirs.
    nested.sort_unstable_by_key(|&(depth, ..)| depth);
    for (_, entity, link) in nested {
        // A dynamic body is where the engine has it. A kinematic one keeps the frame from before the step, and so
        // goes along with a parent that the step has moved.
        if link.body.motion == Motion::Dynamic {
            link.ancestry = tree.ancestry::<D>(entity).unwrap_or(link.ancestry);
        }
        write_body(entity, link, world, &mut velocities, &mut tree);
    }
}

fn write_body<D: Space>(
    entity: Entity,
    link: &mut Link<D>,
    world: &World<D>,
    velocities: &mut Query<&mut Velocity<D>>,
    tree: &mut Tree,
) {
    let (Some(state), Ok(&before)) = (world.get(link.id), tree.transforms.get(entity)) else { return };
    let (pose, is_dynamic) = (state.pose(), link.body.motion == Motion::Dynamic);
    let (from, current) =
        (link.pose.position, |tree: &Tree| tree.transforms.get(entity).copied().unwrap_or(before));
    // The game's edit of a dynamic body was a jump, and that of a kinematic one is part of its way.
    let mut start = if is_dynamic { before } else { link.glide.end };
    if is_dynamic || pose != link.pose {
        link.write_transform(pose, entity, tree);
    }
    // A body that has crossed an edge glides in from beyond the other one, and not back across the world.
    if let Some(way) =
        world.wrap().map(|wrap| wrap.offset(from, pose.position)).filter(|&way| way != pose.position - from)
    {
        let unwrapped = link.ancestry.frame.place(before, &Pose { position: from + way, ..pose });
        start.translation += current(tree).translation - unwrapped.translation;
    }
    link.glide = Glide::new(start, current(tree));

    if is_dynamic && let Ok(mut velocity) = velocities.get_mut(entity) {
        link.velocity = Velocity::of(state);
        velocity.set_if_neq(link.velocity);
    }
}
