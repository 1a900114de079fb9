//! Geometry files as entities.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use prall::{BodyState, Vector, World};
use prall_scene::import::Properties;
use prall_scene::{LevelSpec, SceneDimension};

use crate::space::{Space, narrow, to_bevy};
use crate::{Body, Collider, Joint, Velocity};

/// What a level's file says about one of its bodies or markers. The entity also has a `Name`.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelPart {
    /// Empty if it has none.
    pub class: String,
    /// Its custom properties, with those that it inherits.
    pub properties: Properties,
}

/// On a [`LevelPart`] that is only a place, such as a spawn point.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, Default, no_auto_register))]
pub struct LevelMarker;

/// Spawns levels through `Commands`.
pub trait SpawnLevel {
    /// Reads the file now, and spawns an entity with a child for each of its bodies, joints and markers. The path is
    /// relative to the working directory. Warnings are logged.
    fn spawn_level<D: Space + SceneDimension>(
        &mut self,
        level: &LevelSpec,
    ) -> Result<Entity, prall_scene::Error>;
}

impl SpawnLevel for Commands<'_, '_> {
    fn spawn_level<D: Space + SceneDimension>(
        &mut self,
        level: &LevelSpec,
    ) -> Result<Entity, prall_scene::Error> {
        let mut world = World::<D>::new();
        let added = level.add_to(&mut world)?;
        added.warnings.iter().for_each(|warning| log::warn!("{}: {warning}", level.path));
        let root = self.spawn((Name::new(level.path.clone()), Transform::IDENTITY)).id();
        let mut entities = HashMap::new();
        for body in added.bodies {
            let state = &world[body.id];
            let place = Transform::from_translation(narrow::<D>(state.position()))
                .with_rotation(D::quaternion_of(state.pose().rotation).as_quat());
            let physics =
                (components(state, &body.name), Collider::from(state.shape().clone()), Velocity::of(state));
            let part = LevelPart { class: body.class, properties: body.properties };
            entities.insert(
                body.id,
                self.spawn((ChildOf(root), Name::new(body.name), part, place, physics)).id(),
            );
        }
        for joint in added.joints {
            let state = world.joint(joint.id)?;
            let direction = |numbers: Option<Vec<f64>>| {
                numbers.map(|numbers| to_bevy::<D>(D::Vector::from_fn(|axis| numbers[axis])))
            };
            let component = Joint::<D> {
                kind: state.kind(),
                a: entities[&state.a()],
                b: state.b().map(|b| entities[&b]),
                anchors: state.anchors().map(to_bevy::<D>),
                axis: direction(joint.spec.axis),
                axle: direction(joint.spec.axle),
                settings: state.settings(),
            };
            self.spawn((ChildOf(root), Name::new(joint.name), component));
        }
        for marker in added.markers {
            let place =
                Transform::from_translation(narrow::<D>(D::Vector::from_fn(|axis| marker.position[axis])));
            let part = LevelPart { class: marker.class, properties: marker.properties };
            self.spawn((ChildOf(root), Name::new(marker.name), part, place, LevelMarker));
        }
        Ok(root)
    }
}

fn components<D: Space>(state: &BodyState<D>, name: &str) -> Body<D> {
    let body = state.definition();
    let inertia = body.options.inertia.and_then(D::moments_of);
    if body.options.inertia.is_some() && inertia.is_none() {
        log::warn!("the inertia of {name:?} is not about its own axes, so that of its shape is used");
    }
    Body { inertia, ..Body::from_definition(&body) }
}
