//! The engine's world, addressed by entity.

mod contacts;
mod filter;
mod mover;
mod orders;
mod queries;

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::{Entity, Resource};
pub use contacts::Contact;
pub use filter::Filter;
pub use mover::Slide;
use prall::{Attractor, BodyId, D2, D3, JointId, JointState, World, Wrap};
pub use queries::Hit;

use crate::error::Error;
use crate::space::{Space, to_bevy, to_engine};
use crate::sync::{Coupling, Link, Scenery};

/// The 2D world.
pub type Physics2 = Physics<D2>;
/// The 3D world.
pub type Physics3 = Physics<D3>;

/// All bodies of one dimension. A system takes it as `Res` for queries, and as `ResMut` for the mover and forces.
///
/// It holds the components as they were at the start of the frame's fixed loop or at the last step, whichever was
/// later. A despawned body leaves at once.
#[derive(Resource)]
pub struct Physics<D: Space> {
    pub(crate) world: World<D>,
    /// All bodies but the `scenery`.
    pub(crate) links: EntityHashMap<Link<D>>,
    pub(crate) scenery: Scenery<D>,
    pub(crate) couplings: EntityHashMap<Coupling<D>>,
    /// The bodies removed since the last step, whose report still names them.
    pub(crate) retired: HashMap<BodyId, Entity>,
    /// The bodies that the handler has removed, until their entities are despawned.
    pub(crate) doomed: Vec<(BodyId, Entity)>,
    /// What the last reading of the components refused.
    pub(crate) refused: EntityHashMap<Vec<Error>>,
    /// The number of that reading.
    pub(crate) reading: u64,
    /// The length of the coming step.
    pub(crate) dt: f64,
    /// The fixed clock at the last step.
    pub(crate) stepped_at: Duration,
    /// The world's time before that step, unless it failed.
    pub(crate) step_start: Option<f64>,
}

impl<D: Space> Physics<D> {
    pub(crate) fn new() -> Self {
        Self {
            world: World::new(),
            links: EntityHashMap::new(),
            scenery: Scenery::default(),
            couplings: EntityHashMap::new(),
            retired: HashMap::new(),
            refused: EntityHashMap::new(),
            doomed: Vec::new(),
            step_start: None,
            reading: 0,
            dt: 0.0,
            stepped_at: Duration::ZERO,
        }
    }

    /// The acceleration of every dynamic body.
    pub fn gravity(&self) -> D::Vec {
        to_bevy::<D>(self.world.gravity())
    }

    /// Sets the acceleration of every dynamic body, and wakes them.
    pub fn set_gravity(&mut self, gravity: D::Vec) -> Result<(), Error> {
        Ok(self.world.set_gravity(to_engine::<D>(gravity))?)
    }

    /// Whether bodies that have come to rest fall [asleep](crate::Sleeping). Default true.
    pub fn set_sleep(&mut self, allowed: bool) {
        self.world.set_sleep(allowed);
    }

    /// Replaces the points that pull the dynamic bodies. To put one on an entity, give it that entity's [`id`](Self::id).
    pub fn set_attractors(
        &mut self,
        attractors: impl IntoIterator<Item = Attractor<D>>,
    ) -> Result<(), Error> {
        Ok(self.world.set_attractors(attractors)?)
    }

    /// Makes the world periodic, or endless again: see [`World::set_wrap`]. A `Transform` jumps when its body crosses an
    /// edge.
    pub fn set_wrap(&mut self, wrap: Option<Wrap<D>>) -> Result<(), Error> {
        Ok(self.world.set_wrap(wrap)?)
    }

    /// The engine's world, for all that this crate does not wrap.
    pub fn world(&self) -> &World<D> {
        &self.world
    }

    /// The same for changes, such as the method, sectors or rooms.
    ///
    /// Leave the entities' bodies and their `user_data` alone: one that is removed here comes back. A body that is
    /// added here collides, but has no entity, and so is in no message or query of this crate.
    pub fn world_mut(&mut self) -> &mut World<D> {
        self.scenery.needs_check = true;
        &mut self.world
    }

    /// The entity's body in [`world`](Self::world). When its `Body`, colliders or scale change, it loses the
    /// properties that were set through [`world_mut`](Self::world_mut).
    pub fn id(&self, entity: Entity) -> Option<BodyId> {
        self.find(entity).filter(|link| link.exists_in(&self.world, entity)).map(|link| link.id)
    }

    /// The entity of a body in [`world`](Self::world).
    pub fn entity(&self, id: BodyId) -> Option<Entity> {
        let entity = Entity::try_from_bits(self.world.get(id)?.user_data())?;
        (self.find(entity)?.id == id).then_some(entity)
    }

    /// The entity's joint as the last step left it: its value, speed, force and torque.
    pub fn joint(&self, entity: Entity) -> Option<JointState<'_, D>> {
        self.world.joint(self.joint_id(entity)?).ok()
    }

    /// The entity's joint in [`world`](Self::world).
    pub fn joint_id(&self, entity: Entity) -> Option<JointId> {
        self.couplings.get(&entity)?.id.filter(|&id| self.world.joint(id).is_ok())
    }

    pub(crate) fn joint_entity(&self, id: JointId) -> Option<Entity> {
        let entity = Entity::try_from_bits(self.world.joint(id).ok()?.settings().user_data)?;
        (self.joint_id(entity) == Some(id)).then_some(entity)
    }

    /// The entity of the collider that the engine calls `part`.
    pub(crate) fn collider(&self, body: Entity, part: u32) -> Entity {
        self.find(body).and_then(|link| link.recipe.entity_of(part)).unwrap_or(body)
    }

    fn find(&self, entity: Entity) -> Option<&Link<D>> {
        self.links.get(&entity).or_else(|| self.scenery.get(entity))
    }

    pub(crate) fn remove(&mut self, entity: Entity) {
        self.unshelve(entity);
        let Some(link) = self.links.remove(&entity) else { return };
        if link.exists_in(&self.world, entity) && self.world.remove(link.id).is_ok() {
            self.retired.insert(link.id, entity);
        }
    }

    fn link(&mut self, entity: Entity) -> Result<(&mut Link<D>, &mut World<D>), Error> {
        self.unshelve(entity);
        let link = self.links.get_mut(&entity).filter(|link| link.exists_in(&self.world, entity));
        Ok((link.ok_or(Error::NoBody(entity))?, &mut self.world))
    }
}

impl<D: Space> fmt::Debug for Physics<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Physics").field("world", &self.world).finish_non_exhaustive()
    }
}
