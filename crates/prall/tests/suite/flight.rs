//! Balls in flight, against closed forms.

use prall::glam::dvec2;
use prall::{Body, D2, Dimension, Shape, Site, Vector, World, World2};

use crate::kit::*;

in_both_dimensions!(
    two_bullets_meet_inside_one_step,
    a_ball_sent_exactly_into_a_corner_comes_straight_back,
    a_thousand_bounces_keep_their_height,
    the_step_length_does_not_change_the_path,
    seams_between_separate_pieces_deflect_nothing,
    a_plane_reflects_a_parabola,
    a_fast_ball_finds_a_huge_one_among_small_ones,
    damping_follows_the_exponential,
);

fn two_bullets_meet_inside_one_step<D: Dimension>() {
    let mut world = World::<D>::new();
    let left = add(&mut world, ball(0.1, -5.0, 0.0).velocity(xy::<D>(500.0, 0.0)));
    add(&mut world, ball(0.1, 5.0, 0.0).velocity(xy::<D>(-500.0, 0.0)));
    assert_close(run(&mut world, DT).impacts[0].time, 0.0098, 1e-15);
    assert_near(world[left].position(), xy::<D>(-0.1 - 500.0 * (DT - 0.0098), 0.0), 1e-9);
}

fn a_ball_sent_exactly_into_a_corner_comes_straight_back<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, enclosure(D::Vector::splat(4.5)));
    let id = add(&mut world, ball(0.03, 0.0, 0.0).at(D::Vector::splat(1.0)).velocity(D::Vector::splat(1.5)));
    run(&mut world, 3.0);
    assert_near(world[id].position(), D::Vector::splat(2.0 * 4.47 - 5.5), 1e-9);
}

fn a_thousand_bounces_keep_their_height<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor());
    let id = add(&mut world, ball(0.5, 3.0, 2.5));
    assert_eq!(run(&mut world, 2000.0 * (4.0 / G).sqrt()).impacts.len(), 1000);
    assert_near(world[id].position(), xy::<D>(3.0, 2.5), 1e-8);
}

fn the_step_length_does_not_change_the_path<D: Dimension>() {
    let end = |dt: f64| {
        let mut world = falling::<D>();
        add(&mut world, Body::fixed(wall(&[[0.0, 10.0], [0.0, 0.0], [5.0, 1.0], [10.0, 0.0], [10.0, 10.0]])));
        add(&mut world, Body::fixed(Shape::ball(1.0)).at(xy::<D>(4.2, 3.0)));
        let id = add(&mut world, ball(0.3, 4.0, 8.0).velocity(xy::<D>(0.1, 0.0)));
        assert!(run_at(&mut world, 4.0, dt).impacts.len() >= 3);
        world[id].position()
    };
    assert_near(end(1.0 / 240.0), end(1.0 / 30.0), 1e-10);
    assert_near(end(0.37), end(1.0 / 30.0), 1e-10);
}

fn seams_between_separate_pieces_deflect_nothing<D: Dimension>() {
    for x in [31.99, 32.0 - 1e-9, 32.0, 32.0 + 1e-9, 32.01] {
        for solid in [false, true] {
            let mut world = World::<D>::new();
            for left in [0.0, 16.0, 32.0, 48.0] {
                let tile = Body::fixed(Shape::cuboid(D::Vector::splat(8.0))).at(xy::<D>(left + 8.0, -8.0));
                add(
                    &mut world,
                    if solid { tile } else { Body::fixed(wall(&[[left, 0.0], [left + 16.0, 0.0]])) },
                );
            }
            let id = add(&mut world, ball(4.0, x, 20.0).velocity(xy::<D>(0.0, -600.0)));
            run(&mut world, 0.1);
            assert_near(world[id].velocity(), xy::<D>(0.0, 600.0), 1e-9);
        }
    }
}

fn a_plane_reflects_a_parabola<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, Body::fixed(Shape::plane(xy::<D>(0.0, 1.0))));
    let id = add(&mut world, ball(0.5, 0.0, 2.5).velocity(xy::<D>(1e4, 0.0)).restitution(0.8));
    run(&mut world, 1.8 * (4.0 / G).sqrt());
    assert_close(world[id].position()[1], 0.5 + 2.0 * 0.64, 1e-9);
}

fn a_fast_ball_finds_a_huge_one_among_small_ones<D: Dimension>() {
    let mut world = World::<D>::new();
    for place in lattice::<D>(6, 1.0) {
        add(&mut world, ball(0.01, 0.0, 0.0).at(place));
    }
    add(&mut world, ball(100.0, 1e6, -5.0));
    add(&mut world, ball(0.01, 0.0, -5.0).velocity(xy::<D>(1e8, 0.0)));
    assert_close(run(&mut world, DT).impacts[0].time, (1e6 - 100.01) / 1e8, 1e-14);
}

fn damping_follows_the_exponential<D: Dimension>() {
    let mut world = World::<D>::new();
    let id = add(&mut world, ball(0.5, 0.0, 0.0).velocity(xy::<D>(4.0, 0.0)).damping(2.0));
    run(&mut world, 1.0);
    assert_close(world[id].velocity()[0], 4.0 * libm::exp(-2.0), 1e-4);
    assert_close(world[id].position()[0], -2.0 * libm::expm1(-2.0), 1e-4);
}

#[test]
fn an_impact_names_its_place_segment_and_site() {
    for (x, site, normal, part) in
        [(-1.0, Site::Concave, dvec2(0.0, 1.0), 1), (0.3, Site::Convex, dvec2(0.6, 0.8), 1)]
    {
        let mut world = World2::new();
        let ledge = add(&mut world, Body::fixed(Shape::contour([[-5.0, 0.0], [-3.0, 0.0], [0.0, 0.0]])));
        add(&mut world, ball(0.5, x, 2.0).velocity([0.0, -1.0]).mass(1.0));
        let [impact] = run(&mut world, 3.0).impacts[..] else { panic!("expected one impact") };
        assert_eq!((impact.a, impact.site, impact.part_a), (ledge, site, part));
        assert_near(impact.normal, normal, 1e-12);
        assert_near(impact.point, dvec2(x.min(0.0), 0.0), 1e-12);
        assert_close(impact.impulse, 2.0 * normal.y, 1e-12);
    }
}

#[test]
fn a_wedge_of_ten_degrees_reflects_eighteen_times() {
    let mut world = World2::new();
    add(
        &mut world,
        Body::fixed(Shape::contour([[1e4, 0.0], [0.0, 0.0], [1e4, 1e4 * libm::tan(10_f64.to_radians())]])),
    );
    add(&mut world, ball(0.01, 50.0, 3.0).velocity([-6e4, -1e3]));
    assert_eq!(run(&mut world, DT).impacts.len(), 18);
}

#[test]
fn colliding_blocks_count_pi() {
    let mut world = World2::new();
    add(&mut world, Body::fixed(Shape::contour([[0.0, -5.0], [0.0, 5.0]])));
    add(&mut world, ball(0.5, 2.0, 0.0).mass(1.0));
    add(&mut world, ball(0.5, 5.0, 0.0).velocity([-1.0, 0.0]).mass(1e6));
    assert_eq!(run_at(&mut world, 2000.0, 0.1).impacts.len(), 3141);
}

#[test]
fn newtons_cradle_sends_off_one_ball() {
    let mut world = World2::new();
    add(&mut world, ball(0.5, -2.0, 0.0).velocity([1.0, 0.0]));
    (0..4).for_each(|x| _ = add(&mut world, ball(0.5, f64::from(x), 0.0)));
    run(&mut world, 2.0);
    for (position, x) in world.positions().zip([-1.0, 0.0, 1.0, 2.0, 4.0]) {
        assert_near(position, dvec2(x, 0.0), 1e-9);
    }
}

#[test]
fn a_near_miss_stays_a_miss() {
    let drop = |face: f64| {
        let mut world = falling::<D2>();
        add(&mut world, Body::fixed(Shape::contour([[face, -5.0], [face, 0.0], [5.0, 0.0]])));
        add(&mut world, ball(0.0135, 0.0, 0.5));
        run(&mut world, 0.5).impacts
    };
    assert!(drop(0.014).is_empty());
    let height = (0.0135_f64 * 0.0135 - 0.013 * 0.013).sqrt();
    assert_close(drop(0.013)[0].time, (2.0 * (0.5 - height) / G).sqrt(), 1e-12);
}
