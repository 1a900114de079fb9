//! The closed surfaces of a mesh, wound so that their faces look out of the solid.

use std::collections::BTreeMap;

use crate::sort::Sort;
use glam::DVec3;

/// The surface of one solid, with those of its cavities.
pub(super) struct Shell {
    pub triangles: Vec<[DVec3; 3]>,
    pub volume: f64,
}

/// The triangles that use each edge, and whether they run from its lower vertex to its higher.
type Edges = BTreeMap<[u32; 2], Vec<(usize, bool)>>;

pub(super) fn bounds(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::MAX, DVec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

/// Vertices within `slack` of each other are one. `min` is the least corner of the mesh's box.
pub(super) fn find(
    vertices: &[DVec3],
    triangles: &[[u32; 3]],
    min: DVec3,
    slack: f64,
) -> Result<Vec<Shell>, String> {
    let triangles = welded(vertices, triangles, min, slack);
    let mut edges = Edges::new();
    for (index, triangle) in triangles.iter().enumerate() {
        sides(triangle).for_each(|(edge, rises)| edges.entry(edge).or_default().push((index, rises)));
    }
    let mut open = edges.iter().filter(|(_, users)| users.len() % 2 == 1);
    if let Some((&[from, to], _)) = open.next() {
        let (count, from, to) = (1 + open.count(), vertices[from as usize], vertices[to as usize]);
        return Err(format!("is not watertight: {count} edges are open, such as that from {from} to {to}"));
    }

    let mut is_taken = vec![false; triangles.len()];
    let mut surfaces = Vec::new();
    for seed in 0..triangles.len() {
        if !is_taken[seed] {
            let faces = connected(seed, &triangles, &edges, &mut is_taken);
            surfaces.push(Shell::new(
                faces.into_iter().map(|face| face.map(|corner| vertices[corner as usize])).collect(),
            ));
        }
    }
    surfaces.retain(|surface| surface.volume.abs() > slack * slack * slack);
    Ok(with_cavities(surfaces))
}

fn sides(&[a, b, c]: &[u32; 3]) -> impl Iterator<Item = ([u32; 2], bool)> {
    [[a, b], [b, c], [c, a]].into_iter().map(|[from, to]| ([from.min(to), from.max(to)], from < to))
}

/// Without the triangles that collapse.
fn welded(vertices: &[DVec3], triangles: &[[u32; 3]], min: DVec3, slack: f64) -> Vec<[u32; 3]> {
    let mut cells = BTreeMap::new();
    let mut first_near = |corner: u32| {
        let [x, y, z] = ((vertices[corner as usize] - min) / slack).to_array().map(|at| at as i32);
        let mut around = (0..27).map(|near| [x + near % 3 - 1, y + near / 3 % 3 - 1, z + near / 9 - 1]);
        let known = around.find_map(|cell| cells.get(&cell).copied());
        known.unwrap_or_else(|| *cells.entry([x, y, z]).or_insert(corner))
    };
    triangles
        .iter()
        .map(|triangle| triangle.map(&mut first_near))
        .filter(|[a, b, c]| a != b && b != c && c != a)
        .collect()
}

/// The triangles that the seed reaches over edges with just two, wound as it is.
fn connected(seed: usize, triangles: &[[u32; 3]], edges: &Edges, is_taken: &mut [bool]) -> Vec<[u32; 3]> {
    let (mut faces, mut done) = (vec![triangles[seed]], 0);
    is_taken[seed] = true;
    while let Some(&face) = faces.get(done) {
        done += 1;
        for (edge, rises) in sides(&face).filter(|(edge, _)| edges[edge].len() == 2) {
            for &(other, other_rises) in &edges[&edge] {
                if !std::mem::replace(&mut is_taken[other], true) {
                    let [a, b, c] = triangles[other];
                    faces.push(if other_rises == rises { [a, c, b] } else { [a, b, c] });
                }
            }
        }
    }
    faces
}

/// A surface inside another, and wound against it, is a cavity. Any other is a solid of its own, and may overlap.
fn with_cavities(mut surfaces: Vec<Shell>) -> Vec<Shell> {
    surfaces.order_stably_by(|a, b| b.volume.abs().total_cmp(&a.volume.abs()));
    let mut shells: Vec<([DVec3; 2], Shell)> = Vec::new();
    for surface in surfaces {
        let [min, max] = bounds(surface.triangles.as_flattened().iter().copied());
        let host = shells.iter_mut().find(|([outer_min, outer_max], outer)| {
            outer.volume * surface.volume < 0.0 && outer_min.cmplt(min).all() && outer_max.cmpgt(max).all()
        });
        match host {
            Some((_, outer)) => {
                outer.volume += surface.volume;
                outer.triangles.extend(surface.triangles);
            }
            None => shells.push(([min, max], surface)),
        }
    }
    shells.into_iter().map(|(_, shell)| shell.facing_out()).collect()
}

impl Shell {
    /// The volume is negative if the faces look inwards.
    fn new(triangles: Vec<[DVec3; 3]>) -> Self {
        let apex = triangles[0][0];
        let volume =
            triangles.iter().map(|&[a, b, c]| (a - apex).dot((b - apex).cross(c - apex)) / 6.0).sum();
        Self { triangles, volume }
    }

    fn facing_out(mut self) -> Self {
        if self.volume < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Self { volume: self.volume.abs(), ..self }
    }
}
