//! Scenes in which props fall, topple and get stirred, timed from their first step to their last.

use prall::glam::DVec3;

use super::gas::gas;
use super::props::{DULL, Stage, cuboid, terrain};
use super::{Case, Group, Size};
use crate::report::grouped;
use crate::scene::{Form, Material, Scene};

pub const STEPS: usize = 360;
const LIVELY: Material = Material { restitution: 0.6, friction: 0.3 };

/// Gives the scene for a dimension and a count.
type Builder = fn(usize, usize) -> Scene;
/// A name, what there is, how many in 2D and in 3D, and its scene.
type Recipe = (&'static str, &'static str, [usize; 2], Builder);

const RECIPES: [Recipe; 6] = [
    ("heap", "mixed props fall in a heap", [1000, 500], |axes, count| heap(axes, count, DULL, Stage::mixed)),
    ("lively", "lively props fall in a heap", [500, 200], |axes, count| {
        heap(axes, count, LIVELY, Stage::mixed)
    }),
    ("compounds", "compounds fall in a heap", [500, 200], |axes, count| heap(axes, count, DULL, Stage::tee)),
    ("drum", "cubes in a turning drum", [1000, 500], drum),
    ("cannonball", "bricks meet a cannonball", [400, 400], cannonball),
    ("hills", "mixed props fall on hills", [300, 300], hills),
];

pub fn cases(size: Size, runs: usize) -> Vec<Case> {
    let both = |(name, what, counts, scene): Recipe| {
        [2, 3].map(|dimension| {
            let count = size.of(counts[dimension - 2]);
            Case::new(Group::Busy, name, format!("{} {what}", grouped(count)), dimension)
                .whole_run(STEPS, runs)
                .lead(1.0)
                .worst_within(2.0, 0.0)
                .against_peers(move || scene(dimension, count))
        })
    };
    RECIPES.into_iter().flat_map(both).collect()
}

/// Scenes of the kind and size that the peers show themselves with. Each is run once, for three seconds.
pub fn large_cases(size: Size) -> Vec<Case> {
    let recipes: [(&str, &str, usize, usize, Builder); 4] = [
        ("tumbler", "boxes in a tumbler", 2, 2000, drum),
        ("washer", "boxes in a washer", 3, 8000, drum),
        ("meadow", "mixed props on a mesh", 3, 2000, hills),
        ("hail", "bouncy balls, speed 250", 2, 5000, |axes, count| Scene {
            fast: true,
            ..gas(axes, count, 250.0)
        }),
    ];
    let case = |(name, what, dimension, count, scene): (_, _, _, _, Builder)| {
        let count = size.of(count);
        Case::new(Group::Scenes, name, format!("{} {what}", grouped(count)), dimension)
            .whole_run(STEPS / 2, 1)
            .against_peers(move || scene(dimension, count))
    };
    recipes.into_iter().map(case).collect()
}

/// The side of a square or cube of `count` cells.
fn side(dimension: usize, count: usize) -> usize {
    (count as f64).powf(1.0 / dimension as f64).round() as usize
}

pub fn heap(
    dimension: usize,
    count: usize,
    material: Material,
    form: fn(&mut Stage, usize) -> Form,
) -> Scene {
    let (mut stage, per_row) = (Stage::new(dimension, material), side(dimension, count));
    let width = 1.1 * per_row as f64 + 0.9;
    stage.room([width, 60.0, width]);
    stage.rain(count, per_row, 2.0, form);
    stage.finish()
}

pub fn drum(dimension: usize, count: usize) -> Scene {
    let (mut stage, per_row) = (Stage::new(dimension, DULL), side(dimension, count) + 1);
    let walls = stage.walls(DVec3::splat(0.3 * per_row as f64 + 0.5)).collect();
    stage.kinematic(Form::Compound(walls), [0.0; 3]).state.spin = 0.5 * DVec3::Z;
    for number in 0..count {
        let cell = [0, 1, 2].map(|axis| (number / per_row.pow(axis) % per_row) as f64 - 0.5 * per_row as f64);
        let position = cell.map(|cell| 0.4 * cell + stage.random.between(0.0, 0.05));
        stage.prop(cuboid([0.125; 3]), position);
    }
    stage.finish()
}

/// A heavy ball at speed 40 strikes a standing wall: its end in 2D, and its face in 3D.
fn cannonball(dimension: usize, count: usize) -> Scene {
    let (mut stage, rows) = (Stage::new(dimension, DULL), side(2, count));
    stage.ground();
    for (row, column) in (0..count).map(|number| (number / rows, number % rows)) {
        let x = 1.02 * (column as f64 + 0.5 * (row % 2) as f64);
        stage.prop(cuboid([0.5, 0.25, 0.3]), [x, 0.25 + 0.5 * row as f64, 0.0]);
    }
    let aim = DVec3::new(0.47 * rows as f64, 0.3 * rows as f64 + 2.0, 0.0);
    let heading = if dimension == 2 { DVec3::X } else { DVec3::Z };
    let ball = stage.prop(Form::Ball { radius: 1.0 }, (aim - 25.0 * heading).into());
    (ball.mass, ball.state.velocity) = (ball.mass.map(|mass| 8.0 * mass), 40.0 * heading);
    stage.finish()
}

/// Three layers of props fall into a bumpy bowl.
fn hills(dimension: usize, count: usize) -> Scene {
    let (mut stage, per_row) = (Stage::new(dimension, DULL), side(dimension - 1, count / 3));
    let middle = 0.55 * per_row as f64;
    let half = middle + 10.0;
    let height = |x: f64, z: f64| 0.3 * x.sin() * (0.8 * z).cos() + 5.0 * (x * x + z * z) / (half * half);
    stage.fixed(terrain(dimension, (2.5 * half) as u32, 2.0 * half, height), [middle, 0.0, middle]);
    stage.rain(count, per_row, 6.0, Stage::mixed);
    stage.finish()
}
