//! Lasting contact over the edges.

use prall::{Body, Dimension, Event, Filter, Mover, Pose, Preset, Shape, Vector, World};

use super::*;
use crate::kit::*;

in_both_dimensions!(
    a_crate_slides_over_the_ends_of_a_floor,
    a_stack_does_not_feel_the_edge,
    a_heap_on_the_corner_sleeps_and_wakes,
    a_character_walks_round_and_round,
);

/// Its top is at zero, and it is one period wide.
fn slab<D: Dimension>(min: f64) -> Body<D> {
    let [half, centre] = [[0.5, 0.5 * PERIOD], [-0.5, min + 0.5 * PERIOD]]
        .map(|[along_y, across]| D::Vector::from_fn(|axis| if axis == 1 { along_y } else { across }));
    Body::fixed(Shape::cuboid(half)).at(centre).material(Preset::Wood)
}

fn a_crate_slides_over_the_ends_of_a_floor<D: Dimension>() {
    for ground in [slab::<D>(0.0), Body::fixed(Shape::plane(xy::<D>(0.0, 1.0)))] {
        for body in [cube(0.5, 8.0, 0.5), ball(0.5, 8.0, 0.5)] {
            let (mut world, velocity) = (tube::<D>(0.0), D::Vector::from_fn(|axis| [7.0, 0.0, -5.0][axis]));
            add(&mut world, ground.clone().friction(0.0));
            let id = add(&mut world, body.restitution(0.0).velocity(velocity));
            run(&mut world, 0.1);
            for _ in 0..240 {
                let events = world.step(DT).unwrap().events();
                assert!(events.is_empty(), "{events:?}");
                assert_near(world[id].velocity(), velocity, 1e-2);
            }
            assert_same_place(&world, world[id].position(), xy::<D>(8.0, 0.5) + velocity * 4.1, 1e-2);
        }
    }
}

fn a_stack_does_not_feel_the_edge<D: Dimension>() {
    let [inside, across] = [-5.0, 0.0].map(|min| {
        let mut world = tube::<D>(min);
        add(&mut world, Body::fixed(Shape::plane(xy::<D>(0.0, 1.0))).material(Preset::Wood));
        for (x, y) in [(-0.6, 0.5), (0.6, 0.5), (0.1, 1.5), (-0.1, 2.5)] {
            add(&mut world, cube(0.5, x, y).material(Preset::Wood));
        }
        add(&mut world, ball(0.3, -3.0, 3.0).material(Preset::Wood).velocity(xy::<D>(8.0, 0.0)));
        run(&mut world, 0.6);
        world
    });
    for ((_, expected), (_, actual)) in inside.bodies().zip(across.bodies()) {
        // Round-off alone moves it by 1e-6.
        assert_same_place(&across, actual.position(), expected.position(), 1e-5);
    }
}

fn a_heap_on_the_corner_sleeps_and_wakes<D: Dimension>() {
    let (mut world, mut random) = (tube::<D>(0.0), Random(1));
    let ground = add(&mut world, slab(0.0));
    for (place, at) in lattice::<D>([5, 3][D::AXES - 2], 1.2).enumerate() {
        let body = if place % 3 == 0 {
            ball(0.45, 0.0, 0.0).rolling_friction(0.2).twist_friction(0.2)
        } else {
            cube(0.45, 0.0, 0.0)
        };
        let at = at + D::Vector::from_fn(|axis| [-2.0, 0.0, -2.0][axis]) + random.vector::<D::Vector>(0.1);
        add(&mut world, body.friction(0.6).restitution(0.1).at(at));
    }
    for _ in 0..16 {
        let mut restored = World::<D>::restore(&world.snapshot()).unwrap();
        run(&mut world, 0.5);
        run(&mut restored, 0.5);
        assert_eq!(restored.state_hash(), world.state_hash());
    }
    let heap: Vec<_> = world.bodies().skip(1).map(|(id, _)| id).collect();
    for &id in &heap {
        let body = &world[id];
        assert!(body.is_asleep() && body.position()[1] > 0.4, "{body:?}");
        let (_, nearest) =
            world.nearest(body.shape(), &body.pose(), 1.0, &Filter::new().except(id)).unwrap().unwrap();
        assert!(nearest.distance.abs() < 0.03, "{nearest:?}");
    }
    let weight: f64 = heap.iter().map(|&id| world[id].mass() * G).sum();
    assert_close(-world.contacts_of(ground).map(|contact| contact.force[1]).sum::<f64>() / weight, 1.0, 0.01);

    let mut world = tube::<D>(0.0);
    add(&mut world, slab(0.0));
    let sleeper = add(&mut world, cube(0.5, 0.2, 0.5).material(Preset::Wood));
    let pusher = add(&mut world, cube(0.5, 8.5, 0.5).material(Preset::Wood));
    run(&mut world, 2.0);
    assert!(world[sleeper].is_asleep());
    world.set_velocity(pusher, xy::<D>(6.0, 0.0)).unwrap();
    run(&mut world, 2.0);
    assert!(world[sleeper].position()[0] > 0.7, "{:?}", world[sleeper]);
}

fn a_character_walks_round_and_round<D: Dimension>() {
    let mut world = tube::<D>(0.0);
    add(&mut world, slab(0.0));
    let hero = add(&mut world, Body::kinematic(Shape::cuboid(D::Vector::splat(0.5))).at(xy::<D>(8.0, 0.5)));
    let walk = |world: &mut World<D>, steps: u32| {
        for _ in 0..steps {
            let slide = Mover::new().ride(DT).drive(world, hero, xy::<D>(0.3, -0.1), &Filter::new()).unwrap();
            assert!(slide.is_grounded());
            assert!(!world.step(DT).unwrap().events().iter().any(|event| matches!(event, Event::Impact(_))));
        }
    };
    walk(&mut world, 100);
    assert_near(world[hero].position(), xy::<D>(8.0, 0.5), 1e-6);
    add(&mut world, Body::fixed(Shape::cuboid(D::Vector::splat(1.0))).at(xy::<D>(1.2, 1.0)));
    walk(&mut world, 20);
    assert_near(world[hero].position(), xy::<D>(9.7, 0.5), 1e-6);

    world.teleport(hero, Pose::at(xy::<D>(9.9, 5.0))).unwrap();
    world.move_to(hero, Pose::at(xy::<D>(0.1, 5.0))).unwrap();
    world.step(0.1).unwrap();
    assert_near(world[hero].velocity(), xy::<D>(2.0, 0.0), 1e-9);
    assert_near(world[hero].position(), xy::<D>(0.1, 5.0), 1e-12);
}
