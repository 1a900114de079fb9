//! What must work under every method.

use prall::{Body, BodyState, Dimension, Event, Exclusion, Method, Pose, Sectors, Shape, Vector, World};

use super::{DISCRETE, events, under};
use crate::kit::*;

in_both_dimensions!(
    a_stack_comes_to_rest,
    sliding_over_seams_costs_nothing,
    friction_makes_a_ball_roll,
    free_flight_follows_forces_damping_and_goals,
    sensors_and_one_way_surfaces,
    the_handler_decides,
    sectors_change_no_result_and_partial_checks_save_tests,
    the_method_may_change_between_any_two_steps,
    rest_outlasts_a_change_of_method_and_a_snapshot,
    portals_are_crossed,
);

fn a_stack_comes_to_rest<D: Dimension>() {
    for method in DISCRETE {
        let mut world = under(method, falling::<D>());
        add(&mut world, floor());
        let ids = [cube(0.5, 0.0, 0.55), ball(0.5, 0.0, 1.7)]
            .map(|body| add(&mut world, body.restitution(0.2).friction(0.5)));
        let events = events(&mut world, 90);
        for (id, height) in ids.into_iter().zip([0.5, 1.5]) {
            assert_near(world[id].position(), xy::<D>(0.0, height), 0.03);
            assert!(world[id].velocity().length() < 0.01, "{method}: {:?}", world[id]);
        }
        assert!(events.iter().any(|event| matches!(event, Event::Begin { .. })), "{method}");
        assert_eq!(world.touching(ids[0]).count(), 2, "{method}");
    }
}

fn sliding_over_seams_costs_nothing<D: Dimension>() {
    for method in DISCRETE {
        for body in [ball::<D>(0.4, 0.0, 0.4), cube(0.4, 0.0, 0.4)] {
            for scale in [0.0, 1.0] {
                let mut world = under(method, falling());
                for x in 0..4 {
                    add(
                        &mut world,
                        Body::fixed(Shape::cuboid(D::Vector::splat(0.5))).at(xy::<D>(x.into(), -0.5)),
                    );
                }
                let body = body.clone().restitution(0.0).gravity_scale(scale);
                let id = add(&mut world, body.velocity(xy::<D>(4.0, 0.0)));
                run(&mut world, 0.5);
                assert!(
                    (world[id].position() - xy::<D>(2.0, 0.4)).length() < 0.01,
                    "{method}: {:?}",
                    world[id]
                );
            }
        }
    }
}

fn friction_makes_a_ball_roll<D: Dimension>() {
    for method in DISCRETE {
        let mut world = under(method, falling::<D>());
        add(&mut world, floor());
        let id =
            add(&mut world, ball(0.5, 0.0, 0.5).restitution(0.0).friction(0.5).velocity(xy::<D>(2.0, 0.0)));
        run(&mut world, 0.5);
        assert_close(world[id].velocity()[0], 2.0 / [1.5, 1.4][D::AXES - 2], 0.01);
    }
}

fn free_flight_follows_forces_damping_and_goals<D: Dimension>() {
    // The way that a unit speed, and a unit acceleration, give in this time under a damping of 0.8.
    let coast = |time: f64| -libm::expm1(-0.8 * time) / 0.8;
    let fall = |time: f64| (time - coast(time)) / 0.8;
    let pushed = 9.0 / 0.12 * (fall(0.5) - fall(0.5 - DT));
    let expected = xy::<D>(3.0 * coast(0.5) + pushed, 5.0 * coast(0.5) - G * fall(0.5));
    let spin_energy =
        |body: &BodyState<D>| body.kinetic_energy() - 0.5 * body.mass() * body.velocity().length_squared();
    for method in DISCRETE {
        let mut world = under(method, falling::<D>());
        let brick = Body::dynamic(Shape::cuboid(D::Vector::from_fn(|axis| 0.1 + 0.2 * axis as f64)));
        let id =
            add(&mut world, brick.damping(0.8).velocity(xy::<D>(3.0, 5.0)).spin(Random(1).spin::<D>(90.0)));
        let lift = add(&mut world, Body::kinematic(Shape::ball(1.0)).at(xy::<D>(-50.0, 0.0)));
        let energy = spin_energy(&world[id]);
        world.apply_force(id, xy::<D>(9.0, 0.0)).unwrap();
        world.move_to(lift, Pose::at(xy::<D>(-50.0, 1.0))).unwrap();
        run(&mut world, 0.5);
        assert_eq!(world[lift].position(), xy::<D>(-50.0, 1.0));
        assert_near(world[id].position(), expected, 1e-3);
        assert_close(spin_energy(&world[id]), energy, 1e-9 * energy);
    }
}

fn sensors_and_one_way_surfaces<D: Dimension>() {
    for method in DISCRETE {
        let mut world = under(method, falling::<D>());
        add(&mut world, floor().one_way(xy::<D>(0.0, 1.0)));
        add(&mut world, Body::fixed(Shape::ball(0.1)).at(xy::<D>(0.0, -1.0)).sensor(true));
        let id = add(&mut world, ball(0.2, 0.0, -1.5).restitution(0.0).velocity(xy::<D>(0.0, 7.0)));
        let events = events(&mut world, 100);
        assert!(
            matches!(events[..], [Event::Enter { .. }, Event::Exit { .. }, Event::Impact(_), ..]),
            "{method}: {events:?}"
        );
        assert_close(world[id].position()[1], 0.2, 0.01);
    }
}

fn the_handler_decides<D: Dimension>() {
    for method in DISCRETE {
        let mut world = under(method, World::<D>::new());
        let wall = add(&mut world, floor());
        let [ghost, bomb, steered] =
            [0.0, 2.0, 4.0].map(|x| add(&mut world, ball(0.5, x, 0.62).velocity(xy::<D>(0.0, -3.0))));
        let mut calls = 0;
        for _ in 0..30 {
            let report = world.step_with(DT, |hit| {
                calls += 1;
                match hit.other(wall).unwrap() {
                    id if id == ghost => hit.pass(),
                    id if id == bomb => hit.remove(id).unwrap(),
                    id => hit.set_velocity(id, xy::<D>(1.0, 9.0)).unwrap(),
                }
            });
            assert!(report.unwrap().impacts().all(|impact| impact.b != ghost));
        }
        assert_eq!((calls, world.get(bomb).is_none()), (3, true), "{method}");
        assert_near(world[ghost].position(), xy::<D>(0.0, -0.88), 1e-12);
        assert_near(world[steered].velocity(), xy::<D>(1.0, 9.0), 1e-12);
    }
}

fn gas<D: Dimension>(method: Method) -> (World<D>, D::Vector) {
    let (per_side, mut random) = ([8, 4][D::AXES - 2], Random(3));
    let (mut world, size) = (under(method, World::new()), D::Vector::splat(per_side as f64));
    add(&mut world, enclosure(size));
    for centre in lattice::<D>(per_side, 1.0) {
        add(
            &mut world,
            Body::dynamic(Shape::ball(0.35)).at(centre).velocity(random.vector::<D::Vector>(1.5)),
        );
    }
    (world, size)
}

fn sectors_change_no_result_and_partial_checks_save_tests<D: Dimension>() {
    for method in DISCRETE {
        let run = |count: u32, share: f64| {
            let (mut world, size) = gas::<D>(method);
            world.set_sectors(Some(Sectors::new(D::Vector::ZERO, size, &[count; 3][..D::AXES]).unwrap()));
            world.set_exclusion(Exclusion::new().share(share).slower_than(10.0)).unwrap();
            let mut sums = [0; 3];
            for _ in 0..20 {
                let report = world.step(DT).unwrap();
                let counts =
                    [report.pair_tests(), report.skipped().slow_pairs, report.impacts().count() as u64];
                sums = [0, 1, 2].map(|at| sums[at] + counts[at]);
            }
            (state(&world), sums)
        };
        let [(one, all), (many, fewer), (_, partial)] = [run(1, 1.0), run(4, 1.0), run(1, 0.25)];
        assert_eq!(one, many, "{method}");
        assert!(fewer[0] < all[0] && all[1] == 0, "{method}: {fewer:?} {all:?}");
        assert!(
            partial[0] < all[0] * 2 / 3 && partial[1] > 0 && partial[2] > all[2] / 2,
            "{method}: {partial:?} {all:?}"
        );
    }
}

fn the_method_may_change_between_any_two_steps<D: Dimension>() {
    let ((mut world, size), mut random) = (gas::<D>(Method::Predict), Random(4));
    let energy = world.energy();
    for _ in 0..40 {
        world.set_method(Method::ALL[random.between(0.0, 4.0) as usize]);
        assert!(world.step(DT).unwrap().events().is_sorted_by_key(Event::time));
    }
    assert_inside(&world, size);
    assert!(
        world.energy() < 1.05 * energy && deepest_overlap(&world, 0.7) < 0.2,
        "{} of the energy, {} deep",
        world.energy() / energy,
        deepest_overlap(&world, 0.7)
    );
}

fn rest_outlasts_a_change_of_method_and_a_snapshot<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    let [_, top] = [cube(0.5, 3.0, 0.5), ball(0.5, 3.0, 1.5)]
        .map(|body| add(&mut world, body.restitution(0.2).friction(0.5)));
    for method in [Method::Spring, Method::Correct, Method::Spring, Method::Predict, Method::Uncorrected] {
        world.set_method(method);
        events(&mut world, 15);
        let mut restored = World::<D>::restore(&world.snapshot()).unwrap();
        assert_eq!(events(&mut world, 10), events(&mut restored, 10), "{method}");
        assert_eq!(state(&world), state(&restored), "{method}");
        assert_close(world[top].position()[1], 1.5, 0.02);
    }
}

fn portals_are_crossed<D: Dimension>() {
    for method in DISCRETE {
        let mut world = under(method, World::<D>::new());
        let mut room =
            |x| world.add_room(Shape::cuboid(D::Vector::splat(5.0)), Pose::at(xy::<D>(x, 0.0))).unwrap();
        let rooms = [room(-5.0), room(5.0)];
        let door = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|[y, z]| D::Vector::from_fn(|axis| [0.0, y, z][axis]));
        world.add_portal(rooms, door[..2 * (D::AXES - 1)].iter().copied()).unwrap();
        let id = add(&mut world, ball(0.2, -0.37, 0.0).velocity(xy::<D>(4.0, 0.0)));
        let events = events(&mut world, 12);
        assert!(
            matches!(events[..], [Event::Portal { time, .. }] if (time - 0.0925).abs() < 1e-12),
            "{method}: {events:?}"
        );
        assert_eq!(world.room_of(id), Some(rooms[1]));
    }
}
