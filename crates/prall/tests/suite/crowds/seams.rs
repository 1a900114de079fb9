//! Ground of many parts is one surface.

use prall::{D2, D3, Filter, Mover};

use super::*;

in_both_dimensions!(
    a_flat_landing_on_many_parts_is_one_impact,
    a_body_that_starts_sunk_at_a_seam_comes_up,
    a_box_slides_over_seams_without_an_impact
);

fn strips<D: Dimension>(count: i32) -> Body<D> {
    let points: Vec<_> =
        (-count..=count).map(|place| [8.0 * f64::from(place) / f64::from(count), 0.0]).collect();
    Body::fixed(wall(&points))
}

fn tiled<D: Dimension>(half: f64) -> World<D> {
    let mut world = falling::<D>();
    for place in -10..10 {
        add(
            &mut world,
            Body::fixed(Shape::cuboid(D::Vector::splat(half)))
                .at(xy::<D>(2.0 * half * f64::from(place), -half)),
        );
    }
    world
}

fn a_flat_landing_on_many_parts_is_one_impact<D: Dimension>() {
    let tests = [40, 400].map(|count| {
        let mut world = falling::<D>();
        add(&mut world, strips(count));
        let id = add(&mut world, dead(Body::dynamic(block::<D>(1.0, 0.5))).at(xy::<D>(0.003, 1.0)));
        let (mut impacts, mut tests) = (0, 0);
        for _ in 0..40 {
            let report = world.step(DT).unwrap();
            (impacts, tests) = (impacts + report.impacts().count(), tests + report.pair_tests());
        }
        assert_eq!(impacts, 1);
        assert_near(world[id].position(), xy::<D>(0.003, 0.5), 1e-3);
        tests
    });
    assert!(tests[1] <= 20 * tests[0], "{tests:?}");
}

fn a_body_that_starts_sunk_at_a_seam_comes_up<D: Dimension>() {
    for (shape, rest) in
        [(Shape::capsule(0.3, 0.6), 0.9), (Shape::ball(0.4), 0.4), (block::<D>(0.2, 0.5), 0.5)]
    {
        for depth in [0.2, 0.35, 0.45] {
            let mut world = tiled::<D>(0.5);
            let id = add(
                &mut world,
                dead(Body::dynamic(shape.clone())).lock_rotation(true).at(xy::<D>(0.5, rest - depth)),
            );
            run(&mut world, 3.0);
            assert_close(height(&world, id), rest, 0.01);
        }
    }
}

fn a_box_slides_over_seams_without_an_impact<D: Dimension>() {
    for restitution in [0.0, 1.0] {
        let mut thin = falling::<D>();
        add(&mut thin, strips(40));
        for mut world in [thin, tiled::<D>(0.5)] {
            let id =
                add(&mut world, cube(0.3, -4.0, 0.3).velocity(xy::<D>(8.0, 0.0)).restitution(restitution));
            assert_eq!(run(&mut world, 1.0).impacts.len(), 0);
            assert_near(world[id].position(), xy::<D>(4.0, 0.3), 2e-3);
        }
    }
}

#[test]
fn concave_polygons_that_start_in_overlap_come_apart() {
    let corner = |place: i32| {
        let (angle, radius) =
            (std::f64::consts::PI * f64::from(place) / 5.0, [1.0, 0.45][place as usize % 2]);
        [radius * libm::cos(angle), radius * libm::sin(angle)]
    };
    let (mut random, star) = (Random(3), Shape::<D2>::polygon((0..10).map(corner)));
    for case in 0..20 {
        let mut world = World::<D2>::new();
        let ids = [0, 1].map(|_| {
            let body = dead(Body::dynamic(star.clone())).at(random.vector::<prall::glam::DVec2>(0.4));
            add(&mut world, body.rotated(random.between(0.0, 6.0)))
        });
        run(&mut world, 10.0);
        let [a, b] = ids.map(|id| world[id].pose());
        let depth = prall::query::contacts(&star, &a, &star, &b, 0.0)
            .unwrap()
            .iter()
            .map(|contact| -contact.distance())
            .fold(0.0, f64::max);
        assert!(depth < 0.02, "case {case}: {depth}");
    }
}

#[test]
fn a_character_pushes_a_crate_along_separate_tiles() {
    let mut world = tiled::<D2>(8.0);
    world.set_gravity([0.0, -1500.0]).unwrap();
    let id = add(&mut world, dead(cube(8.0, 0.0, 8.0)));
    let hero = add(&mut world, Body::kinematic(Shape::cuboid([6.0, 10.0])).at([-20.0, 10.1]));
    run(&mut world, 1.0);
    for _ in 0..60 {
        Mover::new().drive(&mut world, hero, [1.0, -0.5], &Filter::new()).unwrap();
        assert_eq!(world.step(DT).unwrap().crushes(), 0);
    }
    assert_near(world[id].position(), xy::<D2>(54.0, 8.0), 1.0);
}

#[test]
fn a_character_kicks_a_can_no_harder_than_it_walks() {
    for (radius, half_length) in [(0.033, 0.06), (0.1, 0.15), (0.15, 0.3)] {
        let mut world = yard::<D3>();
        let can = add(
            &mut world,
            dead(Body::dynamic(Shape::cylinder(radius, half_length))).at([1.0, half_length, 0.02]),
        );
        let hero = add(&mut world, Body::kinematic(Shape::capsule(0.3, 0.6)).at([0.0, 0.91, 0.0]));
        for _ in 0..60 {
            Mover::new().drive(&mut world, hero, [5.0 * DT, -0.02, 0.0], &Filter::new()).unwrap();
            world.step(DT).unwrap();
            assert!(world[can].velocity().length() < 8.0, "{radius}: {}", world[can].velocity());
        }
    }
}
