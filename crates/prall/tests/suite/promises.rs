//! The promises, on seeded random scenes.

use std::f64::consts::TAU;

use prall::glam::{DVec2, dvec2};
use prall::{Body, Dimension, Pose, Shape, Vector, World, World2};

use crate::kit::*;

in_both_dimensions!(
    the_queue_agrees_with_a_search_of_all_pairs,
    a_falling_gas_of_mixed_sizes_keeps_its_energy,
    any_shapes_stay_inside_and_keep_their_energy,
    with_losses_energy_never_rises,
    a_copy_gives_the_same_bits_events_and_handles,
    distant_bodies_change_the_grid_and_not_the_bits,
    a_lossy_cluster_keeps_its_momentum,
);

fn is_inside(point: DVec2, corners: &[DVec2]) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(a, b): &(&DVec2, &DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y)
    };
    sides.filter(crosses).count() % 2 == 1
}

#[test]
fn nothing_leaves_a_random_star_at_any_size_or_speed() {
    for seed in 0..60 {
        let mut random = Random(seed);
        let scale = libm::pow(10.0, random.between(-4.0, 4.0));
        let speed = scale * libm::pow(10.0, random.between(0.0, 4.5));
        let count = random.between(8.0, 40.0) as u32;
        let corner = |index: u32| {
            let (sin, cos) = libm::sincos(TAU * f64::from(index) / f64::from(count));
            dvec2(cos, sin) * scale * if index.is_multiple_of(2) { 1.5 } else { random.between(1.5, 12.0) }
        };
        let corners: Vec<_> = (0..count).map(corner).collect();
        let mut world = World2::new();
        world.set_gravity([0.0, -scale * (seed % 2 * 10) as f64]).unwrap();
        add(&mut world, Body::fixed(Shape::closed_contour(corners.clone())));
        for place in lattice::<prall::D2>(3, 0.5) {
            let body =
                Body::dynamic(Shape::ball(scale * random.between(0.002, 0.2))).at((place - 0.75) * scale);
            add(&mut world, body.velocity(random.vector::<DVec2>(speed)).mass(random.between(0.1, 10.0)));
        }
        let energy = world.energy();
        assert_eq!(run(&mut world, 0.5).stalls, 0, "seed {seed}");
        assert!(world.positions().skip(1).all(|position| is_inside(position, &corners)), "seed {seed}");
        assert_close(world.energy(), energy, 1e-11 * 90.0 * speed * speed);
    }
}

/// The plainest simulation there is: try all pairs, move all balls to the first impact, and repeat.
fn the_queue_agrees_with_a_search_of_all_pairs<D: Dimension>() {
    for seed in 0..6 {
        let mut random = Random(seed);
        let mut world = World::<D>::new();
        let mut balls: Vec<(D::Vector, D::Vector, f64)> = Vec::new();
        for place in lattice::<D>([0, 0, 14, 6][D::AXES], 1.0) {
            let radius = if balls.len() % 7 == 0 { 0.49 } else { random.between(0.02, 0.3) };
            balls.push((
                place,
                random.vector::<D::Vector>(3.0) - (place - D::Vector::splat(4.0)) * 0.5,
                radius,
            ));
        }
        balls.push((D::Vector::splat(-5.0), D::Vector::splat(9.0), 5.0));
        for &(position, velocity, radius) in &balls {
            add(&mut world, Body::dynamic(Shape::ball(radius)).at(position).velocity(velocity).mass(radius));
        }
        let impacts = run(&mut world, 0.6).impacts;
        assert!(impacts.len() > 150);

        let mut now = 0.0;
        for impact in &impacts[..150] {
            let delay = |a: usize, b: usize| {
                let (offset, velocity, reach) =
                    (balls[b].0 - balls[a].0, balls[b].1 - balls[a].1, balls[a].2 + balls[b].2);
                let (approach, gap) = (-offset.dot(velocity), offset.length_squared() - reach * reach);
                let root = approach * approach - velocity.length_squared() * gap;
                (approach > 0.0 && root > 0.0).then(|| (gap / (approach + root.sqrt()), a, b))
            };
            let pairs = (0..balls.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
            let (delay, a, b) =
                pairs.filter_map(|(a, b)| delay(a, b)).min_by(|x, y| x.0.total_cmp(&y.0)).unwrap();
            now += delay;
            assert_eq!((impact.a.index(), impact.b.index()), (a, b));
            assert_close(impact.time, now, 1e-8);
            balls.iter_mut().for_each(|ball| ball.0 += ball.1 * delay);
            let axis = (balls[b].0 - balls[a].0).try_normalize().unwrap();
            [balls[a].1, balls[b].1] =
                prall::response::collide([balls[a].2, balls[b].2], [balls[a].1, balls[b].1], axis, 1.0);
        }
    }
}

fn a_falling_gas_of_mixed_sizes_keeps_its_energy<D: Dimension>() {
    let (mut random, mut world) = (Random(1), falling::<D>());
    let per_side = [0, 0, 20, 7][D::AXES];
    let size = D::Vector::splat(per_side as f64);
    add(&mut world, enclosure(size));
    for place in lattice::<D>(per_side, 1.0) {
        add(
            &mut world,
            ball(random.between(0.05, 0.4), 0.0, 0.0).at(place).velocity(random.vector::<D::Vector>(20.0)),
        );
    }
    let energy = world.energy();
    assert_eq!(run(&mut world, 3.0).stalls, 0);
    assert_inside(&world, size);
    assert_close(world.energy() / energy, 1.0, 1e-12);
}

pub fn any_shape<D: Dimension>(random: &mut Random, kind: usize) -> Shape<D> {
    let plank = |random: &mut Random| Shape::cuboid(D::Vector::from_fn(|_| random.between(0.05, 0.6)));
    match kind % 6 {
        0 => Shape::ball(random.between(0.1, 0.8)),
        1 => Shape::capsule(0.15, 0.6),
        2 => Shape::hull((0..10).map(|_| random.vector::<D::Vector>(0.7))),
        3 => Shape::compound([-0.4, 0.3].map(|x| (Pose::at(xy::<D>(x, 0.0)), plank(random)))),
        4 if D::AXES == 3 => {
            Shape::from_geometry(prall::Geometry::Cylinder { radius: 0.4, half_length: 0.5 })
        }
        _ => plank(random),
    }
}

/// Bodies of every kind in a box of 12 on a side.
fn jumble<D: Dimension>(world: &mut World<D>, seed: u64, speed: f64, dress: impl Fn(Body<D>) -> Body<D>) {
    let mut random = Random(seed);
    add(world, enclosure(D::Vector::splat(12.0)));
    let per_side = 6 - D::AXES;
    for (kind, place) in lattice::<D>(per_side, 12.0 / per_side as f64).enumerate() {
        let body = Body::dynamic(any_shape(&mut random, kind)).at(place).spin(random.spin::<D>(0.4 * speed));
        add(world, dress(body.velocity(random.vector::<D::Vector>(speed))));
    }
}

fn any_shapes_stay_inside_and_keep_their_energy<D: Dimension>() {
    for (seed, speed, time) in [(1, 20.0, 8.0), (2, 2000.0, 0.1), (3, 1.0, 20.0)] {
        let mut world = World::<D>::new();
        jumble(&mut world, seed, speed, |body| body);
        let energy = world.energy();
        assert_eq!(run(&mut world, time).stalls, 0);
        assert_inside(&world, D::Vector::splat(12.0));
        assert_close(world.energy() / energy, 1.0, 1e-9);
    }
}

fn with_losses_energy_never_rises<D: Dimension>() {
    for (seed, restitution, friction) in [(1, 0.0, 0.5), (2, 0.5, 0.0), (3, 1.0, 1.0), (4, 0.3, 0.6)] {
        let mut world = falling::<D>();
        jumble(&mut world, seed, 8.0, |body| body.restitution(restitution).friction(friction));
        let start = world.energy();
        let mut least = start;
        for _ in 0..400 {
            assert_eq!(world.step(DT).unwrap().stalls(), 0);
            // Contacts give back what they took as they sank.
            assert!(
                world.energy() <= start.min(least + 1e-3 * start) * (1.0 + 1e-12),
                "seed {seed} at {}",
                world.time()
            );
            least = least.min(world.energy());
        }
        assert_inside(&world, D::Vector::splat(12.0));
    }
}

fn a_copy_gives_the_same_bits_events_and_handles<D: Dimension>() {
    let mut world = falling::<D>();
    jumble(&mut world, 5, 8.0, |body| body.restitution(0.3).friction(0.4));
    let mut reused = world.clone();
    run(&mut world, 2.0);
    let doomed = world.bodies().nth(3).unwrap().0;
    world.remove(doomed).unwrap();
    reused.clone_from(&world);
    let futures = [world.clone(), reused, world].map(|mut world| {
        let id = add(&mut world, ball(0.3, 0.0, 0.0).at(D::Vector::splat(11.0)));
        (id, run(&mut world, 2.0).impacts, state(&world))
    });
    assert!(futures[0] == futures[2] && futures[1] == futures[2]);
}

fn distant_bodies_change_the_grid_and_not_the_bits<D: Dimension>() {
    let end = |crowd: usize| {
        let mut world = falling::<D>();
        jumble(&mut world, 6, 8.0, |body| body.restitution(0.6).friction(0.3));
        let own = world.len();
        for place in lattice::<D>(crowd, 0.3) {
            add(&mut world, ball(0.01, 0.0, 0.0).at(place + D::Vector::splat(100.0)));
        }
        run(&mut world, 5.0);
        state(&world)[..own].to_vec()
    };
    assert!(end(0) == end(10));
}

fn a_lossy_cluster_keeps_its_momentum<D: Dimension>() {
    let (mut random, mut world) = (Random(6), World::<D>::new());
    let per_side = [0, 0, 16, 6][D::AXES];
    for place in lattice::<D>(per_side, 1.3) {
        let inward = (D::Vector::splat(0.65 * per_side as f64) - place) * 0.3;
        let velocity = random.vector::<D::Vector>(0.5) + D::Vector::splat(1.0) + inward;
        add(&mut world, ball(0.5, 0.0, 0.0).at(place).velocity(velocity).restitution(0.1).friction(0.3));
    }
    let momentum = world.momentum();
    run(&mut world, 6.0);
    assert_near(world.momentum(), momentum, 1e-9);
}
