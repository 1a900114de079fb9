//! Which sides of a shape's triangles are drawn as lines.

use std::collections::HashSet;

use prall::glam::DVec3;

/// The cosine of about 30°. Faces that meet at more get a line between them, so a cylinder of 16 sides looks round.
const CREASE_COSINE: f64 = 0.87;
/// Corners count as one on a grid with this many cells across the shape.
const WELDING_CELLS: f64 = 1e7;

/// A line of a figure.
pub struct Edge {
    /// In the shape's frame. They are equal for a point.
    pub ends: [DVec3; 2],
    /// Of the faces on either side, turned so that they agree. Zero if it is not the edge of a surface in 3D.
    pub normals: [DVec3; 2],
    /// Whether it is a crease or a boundary. Any other edge shows only on the silhouette.
    pub is_sharp: bool,
}

impl Edge {
    pub(super) fn line(ends: [DVec3; 2]) -> Self {
        Self { ends, normals: [DVec3::ZERO; 2], is_sharp: true }
    }
}

/// Of unit length, towards the side from which the corners run counter-clockwise. Zero without an area.
pub fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// In 2D, leaves out the lines that have a triangle on either side.
pub(super) fn without_seams(
    outline: impl Iterator<Item = [DVec3; 2]>,
    triangles: &[[DVec3; 3]],
) -> Vec<[DVec3; 2]> {
    let key = |from: DVec3, to: DVec3| [from.x, from.y, to.x, to.y].map(f64::to_bits);
    let sides: HashSet<_> =
        triangles.iter().flat_map(|&[a, b, c]| [key(a, b), key(b, c), key(c, a)]).collect();
    outline
        .filter(|&[from, to]| !(sides.contains(&key(from, to)) && sides.contains(&key(to, from))))
        .collect()
}

/// The least corner of the bounding box, and its longest side.
pub(super) fn extent(triangles: &[[DVec3; 3]]) -> (DVec3, f64) {
    let corners = triangles.as_flattened().iter();
    let (min, max) =
        corners.fold((DVec3::MAX, DVec3::MIN), |(min, max), &corner| (min.min(corner), max.max(corner)));
    (min, (max - min).max_element())
}

/// Each edge of a surface in 3D, once.
pub(super) fn of_surface(triangles: &[[DVec3; 3]]) -> Vec<Edge> {
    let (min, size) = extent(triangles);
    let welded =
        |point: DVec3| ((point - min) * (WELDING_CELLS / size)).round().to_array().map(|at| at as u32);
    let mut sides = Vec::new();
    for &corners in triangles {
        let normal = normal(corners);
        for index in (0..3).filter(|_| normal != DVec3::ZERO) {
            let ends = [corners[index], corners[(index + 1) % 3]];
            let [from, to] = ends.map(welded);
            sides.push(([from.min(to), from.max(to)], from < to, ends, normal));
        }
    }
    sides.sort_by_key(|side| side.0);
    let edges = sides.chunk_by(|a, b| a.0 == b.0).map(|sides| match *sides {
        [(_, runs_up, ends, first), (_, other_runs_up, _, second)] => {
            let second = if runs_up == other_runs_up { -second } else { second };
            Edge { ends, normals: [first, second], is_sharp: first.dot(second) < CREASE_COSINE }
        }
        _ => Edge { ends: sides[0].2, normals: [sides[0].3; 2], is_sharp: true },
    });
    edges.collect()
}
