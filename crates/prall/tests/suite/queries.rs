//! The world-free queries on cases with known answers.

use std::f64::consts::{PI, TAU};

use prall::glam::{DQuat, DVec2, DVec3};
use prall::query::{self, CastHit, Sweep};
use prall::{D2, D3, Dimension, IntoVector, Pose, Shape, Site};

#[track_caller]
fn assert_near(value: f64, expected: f64, limit: f64) {
    assert!((value - expected).abs() <= limit, "{value} is not {expected}");
}

fn cast<D: Dimension>(
    shape: &Shape<D>,
    from: impl IntoVector<D>,
    by: impl IntoVector<D>,
    level: &Shape<D>,
) -> Option<CastHit<D>> {
    query::cast(Sweep::new(shape, Pose::at(from)).velocity(by), Sweep::new(level, Pose::IDENTITY), 1.0)
        .unwrap()
}

/// Unit cubes, `layers` deep, from -5 to 5 in x and z, with their top at zero.
fn tiles(layers: i32) -> Shape<D3> {
    let tile = Shape::cuboid([0.5; 3]);
    let centre =
        |index: i32| DVec3::new(f64::from(index % 10), f64::from(-(index / 100)), f64::from(index / 10 % 10));
    Shape::compound(
        (0..100 * layers).map(|index| (Pose::at(centre(index) - DVec3::new(4.5, 0.5, 4.5)), tile.clone())),
    )
}

/// The same floor as triangles.
fn sheet() -> Shape<D3> {
    Shape::compound([(Pose::at([-5.0, 0.0, -5.0]), Shape::<D3>::heightfield([[0.0; 11]; 11], 1.0))])
}

/// Each reaches 0.3 below its origin.
fn sliders() -> [Shape<D3>; 5] {
    let wedge = Shape::hull([[0.4, -0.3, 0.0], [-0.2, -0.3, 0.3], [-0.2, -0.3, -0.3], [0.0, 0.3, 0.0]]);
    [Shape::ball(0.3), Shape::cuboid([0.3; 3]), Shape::capsule(0.2, 0.1), Shape::cylinder(0.2, 0.3), wedge]
}

#[test]
fn sliding_over_seams_is_free() {
    let tilted = Pose::new([300.0, -70.0, 10.0], DQuat::from_scaled_axis(DVec3::new(0.3, 1.0, -0.7)));
    for (floor, frame) in
        [tiles(1), sheet()].iter().flat_map(|floor| [(floor, Pose::IDENTITY), (floor, tilted)])
    {
        for (slider, sunk) in
            sliders().iter().flat_map(|slider| [(slider, 0.0), (slider, 1e-7), (slider, 0.01)])
        {
            for (from, by) in
                [([-4.0, 0.0], [8.0, 0.0]), ([-3.7, -3.7], [7.0, 7.0]), ([3.5, -2.2], [-7.0, 5.3])]
            {
                let start = Sweep::new(slider, frame * Pose::at([from[0], 0.3 - sunk, from[1]]));
                let slide = start.velocity(frame.transform_vector([by[0], 0.0, by[1]]));
                let found = query::cast(slide, Sweep::new(floor, frame), 1.0);
                assert_eq!(found, Ok(None), "{slide:?}");
            }
        }
    }
}

#[test]
fn a_mesh_answers_as_its_triangles_do_alone() {
    let wave = |seed: u32, pace: f64| libm::sin(f64::from(seed) * pace);
    let point = |seed: u32| DVec3::new(wave(seed, 1.7), wave(seed, 2.9), wave(seed, 4.3));
    let vertices: Vec<_> =
        (0..49).map(|at| DVec3::new(f64::from(at % 7), 0.4 * wave(at, 2.3), f64::from(at / 7))).collect();
    let cells = (0..42).filter(|at| at % 7 < 6);
    let mut triangles: Vec<_> =
        cells.flat_map(|at| [[at, at + 7, at + 1], [at + 1, at + 7, at + 8]]).collect();
    // A triangle without area changes how the mesh is stored.
    for extra in [[0, 6, 48], [0, 0, 48]] {
        triangles.push(extra);
        let mesh = Shape::mesh(vertices.clone(), triangles.clone());
        let alone: Vec<_> =
            triangles.iter().map(|&corners| Shape::mesh(vertices.clone(), [corners])).collect();
        let mut hits = 0;
        for (seed, shape) in (0..300).zip(sliders().iter().cycle()) {
            let (from, by) =
                (point(seed) * 3.0 + DVec3::new(3.0, 5.0, 3.0), point(seed + 999) * 4.0 - DVec3::Y * 9.0);
            let time = |level: &Shape<D3>| cast(shape, from, by, level).map_or(2.0, |hit| hit.time);
            assert_near(time(&mesh), alone.iter().map(time).fold(2.0, f64::min), 1e-9);
            let ray = |level: &Shape<D3>| {
                query::ray(&query::Ray::new(from, by), level, &Pose::IDENTITY)
                    .unwrap()
                    .map_or(9.0, |hit| hit.time)
            };
            assert_eq!(ray(&mesh), alone.iter().map(ray).fold(9.0, f64::min));
            hits += usize::from(time(&mesh) < 2.0);
        }
        assert!((100..290).contains(&hits), "{hits}");
    }
}

#[test]
fn a_wall_stops_a_slide_over_seams() {
    let wall = (Pose::at([3.5, 0.0, 0.0]), Shape::cuboid([0.5, 2.0, 9.0]));
    let level = Shape::compound([(Pose::IDENTITY, tiles(1)), wall]);
    for sunk in [0.0, 0.01] {
        let hit = cast(&Shape::cuboid([0.5; 3]), [-3.5, 0.5 - sunk, 0.0], [8.0, 0.0, 0.0], &level).unwrap();
        assert_near(hit.time, 0.75, 1e-15);
        assert_eq!((hit.normal, hit.part_b, hit.site_b), (DVec3::X, 1, Site::Concave));
        assert_near(hit.point.distance(DVec3::new(3.0, 0.5 - sunk, 0.0)), 0.0, 1e-14);
    }
}

#[test]
fn landing_on_a_seam_gives_the_floors_normal() {
    for floor in [tiles(1), sheet()] {
        for (slider, height) in
            sliders().iter().flat_map(|slider| [(slider, 0.0), (slider, 0.001), (slider, 1.0)])
        {
            for x in [-0.3, 0.0, -0.2, -0.4] {
                let hit =
                    cast(slider, [x - 2.0 * height, 0.3 + height, 0.0], [4.0, -2.0, 0.0], &floor).unwrap();
                assert_near(hit.time, 0.5 * height, 1e-12);
                assert!(hit.normal.distance(-DVec3::Y) < 1e-9, "{slider:?} {x} {height} {hit:?}");
            }
            assert_eq!(cast(slider, [0.0, 0.3 + height, 0.0], [1.0, 1.0, 0.0], &floor), None);
        }
    }
}

#[test]
fn a_box_that_exactly_fits_passes_a_gap() {
    let post = Shape::<D2>::cuboid([0.5, 0.5]);
    let gate = Shape::compound([(Pose::at([0.0, 1.0]), post.clone()), (Pose::at([0.0, -1.0]), post.clone())]);
    assert_eq!(cast(&post, [-3.0, 0.0], [6.0, 0.0], &gate), None);
    assert_eq!(cast(&Shape::ball(0.5), [-3.0, 0.0], [6.0, 0.0], &gate), None);
    assert_near(cast(&post, [-3.0, 1e-8], [8.0, 0.0], &gate).unwrap().time, 0.25, 1e-15);
}

#[test]
fn a_small_ball_meets_a_huge_box() {
    for half in [5.0, 500.0, 5e5] {
        let from = [0.37 * half, half + 2.0, -0.61 * half];
        let hit = cast(&Shape::<D3>::ball(0.5), from, [0.0, -2.0, 0.0], &Shape::cuboid([half; 3])).unwrap();
        assert_near(hit.time, 0.75, 1e-15 * half);
    }
}

#[test]
fn flat_shapes_hit_although_they_never_have_a_depth() {
    let triangle = Shape::<D3>::hull([[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [0.0, 0.0, 1.0]]);
    let rail = Shape::hull([[0.0, 0.0, -1.0], [0.0, 0.0, 1.0]]);
    let (point, rod) = (Shape::hull([[0.0; 3]]), Shape::hull([[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]));
    for (mover, level) in [(&point, &triangle), (&rod, &rail), (&rod, &triangle), (&triangle, &triangle)] {
        for side in [1.0, -1.0] {
            let hit = cast(mover, [0.01, side, 0.02], [0.0, -4.0 * side, 0.0], level).unwrap();
            assert_near(hit.time, 0.25, 1e-14);
            assert_eq!(hit.normal, DVec3::Y * -side, "{mover:?} {level:?}");
        }
    }
}

#[test]
fn a_turning_blade_hits_whatever_its_angle() {
    let (blade, ball) = (Shape::<D2>::cuboid([1.0, 0.01]), Shape::ball(0.02));
    let turning = Sweep::new(&blade, Pose::new([0.0, 0.0], 200.0 * PI)).spin(TAU);
    let hit = query::cast(turning, Sweep::new(&ball, Pose::at([0.0, 0.8])), 1.0).unwrap().unwrap();
    assert_near(hit.time, libm::acos(0.03 / 0.8) / TAU, 1e-13);
    assert_eq!(query::cast(turning, Sweep::new(&ball, Pose::at([0.0, 1.03])), 100.0), Ok(None));
}

#[test]
fn a_wheel_rolls_freely_and_a_box_does_not() {
    let (wheel, cube, floor) = (Shape::cylinder(0.5, 0.2), Shape::cuboid([0.5; 3]), tiles(1));
    let upright = Pose::new([-3.0, 0.5, 0.0], DQuat::from_rotation_x(0.5 * PI));
    let roll = |shape| {
        let rolling = Sweep::new(shape, upright).velocity([5.0, 0.0, 0.0]).spin([0.0, 0.0, -10.0]);
        query::cast(rolling, Sweep::new(&floor, Pose::IDENTITY), 1.0).unwrap()
    };
    assert_eq!(roll(&wheel), None);
    assert_near(roll(&cube).unwrap().time, 0.0, 1e-14);
}

#[test]
fn a_box_turns_freely_on_its_face() {
    let (cube, floor) = (Shape::cuboid([0.5; 3]), tiles(1));
    let turning =
        Sweep::new(&cube, Pose::at([-3.0, 0.5, 0.0])).velocity([5.0, 0.0, 0.0]).spin([0.0, 10.0, 0.0]);
    assert_eq!(query::cast(turning, Sweep::new(&floor, Pose::IDENTITY), 1.0), Ok(None));
}

#[test]
fn depth_does_not_end_at_a_seam() {
    let (block, origin) = (tiles(9), Pose::IDENTITY);
    let nearest = query::nearest_point(&block, &origin, [1.0, -3.0, 0.0]).unwrap();
    assert_eq!((nearest.distance, nearest.normal, nearest.site), (-3.0, DVec3::Y, Site::Concave));
    assert_eq!(query::contains(&block, &origin, [1.0, -3.0, 0.0]), Ok(true));
    for slider in sliders() {
        let found = query::distance(&block, &origin, &slider, &Pose::at([0.1, -2.0, 0.0])).unwrap();
        assert_near(found.distance, -2.3, 1e-12);
        assert_near(found.normal.y, 1.0, 1e-12);
    }
}

#[test]
fn seams_make_no_contacts() {
    for floor in [tiles(1), sheet()] {
        for slider in sliders() {
            for (x, sunk) in [(-0.295, 0.01), (-0.305, 0.01), (-0.3, 0.0), (-0.1, 0.0), (0.0, -0.01)] {
                let pose = Pose::at([x, 0.3 - sunk, 0.45]);
                let contacts = query::contacts(&floor, &Pose::IDENTITY, &slider, &pose, 0.05).unwrap();
                assert_near(contacts[0].distance(), -sunk, 1e-12);
                assert!(
                    contacts.iter().all(|contact| contact.normal.y > 1.0 - 1e-12),
                    "{slider:?} {x} {contacts:?}"
                );
            }
        }
    }
}

#[test]
fn a_ball_learns_the_segment_angle_and_site() {
    let contour = Shape::contour([[-4.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, -4.0]]);
    let ask =
        |at: [f64; 2]| query::distance(&contour, &Pose::IDENTITY, &Shape::ball(1.0), &Pose::at(at)).unwrap();
    let (side, corner) = (ask([3.0, -2.0]), ask([3.0, 4.0]));
    assert_eq!((side.distance, side.part_a, side.angle(), side.site_a), (2.0, 2, 0.0, Site::Concave));
    assert_eq!((corner.distance, corner.normal, corner.site_a), (4.0, DVec2::new(0.6, 0.8), Site::Convex));
}

#[test]
fn planes_are_apart_only_if_they_face_each_other() {
    let (floor, ceiling) = (Shape::<D2>::plane([0.0, 1.0]), Shape::plane([0.0, -1.0]));
    let gap = |other, pose| query::distance(&floor, &Pose::IDENTITY, other, &pose).unwrap().distance;
    assert_eq!(gap(&ceiling, Pose::at([7.0, 2.0])), 2.0);
    assert_eq!(gap(&floor, Pose::at([7.0, 2.0])), f64::NEG_INFINITY);
    assert_near(cast(&ceiling, [7.0, 2.0], [0.0, -4.0], &floor).unwrap().time, 0.5, 1e-15);
    let crossing = cast(&Shape::plane([1.0, 0.0]), [7.0, 2.0], [1.0, 0.0], &floor);
    assert!(crossing.is_none_or(|hit| hit.time == 0.0 && hit.point.is_finite()));
}

#[test]
fn bad_input_is_named() {
    let (ball, origin) = (Shape::<D2>::ball(1.0), Pose::IDENTITY);
    let still = Sweep::new(&ball, origin);
    let errors = [
        (query::overlap(&ball, &origin, &Shape::ball(0.0), &origin).err(), "radius"),
        (query::distance(&ball, &Pose::at([f64::NAN, 0.0]), &ball, &origin).err(), "position"),
        (query::contacts(&ball, &origin, &ball, &origin, -1.0).err(), "margin"),
        (query::nearest_point(&ball, &origin, [f64::INFINITY, 0.0]).err(), "point"),
        (query::contains(&ball, &Pose::new([0.0, 0.0], f64::NAN), [0.0, 0.0]).err(), "rotation"),
        (query::cast(still.velocity([f64::NAN, 0.0]), still, 1.0).err(), "velocity"),
        (query::cast(still, still.spin(f64::INFINITY), 1.0).err(), "spin"),
        (query::cast(still, still, -1.0).err(), "time"),
    ];
    for (error, name) in errors {
        assert!(error.unwrap().to_string().starts_with(&format!("`{name}`")));
    }
}
