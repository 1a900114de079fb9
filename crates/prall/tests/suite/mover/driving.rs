//! A kinematic body that follows the mover's path.

use prall::Event;

use super::*;

fn sensor(at: [f64; 2]) -> Body<D2> {
    Body::fixed(Shape::ball(0.1)).at(at).sensor(true)
}

fn parcel(x: f64) -> Body<D2> {
    Body::dynamic(Shape::cuboid([0.5, 0.5])).at([x, 0.5]).restitution(0.0).friction(0.5)
}

fn run(world: &mut World2, mover: Mover<D2>, hero: BodyId, frames: u32) {
    for _ in 0..frames {
        let slide = mover.drive(world, hero, [2.0 * DT, -0.01], &Filter::new()).unwrap();
        assert_eq!(world.step(DT).unwrap().crushes(), 0);
        assert_eq!(world[hero].position(), slide.position());
    }
}

#[test]
fn sensors_see_the_bent_path_and_not_its_chord() {
    let mut world = level([floor(), sensor([8.0, 0.5]), sensor([8.0, 2.5])]);
    let hero = world.add(Body::kinematic(Shape::ball(0.5)).at([0.0, 4.5])).unwrap();
    let slide = Mover::new().drive(&mut world, hero, [15.0, -20.0], &Filter::new()).unwrap();
    assert_at(&slide, [15.0, 0.5], "the hero");
    let mut restored = World2::restore(&world.snapshot()).unwrap();
    let events = world.step(17.0).unwrap().events().to_vec();
    assert_eq!(restored.step(17.0).unwrap().events(), events);
    let [Event::Enter { time: entry, sensor, .. }, Event::Exit { time: exit, .. }] = events[..] else {
        panic!("{events:?}")
    };
    // The way is 5 down the diagonal and 12 along the floor, at a speed of 1.
    assert!(
        sensor == nth(&world, 1) && (entry - 9.4).abs() < 1e-6 && (exit - 10.6).abs() < 1e-6,
        "{events:?}"
    );
    assert!((world[hero].velocity() * 17.0).distance(DVec2::new(15.0, -4.0)) < 1e-9);
    world.step(1.0).unwrap();
    assert_eq!((world[hero].position(), world[hero].velocity()), (slide.position(), DVec2::ZERO));
}

#[test]
fn a_driven_body_passes_portals() {
    let mut world = level([floor()]);
    let rooms = [-5.0, 5.0].map(|x| world.add_room(Shape::cuboid([5.0, 5.0]), Pose::at([x, 5.0])).unwrap());
    world.add_portal(rooms, [[0.0, 0.0], [0.0, 1.0]]).unwrap();
    let hero = world.add(Body::kinematic(Shape::ball(0.5)).at([-4.0, 4.5])).unwrap();
    Mover::new().drive(&mut world, hero, [8.0, -20.0], &Filter::new()).unwrap();
    assert!(matches!(world.step(DT).unwrap().events(), [Event::Portal { .. }]));
    assert_eq!(world.room_of(hero), Some(rooms[1]));
}

#[test]
fn crates_are_pushed_as_far_as_the_wall() {
    for (shape, skin) in characters() {
        let mut world = level([floor(), block([5.0, 0.0], [6.0, 3.0]), parcel(1.5), parcel(3.0)]);
        world.set_gravity([0.0, -10.0]).unwrap();
        let hero = world.add(Body::kinematic(shape.clone()).at([0.0, 0.5 + skin])).unwrap();
        run(&mut world, Mover::new().skin(skin), hero, 100);
        let places = [hero, nth(&world, 2), nth(&world, 3)].map(|id| world[id].position().x);
        assert!((0..3).all(|i| (places[i] - 2.5 - i as f64).abs() < 0.05), "{shape:?} {skin} {places:?}");
    }
}

#[test]
fn a_heavy_crate_is_a_wall_and_any_crate_is_a_floor() {
    let mut world = level([floor(), parcel(1.5).mass(100.0)]);
    world.set_gravity([0.0, -10.0]).unwrap();
    let hero = world.add(Body::kinematic(Shape::ball(0.5)).at([0.0, 0.51])).unwrap();
    run(&mut world, Mover::new().skin(0.01).max_push_mass(50.0), hero, 30);
    assert!((world[hero].position().x - 0.49).abs() < 1e-3);

    world.teleport(hero, Pose::at([1.5, 3.0])).unwrap();
    let landing = Mover::new().skin(0.01).drive(&mut world, hero, [0.0, -5.0], &Filter::new()).unwrap();
    assert_eq!(landing.ground().map(|ground| ground.body), Some(nth(&world, 1)));

    let parcel = nth(&world, 1);
    let error = Mover::new().drive(&mut world, parcel, [1.0, 0.0], &Filter::new()).unwrap_err();
    assert!(error.to_string().contains("kinematic"));
}
