//! The impacts of bodies in contact: each is told once, with its whole impulse, and the game decides the first.

use prall::Event;

use super::*;

in_both_dimensions!(
    a_toppling_plank_reports_its_slam,
    a_crushing_blow_is_told_once_with_its_whole_impulse,
    a_dead_blow_moves_a_row_as_one,
    a_ball_rebounds_from_a_stack_that_is_awake,
    the_handler_decides_a_first_touch_in_a_crowd,
    a_near_miss_in_a_crowd_deflects_nothing,
    a_body_at_the_work_limit_blinds_no_other,
    a_block_ploughs_through_a_field_and_keeps_the_momentum,
);

/// A box that rests in the yard and never sleeps.
fn with_restless_box<D: Dimension>(restitution: f64) -> (World<D>, BodyId) {
    let mut world = yard::<D>();
    world.set_sleep(false);
    let id = add(&mut world, dead(cube(0.5, 0.0, 0.5)).restitution(restitution));
    (world, id)
}

fn a_toppling_plank_reports_its_slam<D: Dimension>() {
    let mut world = yard::<D>();
    let plank = Body::dynamic(block::<D>(0.1, 1.0)).at(xy::<D>(0.0, 1.0)).velocity(xy::<D>(0.8, 0.0));
    let id = add(&mut world, dead(plank).mass(10.0).spin(about_z::<D>(-0.8)));
    let slams: Vec<_> = run(&mut world, 4.0).impacts.into_iter().filter(|impact| impact.time > 0.3).collect();
    assert_close(height(&world, id), 0.1, 0.01);
    // Its centre comes down at about 3.5.
    assert!(slams.len() == 1 && (25.0..45.0).contains(&slams[0].impulse), "{slams:?}");
}

fn a_crushing_blow_is_told_once_with_its_whole_impulse<D: Dimension>() {
    for may_sleep in [true, false] {
        let mut world = yard::<D>();
        world.set_sleep(may_sleep);
        add(&mut world, dead(ball(0.35, 0.0, 0.35)).mass(10.0));
        let slab =
            add(&mut world, dead(Body::dynamic(block::<D>(1.0, 0.25))).at(xy::<D>(0.0, 3.0)).mass(1000.0));
        let blows: Vec<_> =
            run(&mut world, 0.8).impacts.into_iter().filter(|impact| impact.b == slab).collect();
        let momentum = 1000.0 * (2.0 * G * 2.05).sqrt();
        assert_eq!(blows.len(), 1);
        assert_close(blows[0].impulse, momentum, 0.05 * momentum);
    }
}

fn a_dead_blow_moves_a_row_as_one<D: Dimension>() {
    for speed in [1.0, 300.0] {
        let mut world = World::<D>::new();
        (0..4).for_each(|place| _ = add(&mut world, ball(0.5, f64::from(place), 0.0).restitution(0.0)));
        add(&mut world, ball(0.5, -1.5, 0.0).velocity(xy::<D>(speed, 0.0)).restitution(0.0));
        run(&mut world, 1.0);
        for (_, body) in world.bodies() {
            assert_near(body.velocity(), xy::<D>(speed / 5.0, 0.0), 1e-3 * speed);
        }
    }
}

fn a_ball_rebounds_from_a_stack_that_is_awake<D: Dimension>() {
    let (mut world, _) = with_restless_box::<D>(0.5);
    let id = add(&mut world, ball(0.2, 0.0, 3.2).restitution(0.5).mass(0.1));
    run(&mut world, 0.7);
    let apex =
        (0..40).map(|_| world.step(DT).map(drop).map(|()| height(&world, id)).unwrap()).fold(0.0, f64::max);
    assert_close(apex - 1.2, 0.25 * 2.0, 0.05);
}

fn the_handler_decides_a_first_touch_in_a_crowd<D: Dimension>() {
    for choice in ["pass", "remove", "steer"] {
        let (mut world, crate_id) = with_restless_box::<D>(0.0);
        let shot =
            add(&mut world, dead(ball(0.1, -2.0, 0.7)).velocity(xy::<D>(20.0, 0.0)).gravity_scale(0.0));
        let mut calls = 0;
        for _ in 0..15 {
            let decide = |collision: &mut prall::Collision<D>| {
                calls += 1;
                assert_near(collision.velocity_before(shot).unwrap(), xy::<D>(20.0, 0.0), 1e-9);
                match choice {
                    "steer" => collision.set_velocity(shot, xy::<D>(-1.0, 0.0)).unwrap(),
                    _ => collision.pass(),
                }
                if choice == "remove" {
                    collision.remove(shot).unwrap();
                }
            };
            world.step_with(DT, decide).unwrap();
        }
        assert_eq!(calls, 1, "{choice}");
        match choice {
            "pass" => assert_near(world[shot].position(), xy::<D>(3.0, 0.7), 1e-9),
            "remove" => assert!(world.get(shot).is_none()),
            _ => assert_near(world[shot].velocity(), xy::<D>(-1.0, 0.0), 1e-9),
        }
        assert!(choice == "steer" || world[crate_id].position()[0].abs() < 1e-3);
    }
}

fn a_near_miss_in_a_crowd_deflects_nothing<D: Dimension>() {
    for speed in [0.5, 5.0, 50.0] {
        for passer in [ball(0.25, -1.0, 1.251), cube(0.25, -1.0, 1.251)] {
            let (mut world, _) = with_restless_box::<D>(0.0);
            let id = add(&mut world, dead(passer).velocity(xy::<D>(speed, 0.0)).gravity_scale(0.0));
            assert!(run(&mut world, 2.5 / speed).impacts.is_empty(), "at {speed}");
            assert_near(world[id].velocity(), xy::<D>(speed, 0.0), 1e-9);
        }
    }
}

fn a_body_at_the_work_limit_blinds_no_other<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, enclosure(D::Vector::splat(2.0)));
    add(&mut world, Body::fixed(Shape::ball(0.1)).at(D::Vector::splat(1.0)).sensor(true));
    add(
        &mut world,
        ball(0.2, 0.0, 0.0).at(D::Vector::splat(1.0) - xy::<D>(0.6, 0.0)).velocity(xy::<D>(1e9, 0.0)),
    );
    add(&mut world, Body::fixed(Shape::ball(0.1)).at(xy::<D>(10.0, 0.0)).sensor(true));
    let bullet = add(&mut world, ball(0.1, 20.0, 0.0).velocity(xy::<D>(-12.0 / DT, 0.0)));
    let report = world.step(DT).unwrap();
    assert!(report.stalls() > 0);
    assert!(
        report.events().iter().any(|event| matches!(event, Event::Enter { body, .. } if *body == bullet))
    );
}

fn a_block_ploughs_through_a_field_and_keeps_the_momentum<D: Dimension>() {
    let mut world = World::<D>::new();
    let per_side = [0, 0, 14, 6][D::AXES];
    lattice::<D>(per_side, 0.401).for_each(|place| _ = add(&mut world, dead(cube(0.2, 0.0, 0.0)).at(place)));
    let start = D::Vector::splat(0.2 * per_side as f64) - xy::<D>(5.0, 0.0);
    add(&mut world, dead(cube(0.8, 0.0, 0.0)).at(start).velocity(xy::<D>(40.0, 0.0)).density(8.0));
    let (momentum, energy) = (world.momentum(), world.energy());
    assert_eq!(run(&mut world, 0.5).stalls, 0);
    assert_near(world.momentum(), momentum, 1e-9 * momentum.length());
    assert!(world.energy() < energy);
}
