//! Queries on a world, against asking every body.

use prall::glam::DVec2;
use prall::query::{self, Ray, Sweep};
use prall::{Aabb, Body, BodyId, D2, D3, Dimension, Filter, Motion, Pose, Shape, Vector, World, World2};

use crate::kit::Random;

fn body<D: Dimension>(random: &mut Random) -> Body<D> {
    let size = random.between(0.2, 1.0);
    let shapes = [Shape::ball(size), Shape::cuboid(D::Vector::splat(size)), Shape::capsule(0.2, size)];
    let motion = [Motion::Fixed, Motion::Kinematic, Motion::Dynamic][random.between(0.0, 3.0) as usize];
    let body = Body::new(motion, shapes[random.between(0.0, 3.0) as usize].clone())
        .at(random.vector::<D::Vector>(6.0));
    let body = body.sensor(random.between(0.0, 1.0) < 0.1);
    if motion == Motion::Fixed { body } else { body.velocity(random.vector::<D::Vector>(5.0)) }
}

/// What `ask` finds for each body but the sensors, least first.
fn every<D: Dimension>(
    world: &World<D>,
    ask: impl Fn(Sweep<D>, &Shape<D>, &Pose<D>) -> Option<f64>,
) -> Vec<BodyId> {
    let solid = world.bodies().filter(|(_, body)| !body.is_sensor());
    let mut found: Vec<_> = solid
        .filter_map(|(id, body)| {
            let sweep = Sweep::new(body.shape(), body.pose()).velocity(body.velocity()).spin(body.spin());
            Some((ask(sweep, body.shape(), &body.pose())?, id))
        })
        .collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|(_, id)| id).collect()
}

fn bodies<T>(hits: impl IntoIterator<Item = (BodyId, T)>) -> Vec<BodyId> {
    hits.into_iter().map(|(id, _)| id).collect()
}

fn check<D: Dimension>(world: &World<D>, random: &mut Random) {
    let (all, at, velocity) =
        (Filter::new(), random.vector::<D::Vector>(6.0), random.vector::<D::Vector>(6.0));
    let first = |found: &[BodyId]| found[..found.len().min(1)].to_vec();

    let ray = Ray::new(at, velocity).until(2.0);
    let expected = every(world, |_, shape, pose| query::ray(&ray, shape, pose).unwrap().map(|hit| hit.time));
    assert_eq!(bodies(world.ray_all(&ray, &all).unwrap()), expected);
    assert_eq!(bodies(world.ray(&ray, &all).unwrap()), first(&expected));
    assert_eq!(world.ray_any(&ray, &all).unwrap(), !expected.is_empty());

    let (own, place) = (Shape::cuboid(D::Vector::splat(0.6)), Pose::at(at));
    let sweep = Sweep::new(&own, place).velocity(velocity);
    let cast = |other: Sweep<D>| query::cast(sweep, other, 1.0).unwrap().map(|hit| hit.time);
    let expected = every(world, |_, shape, pose| cast(Sweep::new(shape, *pose)));
    assert_eq!(bodies(world.cast_all(sweep, 1.0, &all).unwrap()), expected);
    assert_eq!(bodies(world.cast(sweep, 1.0, &all).unwrap()), first(&expected));
    assert_eq!(world.cast_any(sweep, 1.0, &all).unwrap(), !expected.is_empty());
    assert_eq!(
        bodies(world.cast_ahead(sweep, 1.0, &all).unwrap()),
        first(&every(world, |other, _, _| cast(other)))
    );

    let expected =
        every(world, |_, shape, pose| Some(query::distance(&own, &place, shape, pose).unwrap().distance));
    assert_eq!(bodies(world.nearest(&own, &place, f64::INFINITY, &all).unwrap()), first(&expected));
    let near = |shape: &Shape<D>, pose: &Pose<D>| query::nearest_point(shape, pose, at).unwrap().distance;
    let expected = every(world, |_, shape, pose| Some(near(shape, pose)).filter(|&distance| distance <= 1.0));
    assert_eq!(bodies(world.nearest_point(at, 1.0, &all).unwrap()), first(&expected));

    let expected =
        every(world, |_, shape, pose| query::overlap(&own, &place, shape, pose).unwrap().then_some(0.0));
    assert_eq!(world.overlapping(&own, &place, &all).unwrap(), expected);
    assert_eq!(world.in_region(&Aabb::from_centre(at, D::Vector::splat(0.6)), &all).unwrap(), expected);
    assert_eq!(world.overlaps_any(&own, &place, &all).unwrap(), !expected.is_empty());
    let expected = every(world, |_, shape, pose| query::contains(shape, pose, at).unwrap().then_some(0.0));
    assert_eq!(world.containing(at, &all).unwrap(), expected);
}

fn follows_edits<D: Dimension>() {
    let (mut world, mut random) = (World::<D>::new(), Random(7));
    // They hit nothing, so that a step through this jumble is cheap.
    let mut ids: Vec<_> = (0..30).map(|_| world.add(body(&mut random).hits(0)).unwrap()).collect();
    for round in 0..60 {
        for _ in 0..if round % 20 == 19 { 60 } else { 1 } {
            let [moved, replaced] = [0; 2].map(|_| random.between(0.0, 30.0) as usize);
            world.teleport(ids[moved], Pose::at(random.vector::<D::Vector>(6.0))).unwrap();
            world.remove(ids[replaced]).unwrap();
            ids[replaced] = world.add(body(&mut random).hits(0)).unwrap();
        }
        if round % 8 == 7 {
            world.step(0.05).unwrap();
            world = world.clone();
        }
        check(&world, &mut random);
    }
}

#[test]
fn answers_are_right_after_every_edit_and_step() {
    follows_edits::<D2>();
    follows_edits::<D3>();
}

#[test]
fn filters_choose_the_bodies() {
    let mut world = World2::new();
    let ball = |x: f64| Body::kinematic(Shape::ball(0.6)).at([x, 0.0]);
    let ids = [ball(1.0).hits(!2), ball(2.0).layers(2), ball(3.0).sensor(true), ball(4.0).user_data(9)];
    let ids = ids.map(|body| world.add(body).unwrap());
    let seen = |filter: Filter<D2>| {
        let hits = world.ray_all(&Ray::new([0.0, 0.0], [1.0, 0.0]), &filter).unwrap();
        hits.iter().map(|(id, _)| id.index()).collect::<Vec<_>>()
    };
    assert_eq!(seen(Filter::new()), [0, 1, 3]);
    assert_eq!(seen(Filter::new().sensors(true).except(ids[0]).except(ids[3])), [1, 2]);
    assert_eq!(seen(Filter::new().layers(2)), [1]);
    assert_eq!(seen(Filter::new().like(ids[0])), [3]);
    assert_eq!(seen(Filter::new().only(|_, body| body.user_data() == 9)), [3]);
    assert_eq!(
        world.overlapping_pairs(&Filter::new().sensors(true)).unwrap(),
        [[ids[1], ids[2]], [ids[2], ids[3]]]
    );
}

#[test]
fn a_ray_into_the_seam_of_two_bodies_meets_their_face() {
    for order in [[-0.5, 0.5], [0.5, -0.5]] {
        let mut world = World2::new();
        order
            .iter()
            .for_each(|&x| _ = world.add(Body::fixed(Shape::cuboid([0.5, 0.5])).at([x, -0.5])).unwrap());
        let (_, hit) = world.ray(&Ray::new([-4.0, 1.0], [4.0, -1.0]), &Filter::new()).unwrap().unwrap();
        assert_eq!((hit.time, hit.normal.y), (1.0, 1.0));
    }
}

#[test]
fn batches_and_pairs_are_the_same_on_any_number_of_threads() {
    let (mut world, mut random, all) = (World::<D2>::new(), Random(3), Filter::new());
    (0..250).for_each(|_| _ = world.add(body(&mut random)).unwrap());
    let mut rays: Vec<_> =
        (0..300).map(|_| Ray::new(random.vector::<DVec2>(9.0), random.vector::<DVec2>(1.0))).collect();
    let hits: Vec<_> = rays.iter().map(|ray| world.ray(ray, &all).unwrap()).collect();
    let mut pairs = Vec::new();
    for (id, body) in world.bodies().filter(|(_, body)| !body.is_sensor()) {
        let others = world.overlapping(body.shape(), &body.pose(), &all).unwrap().into_iter();
        let counts =
            |other: &BodyId| id < *other && [body.motion(), world[*other].motion()] != [Motion::Fixed; 2];
        pairs.extend(others.filter(counts).map(|other| [id, other]));
    }
    for threads in [0, 1, 3] {
        world.set_threads(threads);
        assert_eq!(world.rays(&rays, &all).unwrap(), hits);
        assert_eq!(world.overlapping_pairs(&all).unwrap(), pairs);
    }
    (rays[100].until, rays[299].origin.x) = (-1.0, f64::NAN);
    assert!(world.rays(&rays, &all).unwrap_err().to_string().starts_with("`until`"));
}
