use prall::{D2, D3, Dimension, Sectors, Vector, World2};

use super::{assert_refused, assert_same_bits, ball, gas, run, struck, xy};

fn cube<D: Dimension>(half: f64, counts: &[u32]) -> Sectors<D> {
    Sectors::new(D::Vector::splat(-half), D::Vector::splat(half), counts).unwrap()
}

#[test]
fn numbers_in_2d_terrain_and_3d() {
    let flat = cube::<D2>(6.0, &[3, 3]);
    let reached = |point: [f64; 2], radius| flat.sectors_in(point, radius).unwrap().collect::<Vec<_>>();
    assert_eq!(reached([-1.0, -5.0], 1.5), [6, 7]);
    assert_eq!(reached([-1.0, -1.0], 1.2), [3, 4, 7]);
    assert_eq!(reached([-1.0, -1.0], 1.5), [3, 4, 6, 7]);
    assert_eq!(reached([2.0, 2.0], 0.0), [5]);
    assert_eq!(reached([7.0, 0.0], 1.5), [5]);
    assert!(reached([7.0, 0.0], 0.5).is_empty());
    assert_eq!([[-6.0, 6.0], [6.0, -6.0], [6.1, 0.0]].map(|at| flat.sector_at(at)), [Some(0), Some(8), None]);

    assert_eq!(cube::<D3>(6.0, &[3, 3]).sector_at([-1.0, 1e9, -5.0]), Some(7));
    assert_eq!(cube::<D3>(6.0, &[3, 3, 3]).sector_at([-1.0, 3.0, -5.0]), Some(25));
    let uneven = cube::<D3>(6.0, &[2, 3, 4]);
    assert_eq!(uneven.place(uneven.sector_at([1.0, 5.0, 4.0]).unwrap()), Some([1, 0, 2]));
    for sector in 0..uneven.count() {
        assert_eq!(uneven.sector_at(uneven.sector_bounds(sector).unwrap().centre()), Some(sector));
    }
}

#[test]
fn bad_grids_are_refused() {
    let grid = |max: [f64; 2], counts: &[u32]| Sectors::<D2>::new([0.0; 2], max, counts);
    assert_refused(grid([1.0, 1.0], &[0, 3]), "`counts` must be at least 1");
    assert_refused(grid([1.0, 1.0], &[3, 3, 3]), "`counts` must be 2 numbers");
    assert_refused(grid([1.0, 1.0], &[1 << 16, 1 << 16]), "at most");
    assert_refused(grid([1.0, 0.0], &[3, 3]), "`max` must exceed `min` in y");
    assert_refused(grid([f64::NAN, 1.0], &[3, 3]), "`max`");
}

#[test]
fn bodies_and_sectors_list_each_other() {
    let mut world = gas::<D2>(4);
    run(&mut world, 10);
    for stated in [None, Some(cube(3.0, &[4, 5]))] {
        world.set_sectors(stated);
        assert!(world.sectors().count() >= 16);
        for sector in 0..world.sectors().count() {
            let ids = world.bodies().map(|(id, _)| id);
            let expected: Vec<_> =
                ids.filter(|&id| world.sectors_of(id).unwrap().contains(&sector)).collect();
            assert_eq!(world.bodies_in_sector(sector).unwrap(), expected);
        }
    }
    assert_refused(world.bodies_in_sector(20), "must be below 20");
    assert_eq!(World2::new().sectors().count(), 1);
}

#[test]
fn a_pair_in_four_sectors_is_reported_once() {
    let mut world = World2::new();
    world.set_sectors(Some(cube(6.0, &[2, 2])));
    let pair = [-1.0, 1.0].map(|x| world.add(ball(0.9, [x, 0.0], [-x, 0.0])).unwrap());
    assert_eq!(struck(&run(&mut world, 30)), [pair]);
}

#[test]
fn sectors_change_no_bit_and_only_a_single_one_the_cost() {
    fn check<D: Dimension>(half: u32, grids: &[&[u32]]) {
        let mut automatic = gas::<D>(half);
        automatic.set_gravity(xy::<D::Vector>(0.0, -3.0)).unwrap();
        let start = automatic.clone();
        let events = run(&mut automatic, 30);
        let tests_with = |counts: &&[u32]| {
            let mut world = start.clone();
            let mut seen = run(&mut world, 5);
            // Part of the gas is outside the grid.
            world.set_sectors(Some(cube(f64::from(half) - 0.4, counts)));
            seen.extend(run(&mut world, 25));
            assert!(seen == events);
            assert_same_bits(&world, &automatic);
            world.report().pair_tests()
        };
        let tests: Vec<u64> = grids.iter().map(tests_with).collect();
        assert!(2 * tests[1] < tests[0] && tests[1] == tests[2], "{tests:?}");
    }
    check::<D2>(6, &[&[1, 1], &[2, 2], &[400, 3]]);
    check::<D3>(3, &[&[1, 1, 1], &[2, 1, 1], &[6, 6]]);
}
