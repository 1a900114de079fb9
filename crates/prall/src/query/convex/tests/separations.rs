use super::parts::{Parts, STYLES, Style, gap, is_curved, widest_gap_between_edges};
use crate::math::{D2, D3, Dimension, Pose, Rotation, Vector};
use crate::query::convex::{Separation, are_within, nearest_point, separation};
use crate::shape::{Convex, Core};
use glam::{DQuat, DVec3};

const ROUNDS: usize = 600;

pub fn outside_by<D: Dimension>(part: &Convex<D>, point: D::Vector) -> f64 {
    (nearest_point(&part.core, point) - point).length() - part.radius
}

fn certified<D: Dimension>(a: &Convex<D>, b: &Convex<D>, parts: &mut Parts<D>) -> Separation<D> {
    let found = separation(a, b);
    let Separation { distance, normal, point_a, point_b } = found;
    let limit = if is_curved(a) || is_curved(b) { 1e-6 } else { 1e-12 };
    let check =
        |error: f64, what: &str| assert!(error <= limit, "{what} by {error:e}\n{a:?}\n{b:?}\n{found:?}");
    check((normal.length() - 1.0).abs(), "the normal's length is off");
    check((gap(a, b, normal) - distance).abs(), "the gap differs");
    // A face wins a tie of gaps, and the gap depends on the normal only to second order.
    let tie = (1e-13 * (distance + a.radius + b.radius).abs()).sqrt();
    check((point_a + normal * distance - point_b).length() - tie, "the points are out of line");
    check(outside_by(a, point_a).max(outside_by(b, point_b)), "a point is outside");
    check(widest_gap_between_edges(a, b) - distance, "another face is better");
    for _ in 0..20 {
        let reach = parts.tiny(-5.0, 1.0);
        let other = (normal + parts.random.vector(reach)).try_normalize().unwrap();
        check(gap(a, b, other) - distance, "a random normal is better");
    }
    assert!(are_within(a, b, distance.max(0.0) + limit), "{a:?}\n{b:?}");
    assert!(distance < limit || !are_within(a, b, distance - limit), "{a:?}\n{b:?}");
    assert_eq!(separation(b, a).distance, distance, "{a:?}\n{b:?}");
    found
}

fn random_pairs<D: Dimension>() {
    for style in STYLES {
        let mut parts = Parts::<D>::new(style);
        for _ in 0..ROUNDS {
            let (a, b) = (parts.next(), parts.next());
            let found = certified(&a, &b, &mut parts);
            // Then at a touch, and a hair to either side of it.
            let hair = parts.tiny(-17.0, -5.0) * (parts.random.below(3) as f64 - 1.0);
            certified(&a, &b.placed(&Pose::at(found.normal * (hair - found.distance))), &mut parts);
        }
    }
}

#[test]
fn random_pairs_in_the_plane() {
    random_pairs::<D2>();
}

#[test]
fn random_pairs_in_space() {
    random_pairs::<D3>();
}

/// Lays parts on a tilted slab, which may be a million times their size, far from the origin.
fn resting_on_a_face<D: Dimension>() {
    let mut parts = Parts::<D>::new(Style::Free);
    for round in 0..ROUNDS {
        let size = [10.0, 1e6][round % 2];
        let pose = Pose::<D> { position: parts.random.vector(size), rotation: parts.random.rotation::<D>() };
        let up = pose.rotation.rotate(D::Vector::unit(1));
        let slab = Convex { core: Core::Box { pose, half_extents: D::Vector::splat(size) }, radius: 0.0 };
        let part = parts.next().placed(&pose);
        let part = part.placed(&Pose::at(up * -gap(&slab, &part, up)));
        let found = separation(&slab, &part);
        assert!(found.distance.abs() < 1e-14 * size, "{part:?}\n{found:?}");
        assert!((found.normal - up).length() < 1e-13, "{part:?}\n{found:?}\n{up:?}");
    }
}

#[test]
fn at_a_touch_the_normal_is_the_faces() {
    resting_on_a_face::<D2>();
    resting_on_a_face::<D3>();
}

#[test]
fn cylinders_about_one_axis_part_sideways() {
    let cylinder = |x| Convex::<D3> {
        core: Core::Cylinder {
            pose: Pose::new([x, 0.1, 0.0], DQuat::IDENTITY),
            radius: 1.0,
            half_length: 5.0,
        },
        radius: 0.0,
    };
    for x in [0.0, 1e-9, 0.01, 1.9, 2.0] {
        assert!((separation(&cylinder(0.0), &cylinder(x)).distance - (x - 2.0)).abs() < 1e-14);
    }
}

#[test]
fn a_triangle_without_area_is_its_longest_edge() {
    for middle in [DVec3::ZERO, DVec3::X, DVec3::new(0.3, 1e-300, 0.0)] {
        let flat = Core::<D3>::Triangle([DVec3::ZERO, middle, DVec3::X]);
        assert_eq!(nearest_point(&flat, DVec3::new(0.5, 2.0, 1.0)), DVec3::X * 0.5);
    }
}
