use glam::{DMat3, DVec3};

use super::{convex_solids, random_pose};
use crate::math::random::Random;
use crate::math::{D2, D3, Dimension, Inertia, Pose, Vector};
use crate::query::convex::separation;
use crate::shape::{Convex, Shape};

fn depth<D: Dimension>(part: &Convex<D>, point: D::Vector) -> f64 {
    -separation(part, &Convex::ball(point, 0.0)).distance
}

fn agrees_with_sampling<D: Dimension>() {
    let random = &mut Random(1);
    let solids = convex_solids::<D>(random);
    let compound = Shape::compound(solids.iter().map(|shape| (random_pose(random, 0.5), shape.clone())));
    for shape in solids.iter().chain([&compound]) {
        let bounds = shape.bounds(&Pose::IDENTITY);
        let cells: usize = if D::AXES == 2 { 150 } else { 32 };
        let cell = (bounds.max - bounds.min) / cells as f64;
        let mut inside = Vec::new();
        for index in 0..cells.pow(D::AXES as u32) {
            let place = |axis| (index / cells.pow(axis as u32) % cells) as f64 + random.between(0.0, 1.0);
            let point = bounds.min + cell * D::Vector::from_fn(place);
            let near = (0..shape.part_count()).filter(|&part| shape.part_bounds(part).contains(point));
            inside.extend(near.filter(|&part| depth(&shape.part(part), point) > 0.0).map(|_| point));
        }
        let count = inside.len() as f64;
        let volume = count * (0..D::AXES).map(|axis| cell[axis]).product::<f64>();
        let centre = inside.iter().fold(D::Vector::ZERO, |sum, &point| sum + point) / count;
        let inertia =
            inside.iter().fold(D::Inertia::NONE, |sum, &point| sum + D::Inertia::of_point(point - centre));
        let (sampled, exact) = ((inertia * (1.0 / count)).to_tensor(), shape.unit_inertia().to_tensor());
        assert!((shape.volume() / volume - 1.0).abs() < 0.01, "{shape:?}");
        assert!((shape.centre_of_mass() - centre).length() < 0.01, "{shape:?}");
        assert!(sampled.abs_diff_eq(exact, 0.01 * exact.z_axis.z), "{shape:?}");
        assert!((exact * shape.unit_inertia_inverse().to_tensor()).abs_diff_eq(DMat3::IDENTITY, 1e-12));
        assert!(inside.iter().all(|&point| (point - shape.centre_of_mass()).length() <= shape.reach()));
        assert!(inside.iter().all(|&point| point.length() <= shape.reach_from_origin()));
    }
    for shape in &solids {
        assert!((depth(&shape.part(0), shape.centre_of_mass()) - shape.thickness(0)).abs() < 1e-9);
    }
}

#[test]
fn mass_agrees_with_sampling() {
    agrees_with_sampling::<D2>();
    agrees_with_sampling::<D3>();
}

#[test]
fn a_distant_hull_of_a_box_has_its_mass() {
    let pose = random_pose::<D3>(&mut Random(2), 1e6);
    let cuboid = Shape::compound([(pose, Shape::cuboid([1.0, 2.0, 3.0]))]);
    let hull = Shape::<D3>::hull(cuboid.triangles(0.0).concat());
    assert!((hull.volume() - 48.0).abs() < 1e-7 && hull.centre_of_mass().distance(pose.position) < 1e-8);
    assert!(hull.unit_inertia().abs_diff_eq(cuboid.unit_inertia(), 1e-8));
}

#[test]
fn balls_and_cubes_have_exactly_uniform_inertia() {
    for shape in [
        Shape::<D3>::ball(0.37),
        Shape::cuboid([0.37; 3]),
        Shape::cuboid([1e30; 3]),
        Shape::cuboid([1e-30; 3]),
    ] {
        for tensor in [shape.unit_inertia(), shape.unit_inertia_inverse()] {
            assert!(tensor.x_axis.x.is_normal());
            assert_eq!(tensor, DMat3::from_diagonal(DVec3::splat(tensor.x_axis.x)));
        }
    }
}

fn scales_like_its_points<D: Dimension>() {
    let random = &mut Random(3);
    for round in 0..12 {
        let size = random.between(0.3, 3.0);
        let is_uniform = round % 2 == 0;
        let scale = D::Vector::from_fn(|_| {
            (if is_uniform { size } else { random.between(0.3, 3.0) }).copysign(random.between(-1.0, 1.0))
        });
        for solid in convex_solids::<D>(random) {
            let shape =
                if round % 3 == 0 { solid } else { Shape::compound([(random_pose(random, 2.0), solid)]) };
            let scaled = shape.scaled(scale);
            let is_round = shape.part(0).radius > 0.0
                || matches!(shape.part(0).core, crate::shape::Core::Cylinder { .. });
            let share = if is_round && !is_uniform { [4e-4, 0.01][D::AXES - 2] } else { 1e-12 };
            let reach = |part: Convex<D>, along: D::Vector| {
                part.core.support(along).dot(along) + part.radius * along.length()
            };
            for _ in 0..50 {
                let along: D::Vector = random.vector(1.0);
                let shortfall = reach(shape.part(0), along * scale) - reach(scaled.part(0), along);
                assert!((-1e-12..=share * (along * scale).length()).contains(&shortfall), "{scaled:?}");
            }
            let factor: f64 = (0..D::AXES).map(|axis| scale[axis].abs()).product();
            assert!((scaled.volume() / (shape.volume() * factor) - 1.0).abs() < 2.0 * share);
        }
    }
}

#[test]
fn scaling_stretches_and_mirrors_every_solid() {
    scales_like_its_points::<D2>();
    scales_like_its_points::<D3>();
}

#[test]
fn drawn_triangles_enclose_the_volume() {
    let random = &mut Random(4);
    for shape in super::bounded_shapes::<D3>(random).iter().filter(|shape| shape.is_solid()) {
        let volume: f64 = shape.triangles(0.0).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        assert!((0.93..1.0 + 1e-12).contains(&(volume / shape.volume())), "{shape:?}");
    }
    for shape in super::bounded_shapes::<D2>(random).iter().filter(|shape| shape.is_solid()) {
        let filled: f64 = shape.triangles(0.0).iter().map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum();
        let outlined: f64 = shape.outline(0.0).iter().map(|[a, b]| a.perp_dot(*b) / 2.0).sum();
        assert!((0.99..1.0 + 1e-12).contains(&(filled / shape.volume())), "{shape:?}");
        assert!((outlined / filled - 1.0).abs() < 1e-3, "{shape:?}");
    }
    assert_eq!(Shape::<D3>::cuboid([1.0; 3]).outline(0.0).len(), 12);
    assert_eq!(Shape::<D2>::plane([0.0, 1.0]).outline(5.0), [[[5.0, 0.0].into(), [-5.0, 0.0].into()]]);
}
