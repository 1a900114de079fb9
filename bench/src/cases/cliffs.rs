//! Small scenes that can make an engine which follows every impact spend seconds on one step.

use prall::glam::DVec3;

use super::props::{DULL, Stage, cuboid, terrain};
use super::{Case, Group};
use crate::scene::{Form, Material, Scene};

const STEPS: usize = 180;
const COIN: Form = Form::Cylinder { radius: 0.012, half_length: 0.001 };

/// A name, a title, the dimensions, and the scene for one of them.
type Recipe = (&'static str, &'static str, &'static [usize], fn(usize) -> Scene);

const RECIPES: [Recipe; 7] = [
    ("rough-rods", "Rough rods land at a slant", &[2, 3], rough_rods),
    ("fine-ground", "A crate lands flat on fine ground", &[2, 3], fine_ground),
    ("corridor", "A ball in a corridor that it just fits", &[2], corridor),
    ("piston", "A piston squeezes elastic boxes", &[2, 3], piston),
    ("one-spot", "100 balls start on one spot", &[2, 3], one_spot),
    ("coin-under-crate", "A crate lands on a coin", &[3], coin_under_crate),
    ("coins", "20 coins fall in a jar", &[3], coins),
];

pub fn cases(runs: usize) -> Vec<Case> {
    let each = |(name, title, dimensions, scene): Recipe| {
        dimensions.iter().map(move |&dimension| {
            Case::new(Group::Cliffs, name, title, dimension)
                .whole_run(STEPS, runs)
                .worst_within(5.0, 2e-3)
                .against_peers(move || scene(dimension))
        })
    };
    RECIPES.into_iter().flat_map(each).collect()
}

fn rough_rods(dimension: usize) -> Scene {
    let mut stage = Stage::new(dimension, Material { restitution: 0.0, friction: 2.0 });
    stage.ground();
    for number in 0..20 {
        let rod = stage.turned_prop(cuboid([0.5, 0.025, 0.025]), [4.0 * f64::from(number), 1.5, 0.0]);
        (rod.state.velocity, rod.state.spin) = (5.0 * DVec3::X, -2.0 * DVec3::Z);
    }
    stage.finish()
}

/// The crate covers 200 segments or triangles.
fn fine_ground(dimension: usize) -> Scene {
    let mut stage = Stage::new(dimension, DULL);
    stage.fixed(terrain(dimension, if dimension == 2 { 400 } else { 20 }, 4.0, |_, _| 0.0), [0.0; 3]);
    stage.prop(cuboid([1.0, 0.5, 1.0]), [0.313, 1.0, 0.07]);
    stage.finish()
}

fn corridor(dimension: usize) -> Scene {
    let mut stage = Stage::new(dimension, Material::ELASTIC);
    stage.scene.gravity = DVec3::ZERO;
    for y in [-0.5, 0.5] {
        stage.fixed(terrain(dimension, 1, 100.0, |_, _| 0.0), [0.0, y, 0.0]);
    }
    stage.prop(Form::Ball { radius: 0.5 }, [0.0; 3]).state.velocity = DVec3::new(5.0, 1.5, 0.0);
    stage.finish()
}

fn piston(dimension: usize) -> Scene {
    let mut stage = Stage::new(dimension, Material { restitution: 1.0, friction: 0.5 });
    stage.room([6.0; 3]);
    stage.kinematic(cuboid([0.2, 1.0, 1.0]), [1.0, 1.01, 3.0]).state.velocity = 1.3 * DVec3::X;
    for number in 0..5 {
        stage.prop(cuboid([0.25; 3]), [2.0 + 0.6 * f64::from(number), 0.25, 3.0]);
    }
    stage.finish()
}

fn one_spot(dimension: usize) -> Scene {
    let mut stage = Stage::new(dimension, DULL);
    stage.ground();
    for _ in 0..100 {
        let x = stage.random.between(0.0, 0.01);
        stage.prop(Form::Ball { radius: 0.25 }, [x, 3.0, 0.0]);
    }
    stage.finish()
}

fn coin_under_crate(dimension: usize) -> Scene {
    let mut stage = Stage::new(dimension, DULL);
    stage.ground();
    stage.prop(COIN, [0.0, 0.001, 0.0]);
    stage.turned_prop(cuboid([0.4; 3]), [0.1, 1.5, 0.05]);
    stage.finish()
}

fn coins(dimension: usize) -> Scene {
    let mut stage = Stage::new(dimension, DULL);
    stage.room([0.1, 1.0, 0.1]);
    for number in 0..20 {
        stage.turned_prop(COIN, [0.05, 0.03 + 0.026 * f64::from(number), 0.05]);
    }
    stage.finish()
}
