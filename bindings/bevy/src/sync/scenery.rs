//! Fixed bodies that nothing has touched. Readings, steps and interpolation pass them over, since a level may have
//! thousands. One that may have changed is read like any other, and then comes back here.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_transform::components::Transform;

use super::link::{Link, Orders};
use crate::body::{Body, Velocity};
use crate::collider::Collider;
use crate::frame::Tree;
use crate::physics::Physics;
use crate::space::Space;

struct Piece<D: Space> {
    link: Link<D>,
    /// The body, its ancestors, its colliders and the entities between them.
    sources: Vec<Entity>,
}

#[derive(Default)]
pub(crate) struct Scenery<D: Space> {
    pieces: EntityHashMap<Piece<D>>,
    /// The bodies and their colliders.
    pub members: EntityHashSet,
    /// At least the sources of all pieces.
    watched: EntityHashSet,
    /// Whether the game had the engine's world, and so may have removed bodies.
    pub needs_check: bool,
}

impl<D: Space> Scenery<D> {
    pub fn get(&self, entity: Entity) -> Option<&Link<D>> {
        self.pieces.get(&entity).map(|piece| &piece.link)
    }

    pub fn links(&self) -> impl ExactSizeIterator<Item = (&Entity, &Link<D>)> {
        self.pieces.iter().map(|(entity, piece)| (entity, &piece.link))
    }
}

impl<D: Space> Physics<D> {
    /// Makes scenery of a fixed body that was just read without an error.
    pub(super) fn shelve(&mut self, entity: Entity, tree: &Tree) {
        let Some(link) = self.links.remove(&entity) else { return };
        let mut sources: Vec<_> = tree.line(entity).collect();
        for part in &link.recipe.parts {
            sources.extend(tree.line(part.entity).take_while(|&above| above != entity));
        }
        self.scenery.members.extend(link.recipe.parts.iter().map(|part| part.entity).chain([entity]));
        self.scenery.watched.extend(sources.iter().copied());
        let link = Link { orders: Orders::default(), ..link };
        self.scenery.pieces.insert(entity, Piece { link, sources });
    }

    /// Has the body read again. Gives whether it was scenery.
    pub(crate) fn unshelve(&mut self, entity: Entity) -> bool {
        let Some(Piece { link, .. }) = self.scenery.pieces.remove(&entity) else { return false };
        for member in link.recipe.parts.iter().map(|part| part.entity).chain([entity]) {
            self.scenery.members.remove(&member);
        }
        self.links.insert(entity, link);
        true
    }

    /// The same for all bodies that depend on one of these entities.
    pub(super) fn unshelve_touched(&mut self, entities: impl Iterator<Item = Entity>) {
        let touched: EntityHashSet = entities.filter(|entity| self.scenery.watched.remove(entity)).collect();
        if !touched.is_empty() {
            self.unshelve_if(|_, piece, _| piece.sources.iter().any(|source| touched.contains(source)));
        }
    }

    fn unshelve_if(&mut self, is_stale: impl Fn(Entity, &Piece<D>, &prall::World<D>) -> bool) {
        let stale =
            self.scenery.pieces.iter().filter(|&(&entity, piece)| is_stale(entity, piece, &self.world));
        for entity in stale.map(|(&entity, _)| entity).collect::<Vec<_>>() {
            self.unshelve(entity);
        }
    }
}

type IsChanged<D> =
    Or<(Changed<Transform>, Changed<ChildOf>, Changed<Body<D>>, Changed<Collider<D>>, Changed<Velocity<D>>)>;

pub(crate) fn unshelve_changed<D: Space>(
    mut physics: ResMut<Physics<D>>,
    changed: Query<Entity, (IsChanged<D>, Allow<Disabled>)>,
    mut transforms: RemovedComponents<Transform>,
    mut parents: RemovedComponents<ChildOf>,
    mut bodies: RemovedComponents<Body<D>>,
    mut colliders: RemovedComponents<Collider<D>>,
) {
    let removed = transforms.read().chain(parents.read()).chain(bodies.read()).chain(colliders.read());
    physics.unshelve_touched(changed.iter().chain(removed));
    if std::mem::take(&mut physics.scenery.needs_check) {
        physics.unshelve_if(|entity, piece, world| !piece.link.exists_in(world, entity));
    }
}
