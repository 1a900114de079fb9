//! What a game does to a world, inside a step and between steps.

use prall::glam::dvec2;
use prall::{Body, D2, Error, Pose, Shape, World2};

use crate::kit::*;

#[test]
fn a_brick_is_gone_before_the_next_bounce() {
    let mut world = World2::new();
    add(&mut world, floor());
    for y in [2.0, 3.0, 4.0] {
        add(&mut world, Body::fixed(Shape::cuboid([1.0, 0.2])).at([0.0, y]).user_data(y as u64));
    }
    let id = add(&mut world, ball(0.1, 0.0, 1.0).velocity([0.0, 6000.0]));
    let mut struck = Vec::new();
    let handler = |hit: &mut prall::Collision<D2>| {
        let other = hit.other(id).unwrap();
        struck.push(hit.user_data(other).unwrap());
        if struck.last() != Some(&0) {
            hit.remove(other).unwrap();
        }
    };
    assert_eq!(world.step_with(DT, handler).unwrap().impacts().count(), 6);
    assert_eq!((struck, world.len()), (vec![2, 0, 3, 0, 4, 0], 2));
}

#[test]
fn a_pair_that_passes_is_ignored_until_it_has_parted() {
    let mut world = World2::new();
    add(&mut world, Body::fixed(Shape::cuboid([1.0, 5.0])));
    add(&mut world, Body::fixed(Shape::contour([[3.0, -5.0], [3.0, 5.0]])));
    add(&mut world, ball(0.5, -3.0, 0.0).velocity([1.0, 0.0]));
    let mut times = Vec::new();
    world
        .step_with(7.0, |hit| {
            times.push(hit.time);
            if times.len() == 1 {
                hit.pass();
            }
        })
        .unwrap();
    assert_eq!(times.len(), 3);
    times.into_iter().zip([1.5, 5.5, 6.5]).for_each(|(time, expected)| assert_close(time, expected, 1e-9));
}

#[test]
fn the_handler_can_steer_and_is_told_of_bad_values() {
    for (velocity, end) in [([1.0, 2.0], dvec2(1.0, 2.5)), ([0.0, -2.0], dvec2(0.0, -1.5))] {
        let mut world = World2::new();
        let ground = add(&mut world, floor());
        let id = add(&mut world, ball(0.5, 0.0, 1.5).velocity([0.0, -1.0]));
        world
            .step_with(2.0, |hit| {
                assert_eq!(
                    (hit.velocity_before(id), hit.velocity_after(id)),
                    (Some(dvec2(0.0, -1.0)), Some(dvec2(0.0, 1.0)))
                );
                assert!(
                    hit.set_velocity(ground, velocity).is_err()
                        && hit.set_velocity(id, [f64::NAN, 0.0]).is_err()
                );
                hit.set_velocity(id, velocity).unwrap();
            })
            .unwrap();
        assert_near(world[id].position(), end, 1e-12);
    }
}

#[test]
fn a_force_lasts_one_step_and_an_impulse_at_a_point_gives_spin() {
    let mut world = World2::new();
    let id = add(&mut world, ball(1.0, 0.0, 0.0).mass(2.0));
    world.apply_force(id, [4.0, 0.0]).unwrap();
    run_at(&mut world, 2.0, 1.0);
    assert_eq!((world[id].position(), world[id].velocity()), (dvec2(3.0, 0.0), dvec2(2.0, 0.0)));
    world.apply_impulse_at(id, [0.0, 2.0], [4.0, 0.0]).unwrap();
    assert_eq!((world[id].velocity(), world[id].spin()), (dvec2(2.0, 1.0), 2.0));
}

#[test]
fn a_wall_that_is_added_or_teleported_stops_what_already_flies() {
    let mut world = World2::new();
    let id = add(&mut world, ball(0.5, 0.0, 0.0).velocity([0.0, -1.0]));
    run(&mut world, 3.0);
    let ground = add(&mut world, floor().at([0.0, -2.0]));
    run(&mut world, 1.0);
    world.teleport(ground, Pose::at([0.0, -5.5])).unwrap();
    run(&mut world, 2.0);
    assert_near(world[id].position(), dvec2(0.0, -4.0), 1e-9);
}

#[test]
fn a_body_teleported_into_a_wall_comes_out_gently() {
    let mut world = World2::new();
    add(&mut world, Body::fixed(Shape::cuboid([5.0, 1.0])));
    let id = add(&mut world, cube(0.5, 0.0, 5.0));
    run(&mut world, 0.1);
    world.teleport(id, Pose::at([0.0, 0.4])).unwrap();
    run(&mut world, 3.0);
    assert_near(world[id].position(), dvec2(0.0, 1.5), 0.01);
    assert!(world.energy() < 1e-12);
}

#[test]
fn bad_input_names_its_cause_and_changes_nothing() {
    let mut world = World2::new();
    let id = add(&mut world, ball(0.5, 0.0, 0.0));
    let stale = add(&mut world, ball(0.5, 5.0, 0.0));
    world.remove(stale).unwrap();
    add(&mut world, ball(0.5, 9.0, 0.0));
    let before = state(&world);
    let refusals = [
        ("radius", world.add(ball(-1.0, 0.0, 0.0)).map(drop)),
        ("mass", world.add(ball(1.0, 0.0, 0.0).mass(0.0)).map(drop)),
        ("position", world.add(ball(1.0, f64::NAN, 0.0)).map(drop)),
        ("shape", world.add(Body::dynamic(wall(&[[0.0, 0.0], [1.0, 0.0]]))).map(drop)),
        ("velocity", world.add(floor().velocity([1.0, 0.0])).map(drop)),
        ("velocity", world.set_velocity(id, [f64::INFINITY, 0.0])),
        ("rotation", world.teleport(id, Pose::new([0.0, 0.0], f64::NAN))),
        ("gravity", world.set_gravity([0.0, f64::NAN])),
        ("body", world.move_to(id, Pose::IDENTITY)),
        ("dt", world.step(0.0).map(drop)),
        ("dt", world.step(f64::NAN).map(drop)),
    ];
    for (expected, result) in refusals {
        assert!(
            matches!(result, Err(Error::Invalid { name, .. }) if name == expected),
            "{expected}: {result:?}"
        );
    }
    assert_eq!(world.apply_impulse(stale, [1.0, 0.0]), Err(Error::StaleHandle));
    assert!(world.get(stale).is_none() && state(&world) == before && world.time() == 0.0);
}
