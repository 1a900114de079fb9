use super::PairFinder;
use crate::math::random::Random;
use crate::math::simd::with_baseline;
use crate::math::{Aabb, D2, D3, Dimension, Vector};

fn crowd<D: Dimension>(random: &mut Random, kind: usize, count: usize) -> Vec<Aabb<D>> {
    let reach = if D::AXES == 2 { 30.0 } else { 11.0 };
    let member = |index: usize| {
        let (centre, half) = (random.vector::<D::Vector>(reach), random.vector::<D::Vector>(0.7).abs());
        let round = |vector: D::Vector| D::Vector::from_fn(|axis| vector[axis].round());
        match kind {
            0 => Aabb::from_centre(round(centre), round(half)),
            1 => Aabb::from_centre(centre, half * if index.is_multiple_of(50) { 40.0 } else { 0.1 }),
            2 => Aabb::from_centre(centre + D::Vector::splat((index % 3) as f64 * 1e9), half),
            3 => Aabb::from_centre(centre * 1e28, half * 1e28),
            4 => Aabb::from_centre(centre * D::Vector::unit(1), half * 0.1),
            5 if index.is_multiple_of(3) => Aabb::around(D::Vector::ZERO, 0.0),
            6 if index.is_multiple_of(400) => Aabb::EVERYTHING,
            _ => Aabb::from_centre(centre, half),
        }
    };
    (0..count).map(member).collect()
}

fn agrees_with_brute_force<D: Dimension>() {
    let (random, mut finder) = (&mut Random(1), PairFinder::new());
    for kind in 0..8 {
        for count in [1000, 0, 1, 2, 9, 100] {
            let boxes = crowd::<D>(random, kind, count);
            let mut found = finder.find(&boxes).unwrap().to_vec();
            assert!(with_baseline(|| PairFinder::new().find(&boxes).unwrap() == found));
            found.sort_unstable();
            let all = (0..count as u32).flat_map(|a| (a + 1..count as u32).map(move |b| [a, b]));
            let expected: Vec<_> =
                all.filter(|&[a, b]| boxes[a as usize].overlaps(&boxes[b as usize])).collect();
            assert!(found == expected, "kind {kind}, {count} boxes: {} for {}", found.len(), expected.len());
            assert!(count < 1000 || !found.is_empty());
        }
    }
}

#[test]
fn pairs_agree_with_brute_force_at_every_simd_level() {
    agrees_with_brute_force::<D2>();
    agrees_with_brute_force::<D3>();
}

#[test]
fn a_bad_box_is_named() {
    for bad in [Aabb::from_centre([f64::NAN, 0.0], [1.0; 2]), Aabb::from_centre([0.0; 2], [1.0, -1.0])] {
        let mut boxes = crowd::<D2>(&mut Random(2), 0, 1000);
        boxes[7..].fill(bad);
        assert!(PairFinder::new().find(&boxes).unwrap_err().to_string().contains("box 7 "));
    }
}
