use prall::{Body, D2, D3, Dimension, Error, Event, Pose, Shape, Vector, World, World2};

use super::{ball, run, struck, xy};

/// Each event's kind, in order.
fn kinds<D: Dimension>(events: &[Event<D>]) -> Vec<&'static str> {
    let kind = |event: &Event<D>| match event {
        Event::Enter { .. } => Some("enter"),
        Event::Exit { .. } => Some("exit"),
        Event::Begin { .. } => Some("begin"),
        Event::End { .. } => Some("end"),
        _ => None,
    };
    events.iter().filter_map(kind).collect()
}

#[test]
fn each_must_be_on_a_layer_that_the_other_hits() {
    for (layers, hits, meets) in [(2, 1, true), (2, 2, false), (4, 1, false), (6, 3, true)] {
        let mut world = World2::new();
        world.add(ball(0.5, [2.0, 0.0], [0.0; 2]).hits(2)).unwrap();
        world.add(ball(0.5, [0.0; 2], [600.0, 0.0]).layers(layers).hits(hits)).unwrap();
        assert_eq!(struck(&run(&mut world, 1)).len(), usize::from(meets));
    }
}

#[test]
fn a_bullet_ignores_its_shooter_until_told_otherwise() {
    let mut world = World2::new();
    let wall = world.add(Body::fixed(Shape::plane([-1.0, 0.0])).at([15.0, 0.0])).unwrap();
    let shooter = world.add(ball(1.0, [0.0; 2], [0.0; 2])).unwrap();
    let bullet = world.add(ball(0.1, [0.0; 2], [600.0, 0.0]).ignores(shooter)).unwrap();
    assert!(run(&mut world, 1).is_empty());
    world.set_ignores(bullet, None).unwrap();
    assert_eq!(struck(&run(&mut world, 2)), [[wall, bullet], [shooter, bullet]]);
}

#[test]
fn an_option_cannot_name_a_removed_body_but_outlives_one() {
    let mut world = World2::new();
    let shooter = world.add(ball(1.0, [0.0; 2], [0.0; 2])).unwrap();
    let bullet = world.add(ball(0.1, [0.0; 2], [600.0, 0.0]).ignores(shooter)).unwrap();
    world.remove(shooter).unwrap();
    let before = world.snapshot();

    for name in [Body::ignores, Body::target, Body::aimed_by] {
        assert_eq!(world.add(name(ball(0.1, [5.0; 2], [0.0; 2]), shooter)), Err(Error::StaleHandle));
    }
    for set in [World::set_ignores, World::set_target, World::set_aimed_by] {
        assert_eq!(set(&mut world, bullet, Some(shooter)), Err(Error::StaleHandle));
    }
    assert_eq!(world.snapshot(), before);
    assert_eq!(World2::restore(&before).unwrap().snapshot(), before);
}

#[test]
fn a_thin_sensor_catches_a_bullet() {
    fn check<D: Dimension>() {
        let mut world = World::<D>::new();
        let gate = Shape::cuboid(D::Vector::from_fn(|axis| if axis == 0 { 0.01 } else { 1.0 }));
        world.add(Body::fixed(gate).at(xy::<D::Vector>(5.0, 0.0)).sensor(true)).unwrap();
        let bullet = world.add(ball(0.1, [0.0; 2], [1000.0, 0.0])).unwrap();
        let events = run(&mut world, 1);
        assert_eq!(kinds(&events), ["enter", "exit"]);
        assert!((events[0].time() - 4.89e-3).abs() < 1e-9 && (events[1].time() - 5.11e-3).abs() < 1e-9);
        assert_eq!(world[bullet].velocity(), xy(1000.0, 0.0));
    }
    check::<D2>();
    check::<D3>();
}

#[test]
fn a_sensor_notices_placing_teleporting_and_removing() {
    let mut world = World2::new();
    world.add(Body::fixed(Shape::ball(2.0)).sensor(true)).unwrap();
    let body = world.add(ball(0.5, [0.0; 2], [0.0; 2])).unwrap();
    assert_eq!(kinds(&run(&mut world, 3)), ["enter"]);
    for (x, expected) in [(9.0, &["exit"][..]), (1.0, &["enter"]), (-1.0, &[])] {
        world.teleport(body, Pose::at([x, 0.0])).unwrap();
        assert_eq!(kinds(&run(&mut world, 3)), expected);
    }
    world.remove(body).unwrap();
    assert_eq!(kinds(&run(&mut world, 1)), ["exit"]);
}

#[test]
fn a_one_way_platform_lets_a_jumper_up_and_carries_it() {
    for start in [[32.0, -20.0], [71.99, 8.0]] {
        let mut world = World2::new();
        world.set_gravity([0.0, -1000.0]).unwrap();
        world.add(Body::fixed(Shape::contour([[0.0, 0.0], [64.0, 0.0]])).one_way([0.0, 1.0])).unwrap();
        let jumper = Body::dynamic(Shape::cuboid([8.0, 8.0])).lock_rotation(true).restitution(0.0);
        let jumper = world.add(jumper.at(start).velocity([0.0, 300.0])).unwrap();
        run(&mut world, 120);
        assert!(world[jumper].position().distance([start[0], 8.0].into()) < 0.1, "{:?}", world[jumper]);
    }
}

#[test]
fn a_jumper_that_is_not_wholly_through_falls_back() {
    let mut world = World2::new();
    world.set_gravity([0.0, -10.0]).unwrap();
    world.add(Body::fixed(Shape::contour([[-5.0, 0.0], [5.0, 0.0]])).one_way([0.0, 1.0])).unwrap();
    let jumper = world.add(ball(0.5, [0.0, -1.0], [0.0, 5.0])).unwrap();
    assert!(struck(&run(&mut world, 90)).is_empty() && world[jumper].position().y < -1.0);
}

#[test]
fn contact_begins_on_landing_outlasts_a_seam_and_ends_at_the_edge() {
    let mut world = World2::new();
    world.set_gravity([0.0, -9.81]).unwrap();
    let floor = world.add(Body::fixed(Shape::contour([[-1.0, 0.0], [2.0, 0.0], [5.0, 0.0]]))).unwrap();
    let puck = world.add(ball(0.5, [0.0, 0.6], [4.0, 0.0]).restitution(0.0)).unwrap();
    assert_eq!(kinds(&run(&mut world, 60)), ["begin"]);
    assert!(world.touching(puck).eq([floor]));
    assert_eq!(kinds(&run(&mut world, 60)), ["end"]);
}
