//! Saving a world, and going on from there.

use prall::{Body, D3, Dimension, Exclusion, Method, Pose, Shape, Vector, Viewer, World, World2, World3};

use crate::kit::*;
use crate::promises::any_shape;

in_both_dimensions!(a_restored_world_goes_on_bit_for_bit, a_changed_byte_is_refused_or_harmless);

/// Something of everything that has a state.
fn busy_world<D: Dimension>(method: Method) -> World<D> {
    let (mut random, mut world) = (Random(8), falling::<D>());
    world.set_method(method);
    add(&mut world, enclosure(D::Vector::splat(8.0)));
    let half = Shape::cuboid(D::Vector::from_fn(|axis| if axis == 0 { 2.0 } else { 4.0 }));
    let centre = |x: f64| Pose::at(D::Vector::from_fn(|axis| if axis == 0 { x } else { 4.0 }));
    let rooms = [2.0, 6.0].map(|x| world.add_room(half.clone(), centre(x)).unwrap());
    let corners = [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0]]
        .map(|[y, z]| D::Vector::from_fn(|axis| [4.0, y, z][axis]));
    world.add_portal(rooms, corners[..2 * D::AXES - 2].iter().copied()).unwrap();
    add(&mut world, Body::fixed(Shape::ball(2.0)).at(D::Vector::splat(2.0)).sensor(true));
    add(&mut world, Body::fixed(wall(&[[0.0, 3.0], [3.0, 3.0]])).one_way(xy::<D>(0.0, 1.0)));
    add(
        &mut world,
        Body::kinematic(Shape::capsule(0.1, 0.5)).at(D::Vector::splat(5.3)).spin(about_z::<D>(3.0)),
    );
    for (kind, place) in lattice::<D>(5 - D::AXES, 2.6).enumerate() {
        let body =
            Body::dynamic(any_shape(&mut random, kind)).at(place).velocity(random.vector::<D::Vector>(6.0));
        add(
            &mut world,
            body.spin(random.spin::<D>(4.0)).restitution(0.4).friction(0.5).damping(0.1 * (kind % 2) as f64),
        );
    }
    world.add_viewer(Viewer::new(D::Vector::ZERO, xy::<D>(1.0, 0.0), 1.0)).unwrap();
    world.set_exclusion(Exclusion::new().beyond(8.0)).unwrap();
    world
}

/// One step, with the edits that a game might make before the next.
fn play<D: Dimension>(world: &mut World<D>, step: usize) -> String {
    let events = format!("{:?}", world.step(DT).unwrap().events());
    let last = world.bodies().last().unwrap().0;
    match step % 60 {
        10 => world.apply_force(last, xy::<D>(3.0, 9.0)).unwrap(),
        20 => world.remove(last).unwrap(),
        30 => drop(add(world, ball(0.3, 0.0, 0.0).at(D::Vector::splat(1.0)).restitution(0.5))),
        40 => world.set_velocity(last, xy::<D>(2.0, 8.0)).unwrap(),
        _ => {}
    }
    events
}

fn a_restored_world_goes_on_bit_for_bit<D: Dimension>() {
    for (method, steps) in
        [(Method::Predict, 400), (Method::Correct, 100), (Method::Uncorrected, 50), (Method::Spring, 50)]
    {
        let mut world = busy_world::<D>(method);
        let mut restored = world.clone();
        for step in 0..steps {
            restored = World::restore(&restored.snapshot())
                .unwrap_or_else(|error| panic!("{method} {step}: {error}"));
            assert_eq!(play(&mut restored, step), play(&mut world, step), "{method} {step}");
            assert_eq!(restored.state_hash(), world.state_hash(), "{method} {step}");
        }
    }
}

fn a_changed_byte_is_refused_or_harmless<D: Dimension>() {
    let (mut random, mut world) = (Random(9), busy_world::<D>(Method::Predict));
    run(&mut world, 1.5);
    let snapshot = world.snapshot();
    let body = snapshot.len() - 8;
    for _ in 0..400 {
        let mut forged = snapshot.clone();
        forged[random.between(0.0, body as f64) as usize] ^= 1 << random.between(0.0, 8.0) as u32;
        assert!(World::<D>::restore(&forged).is_err());

        let checksum = xxhash_rust::xxh64::xxh64(&forged[..body], 0);
        forged[body..].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(mut world) = World::<D>::restore(&forged) {
            _ = world.step(DT);
            assert!(world.positions().all(|position| position.length().is_finite()));
        }
    }
}

#[test]
fn a_wrong_snapshot_says_what_is_wrong() {
    let snapshot = busy_world::<D3>(Method::Predict).snapshot();
    let mut newer = snapshot.clone();
    newer[8] = 99;
    for (bytes, word) in
        [(&snapshot[..snapshot.len() - 40], "cut short"), (&newer[..], "99"), (&b"hello"[..], "not one of")]
    {
        assert!(World3::restore(bytes).unwrap_err().to_string().contains(word), "{word}");
    }
    assert!(World2::restore(&snapshot).unwrap_err().to_string().contains("3 dimensions"));
}
