//! The components as inspectors and scene files see them.

use std::any::TypeId;
use std::fmt::Debug;

use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use bevy::reflect::{GetPath, ReflectFromReflect};
use bevy_prall::Combine;
use serde::de::DeserializeSeed;

use crate::game::*;

/// Writes it as text and reads it into a new entity, by the registry alone.
fn assert_survives<C: Component + Reflect + PartialEq + Debug>(game: &mut Game, component: C) {
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let text = serde_json::to_string(&ReflectSerializer::new(&component, &registry)).unwrap();
    let read =
        ReflectDeserializer::new(&registry).deserialize(&mut serde_json::Deserializer::from_str(&text));
    let kind = registry.get(TypeId::of::<C>()).unwrap();
    let whole = kind.data::<ReflectFromReflect>().unwrap().from_reflect(&*read.unwrap()).unwrap();
    let mut entity = game.world_mut().spawn_empty();
    kind.data::<ReflectComponent>().unwrap().insert(&mut entity, whole.as_partial_reflect(), &registry);
    assert_eq!(entity.get::<C>(), Some(&component));
}

#[test]
fn every_component_survives_a_scene_file() {
    let mut game = Game::new();
    assert_survives(
        &mut game,
        Body3::kinematic().mass(2.0).combine(Combine::Max).lock(Lock::Z).one_way(Vec3::Y),
    );
    assert_survives(&mut game, Velocity2 { linear: Vec2::X, spin: 2.0 });
    assert_survives(&mut game, slab(1.0, 2.0).with(PartOptions::new().friction(0.5)));
    assert_survives(&mut game, Collider3::from(Capsule3d::new(0.5, 2.0)));
    let body = game.spawn(ball(Vec2::ZERO));
    // Entities are only written with Bevy's feature `serialize`.
    let joint = Joint2::slider(body, None, Vec2::ONE, Vec2::X).limits(0.0, 1.0).motor(2.0, 3.0);
    assert_eq!(Joint2::from_reflect(&*joint.to_dynamic()), Some(joint));
    #[cfg(feature = "mesh")]
    assert_survives(&mut game, MeshCollider3::hull());
}

#[test]
fn an_inspector_reaches_the_engine() {
    let mut game = Game::falling();
    let body = game.spawn(ball(Vec2::ZERO));
    let rod = game.spawn(Joint2::rod(body, None, Vec2::ZERO, Vec2::Y));
    *game.get::<Body2>(body).path_mut::<f32>("gravity_scale").unwrap() = 0.0;
    *game.get::<Joint2>(rod).path_mut::<f64>("settings.length").unwrap() = 2.0;
    game.steps(32);
    assert_near(game.position(body), [0.0, -1.0, 0.0]);
}
