use prall::query::{self, Sweep};
use prall::{D2, D3, Pose, Vector};

use crate::samples::{Space, for_each_pair};

const SAMPLES: u32 = 40;

fn agrees_with_sampling<D: Space>(spin: f64) {
    let (mut hits, mut misses) = (0, 0);
    for_each_pair::<D>(4, 2.5, |a, b, draw| {
        let motions = [a, b].map(|side| {
            (
                draw.vector::<D::Vector>(1.5) - side.pose.position,
                D::spin(draw.vector(spin)),
                draw.vector::<D::Vector>(0.3),
            )
        });
        let [sweep_a, sweep_b] = [(a, motions[0]), (b, motions[1])].map(|(side, (velocity, spin, pivot))| {
            Sweep::new(&side.shape, side.pose).velocity(velocity).spin(spin).pivot(pivot)
        });
        let at = |time| {
            query::distance(&a.shape, &sweep_a.pose_at(time), &b.shape, &sweep_b.pose_at(time)).unwrap()
        };
        let overlap_at = |time| {
            query::overlap(&a.shape, &sweep_a.pose_at(time), &b.shape, &sweep_b.pose_at(time)).unwrap()
        };
        if overlap_at(0.0) {
            return;
        }
        let hit = query::cast(sweep_a, sweep_b, 1.0).unwrap();
        let context = || format!("\n{sweep_a:?}\n{sweep_b:?}\n{hit:?}");
        let back = query::cast(sweep_b, sweep_a, 1.0).unwrap();
        assert_eq!(
            hit.map(|hit| (hit.time, hit.normal)),
            back.map(|hit| (hit.time, -hit.normal)),
            "{}",
            context()
        );

        let free = hit.map_or(1.0, |hit| hit.time);
        for sample in 0..SAMPLES {
            let time = free * f64::from(sample) / f64::from(SAMPLES);
            assert!(!overlap_at(time), "an overlap at {time} was missed{}", context());
        }
        let Some(hit) = hit else { return misses += 1 };
        hits += 1;
        assert!(at(hit.time).distance.abs() < 1e-12, "{:?}{}", at(hit.time), context());
        assert!(overlap_at(hit.time + 1e-7), "the hit was invented{}", context());
        assert!(
            (at(hit.time - 1e-9).normal - hit.normal).length() < 1e-4,
            "{:?}{}",
            at(hit.time - 1e-9),
            context()
        );
        for (side, sweep) in [(a, sweep_a), (b, sweep_b)] {
            let off =
                query::nearest_point(&side.shape, &sweep.pose_at(hit.time), hit.point).unwrap().distance;
            assert!(off.abs() < 1e-7, "the point is {off:e} off{}", context());
        }

        // From the hit, the way back is free and the way on is not.
        let [still, moving] = [(a, sweep_a), (b, sweep_b)]
            .map(|(side, sweep)| Sweep::new(&side.shape, sweep.pose_at(hit.time)));
        assert_eq!(query::cast(still, moving.velocity(hit.normal), 1e-6), Ok(None), "{}", context());
        let again = query::cast(still, moving.velocity(-hit.normal), 1.0).unwrap();
        assert!(again.is_some_and(|again| again.time < 1e-9), "{again:?}{}", context());
    });
    assert!(hits > 50 && misses > 10, "{hits} hits and {misses} misses say little");
}

#[test]
fn straight_casts_agree_with_dense_sampling() {
    agrees_with_sampling::<D2>(0.0);
    agrees_with_sampling::<D3>(0.0);
}

#[test]
fn turning_casts_agree_with_dense_sampling() {
    agrees_with_sampling::<D2>(6.0);
    agrees_with_sampling::<D3>(6.0);
}

fn is_invariant<D: Space>() {
    for_each_pair::<D>(4, 2.5, |a, b, draw| {
        let (scale, motion) = (10f64.powf(draw.between(-9.0, 9.0)), draw.pose::<D>(100.0));
        let (velocity, spin) = (a.pose.position - b.pose.position, draw.vector::<prall::glam::DVec3>(3.0));
        let time_of_hit = |scale: f64, motion: Pose<D>| {
            let shapes = [a, b].map(|side| side.shape.scaled(D::Vector::splat(scale)));
            let poses = [a, b]
                .map(|side| motion * side.pose)
                .map(|pose| Pose { position: pose.position * scale, ..pose });
            let axis =
                if D::AXES == 2 { spin } else { motion.transform_vector(D::Vector::from_3d(spin)).to_3d() };
            let moving = Sweep::new(&shapes[1], poses[1])
                .velocity(motion.transform_vector(velocity) * scale)
                .spin(D::spin(axis));
            query::cast(Sweep::new(&shapes[0], poses[0]), moving, 1.0).unwrap().map_or(-1.0, |hit| hit.time)
        };
        if query::overlap(&a.shape, &a.pose, &b.shape, &b.pose) == Ok(false) {
            let (before, after) = (time_of_hit(1.0, Pose::IDENTITY), time_of_hit(scale, motion));
            assert!((before - after).abs() < 1e-9, "{before} became {after}\n{a:?}\n{b:?}");
        }
    });
}

#[test]
fn rigid_motion_and_scale_change_no_cast() {
    is_invariant::<D2>();
    is_invariant::<D3>();
}
