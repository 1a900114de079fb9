use std::f64::consts::{FRAC_PI_2, PI, TAU};

use prall::{Body, BodyId, D2, D3, Dimension, Error, Event, Exclusion, Method, Shape, Vector, Viewer, World};

use super::{DT, assert_refused, ball, gas, run, struck, xy};

const IN_VIEW: Exclusion = {
    let mut rules = Exclusion::new();
    rules.outside_view = true;
    rules
};

/// At the origin, with a field of 90°.
fn facing<D: Dimension>(x: f64) -> Viewer<D> {
    Viewer::new(D::Vector::ZERO, xy::<D::Vector>(x, 0.0), FRAC_PI_2)
}

fn watched<D: Dimension>(rules: Exclusion) -> World<D> {
    let mut world = World::new();
    world.add_viewer(facing(1.0)).unwrap();
    world.set_exclusion(rules).unwrap();
    world
}

fn turn_to<D: Dimension>(world: &mut World<D>, x: f64) {
    let (id, _) = world.viewers().next().unwrap();
    world.set_viewer(id, facing(x)).unwrap();
}

/// Two balls that meet at (x, y) after half a second.
fn pair<D: Dimension>(world: &mut World<D>, x: f64, y: f64) -> [BodyId; 2] {
    [-1.0, 1.0].map(|side| world.add(ball(0.5, [x, y + 1.01 * side], [0.0, -side])).unwrap())
}

#[test]
fn a_cone_sees_what_reaches_into_it() {
    let seen =
        |field, centre: [f64; 2], radius| Viewer::<D2>::new([0.0; 2], [2.0, 0.0], field).sees(centre, radius);
    assert!(seen(FRAC_PI_2, [0.0, 1.0], 0.71) && !seen(FRAC_PI_2, [0.0, 1.0], 0.70));
    assert!(seen(FRAC_PI_2, [-1.0, 0.0], 1.01) && !seen(FRAC_PI_2, [-1.0, 0.0], 0.99));
    assert!(seen(1.5 * PI, [-1.0, 0.0], 0.71) && !seen(1.5 * PI, [-1.0, 0.0], 0.70));
    assert!(seen(TAU, [-1.0, 0.0], 0.0));
}

#[test]
fn view_and_distance_skip_pairs_and_count_bodies() {
    fn check<D: Dimension>(method: Method) {
        let mut world = watched::<D>(IN_VIEW.beyond(50.0));
        world.set_method(method);
        let [near, behind, aside, far] =
            [(20.0, 0.0), (-20.0, 0.0), (5.0, 30.0), (200.0, 0.0)].map(|(x, y)| pair(&mut world, x, y));
        let mut two_viewers = world.clone();
        assert_eq!(struck(&run(&mut world, 40)), [near]);
        let skipped = world.report().skipped();
        assert_eq!((skipped.bodies_outside_view, skipped.bodies_beyond), (4, 2));
        assert_eq!(
            [near, behind, aside, far].map(|ids| world.is_excluded(ids[0])),
            [false, true, true, true]
        );

        two_viewers.add_viewer(facing(-1.0)).unwrap();
        assert_eq!(struck(&run(&mut two_viewers, 40)), [near, behind]);
    }
    for method in [Method::Predict, Method::Correct] {
        check::<D2>(method);
        check::<D3>(method);
    }
}

#[test]
fn without_a_rule_or_a_viewer_everything_counts_again() {
    let mut world = watched::<D2>(IN_VIEW);
    let behind = pair(&mut world, -20.0, 0.0);
    run(&mut world, 5);
    let mut unwatched = world.clone();
    let (viewer, _) = world.viewers().next().unwrap();
    unwatched.remove_viewer(viewer).unwrap();
    assert_eq!(unwatched.set_viewer(viewer, facing(1.0)), Err(Error::StaleHandle));
    world.set_exclusion(Exclusion::new()).unwrap();
    for mut world in [world, unwatched] {
        assert_eq!(struck(&run(&mut world, 40)), [behind]);
    }
}

#[test]
fn walls_and_sensors_work_out_of_view() {
    let mut world = watched::<D2>(IN_VIEW);
    let floor = world.add(Body::fixed(Shape::contour([[-300.0, 0.0], [-100.0, 0.0]]))).unwrap();
    let bullet = world.add(ball(0.5, [-200.0, 50.0], [0.0, -900.0])).unwrap();
    assert_eq!(struck(&run(&mut world, 5)), [[floor, bullet]]);
    assert!(world.is_excluded(bullet));
    world.add(Body::fixed(Shape::ball(2.0)).at(world[bullet].position()).sensor(true)).unwrap();
    assert!(matches!(run(&mut world, 1)[..], [Event::Enter { .. }, Event::Exit { .. }]));
}

#[test]
fn a_bullet_from_behind_hits_what_is_in_view() {
    let mut world = watched::<D2>(IN_VIEW);
    let bodies = [ball(0.1, [-100.0, 0.0], [5000.0, 0.0]), ball(1.0, [20.0, 0.0], [0.0; 2])];
    let ids = bodies.map(|body| world.add(body).unwrap());
    assert_eq!(struck(&run(&mut world, 2)), [ids]);
}

#[test]
fn an_exempt_body_meets_excluded_ones_wherever_it_is_knocked() {
    let mut world = watched::<D2>(IN_VIEW);
    let bullet = world.add(ball(0.5, [-500.0, -100.0], [0.0, 3000.0])).unwrap();
    let player = world.add(ball(0.5, [-500.0, 10.0], [0.0; 2]).exempt(true)).unwrap();
    let rock = world.add(ball(0.5, [-500.0, 30.0], [0.0; 2])).unwrap();
    world.add(ball(0.5, [-500.0, 45.0], [0.0; 2])).unwrap();
    assert_eq!(struck(&run(&mut world, 10)), [[bullet, player], [player, rock]]);
    assert!(world.is_excluded(rock) && !world.is_excluded(player));
}

#[test]
fn bodies_that_passed_each_other_unseen_do_not_collide_afterwards() {
    let mut world = watched::<D2>(IN_VIEW);
    pair(&mut world, -20.0, 0.0);
    run(&mut world, 120);
    turn_to(&mut world, -1.0);
    assert!(run(&mut world, 10).is_empty());
}

#[test]
fn bodies_that_overlapped_unseen_part_gently() {
    fn check<D: Dimension>(offset: f64) {
        let mut world = watched::<D>(IN_VIEW);
        let [a, b] = [0.0, offset].map(|y| world.add(ball(0.5, [-20.0, y], [0.0; 2])).unwrap());
        assert!(run(&mut world, 5).is_empty());
        turn_to(&mut world, -1.0);
        for _ in 0..120 {
            world.step(DT).unwrap();
            assert!(world[a].velocity().length() < 0.5, "{}", world[a].velocity());
        }
        assert!((world[a].position() - world[b].position()).length() > 0.97);
    }
    for offset in [0.0, 0.1, 0.9] {
        check::<D2>(offset);
        check::<D3>(offset);
    }
}

#[test]
fn a_stack_stands_while_the_view_turns() {
    for sleep in [true, false] {
        let mut world = watched::<D2>(IN_VIEW);
        world.set_gravity([0.0, -9.81]).unwrap();
        world.set_sleep(sleep);
        world.add(Body::fixed(Shape::plane([0.0, 1.0]))).unwrap();
        let block = Body::dynamic(Shape::cuboid([0.5, 0.5])).restitution(0.0).friction(0.5);
        let places = [[-20.0, 0.5], [-20.0, 1.5], [-20.0, 2.5], [-25.0, 0.5]];
        let ids = places.map(|place| world.add(block.clone().at(place)).unwrap());
        for x in [1.0, -1.0, 1.0, -1.0, 1.0] {
            turn_to(&mut world, x);
            run(&mut world, 30);
            for (id, place) in ids.into_iter().zip(places) {
                assert!(world[id].position().distance(place.into()) < 0.02, "{:?}", world[id]);
            }
        }
        assert_eq!(ids.map(|id| world.is_excluded(id)), [false, false, false, true]);
        assert_eq!(ids.map(|id| world[id].is_asleep()), [sleep; 4]);
    }
}

#[test]
fn a_sweeping_view_saves_work_and_keeps_the_gas_in_its_box() {
    let mut plain = gas::<D2>(8);
    let mut world = plain.clone();
    let (viewer, energy) = (world.add_viewer(facing(1.0)).unwrap(), world.energy());
    world.set_exclusion(IN_VIEW).unwrap();
    let mut tests = [0; 2];
    for step in 0..120 {
        let (sin, cos) = libm::sincos(0.02 * f64::from(step));
        world.set_viewer(viewer, Viewer::new([0.0; 2], [cos, sin], FRAC_PI_2)).unwrap();
        tests[0] += plain.step(DT).unwrap().pair_tests();
        tests[1] += world.step(DT).unwrap().pair_tests();
        assert_eq!(world.report().stalls(), 0);
    }
    assert!(3 * tests[1] < 2 * tests[0], "{tests:?}");
    assert!(world.positions().all(|position| position.abs().max_element() <= 8.0));
    assert!(world.energy() <= 1.001 * energy, "{} from {energy}", world.energy());
}

#[test]
fn a_pair_that_has_just_bounced_is_not_tested_again() {
    let mut world = World::<D2>::new();
    pair(&mut world, 0.0, 0.0);
    let report = world.step(1.0).unwrap();
    assert_eq!((report.impacts().count(), report.skipped().repeated_pairs), (1, 1));
}

#[test]
fn a_homing_missile_meets_only_its_target() {
    let mut world = World::<D3>::new();
    let [_, ship] = [5.0, 12.0].map(|x| world.add(ball(1.0, [x, 0.0], [0.0; 2])).unwrap());
    let missile = world.add(ball(0.1, [0.0; 2], [900.0, 0.0]).target(ship)).unwrap();
    assert_eq!(struck(&run(&mut world, 1)), [[ship, missile]]);
    assert!(world.report().skipped().off_target_pairs > 0 && !world.is_excluded(missile));
}

#[test]
fn an_aimed_shot_meets_only_what_its_shooter_sees() {
    let mut world = World::<D2>::new();
    // Turned, so that its viewer looks along -x.
    let shooter = world.add(ball(1.0, [0.0; 2], [0.0; 2]).rotated(PI)).unwrap();
    let viewer = world.add_viewer(facing(1.0).on(shooter)).unwrap();
    let [seen, unseen] = [-20.0, 20.0].map(|x| world.add(ball(1.0, [x, 0.0], [0.0; 2])).unwrap());
    let shots =
        [-60.0, 60.0].map(|u| world.add(ball(0.1, [0.0, u / 120.0], [u, 0.0]).aimed_by(shooter)).unwrap());
    assert_eq!(world.step(DT).unwrap().skipped().unseen_by_shooter_pairs, 2);
    assert!(run(&mut world, 4).is_empty());

    let mut turned = world.clone();
    turned.set_viewer(viewer, facing(-1.0).on(shooter)).unwrap();
    assert_eq!(struck(&run(&mut world, 30)), [[seen, shots[0]]]);
    assert_eq!(struck(&run(&mut turned, 30)), [[unseen, shots[1]]]);
}

#[test]
fn an_aimed_shot_goes_on_through_what_it_has_entered_unseen() {
    for is_sensor in [false, true] {
        let mut world = World::<D2>::new();
        let shooter = world.add(ball(1.0, [0.0; 2], [0.0; 2])).unwrap();
        let viewer = world.add_viewer(facing(-1.0).on(shooter)).unwrap();
        let entered = world.add(ball(3.0, [10.0, 0.0], [0.0; 2]).sensor(is_sensor)).unwrap();
        let behind = world.add(ball(1.0, [15.0, 0.0], [0.0; 2])).unwrap();
        let shot = world.add(ball(0.1, [0.0; 2], [60.0, 0.0]).aimed_by(shooter)).unwrap();
        assert!(run(&mut world, 9).is_empty());

        world.set_viewer(viewer, facing(1.0).on(shooter)).unwrap();
        let mut restored = World::<D2>::restore(&world.snapshot()).unwrap();
        let events = run(&mut world, 5);
        assert_eq!((struck(&events), events.len()), (vec![[behind, shot]], 1));
        assert_eq!(world[entered].position().to_array(), [10.0, 0.0]);
        run(&mut restored, 5);
        assert_eq!(restored.state_hash(), world.state_hash());
    }
}

#[test]
fn an_aimed_shot_costs_nothing_between_its_events() {
    let mut world = World::<D2>::new();
    let shooter = world.add(ball(1.0, [0.0; 2], [0.0; 2])).unwrap();
    world.add_viewer(facing(1.0).on(shooter)).unwrap();
    world.add(ball(0.1, [5.0, 0.0], [1.0, 0.0]).aimed_by(shooter)).unwrap();
    run(&mut world, 1);
    assert_eq!(world.step(DT).unwrap().pair_tests(), 0);
}

#[test]
fn bad_rules_and_viewers_are_refused() {
    let mut world = World::<D2>::new();
    assert_refused(world.set_exclusion(Exclusion::new().share(0.0)), "`share`");
    assert_refused(world.set_exclusion(Exclusion::new().share(25.0)), "at most 1");
    assert_refused(world.set_exclusion(Exclusion::new().beyond(f64::NAN)), "`beyond`");
    assert_refused(world.add_viewer(facing(0.0)), "`direction`");
    assert_refused(world.add_viewer(Viewer::new([0.0; 2], [1.0, 0.0], 90.0)), "radians");
}
