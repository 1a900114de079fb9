//! Mechanisms that touch nothing.

use std::f64::consts::{FRAC_PI_2, PI};

use prall::glam::dvec3;
use prall::{Body, D2, D3, Dimension, Joint, Method, Shape, Vector, World};

use super::{apart, bar, chain, film, join, pin, widest_gap};
use crate::kit::*;

in_both_dimensions!(
    a_pendulum_keeps_time_and_energy,
    a_double_pendulum_keeps_its_energy_under_every_method,
    a_light_chain_carries_a_heavy_ball,
    rods_and_ropes_carry_a_heavy_ball,
    a_free_chain_keeps_both_momenta_and_falls_on_a_parabola,
    a_steady_motion_of_the_whole_scene_changes_nothing,
    a_parallelogram_swings_level,
    a_welded_beam_is_stiff_and_reports_its_moment,
    a_net_hangs_together,
);

fn a_pendulum_keeps_time_and_energy<D: Dimension>() {
    let mut world = falling::<D>();
    let bob = add(&mut world, ball(0.1, 2.0, 0.0).mass(1.0));
    let rod = join(&mut world, Joint::rod(bob, None, xy::<D>(2.0, 0.0), D::Vector::ZERO));
    // Released level, a quarter period is K(sin 45°)·√(L/g).
    run(&mut world, 5.0 * 1.854_074_677 * (2.0 / G).sqrt());
    assert_near(world[bob].position(), xy::<D>(0.0, -2.0), 5e-3);
    assert_close(world.energy(), 0.0, 1e-10);
    let rod = world.joint(rod).unwrap();
    assert_close(rod.speed(), 0.0, 1e-10);
    assert_close(rod.force().length(), 3.0 * G, 0.01);
}

fn a_double_pendulum_keeps_its_energy_under_every_method<D: Dimension>() {
    for method in [Method::Predict, Method::Correct, Method::Uncorrected, Method::Spring] {
        let mut world = falling::<D>();
        world.set_method(method);
        let links = chain(&mut world, 2, D::Vector::ZERO, |link| link);
        join(&mut world, Joint::hinge(links[0], None, D::Vector::ZERO));
        assert!(film(&mut world, 20.0, |world| assert_close(world.energy(), 0.0, 1e-9)) < 1e-8);
    }
}

fn a_light_chain_carries_a_heavy_ball<D: Dimension>() {
    let mut world = falling::<D>();
    let links = chain(&mut world, 30, D::Vector::ZERO, apart);
    let weight = add(&mut world, apart(ball(1.0, 31.0, 0.0)).mass(1000.0));
    join(&mut world, pin(links[0], None, D::Vector::ZERO));
    join(&mut world, pin(weight, links[29], xy::<D>(30.0, 0.0)));
    let mut leftmost: f64 = 0.0;
    assert!(film(&mut world, 7.0, |world| leftmost = leftmost.min(world[weight].position()[0])) < 1e-8);
    assert_close(leftmost, -31.0, 0.1);
    assert_close(world.energy(), 0.0, 1e-6);
}

fn rods_and_ropes_carry_a_heavy_ball<D: Dimension>() {
    for line in [Joint::<D>::rod as fn(_, Option<_>, D::Vector, D::Vector) -> _, Joint::rope] {
        let (mut world, mut last) = (falling::<D>(), None);
        for number in 1..=20 {
            let (x, mass) = (f64::from(number), if number == 20 { 1000.0 } else { 1.0 });
            let bead = add(&mut world, apart(ball(0.1, x, 0.0)).mass(mass));
            join(&mut world, line(bead, last.replace(bead), xy::<D>(x, 0.0), xy::<D>(x - 1.0, 0.0)));
        }
        assert!(film(&mut world, 4.0, |_| ()) < 1e-7);
        assert_close(world.energy(), 0.0, 1e-6 * 20_000.0 * G);
    }
}

fn a_free_chain_keeps_both_momenta_and_falls_on_a_parabola<D: Dimension>() {
    let (mut world, mut random) = (World::<D>::new(), Random(1));
    let links = chain(&mut world, 4, D::Vector::ZERO, apart);
    links.iter().for_each(|&link| world.set_spin(link, random.spin::<D>(8.0)).unwrap());
    let (momentum, turning) = (world.momentum(), world.angular_momentum());
    world.step(DT).unwrap();
    let energy = world.energy();
    film(&mut world, 5.0, |_| ());
    assert_near(world.momentum(), momentum, 1e-10);
    let arm = D::Vector::splat(1.0);
    assert_near(D::swing(world.angular_momentum(), arm), D::swing(turning, arm), 1e-5);
    assert_close(world.energy(), energy, 1e-10);

    let centre =
        |world: &World<D>| links.iter().fold(D::Vector::ZERO, |sum, &link| sum + world[link].centre() / 4.0);
    let start = centre(&world);
    world.set_gravity(xy::<D>(0.0, -G)).unwrap();
    run(&mut world, 2.0);
    assert_near(centre(&world), start + xy::<D>(0.0, -2.0 * G), 1e-8);
}

fn a_steady_motion_of_the_whole_scene_changes_nothing<D: Dimension>() {
    let [at_rest, carried] = [D::Vector::ZERO, xy::<D>(70.0, 20.0)].map(|velocity| {
        let mut world = falling::<D>();
        let ship = add(&mut world, apart(Body::kinematic(Shape::ball(0.1))).velocity(velocity));
        let links = chain(&mut world, 2, D::Vector::ZERO, |link| link.velocity(velocity));
        join(&mut world, pin(links[0], ship, D::Vector::ZERO));
        assert!(film(&mut world, 1.0, |_| ()) < 1e-8);
        world[links[1]].position() - world[ship].position()
    });
    assert_near(carried, at_rest, 2e-3);
}

/// In 3D its hinges have more constraints than it needs.
fn a_parallelogram_swings_level<D: Dimension>() {
    let mut world = World::<D>::new();
    world.set_gravity(xy::<D>(4.0, -G)).unwrap();
    let seat = add(&mut world, apart(bar(0.5, -1.0)));
    for x in [0.0, 1.0] {
        let arm = add(&mut world, apart(cube(0.1, x, -0.5)).mass(1.0));
        join(&mut world, Joint::hinge(arm, None, xy::<D>(x, 0.0)));
        join(&mut world, Joint::hinge(seat, arm, xy::<D>(x, -1.0)));
    }
    let (energy, mut widest) = (world.energy(), 0.0_f64);
    let gap = film(&mut world, 10.0, |world| {
        assert_near(world[seat].pose().transform_vector(D::Vector::unit(0)), D::Vector::unit(0), 1e-7);
        widest = widest.max(world[seat].position()[0] - 0.5);
    });
    assert!(gap < 1e-8);
    assert_close(widest, 2.0 * 4.0 * G / (16.0 + G * G), 1e-3);
    assert_close(world.energy(), energy, 1e-9);
}

fn a_welded_beam_is_stiff_and_reports_its_moment<D: Dimension>() {
    let (mut world, mut last) = (falling::<D>(), None);
    let welds: Vec<_> = (0..10)
        .map(|number| {
            let link = add(&mut world, bar(f64::from(number) + 0.5, 0.0));
            join(&mut world, Joint::weld(link, last.replace(link), xy::<D>(f64::from(number), 0.0)))
        })
        .collect();
    run(&mut world, 2.0);
    assert_near(world[last.unwrap()].position(), xy::<D>(9.5, 0.0), 1e-7);
    assert!(world[last.unwrap()].is_asleep());
    let root = world.joint(welds[0]).unwrap();
    assert_near(root.force(), xy::<D>(0.0, 10.0 * G), 1e-6);
    assert_near(D::swing(root.torque(), D::Vector::unit(0)), xy::<D>(0.0, 50.0 * G), 1e-5);
}

/// It is too large to be solved directly.
fn a_net_hangs_together<D: Dimension>() {
    const SIDE: usize = 20;
    let mut world = falling::<D>();
    let at = |knot: usize| xy::<D>((knot % SIDE) as f64, -((knot / SIDE) as f64));
    let knots: Vec<_> =
        (0..SIDE * SIDE).map(|knot| add(&mut world, apart(ball(0.4, 0.0, 0.0)).at(at(knot)))).collect();
    for (knot, &body) in knots.iter().enumerate() {
        let above = knot.checked_sub(SIDE).map(|above| knots[above]);
        join(&mut world, pin(body, above, at(knot) + xy::<D>(0.0, 0.5)));
        if knot % SIDE > 0 {
            join(&mut world, pin(body, knots[knot - 1], at(knot) - xy::<D>(0.5, 0.0)));
        }
    }
    let hung = world[knots[SIDE * SIDE - 1]].position();
    assert!(film(&mut world, 3.0, |_| ()) < 0.01);
    assert_near(world[knots[SIDE * SIDE - 1]].position(), hung, 0.01);
}

#[test]
fn a_gyroscope_precesses() {
    let (mut world, rate) = (falling::<D3>(), G * 0.5 / (0.1 * 60.0));
    let top = add(&mut world, ball(0.5, 0.5, 0.0).velocity([0.0, 0.0, -0.5 * rate]).spin([60.0, rate, 0.0]));
    join(&mut world, Joint::ball(top, None, [0.0; 3]));
    run(&mut world, FRAC_PI_2 / rate);
    assert_near(world[top].position(), dvec3(0.0, 0.0, -0.5), 5e-3);
}

#[test]
fn two_hinges_share_a_door() {
    let mut world = falling::<D3>();
    let door = Body::dynamic(Shape::cuboid([0.5, 1.0, 0.05])).at([0.5, 0.0, 0.0]).mass(10.0);
    let door = add(&mut world, door.velocity([0.0, 0.0, -0.5 * PI]).spin([0.0, PI, 0.0]));
    let hinges =
        [-0.8, 0.8].map(|y| join(&mut world, Joint::hinge(door, None, [0.0, y, 0.0]).axis([0.0, 1.0, 0.0])));
    assert!(film(&mut world, 5.0, |_| ()) < 1e-8);
    for hinge in hinges.map(|hinge| world.joint(hinge).unwrap()) {
        assert_close(hinge.force().y, 5.0 * G, 1e-2);
        assert_close(hinge.value(), 5.0 * PI, 5e-3);
    }
}

#[test]
fn a_chain_of_ten_thousand_links_hangs_still() {
    let (mut world, mut last) = (falling::<D2>(), None);
    for number in 0..10_000 {
        let link = add(&mut world, apart(ball(0.4, 0.0, -0.5 - f64::from(number))).mass(1.0));
        join(&mut world, Joint::hinge(link, last.replace(link), [0.0, -f64::from(number)]));
    }
    world.apply_impulse(last.unwrap(), [1.0, 0.0]).unwrap();
    film(&mut world, 0.1, |_| ());
    assert!(widest_gap(&world) < 1e-7);
    assert_close(world.joints().next().unwrap().1.force().y, 10_000.0 * G, 10.0);
}
