use std::f64::consts::PI;

use prall::query::{self, Ray};
use prall::{Body, Dimension, Pose, Shape, Vector, World};

use super::*;

in_both_dimensions!(
    rays_and_points_find_the_gradient,
    distances_are_the_widest_gap,
    the_mass_is_exact,
    ellipsoids_bounce_without_loss,
    an_egg_settles_on_its_flat_side,
);

fn radii<D: Dimension>() -> D::Vector {
    D::Vector::from_fn(|axis| [2.0, 1.0, 1.5][axis])
}

fn rays_and_points_find_the_gradient<D: Dimension>() {
    let (radii, mut random) = (radii::<D>(), Random(1));
    let shape = Shape::<D>::ellipsoid(radii);
    for _ in 0..200 {
        let from = random.vector::<D::Vector>(1.0).try_normalize().unwrap() * 5.0;
        let hit = query::ray(&Ray::new(from, -from), &shape, &Pose::IDENTITY).unwrap().unwrap();
        let gradient = (hit.point / radii / radii).try_normalize().unwrap();
        assert_close((hit.point / radii).length(), 1.0, 1e-14);
        assert_near(hit.normal, gradient, 1e-14);
        // Down to the least radius of curvature, the point stays the nearest.
        for height in [3.0, 1e-9, -0.4] {
            let nearest =
                query::nearest_point(&shape, &Pose::IDENTITY, hit.point + gradient * height).unwrap();
            assert_close(nearest.distance, height, 1e-13);
            assert_near(nearest.normal, gradient, 1e-12);
        }
    }
    for (x, depth) in [(0.0, 1.0), (0.6, 0.88_f64.sqrt()), (1.8, 0.2)] {
        assert_close(
            query::nearest_point(&shape, &Pose::IDENTITY, xy::<D>(x, 0.0)).unwrap().distance,
            -depth,
            1e-12,
        );
    }
}

/// Moved along the normal to a clear gap, the two must have exactly that gap, and their points be on them.
fn distances_are_the_widest_gap<D: Dimension>() {
    let (shape, mut random) = (Shape::<D>::ellipsoid(radii::<D>()), Random(2));
    for other in solids::<D>(1.0) {
        for _ in 0..40 {
            let pose = random_pose::<D>(&mut random, 3.0);
            let found = query::distance(&shape, &Pose::IDENTITY, &other, &pose).unwrap();
            assert_eq!(
                query::overlap(&shape, &Pose::IDENTITY, &other, &pose).unwrap(),
                found.distance <= 0.0
            );
            let apart = Pose { position: pose.position + found.normal * (0.1 - found.distance), ..pose };
            let tolerance = if found.distance > -0.1 { 1e-8 } else { 1e-2 };
            assert_close(
                query::distance(&shape, &Pose::IDENTITY, &other, &apart).unwrap().distance,
                0.1,
                tolerance,
            );
            assert_close((found.point_a / radii::<D>()).length(), 1.0, 1e-9);
        }
    }
}

fn the_mass_is_exact<D: Dimension>() {
    let mut world = World::<D>::new();
    let id = add(&mut world, Body::dynamic(Shape::ellipsoid(radii::<D>())).spin(about_z::<D>(1.0)));
    let (mass, moment) = [(2.0 * PI, 5.0 / 4.0), (4.0 * PI, 1.0)][D::AXES - 2];
    assert_close(world[id].mass(), mass, 1e-13);
    assert_close(world.energy(), 0.5 * mass * moment, 1e-13);
}

fn ellipsoids_bounce_without_loss<D: Dimension>() {
    let (mut world, mut random, size) = (World::<D>::new(), Random(3), D::Vector::splat(10.0));
    add(&mut world, enclosure(size));
    let shapes = solids::<D>(1.2);
    for (place, at) in lattice::<D>(2, 5.0).enumerate() {
        let shape = if place % 2 == 0 {
            Shape::ellipsoid(radii::<D>())
        } else {
            shapes[place % shapes.len()].clone()
        };
        add(&mut world, Body::dynamic(shape).at(at).velocity(random.vector::<D::Vector>(30.0)));
    }
    let (energy, mut restored) = (world.energy(), World::<D>::restore(&world.snapshot()).unwrap());
    let totals = run(&mut world, 1.0);
    run(&mut restored, 1.0);
    assert!(totals.impacts.len() > 20 && totals.stalls == 0);
    assert_close(world.energy() / energy, 1.0, 1e-11);
    assert_inside(&world, size);
    assert_eq!(restored.state_hash(), world.state_hash());
}

fn an_egg_settles_on_its_flat_side<D: Dimension>() {
    let mut world = falling::<D>();
    add(&mut world, floor().friction(0.5));
    let egg = Body::dynamic(Shape::ellipsoid(radii::<D>())).at(xy::<D>(0.0, 3.0)).spin(about_z::<D>(1.0));
    let id = add(&mut world, egg.restitution(0.2).friction(0.5).spin_damping(2.0));
    assert_eq!(run(&mut world, 15.0).stalls, 0);
    assert_close(world[id].position()[1], 1.0, 0.005);
}
