//! Limits, motors, springs, friction and gears.

use std::f64::consts::PI;

use prall::glam::{DVec3, dvec3};
use prall::{D3, Dimension, Joint, Motor, Vector, World};

use super::{apart, bar, film, join};
use crate::kit::*;

in_both_dimensions!(
    a_motor_has_a_strength_and_a_speed,
    a_strong_motor_counts_its_turns_under_load,
    friction_stops_a_slider_where_it_should,
    a_limit_stops_a_swing_or_gives_it_back,
    a_slider_on_a_spring_oscillates,
    a_damped_spring_decays_at_its_rate,
    a_rope_is_slack_until_it_is_taut,
    an_elastic_rope_keeps_the_energy,
    a_gear_shares_a_torque_and_drives_a_rack,
    a_spring_of_no_length_drags_with_its_greatest_force,
);

fn a_motor_has_a_strength_and_a_speed<D: Dimension>() {
    let mut world = World::<D>::new();
    // Its inertia is 1.
    let disc = add(&mut world, ball(1.0, 0.0, 0.0).mass(if D::AXES == 2 { 2.0 } else { 2.5 }));
    let hinge = join(&mut world, Joint::hinge(disc, None, D::Vector::ZERO).motor(5.0, 2.0));
    for (time, speed) in [(1.0, 2.0), (3.0, 5.0)] {
        run(&mut world, time);
        assert_close(world.joint(hinge).unwrap().speed(), speed, 1e-9);
    }
    world.set_motor(hinge, Motor { speed: 0.0, max_force: 10.0 }).unwrap();
    run(&mut world, 0.25);
    assert_close(world.joint(hinge).unwrap().speed(), 2.5, 1e-9);
}

fn a_strong_motor_counts_its_turns_under_load<D: Dimension>() {
    let mut world = falling::<D>();
    let arm = add(&mut world, bar(0.5, 0.0));
    let hinge = join(&mut world, Joint::hinge(arm, None, D::Vector::ZERO).motor(-25.0, 1e6));
    assert!(film(&mut world, 4.0, |_| ()) < 1e-8);
    assert_close(world.joint(hinge).unwrap().value(), -100.0, 1e-5);
}

fn friction_stops_a_slider_where_it_should<D: Dimension>() {
    let mut world = falling::<D>();
    let cart = add(&mut world, cube(0.2, 0.0, 0.0).mass(2.0).velocity(xy::<D>(3.0, 0.0)));
    let rail = join(&mut world, Joint::slider(cart, None, D::Vector::unit(0)).friction(4.0));
    run(&mut world, 3.0);
    assert_close(world.joint(rail).unwrap().value(), 2.25, 1e-6);
    assert!(world[cart].is_asleep());
}

fn a_limit_stops_a_swing_or_gives_it_back<D: Dimension>() {
    for restitution in [0.0, 0.5, 1.0] {
        let mut world = World::<D>::new();
        let door = add(&mut world, bar(0.5, 0.0).velocity(xy::<D>(0.0, 2.0)).spin(about_z::<D>(4.0)));
        let hinge = Joint::hinge(door, None, D::Vector::ZERO).limits(-9.0, 1.01).restitution(restitution);
        let hinge = join(&mut world, hinge);
        film(&mut world, 1.0, |world| assert!(world.joint(hinge).unwrap().value() < 1.01 + 1e-7));
        let hinge = world.joint(hinge).unwrap();
        assert_close(hinge.speed(), -4.0 * restitution, 1e-6);
        assert_close(hinge.value(), 1.01 - restitution * 2.99, 5e-3);
    }
}

fn a_slider_on_a_spring_oscillates<D: Dimension>() {
    let mut world = falling::<D>();
    let cart = add(&mut world, cube(0.2, 0.0, 0.0).mass(2.0).velocity(xy::<D>(2.0, 0.0)));
    join(&mut world, Joint::slider(cart, None, D::Vector::unit(0)).stiffness(8.0));
    run(&mut world, 10.25 * PI);
    assert_near(world[cart].position(), xy::<D>(1.0, 0.0), 1e-4);
    assert_close(world.energy(), 4.0, 1e-10);
}

fn a_damped_spring_decays_at_its_rate<D: Dimension>() {
    let mut world = World::<D>::new();
    let bob = add(&mut world, ball(0.1, 3.0, 0.0).mass(1.0));
    let spring = Joint::spring(bob, None, xy::<D>(3.0, 0.0), D::Vector::ZERO).length(2.0);
    // It decays at the rate 1/2, and swings at π.
    join(&mut world, spring.stiffness(PI * PI + 0.25).damping(1.0));
    run(&mut world, 2.0);
    assert_close(world[bob].position()[0] - 2.0, libm::exp(-1.0), 1e-3);
}

fn a_rope_is_slack_until_it_is_taut<D: Dimension>() {
    let mut world = falling::<D>();
    let load = add(&mut world, ball(0.1, 0.0, -1.0));
    join(&mut world, Joint::rope(load, None, xy::<D>(0.0, -1.0), D::Vector::ZERO).length(3.0));
    for (time, y) in [(0.5, -1.0 - G / 8.0), (2.0, -3.0)] {
        run(&mut world, time);
        assert_near(world[load].position(), xy::<D>(0.0, y), 1e-7);
    }
}

fn an_elastic_rope_keeps_the_energy<D: Dimension>() {
    let mut world = falling::<D>();
    let load = add(&mut world, ball(0.1, 0.5, -1.0).mass(1.0));
    join(
        &mut world,
        Joint::rope(load, None, xy::<D>(0.5, -1.0), D::Vector::ZERO).length(3.0).restitution(1.0),
    );
    assert!(film(&mut world, 20.0, |world| assert_close(world.energy(), -G, 1e-9)) < 1e-7);
}

fn a_gear_shares_a_torque_and_drives_a_rack<D: Dimension>() {
    let mut world = World::<D>::new();
    let pinion = add(&mut world, ball(1.0, 0.0, 0.0).mass(if D::AXES == 2 { 2.0 } else { 2.5 }));
    let rack = add(&mut world, apart(bar(0.0, -2.0)));
    let hinge = join(&mut world, Joint::hinge(pinion, None, D::Vector::ZERO).motor(100.0, 10.0));
    let rail = join(&mut world, Joint::slider(rack, None, D::Vector::unit(0)));
    let gear = join(&mut world, Joint::gear(hinge, rail, -2.0));
    // The rack adds 4 to the pinion's inertia of 1.
    run(&mut world, 4.0);
    assert_close(world.joint(hinge).unwrap().value(), 16.0, 1e-6);
    assert_close(world.joint(rail).unwrap().value(), -32.0, 1e-6);
    world.remove(rack).unwrap();
    assert!(world.joint(gear).is_err() && world.joint(rail).is_err());
    run(&mut world, 1.0);
    assert_close(world.joint(hinge).unwrap().speed(), 18.0, 1e-6);
}

fn a_spring_of_no_length_drags_with_its_greatest_force<D: Dimension>() {
    let mut world = World::<D>::new();
    let puck = add(&mut world, ball(0.5, 0.0, 0.0).mass(2.0));
    let hand = Joint::spring(puck, None, D::Vector::ZERO, D::Vector::ZERO).stiffness(2000.0).damping(400.0);
    let hand = join(&mut world, hand.max_force(10.0));
    world.move_anchor(hand, xy::<D>(3.0, 4.0)).unwrap();
    run(&mut world, 0.5);
    assert_near(world[puck].velocity(), xy::<D>(1.5, 2.0), 1e-6);
    run(&mut world, 20.0);
    assert_near(world[puck].position(), xy::<D>(3.0, 4.0), 1e-3);
}

#[test]
fn a_ball_joint_stays_within_its_cone_and_twist() {
    let mut world = falling::<D3>();
    let limb = add(&mut world, bar(0.5, 0.0).velocity([0.0, 0.0, 2.0]).spin([9.0, -4.0, 0.0]));
    let joint = join(&mut world, Joint::ball(limb, None, [0.0; 3]).cone(0.6).twist(-0.3, 0.2));
    let (energy, mut widest, mut twisted) = (world.energy(), 0.0_f64, 0.0_f64);
    film(&mut world, 5.0, |world| {
        let joint = world.joint(joint).unwrap();
        assert_close(joint.value(), (world[limb].rotation() * DVec3::X).angle_between(DVec3::X), 1e-6);
        (widest, twisted) = (widest.max(joint.value()), twisted.max(joint.angle()));
        assert!(world.energy() <= energy + 1e-9);
    });
    assert_close(widest, 0.6, 1e-3);
    assert_close(twisted, 0.2, 1e-6);
}

#[test]
fn a_ball_joint_rubs_alike_about_every_axis() {
    let mut world = World::<D3>::new();
    let globe = add(&mut world, ball(0.5, 0.0, 0.0).mass(10.0).spin([2.0, 3.0, 6.0]));
    join(&mut world, Joint::ball(globe, None, [0.0; 3]).friction(1.0));
    run(&mut world, 3.5);
    assert_near(world[globe].spin(), dvec3(1.0, 1.5, 3.0), 0.05);
    assert_close(world[globe].spin().length(), 3.5, 5e-3);
}
