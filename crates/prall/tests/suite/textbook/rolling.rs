//! Rolling, rocking and sliding.

use std::f64::consts::{PI, TAU};

use prall::glam::{DVec3, dvec2, dvec3};
use prall::{Body, D2, D3, Dimension, Rotation2, Shape, Vector};

use super::holds_at_any_step;
use crate::kit::*;

in_both_dimensions!(a_ball_leaves_a_dome_where_it_should, a_ball_rolls_down_a_slope_with_its_inertia);

#[test]
fn a_dead_ball_keeps_the_cosine_of_each_corner() {
    for corners in [64, 256, 4096] {
        holds_at_any_step(&format!("loop of {corners}"), 1e-3, |dt| {
            let (mut world, bend) = (prall::World2::new(), TAU / f64::from(corners));
            let angles = (0..corners).map(|corner| bend * (f64::from(corner) + 0.5));
            let points = angles.map(|angle| dvec2(angle.sin(), -angle.cos()) * 1.05);
            add(&mut world, Body::fixed(Shape::closed_contour(points)));
            let start = ball(0.05, 0.0, 0.05 - 1.05 * (0.5 * bend).cos());
            let bead = add(&mut world, start.velocity([7.0, 0.0]).restitution(0.0));
            run_at(&mut world, 0.6, dt);
            let turned = world[bead].velocity().to_angle().rem_euclid(TAU);
            assert!(turned > PI);
            world[bead].velocity().length() / 7.0 / bend.cos().powf(turned / bend) - 1.0
        });
    }
}

#[test]
fn housners_block_loses_its_share_at_each_rocking() {
    holds_at_any_step("Housner", 0.02, |dt| {
        let (half, mut world) = (dvec2(0.05, 0.2), falling::<D2>());
        let slender = (half.x / half.y).atan();
        let centre = dvec2(-half.x, 0.0) + half.rotate(prall::glam::DVec2::from_angle(0.8 * slender));
        add(&mut world, floor());
        let block = Body::dynamic(Shape::cuboid(half)).mass(1.0).friction(2.0).restitution(0.0);
        let block = add(&mut world, block.at(centre).rotated(Rotation2::from_angle(0.8 * slender)));
        for side in [1.0, -1.0, 1.0] {
            while world[block].rotation().angle() * side > 0.0 {
                world.step(dt).unwrap();
                assert!(world.time() < 3.0);
            }
        }
        let kept = (1.0 - 1.5 * slender.sin().powi(2)).powi(6);
        // The floor is soft, and its sag is no part of the rocking.
        let (sin, cos) = world[block].rotation().angle().abs().sin_cos();
        (world[block].kinetic_energy() + G * (half.x * sin + half.y * (cos - 1.0)))
            / (G * (centre.y - half.y) * kept)
            - 1.0
    });
}

/// Without friction, at two thirds of the height from which it starts at rest.
fn a_ball_leaves_a_dome_where_it_should<D: Dimension>() {
    holds_at_any_step("dome", 2e-3, |dt| {
        let mut world = falling::<D>();
        add(&mut world, Body::fixed(Shape::ball(0.9)));
        let bead = add(&mut world, ball(0.1, 0.3_f64.sin(), 0.3_f64.cos()).restitution(0.0));
        run_at(&mut world, 1.2, dt);
        let cosine = 2.0 / 3.0 * 0.3_f64.cos();
        world[bead].velocity()[0] / (cosine * (G * cosine).sqrt()) - 1.0
    });
}

fn a_ball_rolls_down_a_slope_with_its_inertia<D: Dimension>() {
    holds_at_any_step("slope", 1e-3, |dt| {
        let mut world = prall::World::<D>::new();
        world.set_gravity(xy::<D>(3.0, -9.0)).unwrap();
        add(&mut world, Body::fixed(Shape::plane(D::Vector::unit(1))));
        let id = add(&mut world, ball(0.2, 0.0, 0.2).restitution(0.0).friction(0.5));
        run_at(&mut world, 2.0, dt);
        world[id].position()[0] / (6.0 * if D::AXES == 2 { 2.0 / 3.0 } else { 5.0 / 7.0 }) - 1.0
    });
}

/// Earnshaw (1844): it goes round a circle, at two sevenths of the table's rate.
#[test]
fn a_ball_on_a_turntable_goes_round_twice_in_seven_turns() {
    holds_at_any_step("turntable", 0.02, |dt| {
        let mut world = falling::<D3>();
        add(
            &mut world,
            Body::kinematic(Shape::cuboid([4.0, 0.5, 4.0])).at([0.0, -0.5, 0.0]).spin([0.0, 3.0, 0.0]),
        );
        let (start, velocity) = (dvec3(0.5, 0.1, 0.0), dvec3(0.4, 0.0, 0.0));
        let spin = DVec3::Y.cross(velocity - DVec3::Y.cross(start) * 3.0) / 0.1;
        let rolling = ball(0.1, 0.5, 0.1).velocity(velocity).spin(spin).restitution(0.0).friction(1.0);
        let id = add(&mut world, rolling);
        run_at(&mut world, 3.5 * TAU / 3.0, dt);
        world[id].position().distance(start) / (TAU * 0.4 * 3.5 / 3.0)
    });
}

/// Galperin (2003): the count is the first digits of π.
#[test]
fn galperins_blocks_count_pi_on_a_smooth_floor() {
    holds_at_any_step("Galperin", 0.0, |dt| {
        let mut world = falling::<D2>();
        let ground = add(&mut world, Body::fixed(Shape::plane([0.0, 1.0])));
        add(&mut world, Body::fixed(Shape::plane([1.0, 0.0])));
        add(&mut world, cube(0.5, 2.0, 0.5).mass(1.0));
        add(&mut world, cube(0.5, 4.0, 0.5).mass(1e4).velocity([-1.0, 0.0]));
        let impacts = run_at(&mut world, 20.0, dt).impacts;
        impacts.iter().filter(|impact| impact.a != ground && impact.b != ground).count() as f64 - 314.0
    });
}
