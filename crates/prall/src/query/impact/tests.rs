use super::*;
use crate::math::random::Random;
use crate::math::{Angular, D2, D3};
use crate::query::convex::separation;
use crate::shape::Shape;
use crate::tolerance::{GRAZE, STEADY_ANGLE, TUMBLE_ANGLE};

fn shape<D: Dimension>(random: &mut Random, kind: usize) -> Shape<D> {
    match kind % 3 {
        0 => Shape::cuboid(D::Vector::from_fn(|_| random.between(0.05, 0.6))),
        1 => Shape::capsule(random.between(0.05, 0.2), random.between(0.1, 0.5)),
        _ => Shape::hull((0..8).map(|_| random.vector::<D::Vector>(0.6))),
    }
}

/// It turns by as much in one unit of time as a segment may.
fn flight<'a, D: Dimension>(random: &mut Random, shape: &'a Shape<D>, tumbles: bool) -> Flight<'a, D> {
    let [position, velocity, acceleration] = [0.8, 1.0, 0.5].map(|reach| random.vector::<D::Vector>(reach));
    let (spin, angle) = (random.spin::<D>(1.0), if tumbles { TUMBLE_ANGLE } else { STEADY_ANGLE });
    let acceleration = if random.below(4) == 0 { acceleration } else { D::Vector::ZERO };
    Flight {
        path: Path { time: 0.0, position, velocity, acceleration },
        rotation: random.rotation::<D>(),
        spin: spin * (angle / spin.magnitude()),
        pivot: shape.centre_of_mass(),
        tumbling: tumbles.then_some((shape, 0.0)),
    }
}

fn turning_parts_meet_when_dense_samples_say<D: Dimension>() {
    let (mut random, mut impacts) = (Random(1), 0);
    for round in 0..4000 {
        let shapes = [round, round / 3].map(|kind| shape::<D>(&mut random, kind));
        let flights =
            shapes.each_ref().map(|shape| flight(&mut random, shape, D::AXES == 3 && round % 2 == 0));
        let parts = shapes.each_ref().map(|shape| shape.part(0));
        let gap = |time: f64| {
            let [a, b] = [0, 1].map(|side| parts[side].placed(&flights[side].pose_at(time)));
            separation(&a, &b).distance
        };
        let until = |horizon: f64| {
            let [a, b] = [0, 1].map(|side| Moving { flight: &flights[side], part: &parts[side] });
            let search = Search {
                start: 0.0,
                end: 1.0,
                horizon,
                depth: 0.0,
                size: 0.05,
                hint: DVec3::ZERO,
                is_lossy: false,
            };
            first_impact(a, b, &search).map(|finding| match finding {
                Finding::At(time) => time,
                Finding::NotBefore(_) => panic!("round {round} ran out of samples"),
            })
        };
        if gap(0.0) <= 0.0 {
            continue;
        }
        let (found, horizon) = (until(f64::INFINITY), random.between(0.0, 1.0));
        assert_eq!(until(horizon), found.filter(|&time| time <= horizon), "round {round}");
        assert!(found.is_none_or(|time| gap(time).abs() < 1e-11), "round {round}");
        for sample in 1..=100 {
            assert!(gap(found.unwrap_or(1.0) * f64::from(sample) / 100.0) > -GRAZE, "round {round}");
        }
        impacts += usize::from(found.is_some());
    }
    assert!(impacts > 300, "{impacts}");
}

#[test]
fn turning_parts_meet_when_dense_samples_say_in_2d() {
    turning_parts_meet_when_dense_samples_say::<D2>();
}

#[test]
fn turning_parts_meet_when_dense_samples_say_in_3d() {
    turning_parts_meet_when_dense_samples_say::<D3>();
}
