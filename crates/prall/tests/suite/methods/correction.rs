use prall::{Body, Dimension, Method, Shape, Vector, World};

use super::under;
use crate::kit::*;

in_both_dimensions!(
    each_method_ends_the_step_where_it_should,
    depth_counts_from_the_side_where_the_step_began,
    the_bound_is_one_diameter_per_step,
    two_moving_balls_both_go_back,
    no_correction_leads_before_the_start,
    only_the_deepest_contact_is_served,
    a_bouncing_ball_keeps_its_energy,
    a_kinematic_body_takes_along_what_it_hits,
);

fn one_step<D: Dimension>(method: Method, body: Body<D>) -> (World<D>, prall::BodyId) {
    let mut world = under(method, World::new());
    add(&mut world, floor());
    let id = add(&mut world, body);
    world.step(0.1).unwrap();
    (world, id)
}

fn each_method_ends_the_step_where_it_should<D: Dimension>() {
    for (method, [x, y], back) in
        [(Method::Correct, [0.075, 0.5], 0.075), (Method::Uncorrected, [0.3, 0.2], 0.0)]
    {
        let (world, id) = one_step(method, ball::<D>(0.5, 0.0, 0.6).velocity(xy::<D>(3.0, -4.0)));
        assert_near(world[id].position(), xy::<D>(x, y), 1e-12);
        assert_near(world[id].velocity(), xy::<D>(3.0, 4.0), 1e-12);
        let &[correction] = world.report().corrections() else { panic!("{:?}", world.report()) };
        assert_close(correction.depth, 0.3, 1e-12);
        assert_close(correction.central_speed, 4.0, 1e-12);
        assert_close(correction.time_back, back, 1e-12);
        assert_close(correction.impact.time, 0.1 - back, 1e-12);
        assert_near(correction.overshoot[1], xy::<D>(0.3, 0.2), 1e-12);
    }
}

fn depth_counts_from_the_side_where_the_step_began<D: Dimension>() {
    for body in [ball::<D>(0.5, -0.2, 0.55), cube(0.5, -0.2, 0.55)] {
        let (world, id) = one_step(Method::Correct, body.velocity(xy::<D>(1.8, -9.0)));
        assert_near(world[id].position(), xy::<D>(-0.19, 0.5), 1e-9);
        assert_near(world[id].velocity(), xy::<D>(1.8, 9.0), 1e-6);
        assert_close(world.report().corrections()[0].depth, 0.85, 1e-9);
    }
}

fn the_bound_is_one_diameter_per_step<D: Dimension>() {
    for (speed, height, too_fast) in [(9.9, 0.5, 0), (11.0, -0.599, 1)] {
        let (world, id) =
            one_step(Method::Correct, ball::<D>(0.5, 0.0, 0.501).velocity(xy::<D>(0.0, -speed)));
        assert_close(world[id].position()[1], height, 1e-12);
        assert_eq!(world.report().too_fast(), too_fast);
    }
}

fn two_moving_balls_both_go_back<D: Dimension>() {
    // At the higher speed their centres have passed each other.
    for speed in [1.0, 4.0] {
        let mut world = under(Method::Correct, World::<D>::new());
        let a = add(&mut world, ball(0.5, -0.6, 0.0).velocity(xy::<D>(3.0 * speed, 0.0)));
        let b = add(&mut world, ball(0.5, 0.6, 0.0).velocity(xy::<D>(-speed, 0.0)));
        world.step(0.1).unwrap();
        assert_near(world[a].position(), xy::<D>(-0.45, 0.0), 1e-12);
        assert_near(world[b].position(), xy::<D>(0.55, 0.0), 1e-12);
        assert_near(world[a].velocity(), xy::<D>(-speed, 0.0), 1e-12);
    }
}

fn no_correction_leads_before_the_start<D: Dimension>() {
    let (world, id) = one_step(Method::Correct, ball::<D>(0.5, 0.0, 0.3).velocity(xy::<D>(1.0, -1.0)));
    assert_near(world[id].position(), xy::<D>(0.0, 0.3), 1e-12);
    assert_near(world[id].velocity(), xy::<D>(1.0, 1.0), 1e-12);
}

fn only_the_deepest_contact_is_served<D: Dimension>() {
    let mut world = under(Method::Correct, World::<D>::new());
    add(&mut world, Body::fixed(wall(&[[0.0, 9.0], [0.0, 0.0], [9.0, 0.0]])));
    let id = add(&mut world, ball(0.5, 0.6, 0.7).velocity(xy::<D>(-2.0, -4.0)));
    assert_eq!(world.step(0.1).unwrap().impacts().count(), 1);
    assert_near(world[id].velocity(), xy::<D>(-2.0, 4.0), 1e-12);
}

fn a_bouncing_ball_keeps_its_energy<D: Dimension>() {
    let mut world = under(Method::Correct, falling::<D>());
    add(&mut world, floor());
    add(&mut world, ball(0.5, 0.0, 2.0));
    let energy = world.energy();
    assert!(run(&mut world, 5.0).impacts.len() >= 4);
    assert_close(world.energy(), energy, 1e-10 * energy);
}

fn a_kinematic_body_takes_along_what_it_hits<D: Dimension>() {
    let mut world = under(Method::Correct, World::<D>::new());
    let bat = Body::kinematic(Shape::cuboid(D::Vector::splat(1.0))).velocity(xy::<D>(3.0, 0.0));
    let (bat, id) = (add(&mut world, bat), add(&mut world, ball(0.5, 1.6, 0.0)));
    world.step(0.1).unwrap();
    assert_near(world[bat].position(), xy::<D>(0.3, 0.0), 1e-12);
    assert_near(world[id].position(), xy::<D>(1.8, 0.0), 1e-12);
    assert_near(world[id].velocity(), xy::<D>(6.0, 0.0), 1e-12);
}
