//! Which entities a question is about.

use std::fmt;
use std::sync::Arc;

use bevy_ecs::entity::Entity;

use super::Physics;
use crate::space::Space;

/// Chooses the bodies that a query or the mover sees. A body must pass every rule.
#[derive(Clone, Default)]
#[must_use]
pub struct Filter<'a> {
    layers: Option<u64>,
    except: Vec<Entity>,
    sensors: bool,
    like: Option<Entity>,
    predicates: Vec<Arc<dyn Fn(Entity) -> bool + Send + Sync + 'a>>,
}

impl<'a> Filter<'a> {
    /// Every body but the sensors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only bodies that are on one of these layers.
    pub fn layers(self, layers: u64) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Leaves a body out. Call it once for each.
    pub fn except(mut self, body: Entity) -> Self {
        self.except.push(body);
        self
    }

    /// Whether sensors count. Default false.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Asks on behalf of a body: leaves out that body, and whatever layers and `ignores` keep from it.
    pub fn like(self, body: Entity) -> Self {
        Self { like: Some(body), ..self }
    }

    /// Only bodies for which `predicate` is true, such as `|body| enemies.contains(body)`.
    pub fn only(mut self, predicate: impl Fn(Entity) -> bool + Send + Sync + 'a) -> Self {
        self.predicates.push(Arc::new(predicate));
        self
    }

    /// The engine's filter. It does not borrow `physics`, which the mover changes.
    pub(super) fn resolve<D: Space>(&self, physics: &Physics<D>) -> prall::Filter<'_, D> {
        let mut filter = prall::Filter::new().sensors(self.sensors);
        if let Some(layers) = self.layers {
            filter = filter.layers(layers);
        }
        if let Some(id) = self.like.and_then(|body| physics.id(body)) {
            filter = filter.like(id);
        }
        filter = self.except.iter().filter_map(|&body| physics.id(body)).fold(filter, prall::Filter::except);
        if self.predicates.is_empty() {
            return filter;
        }
        filter.only(|_, state| {
            let entity = Entity::try_from_bits(state.user_data());
            entity.is_some_and(|entity| self.predicates.iter().all(|predicate| predicate(entity)))
        })
    }

    /// As [`resolve`](Self::resolve), but a body without an entity hides no answer.
    pub(super) fn for_query<'b, D: Space>(&'b self, physics: &'b Physics<D>) -> prall::Filter<'b, D> {
        let filter = self.resolve(physics);
        if physics.world.len() == physics.links.len() + physics.scenery.links().len() {
            return filter;
        }
        filter.only(|id, _| physics.entity(id).is_some())
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("layers", &self.layers)
            .field("except", &self.except)
            .field("sensors", &self.sensors)
            .field("like", &self.like)
            .finish_non_exhaustive()
    }
}
