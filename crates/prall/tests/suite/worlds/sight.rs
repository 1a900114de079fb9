use std::f64::consts::TAU;

use prall::{D2, D3, Dimension, Exclusion, PortalId, Viewer, World};

use super::rooms::{add_cube, doorway};
use super::{ball, run, struck, xy};

/// Four rooms in a row. The first two doors are on the x axis, and the third is off to the side.
fn corridor<D: Dimension>() -> (World<D>, [PortalId; 3]) {
    let mut world = World::new();
    let rooms = [0.0, 10.0, 20.0, 30.0].map(|x| add_cube(&mut world, x, 5.0));
    let doors = [(0, 5.0, 0.0), (1, 15.0, 0.0), (2, 25.0, 3.5)];
    let doors = doors
        .map(|(at, x, y)| world.add_portal([rooms[at], rooms[at + 1]], doorway::<D>(x, y, 1.0)).unwrap());
    (world, doors)
}

fn seen<D: Dimension>(world: &mut World<D>, [x, y]: [f64; 2], [u, v]: [f64; 2], field: f64) -> Vec<usize> {
    let viewer = world.add_viewer(Viewer::new(xy::<D::Vector>(x, y), xy::<D::Vector>(u, v), field)).unwrap();
    world.rooms_seen(viewer).unwrap().iter().map(|room| room.index()).collect()
}

#[test]
fn each_portal_narrows_the_view() {
    fn check<D: Dimension>() {
        let (mut world, doors) = corridor::<D>();
        assert_eq!(seen(&mut world, [0.0, 0.0], [1.0, 0.0], 1.5), [0, 1, 2]);
        assert_eq!(seen(&mut world, [0.0, 0.0], [1.0, 0.0], 1e-3), [0, 1, 2]);
        assert_eq!(seen(&mut world, [0.0, 0.0], [-1.0, 0.0], 3.0), [0]);
        assert_eq!(seen(&mut world, [0.0, 0.0], [1.0, 0.15], 0.02), [0, 1]);
        assert_eq!(seen(&mut world, [0.0, 4.0], [1.0, 0.0], TAU), [0, 1]);
        assert_eq!(seen(&mut world, [0.0, -1.5], [1.0, 0.0], 1.5), [0, 1, 2, 3]);
        assert_eq!(seen(&mut world, [15.0, 0.0], [1.0, 0.0], 1.5), [1, 2, 3]);
        assert_eq!(seen(&mut world, [0.0, 50.0], [1.0, 0.0], 1.5), [0, 1, 2, 3]);
        world.set_portal_closed(doors[1], true).unwrap();
        assert_eq!(seen(&mut world, [0.0, -1.5], [1.0, 0.0], 1.5), [0, 1]);
    }
    check::<D2>();
    check::<D3>();
}

#[test]
fn pairs_meet_only_in_rooms_that_are_seen_and_outdoors() {
    fn check<D: Dimension>() {
        let (mut world, doors) = corridor::<D>();
        seen(&mut world, [0.0, 0.0], [1.0, 0.0], 1.5);
        world.set_exclusion(Exclusion::new().unseen_rooms(true)).unwrap();
        let [first, third, _, outdoors] = [0.0, 20.0, 30.0, 50.0]
            .map(|x| [-1.0, 1.0].map(|side| world.add(ball(0.5, [x, side], [0.0, -side])).unwrap()));
        let mut shut = world.clone();
        assert_eq!(struck(&run(&mut world, 40)), [first, third, outdoors]);
        shut.set_portal_closed(doors[0], true).unwrap();
        assert_eq!(struck(&run(&mut shut, 40)), [first, outdoors]);
        assert_eq!(shut.report().skipped().bodies_in_unseen_rooms, 4);
    }
    check::<D2>();
    check::<D3>();
}
