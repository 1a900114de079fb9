use std::f64::consts::PI;

use prall::query::{self, Ray};
use prall::{Body, D2, D3, Dimension, Filter, Mover, Pose, Shape, Site, Vector, World};

use super::*;

in_both_dimensions!(
    a_hollow_ball_is_solid_from_both_sides,
    distances_are_those_of_a_fine_copy,
    casts_stop_at_the_first_touch,
    a_character_walks_through_a_bowl,
);

fn a_hollow_ball_is_solid_from_both_sides<D: Dimension>() {
    let (shell, at) = (Shape::<D>::hollow_ball(5.0), Pose::IDENTITY);
    for (x, time, normal) in [(0.0, 4.0, xy::<D>(-0.8, -0.6)), (-9.0, 5.0, xy::<D>(-0.8, 0.6))] {
        let hit = query::ray(&Ray::new(xy::<D>(x, 3.0), xy::<D>(1.0, 0.0)), &shell, &at).unwrap().unwrap();
        assert_close(hit.time, time, 1e-14);
        assert_near(hit.normal, normal, 1e-14);
    }
    assert!(!query::contains(&shell, &at, D::Vector::ZERO).unwrap());
    for (x, distance, site) in
        [(3.0, 1.0, Site::Concave), (4.5, -0.5, Site::Concave), (8.0, 2.0, Site::Convex)]
    {
        let found = query::distance(&shell, &at, &Shape::ball(1.0), &Pose::at(xy::<D>(x, 0.0))).unwrap();
        assert_eq!((found.distance, found.site_a, found.part_a), (distance, site, 0));
    }
    for (x, distance) in [(1.0, 2.0), (4.0, 0.0), (10.0, 3.0)] {
        let found =
            query::distance(&shell, &at, &Shape::hollow_ball(2.0), &Pose::at(xy::<D>(x, 0.0))).unwrap();
        assert_close(found.distance, distance, 1e-9);
    }
    // Each corner that touches has the normal of its own place.
    let (cube, half) = (Shape::cuboid(D::Vector::splat(1.0)), (25.0 - (D::AXES - 1) as f64).sqrt());
    let contacts = query::contacts(&shell, &at, &cube, &Pose::at(xy::<D>(0.0, 1.0 - half)), 1e-9).unwrap();
    assert_eq!(contacts.len(), 2 * (D::AXES - 1));
    contacts
        .iter()
        .for_each(|contact| assert_near(contact.normal, contact.points()[0].point_a / -5.0, 1e-12));
}

/// [`open_shell`] as segments or triangles, which fall short of it by 2e-4.
fn fine_copy<D: Dimension>() -> Shape<D> {
    let (from, turn) = [(2.6, 2.0 * PI - 2.1), (0.0, 2.0 * PI)][D::AXES - 2];
    let angles = (0..=160).map(|step| from + turn * f64::from(step) / 160.0);
    let points: Vec<_> = angles.map(|angle| [libm::cos(angle), libm::sin(angle)]).collect();
    wall::<D>(&points).scaled(D::Vector::from_fn(|axis| [1.0, 1.0, 0.8 / 50.0][axis]))
}

fn distances_are_those_of_a_fine_copy<D: Dimension>() {
    let (shell, copy, mut random) = (open_shell::<D>(), fine_copy::<D>(), Random(4));
    for other in solids::<D>(0.3).into_iter().chain(solids::<D>(0.7)) {
        for _ in 0..30 {
            let pose = random_pose::<D>(&mut random, 1.5);
            let [exact, rough] = [&shell, &copy]
                .map(|shape| query::distance(shape, &Pose::IDENTITY, &other, &pose).unwrap().distance);
            assert!(
                (exact.max(0.0) - rough.max(0.0)).abs() < 3e-4,
                "{exact} against {rough} for {other:?} at {pose:?}"
            );
        }
    }
}

fn casts_stop_at_the_first_touch<D: Dimension>() {
    let (mut random, mut hits) = (Random(5), 0);
    for shell in [open_shell::<D>(), Shape::hollow_ball(1.0)] {
        for other in solids::<D>(0.3) {
            for _ in 0..12 {
                let sweep = Sweep::new(&other, random_pose(&mut random, 1.5));
                let sweep = sweep.velocity(random.vector::<D::Vector>(3.0)).spin(random.spin::<D>(5.0));
                let gap = |time: f64| {
                    query::distance(&shell, &Pose::IDENTITY, &other, &sweep.pose_at(time)).unwrap().distance
                };
                if gap(0.0) > 0.0 {
                    let hit = query::cast(sweep, Sweep::new(&shell, Pose::IDENTITY), 1.0).unwrap();
                    hit.iter().for_each(|hit| assert_close(gap(hit.time), 0.0, 1e-8));
                    hits += usize::from(hit.is_some());
                    assert!((0..20).all(|step| gap(hit.map_or(1.0, |hit| hit.time) * f64::from(step) / 20.0) > -2e-3));
                }
            }
        }
    }
    assert!(hits > 10, "{hits}");
}

fn a_character_walks_through_a_bowl<D: Dimension>() {
    let mut world = World::<D>::new();
    add(&mut world, Body::fixed(Shape::hollow_ball(5.0)));
    for (hero, foot) in [(Shape::ball(0.5), 0.0), (Shape::capsule(0.5, 0.4), 0.4)] {
        let mut at = xy::<D>(-2.0, -3.0);
        for step in 0..200 {
            let by = if step == 0 { xy::<D>(0.0, -2.0) } else { xy::<D>(0.1, -0.05) };
            let slide = Mover::new().slide(&world, &hero, &Pose::at(at), by, &Filter::new()).unwrap();
            let before = std::mem::replace(&mut at, slide.position());
            let height = 4.5 - (at - xy::<D>(0.0, foot)).length();
            assert!((-1e-6..0.01).contains(&height), "{height} at step {step}");
            if (1..40).contains(&step) {
                assert!(slide.is_grounded() && !slide.is_cut_short(), "step {step}: {slide:?}");
                assert_close(at[0] - before[0], 0.1, 1e-3);
            }
        }
        // It ends where the slope is too steep.
        assert_close(at[0], 4.5 * 0.5_f64.sqrt(), 0.1);
    }
}

#[test]
fn an_arc_has_its_ends_and_follows_a_mirror() {
    for (from, to) in [(-0.5, 0.5), (0.3, 1.2)] {
        let arc = Shape::arc(1.0, from, to).scaled([-2.0, 2.0]);
        let distance = |angle: f64| {
            query::nearest_point(&arc, &Pose::IDENTITY, [-2.0 * libm::cos(angle), 2.0 * libm::sin(angle)])
                .unwrap()
                .distance
        };
        assert_close(distance(from + 0.1), 0.0, 1e-14);
        assert_close(distance(to + 0.2), 4.0 * libm::sin(0.1), 1e-14);
    }
}

#[test]
fn what_cannot_be_is_refused() {
    let mut world = World::<D2>::new();
    let refused = [
        ("angles", Body::fixed(Shape::arc(1.0, 0.0, 180.0))),
        ("angles", Body::fixed(Shape::arc(1.0, 1.0, 1.0))),
        ("radius", Body::fixed(Shape::hollow_ball(-1.0))),
        ("scale", Body::fixed(Shape::hollow_ball(1.0).scaled([1.0, 2.0]))),
        ("shape", Body::dynamic(Shape::hollow_ball(1.0))),
    ];
    for (key, body) in refused {
        assert!(world.add(body).unwrap_err().to_string().starts_with(&format!("`{key}`")));
    }
    assert!(Shape::<D3>::hollow_cylinder(1.0, 0.0).validate().is_err());
}
