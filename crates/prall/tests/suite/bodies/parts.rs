//! Parts with properties of their own.

use prall::query::Ray;
use prall::{Body, Dimension, Event, Filter, Method, Mover, PartOptions, Pose, Preset, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    each_part_bounces_and_rubs_by_its_own_material,
    densities_of_parts_move_the_centre_of_mass,
    a_part_meets_only_its_own_layers,
    no_bullet_misses_a_hit_box,
    a_foot_sensor_feels_the_floor_by_every_method,
    a_character_with_a_foot_sensor_walks_and_crouches,
    bad_parts_are_refused,
);

/// Cubes of these half extents, along x.
fn row<D: Dimension>(cubes: &[(f64, f64)]) -> Shape<D> {
    Shape::compound(
        cubes.iter().map(|&(x, half)| (Pose::at(xy::<D>(x, 0.0)), Shape::cuboid(D::Vector::splat(half)))),
    )
}

/// The time and the part of each entry and exit.
fn sensed<D: Dimension>(world: &mut World<D>, steps: usize) -> Vec<(&'static str, f64, u32)> {
    let event = |event: &Event<D>| match *event {
        Event::Enter { time, part, .. } => Some(("enter", time, part)),
        Event::Exit { time, part, .. } => Some(("exit", time, part)),
        _ => None,
    };
    (0..steps)
        .flat_map(|_| world.step(DT).unwrap().events().iter().filter_map(event).collect::<Vec<_>>())
        .collect()
}

fn each_part_bounces_and_rubs_by_its_own_material<D: Dimension>() {
    let ground = || Body::fixed(row::<D>(&[(-5.0, 5.0), (5.0, 5.0)])).at(xy::<D>(0.0, -5.0));
    let mut world = World::<D>::new();
    add(&mut world, ground().restitution(0.25).part(1, PartOptions::new().restitution(0.75)));
    let balls = [-1.0, 1.0].map(|x| add(&mut world, ball(0.1, x, 1.0).velocity(xy::<D>(0.0, -4.0))));
    run(&mut world, 1.0);
    assert_eq!(balls.map(|id| world[id].velocity()[1]), [1.0, 3.0]);

    let mut world = falling::<D>();
    add(&mut world, ground().part(1, PartOptions::new().material(Preset::Ice)));
    let crates = [-3.0, 3.0]
        .map(|x| add(&mut world, cube(0.5, x, 0.5).material(Preset::Wood).velocity(xy::<D>(2.0, 0.0))));
    run(&mut world, 1.0);
    assert_close(world[crates[0]].velocity()[0], 0.0, 0.01);
    assert_close(world[crates[1]].velocity()[0], 2.0 - 0.03 * G, 0.02);
}

fn densities_of_parts_move_the_centre_of_mass<D: Dimension>() {
    let mut world = World::<D>::new();
    let parts = Body::dynamic(row(&[(0.0, 0.5), (2.0, 0.5), (9.0, 3.0)])).density(2.0);
    let id = add(
        &mut world,
        parts.part(1, PartOptions::new().density(6.0)).part(2, PartOptions::new().sensor(true)),
    );
    for world in [World::<D>::restore(&world.snapshot()).unwrap(), world] {
        assert_eq!(world[id].mass(), 8.0);
        assert_near(world[id].centre(), xy::<D>(1.5, 0.0), 1e-12);
    }
}

fn a_part_meets_only_its_own_layers<D: Dimension>() {
    let mut world = World::<D>::new();
    let fence =
        add(&mut world, Body::fixed(row(&[(0.0, 0.5), (2.0, 0.5)])).part(0, PartOptions::new().layers(2)));
    add(&mut world, ball(0.1, -2.0, 0.0).velocity(xy::<D>(9.0, 0.0)).hits(1));
    assert_eq!(world[fence].layers(), 1);
    let ray = Ray::new(xy::<D>(-1.0, 0.0), xy::<D>(1.0, 0.0));
    let part = |layers| {
        world
            .ray_all(&ray, &Filter::new().layers(layers))
            .unwrap()
            .iter()
            .map(|(_, hit)| hit.part)
            .collect::<Vec<_>>()
    };
    assert_eq!([part(1), part(2), part(3)], [[1], [0], [0]]);
    assert_eq!(run(&mut world, 1.0).impacts.iter().map(|impact| impact.part_a).collect::<Vec<_>>(), [1]);
}

fn no_bullet_misses_a_hit_box<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, Body::fixed(row(&[(0.0, 0.5), (-3.0, 0.5)])).part(1, PartOptions::new().sensor(true)));
    add(&mut world, ball(0.1, -4.6, 0.0).velocity(xy::<D>(1000.0, 0.0)));
    let ray = Ray::new(xy::<D>(-4.0, 0.0), xy::<D>(1.0, 0.0));
    let part = |sensors| world.ray(&ray, &Filter::new().sensors(sensors)).unwrap().unwrap().1.part;
    assert_eq!([part(false), part(true)], [0, 1]);
    let events = sensed(&mut world, 1);
    assert_eq!(events.len(), 4);
    for (event, (kind, way)) in
        events.into_iter().zip([("enter", 1.0), ("exit", 2.2), ("enter", 5.8), ("exit", 7.0)])
    {
        assert_eq!((event.0, event.2), (kind, 1));
        assert_close(event.1, way / 1000.0, 1e-6);
    }
}

fn with_foot<D: Dimension>(half_length: f64) -> Shape<D> {
    Shape::compound([
        (Pose::at(xy::<D>(0.0, 0.3 + half_length)), Shape::capsule(0.3, half_length)),
        (Pose::IDENTITY, Shape::ball(0.1)),
    ])
}

fn a_foot_sensor_feels_the_floor_by_every_method<D: Dimension>() {
    for method in [Method::Predict, Method::Correct, Method::Spring] {
        let mut world = falling::<D>();
        world.set_method(method);
        add(&mut world, floor());
        let hero = Body::dynamic(with_foot(0.5)).part(1, PartOptions::new().sensor(true)).restitution(0.0);
        let hero = add(&mut world, hero.lock_rotation(true).at(xy::<D>(0.0, 0.5)));
        assert!(matches!(sensed(&mut world, 60)[..], [("enter", _, 1)]), "{method:?}");
        assert_close(world[hero].position()[1], 0.0, 0.03);
        let mut world = World::<D>::restore(&world.snapshot()).unwrap();
        world.set_velocity(hero, xy::<D>(0.0, 5.0)).unwrap();
        assert!(matches!(sensed(&mut world, 20)[..], [("exit", _, 1)]), "{method:?}");
    }
}

fn a_character_with_a_foot_sensor_walks_and_crouches<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, floor());
    let hero = add(
        &mut world,
        Body::kinematic(with_foot(0.5)).part(1, PartOptions::new().sensor(true)).at(xy::<D>(0.0, 1.0)),
    );
    let slide = Mover::new().drive(&mut world, hero, xy::<D>(0.0, -2.0), &Filter::new()).unwrap();
    assert_near(slide.position(), D::Vector::ZERO, 1e-9);
    assert!(matches!(sensed(&mut world, 1)[..], [("enter", _, 1)]));
    world.edit(hero, |hero| hero.shape(with_foot(0.1))).unwrap();
    assert_eq!(sensed(&mut world, 2), []);
}

fn bad_parts_are_refused<D: Dimension>() {
    let refusal = |number, part| {
        World::<D>::new().add(Body::dynamic(row(&[(0.0, 1.0)])).part(number, part)).unwrap_err().to_string()
    };
    assert!(refusal(1, PartOptions::new()).contains("from 0 to 0"));
    assert!(refusal(0, PartOptions::new().friction(-1.0)).contains("(in part 0)"));
    assert!(refusal(0, PartOptions::new().sensor(true)).contains("no mass"));
}
