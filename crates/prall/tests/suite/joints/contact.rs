//! Mechanisms in lasting contact, and their sleep.

use prall::glam::DVec3;
use prall::{Body, D2, Dimension, Joint, Shape, Vector, World};

use super::{bar, chain, dull, film, join};
use crate::kit::*;

in_both_dimensions!(a_cart_drives_on_its_springs, a_chain_sleeps_and_wakes_as_one);

fn a_cart_drives_on_its_springs<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    let chassis = Shape::cuboid(D::Vector::from_3d(DVec3::new(1.2, 0.2, 0.4)));
    let cart = add(&mut world, Body::dynamic(chassis).at(xy::<D>(0.0, 0.9)).mass(100.0));
    let places = [[-1.0, -0.9], [1.0, -0.9], [-1.0, 0.9], [1.0, 0.9]]
        .map(|[x, z]| D::Vector::from_3d(DVec3::new(x, 0.4, z)));
    let wheels = &places[..2 * (D::AXES - 1)];
    for &place in wheels {
        let wheel = add(&mut world, dull(ball(0.4, 0.0, 0.0)).at(place).mass(5.0));
        join(
            &mut world,
            Joint::wheel(wheel, cart, place, D::Vector::unit(1))
                .stiffness(2e4)
                .damping(1e3)
                .motor(-10.0, 60.0),
        );
    }
    assert!(film(&mut world, 5.0, |_| ()) < 1e-4);
    assert_near(world[cart].velocity(), xy::<D>(4.0, 0.0), 0.01);
    assert_close(world[cart].position()[1], 0.9 - 100.0 * G / (2e4 * wheels.len() as f64), 2e-3);
}

fn a_chain_sleeps_and_wakes_as_one<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    let links = chain(&mut world, 5, xy::<D>(0.0, 1.0), dull);
    let asleep = |world: &World<D>| links.iter().filter(|&&link| world[link].is_asleep()).count();
    let energy = world.energy();
    film(&mut world, 3.0, |world| assert!(asleep(world) % 5 == 0 && world.energy() <= energy + 1e-9));
    assert_eq!(asleep(&world), 5);
    world.apply_impulse(links[0], xy::<D>(-10.0, 0.0)).unwrap();
    assert_eq!(asleep(&world), 0);
    run(&mut world, 3.0);
    // It sets off at 2, and the floor has the friction of the rougher.
    assert!((0.1..1.0).contains(&(4.5 - world[links[4]].position()[0])), "{:?}", world[links[4]]);
}

#[test]
fn a_bridge_takes_a_crate_and_sleeps() {
    let (mut world, slope, mut last) = (falling::<D2>(), libm::acos(0.96), None);
    let corner = |number: i32| xy::<D2>(0.96 * f64::from(number), -0.28 * f64::from(number.min(10 - number)));
    for number in 0..10 {
        let plank =
            dull(bar(0.0, 0.0)).at((corner(number) + corner(number + 1)) / 2.0).mass(5.0).damping(1.0);
        let plank = add(&mut world, plank.rotated(if number > 4 { slope } else { -slope }));
        join(&mut world, Joint::hinge(plank, last.replace(plank), corner(number)).friction(2.0));
    }
    join(&mut world, Joint::hinge(last.unwrap(), None, corner(10)).friction(2.0));
    let load = add(&mut world, dull(cube(0.4, 4.8, 1.0)).mass(200.0));
    assert!(film(&mut world, 20.0, |_| ()) < 2e-3);
    assert!(world.bodies().all(|(_, body)| body.is_asleep()) && world[load].position().y > -1.1);
    let ends = world.joints().filter(|(_, joint)| joint.b().is_none());
    assert_close(ends.map(|(_, joint)| joint.force().y).sum(), 250.0 * G, 0.01 * 250.0 * G);
}
