//! Shapes that are not round: spin, stacks, and bodies that the user drives.

use std::f64::consts::TAU;

use prall::glam::{DVec3, dvec2};
use prall::{Body, Combine, Dimension, Pose, Shape, Vector, World, World2, World3};

use crate::kit::*;

in_both_dimensions!(
    a_cube_lands_flat_and_leaves_flat,
    a_box_slides_over_seams,
    a_slow_box_keeps_its_velocity_over_seams,
    sliding_through_a_trough_never_adds_energy,
    a_box_that_is_tipped_gently_gains_no_energy,
    a_stack_of_ten_stands_and_sleeps,
    a_pyramid_stands,
    friction_holds_on_a_gentle_slope_only,
    a_blade_that_turns_once_per_step_still_hits,
    a_lift_carries_its_load_to_each_goal,
    a_turning_drum_keeps_its_contents,
    a_bumper_kicks,
    a_stirrer_that_jams_a_box_costs_few_events,
    a_damped_tumbler_falls_like_a_damped_ball,
    an_endless_piston_heats_a_gas,
    a_light_box_under_a_heavy_one_stops_rattling,
    a_dropped_box_settles_on_a_face,
);

fn a_cube_lands_flat_and_leaves_flat<D: Dimension>() {
    let block = |half: f64, x: f64| Body::fixed(Shape::cuboid(D::Vector::splat(half))).at(xy::<D>(x, -half));
    for ground in [vec![block(0.375, 0.0)], vec![floor()], vec![block(1.0, -1.3), block(1.0, 0.7)]] {
        let mut world = falling::<D>();
        ground.into_iter().for_each(|body| _ = add(&mut world, body));
        let id = add(&mut world, cube(0.5, 0.0, 2.5));
        assert_eq!(run(&mut world, 20.0 * (4.0 / G).sqrt()).impacts.len(), 10);
        assert_near(world[id].position(), xy::<D>(0.0, 2.5), 1e-6);
        assert_near(world[id].velocity_at_point(D::Vector::splat(1.0)), D::Vector::ZERO, 1e-6);
    }
}

fn a_box_slides_over_seams<D: Dimension>() {
    for solid in [true, false] {
        let mut world = World::<D>::new();
        world.set_gravity(xy::<D>(0.0, -1000.0)).unwrap();
        for left in (0..10).map(|tile| 16.0 * f64::from(tile)) {
            let tile = Body::fixed(Shape::cuboid(D::Vector::splat(8.0))).at(xy::<D>(left + 8.0, -8.0));
            add(&mut world, if solid { tile } else { Body::fixed(wall(&[[left, 0.0], [left + 16.0, 0.0]])) });
        }
        let id = add(&mut world, cube(4.0, 8.0, 4.0).velocity(xy::<D>(100.0, 0.0)).restitution(0.0));
        run(&mut world, 1.4);
        assert_near(world[id].position(), xy::<D>(148.0, 4.0), 0.05);
    }
}

fn a_slow_box_keeps_its_velocity_over_seams<D: Dimension>() {
    let mut random = Random(3);
    for case in 0..12 {
        let mut world = falling::<D>();
        let (tile, speed) = [(1.0, 0.3), (random.between(0.3, 2.5), random.between(0.1, 1.0))][case.min(1)];
        let points: Vec<_> = (-5..20).map(|end| [tile * f64::from(end), 0.0]).collect();
        add(&mut world, Body::fixed(wall(&points)));
        let id = add(&mut world, cube(0.5, 0.0, 0.5).velocity(xy::<D>(speed, 0.0)));
        run(&mut world, 4.0);
        assert_close(world[id].velocity()[0], speed, 1e-3 * speed);
    }
}

fn greatest_gain<D: Dimension>(world: &mut World<D>, steps: usize) -> f64 {
    let energy = world.energy();
    (0..steps).fold(f64::MIN, |most, _| {
        world.step(DT).unwrap();
        most.max(world.energy() / energy - 1.0)
    })
}

fn sliding_through_a_trough_never_adds_energy<D: Dimension>() {
    for (bend, speed) in [(0.0, 9.0), (0.0002, 9.0), (0.01, 2.0), (0.01, 9.0)] {
        for bodies in [vec![ball(0.5, 0.0, 0.5)], vec![cube(0.5, 0.0, 0.5), cube(0.5, 0.0, 1.5)]] {
            let mut world = falling::<D>();
            let side = |x: f64| [x, bend * libm::pow((x.abs() - 2.0).max(0.0), 2.0)];
            add(&mut world, Body::fixed(wall(&(-40..=40).map(f64::from).map(side).collect::<Vec<_>>())));
            bodies.into_iter().for_each(|body| _ = add(&mut world, body.velocity(xy::<D>(speed, 0.0))));
            let gain = greatest_gain(&mut world, 240);
            assert!(gain < 1e-13, "{gain} at bend {bend} and speed {speed}");
        }
    }
}

/// Its centre rises, while the edge that has met the sill stays on the floor.
fn a_box_that_is_tipped_gently_gains_no_energy<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    add(&mut world, Body::fixed(wall(&[[1.0, 0.0], [1.0, 0.01]])));
    add(&mut world, cube(0.5, 0.399, 0.5).velocity(xy::<D>(0.3, 0.0)));
    let gain = greatest_gain(&mut world, 60);
    assert!(gain < 1e-13, "{gain}");
}

fn a_stack_of_ten_stands_and_sleeps<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    let level = |level: i32| {
        cube(0.5, 0.02 * f64::from(level % 2), 0.5 + f64::from(level)).friction(0.6).restitution(0.0)
    };
    let boxes: Vec<_> = (0..10).map(|index| add(&mut world, level(index))).collect();
    run(&mut world, 20.0);
    assert_near(world[boxes[9]].position(), xy::<D>(0.02, 9.5), 0.02);
    assert!(world[boxes[9]].is_asleep());
}

fn a_pyramid_stands<D: Dimension>() {
    let mut world = falling::<D>();
    world.set_sleep(false);
    add(&mut world, floor());
    for (row, place) in
        (0..12).flat_map(|row| (0..12 - row).map(move |place| (f64::from(row), f64::from(place))))
    {
        add(&mut world, cube(0.5, place + 0.5 * row, 0.5 + row).friction(0.6).restitution(0.0));
    }
    run(&mut world, 4.0);
    assert_near(world.positions().last().unwrap(), xy::<D>(5.5, 11.5), 0.02);
}

fn friction_holds_on_a_gentle_slope_only<D: Dimension>() {
    for degrees in [20_f64, 35.0] {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let mut world = World::<D>::new();
        world.set_gravity(xy::<D>(G * sin, -G * cos)).unwrap();
        add(&mut world, floor());
        let slab = Shape::cuboid(D::Vector::from_fn(|axis| if axis == 1 { 0.1 } else { 1.0 }));
        let id = add(&mut world, Body::dynamic(slab).at(xy::<D>(0.0, 0.1)).friction(0.5).restitution(0.0));
        run(&mut world, 2.0);
        let travel = (2.0 * G * (sin - 0.5 * cos)).max(0.0);
        assert_close(world[id].position()[0], travel, 0.001 + 0.01 * travel);
    }
}

fn a_blade_that_turns_once_per_step_still_hits<D: Dimension>() {
    let mut world = World::<D>::new();
    let blade = Shape::cuboid(D::Vector::from_fn(|axis| if axis == 1 { 0.01 } else { 1.0 }));
    add(&mut world, Body::kinematic(blade).spin(about_z::<D>(TAU / DT)));
    add(&mut world, ball(0.02, 0.0, 0.8));
    assert_close(run(&mut world, DT).impacts[0].time, libm::acos(0.03 / 0.8) / TAU * DT, 1e-12);
}

fn a_lift_carries_its_load_to_each_goal<D: Dimension>() {
    let mut world = falling::<D>();
    let lift = add(&mut world, Body::kinematic(Shape::cuboid(D::Vector::splat(2.0))).at(xy::<D>(0.0, -2.0)));
    let load = add(&mut world, cube(0.5, 0.0, 0.5).friction(0.8).restitution(0.0));
    run(&mut world, 2.0);
    assert!(world[load].is_asleep());
    for step in 1..=120 {
        let travel = 0.5 * (1.0 - libm::cos(f64::from(step) * TAU / 240.0));
        let goal = Pose::at(xy::<D>(travel, travel - 2.0));
        world.move_to(lift, goal).unwrap();
        world.step(DT).unwrap();
        assert_eq!(world[lift].pose(), goal);
    }
    assert_near(world[load].position(), xy::<D>(1.0, 1.5), 0.01);
}

fn a_turning_drum_keeps_its_contents<D: Dimension>() {
    for spin in [1.5, 40.0] {
        let (mut random, mut world) = (Random(2), falling::<D>());
        let corners = [[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0], [-3.0, -3.0]];
        add(&mut world, Body::kinematic(wall(&corners)).spin(about_z::<D>(spin)));
        for (kind, place) in lattice::<prall::D2>(3, 1.9).enumerate() {
            let body = Body::dynamic(crate::promises::any_shape(&mut random, kind));
            add(&mut world, body.at(xy::<D>(place.x - 2.85, place.y - 2.85)).friction(0.5).restitution(0.2));
        }
        let totals = run(&mut world, 3.0);
        assert_eq!((totals.stalls, totals.crushes), (0, 0));
        let drum = world.bodies().next().unwrap().1.pose();
        for (_, body) in world.bodies() {
            let place = drum.inverse_transform_point(body.centre());
            assert!(
                place[0].abs().max(place[1].abs()) < 3.0 || place.to_3d().z.abs() > 50.0,
                "escaped to {place}"
            );
        }
    }
}

fn an_endless_piston_heats_a_gas<D: Dimension>() {
    let (mut random, mut world) = (Random(1), World::<D>::new());
    let size = D::Vector::splat(6.0);
    add(&mut world, enclosure(size));
    add(&mut world, Body::kinematic(Shape::plane(xy::<D>(1.0, 0.0))).velocity(xy::<D>(1.0, 0.0)));
    for (kind, place) in lattice::<D>(4, 1.5).enumerate() {
        let body = if kind % 4 == 0 { cube(0.1, 0.0, 0.0) } else { ball(0.1, 0.0, 0.0) };
        add(&mut world, body.at(place).velocity(random.vector::<D::Vector>(5.0)));
    }
    let energy = world.energy();
    assert_eq!(run(&mut world, 4.0).stalls, 0);
    assert_inside(&world, size);
    assert!(world.positions().skip(2).all(|position| position[0] > 4.0) && world.energy() > 1.3 * energy);
}

fn a_light_box_under_a_heavy_one_stops_rattling<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    add(&mut world, cube(0.5, 0.0, 0.5).mass(1.0).restitution(0.2).friction(0.5));
    let heavy = add(&mut world, cube(0.5, 0.0, 2.5).mass(200.0).restitution(0.2).friction(0.5));
    assert!(run(&mut world, 4.0).impacts.len() < 300);
    assert_close(world[heavy].position()[1], 1.5, 0.03);
}

#[test]
fn a_cylinder_stands_on_its_cap_and_rolls_on_its_side() {
    let mut world = falling::<prall::D3>();
    add(&mut world, floor().friction(0.5).restitution(0.0));
    let cylinder = Body::dynamic(Shape::cylinder(0.5, 1.0));
    let standing = add(&mut world, cylinder.clone().at([-3.0, 1.2, -3.0]));
    let lying = cylinder.at([-2.0, 0.5, 0.0]).rotated([1.0, 0.0, 0.0, 1.0]);
    let rolling = add(&mut world, lying.velocity([3.0, 0.0, 0.0]));
    run(&mut world, 3.0);
    assert_near(world[standing].position(), DVec3::new(-3.0, 1.0, -3.0), 1e-3);
    assert_near(world[rolling].velocity(), DVec3::new(2.0, 0.0, 0.0), 0.01);
}

fn a_stirrer_that_jams_a_box_costs_few_events<D: Dimension>() {
    for restitution in [0.0, 0.5, 1.0] {
        let mut world = falling::<D>();
        add(&mut world, Body::fixed(wall(&[[-9.0, 0.0], [2.0, 0.0], [2.0, 1.6], [-9.0, 1.6]])));
        let id = add(&mut world, cube(0.5, 1.0, 0.6).restitution(restitution).friction(0.4));
        let stirrer = Body::kinematic(Shape::cuboid(D::Vector::splat(3.0))).at(xy::<D>(-3.0, 1.0));
        add(&mut world, stirrer.velocity(xy::<D>(4.0, 0.0)));
        let totals = run(&mut world, 0.5);
        assert!(totals.crushes > 0 && totals.impacts.len() < 10_000, "{}", totals.impacts.len());
        let centre = world[id].centre();
        assert!((0.0..1.6).contains(&centre[1]) && centre[0] < 2.0, "{centre}");
    }
}

fn a_damped_tumbler_falls_like_a_damped_ball<D: Dimension>() {
    let mut world = falling::<D>();
    let plank = Shape::cuboid(D::Vector::from_fn(|axis| 0.1 + 0.2 * axis as f64));
    let id = add(&mut world, Body::dynamic(plank).spin(Random(1).spin::<D>(900.0)).damping(0.8));
    run(&mut world, 0.5);
    assert_close(world[id].position()[1], -G / 0.8 * (0.5 + libm::expm1(-0.4) / 0.8), 1e-4);
}

fn a_bumper_kicks<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, Body::fixed(Shape::ball(1.0)).restitution(1.5).combine(Combine::Max));
    let id = add(&mut world, ball(0.2, 3.0, 0.0).velocity(xy::<D>(-4.0, 0.0)).restitution(0.5));
    run(&mut world, 1.0);
    assert_near(world[id].velocity(), xy::<D>(6.0, 0.0), 1e-12);
}

fn a_dropped_box_settles_on_a_face<D: Dimension>() {
    for seed in 0..10 {
        let (mut random, mut world) = (Random(seed), falling::<D>());
        add(&mut world, floor());
        let id =
            add(&mut world, cube(0.5, 0.0, 3.0).spin(random.spin::<D>(8.0)).friction(0.5).restitution(0.4));
        assert_eq!(run(&mut world, 8.0).stalls, 0);
        assert_close(world[id].position()[1], 0.5, 1e-3);
        assert!(world[id].is_asleep());
    }
}

#[test]
fn an_off_centre_impact_spins_a_plank_unless_it_is_locked() {
    let inertia = 3.0 * (4.0 + 0.04) / 12.0;
    for locked in [false, true] {
        let lever = if locked { 0.0 } else { 0.5 / inertia };
        let impulse = 4.0 / (1.0 + 1.0 / 3.0 + 0.5 * lever);
        let mut world = World2::new();
        let plank = add(&mut world, Body::dynamic(Shape::cuboid([1.0, 0.1])).mass(3.0).lock_rotation(locked));
        add(&mut world, ball(0.1, 0.5, 1.2).velocity([0.0, -2.0]).mass(1.0));
        run(&mut world, 0.52);
        assert_near(world[plank].velocity(), dvec2(0.0, -impulse / 3.0), 1e-10);
        assert_close(world[plank].spin(), -impulse * lever, 1e-10);
    }
}

#[test]
fn a_tumbling_box_flips_and_keeps_its_angular_momentum() {
    let mut world = World3::new();
    let id = add(&mut world, Body::dynamic(Shape::cuboid([1.0, 2.0, 3.0])).spin([0.05, 5.0, 0.0]));
    let momentum = |world: &World3| {
        let rotation = world[id].rotation();
        rotation * (DVec3::new(13.0, 10.0, 5.0) * (rotation.inverse() * world[id].spin()))
    };
    let (before, energy, mut flipped) = (momentum(&world), world.energy(), false);
    for _ in 0..1000 {
        world.step(DT).unwrap();
        flipped |= (world[id].rotation() * DVec3::Y).y < -0.9;
    }
    assert!(flipped);
    assert_near(momentum(&world), before, 1e-10);
    assert_close(world.energy() / energy, 1.0, 1e-12);
}

#[test]
fn position_and_velocity_are_those_of_the_origin() {
    let mut world = World2::new();
    let shape = Shape::compound([(Pose::at([1.0, 0.0]), Shape::ball(0.5))]);
    let id = add(&mut world, Body::dynamic(shape).velocity([0.0, -1.0]).spin(1.0));
    run(&mut world, 0.5 * TAU);
    assert_near(world[id].centre(), dvec2(1.0, 0.0), 1e-12);
    assert_near(world[id].position(), dvec2(2.0, 0.0), 1e-12);
    assert_near(world[id].velocity(), dvec2(0.0, 1.0), 1e-12);
}
