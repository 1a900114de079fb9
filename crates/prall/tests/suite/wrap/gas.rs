//! The equations of state of hard disks and hard spheres.

use std::f64::consts::PI;

use prall::{Body, D2, D3, Dimension, Shape, Vector, World, Wrap};

use crate::kit::*;

/// The pressure over that of an ideal gas, from the virial of the impacts once the lattice has melted. The balls have
/// a diameter and a mass of 1.
fn compressibility<D: Dimension>(per_side: usize, packing: f64, time: f64) -> f64 {
    let volume = if D::AXES == 2 { PI / 4.0 } else { PI / 6.0 };
    let spacing = libm::pow(volume / packing, 1.0 / D::AXES as f64);
    let (mut world, mut random) = (World::<D>::new(), Random(7));
    world
        .set_wrap(Some(Wrap::new(D::Vector::ZERO, D::Vector::splat(spacing * per_side as f64)).unwrap()))
        .unwrap();
    let mut velocity = D::Vector::ZERO;
    for (place, at) in lattice::<D>(per_side, spacing).enumerate() {
        // Opposite pairs, so that the gas is at rest.
        velocity = if place % 2 == 0 { random.vector(3_f64.sqrt()) } else { -velocity };
        add(&mut world, Body::dynamic(Shape::ball(0.5)).mass(1.0).at(at).velocity(velocity));
    }
    let energy = world.energy();
    run_at(&mut world, 5.0, 0.1);
    let virial: f64 = run_at(&mut world, time, 0.1).impacts.iter().map(|impact| impact.impulse).sum();
    assert_close(world.energy() / energy, 1.0, 1e-12);
    assert_near(world.momentum(), D::Vector::ZERO, 1e-9);
    1.0 + virial / (2.0 * energy * time)
}

#[test]
fn hard_disks_follow_henderson() {
    for packing in [0.1, 0.3, 0.5] {
        let expected = (1.0 + packing * packing / 8.0) / libm::pow(1.0 - packing, 2.0);
        let measured = compressibility::<D2>(32, packing, 40.0);
        println!("disks at {packing}: {measured:.3} against {expected:.3}");
        assert_close(measured / expected, 1.0, 0.01);
    }
}

#[test]
fn hard_spheres_follow_carnahan_and_starling() {
    for packing in [0.1, 0.3, 0.45] {
        let expected = (1.0 + packing + packing * packing * (1.0 - packing)) / libm::pow(1.0 - packing, 3.0);
        let measured = compressibility::<D3>(10, packing, 10.0);
        println!("spheres at {packing}: {measured:.3} against {expected:.3}");
        assert_close(measured / expected, 1.0, 0.01);
    }
}
