//! The geometry that the command's pictures and the lab share.

use std::f64::consts::{FRAC_PI_2, TAU};

use prall::glam::DVec3;
use prall::{D2, D3, Pose, Sectors, Shape, Viewer};
use prall_scene::drawing::{Figure, guides};

#[test]
fn only_creases_and_boundaries_are_lines() {
    let lines = |shape: Shape<D3>| Figure::new(&shape, 1.0).lines().count();
    assert_eq!(lines(Shape::cuboid([1.0, 2.0, 3.0])), 12);
    assert_eq!(lines(Shape::cylinder(1.0, 1.0)), 2 * 16);
    // The two halves of this square are wound against each other.
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]];
    assert_eq!(lines(Shape::mesh(corners, [[0, 1, 2], [0, 3, 2]])), 4);
}

#[test]
fn tiles_have_no_line_between_them() {
    let tiles = [0.0, 2.0].map(|x| (Pose::at([x, 0.0]), Shape::<D2>::cuboid([1.0, 1.0])));
    assert_eq!(Figure::new(&Shape::compound(tiles), 0.0).lines().count(), 6);
}

#[test]
fn sectors_are_drawn_on_walls_only_if_they_have_layers() {
    let borders = |counts: &[u32], most| {
        guides::sectors(&Sectors::<D3>::new([0.0; 3], [6.0; 3], counts).unwrap(), most)
    };
    let floor = borders(&[2, 3], 64);
    assert_eq!(floor.len(), 3 + 4);
    assert!(floor.contains(&vec![DVec3::new(0.0, 0.0, 2.0), DVec3::new(6.0, 0.0, 2.0)]));
    assert_eq!(borders(&[2, 5, 3], 64).len(), 2 * (3 + 6 + 4));
    assert_eq!(borders(&[2, 3], 2).len(), 4);
}

#[test]
fn a_field_of_view_ends_at_its_reach_and_its_angle() {
    let eye = DVec3::new(1.0, 2.0, 3.0);
    let lines = guides::field_of_view(&Viewer::<D3>::new(eye, [0.0, 0.0, 2.0], FRAC_PI_2), 5.0);
    assert_eq!((lines.len(), lines[0][0]), (3, eye));
    for &point in lines[2].iter().chain([&lines[0][1], &lines[1][1]]) {
        assert!((point.distance(eye) - 5.0).abs() < 1e-12);
        assert!(((point - eye).angle_between(DVec3::Z) - FRAC_PI_2 / 2.0).abs() < 1e-12);
    }
    let all_around = guides::field_of_view(&Viewer::<D2>::new([0.0, 0.0], [1.0, 0.0], TAU), 5.0);
    assert!(all_around[0].iter().all(|point| (point.length() - 5.0).abs() < 1e-12));
}
