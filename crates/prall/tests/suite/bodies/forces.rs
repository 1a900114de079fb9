//! Reading contacts, ignoring bodies, and explosions.

use std::f64::consts::PI;

use prall::{Body, BodyId, Dimension, Explosion, Filter, Preset, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    a_fixed_plate_weighs_a_sleeping_stack,
    the_force_of_a_contact_includes_friction,
    a_body_ignores_any_number_of_others,
    an_explosion_pushes_by_the_area_that_it_sees,
    cover_shields_from_an_explosion,
);

fn load<D: Dimension>(world: &World<D>, id: BodyId) -> D::Vector {
    world.contacts_of(id).fold(D::Vector::ZERO, |sum, contact| sum + contact.force)
}

fn a_fixed_plate_weighs_a_sleeping_stack<D: Dimension>() {
    let mut world = falling::<D>();
    let plate = add(&mut world, Body::fixed(Shape::cuboid(D::Vector::splat(2.0))).at(xy::<D>(0.0, -2.0)));
    let [lower, upper] = [(0.5, 10.0), (1.5, 20.0)]
        .map(|(y, mass)| add(&mut world, cube(0.5, 0.0, y).material(Preset::Stone).mass(mass)));
    run(&mut world, 3.0);
    assert!(world[upper].is_asleep());
    assert_near(load(&world, plate), xy::<D>(0.0, -30.0 * G), 0.3 * G);
    assert_near(load(&world, lower), xy::<D>(0.0, 10.0 * G), 0.3 * G);
    for contact in world.contacts_of(plate) {
        assert_eq!((contact.a, contact.b), (lower, plate));
        assert_near(contact.normal, xy::<D>(0.0, -1.0), 1e-3);
        assert_close(contact.point[1], 0.0, 0.02);
    }
    assert_eq!(world.contacts().count(), world.contacts_of(lower).count());
    assert!(world.contacts().all(|contact| contact.a < contact.b));
    world.remove(lower).unwrap();
    assert_eq!(world.contacts_of(plate).count() + world.contacts_of(lower).count(), 0);
}

fn the_force_of_a_contact_includes_friction<D: Dimension>() {
    let (mut world, gravity) = (World::<D>::new(), xy::<D>(3.0, -9.0));
    world.set_gravity(gravity).unwrap();
    let slope = add(&mut world, floor());
    add(&mut world, cube(0.5, 0.0, 0.5).material(Preset::Stone).mass(2.0));
    run(&mut world, 2.0);
    assert_near(load(&world, slope), gravity * 2.0, 0.2);
}

fn a_body_ignores_any_number_of_others<D: Dimension>() {
    let mut world = World::<D>::new();
    let row = [1.0, 2.0, 3.0, 4.0].map(|x| add(&mut world, ball(0.2, x, 0.0)));
    let shot = add(
        &mut world,
        ball(0.2, 0.0, 0.0).velocity(xy::<D>(5.0, 0.0)).ignores(row[2]).ignores(row[0]).ignores(row[1]),
    );
    let mut changed = World::<D>::restore(&world.snapshot()).unwrap();
    changed.set_ignores(shot, [row[3], row[0]]).unwrap();
    assert_eq!(run(&mut world, 1.0).impacts[0].a, row[3]);
    assert_eq!(run(&mut changed, 1.0).impacts[0].a, row[1]);
}

fn an_explosion_pushes_by_the_area_that_it_sees<D: Dimension>() {
    let mut world = World::<D>::new();
    let grenade = add(&mut world, ball(0.1, 0.0, 0.0));
    let target = add(&mut world, ball(0.5, 0.0, 50.5).mass(2.0));
    add(&mut world, ball(0.5, 101.0, 0.0));
    let reached = world.explode(&Explosion::new(D::Vector::ZERO, 100.0, 8.0), &Filter::new()).unwrap();
    let expected = 8.0 * 0.5 * if D::AXES == 2 { 1.0 } else { PI / 4.0 };
    assert_eq!((reached.len(), reached[0].0), (1, target));
    assert_near(reached[0].1, xy::<D>(0.0, expected), 0.02 * expected);
    assert_near(world[target].velocity(), reached[0].1 / 2.0, 1e-12);
    assert_eq!(world[grenade].velocity(), D::Vector::ZERO);
}

fn cover_shields_from_an_explosion<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, Body::fixed(wall(&[[2.0, -9.0], [2.0, 0.0]])));
    let [hidden, half, open] =
        [(4.0, -2.0), (4.0, 0.0), (-4.0, 0.0)].map(|(x, y)| add(&mut world, cube(0.5, x, y)));
    let before = world.state_hash();
    assert!(world.explode(&Explosion::new(D::Vector::ZERO, -1.0, 1.0), &Filter::new()).is_err());
    assert_eq!(world.state_hash(), before);
    world.explode(&Explosion::new(D::Vector::ZERO, 10.0, 1.0), &Filter::new()).unwrap();
    assert_eq!(world[hidden].velocity(), D::Vector::ZERO);
    assert_close(world[half].velocity()[0] / -world[open].velocity()[0], 0.5, 0.08);
}
