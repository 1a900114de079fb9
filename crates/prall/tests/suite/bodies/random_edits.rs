//! Any sequence of edits leaves events, contacts and snapshots in agreement.

use std::collections::BTreeSet;

use prall::{Body, BodyId, Dimension, Event, Lock, Motion, PartOptions, Pose, Preset, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(events_and_snapshots_follow_any_edits);

fn pick<T: Clone>(random: &mut Random, choices: &[T]) -> T {
    choices[random.between(0.0, choices.len() as f64) as usize].clone()
}

fn place<D: Dimension>(random: &mut Random) -> D::Vector {
    random.vector::<D::Vector>(0.5) + xy::<D>(random.between(-1.5, 1.5), random.between(0.8, 2.0))
}

fn reshape<D: Dimension>(random: &mut Random, mut body: Body<D>) -> Body<D> {
    body.definition_mut().options.parts.clear();
    let [round, square] = [Shape::ball(0.4), Shape::cuboid(D::Vector::splat(0.4))];
    if pick(random, &[true, true, false]) {
        return body.shape(pick(random, &[round, square]));
    }
    let plain = PartOptions::new();
    let options = [plain, plain.sensor(true), plain.hits(0), plain.surface_velocity(xy::<D>(1.0, 0.0))];
    let pair = Shape::compound([(Pose::IDENTITY, round), (Pose::at(xy::<D>(0.8, 0.0)), square)]);
    body.shape(pair).part(1, pick(random, &options))
}

fn spawn<D: Dimension>(world: &mut World<D>, random: &mut Random) -> BodyId {
    let body = ball(0.4, 0.0, 0.0).material(Preset::Wood).at(place::<D>(random));
    add(world, reshape(random, body))
}

fn edit<D: Dimension>(world: &mut World<D>, random: &mut Random, id: &mut BodyId) {
    let motions = [Motion::Dynamic, Motion::Dynamic, Motion::Fixed, Motion::Kinematic];
    let result = match random.between(0.0, 7.0) as u32 {
        0 => world.remove(*id).map(|()| *id = spawn(world, random)),
        1 => world.teleport(*id, Pose::at(place::<D>(random))),
        2 => world.edit(*id, |body| reshape(random, body)),
        3 => world.edit(*id, |body| body.motion(pick(random, &motions))),
        4 => world.edit(*id, |body| body.sensor(pick(random, &[true, false, false]))),
        5 => world.edit(*id, |body| body.lock(pick(random, &[Lock::NONE, Lock::X, Lock::Y, Lock::SPIN_Z]))),
        _ => world.edit(*id, |body| body.restitution(pick(random, &[0.0, 0.5, 0.9]))),
    };
    result.unwrap();
}

fn events_and_snapshots_follow_any_edits<D: Dimension>() {
    for seed in 0..[6, 2][D::AXES - 2] {
        let (mut world, mut random) = (falling::<D>(), Random(seed));
        add(&mut world, floor());
        let mut ids = [(); 7].map(|()| spawn(&mut world, &mut random));
        let (mut sensed, mut touching) = (BTreeSet::new(), BTreeSet::new());
        for round in 0..100 {
            for _ in 0..round % 3 {
                let chosen = random.between(0.0, ids.len() as f64) as usize;
                edit(&mut world, &mut random, &mut ids[chosen]);
            }
            let mut restored = World::<D>::restore(&world.snapshot()).unwrap();
            for _ in 0..2 {
                for &event in world.step(DT).unwrap().events() {
                    let is_news = match event {
                        Event::Enter { sensor, body, part, .. } => sensed.insert((sensor, part, body)),
                        Event::Exit { sensor, body, part, .. } => sensed.remove(&(sensor, part, body)),
                        Event::Begin { a, b, .. } => touching.insert([a.min(b), a.max(b)]),
                        Event::End { a, b, .. } => touching.remove(&[a.min(b), a.max(b)]),
                        _ => true,
                    };
                    assert!(is_news, "seed {seed}, round {round}: {event:?}");
                }
                restored.step(DT).unwrap();
            }
            assert_eq!(restored.state_hash(), world.state_hash(), "seed {seed}, round {round}");
            let pairs = ids.iter().flat_map(|&a| world.touching(a).map(move |b| [a.min(b), a.max(b)]));
            assert_eq!(touching, pairs.collect(), "seed {seed}, round {round}");
        }
    }
}
