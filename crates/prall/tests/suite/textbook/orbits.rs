//! Attractors.

use std::f64::consts::TAU;

use prall::{Attractor, Body, Dimension, Shape, Vector, World};

use super::holds_at_any_step;
use crate::kit::*;

in_both_dimensions!(
    an_orbit_closes,
    a_binary_keeps_its_momentum_and_its_energy,
    crates_stand_and_sleep_all_round_a_planet,
    a_fall_through_an_attractor_keeps_its_energy,
    attractors_survive_a_snapshot_and_end_with_their_bodies,
);

fn about_the_origin<D: Dimension>(strength: f64) -> World<D> {
    let mut world = World::new();
    world.set_attractors([Attractor::new(D::Vector::ZERO, strength)]).unwrap();
    world
}

fn an_orbit_closes<D: Dimension>() {
    holds_at_any_step("Kepler", 1e-3, |dt| {
        let mut world = about_the_origin::<D>(1.0);
        let moon =
            add(&mut world, ball(0.01, 1.5, 0.0).mass(1.0).velocity(xy::<D>(0.0, (1.0_f64 / 3.0).sqrt())));
        run_at(&mut world, 20.0 * TAU, dt);
        assert_close(world.energy(), -0.5, 1e-10);
        (world[moon].position() - xy::<D>(1.5, 0.0)).length() / (20.0 * TAU)
    });
}

fn binary<D: Dimension>() -> (World<D>, [prall::BodyId; 2]) {
    let mut world = World::<D>::new();
    let stars = [(3.0, -0.5, -0.3), (1.0, 1.5, 0.9)]
        .map(|(mass, x, speed)| add(&mut world, ball(0.1, x, 0.0).mass(mass).velocity(xy::<D>(0.1, speed))));
    world
        .set_attractors(stars.map(|star| Attractor::new(D::Vector::ZERO, world[star].mass()).on(star)))
        .unwrap();
    (world, stars)
}

fn a_binary_keeps_its_momentum_and_its_energy<D: Dimension>() {
    let (mut world, _) = binary::<D>();
    let (momentum, energy) = (world.momentum(), world.energy());
    assert_close(energy, 0.02 + 0.135 + 0.405 - 1.5, 1e-12);
    run(&mut world, 30.0);
    assert_near(world.momentum(), momentum, 1e-9);
    assert_close(world.energy(), energy, 1e-9);
}

fn crates_stand_and_sleep_all_round_a_planet<D: Dimension>() {
    let mut world = about_the_origin::<D>(1000.0);
    add(&mut world, Body::fixed(Shape::ball(10.0)));
    let ways = [[1.0, 0.0], [0.0, -1.0], [-1.0, 0.0]];
    let crates =
        ways.map(|[x, y]| add(&mut world, cube(0.5, 12.0 * x, 12.0 * y).restitution(0.0).friction(0.6)));
    run(&mut world, 4.0);
    for (id, [x, y]) in crates.into_iter().zip(ways) {
        assert_near(world[id].position(), xy::<D>(10.5 * x, 10.5 * y), 0.01);
        assert!(world[id].is_asleep());
    }
}

fn a_fall_through_an_attractor_keeps_its_energy<D: Dimension>() {
    let mut world = about_the_origin::<D>(1.0);
    let id = add(&mut world, ball(1e-4, 1.0, 0.0).mass(1.0));
    run(&mut world, TAU / 8.0_f64.sqrt());
    assert_near(world[id].position(), xy::<D>(-1.0, 0.0), 1e-3);
    assert_close(world.energy(), -1.0, 1e-6);
}

fn attractors_survive_a_snapshot_and_end_with_their_bodies<D: Dimension>() {
    let (mut world, [star, other]) = binary::<D>();
    run(&mut world, 0.5);
    world.apply_force(other, xy::<D>(1.0, 0.0)).unwrap();
    let mut restored = World::<D>::restore(&world.snapshot()).unwrap();
    for world in [&mut world, &mut restored] {
        run(world, 0.5);
        world.remove(star).unwrap();
        let velocity = world[other].velocity();
        run(world, 0.5);
        assert_eq!(world[other].velocity(), velocity);
    }
    assert_eq!(state(&world), state(&restored));
    assert!(world.set_attractors([Attractor::new(D::Vector::ZERO, f64::NAN)]).is_err());
    assert_eq!(world.attractors().len(), 2);
}
