//! Random edits in random order, to find the combinations that no other test has thought of.

use std::collections::BTreeSet;

use bevy::ecs::entity_disabling::Disabled;

use crate::game::*;

struct Dice(fastrand::Rng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.usize(..limit)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn point(&mut self) -> Vec2 {
        vec2(self.below(81) as f32 / 10.0 - 4.0, self.below(40) as f32 / 10.0 + 1.0)
    }

    fn body(&mut self) -> Body2 {
        let motion = self.pick(&[Motion::Dynamic, Motion::Dynamic, Motion::Kinematic, Motion::Fixed]);
        let body = Body2::new(motion).restitution(self.pick(&[0.0, 0.5])).friction(0.3);
        body.sensor(self.below(4) == 0).lock_rotation(self.below(4) == 0)
    }

    fn collider(&mut self) -> Collider2 {
        self.pick(&[disc(0.5), slab(1.0, 0.6), Capsule2d::new(0.3, 0.5).into()])
    }
}

fn spawn(game: &mut Game, dice: &mut Dice) -> Entity {
    game.spawn((dice.body(), dice.collider(), Transform::from_translation(dice.point().extend(0.0))))
}

fn edit(game: &mut Game, dice: &mut Dice, entity: &mut Entity) {
    match dice.below(10) {
        0 => {
            game.entity(*entity).despawn();
            *entity = spawn(game, dice);
        }
        1 => _ = game.entity(*entity).insert(dice.body()),
        2 => _ = game.entity(*entity).insert(dice.collider()),
        3 => game.get::<Transform>(*entity).translation = dice.point().extend(0.0),
        4 => game.get::<Transform>(*entity).rotate_z(0.5),
        5 => game.get::<Transform>(*entity).scale.x = dice.pick(&[-1.0, 1.0, 1.5]),
        6 if game.get::<Body2>(*entity).motion != Motion::Fixed => {
            game.get::<Velocity2>(*entity).linear = -dice.point() / 4.0;
        }
        7 => _ = game.flat().teleport(*entity, dice.point()),
        8 => {
            game.entity(*entity).insert(Disabled);
            game.frame(dice.pick(&[0.0, 1.0]));
            game.entity(*entity).remove::<Disabled>();
        }
        _ => {
            game.entity(*entity).despawn_children();
            game.spawn((ChildOf(*entity), dice.collider(), at(0.5, 0.0)));
        }
    }
}

#[track_caller]
fn toggle(pairs: &mut BTreeSet<[Entity; 2]>, pair: [Entity; 2], joins: bool) {
    let is_news = if joins { pairs.insert(pair) } else { pairs.remove(&pair) };
    assert!(is_news, "{pair:?} had `{joins}` twice");
}

fn transforms_are_true(physics: Res<Physics2>, bodies: Query<(Entity, &Transform), With<Body2>>) {
    for (entity, transform) in &bodies {
        let state = &physics.world()[physics.id(entity).unwrap()];
        assert_near(transform.translation, state.position().extend(0.0).as_vec3().to_array());
        assert_near(*transform.right(), Vec2::from_angle(state.rotation().angle() as f32).extend(0.0));
    }
}

#[test]
fn components_messages_and_engine_agree_after_any_edits() {
    for seed in 0..2 {
        let mut dice = Dice(fastrand::Rng::with_seed(seed));
        let mut game = Game::with(PrallPlugin2::default().gravity(Vec2::NEG_Y * 10.0));
        game.add_systems(FixedLast, transforms_are_true);
        let ground = game.spawn(floor());
        let mut entities: Vec<_> = (0..8).map(|_| spawn(&mut game, &mut dice)).collect();
        let (mut sensed, mut touching, mut most) = (BTreeSet::new(), BTreeSet::new(), [0, 0]);
        for round in 0..150 {
            for _ in 0..dice.below(4) {
                let chosen = dice.below(entities.len());
                edit(&mut game, &mut dice, &mut entities[chosen]);
                game.frame(dice.pick(&[0.0, 0.25, 0.5, 1.25]));
            }
            game.frame(3.0);
            for change in game.heard::<SensorChange>() {
                toggle(&mut sensed, [change.sensor, change.body], change.entered);
            }
            for change in game.heard::<ContactChange>() {
                toggle(&mut touching, [change.a, change.b], change.began);
            }
            most = [most[0].max(sensed.len()), most[1].max(touching.len())];

            let context = format!("seed {seed}, round {round}");
            assert_eq!(game.refusals(), [""; 0], "{context}");
            assert_eq!(game.flat().world().len(), entities.len() + 1, "{context}");
            let is_alive = |entity: &Entity| *entity == ground || entities.contains(entity);
            assert!(sensed.iter().flatten().all(is_alive), "{context}");
            let physics = game.flat();
            let pairs = entities.iter().flat_map(|&a| physics.touching(a).map(move |b| [a.min(b), a.max(b)]));
            assert_eq!(touching, pairs.collect(), "{context}");
        }
        assert!(most[0] > 0 && most[1] > 0, "{most:?}");
    }
}
