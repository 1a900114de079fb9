//! Seeded random levels, and what must hold in each of them.

use prall::glam::DVec3;
use prall::query::Ray;
use prall::{D3, World3};

use super::*;
use crate::kit::Random;

const SEEDS: u64 = 16;

fn plane_level(random: &mut Random, kind: u64) -> World2 {
    let mut bodies =
        vec![Body::fixed(Shape::closed_contour([[-6.0, -3.0], [6.0, -3.0], [6.0, 6.0], [-6.0, 6.0]]))];
    match kind % 4 {
        0 => {
            let cells = (-6..6).flat_map(|x| (-3..3).map(move |y| [f64::from(x), f64::from(y)]));
            let filled = cells.filter(|&[_, y]| random.between(0.0, 1.0) < -0.25 * y + 0.2);
            bodies.extend(filled.map(|[x, y]| block([x, y], [x + 1.0, y + 1.0])));
        }
        1 => {
            let hills: Vec<_> = (-15..=15).map(|x| [0.4 * f64::from(x), random.between(-0.4, 0.4)]).collect();
            bodies.push(line(&hills));
        }
        2 => {
            let spikes: Vec<_> = (-4..=4).map(|x| [1.5 * f64::from(x), random.between(-3.0, 3.0)]).collect();
            bodies.push(line(&spikes));
        }
        _ => bodies.extend((0..24).map(|i| {
            let size = random.between(0.1, 1.0);
            let shape =
                [Shape::ball(size), Shape::cuboid([size, 0.3]), Shape::capsule(0.2, size)][i % 3].clone();
            Body::fixed(shape)
                .at([random.between(-6.0, 6.0), random.between(-3.0, 1.5)])
                .rotated(random.between(0.0, 3.0))
        })),
    }
    level(bodies)
}

fn space_level(random: &mut Random, kind: u64) -> World3 {
    let walls = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];
    let mut bodies = walls
        .map(|out| Body::fixed(Shape::plane(-out)).at(out * if out.y > 0.0 { 6.0 } else { 3.0 }))
        .to_vec();
    match kind % 4 {
        0 => {
            for [x, z] in (-3..3).flat_map(|x| (-3..3).map(move |z| [f64::from(x), f64::from(z)])) {
                let top = 0.25 * random.between(0.0, 4.0).floor();
                bodies.push(Body::fixed(Shape::cuboid([0.5; 3])).at([x + 0.5, top - 0.5, z + 0.5]));
            }
        }
        1 | 2 => {
            let bumps = if kind % 4 == 1 { 0.3 } else { 1.5 };
            let corner =
                |i: u32| [f64::from(i % 7) - 3.0, random.between(-bumps, bumps), f64::from(i / 7) - 3.0];
            let vertices: Vec<_> = (0..49).map(corner).collect();
            let cells = (0..41).filter(|i| i % 7 != 6);
            bodies.push(Body::fixed(Shape::mesh(
                vertices,
                cells.flat_map(|i| [[i, i + 1, i + 7], [i + 1, i + 8, i + 7]]),
            )));
        }
        _ => bodies.extend((0..18).map(|i| {
            let size = random.between(0.2, 1.0);
            let shape = [Shape::ball(size), Shape::cuboid([size, 0.3, 1.0]), Shape::cylinder(size, 0.5)]
                [i % 3]
                .clone();
            let place = [random.between(-3.0, 3.0), random.between(-3.0, 0.0), random.between(-3.0, 3.0)];
            let turn = prall::glam::DQuat::from_array([0; 4].map(|_| random.between(-1.0, 1.0))).normalize();
            Body::fixed(shape).at(place).rotated(turn)
        })),
    }
    level(bodies)
}

/// Runs and jumps about, and pushes on in each direction until the character must have come to rest.
fn roam<D: Dimension>(world: &World<D>, shape: &Shape<D>, random: &mut Random, seed: u64) {
    let skin = [0.0, 0.02][random.between(0.0, 2.0) as usize];
    let stairs = [0.0, 0.3][random.between(0.0, 2.0) as usize];
    let (mover, all) = (Mover::new().skin(skin).step_height(stairs).snap(stairs), Filter::new());
    let mut position = D::Vector::unit(1) * 4.5;
    for _ in 0..8 {
        let pace = [0.05, 0.3, 3.0][random.between(0.0, 3.0) as usize];
        let mut by = D::Vector::from_fn(|_| random.between(-pace, pace));
        by[1] -= 0.7 * pace;
        let mut trail = vec![position];
        for _ in 0..12 {
            let case = format!("seed {seed}, skin {skin}, stairs {stairs}, from {position:?} by {by:?}");
            let slide = mover.slide(world, shape, &Pose::at(position), by, &all).unwrap();
            assert!(!slide.is_cut_short() && !slide.is_stuck(), "{case}: {slide:?}");
            position = slide.position();
            let gap =
                world.nearest(shape, &Pose::at(position), 1.0, &all).unwrap().map_or(1.0, |it| it.1.distance);
            assert!(gap > skin - 1e-8, "{case}: the gap is {gap}");
            assert!(!slide.is_grounded() || gap < skin + 1e-8, "{case}: grounded at a gap of {gap}");
            for leg in slide.path().windows(2).filter(|leg| leg[0] != leg[1]) {
                let ray = Ray::new(leg[0], leg[1] - leg[0]).until(1.0);
                assert!(!world.ray_any(&ray, &all).unwrap(), "{case}: it went through something");
            }
            if let [.., before, last] = trail[..] {
                let (earlier, now) = ((last - before).length(), (position - last).length());
                let returns = (position - before).length() < 0.1 * now && now > 0.9 * earlier;
                assert!(!returns || now < 1e-8, "{case}: it shakes by {now}");
            }
            trail.push(position);
        }
    }
}

#[test]
fn nothing_is_entered_and_nothing_shakes_in_the_plane() {
    for seed in 0..4 * SEEDS {
        let mut random = Random(seed);
        let [ball, cube, octagon] = figures();
        let shape = &[ball, cube, octagon, Shape::capsule(0.3, 0.5)][(seed / 4 % 4) as usize];
        roam(&plane_level(&mut random, seed), shape, &mut random, seed);
    }
}

#[test]
fn nothing_is_entered_and_nothing_shakes_in_space() {
    for seed in 0..SEEDS {
        let mut random = Random(seed);
        let shapes = [
            Shape::<D3>::capsule(0.4, 0.5),
            Shape::cuboid([0.4, 0.9, 0.3]),
            Shape::cylinder(0.4, 0.8),
            Shape::ball(0.3),
        ];
        roam(&space_level(&mut random, seed), &shapes[((seed + seed / 4) % 4) as usize], &mut random, seed);
    }
}

#[test]
fn gentle_terrain_takes_nothing_from_a_walk() {
    let mut random = Random(1);
    let rows: Vec<Vec<f64>> = (0..12).map(|_| (0..12).map(|_| random.between(-0.2, 0.2)).collect()).collect();
    let hills = Shape::<D3>::heightfield(rows, 1.0);
    let middle = hills.bounds(&Pose::IDENTITY).centre();
    let world = level([Body::fixed(hills)]);
    for shape in [Shape::<D3>::capsule(0.4, 0.5), Shape::cuboid([0.4, 0.9, 0.3]), Shape::cylinder(0.4, 0.8)] {
        for skin in [0.0, 0.02] {
            let mover = Mover::new().skin(skin).snap(0.2);
            let mut position =
                slide(&world, mover, &shape, middle + DVec3::Y * 3.0, [0.0, -5.0, 0.0]).position();
            for _ in 0..40 {
                let by = DVec3::new(random.between(-0.3, 0.3), -0.01, random.between(-0.3, 0.3));
                let frame = slide(&world, mover, &shape, position, by);
                let lost = (frame.position() - position - by).with_y(0.0).length();
                assert!(
                    frame.is_grounded() && lost < 1e-6,
                    "{shape:?} {skin} {position} {by}: {lost} {frame:?}"
                );
                position = frame.position();
            }
        }
    }
}
