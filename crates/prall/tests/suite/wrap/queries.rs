//! Questions that lead over the edges.

use prall::query::{Ray, Sweep};
use prall::{Body, Dimension, Explosion, Filter, Pose, Shape, Vector, World};

use super::*;
use crate::kit::*;

in_both_dimensions!(
    answers_are_those_of_a_tiled_world,
    a_ray_goes_on_for_many_laps,
    a_push_acts_on_the_nearest_image
);

fn answers_are_those_of_a_tiled_world<D: Dimension>() {
    let (mut wrapped, mut tiled, mut random) = (torus::<D>(), World::<D>::new(), Random(8));
    let middle = D::Vector::splat(0.5 * PERIOD);
    for number in 0..9 {
        let shape = if number % 2 == 0 { Shape::ball(1.2) } else { Shape::cuboid(D::Vector::splat(0.9)) };
        let body =
            if number % 3 == 0 { Body::fixed(shape) } else { Body::kinematic(shape) }.user_data(number);
        let at = middle + random.vector::<D::Vector>(0.5 * PERIOD);
        add(&mut wrapped, body.clone().at(at));
        for cell in lattice::<D>(7, PERIOD) {
            add(&mut tiled, body.clone().at(at + cell - middle * 7.0));
        }
    }
    let (all, probe, mut hits) = (Filter::new(), Shape::cuboid(D::Vector::splat(0.4)), 0);
    for _ in 0..200 {
        let (at, way) =
            (middle + random.vector::<D::Vector>(PERIOD), random.vector::<D::Vector>(2.0 * PERIOD));
        let [actual, expected] = [&wrapped, &tiled].map(|world| {
            let name = |id| world[id].user_data() as f64;
            let ray = world.ray(&Ray::new(at, way).until(1.0), &all).unwrap();
            let sweep = Sweep::new(&probe, Pose::at(at)).velocity(way);
            let [cast, ahead] =
                [world.cast(sweep, 1.0, &all), world.cast_ahead(sweep, 1.0, &all)].map(Result::unwrap);
            let (nearest, found) = world.nearest_point(at, f64::INFINITY, &all).unwrap().unwrap();
            let overlapping = world.overlapping(&probe, &Pose::at(at), &all).unwrap();
            [
                ray.map_or(-1.0, |(_, hit)| hit.time),
                cast.map_or(-1.0, |(_, hit)| hit.time),
                ahead.map_or(-1.0, |(_, hit)| hit.time),
                name(nearest) + found.distance,
                overlapping.into_iter().map(|id| name(id).exp2()).sum(),
            ]
        });
        (0..5).for_each(|answer| assert_close(actual[answer], expected[answer], 1e-6));
        hits += u32::from(actual[0] > 0.0);
    }
    assert!(hits > 50, "{hits}");
}

fn a_ray_goes_on_for_many_laps<D: Dimension>() {
    let (mut world, all) = (torus::<D>(), Filter::new());
    let target = add(&mut world, cube(0.5, 3.0, 5.0));
    // It rises by 0.001 in each lap, and at last comes up under the target.
    let (hit_body, hit) = world.ray(&Ray::new(xy::<D>(3.0, 4.0), xy::<D>(1.0, 1e-4)), &all).unwrap().unwrap();
    assert_eq!(hit_body, target);
    assert_close(hit.time, 5000.0, 1e-6);
    assert_near(hit.point, xy::<D>(3.0, 4.5), 1e-6);
    for until in [1e20, f64::INFINITY] {
        assert_eq!(world.ray(&Ray::new(xy::<D>(3.0, 1.0), xy::<D>(1.0, 0.0)).until(until), &all), Ok(None));
    }
    assert_eq!(world.ray(&Ray::new(xy::<D>(3.0, 0.0), xy::<D>(1.0, 1.0)), &all), Ok(None));
}

fn a_push_acts_on_the_nearest_image<D: Dimension>() {
    let mut world = torus::<D>();
    let id = add(&mut world, cube(0.5, 0.2, 5.0).mass(1.0));
    world.apply_impulse_at(id, xy::<D>(0.0, 1.0), xy::<D>(9.7, 5.0)).unwrap();
    assert_near(world[id].velocity_at_point(xy::<D>(9.7, 5.0)), xy::<D>(0.0, 2.5), 1e-9);
    world.explode(&Explosion::new(xy::<D>(9.0, 5.0), 3.0, 1.0), &Filter::new()).unwrap();
    assert!(world[id].velocity()[0] > 0.3);
}
