//! Free rotation, discs and tops.

use prall::glam::{DQuat, DVec3, dvec3};
use prall::{Body, D3, Shape, World3};

use super::holds_at_any_step;
use crate::kit::*;

/// One step of Runge and Kutta's classic rule.
fn integrate<const N: usize>(
    state: [DVec3; N],
    step: f64,
    rate: impl Fn([DVec3; N]) -> [DVec3; N],
) -> [DVec3; N] {
    let moved = |from: [DVec3; N], by: [DVec3; N], share: f64| {
        std::array::from_fn(|i| from[i] + by[i] * (share * step))
    };
    let first = rate(state);
    let second = rate(moved(state, first, 0.5));
    let third = rate(moved(state, second, 0.5));
    let fourth = rate(moved(state, third, 1.0));
    [(first, 1.0), (second, 2.0), (third, 2.0), (fourth, 1.0)]
        .into_iter()
        .fold(state, |sum, (by, weight)| moved(sum, by, weight / 6.0))
}

#[test]
fn a_box_that_spins_about_its_middle_axis_flips_on_time() {
    let (half, spin) = (dvec3(0.3, 0.2, 0.1), dvec3(0.0, 10.0, 1.0));
    let moments = (DVec3::splat(half.length_squared()) - half * half) / 3.0;
    let axes = (0..100_000).fold(DVec3::AXES, |axes, _| {
        integrate(axes, 1e-4, |axes| {
            let turning: DVec3 = (0..3).map(|i| axes[i] * axes[i].dot(moments * spin) / moments[i]).sum();
            axes.map(|axis| turning.cross(axis))
        })
    });
    let expected = DQuat::from_rotation_axes(axes[0], axes[1], axes[2]);
    holds_at_any_step("free box", 1e-4, |dt| {
        let mut world = World3::new();
        let id = add(&mut world, Body::dynamic(Shape::cuboid(half)).spin(spin));
        run_at(&mut world, 10.0, dt);
        world[id].rotation().angle_between(expected) / (10.0 * spin.length())
    });
}

#[test]
fn shards_fly_their_whole_way_at_any_spin() {
    let mut world = World3::new();
    world.set_work_limit(0);
    let shard = Body::dynamic(Shape::cuboid([0.004, 0.002, 0.01])).velocity([0.0, 0.0, 100.0]);
    let ids = [1e3, 1e5, 1e9]
        .map(|rate| add(&mut world, shard.clone().at([rate, 0.0, 0.0]).spin(dvec3(0.5, 0.3, 0.1) * rate)));
    let momenta = ids.map(|id| world[id].angular_momentum());
    assert_eq!(run(&mut world, 0.5).stalls, 0);
    for (id, momentum) in ids.into_iter().zip(momenta) {
        assert_close(world[id].position().z, 50.0, 1e-9);
        assert_near(world[id].angular_momentum(), momentum, 1e-9 * momentum.length());
    }
}

/// Routh's steady precession, with the centre at rest. It needs no friction, and rolls if there is any.
#[test]
fn eulers_disc_keeps_its_tilt_and_its_energy() {
    let (radius, half, (sin, cos)) = (0.5, 0.01, 0.5_f64.sin_cos());
    let (axis, along) = (dvec3(-sin, cos, 0.0), dvec3(cos, sin, 0.0));
    let lever = along * radius + axis * half;
    let level = (radius * radius / 4.0 + half * half / 3.0) * radius * along.x
        + radius * radius / 2.0 * half * axis.x;
    let rate = (G * lever.x * radius / (sin * level)).sqrt() * sin / radius;
    for friction in [0.0, 0.8] {
        holds_at_any_step(&format!("Euler's disc, friction {friction}"), 2e-3, |dt| {
            let mut world = falling::<D3>();
            add(&mut world, Body::fixed(Shape::plane([0.0, 1.0, 0.0])));
            let disc =
                Body::dynamic(Shape::cylinder(radius, half)).friction(friction).at([0.0, lever.y, 0.0]);
            let disc = add(&mut world, disc.rotated(DQuat::from_rotation_z(0.5)).spin(lever * rate));
            let (energy, kinetic) = (world.energy(), world[disc].kinetic_energy());
            run_at(&mut world, 10.0, dt);
            assert_close((world[disc].rotation() * DVec3::Y).y.acos(), 0.5, 0.005);
            (world.energy() - energy) / kinetic
        });
    }
}

/// A ball with a low centre of mass, as in Cohen (1977). It slides throughout, so Coulomb's law gives the force.
#[test]
fn a_tippe_top_turns_over_when_an_integration_says() {
    let (radius, offset, friction, tilt, rate) = (0.025, 0.005, 0.1, 0.3, 100.0);
    let (moment, start) = (0.4 * radius * radius, DQuat::from_rotation_z(tilt));
    let change = |[axis, velocity, spin]: [DVec3; 3]| {
        let arm = axis * offset - DVec3::Y * radius;
        let slip = (velocity + spin.cross(arm)).with_y(0.0);
        let force = DVec3::Y - slip.normalize_or_zero() * friction;
        let twist = arm.cross(force) / moment;
        let load = (G - offset * spin.cross(spin.cross(axis)).y) / (1.0 + offset * twist.cross(axis).y);
        [spin.cross(axis), force * load - DVec3::Y * G, twist * load]
    };
    let states = std::iter::successors(Some([start * DVec3::Y, DVec3::ZERO, DVec3::Y * rate]), |&state| {
        Some(integrate(state, 1e-5, change))
    });
    let expected = 1e-5 * states.take(1_000_000).take_while(|state| state[0].y > 0.0).count() as f64;
    holds_at_any_step("tippe top", 0.03, |dt| {
        let mut world = falling::<D3>();
        add(&mut world, Body::fixed(Shape::plane([0.0, 1.0, 0.0])));
        let top = Body::dynamic(Shape::ball(radius))
            .mass(1.0)
            .centre_of_mass([0.0, -offset, 0.0])
            .inertia([moment; 3]);
        let top = top
            .at([0.0, radius, 0.0])
            .rotated(start)
            .spin(DVec3::Y * rate)
            .friction(friction)
            .restitution(0.0);
        let top = add(&mut world, top.velocity((DVec3::Y * rate).cross(start * DVec3::Y * offset)));
        let mut heights = [1.0; 2];
        while heights[1] > 0.0 && world.time() < 10.0 {
            world.step(dt).unwrap();
            heights = [heights[1], (world[top].rotation() * DVec3::Y).y];
        }
        (world.time() + dt * heights[1] / (heights[0] - heights[1])) / expected - 1.0
    });
}
