use glam::{DVec2, DVec3};

use super::random_pose;
use crate::math::random::Random;
use crate::math::{D2, D3, Dimension, Vector};
use crate::shape::{Core, Shape};

/// Checks that the hull is closed, convex and reaches as far as the points; returns its vertex and face counts.
fn check<D: Dimension>(points: &[D::Vector], random: &mut Random) -> (usize, usize) {
    let shape = Shape::<D>::hull(points.iter().copied());
    let core = shape.part(0).core;
    let slack = 1e-10 * points.iter().map(|point| point.length()).fold(0.0, f64::max);
    for _ in 0..20 {
        let direction: D::Vector = random.vector(1.0);
        let reach = points.iter().map(|point| point.dot(direction)).fold(f64::MIN, f64::max);
        assert!((core.support(direction).dot(direction) - reach).abs() <= slack, "{points:?}");
    }
    let polytope = match core {
        Core::Hull { polytope, .. } => polytope,
        Core::Point(_) => return (1, 0),
        Core::Segment(_) => return (2, 0),
        _ => return (3, 2),
    };
    let ring = |face: u32| {
        let range = &polytope.faces[face as usize].corners;
        &polytope.corners[range.start as usize..range.end as usize]
    };
    for (face, index) in polytope.faces.iter().zip(0..) {
        let height = |point: D::Vector| face.normal.dot(point) - face.offset;
        assert!((face.normal.length() - 1.0).abs() < 1e-14 && ring(index).len() >= D::AXES);
        assert!(points.iter().all(|&point| height(point) <= slack), "a point is outside: {points:?}");
        assert!(ring(index).iter().all(|&corner| height(polytope.vertices[corner as usize]) >= -slack));
    }
    if D::AXES == 3 {
        assert_eq!(polytope.vertices.len() + polytope.faces.len(), polytope.edges.len() + 2);
        let runs = |ring: &[u32], from, to| {
            (0..ring.len()).any(|i| ring[i] == from && ring[(i + 1) % ring.len()] == to)
        };
        for edge in &polytope.edges {
            let [from, to] = edge.vertices;
            assert!(runs(ring(edge.faces[0]), from, to) && runs(ring(edge.faces[1]), to, from));
        }
    }
    (polytope.vertices.len(), polytope.faces.len())
}

/// A shuffled lattice with repeats in the first `axes` axes, turned, scaled and moved.
fn lattice<D: Dimension>(random: &mut Random, axes: usize) -> Vec<D::Vector> {
    let mut pose = random_pose::<D>(random, 30.0);
    if random.below(4) == 0 {
        pose.rotation = Default::default();
    }
    let scale = [1e-20, 1.0, 1e20][random.below(3)];
    let place = |index: usize| {
        D::Vector::from_fn(|axis| if axis < axes { (index >> (2 * axis) & 3) as f64 } else { 0.0 })
    };
    let mut points: Vec<_> = (0..128).map(|index| pose.transform_point(place(index)) * scale).collect();
    (1..128).for_each(|index| points.swap(index, random.below(index + 1)));
    points
}

#[test]
fn lattices_keep_only_their_corners() {
    let random = &mut Random(1);
    for _ in 0..300 {
        for (axes, counts) in [(1, 0), (2, 0), (4, 2), (8, 6)].into_iter().enumerate() {
            assert_eq!(check::<D3>(&lattice::<D3>(random, axes), random), counts);
        }
        for (axes, counts) in [(1, 0), (2, 0), (4, 4)].into_iter().enumerate() {
            assert_eq!(check::<D2>(&lattice::<D2>(random, axes), random), counts);
        }
    }
}

#[test]
fn noise_of_any_size_leaves_a_valid_hull() {
    let random = &mut Random(2);
    for round in 0..900 {
        let noise = libm::exp10(random.between(-15.0, -5.0));
        let mut points = lattice::<D3>(random, 1 + round % 3);
        let size = points[0].length();
        points.iter_mut().for_each(|point| *point += random.vector::<DVec3>(noise * size));
        check::<D3>(&points, random);
        check::<D2>(&points.iter().map(|point| point.truncate()).collect::<Vec<DVec2>>(), random);
    }
}

#[test]
fn every_point_of_a_sphere_is_a_vertex() {
    let random = &mut Random(3);
    let points: Vec<_> = (0..1000).map(|_| random.vector::<DVec3>(1.0).normalize()).collect();
    assert_eq!(check::<D3>(&points, random), (1000, 1996));
}

#[test]
fn a_prism_has_whole_caps() {
    let random = &mut Random(4);
    let pose = random_pose::<D3>(random, 5.0);
    let rim = (0..100).map(|step| libm::sincos(f64::from(step) * std::f64::consts::TAU / 100.0));
    let points: Vec<_> =
        rim.flat_map(|(x, z)| [-1e-6, 1e-6].map(|y| pose.transform_point([x, y, z]))).collect();
    assert_eq!(check::<D3>(&points, random).0, 200);
    let shape = Shape::<D3>::hull(points);
    let Core::Hull { polytope, .. } = shape.part(0).core else { panic!("not a hull") };
    assert_eq!(polytope.faces.iter().filter(|face| face.corners.len() == 100).count(), 2);
    assert!((shape.thickness(0) / 1e-6 - 1.0).abs() < 1e-6);
}
