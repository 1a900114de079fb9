//! Fixed bodies that come, move and go while a world runs.

use prall::{Body, Dimension, Pose, Preset, Shape, Vector, World};

use crate::kit::*;

in_both_dimensions!(
    edits_of_walls_give_the_bits_of_a_world_that_begins_anew,
    one_new_wall_disturbs_few_bodies
);

/// A restored world builds its tree whole, and predicts every body.
fn edits_of_walls_give_the_bits_of_a_world_that_begins_anew<D: Dimension>() {
    for has_gravity in [false, true] {
        let (mut world, mut random) = (if has_gravity { falling::<D>() } else { World::new() }, Random(5));
        let per_side = [6, 3][D::AXES - 2];
        let side = 2.0 * per_side as f64;
        add(&mut world, enclosure(D::Vector::splat(side)));
        for centre in lattice::<D>(per_side, 2.0) {
            let body = ball(0.3, 0.0, 0.0).at(centre).velocity(random.vector::<D::Vector>(4.0));
            add(&mut world, if has_gravity { body.material(Preset::Wood) } else { body });
        }
        let mut tiles = Vec::new();
        for step in 0..240 {
            let mut place = random.vector::<D::Vector>(0.5 * side) + D::Vector::splat(0.5 * side);
            place[1] *= if has_gravity { 0.2 } else { 1.0 };
            match step % 6 {
                0 | 1 => {
                    tiles.push(add(&mut world, Body::fixed(Shape::cuboid(D::Vector::splat(0.2))).at(place)))
                }
                2 => world.teleport(tiles[step % tiles.len()], Pose::at(place)).unwrap(),
                3 => world.remove(tiles.swap_remove(step % tiles.len())).unwrap(),
                _ => {}
            }
            let mut fresh = World::<D>::restore(&world.snapshot()).unwrap();
            assert_eq!(world.step(DT).unwrap().events(), fresh.step(DT).unwrap().events(), "step {step}");
            assert_eq!(world.state_hash(), fresh.state_hash(), "step {step}");
        }
    }
}

fn one_new_wall_disturbs_few_bodies<D: Dimension>() {
    let (mut world, mut random) = (World::<D>::new(), Random(6));
    let per_side = [32, 10][D::AXES - 2];
    add(&mut world, enclosure(D::Vector::splat(2.0 * per_side as f64)));
    for centre in lattice::<D>(per_side, 2.0) {
        add(&mut world, ball(0.5, 0.0, 0.0).at(centre).velocity(random.vector::<D::Vector>(0.01)));
    }
    let first = world.step(DT).unwrap().pair_tests();
    run(&mut world, 0.2);
    add(&mut world, Body::fixed(Shape::ball(0.1)).at(D::Vector::splat(4.0)));
    let later = world.step(DT).unwrap().pair_tests();
    assert!(later < first / 10, "{later} of {first}");
}
