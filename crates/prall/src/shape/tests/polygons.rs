use glam::DVec2;

use super::{random_pose, star};
use crate::math::D2;
use crate::math::random::Random;
use crate::shape::{Core, Shape};

fn is_inside(ring: &[DVec2], point: DVec2) -> bool {
    let sides = (0..ring.len()).map(|index| (ring[index] - point, ring[(index + 1) % ring.len()] - point));
    sides.filter(|(a, b)| (a.y > 0.0) != (b.y > 0.0) && a.perp_dot(*b) * (b.y - a.y) > 0.0).count() % 2 == 1
}

fn check_cover(ring: &[DVec2], random: &mut Random) -> Shape<D2> {
    let shape = Shape::polygon(ring.iter().copied());
    assert_eq!(shape.validate(), Ok(()), "{ring:?}");
    let bounds = shape.bounds(&Default::default());
    for _ in 0..200 {
        let point = bounds.centre() + bounds.half_extents() * random.vector::<DVec2>(1.0);
        let covers = shape.parts().filter(|part| {
            let Core::Hull { polytope, .. } = part.core else { panic!("not a hull") };
            polytope.faces.iter().all(|face| face.normal.dot(point) < face.offset)
        });
        assert_eq!(covers.count(), usize::from(is_inside(ring, point)), "{point} in {ring:?}");
    }
    shape
}

#[test]
fn parts_cover_the_polygon_exactly_once() {
    let random = &mut Random(1);
    for round in 0..200 {
        let mut ring = star(random, 3 + round % 40);
        if round % 2 == 0 {
            ring.reverse();
        }
        if round % 3 == 0 {
            ring.push(ring[0]);
        }
        check_cover(&ring, random);
    }
}

#[test]
fn staircases_with_points_in_line_are_covered_at_any_angle() {
    let random = &mut Random(2);
    for round in 0..300 {
        let pose = if round % 2 == 0 { random_pose::<D2>(random, 1e3) } else { Default::default() };
        let mut ring: Vec<_> = (0..=12).rev().map(|x| [f64::from(x), 0.0]).collect();
        for x in 0..12 {
            let y = 1.0 + random.below(3) as f64;
            ring.extend([[f64::from(x), y], [f64::from(x + 1), y]]);
        }
        check_cover(&ring.into_iter().map(|point| pose.transform_point(point)).collect::<Vec<_>>(), random);
    }
}

#[test]
fn simple_outlines_need_few_parts() {
    let count = |points: &[[i32; 2]]| {
        let ring: Vec<_> = points.iter().map(|point| DVec2::from(point.map(f64::from))).collect();
        check_cover(&ring, &mut Random(3)).part_count()
    };
    assert_eq!(count(&[[0, 0], [1, 0], [2, 0], [3, 1], [2, 2], [0, 2]]), 1);
    assert_eq!(count(&[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]), 2);
    let keyhole = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    assert_eq!(count(&keyhole), 4);
    let touching_corners = [[0, 0], [1, 0], [1, 1], [2, 1], [2, 2], [1, 2], [1, 1], [0, 1]];
    assert_eq!(count(&touching_corners), 2);
}

#[test]
fn crossed_and_flat_outlines_are_refused() {
    let error =
        |points: &[[f64; 2]]| Shape::polygon(points.iter().copied()).validate().unwrap_err().to_string();
    let bow_tie = [[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]];
    assert_eq!(error(&bow_tie), "`points` must not cross their own outline, but do at [1, 1]");
    assert!(
        error(&[[0.0, 0.0], [1.0, 1.0], [3.0, 3.0], [3.0, -1.0], [1.0, 1.0], [0.0, 2.0]]).contains("cross")
    );
    assert!(error(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).contains("area"));
    let wound_twice = [[-2, 1], [-1, 1], [1, 1], [-1, -2], [-2, 1], [-1, 0], [-1, -2]];
    let retraced = [[0, -1], [0, -2], [0, 1], [-1, -2], [-1, 1], [0, 1], [-1, -2]];
    for outline in [wound_twice, retraced] {
        assert!(error(&outline.map(|point| point.map(f64::from))).contains("cross"));
    }
    assert!(error(&[[1.0, 1.0]; 4]).contains("area"));
}

/// Outlines on a tiny grid touch and cross themselves in every way.
#[test]
fn any_outline_is_refused_or_covered() {
    let random = &mut Random(4);
    let mut accepted = 0;
    for round in 0..6000 {
        let ring: Vec<_> = (0..4 + round % 6).map(|_| random.vector::<DVec2>(2.0).floor()).collect();
        if Shape::polygon(ring.iter().copied()).validate().is_ok() {
            check_cover(&ring, random);
            accepted += 1;
        }
    }
    assert!(accepted > 600, "{accepted}");
}
