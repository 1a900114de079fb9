use crate::math::random::Random;
use crate::math::simd::with_baseline;
use crate::math::{Aabb, D2, D3, Dimension, Vector};
use crate::shape::Tree;

/// When the moving box first touches the other.
fn arrival<D: Dimension>(start: &Aabb<D>, velocity: D::Vector, other: &Aabb<D>) -> Option<f64> {
    let (mut enter, mut leave) = (0.0_f64, f64::INFINITY);
    for axis in 0..D::AXES {
        let (low, high) = (other.min[axis] - start.max[axis], other.max[axis] - start.min[axis]);
        if velocity[axis] != 0.0 {
            let (a, b) = (low / velocity[axis], high / velocity[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

fn gap<D: Dimension>(a: &Aabb<D>, b: &Aabb<D>) -> f64 {
    (a.min - b.max).max(b.min - a.max).max(D::Vector::ZERO).length()
}

/// Returns every visit in order.
fn search<D: Dimension>(seed: u64) -> Vec<u32> {
    let random = &mut Random(seed);
    let scale = [1.0, 1e-28, 1e20, 0.1][random.below(4)];
    let centre = random.vector::<D::Vector>(1.0) * ([0.0, 1e8][random.below(2)] * scale);
    // Coordinates on a lattice make exact touches and zero components common.
    let lattice = |random: &mut Random, reach: f64| {
        D::Vector::from_fn(|_| random.between(-reach, reach).round()) * scale
    };
    let any_box = |random: &mut Random| {
        Aabb::<D>::from_centre(centre + lattice(random, 12.0), lattice(random, 2.0).abs())
    };
    let mut boxes: Vec<_> = (0..[0, 1, 7, 12, 70, 900][random.below(6)]).map(|_| any_box(random)).collect();
    if boxes.len() > 12 {
        boxes.extend([Aabb::EVERYTHING, Aabb::around(D::Vector::splat(1e10 * scale), scale)]);
    }
    let tree = Tree::build(&boxes);
    let (mut visits, mut needed) = (Vec::new(), 0);
    let mut expect = |visited: &mut Vec<u32>, is_needed: &dyn Fn(&Aabb<D>) -> bool| {
        for index in (0..boxes.len()).filter(|&index| is_needed(&boxes[index])) {
            assert_eq!(visited.iter().filter(|&&other| other as usize == index).count(), 1, "seed {seed}");
            needed += 1;
        }
        visits.append(visited);
    };
    let visited = &mut Vec::new();
    for _ in 0..40 {
        let (start, pace) = (any_box(random), [1.0, 1e-25, 1e8][random.below(3)]);
        let velocity = lattice(random, 2.0) * pace;
        let mut note = |item: u32, limit: f64| {
            visited.push(item);
            limit
        };
        match random.below(4) {
            0 => {
                tree.for_each_in(&start, |item| _ = note(item, 0.0));
                expect(visited, &|other| other.overlaps(&start));
            }
            1 => {
                let limit = [0.0, 3.0 * scale, f64::INFINITY][random.below(3)];
                tree.nearest(&start, limit, |item| note(item, limit));
                expect(visited, &|other| gap(&start, other) <= limit);
            }
            2 => {
                let until = [0.0, 2.0 / pace, f64::INFINITY][random.below(3)];
                tree.sweep_box(&start, velocity, until, |item| note(item, until));
                expect(visited, &|other| arrival(&start, velocity, other).is_some_and(|time| time <= until));
            }
            _ => {
                let time = |other: &Aabb<D>| arrival(&start, velocity, other).filter(|&time| time > 0.0);
                let mut first = f64::INFINITY;
                tree.sweep_box(&start, velocity, first, |item| {
                    first = time(&boxes[item as usize]).map_or(first, |time| time.min(first));
                    note(item, first)
                });
                expect(visited, &|other| arrival(&start, velocity, other).is_some_and(|time| time <= first));
            }
        }
    }
    // At the ends of the range, squared distances leave `f32`, and `nearest` culls nothing.
    // Elsewhere only a search for the first hit visits much more than it needs.
    let is_tight = visits.len() <= 2 * needed + 40;
    assert!(
        is_tight || !(0.1..=1.0).contains(&scale),
        "seed {seed}: {} visits for {needed} hits",
        visits.len()
    );
    visits
}

fn searches<D: Dimension>() {
    for seed in 0..200 {
        assert_eq!(search::<D>(seed), with_baseline(|| search::<D>(seed)));
    }
}

#[test]
fn searches_agree_with_brute_force_at_every_simd_level() {
    searches::<D2>();
    searches::<D3>();
}

#[test]
fn twins_are_each_visited_once_until_the_search_ends() {
    let boxes: Vec<_> =
        (0..300).map(|index| Aabb::<D3>::around([f64::from(index / 3); 3].into(), 0.1)).collect();
    let (tree, mut visited) = (Tree::with_twins(&boxes), Vec::new());
    tree.for_each_in(&Aabb::EVERYTHING, |item| visited.push(item));
    visited.sort_unstable();
    assert!(visited.drain(..).eq(0..300));
    for (answer, count) in [(f64::INFINITY, 300), (-1.0, 1)] {
        tree.sweep([-1.0; 3].into(), [1.0; 3].into(), 0.0, f64::INFINITY, |item| {
            visited.push(item);
            answer
        });
        assert_eq!(visited.drain(..).count(), count);
    }
}

#[test]
fn lopsided_input_keeps_the_depth_bounded() {
    let same = vec![Aabb::<D3>::from_centre([1.0; 3], [1.0; 3]); 20_000];
    let nested =
        (0..20_000).map(|step| Aabb::from_corners([0.0; 3], [libm::exp10(f64::from(step) * 3e-3 - 30.0); 3]));
    for boxes in [same, nested.collect()] {
        let (tree, mut count) = (Tree::build(&boxes), 0);
        tree.for_each_in(&Aabb::EVERYTHING, |_| count += 1);
        tree.sweep([0.0; 3].into(), [1.0; 3].into(), 0.0, f64::INFINITY, |_| {
            count += 1;
            f64::INFINITY
        });
        tree.sweep([0.0; 3].into(), [1.0; 3].into(), 0.0, f64::INFINITY, |_| {
            count += 1;
            -1.0
        });
        assert_eq!(count, 40_001);
    }
}
