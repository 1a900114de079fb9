use std::f64::consts::{FRAC_PI_2, PI};

use prall::{Body, D2, D3, Dimension, Method, Preset, Shape, Vector, World, query};

use super::*;

in_both_dimensions!(
    a_round_billiard_keeps_angular_momentum,
    nothing_leaves_a_hollow_ball,
    everything_comes_to_rest_in_a_bowl,
    the_other_methods_keep_a_ball_inside,
);

fn a_round_billiard_keeps_angular_momentum<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, Body::fixed(Shape::hollow_ball(1.0)));
    let id = add(&mut world, ball(0.05, 0.6, 0.0).velocity(xy::<D>(30.0, 40.0)));
    let impacts = run(&mut world, 20.0).impacts;
    let (at, velocity) = (world[id].position(), world[id].velocity());
    assert_close(at[0] * velocity[1] - at[1] * velocity[0], 24.0, 1e-10);
    // Every chord passes the centre at 24 / 50.
    let chord = 2.0 * (0.95_f64 * 0.95 - 0.48 * 0.48).sqrt();
    impacts.windows(2).for_each(|pair| assert_close(pair[1].time - pair[0].time, chord / 50.0, 1e-12));
    assert_eq!(impacts.len(), 610);
}

fn nothing_leaves_a_hollow_ball<D: Dimension>() {
    let (mut world, mut random) = (falling::<D>(), Random(6));
    add(&mut world, Body::kinematic(Shape::hollow_ball(3.0)).spin(about_z::<D>(2.0)));
    add(&mut world, Body::fixed(open_shell()));
    for (place, shape) in solids::<D>(0.3).into_iter().enumerate() {
        let body =
            Body::dynamic(shape).at(xy::<D>(2.0 * libm::cos(place as f64), 2.0 * libm::sin(place as f64)));
        add(&mut world, body.velocity(random.vector::<D::Vector>(60.0)).spin(random.spin::<D>(20.0)));
    }
    let (energy, mut impacts) = (world.energy(), 0);
    for _ in 0..10 {
        let mut restored = World::<D>::restore(&world.snapshot()).unwrap();
        let totals = run(&mut world, 0.05);
        run(&mut restored, 0.05);
        assert_eq!((restored.state_hash(), totals.stalls), (world.state_hash(), 0));
        impacts += totals.impacts.len();
        for (_, body) in world.bodies().skip(2) {
            assert!(body.position().length() < 3.0);
            for (_, wall) in world.bodies().take(2) {
                let gap =
                    query::distance(wall.shape(), &wall.pose(), body.shape(), &body.pose()).unwrap().distance;
                assert!(gap > -2e-3, "{gap} for {:?}", body.shape());
            }
        }
    }
    assert!(impacts > 30, "{impacts}");
    assert_close(world.energy() / energy, 1.0, 1e-9);
}

fn everything_comes_to_rest_in_a_bowl<D: Dimension>() {
    for bowl in [Shape::<D>::hollow_ball(1.0), open_shell()] {
        for shape in solids::<D>(0.25) {
            let mut world = falling::<D>();
            let ground = add(&mut world, Body::fixed(bowl.clone()).material(Preset::Wood));
            let body = Body::dynamic(shape.clone()).material(Preset::Wood).damping(2.0).spin_damping(4.0);
            let id = add(&mut world, body.at(xy::<D>(0.3, -0.3)));
            let totals = run(&mut world, 8.0);
            let gap = query::distance(&bowl, &Pose::IDENTITY, &shape, &world[id].pose()).unwrap().distance;
            assert!(
                world[id].is_asleep() && gap.abs() < 0.005 && totals.stalls == 0,
                "{shape:?} at {gap}: {:?}",
                world[id]
            );
            let load = world.contacts_of(ground).fold(D::Vector::ZERO, |sum, contact| sum + contact.force);
            assert_near(load / world[id].mass(), world.gravity(), 0.02 * G);
        }
    }
}

fn the_other_methods_keep_a_ball_inside<D: Dimension>() {
    for method in [Method::Correct, Method::Uncorrected, Method::Spring] {
        let mut world = World::<D>::new();
        world.set_method(method);
        add(&mut world, Body::fixed(Shape::hollow_ball(2.0)));
        let id = add(&mut world, ball(0.3, 1.0, 0.0).velocity(xy::<D>(3.0, 4.0)));
        assert!(run(&mut world, 5.0).impacts.len() > 5);
        assert!(world[id].position().length() < 1.9);
        assert_close(world[id].velocity().length(), 5.0, 0.05);
    }
}

#[test]
fn a_ball_feels_no_seam_where_an_arc_meets_a_line() {
    let mut world = World::<D2>::new();
    world.set_gravity([0.0, -G]).unwrap();
    add(&mut world, Body::fixed(Shape::arc(2.1, PI, 3.0 * FRAC_PI_2)).at([0.0, 2.0]));
    add(&mut world, Body::fixed(Shape::contour([[0.0, -0.1], [50.0, -0.1]])));
    let id = add(&mut world, ball(0.1, -2.0 * libm::sin(0.3), 2.0 - 2.0 * libm::cos(0.3)).restitution(0.0));
    let energy = world.energy();
    run(&mut world, 1.5);
    assert!(world[id].position().x > 0.5);
    assert_close(world[id].kinetic_energy() / energy, 1.0, 0.02);
}

/// A pendulum of length 1 that starts at 60° takes 2 K(sin 30°) / √g from one side to the other.
#[test]
fn a_bead_swings_in_an_arc_like_a_pendulum() {
    let (mut world, x) = (falling::<D2>(), 0.75_f64.sqrt());
    add(&mut world, Body::fixed(Shape::arc(1.1, PI, 2.0 * PI)));
    let id = add(&mut world, ball(0.1, x, -0.5).restitution(0.0));
    run(&mut world, 5.0 * 2.0 * 1.685_750_355 / G.sqrt());
    assert_near(world[id].position(), xy::<D2>(-x, -0.5), 0.01);
}

#[test]
fn a_tube_carries_things_on_its_rim_and_its_side() {
    let tube = Shape::<D3>::hollow_cylinder(1.0, 1.0);
    let cases = [
        (tube.clone(), Shape::cuboid([1.2, 0.2, 1.2]), 1.2),
        (tube, Shape::ball(1.25), 1.75),
        (open_shell(), Shape::cuboid([0.6, 0.1, 0.4]), 1.1),
    ];
    for (shell, shape, height) in cases {
        let mut world = falling::<D3>();
        add(&mut world, Body::fixed(shell).material(Preset::Wood));
        let body = Body::dynamic(shape).material(Preset::Wood).damping(1.0).spin_damping(3.0);
        let id = add(&mut world, body.at([0.01, height + 0.2, 0.0]));
        run(&mut world, 4.0);
        assert_close(world[id].position().y, height, 0.01);
    }
}
