//! Bodies that fly over the edges.

use prall::{Body, Dimension, Event, Exclusion, Method, Pose, Sectors, Shape, Vector, World, Wrap};

use super::*;
use crate::kit::*;

in_both_dimensions!(
    two_balls_meet_over_a_corner,
    a_ball_keeps_its_path_at_any_speed,
    a_wall_on_the_edge_stops_any_speed,
    a_fall_through_the_edges_keeps_its_energy,
    a_sensor_reports_once_over_the_edge,
    tumbling_bodies_keep_energy_bits_and_distance,
    the_other_methods_meet_over_the_edge,
    the_work_limit_bounds_the_laps,
    what_does_not_fit_is_refused,
);

fn two_balls_meet_over_a_corner<D: Dimension>() {
    let (mut world, diagonal) = (torus::<D>(), D::Vector::splat(1.0));
    let runner = add(&mut world, Body::dynamic(Shape::ball(0.5)).at(diagonal).velocity(-diagonal));
    let target = add(&mut world, Body::dynamic(Shape::ball(0.5)).at(diagonal * 9.75));
    let (impacts, reach) = (run(&mut world, 2.0).impacts, 1.0 / diagonal.length());
    assert_eq!(impacts.len(), 1);
    assert_close(impacts[0].time, 1.25 - reach, 1e-12);
    assert_near(impacts[0].point, diagonal * (0.5 * reach - 0.25), 1e-12);
    assert_near(world[runner].position(), diagonal * (reach - 0.25), 1e-12);
    assert_near(world[target].position(), diagonal * (9.0 - reach), 1e-12);
}

fn a_ball_keeps_its_path_at_any_speed<D: Dimension>() {
    for speed in [0.7, -31.0, 1e3, -1e5] {
        let (mut world, velocity) =
            (torus::<D>(), D::Vector::from_fn(|axis| speed / (1.0 + 0.37 * axis as f64)));
        let id = add(&mut world, ball(0.5, 23.0, -4.0).velocity(velocity));
        assert_eq!(world[id].position(), xy::<D>(3.0, 6.0));
        assert_eq!(run(&mut world, 1.0).stalls, 0);
        assert_same_place(&world, world[id].position(), xy::<D>(3.0, 6.0) + velocity, 1e-12 * speed.abs());
        assert!(world.wrap().unwrap().bounds().contains(world[id].position()));
    }
}

fn a_wall_on_the_edge_stops_any_speed<D: Dimension>() {
    for (x, speed) in [(0.0, 9.0), (PERIOD, 9e4), (0.2, -9e4)] {
        let mut world = torus::<D>();
        let half = D::Vector::from_fn(|axis| if axis == 0 { 1e-9 } else { 0.5 * PERIOD });
        add(&mut world, Body::fixed(Shape::cuboid(half)).at(xy::<D>(x, 5.0)));
        let id = add(&mut world, ball(0.5, 5.0, 1.0).velocity(xy::<D>(speed, 0.013 * speed)));
        // Between its own two sides the wall leaves a way of 9.
        assert_eq!(run(&mut world, 2.0).impacts.len() as f64, 2.0 * speed.abs() / 9.0);
        assert_same_place(&world, world[id].position(), xy::<D>(5.0, 1.0 + 0.026 * speed), 1e-4);
    }
}

fn a_fall_through_the_edges_keeps_its_energy<D: Dimension>() {
    let mut world = torus::<D>();
    world.set_gravity(xy::<D>(0.0, -G)).unwrap();
    let id = add(&mut world, ball(0.5, 0.0, 5.0).velocity(xy::<D>(0.0, 20.0)));
    let energy = world.energy();
    run(&mut world, 10.0);
    assert_same_place(&world, world[id].position(), xy::<D>(0.0, 205.0 - 50.0 * G), 1e-9);
    assert_close(world.energy(), energy, 1e-9);
    assert_eq!(World::<D>::restore(&world.snapshot()).unwrap().energy(), world.energy());
}

fn a_sensor_reports_once_over_the_edge<D: Dimension>() {
    let mut world = torus::<D>();
    add(&mut world, Body::fixed(Shape::cuboid(D::Vector::splat(1.0))).at(xy::<D>(0.5, 5.0)).sensor(true));
    add(&mut world, ball(0.5, 8.0, 5.0).velocity(xy::<D>(4.0, 0.0)));
    let mut events = Vec::new();
    for _ in 0..240 {
        world = World::restore(&world.snapshot()).unwrap();
        events.extend_from_slice(world.step(DT).unwrap().events());
    }
    assert!(matches!(
        events[..],
        [Event::Enter { .. }, Event::Exit { .. }, Event::Enter { .. }, Event::Exit { .. }]
    ));
    for (event, time) in events.iter().zip([0.25, 1.0, 2.75, 3.5]) {
        assert_close(event.time(), time, 1e-6);
    }
}

fn tumbling_bodies_keep_energy_bits_and_distance<D: Dimension>() {
    let (mut world, mut random) = (torus::<D>(), Random(3));
    let (round, square) =
        (Shape::ball(0.6), Shape::cuboid(D::Vector::from_fn(|axis| 0.3 + 0.2 * axis as f64)));
    let pair =
        Shape::compound([(Pose::IDENTITY, round.clone()), (Pose::at(xy::<D>(0.5, 0.0)), square.clone())]);
    add(&mut world, Body::fixed(pair.clone()).at(D::Vector::splat(0.1)));
    let per_side = [4, 3][D::AXES - 2];
    for (place, at) in lattice::<D>(per_side, PERIOD / per_side as f64).enumerate().skip(1) {
        let body = Body::dynamic([&round, &square, &pair][place % 3].clone()).at(at + D::Vector::splat(-1.1));
        add(&mut world, body.velocity(random.vector::<D::Vector>(20.0)).spin(random.spin::<D>(3.0)));
    }
    let (energy, mut gridded, mut impacts) = (world.energy(), world.clone(), 0);
    gridded
        .set_sectors(Some(Sectors::new(D::Vector::ZERO, D::Vector::splat(7.0), &[3; 3][..D::AXES]).unwrap()));
    for _ in 0..20 {
        let mut restored = World::<D>::restore(&world.snapshot()).unwrap();
        impacts += run(&mut world, 0.1).impacts.len();
        for other in [&mut restored, &mut gridded] {
            run(other, 0.1);
            assert_eq!(other.state_hash(), world.state_hash());
        }
        assert!(world.overlapping_pairs(&prall::Filter::new()).unwrap().is_empty());
    }
    assert!(impacts > 100, "{impacts}");
    assert_close(world.energy() / energy, 1.0, 1e-11);
}

fn the_other_methods_meet_over_the_edge<D: Dimension>() {
    for method in [Method::Correct, Method::Uncorrected, Method::Spring] {
        let mut world = torus::<D>();
        world.set_method(method);
        let runner = add(&mut world, ball(0.5, 1.0, 5.0).velocity(xy::<D>(-2.0, 0.0)));
        let target = add(&mut world, ball(0.5, 9.6, 5.0));
        add(&mut world, Body::fixed(Shape::ball(0.5)).at(xy::<D>(0.1, 1.0)));
        let bounced = add(&mut world, ball(0.5, 8.0, 1.0).velocity(xy::<D>(2.0, 0.0)));
        let free = add(&mut world, ball(0.5, 9.0, 8.0).velocity(xy::<D>(2.0, 0.0)));
        assert_eq!(run(&mut world, 1.0).impacts.len(), 2, "{method:?}");
        for (id, speed) in [(runner, 0.0), (target, -2.0), (bounced, -2.0)] {
            assert_near(world[id].velocity(), xy::<D>(speed, 0.0), 0.02);
        }
        assert_near(world[free].position(), xy::<D>(1.0, 8.0), 1e-12);
    }
}

fn the_work_limit_bounds_the_laps<D: Dimension>() {
    for body in [Body::dynamic(Shape::ball(0.5)), Body::kinematic(Shape::ball(0.5))] {
        let mut world = torus::<D>();
        world.set_work_limit(100);
        let id = add(&mut world, body.velocity(xy::<D>(1e25, 3.0)));
        assert_eq!(run(&mut world, 3.0 * DT).stalls, 3);
        assert_eq!(world[id].velocity(), xy::<D>(1e25, 3.0));
        assert!(world.wrap().unwrap().bounds().contains(world[id].position()));
    }
}

fn what_does_not_fit_is_refused<D: Dimension>() {
    let mut world = tube::<D>(0.0);
    let ground = add(&mut world, Body::fixed(Shape::plane(xy::<D>(0.0, 1.0))));
    let id = add(&mut world, ball(4.9, 0.0, 6.0));
    let before = world.snapshot();
    let small = Wrap::on_axes(D::Vector::ZERO, D::Vector::splat(5.0), &[0]).unwrap();
    let refusals = [
        world.add(ball(5.0, 0.0, 20.0)).map(drop),
        world.add(floor()).map(drop),
        world.add(Body::fixed(Shape::plane(xy::<D>(1.0, 1.0)))).map(drop),
        world.edit(id, |body| body.shape(Shape::ball(6.0))),
        world.edit(ground, |body| body.motion(prall::Motion::Kinematic).spin(about_z::<D>(1.0))),
        world.set_wrap(Some(small)),
        world.set_exclusion(Exclusion::new().beyond(5.0)),
    ];
    for refusal in refusals {
        assert!(refusal.unwrap_err().to_string().contains("`wrap`"));
    }
    assert_eq!(world.snapshot(), before);
    assert!(Wrap::<D>::new(D::Vector::ZERO, xy::<D>(1.0, 0.0)).is_err());
    assert!(Wrap::<D>::on_axes(D::Vector::ZERO, D::Vector::splat(1.0), &[D::AXES]).is_err());
}
