//! Faults of a triangle mesh.

use std::collections::BTreeMap;

use prall::glam::DVec3;
use prall::{Aabb, D3};

use super::WELD;
use super::sets::Sets;
use super::weld::weld;

/// What [`mesh`] finds. Triangles are named by their index.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshReport {
    /// The box around the vertices that faces use, if there are any.
    pub bounds: Option<Aabb<D3>>,
    /// The number of triangles as stored.
    pub triangles: usize,
    /// The area of the surface.
    pub area: f64,
    /// The number of pieces that share no edge.
    pub pieces: usize,
    /// Whether every edge has exactly two faces, after welding. A face that welding collapses breaks this
    /// rule too, though it lets nothing out: see `holes` for that.
    pub watertight: bool,
    /// The open rims, the longest first.
    pub holes: Vec<Hole>,
    /// Edges with more than two faces.
    pub branching_edges: Vec<[DVec3; 2]>,
    /// Triangles that are no wider than the welding distance, or lack a finite corner.
    pub degenerate: Vec<u32>,
    /// Triangles that wind against most of the surface that they are part of.
    pub flipped: Vec<u32>,
}

/// Connected edges that each have one face only.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hole {
    /// The rim's centre of length.
    pub centre: DVec3,
    /// The rim's length.
    pub length: f64,
    /// The rim, in no particular order.
    pub edges: Vec<[DVec3; 2]>,
}

/// One side of one triangle, between welded vertices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    /// The lower vertex in the high half, the higher one in the low half.
    edge: u64,
    triangle: u32,
    ascends: bool,
}

impl Side {
    fn ends(self) -> [u32; 2] {
        [(self.edge >> 32) as u32, self.edge as u32]
    }
}

/// Examines a mesh, in time proportional to n log n.
pub fn mesh(vertices: &[DVec3], triangles: &[[u32; 3]]) -> MeshReport {
    let mut report = MeshReport { triangles: triangles.len(), ..MeshReport::default() };
    let (points, faces) = used_points(vertices, triangles);
    report.bounds = Aabb::from_points(points.iter().copied());
    let bounds = report.bounds.unwrap_or(Aabb::from_centre(DVec3::ZERO, DVec3::ZERO));
    let tolerance = WELD * bounds.min.distance(bounds.max);
    let welded = weld(&points, bounds.min, tolerance);

    let mut sides = Vec::with_capacity(3 * faces.len());
    let mut with_edges = Vec::with_capacity(faces.len());
    for (triangle, face) in (0..).zip(faces) {
        let face = face.map(|face| face.map(|corner| welded[corner as usize]));
        let Some([i, j, k]) = face.filter(|[i, j, k]| i != j && j != k && k != i) else {
            report.degenerate.push(triangle);
            continue;
        };
        let [a, b, c] = [i, j, k].map(|corner| points[corner as usize]);
        let twice_area = (b - a).cross(c - a).length();
        report.area += twice_area / 2.0;
        if twice_area <= tolerance * a.distance(b).max(b.distance(c)).max(c.distance(a)) {
            report.degenerate.push(triangle);
        }
        with_edges.push(triangle);
        sides.extend([(i, j), (j, k), (k, i)].map(|(from, to)| Side {
            edge: u64::from(from.min(to)) << 32 | u64::from(from.max(to)),
            triangle,
            ascends: from < to,
        }));
    }
    sides.sort_unstable();

    let (mut pieces, mut sheets) = (Sets::new(triangles.len()), Sets::new(triangles.len()));
    let mut open_edges = Vec::new();
    for shared in sides.chunk_by(|a, b| a.edge == b.edge) {
        match shared {
            [alone] => open_edges.push(alone.ends()),
            // Neighbours that wind alike run along their edge in opposite directions.
            [a, b] => sheets.join(a.triangle, b.triangle, a.ascends == b.ascends),
            _ => report.branching_edges.push(shared[0].ends().map(|end| points[end as usize])),
        }
        shared.windows(2).for_each(|pair| pieces.join(pair[0].triangle, pair[1].triangle, false));
    }
    report.pieces = with_edges.iter().filter(|&&triangle| pieces.root(triangle) == triangle).count();
    let none_collapsed = !sides.is_empty() && with_edges.len() == triangles.len();
    report.watertight = none_collapsed && open_edges.is_empty() && report.branching_edges.is_empty();
    report.holes = holes(&points, &open_edges);
    report.flipped = minority(&mut sheets, triangles.len());
    report
}

/// The vertices that faces use, and the faces in terms of those; `None` for one with a bad corner.
fn used_points(vertices: &[DVec3], triangles: &[[u32; 3]]) -> (Vec<DVec3>, Vec<Option<[u32; 3]>>) {
    let mut renumbered = vec![None; vertices.len()];
    let mut points = Vec::new();
    let is_sound =
        |&corner: &u32| vertices.get(corner as usize).is_some_and(|point| point.length().is_finite());
    let mut renumber = |corner: u32| {
        *renumbered[corner as usize].get_or_insert_with(|| {
            points.push(vertices[corner as usize]);
            points.len() as u32 - 1
        })
    };
    let faces =
        triangles.iter().map(|face| face.iter().all(is_sound).then(|| face.map(&mut renumber))).collect();
    (points, faces)
}

fn holes(points: &[DVec3], open_edges: &[[u32; 2]]) -> Vec<Hole> {
    let mut rims = Sets::new(points.len());
    open_edges.iter().for_each(|&[a, b]| rims.join(a, b, false));
    let mut edges_by_rim = BTreeMap::<u32, Vec<[DVec3; 2]>>::new();
    for edge in open_edges {
        edges_by_rim.entry(rims.root(edge[0])).or_default().push(edge.map(|end| points[end as usize]));
    }
    let measure = |edges: Vec<[DVec3; 2]>| {
        let length: f64 = edges.iter().map(|[a, b]| a.distance(*b)).sum();
        let moment: DVec3 = edges.iter().map(|[a, b]| a.midpoint(*b) * a.distance(*b)).sum();
        Hole { centre: moment / length, length, edges }
    };
    let mut holes: Vec<_> = edges_by_rim.into_values().map(measure).collect();
    holes.sort_by(|a, b| b.length.total_cmp(&a.length));
    holes
}

/// The members on the smaller side of each set; in a tie, those opposite its first.
fn minority(sheets: &mut Sets, count: usize) -> Vec<u32> {
    let sides: Vec<_> = (0..count as u32).map(|triangle| sheets.find(triangle)).collect();
    let mut lead_of_opposite = vec![0i64; count];
    for &(root, opposite) in &sides {
        lead_of_opposite[root as usize] += if opposite { 1 } else { -1 };
    }
    let is_outnumbered = |(root, opposite): (u32, bool)| opposite != (lead_of_opposite[root as usize] > 0);
    (0..).zip(sides).filter(|&(_, side)| is_outnumbered(side)).map(|(triangle, _)| triangle).collect()
}
