//! Locks on single axes.

use prall::glam::DVec3;
use prall::{Body, D2, D3, Dimension, Lock, Preset, Shape, World, World2, World3};

use crate::kit::*;

in_both_dimensions!(
    a_glancing_blow_moves_a_body_only_along_its_free_axes,
    a_body_that_cannot_sink_carries_a_load
);

fn a_glancing_blow_moves_a_body_only_along_its_free_axes<D: Dimension>() {
    let mut world = World::<D>::new();
    let puck = add(&mut world, ball(0.5, 0.0, 0.0).mass(1.0).lock(Lock::Y).velocity(xy::<D>(0.0, 3.0)));
    add(&mut world, ball(0.5, -3.0, 0.6).mass(1.0).velocity(xy::<D>(10.0, 0.0)));
    run(&mut world, 1.0);
    assert_near(world[puck].velocity(), xy::<D>(2.0 * 8.0 * 0.8 / 1.64, 0.0), 1e-9);
    assert_close(world.energy(), 50.0, 1e-9);
}

fn a_body_that_cannot_sink_carries_a_load<D: Dimension>() {
    let mut world = falling::<D>();
    let raft = add(
        &mut world,
        cube(1.0, 0.0, 0.0).material(Preset::Wood).mass(1.0).lock(Lock::Y).lock_rotation(true),
    );
    let cargo =
        add(&mut world, cube(0.25, -0.5, 1.3).material(Preset::Wood).mass(3.0).velocity(xy::<D>(1.0, 0.0)));
    run(&mut world, 2.0);
    assert_eq!(world[raft].position()[1], 0.0);
    assert_close(world[cargo].position()[1], 1.25, 0.02);
    [raft, cargo].into_iter().for_each(|id| assert_near(world[id].velocity(), xy::<D>(0.75, 0.0), 0.01));
}

#[test]
fn a_heap_that_is_locked_to_a_plane_stays_in_it() {
    let (mut world, mut random) = (falling::<D3>(), Random(3));
    add(&mut world, floor());
    let plane = Lock::Z | Lock::SPIN_X | Lock::SPIN_Y;
    let props = [0, 1, 2, 3, 4, 5].map(|level| {
        let prop = Body::dynamic(Shape::cuboid([0.4, 0.2, 0.3])).at([
            random.between(-0.4, 0.4),
            0.6 + f64::from(level),
            random.between(-0.2, 0.2),
        ]);
        let id = add(
            &mut world,
            prop.rotated(prall::glam::DQuat::from_scaled_axis(random.vector(1.0)))
                .material(Preset::Wood)
                .lock(plane),
        );
        (id, world[id].position().z, world[id].rotation().inverse() * DVec3::Z)
    });
    let energy = world.energy();
    run(&mut world, 3.0);
    assert!(world.energy() < 0.5 * energy);
    for (id, depth, axis) in props {
        assert_eq!(world[id].position().z, depth);
        assert_near(world[id].rotation() * axis, DVec3::Z, 1e-9);
        assert!(world[id].position().y > 0.15);
    }
}

#[test]
fn a_lock_needs_an_axis_that_exists() {
    let error = World2::new().add(ball::<D2>(1.0, 0.0, 0.0).lock(Lock::Z)).unwrap_err();
    assert_eq!(error.to_string(), "`lock` has only x, y and spin_z in 2D");
    let mut world = World3::new();
    let top = add(&mut world, cube(1.0, 0.0, 0.0).lock(Lock::SPIN_X).spin([1.0, 2.0, 3.0]));
    assert_eq!(world[top].spin(), DVec3::new(0.0, 2.0, 3.0));
}
