//! Joints over the edges.

use prall::{Dimension, Joint, Vector, World};

use super::*;
use crate::kit::*;

in_both_dimensions!(
    a_whirling_chain_flies_as_without_edges,
    a_pendulum_swings_over_the_edge,
    a_ring_goes_round_the_world
);

fn a_whirling_chain_flies_as_without_edges<D: Dimension>() {
    let [mut endless, mut wrapped] = [World::new(), torus::<D>()];
    for world in [&mut endless, &mut wrapped] {
        let places = [8.6, 9.6, 10.6];
        let ids = places.map(|x| add(world, cube(0.2, x, 9.8).velocity(xy::<D>(23.0, 4.0 * (x - 9.0)))));
        world.add_joint(Joint::rod(ids[0], Some(ids[1]), xy::<D>(8.6, 9.8), xy::<D>(9.6, 9.8))).unwrap();
        world.add_joint(Joint::weld(ids[1], Some(ids[2]), xy::<D>(10.1, 9.8))).unwrap();
    }
    for _ in 0..8 {
        let mut restored = World::<D>::restore(&wrapped.snapshot()).unwrap();
        for world in [&mut endless, &mut wrapped, &mut restored] {
            run(world, 0.25);
        }
        assert_eq!(restored.state_hash(), wrapped.state_hash());
        for ((_, expected), (_, actual)) in endless.bodies().zip(wrapped.bodies()) {
            assert_same_place(&wrapped, actual.position(), expected.position(), 1e-7);
        }
    }
    assert_close(wrapped.joints().next().unwrap().1.value(), 1.0, 1e-9);
}

fn a_pendulum_swings_over_the_edge<D: Dimension>() {
    let [inside, across] = [-5.0, 0.0].map(|min| {
        let mut world = tube::<D>(min);
        let bob = add(&mut world, ball(0.2, -3.0, 4.0));
        world.add_joint(Joint::rod(bob, None, xy::<D>(-3.0, 4.0), xy::<D>(0.5, 5.0))).unwrap();
        add(&mut world, ball(0.2, 0.2, 1.4).gravity_scale(0.0));
        assert!(!run(&mut world, 3.0).impacts.is_empty());
        world
    });
    for ((_, expected), (_, actual)) in inside.bodies().zip(across.bodies()) {
        assert_same_place(&across, actual.position(), expected.position(), 1e-6);
    }
}

fn a_ring_goes_round_the_world<D: Dimension>() {
    let mut world = torus::<D>();
    let place = |bead: usize| xy::<D>(2.5 * bead as f64, 5.0 + (bead % 2) as f64);
    let beads = [0, 1, 2, 3].map(|bead| {
        add(&mut world, ball(0.2, 0.0, 0.0).at(place(bead)).velocity(xy::<D>(9.0, 0.2 * bead as f64)))
    });
    for bead in 0..4 {
        world
            .add_joint(Joint::rod(
                beads[bead],
                Some(beads[(bead + 1) % 4]),
                place(bead),
                place((bead + 1) % 4),
            ))
            .unwrap();
    }
    // The first step takes away the motion that the rods forbid.
    run(&mut world, DT);
    let (energy, momentum) = (world.energy(), world.momentum());
    run(&mut world, 3.0);
    for (_, joint) in world.joints() {
        assert_close(joint.value(), xy::<D>(2.5, 1.0).length(), 1e-6);
    }
    assert_close(world.energy() / energy, 1.0, 1e-6);
    assert_near(world.momentum(), momentum, 1e-9);
}
