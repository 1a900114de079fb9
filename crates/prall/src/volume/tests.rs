use glam::DVec3;

use super::{BoundingSphere, Obb};
use crate::math::random::Random;
use crate::math::{Aabb, D2, D3, Dimension, Pose, Vector};
use crate::query::convex::separation;
use crate::shape::tests::{bounded_shapes, random_pose};
use crate::shape::{Convex, Core, Shape, corners};

fn convex<D: Dimension>(obb: &Obb<D>) -> Convex<'static, D> {
    Convex { core: Core::Box { pose: obb.pose(), half_extents: obb.half_extents() }, radius: 0.0 }
}

fn boxes_agree_with_distances<D: Dimension>() {
    let random = &mut Random(1);
    let mut overlapping = 0;
    for round in 0..5000 {
        let [a, mut b] =
            [(); 2].map(|()| Obb::<D>::new(random_pose(random, 1.0), random.vector::<D::Vector>(1.0)));
        if round % 4 == 0 {
            b = Obb::new(Pose { rotation: a.pose().rotation, ..b.pose() }, b.half_extents());
        }
        let distance = separation(&convex(&a), &convex(&b)).distance;
        assert_eq!((a.overlaps(&b), b.overlaps(&a)), (distance < 0.0, distance < 0.0));
        overlapping += usize::from(distance < 0.0);
    }
    assert!((1000..4000).contains(&overlapping));
}

#[test]
fn oriented_boxes_agree_with_distances() {
    boxes_agree_with_distances::<D2>();
    boxes_agree_with_distances::<D3>();
}

#[test]
fn touching_counts() {
    let cube = |at: [f64; 3]| Aabb::<D3>::from_centre(at, [1.0; 3]);
    for (at, touches) in [([2.0; 3], true), ([2.0, 0.0, 0.0], true), ([2.0 + 1e-12, 0.0, 0.0], false)] {
        assert_eq!(cube([0.0; 3]).overlaps(&cube(at)), touches);
        assert_eq!(Obb::from(cube([0.0; 3])).overlaps(&cube(at).into()), touches);
    }
    let sphere = BoundingSphere::<D2>::new([0.0; 2], 2.0);
    assert!(sphere.overlaps(&BoundingSphere::new([3.0, 4.0], 3.0)));
    assert!(!sphere.overlaps(&BoundingSphere::new([3.0, 4.0], 2.999)));
}

fn volumes_follow_their_shape<D: Dimension>() {
    let random = &mut Random(2);
    for shape in (0..5).flat_map(|_| bounded_shapes::<D>(random)).collect::<Vec<_>>() {
        let (pose, scale) = (random_pose::<D>(random, 5.0), random.vector::<D::Vector>(2.0));
        let sphere = BoundingSphere::from_shape(&shape).unwrap().scaled(scale).placed(&pose);
        let obb = Obb::from_shape(&shape).unwrap().scaled(scale).placed(&pose);
        let padded = Obb::new(obb.pose(), obb.half_extents() + D::Vector::splat(1e-12));
        let tight = Aabb::from_shape(&shape, &pose).unwrap();
        let points: Vec<_> = shape.parts().flat_map(|part| corners(&part, 24)).collect();
        for &point in &points {
            let moved = pose.transform_point(point * scale);
            assert!((moved - sphere.centre).length() <= sphere.radius + 1e-12, "{shape:?}");
            assert!(padded.contains(moved) && padded.bounds().contains(moved), "{shape:?}");
            assert!(tight.grown(1e-12).contains(pose.transform_point(point)));
            assert!(shape.bounds(&pose).grown(1e-12).contains(pose.transform_point(point)));
        }
        let least = BoundingSphere::<D>::from_points(points.iter().copied()).unwrap().radius;
        assert!(BoundingSphere::from_shape(&shape).unwrap().radius <= 1.02 * least);
        let sampled =
            Aabb::<D>::from_points(points.iter().map(|&point| pose.transform_point(point))).unwrap();
        assert!((tight.half_extents() - sampled.half_extents()).max_element() < 0.02);
    }
}

#[test]
fn fitted_volumes_follow_their_shape() {
    volumes_follow_their_shape::<D2>();
    volumes_follow_their_shape::<D3>();
}

fn fits_are_least<D: Dimension>() {
    let random = &mut Random(3);
    let volume = |half: D::Vector| (0..D::AXES).map(|axis| half[axis]).product::<f64>();
    for count in 1..100 {
        let points: Vec<D::Vector> = (0..count).map(|_| random.vector(1.0)).collect();
        let sphere = BoundingSphere::<D>::from_points(points.iter().copied()).unwrap();
        assert!(points.iter().all(|&point| sphere.contains(point)));
        for _ in 0..100 {
            let centre = sphere.centre + random.vector(1e-4);
            assert!(points.iter().any(|&point| (point - centre).length() >= sphere.radius));
        }

        let half = D::Vector::from_fn(|_| random.between(1.0, 5.0));
        let known = Obb::<D>::new(random_pose(random, 9.0), half);
        let inside = points.iter().map(|&point| known.pose().transform_point(point * half));
        let fitted = Obb::<D>::from_points(inside.chain(corners(&convex(&known), 0))).unwrap();
        assert!((volume(fitted.half_extents()) / volume(half) - 1.0).abs() < 1e-9);
    }
}

#[test]
fn fits_to_points_are_the_least() {
    fits_are_least::<D2>();
    fits_are_least::<D3>();
}

#[test]
fn what_has_no_bounds_gets_no_volume() {
    for points in [vec![], vec![DVec3::ZERO, DVec3::NAN]] {
        assert_eq!(Aabb::<D3>::from_points(points.clone()), None);
        assert_eq!(BoundingSphere::<D3>::from_points(points.clone()), None);
        assert_eq!(Obb::<D3>::from_points(points), None);
    }
    let plane = Shape::<D3>::plane(DVec3::Y);
    assert!(Obb::from_shape(&plane).is_err() && BoundingSphere::from_shape(&plane).is_err());
}
