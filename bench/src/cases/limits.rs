//! Worlds that are very large, mostly asleep, or far from even.

use std::rc::Rc;

use prall::glam::DVec3;
use prall::{Body, D2, D3, Vector, Wrap};

use super::gas::{PACKING, SLOW, UNIT_BALL, add_balls, gas, half_width};
use super::scenes::{GRAVITY, UNIT_CUBE};
use super::{Case, Group, Proviso, Size, prall_alone, prall_with_threads};
use crate::engines::{Prall, Space};
use crate::race::{Entrant, Per};
use crate::random::Random;
use crate::report::grouped;
use crate::scene::{Form, Item, Material, Scene};
use crate::simulation::Simulation;

pub fn cases(size: Size) -> Vec<Case> {
    let case = |name, title: &str, dimension| Case::new(Group::Limits, name, title, dimension);
    let mut cases = Vec::new();
    cases.extend([2, 3].map(|dimension| {
        case("scale", "The gas, per ball", dimension)
            .per(Per::Body)
            .provided(Proviso::BytesPerBody(500))
            .plan(1, 5, 10)
            .between(move || scale(dimension, size))
    }));
    cases.extend([2, 3].map(|dimension| {
        case("sleep", "100 bouncing balls", dimension).plan(1, 9, 60).between(move || {
            let sleepers = size.of(100_000);
            vec![
                prall_alone(bouncing(dimension, 0)).variant("alone"),
                prall_alone(bouncing(dimension, sleepers))
                    .variant(format!("{} more at rest", grouped(sleepers)))
                    .at_most(2.0),
            ]
        })
    }));
    cases.extend([2, 3].map(|dimension| {
        let count = size.of(10_000);
        case("uneven", &format!("{} balls, per impact", grouped(count)), dimension)
            .per(Per::Impact)
            .plan(1, 5, 20)
            .between(move || {
                vec![
                    prall_alone(gas(dimension, count, SLOW)).variant("even gas"),
                    prall_alone(mixed(dimension, count)).variant("sizes 1,000 to 1").at_most(5.0),
                    prall_alone(clump(dimension, count)).variant("one clump").at_most(5.0),
                    prall_alone(far_apart(dimension, count)).variant("a million units apart").at_most(5.0),
                ]
            })
    }));
    cases.extend([2, 3].map(|dimension| {
        let (tiles, balls) = (size.of(100_000), size.of(10_000));
        case("tiles", &format!("{} balls over {} tiles", grouped(balls), grouped(tiles)), dimension)
            .plan(1, 9, 30)
            .between(move || {
                let scene = Rc::new(over_tiles(dimension, tiles, balls));
                let edited = if dimension == 2 {
                    with_edits::<D2>(&scene, tiles)
                } else {
                    with_edits::<D3>(&scene, tiles)
                };
                vec![
                    prall_with_threads(&scene, 1).variant("no edits"),
                    edited.variant("a tile replaced in each step").at_most(2.0),
                ]
            })
    }));
    cases.extend([2, 3].map(|dimension| {
        let side = (size.of(10_000) as f64).powf(1.0 / dimension as f64).round() as usize;
        let title = format!("{} balls fill 45 %, per impact", grouped(side.pow(dimension as u32)));
        case("dense-gas", &title, dimension)
            .per(Per::Impact)
            .plan(1, 5, 10)
            .between(move || if dimension == 2 { dense::<D2>(side) } else { dense::<D3>(side) })
    }));
    cases
}

/// A dense gas that starts on a lattice, in a world that wraps and between walls.
fn dense<D: Space>(side: usize) -> Vec<Entrant> {
    let spacing = (UNIT_BALL.volume(D::AXES) / 0.45).powf(1.0 / D::AXES as f64);
    let width = spacing * side as f64;
    let lattice = || {
        let (mut scene, mut random) = (Scene::new(D::AXES), Random::new(D::AXES));
        let ball = scene.add_form(UNIT_BALL);
        scene.items.extend((0..side.pow(D::AXES as u32)).map(|number| {
            let cell = DVec3::from([0, 1, 2].map(|axis| (number / side.pow(axis) % side) as f64 + 0.5));
            Item::moving(ball, spacing * cell, Material::ELASTIC).with_velocity(random.velocity(SLOW))
        }));
        scene
    };
    let periodic = Simulation::<Prall<D>>::entrant(&Rc::new(lattice()), move |run| {
        let wrap = Wrap::new(D::Vector::ZERO, D::Vector::splat(width)).expect("the box has a volume");
        run.engine.world.set_wrap(Some(wrap)).expect("the balls are small");
    });
    let mut walled = lattice();
    walled.enclose(DVec3::ZERO, DVec3::splat(width), Material::ELASTIC);
    vec![periodic.variant("periodic"), prall_alone(walled).variant("between walls")]
}

/// The gas, with a floor of unit tiles that come last among the bodies. In 2D the tiles are many rows deep.
fn over_tiles(dimension: usize, tiles: usize, balls: usize) -> Scene {
    let mut scene = gas(dimension, balls, SLOW);
    let [corner, _] = scene.enclosure.expect("the gas has a box");
    let (tile, per_row) = (scene.add_form(UNIT_CUBE), tiles.isqrt());
    let across = if dimension == 2 { DVec3::NEG_Y } else { DVec3::Z };
    for number in 0..tiles {
        let offset = DVec3::X * (number % per_row) as f64 + across * (number / per_row) as f64;
        scene.items.push(Item::fixed(tile, corner + offset - 0.49 * DVec3::Y, Material::ELASTIC));
    }
    scene
}

fn with_edits<D: Space>(scene: &Rc<Scene>, count: usize) -> Entrant {
    Simulation::<Prall<D>>::entrant(scene, move |run| {
        let (mut tiles, mut next) = (run.handles.split_off(run.handles.len() - count), 0);
        run.engine.chore = Some(Box::new(move |world| {
            let old = &world[tiles[next]];
            let tile = Body::from_definition(old.definition(), old.shape().clone());
            world.remove(tiles[next]).expect("the tile exists");
            tiles[next] = world.add(tile).expect("it was valid before");
            next = (next + 1) % count;
        }));
    })
}

fn scale(dimension: usize, size: Size) -> Vec<Entrant> {
    let entrant = |count| {
        let count = size.of(count);
        prall_alone(gas(dimension, count, SLOW)).variant(format!("{} balls", grouped(count)))
    };
    vec![entrant(10_000), entrant(100_000).at_most(3.0), entrant(1_000_000).at_most(3.0)]
}

/// A small gas under gravity, and beside its box a floor with balls lying on it.
fn bouncing(dimension: usize, sleepers: usize) -> Scene {
    const SPACING: f64 = 1.5;
    let mut scene = Scene { gravity: GRAVITY, sleep: true, ..Scene::new(dimension) };
    let width = 2.0 * half_width(dimension, 100.0 * UNIT_BALL.volume(dimension), PACKING);
    scene.enclose(DVec3::ZERO, width, Material::ELASTIC);
    add_balls(&mut scene, 100, [DVec3::ZERO, width], SLOW, |_| true);
    if sleepers > 0 {
        let material = Material { restitution: 0.0, friction: 0.5 };
        let columns = if dimension == 2 { sleepers } else { sleepers.isqrt() + 1 };
        let (start, length) = (width.x + 10.0, SPACING * columns as f64);
        let floor =
            scene.add_form(Form::Cuboid { half_extents: DVec3::new(0.5 * length + 1.0, 1.0, length + 1.0) });
        scene.items.push(Item::fixed(floor, DVec3::new(start + 0.5 * length, -1.0, 0.0), material));
        let ball = scene.add_form(UNIT_BALL);
        scene.items.extend((0..sleepers).map(|number| {
            let [x, z] = [number % columns, number / columns].map(|index| SPACING * index as f64);
            Item::moving(ball, DVec3::new(start + x, 0.5, z), material)
        }));
        scene.enclosure = None;
    }
    scene
}

/// Half of the balls have unit diameter, and the rest are spread evenly in the logarithm down to 0.001.
/// All have the same mass, and so the same speeds.
fn mixed(dimension: usize, count: usize) -> Scene {
    let (mut scene, mut random) = (Scene::new(dimension), Random::new(dimension));
    let radius =
        |number: usize| 0.5 * 1e-3_f64.powf((2.0 * number as f64 / (count - 1) as f64 - 1.0).max(0.0));
    let radii: Vec<_> = (0..count).map(radius).collect();
    let volume = radii.iter().map(|&radius| Form::Ball { radius }.volume(dimension)).sum();
    let half = half_width(dimension, volume, PACKING);
    scene.enclose(-half, half, Material::ELASTIC);
    for (centre, &radius) in random.scatter(&radii, [-half, half], |_| true).into_iter().zip(&radii) {
        let ball = scene.add_form(Form::Ball { radius });
        scene.items.push(Item::moving(ball, centre, Material::ELASTIC).with_velocity(random.velocity(SLOW)));
    }
    scene
}

/// A dense cloud, free to spread in a box a thousand times as wide.
fn clump(dimension: usize, count: usize) -> Scene {
    let mut scene = Scene::new(dimension);
    let packing = if dimension == 2 { 0.4 } else { 0.25 };
    let half = half_width(dimension, count as f64 * UNIT_BALL.volume(dimension), packing);
    scene.enclose(-1000.0 * half, 1000.0 * half, Material::ELASTIC);
    add_balls(&mut scene, count, [-half, half], SLOW, |_| true);
    scene
}

/// The gas, shared among four boxes at the corners of a square a million units wide.
fn far_apart(dimension: usize, count: usize) -> Scene {
    let mut scene = Scene::new(dimension);
    let half = half_width(dimension, (count / 4) as f64 * UNIT_BALL.volume(dimension), PACKING);
    for corner in [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X + DVec3::Y] {
        let [min, max] = [1e6 * corner - half, 1e6 * corner + half];
        scene.enclose(min, max, Material::ELASTIC);
        add_balls(&mut scene, count / 4, [min, max], SLOW, |_| true);
    }
    Scene { enclosure: None, ..scene }
}
