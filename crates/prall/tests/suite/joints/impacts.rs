//! Impacts that go through joints.

use std::f64::consts::PI;

use prall::glam::DVec3;
use prall::{Body, D2, Dimension, Joint, Shape, Vector, World};

use super::{bar, chain, dull, film, join, widest_gap};
use crate::kit::*;

in_both_dimensions!(
    a_bullet_turns_a_door_unless_its_limit_is_in_the_way,
    newtons_cradle_clicks_on,
    a_cradle_whose_balls_touch_keeps_swinging,
    a_thrown_chain_stays_whole_and_inside,
    joined_bodies_meet_only_if_asked_to,
    a_motor_stalls_against_a_wall,
    the_game_decides_an_impact_on_a_link,
);

fn a_bullet_turns_a_door_unless_its_limit_is_in_the_way<D: Dimension>() {
    for (restitution, limit) in [(1.0, 9.0), (0.5, 9.0), (0.0, 9.0), (1.0, 0.0)] {
        let mut world = World::<D>::new();
        let leaf = Shape::cuboid(D::Vector::from_3d(DVec3::new(1.0, 0.05, 0.5)));
        let door =
            add(&mut world, Body::dynamic(leaf).at(xy::<D>(1.0, 0.0)).mass(3.0).restitution(restitution));
        let bullet = add(&mut world, ball(0.01, 1.5, -2.0).velocity(xy::<D>(0.0, 300.0)).mass(0.1));
        let hinge = join(&mut world, Joint::hinge(door, None, D::Vector::ZERO).limits(-9.0, limit));
        let impacts = run(&mut world, 0.0066).impacts;
        assert_close(impacts[0].time, 1.94 / 300.0, 1e-12);
        // From the angular momentum about the hinge: (1 + e)·m·v·x / (I + m·x²).
        let spin = (1.0 + restitution) * 45.0 / (3.0 * (4.01 / 12.0 + 1.0) + 0.225);
        assert_close(world.joint(hinge).unwrap().speed(), if limit > 0.0 { spin } else { 0.0 }, 1e-6);
        if limit == 0.0 {
            assert_near(world[bullet].velocity(), xy::<D>(0.0, -300.0), 1e-6);
        }
    }
}

fn newtons_cradle_clicks_on<D: Dimension>() {
    let (mut world, (sin, cos)) = (falling::<D>(), libm::sincos(0.5));
    let balls = [0.0, 1.0, 2.0, 3.0, 4.0].map(|number| {
        let top = xy::<D>(0.2001 * number, 0.0);
        let place = top + if number == 0.0 { xy::<D>(-sin, -cos) } else { xy::<D>(0.0, -1.0) };
        let bob = add(&mut world, ball(0.1, 0.0, 0.0).at(place).mass(1.0));
        join(&mut world, Joint::rod(bob, None, place, top));
        (bob, place)
    });
    let (energy, period) = (world.energy(), 1.015_853 * 2.0 * PI / G.sqrt());
    run(&mut world, 2.0 * period);
    balls.into_iter().for_each(|(bob, place)| assert_near(world[bob].position(), place, 5e-3));
    assert_close(world.energy(), energy, 1e-6);
}

fn a_cradle_whose_balls_touch_keeps_swinging<D: Dimension>() {
    let mut world = falling::<D>();
    for number in 0..5 {
        let top = xy::<D>(0.2 * f64::from(number), 0.0);
        let place = top + if number < 2 { xy::<D>(-0.6, -0.8) } else { xy::<D>(0.0, -1.0) };
        let bob = add(&mut world, ball(0.1, 0.0, 0.0).at(place).mass(1.0));
        join(&mut world, Joint::rod(bob, None, place, top));
    }
    let energy = world.energy();
    film(&mut world, 20.0, |_| ());
    // Of the two balls' fall by 0.2.
    assert_close(world.energy(), energy, 2e-3 * 0.4 * G);
}

fn a_thrown_chain_stays_whole_and_inside<D: Dimension>() {
    for (restitution, friction) in [(1.0, 0.0), (0.5, 0.3), (0.0, 0.3)] {
        let (mut world, size) = (falling::<D>(), D::Vector::splat(10.0));
        add(&mut world, enclosure(size));
        let velocity = D::Vector::from_3d(DVec3::new(250.0, 160.0, 40.0));
        let start = D::Vector::from_3d(DVec3::new(2.0, 5.0, 5.0));
        chain(&mut world, 6, start, |link| {
            link.velocity(velocity).restitution(restitution).friction(friction)
        });
        let energy = world.energy();
        assert!(film(&mut world, 1.0, |world| assert_inside(world, size)) < 0.01);
        assert!(world.energy() < energy * (1.0 + 1e-6));
        assert!(
            restitution < 1.0 || world.energy() > energy * (1.0 - 1e-6),
            "{} of {energy}",
            world.energy()
        );
    }
}

fn joined_bodies_meet_only_if_asked_to<D: Dimension>() {
    for collide in [false, true] {
        let mut world = World::<D>::new();
        let [a, b] = [-1.0, 1.0].map(|x| add(&mut world, cube(0.2, x, 0.0).velocity(xy::<D>(-x, 0.0))));
        join(&mut world, Joint::slider(a, b, D::Vector::unit(0)).collide(collide));
        assert_eq!(run(&mut world, 2.0).impacts.len(), usize::from(collide));
        assert_close(world[a].velocity()[0], if collide { -1.0 } else { 1.0 }, 1e-9);
    }
}

fn a_motor_stalls_against_a_wall<D: Dimension>() {
    let mut world = World::<D>::new();
    let arm = add(&mut world, dull(bar(0.5, 0.0)));
    add(&mut world, Body::fixed(wall(&[[-2.0, 0.6], [2.0, 0.6]])));
    let hinge = join(&mut world, Joint::hinge(arm, None, D::Vector::ZERO).motor(10.0, 50.0));
    assert!(film(&mut world, 2.0, |world| assert!(world[arm].position()[1] < 0.3)) < 1e-4);
    let hinge = world.joint(hinge).unwrap();
    assert_close(hinge.speed(), 0.0, 1e-3);
    assert_near(D::swing(hinge.torque(), D::Vector::unit(0)) * xy::<D>(0.0, 1.0), xy::<D>(0.0, 50.0), 1e-6);
}

fn the_game_decides_an_impact_on_a_link<D: Dimension>() {
    for removes in [false, true] {
        let mut world = falling::<D>();
        let links = chain(&mut world, 5, D::Vector::ZERO, |link| link);
        let bullet = add(&mut world, ball(0.05, 2.5, 1.0).velocity(xy::<D>(0.0, -100.0)));
        world
            .step_with(DT, |hit| {
                hit.pass();
                if removes {
                    hit.remove(links[2]).unwrap();
                }
            })
            .unwrap();
        assert_eq!(world.joints().count(), if removes { 2 } else { 4 });
        run(&mut world, 1.0 - DT);
        assert_near(world[bullet].velocity(), xy::<D>(0.0, -100.0 - G), 1e-9);
        assert_near(world[links[4]].position(), xy::<D>(4.5, -G / 2.0), 1e-7);
        assert!(widest_gap(&world) < 1e-8);
    }
}

/// Real size: it reaches its stop within two steps.
#[test]
fn a_flipper_shoots_and_stops_at_its_limit() {
    let mut world = World::<D2>::new();
    world.set_gravity([0.0, -1.1]).unwrap();
    let bat = add(
        &mut world,
        Body::dynamic(Shape::cuboid([0.04, 0.005])).at([0.04, 0.0]).mass(0.03).restitution(0.6),
    );
    let marble = add(&mut world, ball(0.0135, 0.06, 0.0186).mass(0.08));
    let hinge = join(&mut world, Joint::hinge(bat, None, [0.0, 0.0]).limits(0.0, 0.9).motor(40.0, 3.0));
    film(&mut world, 1.0, |world| assert!(world.joint(hinge).unwrap().value() < 0.9 + 1e-4));
    assert_close(world.joint(hinge).unwrap().value(), 0.9, 1e-4);
    assert!(world[bat].is_asleep());
    assert!(world[marble].position().length() > 1.8);
}
