use glam::{DVec2, DVec3};

use super::{Ray, RayHit, ray};
use crate::math::random::Random;
use crate::math::{D2, D3, Dimension, IntoVector, Pose, Vector};
use crate::query::convex::separation;
use crate::shape::tests::{bounded_shapes, random_pose, star};
use crate::shape::{Convex, Core, Shape};

fn shoot<D: Dimension>(
    shape: &Shape<D>,
    origin: impl IntoVector<D>,
    direction: impl IntoVector<D>,
) -> Option<RayHit<D>> {
    ray(&Ray::new(origin, direction), shape, &Pose::IDENTITY).unwrap()
}

/// The distance from the shape to a piece of the ray is an independent judge.
fn agrees_with_distances<D: Dimension>() {
    let random = &mut Random(1);
    let mut hits = 0;
    for _ in 0..10 {
        let mut shapes = bounded_shapes::<D>(random);
        shapes.push(Shape::plane(random.vector::<D::Vector>(1.0)));
        for shape in &shapes {
            let pose = random_pose::<D>(random, 0.5);
            let distance = |core: Core<D>| {
                let gaps =
                    shape.parts().map(|part| separation(&part.placed(&pose), &Convex { core, radius: 0.0 }));
                gaps.map(|gap| gap.distance).fold(f64::INFINITY, f64::min)
            };
            for _ in 0..40 {
                let origin: D::Vector = random.vector(2.5);
                let probe = Ray::new(origin, random.vector::<D::Vector>(0.7) - origin).until(1.5);
                let Some(hit) = ray(&probe, shape, &pose).unwrap() else {
                    assert!(distance(Core::Segment([origin, probe.at(1.5)])) > 0.0, "{probe:?} {shape:?}");
                    continue;
                };
                hits += 1;
                assert!(hit.normal.dot(probe.direction) < 0.0 && (hit.normal.length() - 1.0).abs() < 1e-12);
                if hit.time == 0.0 {
                    assert!(distance(Core::Point(origin)) < 0.0);
                    continue;
                }
                assert!(distance(Core::Point(hit.point)).abs() < 1e-9, "{probe:?} {shape:?}");
                assert!(distance(Core::Segment([origin, probe.at(hit.time - 1e-4)])) > 0.0);
                let lifted = distance(Core::Point(hit.point + hit.normal * 1e-5));
                assert!((lifted - 1e-5).abs() < 1e-9 || shape.part_count() > 1, "{probe:?} {shape:?}");
            }
        }
    }
    assert!(hits > 1500, "{hits}");
}

#[test]
fn hits_and_misses_agree_with_distances() {
    agrees_with_distances::<D2>();
    agrees_with_distances::<D3>();
}

#[test]
fn no_ray_leaks_through_an_edge_or_vertex_of_a_mesh() {
    let random = &mut Random(2);
    for scale in [1e-20, 1.0, 1e20] {
        let centre: DVec3 = random.vector(100.0 * scale);
        let points = (0..200).map(|_| centre + random.vector::<DVec3>(1.0).normalize() * scale);
        let faces = Shape::<D3>::hull(points).triangles(0.0);
        let mesh =
            Shape::mesh(faces.concat(), (0..faces.len() as u32).map(|face| [0, 1, 2].map(|i| 3 * face + i)));
        for [a, b, _] in &faces {
            for share in [0.0, 0.5, random.between(0.0, 1.0), 1e-15] {
                let origin = centre + random.vector::<DVec3>(0.4 * scale);
                let hit = shoot(&mesh, origin, a.lerp(*b, share) - origin).expect("leaked");
                assert!((hit.time - 1.0).abs() < 1e-11);
            }
        }
    }
}

#[test]
fn no_ray_leaks_through_a_corner_of_an_outline_or_a_seam_of_a_polygon() {
    let random = &mut Random(3);
    for _ in 0..100 {
        let pose = random_pose::<D2>(random, 50.0);
        let ring: Vec<DVec2> =
            star(random, 20).into_iter().map(|point| pose.transform_point(point)).collect();
        let (contour, polygon) = (Shape::closed_contour(ring.clone()), Shape::polygon(ring.clone()));
        for corner in ring {
            let outward = corner - pose.position;
            assert!((shoot(&contour, pose.position, outward).expect("leaked").time - 1.0).abs() < 1e-10);
            assert!((shoot(&polygon, corner + outward, -outward).expect("leaked").time - 1.0).abs() < 1e-10);
        }
    }
}

#[test]
fn a_seam_between_tiles_is_closed_and_has_the_normal_of_the_floor() {
    let random = &mut Random(4);
    for round in 0..300 {
        let pose = if round == 0 { Pose::IDENTITY } else { random_pose::<D3>(random, 10.0) };
        let tile = |x: f64| (pose * Pose::at([x, -0.1, 0.0]), Shape::cuboid([0.1; 3]));
        let floor = Shape::compound([tile(0.1), tile(-0.1)]);
        for from in [DVec3::Y, DVec3::new(1.0, 1.0, 0.0), DVec3::new(-1.0, 1.0, 0.3)] {
            let hit =
                shoot(&floor, pose.transform_point(from), pose.transform_vector(-from)).expect("leaked");
            assert!((hit.time - 1.0).abs() < 1e-12);
            assert!(hit.normal.distance(pose.transform_vector(DVec3::Y)) < 1e-12, "{round} {from} {hit:?}");
        }
    }
}

#[test]
fn starting_on_or_in_a_solid() {
    let solids =
        [Shape::ball(1.0), Shape::cuboid([1.0; 3]), Shape::capsule(1.0, 1.0), Shape::cylinder(1.0, 1.0)];
    let answer = |hit: Option<RayHit<D3>>| hit.map(|hit| (hit.time, hit.normal));
    for solid in &solids {
        assert_eq!(answer(shoot(solid, DVec3::X, [1.0, 0.5, 0.0])), None);
        assert_eq!(answer(shoot(solid, DVec3::X, -DVec3::X)), Some((0.0, DVec3::X)));
        assert_eq!(answer(shoot(solid, DVec3::ZERO, 2.0 * DVec3::Y)), Some((0.0, -DVec3::Y)));
        assert_eq!(answer(shoot(solid, 1e12 * DVec3::X, -DVec3::X)), Some((1e12 - 1.0, DVec3::X)));
    }
}

#[test]
fn rays_along_thin_things_hit_their_near_end() {
    let segment = Shape::contour([[3.0, 3.0], [1.0, 1.0]]);
    assert_eq!(shoot(&segment, [0.0, 0.0], [0.5, 0.5]).unwrap().time, 2.0);
    assert_eq!(shoot(&segment, [4.0, 4.0], [0.5, 0.5]), None);
    let triangle = Shape::<D3>::hull([[1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [3.0, 0.0, 0.0]]);
    assert_eq!(shoot(&triangle, DVec3::ZERO, DVec3::X).unwrap().time, 1.0);
    assert_eq!(shoot(&triangle, 2.0 * DVec3::Z, DVec3::X), None);
}

#[test]
fn the_end_counts_and_bad_rays_are_refused() {
    let floor = Shape::<D2>::heightfield([0.0; 4], 1.0);
    let cast = |probe: Ray<D2>| ray(&probe, &floor, &Pose::IDENTITY).map(|hit| hit.map(|hit| hit.part));
    let down = Ray::new([2.5, 2.0], [0.0, -1.0]);
    assert_eq!((cast(down.until(2.0)), cast(down.until(1.99))), (Ok(Some(2)), Ok(None)));
    for bad in [
        down.until(f64::NAN),
        down.until(-1.0),
        Ray::new([0.0; 2], [0.0; 2]),
        Ray::new([f64::NAN; 2], [1.0; 2]),
    ] {
        assert!(cast(bad).is_err());
    }
}
