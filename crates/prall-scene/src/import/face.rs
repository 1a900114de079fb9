//! Splits a polygonal face in space into triangles.

use earcut::Earcut;
use prall::glam::{DVec2, DVec3};

use super::error::{Error, Result};
use super::limits::FACE_CORNERS;

pub(super) fn check_corners(count: usize) -> Result<()> {
    if count > FACE_CORNERS {
        return Err(Error::new(format!("a face has more than the limit of {FACE_CORNERS} corners"))
            .fix("triangulate when exporting"));
    }
    Ok(())
}

/// Keeps its memory from face to face.
#[derive(Default)]
pub(super) struct Splitter {
    flat: Vec<DVec2>,
    earcut: Earcut<f64>,
    ears: Vec<u32>,
    is_used: Vec<bool>,
}

impl Splitter {
    /// Adds triangles that cover the face and wind as it does. It has three corners or more.
    pub(super) fn split(&mut self, corners: &[u32], vertices: &[DVec3], triangles: &mut Vec<[u32; 3]>) {
        if let &[a, b, c] = corners {
            return triangles.push([a, b, c]);
        }
        self.flatten(corners, vertices);
        self.ears.clear();
        if !self.is_strictly_convex() {
            self.earcut.earcut(self.flat.iter().map(DVec2::to_array), &[], &mut self.ears);
        }
        if self.ears.is_empty() {
            return triangles.extend(corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]));
        }

        self.is_used.clear();
        self.is_used.resize(corners.len(), false);
        self.ears.iter().for_each(|&corner| self.is_used[corner as usize] = true);
        for &ear in self.ears.as_chunks::<3>().0 {
            let mut ear = ear.map(|corner| corner as usize);
            ear.sort_unstable();
            self.restore_corners(ear, &mut |ear| triangles.push(ear.map(|corner| corners[corner])));
        }
    }

    /// Projects along the axis nearest to the face's normal, so that the face turns left.
    fn flatten(&mut self, corners: &[u32], vertices: &[DVec3]) {
        let arm = |corner: u32| vertices[corner as usize] - vertices[corners[0] as usize];
        let normal: DVec3 = corners.windows(2).map(|edge| arm(edge[0]).cross(arm(edge[1]))).sum();
        let axis = normal.abs().max_position();
        let project =
            |arm: DVec3| DVec2::new(arm[(axis + 1) % 3], arm[(axis + 2) % 3] * normal[axis].signum());
        self.flat.clear();
        self.flat.extend(corners.iter().map(|&corner| project(arm(corner))));
    }

    fn is_strictly_convex(&self) -> bool {
        let at = |index: usize| self.flat[index % self.flat.len()];
        (0..self.flat.len()).all(|i| (at(i + 1) - at(i)).perp_dot(at(i + 2) - at(i + 1)) > 0.0)
    }

    /// Ear clipping skips corners that lie on a straight edge. The neighbouring faces use them, so the
    /// ear is split there, or the mesh would have cracks.
    fn restore_corners(&self, mut ear: [usize; 3], emit: &mut impl FnMut([usize; 3])) {
        let count = self.is_used.len();
        for _ in 0..3 {
            let [from, to, apex] = ear;
            let skipped = (1..count).take_while(|step| !self.is_used[(from + step) % count]).count();
            if skipped > 0 && self.is_used[from] && (from + skipped + 1) % count == to {
                for step in 0..=skipped {
                    self.restore_corners([(from + step) % count, (from + step + 1) % count, apex], emit);
                }
                return;
            }
            ear.rotate_left(1);
        }
        emit(ear);
    }
}
