use std::f64::consts::PI;

use prall::{Dimension, Method, World};

use super::under;
use crate::kit::*;

in_both_dimensions!(
    a_contact_is_half_an_oscillation,
    the_rebound_matches_the_restitution,
    two_masses_keep_their_momentum,
    weight_presses_the_spring_in,
    the_limit_softens_the_spring_and_says_so,
    the_chosen_stiffness_holds_a_fast_ball,
);

fn sprung<D: Dimension>(world: World<D>, stiffness: Option<f64>) -> World<D> {
    let mut world = under(Method::Spring, world);
    world.set_stiffness(stiffness).unwrap();
    add(&mut world, floor());
    world
}

fn a_contact_is_half_an_oscillation<D: Dimension>() {
    let mut world = sprung(World::<D>::new(), Some(1000.0));
    let id = add(&mut world, ball(0.5, 0.0, 1.5).mass(1.0).velocity(xy::<D>(0.0, -2.0)));
    let duration = PI / 1000_f64.sqrt();
    assert_eq!(run(&mut world, 0.5 + duration / 2.0).impacts.len(), 1);
    assert_close(world[id].position()[1], 0.5 - 2.0 / 1000_f64.sqrt(), 1e-3);
    assert_eq!(run(&mut world, 0.5 - duration / 2.0).impacts.len(), 0);
    assert_close(world[id].position()[1], 0.5 + 2.0 * (0.5 - duration), 5e-3);
}

fn the_rebound_matches_the_restitution<D: Dimension>() {
    for stiffness in [None, Some(3e3), Some(1e5)] {
        for restitution in [0.1, 0.6, 1.0] {
            for body in [ball::<D>(0.5, 0.0, 0.53), cube(0.5, 0.0, 0.53)] {
                let mut world = sprung(World::new(), stiffness);
                let id =
                    add(&mut world, body.mass(2.0).restitution(restitution).velocity(xy::<D>(1.0, -3.0)));
                run(&mut world, 0.2);
                assert_near(world[id].velocity(), xy::<D>(1.0, 3.0 * restitution), 0.03 * restitution);
            }
        }
    }
}

fn two_masses_keep_their_momentum<D: Dimension>() {
    let mut world = sprung(World::<D>::new(), None);
    let a = add(&mut world, ball(0.5, 0.0, 5.0).mass(1.0).restitution(0.5).velocity(xy::<D>(4.0, 0.0)));
    let b = add(&mut world, ball(0.5, 1.5, 5.0).mass(7.0));
    run(&mut world, 0.5);
    assert_near(world.momentum(), xy::<D>(4.0, 0.0), 1e-12);
    assert_close(world[b].velocity()[0] - world[a].velocity()[0], 2.0, 0.02);
}

fn weight_presses_the_spring_in<D: Dimension>() {
    for body in [ball::<D>(0.5, 0.0, 0.5), cube(0.5, 0.0, 0.5)] {
        let mut world = sprung(falling(), Some(1000.0));
        let id = add(&mut world, body.mass(2.0).restitution(0.1));
        run(&mut world, 1.5);
        // A step ends between two kicks, at the top of the hop from one to the next.
        let substep = DT / f64::from(world.report().substeps());
        assert_close(world[id].position()[1], 0.5 - 2.0 * G / 1000.0 + G * substep * substep / 8.0, 1e-5);
    }
}

fn the_limit_softens_the_spring_and_says_so<D: Dimension>() {
    let mut world = sprung(World::<D>::new(), Some(1e15));
    let id = add(&mut world, ball(0.5, 0.0, 0.51).restitution(0.5).velocity(xy::<D>(0.0, -2.0)));
    let report = world.step(DT).unwrap();
    assert_eq!((report.substeps(), report.softened()), (1024, 1));
    assert_close(world[id].velocity()[1], 1.0, 0.01);
    assert!(world.set_stiffness(Some(0.0)).is_err() && world.stiffness() == Some(1e15));
}

fn the_chosen_stiffness_holds_a_fast_ball<D: Dimension>() {
    for (stiffness, is_held) in [(None, true), (Some(10.0), false)] {
        let mut world = sprung(World::<D>::new(), stiffness);
        let id = add(&mut world, ball(0.1, 0.0, 0.5).mass(1.0).velocity(xy::<D>(0.0, -100.0)));
        assert_eq!(world.step(DT).unwrap().too_fast() == 0, is_held);
        assert_eq!(world[id].position()[1] > 0.0, is_held);
    }
}
