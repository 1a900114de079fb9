use prall::glam::DVec2;
use prall::query::{self, Distance};
use prall::{D2, D3, Pose, Shape, Vector};

use crate::peer::{self, Peer};
use crate::samples::{Draw, Kind, Sample, Space, for_each_pair, rounds};

fn distance<D: Space>(a: &Sample<D>, b: &Sample<D>) -> Distance<D> {
    query::distance(&a.shape, &a.pose, &b.shape, &b.pose).unwrap()
}

fn agrees_with_parry<D: Peer>() {
    for_each_pair::<D>(4, 1.3, |a, b, _| {
        let (ours, theirs) = (distance(a, b).distance, peer::distance(a, b));
        assert_eq!(query::overlap(&a.shape, &a.pose, &b.shape, &b.pose), Ok(theirs <= 0.0), "{a:?}\n{b:?}");
        // Parry knows the depth of single pieces only.
        if theirs > 0.0 || a.is_convex() && b.is_convex() {
            // On round shapes Parry's search stops a few millionths short.
            let is_round =
                |side: &Sample<D>| matches!(side.kind, Kind::Capsule | Kind::Cylinder | Kind::Compound);
            let limit = if is_round(a) || is_round(b) { 1e-4 } else { 1e-9 };
            assert!((ours - theirs).abs() < limit, "{ours} against {theirs}\n{a:?}\n{b:?}");
        }
    });
}

#[test]
fn every_pair_agrees_with_parry() {
    agrees_with_parry::<D2>();
    agrees_with_parry::<D3>();
}

fn is_consistent<D: Space>() {
    for_each_pair::<D>(4, 1.3, |a, b, _| {
        let (there, back) = (distance(a, b), distance(b, a));
        let context = || format!("\n{a:?}\n{b:?}\n{there:?}");
        assert_eq!(
            (there.distance, there.normal, there.point_a, there.site_a, there.part_a),
            (back.distance, -back.normal, back.point_b, back.site_b, back.part_b),
        );
        assert!(
            (there.point_a + there.normal * there.distance - there.point_b).length() < 1e-6,
            "{}",
            context()
        );
        for (side, point) in [(a, there.point_a), (b, there.point_b)] {
            let off = query::nearest_point(&side.shape, &side.pose, point).unwrap().distance;
            assert!(off.abs() < 1e-6, "a point is {off:e} off its surface{}", context());
        }
        let contacts = query::contacts(&a.shape, &a.pose, &b.shape, &b.pose, 0.3).unwrap();
        assert_eq!(contacts.is_empty(), there.distance > 0.3, "{}", context());
        if (0.0..0.3).contains(&there.distance) {
            assert!((contacts[0].distance() - there.distance).abs() < 1e-9, "{}", context());
            assert!((contacts[0].normal - there.normal).length() < 1e-6, "{}", context());
        }
    });
}

#[test]
fn answers_are_symmetric_and_agree_with_each_other() {
    is_consistent::<D2>();
    is_consistent::<D3>();
}

fn is_invariant<D: Space>() {
    for_each_pair::<D>(4, 1.3, |a, b, draw| {
        let (scale, motion) = (10f64.powf(draw.between(-12.0, 12.0)), draw.pose::<D>(1000.0));
        let [moved_a, moved_b] = [a, b].map(|side| {
            let pose = motion * side.pose;
            let pose = Pose { position: pose.position * scale, ..pose };
            Sample { shape: side.shape.scaled(D::Vector::splat(scale)), pose, kind: side.kind }
        });
        let (before, after) = (distance(a, b), distance(&moved_a, &moved_b));
        let context = || format!("\n{a:?}\n{b:?}\n{before:?}\n{after:?}");
        assert!((after.distance / scale - before.distance).abs() < 1e-9, "{}", context());
        if before.distance > 0.0 {
            assert!((after.normal - motion.transform_vector(before.normal)).length() < 1e-6, "{}", context());
        }
    });
}

#[test]
fn rigid_motion_and_scale_change_nothing() {
    is_invariant::<D2>();
    is_invariant::<D3>();
}

#[test]
fn a_ball_in_a_concave_polygon_is_as_deep_as_the_outline_is_far() {
    let mut draw = Draw::default();
    for _ in 0..rounds(3000) {
        let (points, centre): (Vec<DVec2>, DVec2) = (draw.star(), draw.vector(1.0));
        let sides = || points.iter().zip(points.iter().cycle().skip(1));
        let to_side = |(a, b): (&DVec2, &DVec2)| {
            centre.distance(a.lerp(*b, ((centre - a).dot(b - a) / a.distance_squared(*b)).clamp(0.0, 1.0)))
        };
        let crosses = |(a, b): &(&DVec2, &DVec2)| {
            (a.y > centre.y) != (b.y > centre.y) && ((*b - *a).perp_dot(centre - *a) > 0.0) == (b.y > a.y)
        };
        let is_inside = sides().filter(crosses).count() % 2 == 1;
        let expected =
            sides().map(to_side).fold(f64::INFINITY, f64::min) * if is_inside { -1.0 } else { 1.0 };

        let (polygon, ball) = (Shape::polygon(points.clone()), Shape::ball(0.1));
        let found = query::distance(&polygon, &Pose::IDENTITY, &ball, &Pose::at(centre)).unwrap();
        assert!(
            (found.distance - (expected - 0.1)).abs() < 1e-12,
            "{points:?} {centre} {expected} {found:?}"
        );
        assert_eq!(query::contains(&polygon, &Pose::IDENTITY, centre), Ok(is_inside));
    }
}

/// No move that is shorter than the depth frees the shapes.
fn depth_is_needed<D: Space>() {
    for_each_pair::<D>(6, 0.7, |a, b, draw| {
        let depth =
            Some(distance(a, b)).filter(|found| !found.is_estimate).map_or(0.0, |found| -found.distance);
        let is_flat_sided = |side: &Sample<D>| matches!(side.kind, Kind::Box | Kind::Hull | Kind::Polygon);
        if depth > 0.0 && (a.is_convex() && b.is_convex() || is_flat_sided(a) && is_flat_sided(b)) {
            for _ in 0..30 {
                let way = draw.vector::<D::Vector>(1.0).try_normalize().unwrap() * (0.999 * depth);
                let moved = Pose::at(way) * b.pose;
                assert_eq!(query::overlap(&a.shape, &a.pose, &b.shape, &moved), Ok(true), "{a:?}\n{b:?}");
            }
        }
    });
}

#[test]
fn no_shorter_move_frees_the_shapes() {
    depth_is_needed::<D2>();
    depth_is_needed::<D3>();
}
