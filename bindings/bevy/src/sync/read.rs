//! From the components to the engine.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::Despawn;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{Allow, QueryData};
use bevy_time::{Fixed, Time};
use prall::Motion;

use super::link::{Link, Orders};
use super::recipe::{Part, Recipe};
use crate::body::{Body, Sleeping, Velocity};
use crate::collider::{Awaited, Collider};
use crate::error::Error;
use crate::frame::{Ancestry, Frame, MAX_DEPTH, Tree};
use crate::interpolation::Glide;
use crate::messages::Refusals;
use crate::physics::Physics;
use crate::space::{Space, spin_to_engine, to_engine};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Member<D: Space> {
    entity: Entity,
    body: Option<&'static Body<D>>,
    collider: Option<&'static Collider<D>>,
    velocity: Option<&'static mut Velocity<D>>,
    is_awaited: Has<Awaited<D>>,
}

type IsMember<D> = Or<(With<Body<D>>, With<Collider<D>>, With<Awaited<D>>)>;
type Owners<'w, 's, D> = Query<'w, 's, (), (With<Body<D>>, Allow<Disabled>)>;

pub(crate) fn read<D: Space>(
    mut physics: ResMut<Physics<D>>,
    mut members: Query<Member<D>, IsMember<D>>,
    owners: Owners<D>,
    mut tree: Tree,
    time: Res<Time<Fixed>>,
    mut refusals: Refusals,
    (sleepers, mut commands): (Query<(), With<Sleeping>>, Commands),
) {
    let physics = &mut *physics;
    physics.reading += 1;
    physics.dt = time.timestep().as_secs_f64();
    unshelve_hidden(physics, &members);
    let mut below = Below::gather(&members, &owners, &tree, &physics.scenery.members);
    // Scenery that gains a collider is built anew, with its old ones too.
    if below.parts.keys().filter(|&&owner| physics.unshelve(owner)).count() > 0 {
        below = Below::gather(&members, &owners, &tree, &physics.scenery.members);
    }
    let (mut errors, mut ignoring, mut fixed) = (Vec::new(), Vec::new(), Vec::new());

    for mut member in &mut members {
        let entity = member.entity;
        if physics.scenery.members.contains(&entity) || below.owned.contains(&entity) {
            continue;
        }
        let body = member.body.copied().unwrap_or_else(Body::fixed);
        let mut recipe = Recipe {
            own: member.collider.cloned(),
            parts: below.parts.remove(&entity).unwrap_or_default(),
            scale: bevy_math::Vec3::ONE,
        };
        recipe.parts.sort_unstable_by_key(|part| part.entity);
        let waits = member.is_awaited || below.waiting.contains(&entity);
        let mut check = |result: Result<(), Error>| errors.extend(result.err().map(|error| (entity, error)));

        let Physics { world, links, reading, dt, .. } = physics;
        match links.get_mut(&entity).filter(|link| link.exists_in(world, entity)) {
            None if waits => {}
            _ if recipe.is_empty() => check(if waits { Ok(()) } else { Err(Error::NoCollider) }),
            None => check(add(physics, &member, body, recipe, &tree)),
            Some(link) => {
                link.reading = *reading;
                if std::mem::take(&mut link.orders.has_jumped) {
                    link.write_transform(link.pose, entity, &mut tree);
                    link.glide = still(entity, &tree);
                }
                let placed = locate(entity, &body, &tree);
                recipe.scale = placed.as_ref().map_or(link.recipe.scale, |(_, frame)| frame.0.scale);
                if body != link.body || recipe != link.recipe {
                    check(link.rebuild(world, body, recipe).map(|()| settle(link, &mut member, &tree)));
                } else {
                    // An equal shape that was made anew is compared by its vertices once, then by its address.
                    link.recipe = recipe;
                }
                check(placed.and_then(|(ancestry, frame)| {
                    if link.follow(world, frame)? | (ancestry.parent != link.ancestry.parent) {
                        link.glide = still(entity, &tree);
                    }
                    link.ancestry = ancestry;
                    Ok(())
                }));
                check(member.velocity.map_or(Ok(()), |velocity| link.take_velocity(world, *velocity)));
                check(link.aim(world, *dt));
            }
        }
        match body.ignores {
            Some(_) => ignoring.push(entity),
            None if body.motion == Motion::Fixed && !waits => fixed.push(entity),
            None => {}
        }
    }

    remove_unseen(physics);
    for entity in ignoring {
        errors.extend(ignore(physics, entity).err().map(|error| (entity, error)));
    }
    report_new(physics, errors, &mut refusals);
    for entity in fixed {
        // No step looks at scenery, so one that was made fixed in its sleep would keep the mark.
        if sleepers.contains(entity) {
            commands.entity(entity).try_remove::<Sleeping>();
        }
        if !physics.refused.contains_key(&entity) {
            physics.shelve(entity, &tree);
        }
    }
}

/// An entity that is disabled changes none of its components, but leaves the query.
fn unshelve_hidden<D: Space>(physics: &mut Physics<D>, members: &Query<Member<D>, IsMember<D>>) {
    let shelved = &physics.scenery.members;
    if members.iter().filter(|member| shelved.contains(&member.entity)).count() < shelved.len() {
        let hidden: Vec<_> = shelved.iter().copied().filter(|&entity| !members.contains(entity)).collect();
        physics.unshelve_touched(hidden.into_iter());
    }
}

/// So that no query finds an entity that is gone.
pub(crate) fn forget_despawned<D: Space>(
    despawn: On<Despawn, (Body<D>, Collider<D>)>,
    mut physics: ResMut<Physics<D>>,
) {
    physics.remove(despawn.entity);
}

/// The colliders that belong to a body above them.
#[derive(Default)]
struct Below<D: Space> {
    owned: EntityHashSet,
    parts: EntityHashMap<Vec<Part<D>>>,
    /// The bodies with a collider that is still on its way.
    waiting: EntityHashSet,
}

impl<D: Space> Below<D> {
    fn gather(
        members: &Query<Member<D>, IsMember<D>>,
        owners: &Owners<D>,
        tree: &Tree,
        shelved: &EntityHashSet,
    ) -> Self {
        let mut below = Self::default();
        for member in
            members.iter().filter(|member| member.body.is_none() && !shelved.contains(&member.entity))
        {
            let line = std::iter::successors(Some(member.entity), |&entity| tree.parent(entity));
            let Some(owner) = line.clone().take(MAX_DEPTH).find(|&entity| owners.contains(entity)) else {
                continue;
            };
            below.owned.insert(member.entity);
            below.waiting.extend(member.is_awaited.then_some(owner));
            if let Some(collider) = member.collider {
                let line = line.take_while(|&entity| entity != owner);
                let chain = line.filter_map(|entity| tree.transforms.get(entity).ok().copied()).collect();
                let part = Part { entity: member.entity, collider: collider.clone(), chain };
                below.parts.entry(owner).or_default().push(part);
            }
        }
        below
    }
}

fn locate<D: Space>(entity: Entity, body: &Body<D>, tree: &Tree) -> Result<(Ancestry, Frame), Error> {
    let ancestry = tree.ancestry::<D>(entity)?;
    let turns = body.motion == Motion::Dynamic && !body.lock_rotation;
    Ok((ancestry, ancestry.frame.nest_rigid::<D>(&tree.local::<D>(entity)?, turns)?))
}

fn still(entity: Entity, tree: &Tree) -> Glide {
    Glide::still(tree.transforms.get(entity).copied().unwrap_or_default())
}

fn add<D: Space>(
    physics: &mut Physics<D>,
    member: &MemberItem<D>,
    body: Body<D>,
    mut recipe: Recipe<D>,
    tree: &Tree,
) -> Result<(), Error> {
    let (entity, velocity) = (member.entity, member.velocity.as_deref().copied().unwrap_or_default());
    // First, since in a world that was replaced the new body may get the id of a stale link.
    physics.remove(entity);
    let (ancestry, frame) = locate(entity, &body, tree)?;
    recipe.scale = frame.0.scale;
    let pose = frame.pose::<D>();
    let placed = body.describe(recipe.build()?, &recipe.options()).at(pose.position).rotated(pose.rotation);
    let moving = placed.velocity(to_engine::<D>(velocity.linear)).spin(spin_to_engine::<D>(velocity.spin));
    let id = physics.world.add(moving.user_data(entity.to_bits()))?;

    let link = Link {
        id,
        body,
        recipe,
        velocity,
        ancestry,
        frame,
        pose,
        glide: still(entity, tree),
        ignored: None,
        orders: Orders::default(),
        is_character: false,
        reading: physics.reading,
    };
    physics.links.insert(entity, link);
    Ok(())
}

/// After a rebuild: a body that was made fixed or locked stops, unless the game has set its velocity too.
fn settle<D: Space>(link: &mut Link<D>, member: &mut MemberItem<D>, tree: &Tree) {
    let is_fixed = link.body.motion == Motion::Fixed;
    if is_fixed {
        link.glide = still(member.entity, tree);
    }
    let Some(velocity) = &mut member.velocity else { return };
    if is_fixed && velocity.linear == link.velocity.linear {
        velocity.linear = D::Vec::default();
    }
    if (is_fixed || link.body.lock_rotation) && velocity.spin == link.velocity.spin {
        velocity.spin = D::Angular::default();
    }
}

fn remove_unseen<D: Space>(physics: &mut Physics<D>) {
    let unseen = physics.links.iter().filter(|(_, link)| link.reading != physics.reading);
    let mut unseen: Vec<_> = unseen.map(|(&entity, _)| entity).collect();
    // The order of removal decides later ids, and so the order of simultaneous impacts.
    unseen.sort_unstable();
    unseen.into_iter().for_each(|entity| physics.remove(entity));
}

fn ignore<D: Space>(physics: &mut Physics<D>, entity: Entity) -> Result<(), Error> {
    let other = physics.links.get(&entity).and_then(|link| physics.id(link.body.ignores?));
    if let Some(link) = physics.links.get_mut(&entity).filter(|link| link.ignored != other) {
        physics.world.set_ignores(link.id, other)?;
        link.ignored = other;
    }
    Ok(())
}

/// A refused value is tried again at every reading, but reported once.
fn report_new<D: Space>(physics: &mut Physics<D>, errors: Vec<(Entity, Error)>, refusals: &mut Refusals) {
    let known = std::mem::take(&mut physics.refused);
    for (entity, error) in errors {
        if !known.get(&entity).is_some_and(|known| known.contains(&error)) {
            refusals.report(entity, error.clone());
        }
        physics.refused.entry(entity).or_default().push(error);
    }
}
