//! Every step ends, and says what it could not do.

use prall::{Body, Combine, Dimension, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    what_exactly_fits_a_channel_runs_along_it,
    absurd_speeds_and_spins_cost_time_and_never_a_wall,
    fixed_geometry_wins_a_crush,
    a_runaway_bumper_stays_finite,
);

fn what_exactly_fits_a_channel_runs_along_it<D: Dimension>() {
    for runner in [ball(0.5, 3.0, 0.5), cube(0.5, 3.0, 0.5).lock_rotation(true)] {
        let mut world = World::<D>::new();
        add(&mut world, floor());
        add(&mut world, floor().at(xy::<D>(0.0, 1.0)));
        let id = add(&mut world, runner.velocity(xy::<D>(3.0, 4.0)));
        let totals = run(&mut world, 0.5);
        assert!(totals.stalls == 0 && totals.impacts.len() <= 4);
        assert_near(world[id].position(), xy::<D>(4.5, 0.5), 1e-6);
    }
}

fn absurd_speeds_and_spins_cost_time_and_never_a_wall<D: Dimension>() {
    let (mut random, mut world) = (Random(3), World::<D>::new());
    let size = D::Vector::splat(6.0);
    add(&mut world, enclosure(size));
    run_at(&mut world, 1000.0, 1000.0);
    for (index, place) in lattice::<D>(2, 3.0).enumerate() {
        let speed = [1e3, 1e9, 1e15, 1e25][index % 4];
        add(&mut world, ball(0.2, 0.0, 0.0).at(place).velocity(random.vector::<D::Vector>(speed)));
    }
    let plank = Shape::cuboid(D::Vector::from_fn(|axis| 0.1 + 0.2 * axis as f64));
    add(&mut world, Body::dynamic(plank).at(size * 0.5).spin(random.spin::<D>(1e9)));
    let energy = world.energy();
    assert!(run(&mut world, 3.0 * DT).stalls > 0);
    assert_inside(&world, size);
    assert!(world.energy() <= energy * (1.0 + 1e-9));
}

fn fixed_geometry_wins_a_crush<D: Dimension>() {
    for (restitution, speed) in [(0.0, 0.1), (0.0, 5.0), (1.0, 1.0)] {
        let mut world = falling::<D>();
        add(&mut world, floor());
        let id = add(&mut world, ball(0.5, 3.0, 0.5).restitution(restitution));
        let press = Body::kinematic(Shape::cuboid(D::Vector::splat(5.0))).at(xy::<D>(3.0, 6.2));
        add(&mut world, press.velocity(xy::<D>(0.0, -speed)));
        assert!(run(&mut world, 1.5 / speed).crushes > 0);
        assert!(world[id].position()[1] > 0.249, "{}", world[id].position());
    }
}

fn a_runaway_bumper_stays_finite<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, enclosure(D::Vector::splat(2.0)).restitution(3.0).combine(Combine::Max));
    add(&mut world, ball(0.5, 0.0, 0.0).at(D::Vector::splat(1.0)).velocity(xy::<D>(100.0, 0.0)));
    assert!(world.step(DT).unwrap().runaways() > 0);
    assert!(world.energy().is_finite());
    assert_inside(&world, D::Vector::splat(2.0));
}

#[test]
fn searches_that_get_nowhere_use_up_the_work_limit_soon() {
    let mut world = prall::World3::new();
    add(&mut world, Body::fixed(Shape::plane([0.0, 1.0, 0.0])));
    let disc = Body::dynamic(Shape::cylinder(1.0, 0.1)).at([0.0, 0.101, 0.0]).spin([0.0, 1e30, 0.0]);
    let disc = add(&mut world, disc);
    let report = world.step(DT).unwrap();
    assert!(report.stalls() == 1 && report.pair_tests() < 5000, "{report:?}");
    assert_eq!(world[disc].position().y, 0.101);
}
