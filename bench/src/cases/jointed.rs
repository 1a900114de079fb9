//! Scenes with joints: a heavy ball on a light chain, nets, and heaps of chains and of ragdolls.

use prall::glam::DVec3;

use super::props::{DULL, Stage, cuboid};
use super::{Case, Group, Proviso, Size};
use crate::report::grouped;
use crate::scene::{Form, Material, Pin, Scene};

pub fn cases(size: Size, runs: usize) -> Vec<Case> {
    let both = |dimension: usize| {
        let case = |name, title: String, steps| {
            Case::new(Group::Jointed, name, title, dimension)
                .whole_run(steps, runs)
                .provided(Proviso::NoWider)
        };
        let of = |counts: [usize; 2]| size.of(counts[dimension - 2]);
        let (side, chain_count, doll_count) = (of([2500, 1600]).isqrt(), of([150, 100]), of([100, 50]));
        [
            case("wrecking", "30 links swing a ball of 1,000 times their mass".into(), 600)
                .against_peers(move || wrecking_ball(dimension)),
            case("net", format!("A net of {} balls", grouped(side * side)), 120)
                .lead(1.0)
                .against_peers(move || net(dimension, side)),
            case("chains", format!("{chain_count} chains of six capsules fall in a heap"), 300)
                .lead(1.0)
                .against_peers(move || rain(dimension, chain_count, [0.7, 4.0], chain)),
            case("ragdolls", format!("{doll_count} ragdolls fall in a heap"), 300)
                .lead(1.0)
                .against_peers(move || rain(dimension, doll_count, [1.0, 2.2], ragdoll)),
        ]
    };
    both(2).into_iter().zip(both(3)).flat_map(<[Case; 2]>::from).collect()
}

/// Joins the last body to the one that came `back` places before it.
fn pin(stage: &mut Stage, back: usize, anchor: DVec3, cone: Option<f64>) {
    let last = stage.scene.items.len() - 1;
    let anchor = if stage.scene.dimension == 2 { anchor.with_z(0.0) } else { anchor };
    stage.scene.pins.push(Pin { items: [last, last - back], anchor, cone });
}

/// Released level. Its energy counts from the lowest point of the swing.
fn wrecking_ball(dimension: usize) -> Scene {
    let mut stage = Stage::new(dimension, Material::ELASTIC);
    stage.fixed(Form::Ball { radius: 0.1 }, [0.0, 30.5, 0.0]);
    for link in 0..=30 {
        let x = f64::from(link);
        let item = stage.prop(Form::Ball { radius: 0.4 }, [x + 0.5, 30.5, 0.0]);
        (item.mass, item.hits) = (Some(if link == 30 { 1000.0 } else { 1.0 }), 0);
        pin(&mut stage, 1, DVec3::new(x, 30.5, 0.0), None);
    }
    Scene { is_game: false, sleep: false, ..stage.scene }
}

/// Balls that are joined to their neighbours hang from the middle of one edge, and meet nothing.
fn net(dimension: usize, side: usize) -> Scene {
    let mut stage = Stage::new(dimension, Material::ELASTIC);
    let down = if dimension == 2 { DVec3::NEG_Y } else { DVec3::Z };
    let is_fixed = |column: usize, row: usize| row == 0 && column.abs_diff(side / 2) < 4;
    for (column, row) in (0..side * side).map(|knot| (knot / side, knot % side)) {
        let position = DVec3::X * column as f64 + down * row as f64;
        let item = stage.prop(Form::Ball { radius: 0.4 }, position.into());
        (item.mass, item.hits) = (item.mass.filter(|_| !is_fixed(column, row)), 0);
        if row > 0 {
            pin(&mut stage, 1, position - 0.5 * down, None);
        }
        if column > 0 && !(is_fixed(column, row) && is_fixed(column - 1, row)) {
            pin(&mut stage, side, position - 0.5 * DVec3::X, None);
        }
    }
    Scene { sleep: false, ..stage.scene }
}

/// Mechanisms on a lattice of this width and height, each with a small velocity of its own.
fn rain(dimension: usize, count: usize, [width, height]: [f64; 2], build: fn(&mut Stage, DVec3)) -> Scene {
    let mut stage = Stage::new(dimension, DULL);
    let per_row = ((count as f64).sqrt() * if dimension == 2 { 2.0 } else { 0.8 }).round().max(1.0) as usize;
    let floor = width * per_row as f64 + 2.0;
    stage.room([floor, 80.0, floor]);
    for number in 0..count {
        let cell = [number % per_row, number / per_row.pow(dimension as u32 - 1), number / per_row % per_row];
        let (first, velocity) = (stage.scene.items.len(), stage.random.direction());
        build(&mut stage, 1.0 + DVec3::from(cell.map(|cell| cell as f64)) * DVec3::new(width, height, width));
        stage.scene.items[first..].iter_mut().for_each(|item| item.state.velocity = velocity);
    }
    stage.finish()
}

fn chain(stage: &mut Stage, foot: DVec3) {
    for link in 0..6 {
        let centre = foot + DVec3::Y * (0.6 * f64::from(link));
        stage.prop(Form::Capsule { radius: 0.12, half_length: 0.15 }, centre.into());
        if link > 0 {
            pin(stage, 1, centre - 0.3 * DVec3::Y, None);
        }
    }
}

/// Eleven bodies, whose joints all have a cone.
fn ragdoll(stage: &mut Stage, feet: DVec3) {
    let limb = |radius, half_length| Form::Capsule { radius, half_length };
    stage.prop(cuboid([0.16, 0.1, 0.1]), (feet + DVec3::Y).into());
    let mut part = |form, [x, y]: [f64; 2], back, joint_y, cone| {
        stage.prop(form, (feet + DVec3::new(x, y, 0.0)).into());
        pin(stage, back, feet + DVec3::new(x, joint_y, 0.0), Some(cone));
    };
    part(cuboid([0.17, 0.19, 0.1]), [0.0, 1.33], 1, 1.12, 0.5);
    part(Form::Ball { radius: 0.11 }, [0.0, 1.66], 1, 1.54, 0.7);
    for (side, done) in [(-1.0, 0), (1.0, 4)] {
        part(limb(0.07, 0.14), [0.09 * side, 0.68], 3 + done, 0.9, 1.1);
        part(limb(0.055, 0.17), [0.09 * side, 0.23], 1, 0.46, 1.2);
        part(limb(0.045, 0.1), [0.24 * side, 1.35], 4 + done, 1.49, 1.5);
        part(limb(0.04, 0.12), [0.24 * side, 1.03], 1, 1.2, 1.2);
    }
}
