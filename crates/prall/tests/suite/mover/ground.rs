//! Slopes, steps and snapping.

use prall::{D3, World3};

use super::*;

fn slope(degrees: f64) -> (World2, DVec2) {
    let (sine, cosine) = libm::sincos(degrees.to_radians());
    (level([Body::fixed(Shape::plane([-sine, cosine]))]), DVec2::new(-sine, cosine))
}

#[test]
fn ground_holds_a_character_and_a_steeper_slope_does_not() {
    let (mover, ball) = (Mover::new().skin(0.01).step_height(0.3).snap(0.3), Shape::ball(0.5));
    for degrees in [0.0, 30.0, 45.0, 45.1, 70.0] {
        let (world, normal) = slope(degrees);
        let start = normal * 0.51;
        let (fall, run) =
            (slide(&world, mover, &ball, start, [0.0, -1.0]), slide(&world, mover, &ball, start, [2.0, 0.0]));
        assert_eq!(fall.is_grounded(), degrees <= 45.0);
        if degrees <= 45.0 {
            assert_at(&fall, start, degrees);
            assert_at(&run, start + DVec2::new(2.0, -2.0 * normal.x / normal.y), degrees);
            assert!(run.clip([2.0, -1.0]).distance(DVec2::new(2.0, 0.0)) < 1e-12);
        } else {
            assert_at(&fall, start + DVec2::new(-normal.y, normal.x) * -normal.x, degrees);
            assert_at(&run, start, degrees);
        }
    }
}

#[test]
fn a_ramp_is_no_launch_pad_and_ends_at_a_wall() {
    let world = level([line(&[[-9.0, 0.0], [2.0, 0.0], [5.0, 2.0], [12.0, 2.0], [15.0, 4.0], [15.0, 9.0]])]);
    for (shape, skin) in characters() {
        let mover = Mover::new().skin(skin);
        for frames in [1, 50] {
            let up = walk(&world, mover, &shape, [0.0, 0.5 + skin], [10.0, 0.0], frames);
            assert_at(&up, [10.0, 2.5 + skin], (&shape, skin, frames));
            let end = slide(&world, mover, &shape, up.position(), [10.0, 0.0]);
            assert!(end.is_grounded() && (end.position().x - 14.5 + skin).abs() < 1e-8);
            assert_at(&slide(&world, mover, &shape, end.position(), [0.1, -0.01]), end.position(), &shape);
        }
    }
}

#[test]
fn a_step_is_climbed_up_to_its_limit_at_any_pace() {
    for (shape, skin) in characters() {
        let mover = Mover::new().skin(skin).step_height(0.4);
        for (frames, fall) in [(1, 0.0), (13, -1.0), (200, -0.5)] {
            let run = |world: &World2| walk(world, mover, &shape, [0.0, 0.5 + skin], [4.0, fall], frames);
            for height in [0.05, 0.25, 0.4] {
                let climbed = run(&level([floor(), block([2.0, 0.0], [9.0, height])]));
                assert_at(&climbed, [4.0, 0.5 + skin + height], (&shape, skin, frames, height));
                assert!(climbed.is_grounded());
            }
            let blocked = run(&level([floor(), block([2.0, 0.0], [9.0, 0.41])]));
            assert!(blocked.position().x < 1.6 && blocked.position().y < 0.52, "{shape:?} {blocked:?}");
            let low = run(&level([floor(), block([2.0, 0.0], [9.0, 0.4]), block([-9.0, 1.2], [9.0, 2.0])]));
            assert!(low.position().x < 2.0, "{shape:?} {low:?}");
            let leaning = run(&level([line(&[[-9.0, 0.0], [2.0, 0.0], [2.15, 0.35], [9.0, 0.35]])]));
            assert_at(&leaning, [4.0, 0.85 + skin], (&shape, skin, frames));
        }
    }
}

#[test]
fn a_capsule_climbs_a_step_and_not_a_wall_in_space() {
    for (height, expected) in [(0.2, [4.0, 1.21, 1.0]), (2.0, [1.49, 1.01, 1.0])] {
        let ledge = Body::fixed(Shape::cuboid([5.0, height / 2.0, 5.0])).at([7.0, height / 2.0, 0.0]);
        let world: World3 = level([Body::fixed(Shape::plane([0.0, 1.0, 0.0])), ledge]);
        for shape in [Shape::<D3>::capsule(0.5, 0.5), Shape::cylinder(0.5, 1.0)] {
            let mover = Mover::new().skin(0.01).step_height(0.3);
            let slide = slide(&world, mover, &shape, [0.0, 1.01, 0.0], [4.0, 0.0, 1.0]);
            assert_at(&slide, expected, &shape);
            assert!(slide.is_grounded());
        }
    }
}

#[test]
fn stairs_are_walked_both_ways_without_leaving_the_ground() {
    for (rise, tread) in [(0.18, 0.28), (0.25, 1.0), (0.2, 0.2)] {
        let stair = |i: i32| block([1.0 + tread * f64::from(i), 0.0], [30.0, rise * f64::from(i + 1)]);
        let (world, length) = (level((0..6).map(stair).chain([floor()])), 6.0 * tread + 2.0);
        for (shape, skin) in characters() {
            let mover = Mover::new().skin(skin).step_height(0.3).snap(0.3);
            let mut position = DVec2::new(0.0, 0.5 + skin);
            for (way, height) in [(1.0, 6.0 * rise), (-1.0, 0.0)] {
                let goal = DVec2::new(position.x + way * length, 0.5 + skin + height);
                for _ in 0..60 {
                    let frame = slide(&world, mover, &shape, position, [way * length / 60.0, -0.003]);
                    assert!(frame.is_grounded(), "{shape:?} {skin} {tread} {way} {position}");
                    position = frame.position();
                }
                assert!(
                    position.distance(goal) < 1e-8,
                    "{shape:?} {skin} {tread} is at {position}, not {goal}"
                );
            }
        }
    }
}

#[test]
fn snap_follows_a_drop_within_its_limit_and_lets_a_jump_go() {
    for (shape, skin) in characters() {
        let (mover, start) = (Mover::new().skin(skin).snap(0.3), [0.0, 0.5 + skin]);
        for (drop, fall) in [(0.1, 0.1), (0.3, 0.3), (0.35, 0.0), (5.0, 0.0)] {
            let world = level([block([-9.0, -9.0], [1.0, 0.0]), floor().at([0.0, -drop])]);
            let run = slide(&world, mover, &shape, start, [4.0, 0.0]);
            assert_at(&run, [4.0, 0.5 + skin - fall], (&shape, skin, drop));
            assert_eq!(run.is_grounded(), fall > 0.0);
            assert_at(&slide(&world, mover, &shape, start, [0.0, 0.1]), [0.0, 0.6 + skin], "a jump");
        }
        let hill = level([line(&[[-9.0, 0.0], [1.0, 0.0], [7.0, -4.0], [20.0, -4.0]])]);
        assert_at(&slide(&hill, mover, &shape, start, [9.0, 0.0]), [9.0, skin - 3.5], (&shape, skin));
        assert_at(&slide(&hill, mover, &shape, [0.0, 0.7], [0.1, 0.0]), [0.1, 0.7], "in the air");
    }
}

#[test]
fn up_may_point_down_the_y_axis() {
    let world = level([block([0.0, 160.0], [320.0, 176.0]), block([100.0, 156.0], [320.0, 160.0])]);
    let mover = Mover::new().up([0.0, -3.0]).step_height(4.0);
    let slide = slide(&world, mover, &Shape::cuboid([6.0, 8.0]), [20.0, 150.0], [120.0, 30.0]);
    assert_at(&slide, [140.0, 148.0], "the hero");
    assert!(slide.is_grounded());
}
