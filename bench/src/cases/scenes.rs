//! The scenes beyond the slow gas in which prall meets its peers.

use std::path::PathBuf;
use std::rc::Rc;

use prall::glam::DVec3;
use prall::{D2, D3, World};

use super::gas::{PACKING, SLOW, UNIT_BALL, gas, half_width};
use super::{Case, Group, Proviso, Size, dungeon, everyone};
use crate::engines::{Prall, Space, peers};
use crate::race::Entrant;
use crate::random::Random;
use crate::report::grouped;
use crate::scene::{Form, Item, Material, Scene, Script};
use crate::simulation::Simulation;

pub const GRAVITY: DVec3 = DVec3::new(0.0, -9.81, 0.0);
pub const UNIT_CUBE: Form = Form::Cuboid { half_extents: DVec3::splat(0.5) };
/// The turns of 15 steps that a pile gets to settle.
pub const SETTLING: usize = 12;

pub fn cases(size: Size, mesh: Option<PathBuf>) -> Vec<Case> {
    let case = |name, count, what: &str, dimension| {
        Case::new(Group::Scenes, name, format!("{} {what}", grouped(count)), dimension)
    };
    let mut cases = Vec::new();
    for (name, count, turns, steps) in [("fast-gas-10k", 10_000, 11, 15), ("fast-gas-100k", 100_000, 5, 3)] {
        let count = size.of(count);
        cases.extend([(2, 6.0), (3, 4.0)].map(|(dimension, lead)| {
            case(name, count, "balls, speed 60", dimension)
                .provided(Proviso::PeerContains)
                .plan(1, turns, steps)
                .lead(lead)
                .against_peers(move || Scene { fast: true, ..gas(dimension, count, 60.0) })
        }));
    }

    let count = size.of(10_000);
    cases.extend([2, 3].map(|dimension| {
        case("steered-gas", count, "balls, all steered", dimension)
            .plan(1, 7, 15)
            .lead(3.0)
            .against_peers(move || Scene { script: Script::Steer(0.02), ..gas(dimension, count, SLOW) })
    }));

    let count = size.of(20_000);
    cases.extend([2, 3].map(|dimension| {
        case("bullets", count, "bullets", dimension).plan(7, 7, 10).lead(5.0).between(move || {
            let scene = Rc::new(bullets(dimension, count, size.of(300), size.of(200)));
            let first = if dimension == 2 { with_copy::<D2>(&scene) } else { with_copy::<D3>(&scene) };
            [first].into_iter().chain(peers(&scene)).collect()
        })
    }));

    let count = size.of(2_000);
    cases.extend([2, 3].map(|dimension| {
        case("tumbling", count, "tumbling boxes", dimension)
            .plan(1, 21, 30)
            .lead(2.0)
            .against_peers(move || tumbling(dimension, count))
    }));

    let count = size.of(1_000);
    let level = mesh.as_ref().and_then(|path| path.file_name());
    let level = level.map_or("a hall of pillars".into(), |name| name.to_string_lossy().into_owned());
    cases.push(Case {
        entrants: Rc::new(move || dungeon::scene(mesh.as_deref(), count).map(everyone)),
        ..case("dungeon", count, &format!("fast balls in {level}"), 3).lead(3.5)
    });

    let count = size.of(5_000);
    cases.extend([2, 3].map(|dimension| {
        case("pile", count, "balls in a pile", dimension)
            .plan(SETTLING, 15, 15)
            .lead(1.2)
            .provided(Proviso::NoDeeper)
            .against_peers(move || pile(dimension, count))
    }));

    let count = size.of(2_000);
    cases.extend([2, 3].map(|dimension| {
        case("pyramid", count, "boxes in a pyramid", dimension)
            .plan(4, 21, 15)
            .lead(1.2)
            .against_peers(move || pyramid(dimension, count))
    }));
    cases
}

/// prall, copying its world before each step as a game with rollback would. The peers are spared that.
fn with_copy<D: Space>(scene: &Rc<Scene>) -> Entrant {
    Simulation::<Prall<D>>::entrant(scene, |run| {
        let mut copy = World::new();
        run.engine.chore = Some(Box::new(move |world| copy.clone_from(world)));
    })
}

/// Bullets leave one point in all directions, ignore each other, and bounce off heavy, drifting targets.
fn bullets(dimension: usize, count: usize, per_step: usize, targets: usize) -> Scene {
    const TARGETS: u32 = 1;
    const BULLETS: u32 = 2;
    let (mut scene, mut random) = (Scene::new(dimension), Random::new(dimension));
    let target = scene.add_form(Form::Ball { radius: 1.0 });
    let bullet = scene.add_form(Form::Ball { radius: 0.05 });
    let field = DVec3::splat(60.0);
    for centre in random.scatter(&vec![1.0; targets], [-field, field], |centre| centre.length() > 10.0) {
        let body = Item::moving(target, centre, Material::ELASTIC).with_velocity(random.velocity(1.0));
        scene.items.push(Item { mass: Some(1000.0), layers: TARGETS, ..body });
    }
    let shot =
        Item { layers: BULLETS, hits: TARGETS, ..Item::moving(bullet, DVec3::ZERO, Material::ELASTIC) };
    let bullets = (0..count).map(|_| shot.with_velocity(60.0 * random.direction())).collect();
    Scene { script: Script::Fire { bullets, per_step }, ..scene }
}

/// The gas, with unit cubes that spin.
fn tumbling(dimension: usize, count: usize) -> Scene {
    let (mut scene, mut random) = (Scene::new(dimension), Random::new(dimension));
    // A little wider, since the cubes start as far apart as their corners reach.
    let half = half_width(dimension, count as f64, PACKING) + 0.5;
    scene.enclose(-half, half, Material::ELASTIC);
    let cube = scene.add_form(UNIT_CUBE);
    let centres = random.scatter(&vec![0.5 * (dimension as f64).sqrt(); count], [-half, half], |_| true);
    assert_eq!(centres.len(), count, "the boxes do not fit");
    for centre in centres {
        let mut item = Item::moving(cube, centre, Material::ELASTIC).with_velocity(random.velocity(SLOW));
        (item.state.rotation, item.state.spin) = (random.rotation(), random.spin(SLOW));
        scene.items.push(item);
    }
    scene
}

/// Balls fall from a shaken lattice into a bin about twice as wide as the pile is high.
pub fn pile(dimension: usize, count: usize) -> Scene {
    const SPACING: f64 = 1.1;
    let material = Material { restitution: 0.2, friction: 0.5 };
    let (mut scene, mut random) = (Scene::new(dimension), Random::new(dimension));
    let columns = (2.0 * count as f64).powf(1.0 / dimension as f64) as usize;
    let per_layer = columns.pow(dimension as u32 - 1);
    let width = SPACING * columns as f64;
    scene.enclose(DVec3::ZERO, DVec3::splat(width), material);
    let ball = scene.add_form(UNIT_BALL);
    for number in 0..count {
        let place = [number % columns, number / per_layer, number % per_layer / columns];
        let cell = SPACING * DVec3::from_array(place.map(|index| index as f64));
        let centre = random.point(cell + 0.51, cell + SPACING - 0.51);
        scene.items.push(Item::moving(ball, centre, material));
    }
    Scene { gravity: GRAVITY, ..scene }
}

/// Whole layers of unit cubes, until there are at least `count`. Each stands on two below it, or four in 3D.
pub fn pyramid(dimension: usize, count: usize) -> Scene {
    const SPACING: f64 = 1.05;
    let material = Material { restitution: 0.0, friction: 0.5 };
    let mut scene = Scene::new(dimension);
    let ground = scene.add_form(Form::Cuboid { half_extents: DVec3::new(100.0, 1.0, 100.0) });
    scene.items.push(Item::fixed(ground, DVec3::NEG_Y, material));
    let cube = scene.add_form(UNIT_CUBE);
    let in_layer = |side: usize| side.pow(dimension as u32 - 1);
    let layers = (1..=count).find(|&layers| (1..=layers).map(in_layer).sum::<usize>() >= count).unwrap_or(1);
    for layer in 0..layers {
        let side = layers - layer;
        let across = |index: usize| SPACING * (index as f64 - 0.5 * (side - 1) as f64);
        for number in 0..in_layer(side) {
            let z = if dimension == 2 { 0.0 } else { across(number / side) };
            let centre = DVec3::new(across(number % side), layer as f64 + 0.5, z);
            scene.items.push(Item::moving(cube, centre, material));
        }
    }
    Scene { gravity: GRAVITY, ..scene }
}
