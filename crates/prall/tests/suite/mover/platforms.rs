//! One-way and moving platforms.

use super::*;

/// Lets the character fall and walk for some frames, as a game would.
fn play(
    world: &mut World2,
    mover: Mover<D2>,
    shape: &Shape<D2>,
    from: [f64; 2],
    run: f64,
    frames: u32,
) -> Slide<D2> {
    let mut last = slide(world, mover, shape, from, [0.0; 2]);
    for _ in 0..frames {
        last = slide(world, mover.ride(DT), shape, last.position(), [run * DT, -0.01]);
        world.step(DT).unwrap();
    }
    last
}

#[test]
fn a_one_way_platform_bears_only_what_comes_wholly_from_above() {
    let tiles = (-4..4).map(f64::from).map(|x| block([x, -0.2], [x + 1.0, 0.0]).one_way([0.0, 1.0]));
    for world in [level(tiles), level([line(&[[-4.0, 0.0], [4.0, 0.0]]).one_way([0.0, 1.0])])] {
        for (shape, skin) in characters() {
            let (mover, top) = (Mover::new().skin(skin), 0.5 + skin);
            for frames in [1, 40] {
                let go = |from, by| walk(&world, mover, &shape, from, by, frames);
                assert_at(&go([-1.0, -2.0], [2.0, 4.0]), [1.0, 2.0], (&shape, "jumping through"));
                assert_at(&go([-3.0, 2.0], [6.0, -4.0]), [3.0, top], (&shape, "landing"));
                assert_at(&go([-3.0, 0.45], [6.0, -0.4]), [3.0, 0.05], (&shape, "not high enough"));
                assert_at(&go([-6.0, 0.3], [12.0, 0.0]), [6.0, 0.3], (&shape, "from the side"));
            }
            assert!(!slide(&world, mover, &shape, [0.0, 0.3], [0.0; 2]).is_grounded());
            let dropped = slide(&world, mover.drops(true), &shape, [0.0, top], [0.0, -0.02]);
            let next = slide(&world, mover, &shape, dropped.position(), [0.0, -1.0]);
            assert!(next.position().y < 0.0, "{shape:?} {skin} {next:?}");
        }
    }
}

#[test]
fn a_one_way_ramp_is_walked_up_from_its_foot() {
    let ramp = line(&[[1.0, 0.0], [3.0, 1.5], [5.0, 2.0], [9.0, 2.0]]).one_way([0.0, 1.0]);
    let world = level([floor(), ramp]);
    for (shape, skin) in characters() {
        for frames in [1, 90] {
            let run = walk(&world, Mover::new().skin(skin), &shape, [0.0, 0.5 + skin], [8.0, 0.0], frames);
            assert_at(&run, [8.0, 2.5 + skin], (&shape, skin, frames));
        }
    }
}

#[test]
fn a_platform_carries_in_every_direction() {
    for (shape, skin) in characters() {
        for velocity in [[3.0, 0.0], [0.0, 90.0], [-2.0, -90.0]] {
            let platform = Body::kinematic(Shape::contour([[-3.0, 0.0], [3.0, 0.0]])).one_way([0.0, 1.0]);
            let mut world = level([platform.velocity(velocity)]);
            let last = play(&mut world, Mover::new().skin(skin), &shape, [0.0, 0.5 + skin], 1.0, 30);
            assert_at(&last, DVec2::from(velocity) * 0.5 + DVec2::new(0.5, 0.5 + skin), (&shape, velocity));
            assert!(last.is_grounded() && last.carried().distance(DVec2::from(velocity) * DT) < 1e-9);
        }
    }
}

#[test]
fn a_turntable_carries_round_and_a_seesaw_keeps_its_rider() {
    let table = Body::kinematic(Shape::cylinder(4.0, 0.5)).spin([0.0, std::f64::consts::PI, 0.0]);
    let (mut world, crate_) = (level([table]), Shape::cuboid([0.5; 3]));
    let mut last = slide(&world, Mover::new(), &crate_, [2.0, 1.0, 0.0], [0.0; 3]);
    for _ in 0..30 {
        last = slide(&world, Mover::new().ride(DT), &crate_, last.position(), [0.0, -0.01, 0.0]);
        world.step(DT).unwrap();
    }
    assert_at(&last, [0.0, 1.0, -2.0], "the rider");

    for (shape, skin) in characters() {
        let mut world = level([Body::kinematic(Shape::cuboid([5.0, 0.1])).rotated(0.3).spin(-1.0)]);
        let mut last = slide(&world, Mover::new().skin(skin), &shape, [3.0, 3.0], [0.0, -3.0]);
        for _ in 0..40 {
            last = slide(&world, Mover::new().skin(skin).ride(DT), &shape, last.position(), [0.0, -0.001]);
            world.step(DT).unwrap();
            assert!(last.is_grounded() && !last.is_stuck(), "{shape:?} {skin} {last:?}");
        }
    }
}

#[test]
fn a_fast_thin_wall_pushes_and_a_rising_lift_catches() {
    for (shape, skin) in characters() {
        let blade = Body::kinematic(Shape::contour([[0.0, 0.0], [0.0, 3.0]])).at([-2.0, 0.0]);
        let mut world = level([floor(), blade.velocity([300.0, 0.0])]);
        let last = play(&mut world, Mover::new().skin(skin), &shape, [0.0, 0.5 + skin], 0.0, 2);
        assert_at(&last, [8.5 + skin, 0.5 + skin], &shape);

        let lift = Body::kinematic(Shape::contour([[-3.0, 0.0], [3.0, 0.0]])).one_way([0.0, 1.0]);
        let mut world = level([lift.velocity([0.0, 120.0])]);
        assert_at(
            &play(&mut world, Mover::new().skin(skin), &shape, [0.0, 3.0], 0.0, 3),
            [0.0, 6.5 + skin],
            &shape,
        );
    }
}

#[test]
fn a_press_does_not_push_a_character_through_the_floor() {
    for (shape, skin) in characters() {
        let press = Body::kinematic(Shape::cuboid([9.0, 0.5])).at([0.0, 2.0]).velocity([0.0, -3.0]);
        let mut world = level([line(&[[-9.0, 0.0], [9.0, 0.0]]), press]);
        let last = play(&mut world, Mover::new().skin(skin), &shape, [0.0, 0.5 + skin], 0.0, 28);
        // The skin gives way.
        assert_at(&last, [0.0, 0.5], &shape);
        assert!(last.is_stuck());
    }
}
