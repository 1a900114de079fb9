use glam::{DVec2, DVec3};

use super::random_pose;
use crate::math::random::Random;
use crate::math::{D2, D3, Dimension, Pose, Rotation};
use crate::query::convex::separation;
use crate::shape::Site::{self, Concave, Convex};
use crate::shape::{self, Shape};

/// The site at `point`, which every part there must agree on, in any pose.
#[track_caller]
fn check<D: Dimension>(shape: &Shape<D>, point: D::Vector, normal: D::Vector, expected: Site) {
    let random = &mut Random(1);
    let touches =
        |part: &u32| separation(&shape.part(*part), &shape::Convex::ball(point, 0.0)).distance < 1e-12;
    let parts: Vec<u32> = (0..shape.part_count()).filter(touches).collect();
    assert!(!parts.is_empty());
    for pose in [Pose::IDENTITY, random_pose(random, 1.0), random_pose(random, 1e3)] {
        let placed = Shape::compound([(pose, shape.clone())]);
        for &part in &parts {
            assert_eq!(
                placed.site(part, pose.transform_point(point), pose.rotation.rotate(normal)),
                expected
            );
        }
    }
}

#[test]
fn corners_of_a_contour() {
    let bend = |drop: f64| Shape::contour([[-1.0, 0.0], [0.0, 0.0], [0.0, 0.0], [1.0, -drop]]);
    check(&bend(0.0), DVec2::ZERO, DVec2::Y, Concave);
    check(&bend(1e-7), DVec2::ZERO, DVec2::Y, Convex);
    check(&bend(1e-7), DVec2::ZERO, -DVec2::Y, Concave);
    check(&bend(1.0), DVec2::new(-0.5, 0.0), DVec2::Y, Concave);
    check(&bend(1.0), -DVec2::X, DVec2::Y, Convex);
    check(&bend(1.0), -DVec2::X, -DVec2::X, Convex);
    let wedge = Shape::closed_contour([[0.0, 0.0], [9.0, 0.0], [9.0, 1.0]]);
    check(&wedge, DVec2::ZERO, DVec2::Y, Concave);
    check(&wedge, DVec2::ZERO, -DVec2::X, Convex);
}

#[test]
fn seams_of_solids_are_no_corners() {
    let step = Shape::polygon([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]]);
    check(&step, DVec2::ONE, DVec2::Y, Concave);
    check(&step, DVec2::ZERO, -DVec2::Y, Convex);
    let tiles =
        Shape::<D3>::compound([-1.0, 1.0].map(|x| (Pose::at([x, 0.0, 0.0]), Shape::cuboid([1.0; 3]))));
    check(&tiles, DVec3::Y, DVec3::Y, Concave);
    check(&tiles, DVec3::new(0.0, 1.0, 1.0), DVec3::Y, Convex);
    check(&tiles, DVec3::new(2.0, 1.0, 0.0), DVec3::X, Convex);
}

#[test]
fn edges_and_vertices_of_a_mesh() {
    let terrain = |peak: f64| Shape::<D3>::heightfield([[-peak; 3], [-peak, 0.0, -peak], [-peak; 3]], 1.0);
    let middle = DVec3::new(1.0, 0.0, 1.0);
    check(&terrain(0.0), middle, DVec3::Y, Concave);
    check(&terrain(0.0), middle * 0.5, -DVec3::Y, Concave);
    check(&terrain(0.0), DVec3::X, DVec3::Y, Convex);
    check(&terrain(1e-7), middle, DVec3::Y, Convex);
    check(&terrain(1e-7), middle, -DVec3::Y, Concave);
    let ridge = Shape::<D3>::heightfield([[-1.0, 0.0, -1.0]; 3], 1.0);
    check(&ridge, middle, DVec3::Y, Convex);
    check(&ridge, middle, DVec3::new(1.0, 1.0, 0.0).normalize(), Convex);
    check(&ridge, middle, DVec3::new(-1.0, -1.0, 0.0).normalize(), Concave);
}

#[test]
fn round_surfaces_are_convex_and_their_flats_are_not() {
    check(&Shape::<D2>::ball(1.0), DVec2::X, DVec2::X, Convex);
    check(&Shape::<D2>::capsule(1.0, 1.0), DVec2::X, DVec2::X, Concave);
    check(&Shape::<D2>::capsule(1.0, 1.0), 2.0 * DVec2::Y, DVec2::Y, Convex);
    check(&Shape::<D3>::capsule(1.0, 1.0), DVec3::X, DVec3::X, Convex);
    check(&Shape::cylinder(1.0, 1.0), DVec3::X, DVec3::X, Convex);
    check(&Shape::cylinder(1.0, 1.0), DVec3::Y, DVec3::Y, Concave);
    check(&Shape::<D3>::plane(DVec3::Y), DVec3::X, DVec3::Y, Concave);
    let sheet = Shape::<D3>::hull([DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z]);
    check(&sheet, DVec3::ZERO, DVec3::Y, Concave);
    check(&sheet, DVec3::new(0.5, 0.0, 0.5), DVec3::Y, Convex);
}
