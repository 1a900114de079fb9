//! Adding, changing, breaking and removing joints; copies and snapshots.

use prall::{Body, D2, D3, Dimension, Error, Event, Joint, Lock, Motion, Pose, Shape, Vector, World};

use super::{apart, bar, chain, dull, film, join, pin};
use crate::kit::*;

in_both_dimensions!(
    a_joint_reports_its_force_and_breaks,
    a_removed_joint_lets_a_sleeper_fall,
    a_moved_anchor_carries_its_body_as_a_kinematic_body_does,
    a_shortened_rod_speeds_up_its_swing,
    a_parked_kinematic_body_wakes_what_hangs_on_it,
    an_edited_body_keeps_its_joints,
    locks_hold_on_links,
    a_steady_step_allocates_nothing,
);

fn hung<D: Dimension>(style: impl Fn(Joint<D>) -> Joint<D>) -> (World<D>, prall::BodyId, prall::JointId) {
    let mut world = falling::<D>();
    let load = add(&mut world, ball(0.1, 0.0, -1.0).mass(10.0));
    let rod = join(&mut world, style(Joint::rod(load, None, xy::<D>(0.0, -1.0), D::Vector::ZERO)));
    (world, load, rod)
}

fn a_joint_reports_its_force_and_breaks<D: Dimension>() {
    let (mut world, _, rod) = hung::<D>(|rod| rod.break_force(99.0));
    run(&mut world, 2.0);
    assert_near(world.joint(rod).unwrap().force(), xy::<D>(0.0, 10.0 * G), 1e-9);

    let (mut world, load, rod) = hung::<D>(|rod| rod.break_force(98.0));
    assert!(matches!(world.step(DT).unwrap().events(), [Event::Break { joint, .. }] if *joint == rod));
    run(&mut world, 1.0);
    assert!(world.joint(rod).unwrap().is_broken());
    assert_near(world[load].position(), xy::<D>(0.0, -1.0 - G / 2.0), 1e-9);
}

fn a_removed_joint_lets_a_sleeper_fall<D: Dimension>() {
    let (mut world, load, rod) = hung::<D>(|rod| rod);
    run(&mut world, 1.0);
    assert!(world[load].is_asleep());
    world.set_length(rod, 1.0).unwrap();
    assert!(world[load].is_asleep(), "the same length again is no change");
    world.remove_joint(rod).unwrap();
    assert_eq!(world.remove_joint(rod), Err(Error::StaleHandle));
    run(&mut world, 1.0);
    assert_near(world[load].position(), xy::<D>(0.0, -1.0 - G / 2.0), 1e-9);
    let next = join(&mut world, Joint::weld(load, None, D::Vector::ZERO));
    assert!(next.index() == rod.index() && world.joint(rod).is_err());
}

fn a_moved_anchor_carries_its_body_as_a_kinematic_body_does<D: Dimension>() {
    let mut world = falling::<D>();
    let hand = add(&mut world, apart(Body::kinematic(Shape::ball(0.1))));
    let [first, second] = [(); 2].map(|()| add(&mut world, apart(bar(0.5, 0.0))));
    let anchored = join(&mut world, pin(first, None, D::Vector::ZERO));
    join(&mut world, pin(second, hand, D::Vector::ZERO));
    for _ in 0..60 {
        let goal = xy::<D>(libm::sin(3.0 * world.time()), world.time());
        world.move_anchor(anchored, goal).unwrap();
        world.move_to(hand, Pose::at(goal)).unwrap();
        assert!(film(&mut world, DT, |_| ()) < 1e-8);
    }
    assert_near(world[first].position(), world[second].position(), 1e-6);
}

fn a_shortened_rod_speeds_up_its_swing<D: Dimension>() {
    let mut world = World::<D>::new();
    let stone = add(&mut world, ball(0.1, 2.0, 0.0).velocity(xy::<D>(0.0, 1.0)));
    let rod = join(&mut world, Joint::rod(stone, None, xy::<D>(2.0, 0.0), D::Vector::ZERO));
    for step in 1..=100 {
        world.set_length(rod, 2.0 - 0.01 * f64::from(step)).unwrap();
        assert!(film(&mut world, DT, |_| ()) < 1e-7);
    }
    assert_close(world[stone].velocity().length(), 2.0, 1e-2);
}

fn a_parked_kinematic_body_wakes_what_hangs_on_it<D: Dimension>() {
    let mut world = falling::<D>();
    let (crane, load) =
        (add(&mut world, Body::kinematic(Shape::ball(0.1))), add(&mut world, ball(0.1, 0.0, -1.0)));
    join(&mut world, Joint::rope(load, crane, xy::<D>(0.0, -1.0), D::Vector::ZERO));
    run(&mut world, 1.0);
    assert!(world[load].is_asleep());
    world.set_velocity(crane, xy::<D>(0.0, 1.0)).unwrap();
    run(&mut world, 2.0);
    assert_near(world[load].position(), xy::<D>(0.0, 1.0), 1e-7);
}

fn an_edited_body_keeps_its_joints<D: Dimension>() {
    let mut world = falling::<D>();
    let links = chain(&mut world, 3, D::Vector::ZERO, apart);
    join(&mut world, pin(links[0], None, D::Vector::ZERO));
    assert!(film(&mut world, 0.3, |_| ()) < 1e-7);
    world
        .edit(links[1], |body| body.motion(Motion::Fixed).velocity(D::Vector::ZERO).spin(D::Spin::default()))
        .unwrap();
    let held = world[links[1]].position();
    assert!(film(&mut world, 0.3, |_| ()) < 1e-7);
    assert_eq!(world[links[1]].position(), held);
    let larger = Shape::ball(0.3);
    world.edit(links[1], |body| body.motion(Motion::Dynamic).shape(larger).mass(50.0)).unwrap();
    let energy = world.energy();
    assert!(film(&mut world, 1.0, |_| ()) < 1e-7);
    assert!((world[links[1]].position() - held).length() > 0.1);
    assert_close(world.energy(), energy, 1e-6);
}

/// A pendulum hangs on a cart that is locked to a rail, so their centre of mass keeps its place along that.
fn locks_hold_on_links<D: Dimension>() {
    let mut world = falling::<D>();
    let spins = if D::AXES == 2 { Lock::SPIN_Z } else { Lock::SPIN_X | Lock::SPIN_Z };
    let cart = add(&mut world, ball(0.1, 0.0, 0.0).mass(1.0).lock(Lock::Y | spins));
    let bob = add(&mut world, ball(0.1, 1.0, 0.0).mass(1.0));
    join(&mut world, Joint::rod(bob, cart, xy::<D>(1.0, 0.0), xy::<D>(0.0, 0.05)));
    let (energy, mut farthest) = (world.energy(), 0.0_f64);
    let gap = film(&mut world, 3.0, |world| {
        let [cart_at, bob_at] = [cart, bob].map(|id| world[id].position());
        assert_eq!((cart_at[1], world[cart].spin()), (0.0, D::Spin::default()));
        assert_close(cart_at[0] + bob_at[0], 1.0, 1e-4);
        farthest = farthest.max(cart_at[0]);
    });
    assert!(gap < 1e-7 && farthest > 0.9 && (world.energy() - energy).abs() < 1e-6);
}

fn a_steady_step_allocates_nothing<D: Dimension>() {
    let mut world = falling::<D>();
    world.set_sleep(false);
    add(&mut world, floor());
    chain(&mut world, 4, xy::<D>(10.0, 0.06), dull);
    let links = chain(&mut world, 3, xy::<D>(0.0, 5.0), apart);
    let hinge = join(&mut world, Joint::hinge(links[0], None, xy::<D>(0.0, 5.0)).motor(1.0, 5.0));
    world.set_limits(hinge, [-4.0, 4.0]).unwrap();
    run(&mut world, 10.0);
    let counted = allocation_counter::measure(|| {
        for step in 0..60 {
            world.set_limits(hinge, [-4.0, f64::from(step)]).unwrap();
            world.step(DT).unwrap();
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn bad_joints_are_refused_by_name_and_change_nothing() {
    let mut world = World::<D2>::new();
    let [a, b] = [0.0, 2.0].map(|x| add(&mut world, ball(0.1, x, 0.0)));
    let hinge = || Joint::hinge(a, b, [1.0, 0.0]);
    let (good, weld) = (join(&mut world, hinge()), join(&mut world, Joint::weld(b, None, [0.0, 0.0])));
    let before = world.snapshot();
    let bad = [
        (Joint::hinge(a, a, [0.0, 0.0]), "b"),
        (Joint::hinge(a, b, [f64::NAN, 0.0]), "anchor"),
        (hinge().limits(1.0, -1.0), "limits"),
        (hinge().motor(1.0, -1.0), "max_force"),
        (hinge().restitution(1.5), "restitution"),
        (hinge().cone(0.5), "cone"),
        (hinge().length(1.0), "length"),
        (Joint::slider(a, b, [0.0, 0.0]), "axis"),
        (Joint::ball(a, b, [0.0, 0.0]), "type"),
        (Joint::rod(a, b, [1.0, 0.0], [1.0, 0.0]), "length"),
        (Joint::gear(good, weld, 1.0), "joints"),
        (Joint::gear(good, good, 1.0), "joints"),
    ];
    for (joint, key) in bad {
        assert!(matches!(world.add_joint(joint), Err(Error::Invalid { name, .. }) if name == key), "{key}");
    }
    assert!(world.set_length(good, 2.0).is_err() && world.move_anchor(good, [0.0, 0.0]).is_err());
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_joint_between_bodies_that_nothing_can_push_does_nothing() {
    let mut world = falling::<D3>();
    let post = add(&mut world, Body::fixed(Shape::ball(0.1)));
    let mill = add(&mut world, Body::kinematic(Shape::ball(0.1)).spin([0.0, 0.0, 2.0]));
    let hinge = join(&mut world, Joint::hinge(mill, post, [0.0; 3]).limits(0.0, 0.1));
    film(&mut world, 1.0, |_| ());
    assert_close(world.joint(hinge).unwrap().value(), 2.0, 1e-12);
}
