//! What a world allocates.

use allocation_counter::measure;
use prall::{Body, Dimension, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    a_gas_is_small_and_its_steps_and_rollbacks_allocate_nothing,
    an_awake_stack_allocates_nothing
);

fn a_gas_is_small_and_its_steps_and_rollbacks_allocate_nothing<D: Dimension>() {
    let (mut random, mut world) = (Random(1), World::<D>::new());
    let (per_side, spacing) = [(100, 2.8), (22, 1.74)][D::AXES - 2];
    let built = measure(|| {
        add(&mut world, enclosure(D::Vector::splat(per_side as f64 * spacing)));
        for place in lattice::<D>(per_side, spacing) {
            add(&mut world, ball(0.5, 0.0, 0.0).at(place).velocity(random.vector::<D::Vector>(5.0)));
        }
        (0..60).for_each(|_| _ = world.step(DT).unwrap());
    });
    let per_ball = built.bytes_current as usize / world.len();
    assert!(per_ball <= 500, "{per_ball} bytes per ball");

    let saved = world.clone();
    let steady = measure(|| {
        (0..30).for_each(|_| _ = world.step(DT).unwrap());
        world.clone_from(&saved);
    });
    assert_eq!(steady.count_total, 0);
}

fn an_awake_stack_allocates_nothing<D: Dimension>() {
    let mut world = falling::<D>();
    world.set_sleep(false);
    add(&mut world, floor());
    for level in 0..6 {
        let shape = if level == 5 { Shape::ball(0.5) } else { Shape::cuboid(D::Vector::splat(0.5)) };
        add(
            &mut world,
            Body::dynamic(shape).at(xy::<D>(3.0, 0.5 + f64::from(level))).restitution(0.0).friction(0.5),
        );
    }
    run(&mut world, 0.5);
    assert_eq!(measure(|| (0..30).for_each(|_| _ = world.step(DT).unwrap())).count_total, 0);
}
