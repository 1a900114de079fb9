use prall::{Body, D2, D3, Dimension, Event, Method, PortalId, Pose, RoomId, Shape, Vector, World, World3};

use super::{DT, assert_refused, assert_same_bits, ball, gas, run, struck, xy};

/// A square of this half width, or in 2D a segment, across the x axis.
pub fn doorway<D: Dimension>(x: f64, y: f64, half: f64) -> Vec<D::Vector> {
    let corners = [[-half, -half], [half, -half], [half, half], [-half, half]];
    corners[..2 * D::AXES - 2].iter().map(|[u, v]| D::Vector::from_fn(|axis| [x, y + u, *v][axis])).collect()
}

pub fn add_cube<D: Dimension>(world: &mut World<D>, x: f64, half: f64) -> RoomId {
    world.add_room(Shape::cuboid(D::Vector::splat(half)), Pose::at(xy::<D::Vector>(x, 0.0))).unwrap()
}

/// Rooms around x = 0, 10 and 20, with doors at 5 and 15. The second is given backwards.
fn house<D: Dimension>() -> (World<D>, [RoomId; 3], [PortalId; 2]) {
    let mut world = World::new();
    let rooms @ [west, hall, east] = [0.0, 10.0, 20.0].map(|x| add_cube(&mut world, x, 5.0));
    let doors = [([west, hall], 5.0), ([east, hall], 15.0)];
    let doors = doors.map(|(between, x)| world.add_portal(between, doorway::<D>(x, 0.0, 1.0)).unwrap());
    (world, rooms, doors)
}

/// Asserts the time and the room entered of every crossing.
#[track_caller]
fn assert_crossings<D: Dimension>(events: &[Event<D>], expected: &[(f64, RoomId)]) {
    let crossing =
        |event: &Event<D>| if let Event::Portal { time, to, .. } = *event { Some((time, to)) } else { None };
    let found: Vec<_> = events.iter().filter_map(crossing).collect();
    let agree = found.iter().zip(expected).all(|(a, b)| (a.0 - b.0).abs() < 1e-12 && a.1 == b.1);
    assert!(agree && found.len() == expected.len(), "{found:?}, expected {expected:?}");
}

#[test]
fn two_portals_in_one_step() {
    fn check<D: Dimension>(method: Method) {
        let (mut world, [_, hall, east], doors) = house::<D>();
        world.set_method(method);
        let bullet = world.add(ball(0.1, [0.0; 2], [1200.0, 0.0])).unwrap();
        assert_crossings(&run(&mut world, 1), &[(5.0 / 1200.0, hall), (15.0 / 1200.0, east)]);
        assert_eq!(world.room_of(bullet), Some(east));
        assert_eq!(doors.map(|door| world.portal(door).unwrap().side(D::Vector::ZERO)), [-5.0, 15.0]);
    }
    for method in [Method::Predict, Method::Correct] {
        check::<D2>(method);
        check::<D3>(method);
    }
}

#[test]
fn a_parabola_goes_through_and_comes_back() {
    fn check<D: Dimension>(steps: u32) {
        let (mut world, [west, hall, _], _) = house::<D>();
        world.set_gravity(xy::<D::Vector>(-10.0, 0.0)).unwrap();
        world.add(ball(0.1, [0.0; 2], [12.5, 0.0])).unwrap();
        let step = |_| world.step(2.4 / f64::from(steps)).unwrap().events().to_vec();
        assert_crossings(&(0..steps).flat_map(step).collect::<Vec<_>>(), &[(0.5, hall), (2.0, west)]);
    }
    for steps in [1, 24, 144] {
        check::<D2>(steps);
        check::<D3>(steps);
    }
}

#[test]
fn a_new_path_in_the_plane_neither_repeats_nor_loses_a_crossing() {
    for speed in [0.3, 1.0, 7.0, 60.0] {
        let (mut world, [_, hall, _], _) = house::<D2>();
        let walker = world.add(ball(0.1, [5.0 - 3.0 * DT * speed, 0.0], [0.0; 2])).unwrap();
        let mut events = Vec::new();
        for _ in 0..6 {
            world.set_velocity(walker, [speed, 0.0]).unwrap();
            events.extend(run(&mut world, 1));
        }
        assert_crossings(&events, &[(3.0 * DT, hall)]);
    }
}

#[test]
fn a_body_that_starts_in_the_plane_crosses_at_most_once() {
    let (mut world, [west, ..], _) = house::<D2>();
    for (y, velocity) in [(-0.5, [1.0, 0.0]), (0.0, [-1.0, 0.0]), (0.5, [0.0, 0.1])] {
        world.add(ball(0.1, [5.0, y], velocity)).unwrap();
    }
    assert_crossings(&run(&mut world, 10), &[(0.0, west)]);
}

#[test]
fn a_sliding_body_crosses_once() {
    let (mut world, [_, hall, _], _) = house::<D2>();
    world.set_gravity([0.0, -9.81]).unwrap();
    world.add(Body::fixed(Shape::plane([0.0, 1.0])).at([0.0, -1.0])).unwrap();
    world.add(ball(0.5, [4.0, -0.5], [2.0, 0.0]).restitution(0.0)).unwrap();
    assert_crossings(&run(&mut world, 60), &[(0.5, hall)]);
}

#[test]
fn only_the_outline_of_a_concave_portal_counts() {
    let mut world = World3::new();
    let rooms = [0.0, 10.0].map(|x| add_cube(&mut world, x, 5.0));
    let ell = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 4.0], [0.0, 4.0]];
    let door = world.add_portal(rooms, ell.map(|[y, z]| [5.0, y, z])).unwrap();
    let [inside, _] = [[0.0, 3.0, 0.5], [0.0, 2.0, 2.0]]
        .map(|at| world.add(Body::dynamic(Shape::ball(0.1)).at(at).velocity([600.0, 0.0, 0.0])).unwrap());
    let mut shut = world.clone();
    assert!(matches!(run(&mut world, 1)[..], [Event::Portal { body, .. }] if body == inside));
    shut.set_portal_closed(door, true).unwrap();
    assert_eq!(struck(&run(&mut shut, 1)), [[inside, shut.portal_wall(door).unwrap()]]);
}

#[test]
fn a_closed_portal_is_a_wall_until_it_opens() {
    let (mut world, [west, hall, _], [door, _]) = house::<D2>();
    world.set_portal_closed(door, true).unwrap();
    let bullet = world.add(ball(0.1, [0.0; 2], [480.0, 0.0]).hits(2)).unwrap();
    assert_eq!(struck(&run(&mut world, 1)).len(), 1);
    assert_eq!(world.room_of(bullet), Some(west));
    world.set_portal_closed(door, false).unwrap();
    world.set_velocity(bullet, [480.0, 0.0]).unwrap();
    assert!(struck(&run(&mut world, 1)).is_empty());
    assert_eq!((world.room_of(bullet), world.len()), (Some(hall), 1));
}

#[test]
fn doorways_teleports_and_the_outdoors() {
    let (mut world, [west, hall, east], _) = house::<D2>();
    let body = world.add(ball(0.5, [0.0; 2], [0.0; 2])).unwrap();
    for (place, rooms) in
        [([4.8, 0.0], &[west, hall][..]), ([4.8, 3.0], &[west]), ([22.0, 0.0], &[east]), ([22.0, 9.0], &[])]
    {
        world.teleport(body, Pose::at(place)).unwrap();
        assert!(run(&mut world, 1).is_empty());
        assert_eq!((world.room_of(body), &world.rooms_of(body)[..]), (rooms.first().copied(), rooms));
        assert_eq!(world.bodies_in_room(hall).contains(&body), rooms.contains(&hall));
    }
    let other = world.add(ball(0.5, [24.0, 9.0], [-120.0, 0.0])).unwrap();
    assert_eq!(struck(&run(&mut world, 1)), [[body, other]]);
}

#[test]
fn the_portal_decides_where_rooms_overlap_or_stop_short() {
    for half in [4.5, 5.5] {
        let mut world = World::<D2>::new();
        let rooms = [0.0, 10.0].map(|x| add_cube(&mut world, x, half));
        world.add_portal([rooms[1], rooms[0]], doorway::<D2>(5.0, 0.0, 0.3)).unwrap();
        assert_eq!([4.6, 5.4].map(|x| world.room_at([x, 0.0])), rooms.map(Some));
    }
}

#[test]
fn hollow_rooms_have_an_inside() {
    let mut world = World3::new();
    let triangles = Shape::<D3>::cuboid([1.0, 2.0, 3.0]).triangles(0.0);
    let mesh =
        |count: u32| Shape::mesh(triangles.concat(), (0..count).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]));
    assert_refused(world.add_room(mesh(11), Pose::IDENTITY), "watertight");
    let room = world.add_room(mesh(12), Pose::at([10.0, 0.0, 0.0])).unwrap();
    assert_eq!(
        [8.9, 9.0, 10.0, 10.9].map(|x| world.room_at([x, 0.0, 0.0])),
        [None, Some(room), Some(room), Some(room)]
    );

    let mut world = World::<D2>::new();
    let ell = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 4.0], [0.0, 4.0]];
    assert_refused(world.add_room(Shape::contour(ell), Pose::IDENTITY), "closed contour");
    let room = world.add_room(Shape::closed_contour(ell), Pose::IDENTITY).unwrap();
    assert_eq!(
        [[0.5, 0.5], [3.0, 0.5], [2.0, 2.0]].map(|at| world.room_at(at)),
        [Some(room), Some(room), None]
    );
}

#[test]
fn rooms_change_no_bit_and_each_crossing_follows_the_last() {
    fn check<D: Dimension>(half: u32) {
        let mut plain = gas::<D>(half);
        plain.set_gravity(xy::<D::Vector>(1.0, -3.0)).unwrap();
        plain
            .add(Body::dynamic(Shape::cuboid(D::Vector::splat(0.1))).velocity(D::Vector::splat(1.0)))
            .unwrap();
        run(&mut plain, 3);
        let (mut world, half) = (plain.clone(), f64::from(half));
        let rooms = [-half, half].map(|x| add_cube(&mut world, x, half));
        world.add_portal(rooms, doorway::<D>(0.0, 0.0, half)).unwrap();
        let mut known: Vec<_> = world.bodies().map(|(id, _)| world.room_of(id)).collect();

        let (crossings, others): (Vec<_>, _) =
            run(&mut world, 60).into_iter().partition(|event| matches!(event, Event::Portal { .. }));
        assert!(others == run(&mut plain, 60) && crossings.len() > 3);
        assert_same_bits(&world, &plain);
        for event in crossings {
            let Event::Portal { body, from, to, .. } = event else { unreachable!() };
            assert_eq!(known[body.index()].replace(to), Some(from));
        }
        assert!(world.bodies().map(|(_, body)| world.room_at(body.centre())).eq(known));
    }
    check::<D2>(4);
    check::<D3>(2);
}

#[test]
fn bad_portals_are_refused() {
    let (mut world, [west, hall, east], _) = house::<D3>();
    let door = doorway::<D3>(5.0, 0.0, 1.0);
    let mut bent = door.clone();
    bent[0].x += 0.01;
    assert_refused(world.add_portal([west, hall], bent), "must be flat");
    assert_refused(world.add_portal([west, hall], door[..2].to_vec()), "3 or more");
    assert_refused(world.add_portal([west, hall], [0, 2, 1, 3].map(|corner| door[corner])), "`points`");
    assert_refused(world.add_portal([west, west], door.clone()), "two different rooms");
    assert_refused(world.add_portal([west, east], door.clone()), "far from the second");
    assert_refused(World3::new().add_portal([west, hall], door), "does not have");
    assert_eq!(world.portals().count(), 2);
}
