//! The analysis of geometry faults.

use prall::glam::{DVec2, DVec3};
use prall_scene::inspect::{self, ContourReport};

fn octahedron() -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let vertices = vec![DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];
    (vertices, (0..4).flat_map(|i| [[i, (i + 1) % 4, 4], [(i + 1) % 4, i, 5]]).collect())
}

#[test]
fn welding_closes_gaps_up_to_a_billionth_of_the_diagonal() {
    let (vertices, triangles) = octahedron();
    for (scale, offset) in [(1.0, 0.0), (1e-6, 0.0), (1e6, 1e7)] {
        for (gap, watertight) in [(0.0, true), (3e-9, true), (4e-9, false)] {
            let mut soup: Vec<_> =
                triangles.as_flattened().iter().map(|&corner| vertices[corner as usize]).collect();
            soup[0].y += gap;
            soup.push(DVec3::splat(1e9));
            soup.iter_mut().for_each(|point| *point = *point * scale + offset);
            let faces: Vec<_> = (0..8).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]).collect();
            let report = inspect::mesh(&soup, &faces);
            assert_eq!((report.watertight, report.pieces), (watertight, 1), "{scale} {gap}");
            assert_eq!(report.bounds.unwrap().max, DVec3::splat(scale + offset));
        }
    }
}

#[test]
fn a_hole_is_found_where_it_is() {
    let (vertices, triangles) = octahedron();
    let report = inspect::mesh(&vertices, &triangles[1..]);
    assert_eq!((report.watertight, report.holes.len()), (false, 1));
    assert!(report.holes[0].centre.abs_diff_eq(DVec3::splat(1.0 / 3.0), 1e-15));
    assert!((report.holes[0].length - 18f64.sqrt()).abs() < 1e-14);
}

#[test]
fn the_minority_is_flipped() {
    for wrong in 0..8 {
        let (vertices, mut triangles) = octahedron();
        triangles[wrong].reverse();
        let report = inspect::mesh(&vertices, &triangles);
        assert_eq!((report.watertight, report.flipped), (true, vec![wrong as u32]));
    }
}

#[test]
fn degenerate_and_branching_faces_are_listed() {
    let (mut vertices, mut triangles) = octahedron();
    vertices.extend([DVec3::ZERO, DVec3::NAN]);
    triangles.extend([[0, 0, 1], [0, 1, 7], [0, 1, 99]]);
    let report = inspect::mesh(&vertices, &triangles);
    assert_eq!((report.watertight, report.holes.len(), report.degenerate), (false, 0, vec![8, 9, 10]));
    triangles.splice(8.., [[0, 6, 2], [0, 1, 6]]);
    let report = inspect::mesh(&vertices, &triangles);
    assert_eq!((report.degenerate, report.branching_edges), (vec![8], vec![[DVec3::X, DVec3::Y]]));
    assert!(!inspect::mesh(&[], &[]).watertight);
}

fn open_lines(lines: &[&[[f64; 2]]]) -> ContourReport {
    let lines: Vec<Vec<_>> =
        lines.iter().map(|line| line.iter().copied().map(DVec2::from).collect()).collect();
    inspect::contours(lines.iter().map(|line| (&line[..], false)))
}

#[test]
fn ends_that_nearly_meet_are_one_gap() {
    let report =
        open_lines(&[&[[0.0, 0.0], [100.0, 0.0], [100.0, 100.0], [100.0, 100.0], [0.0, 100.0], [0.0, 0.5]]]);
    assert_eq!((report.segments, report.free_ends.len(), report.gaps.len()), (5, 2, 1));
    assert_eq!((report.gaps[0].width(), report.degenerate), (0.5, vec![DVec2::splat(100.0)]));
}

#[test]
fn junctions_overshoots_and_fine_curves_are_no_gaps() {
    let floor: Vec<_> = (0..=1000).map(|step| [f64::from(step) / 10.0, 0.0]).collect();
    let report = open_lines(&[
        &floor,
        &[[20.05, 0.0], [20.0, 50.0]],
        &[[40.05, -0.2], [40.05, 50.0]],
        &[[60.0, 0.25], [60.0, 50.0]],
    ]);
    assert_eq!(report.free_ends.len(), 7);
    assert_eq!(report.gaps.iter().map(|gap| gap.to).collect::<Vec<_>>(), [DVec2::new(60.0, 0.0)]);
}
