//! Walls, corners, seams and overlaps.

use prall::glam::DVec3;
use prall::{D3, World3};

use super::*;

#[test]
fn a_character_pressed_into_a_corner_holds_still_and_gets_out() {
    for degrees in [1.0_f64, 15.0, 40.0] {
        let (sine, cosine) = libm::sincos(degrees.to_radians());
        for turn in [0.0, 0.4, 1.0, std::f64::consts::FRAC_PI_2, 2.5, 4.0, 5.5] {
            let pose = Pose::<D2>::new([0.0, 0.0], turn);
            let wedge = line(&[[99.0 * cosine, 99.0 * sine], [0.0, 0.0], [99.0 * cosine, -99.0 * sine]]);
            let (world, axis) = (level([wedge.rotated(turn)]), pose.transform_vector([1.0, 0.0]));
            let (mover, ball) = (Mover::new().skin(0.01), Shape::ball(0.5));
            let stuck = slide(&world, mover, &ball, pose.transform_point([50.0, 0.3]), axis * -60.0);
            assert_at(&stuck, axis * (0.51 / sine), (degrees, turn));
            let pushed = slide(&world, mover, &ball, stuck.position(), axis * -0.1);
            assert!(pushed.position().distance(stuck.position()) < 1e-9, "{degrees} {turn}");
            assert_at(
                &slide(&world, mover, &ball, stuck.position(), axis),
                stuck.position() + axis,
                "leaving",
            );
        }
    }
}

#[test]
fn a_crease_leads_into_the_corner_of_a_room_and_the_hits_come_in_order() {
    let world: World3 = level([DVec3::Y, DVec3::X, DVec3::Z].map(|normal| Body::fixed(Shape::plane(normal))));
    for shape in [Shape::<D3>::ball(0.5), Shape::cuboid([0.5; 3]), Shape::cylinder(0.5, 0.5)] {
        let slide = slide(&world, Mover::new().skin(0.1), &shape, [3.0, 1.0, 5.0], [-9.0; 3]);
        assert_at(&slide, [0.6; 3], &shape);
        assert_eq!(slide.hits().iter().map(|hit| hit.body.index()).collect::<Vec<_>>(), [0, 1, 2]);
        assert!(slide.hits()[1].position.distance(DVec3::new(0.6, 0.6, 2.6)) < 1e-8);
        assert_eq!(slide.path().len(), 4);
        assert_eq!(slide.clip([-9.0; 3]), DVec3::ZERO);
    }
}

#[test]
fn seams_catch_nothing_even_when_they_are_rough() {
    for roughness in [0.0, 1e-6] {
        let tile = |i: i32| (f64::from(i), roughness * f64::from(i % 3 - 1));
        let floor = level((0..12).map(tile).map(|(x, lip)| block([x, -1.0], [x + 1.0, lip])));
        let wall = level((0..12).map(tile).map(|(y, lip)| block([-1.0, y], [lip, y + 1.0])));
        for (shape, skin) in characters() {
            for frames in [1, 8, 64] {
                let (mover, side) = (Mover::new().skin(skin), 0.5 + skin);
                let run = walk(&floor, mover, &shape, [1.5, side], [8.0, -8.0], frames);
                assert!(run.position().distance(DVec2::new(9.5, side)) < 1e-5, "{shape:?} {run:?}");
                assert!(
                    run.is_grounded() && run.hits().iter().all(|hit| hit.normal.y > 0.999),
                    "{shape:?} {run:?}"
                );
                let fall = walk(&wall, mover, &shape, [side, 9.5], [-8.0, -8.0], frames);
                assert!(
                    fall.position().distance(DVec2::new(side, 1.5)) < 1e3 * roughness + 1e-8,
                    "{shape:?} {fall:?}"
                );
                assert!(!fall.is_grounded());
            }
        }
    }
}

#[test]
fn a_box_that_lands_exactly_on_a_seam_goes_on() {
    for order in [[1.0, 0.0], [0.0, 1.0]] {
        let world = level(order.map(|x| block([4.0 * x - 4.0, -1.0], [4.0 * x, 0.0])));
        let slide = slide(&world, Mover::new(), &figures()[1], [-1.5, 0.75], [4.0, -1.0]);
        assert_at(&slide, [2.5, 0.5], order);
    }
}

#[test]
fn a_corridor_may_fit_exactly_or_squeeze_the_skin() {
    let tiles = (0..8).map(f64::from).flat_map(|x| [-1.0, 1.0].map(|y| block([x, y], [x + 1.0, y + 1.0])));
    let world = level(tiles);
    for (shape, skin) in characters() {
        let slide = walk(&world, Mover::new().skin(skin), &shape, [1.0, 0.5], [5.0, -1.0], 10);
        assert_at(&slide, [6.0, 0.5], (&shape, skin));
        assert!(slide.is_grounded() && !slide.is_stuck());
    }
}

#[test]
fn an_overlap_is_left_by_the_shortest_way() {
    let tiles = (-4..4).flat_map(|x| (-6..0).map(move |y| [f64::from(x), f64::from(y)]));
    let world = level(tiles.map(|[x, y]| block([x, y], [x + 1.0, y + 1.0])));
    for (shape, skin) in characters() {
        for start in [[0.45, 0.2], [0.0, -0.1], [0.3, -1.7]] {
            let slide = slide(&world, Mover::new().skin(skin), &shape, start, [1.0, 0.0]);
            assert_at(&slide, [start[0] + 1.0, 0.5 + skin], (&shape, skin, start));
        }
    }
}

#[test]
fn a_character_without_room_stays_between_the_walls() {
    let world = level([line(&[[-0.4, -9.0], [-0.4, 9.0]]), line(&[[0.4, -9.0], [0.4, 9.0]])]);
    for (shape, skin) in characters() {
        let slide = walk(&world, Mover::new().skin(skin), &shape, [0.0, 0.0], [5.0, 1.0], 5);
        assert_at(&slide, [0.0, 1.0], &shape);
        assert!(slide.is_stuck());
    }
}

#[test]
fn a_floating_character_slides_along_everything() {
    let world = level([Body::<D2>::fixed(Shape::plane([-0.6, 0.8]))]);
    let slide = slide(&world, Mover::new().floats(true), &Shape::ball(0.5), [-0.3, 0.4], [0.0, -5.0]);
    assert_at(&slide, [-0.3 - 2.4, 0.4 - 1.8], "the ball");
    assert!(!slide.is_grounded());
}

#[test]
fn bad_input_is_named() {
    let (world, ball) = (level([floor()]), Shape::ball(0.5));
    let error = |mover: Mover<D2>, shape: &Shape<D2>, by: [f64; 2]| {
        mover.slide(&world, shape, &Pose::at([0.0, 1.0]), by, &Filter::new()).unwrap_err().to_string()
    };
    let mover = Mover::new();
    assert!(error(mover.skin(-1.0), &ball, [0.0; 2]).starts_with("`skin`"));
    assert!(error(mover.up([0.0, 0.0]), &ball, [0.0; 2]).starts_with("`up`"));
    assert!(error(mover.max_slope(45.0), &ball, [0.0; 2]).contains("radians"));
    assert!(error(mover, &ball, [f64::NAN, 0.0]).starts_with("`by`"));
    assert!(error(mover, &ball, [1e20, 0.0]).starts_with("`by`"));
    assert!(error(mover, &Shape::plane([0.0, 1.0]), [0.0; 2]).contains("convex"));
    assert!(error(mover, &Shape::hull([[0.0, 0.0]]), [0.0; 2]).starts_with("`skin`"));
}
