//! Balls in lasting contact.

use prall::{Body, Dimension, Event, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    a_lossy_ball_rests_sleeps_and_wakes,
    sliding_crosses_seams_untouched,
    sliding_turns_into_rolling,
    a_pool_ball_with_side_spin_comes_to_a_full_stop,
    balls_on_a_table_strike_exactly,
    a_pile_settles_and_stops_a_bullet,
    marbles_keep_their_shape,
    a_heavy_ball_does_not_crush_a_light_one,
    a_dead_ball_stays_in_a_narrow_funnel,
    a_resting_elastic_column_loses_no_time,
    inelastic_collapse_ends,
    bodies_in_overlap_part_gently,
);

fn a_lossy_ball_rests_sleeps_and_wakes<D: Dimension>() {
    let mut world = falling::<D>();
    let ground = add(&mut world, floor());
    let id = add(&mut world, ball(0.5, 3.0, 2.5).restitution(0.5));
    assert_eq!(run(&mut world, 4.0).stalls, 0);
    assert_near(world[id].position(), xy::<D>(3.0, 0.5), 1e-3);
    assert!(world[id].is_asleep() && world.touching(id).eq([ground]));

    world.remove(ground).unwrap();
    assert!(matches!(world.step(DT).unwrap().events(), [Event::End { .. }]));
    assert_close(world[id].velocity()[1], -G * DT, 1e-12);
}

fn sliding_crosses_seams_untouched<D: Dimension>() {
    for gravity in [0.0, 1000.0] {
        let mut world = World::<D>::new();
        world.set_gravity(xy::<D>(0.0, -gravity)).unwrap();
        for left in (0..10).map(|tile| 16.0 * f64::from(tile)) {
            add(&mut world, Body::fixed(wall(&[[left, 0.0], [left + 16.0, 0.0]])));
        }
        let id = add(&mut world, ball(4.0, 8.0, 4.0).velocity(xy::<D>(100.0, 0.0)).restitution(0.0));
        run(&mut world, 1.4);
        assert_near(world[id].position(), xy::<D>(148.0, 4.0), 0.02);
        assert_close(world[id].velocity()[0], 100.0, 1e-6);
    }
}

fn sliding_turns_into_rolling<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    let id = add(&mut world, ball(0.5, 0.0, 0.5).velocity(xy::<D>(7.0, 0.0)).friction(0.3).restitution(0.0));
    run(&mut world, 3.0);
    assert_close(world[id].velocity()[0], 7.0 * if D::AXES == 2 { 2.0 / 3.0 } else { 5.0 / 7.0 }, 2e-3);
}

fn a_pool_ball_with_side_spin_comes_to_a_full_stop<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor().restitution(0.0).friction(0.2).rolling_friction(0.02).twist_friction(0.05));
    let side_spin = D::cross(D::Vector::unit(D::AXES - 1), xy::<D>(30.0, 0.0));
    let id = add(&mut world, ball(0.03, 0.0, 0.03).velocity(xy::<D>(1.0, 0.0)).spin(side_spin));
    run(&mut world, 2.0);
    assert!(world[id].velocity()[0] > 0.05);
    run(&mut world, 8.0);
    assert!(world[id].is_asleep());
}

fn balls_on_a_table_strike_exactly<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor().restitution(0.0));
    let cue = add(&mut world, ball(0.03, 0.0, 0.03).velocity(xy::<D>(7.0, 0.0)));
    let struck = add(&mut world, ball(0.03, 1.0, 0.03));
    run(&mut world, 1.0);
    assert_near(world[cue].position(), xy::<D>(0.94, 0.03), 2e-4);
    assert_near(world[struck].position(), xy::<D>(7.06, 0.03), 2e-4);
}

/// Lossy balls that have fallen into a tall box, and the box's size.
fn pile<D: Dimension>(radius: f64, time: f64) -> (World<D>, D::Vector) {
    let (mut random, mut world) = (Random(4), falling::<D>());
    let (per_side, spacing) = ([0, 0, 24, 8][D::AXES], 3.0 * radius);
    let size = D::Vector::from_fn(|axis| if axis == 1 { 1e4 } else { per_side as f64 * spacing });
    add(&mut world, enclosure(size).restitution(0.2));
    for place in lattice::<D>(per_side, spacing) {
        let body = ball(radius, 0.0, 0.0).at(place).velocity(random.vector::<D::Vector>(4.0 * radius));
        add(&mut world, body.mass(1.0).restitution(0.2).friction(0.5));
    }
    assert_eq!(run(&mut world, time).stalls, 0);
    (world, size)
}

fn a_pile_settles_and_stops_a_bullet<D: Dimension>() {
    let (mut world, size) = pile::<D>(0.5, 12.0);
    let motion: f64 = world.bodies().map(|(_, body)| body.velocity().length_squared()).sum();
    assert!(motion < 0.01 * world.len() as f64, "{motion}");
    assert!(deepest_overlap(&world, 1.0) < 0.05);

    let above = D::Vector::from_fn(|axis| if axis == 1 { 60.0 } else { 0.5 * size[axis] });
    add(&mut world, ball(0.5, 0.0, 0.0).at(above).velocity(xy::<D>(0.0, -2000.0)).mass(50.0));
    let energy = world.energy();
    assert_eq!(run(&mut world, 1.0).stalls, 0);
    assert_inside(&world, size);
    assert!(world.energy() < 0.1 * energy);
}

fn marbles_keep_their_shape<D: Dimension>() {
    assert!(deepest_overlap(&pile::<D>(0.01, 1.5).0, 0.02) < 0.001);
}

fn a_heavy_ball_does_not_crush_a_light_one<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    add(&mut world, ball(0.5, 0.0, 0.5).mass(1.0).restitution(0.0));
    let heavy = add(&mut world, ball(0.5, 0.0, 1.5).mass(1000.0).restitution(0.0));
    run(&mut world, 3.0);
    assert_near(world[heavy].position(), xy::<D>(0.0, 1.5), 0.05);
}

fn a_dead_ball_stays_in_a_narrow_funnel<D: Dimension>() {
    let (half, mut world) = (2.5_f64.to_radians(), falling::<D>());
    let rim = 40.0 * libm::tan(half);
    add(&mut world, Body::fixed(wall(&[[-rim, 40.0], [0.0, 0.0], [rim, 40.0]])));
    let id = add(&mut world, ball(0.5, 0.0, 20.0).restitution(0.0));
    run(&mut world, 6.0);
    assert_near(world[id].position(), xy::<D>(0.0, 0.5 / libm::sin(half)), 0.5);
    assert_near(world[id].velocity(), D::Vector::ZERO, 0.01);
}

fn a_resting_elastic_column_loses_no_time<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    let top = (0..15)
        .map(|level| add(&mut world, ball(0.5, 0.0, 0.5 + f64::from(level))))
        .fold(None, |_, id| Some(id));
    assert_eq!(run(&mut world, 5.0).stalls, 0);
    assert_near(world[top.unwrap()].position(), xy::<D>(0.0, 14.5), 0.05);
}

fn inelastic_collapse_ends<D: Dimension>() {
    let mut world = World::<D>::new();
    for (x, speed) in [(-2.0, 1.0), (0.0, 0.0), (3.0, -1.0)] {
        add(&mut world, ball(0.5, x, 0.0).velocity(xy::<D>(speed, 0.0)).restitution(0.05));
    }
    assert_eq!(run(&mut world, 3.0).stalls, 0);
    for (position, x) in world.positions().zip([-2.0, 1.0, 4.0]) {
        assert_close(position[0], x / 3.0, 0.02);
    }
}

fn bodies_in_overlap_part_gently<D: Dimension>() {
    for count in [2, 30] {
        let (mut random, mut world) = (Random(1), World::<D>::new());
        for index in 0..count {
            add(
                &mut world,
                ball(0.5, 0.0, 0.0).at(random.vector::<D::Vector>(if index < 2 { 0.0 } else { 0.5 })),
            );
        }
        run(&mut world, 6.0);
        assert!(deepest_overlap(&world, 1.0) < 0.02);
        assert!(world.energy() < 1e-12);
    }
}
