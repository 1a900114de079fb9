//! Joints that start open, that contradict each other, and that are torn.

use prall::{Body, Dimension, Joint, Shape, Vector, World};

use super::{apart, bar, chain, film, join, pin, widest_gap};
use crate::kit::*;

in_both_dimensions!(
    an_open_joint_closes_without_speed,
    rods_that_are_too_short_are_counted_and_stay_calm,
    a_torn_chain_is_counted_and_mends,
    a_kinematic_body_crushes_a_door_at_its_limit,
);

fn fastest<D: Dimension>(world: &World<D>) -> f64 {
    world.bodies().map(|(_, body)| body.velocity().length()).max_by(f64::total_cmp).unwrap()
}

fn an_open_joint_closes_without_speed<D: Dimension>() {
    let mut world = World::<D>::new();
    let links = chain(&mut world, 3, D::Vector::ZERO, apart);
    join(&mut world, pin(links[0], None, D::Vector::ZERO));
    world.teleport(links[2], prall::Pose::at(xy::<D>(4.0, 3.0))).unwrap();
    assert!(film(&mut world, 1.0, |world| assert!(fastest(world) < 0.05, "{}", fastest(world))) > 2.0);
    assert!(widest_gap(&world) < 1e-8);
}

fn rods_that_are_too_short_are_counted_and_stay_calm<D: Dimension>() {
    let mut world = falling::<D>();
    let bob = add(&mut world, ball(0.1, 0.0, 0.3));
    for x in [-2.0, 2.0] {
        join(&mut world, Joint::rod(bob, None, xy::<D>(0.0, 0.3), xy::<D>(x, 0.0)).length(1.0));
    }
    let mut strains = 0;
    for _ in 0..300 {
        strains += world.step(DT).unwrap().strains();
        assert!(fastest(&world) < 5.0 && world[bob].position().length() < 1.0, "{:?}", world[bob]);
    }
    assert!(strains > 250);
}

fn a_torn_chain_is_counted_and_mends<D: Dimension>() {
    let mut world = falling::<D>();
    let links = chain(&mut world, 5, D::Vector::ZERO, apart);
    let truck = add(&mut world, apart(Body::kinematic(Shape::ball(0.1))).at(xy::<D>(4.0, 0.0)));
    join(&mut world, pin(links[0], None, D::Vector::ZERO));
    join(&mut world, Joint::rod(links[4], truck, xy::<D>(5.0, 0.0), xy::<D>(4.0, 0.0)));
    let mut strains = 0;
    for way in [3.0, -3.0, 0.0] {
        world.set_velocity(truck, xy::<D>(way, 0.0)).unwrap();
        strains = 0;
        for _ in 0..240 {
            let report = world.step(DT).unwrap();
            strains += report.strains();
            assert!(report.stalls() == 0 && fastest(&world) < 100.0, "{}", fastest(&world));
        }
        assert!(strains > 100 || way == 0.0);
    }
    assert!(strains < 5 && widest_gap(&world) < 1e-7);
}

fn a_kinematic_body_crushes_a_door_at_its_limit<D: Dimension>() {
    let mut world = World::<D>::new();
    let door = add(&mut world, bar(0.5, 0.0).restitution(0.0));
    add(&mut world, Body::kinematic(Shape::ball(0.2)).at(xy::<D>(0.7, -0.5)).velocity(xy::<D>(0.0, 1.0)));
    let hinge = join(&mut world, Joint::hinge(door, None, D::Vector::ZERO).limits(-0.3, 0.3));
    assert!(run(&mut world, 0.8).crushes > 0);
    assert_close(world.joint(hinge).unwrap().value(), 0.3, 1e-3);
    assert!(widest_gap(&world) < 1e-4);
}
