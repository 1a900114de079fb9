//! Cutting a solid into convex cells along the planes of its own faces: a binary space partition.
//!
//! A cell that lies behind the last plane, and has no face left in it, is wholly inside the solid.

use glam::DVec3;

use super::MOST_PIECES;
use super::shells::bounds;
use crate::response::collision_plane;
use crate::sort::Sort;

/// How many faces are tried for each cut.
const CANDIDATES: usize = 32;

#[derive(Clone, Copy)]
struct Plane {
    normal: DVec3,
    point: DVec3,
}

/// A convex polygon, counter-clockwise about its plane's normal.
#[derive(Clone)]
struct Face {
    plane: Plane,
    corners: Vec<DVec3>,
}

/// Adds the corners of each cell to `pieces`, and gives their volume. None if there would be too many.
pub(super) fn cut(triangles: &[[DVec3; 3]], slack: f64, pieces: &mut Vec<Vec<DVec3>>) -> Option<f64> {
    let span = |&[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a);
    let mut triangles = triangles.to_vec();
    // The planes of large faces are the best known, and come first.
    triangles.order_stably_by(|a, b| span(b).length_squared().total_cmp(&span(a).length_squared()));
    let face = |corners: &[DVec3; 3]| {
        Some(Face {
            plane: Plane { normal: span(corners).try_normalize()?, point: corners[0] },
            corners: corners.into(),
        })
    };
    let [min, max] = bounds(triangles.as_flattened().iter().copied());
    let size = (max - min).length();
    let around =
        DVec3::AXES.into_iter().flat_map(|axis| [(axis, max + 0.1 * size), (-axis, min - 0.1 * size)]);
    let around: Vec<_> = around.map(|(normal, point)| Plane { normal, point }).collect();
    let start: Vec<_> = around.iter().filter_map(|&plane| section(plane, around.iter(), size)).collect();

    let (mut open, mut volume) = (vec![(start, triangles.iter().filter_map(face).collect::<Vec<_>>())], 0.0);
    while let Some((cell, faces)) = open.pop() {
        let Some(plane) = best_plane(&faces, slack) else { continue };
        let lid = section(plane, cell.iter().map(|wall| &wall.plane), size);
        let ([front_faces, back_faces], [mut front, mut back]) =
            (split(faces, plane, slack), split(cell, plane, 0.0));
        if !front_faces.is_empty() {
            front.extend(lid.as_ref().map(Face::reversed));
            open.push((front, front_faces));
        }
        back.extend(lid);
        if back_faces.is_empty() {
            volume += add_piece(&back, slack, pieces);
        } else {
            open.push((back, back_faces));
        }
        if pieces.len() > MOST_PIECES {
            return None;
        }
    }
    Some(volume)
}

/// One that has no face before it, and so only trims the cell. Else one that cuts few faces and halves the rest.
fn best_plane(faces: &[Face], slack: f64) -> Option<Plane> {
    let mut best: Option<(usize, Plane)> = None;
    for &Face { plane, .. } in faces.iter().step_by(faces.len().div_ceil(CANDIDATES).max(1)) {
        let (mut before, mut behind, mut cut) = (0_usize, 0_usize, 0);
        for [is_before, is_behind] in faces.iter().map(|face| face.sides(plane, slack)) {
            before += usize::from(is_before);
            behind += usize::from(is_behind);
            cut += usize::from(is_before && is_behind);
        }
        if before == 0 {
            return Some(plane);
        }
        let cost = 4 * cut + before.abs_diff(behind);
        if best.is_none_or(|(least, _)| cost < least) {
            best = Some((cost, plane));
        }
    }
    best.map(|(_, plane)| plane)
}

/// What lies before the plane and what lies behind it. Faces that lie in it are dropped.
fn split(faces: Vec<Face>, plane: Plane, slack: f64) -> [Vec<Face>; 2] {
    let (mut front, mut back) = (Vec::new(), Vec::new());
    for face in faces {
        match face.sides(plane, slack) {
            [true, true] => {
                front.push(face.behind(plane.reversed()));
                back.push(face.behind(plane));
            }
            [true, false] => front.push(face),
            [false, true] => back.push(face),
            [false, false] => {}
        }
    }
    [front, back]
}

/// The part of a plane that is behind all the walls of a cell. `size` is that of the whole solid.
fn section<'a>(plane: Plane, walls: impl Iterator<Item = &'a Plane>, size: f64) -> Option<Face> {
    let [u, v] = collision_plane(plane.normal).map(|tangent| tangent * (2.0 * size));
    let mut face =
        Face { plane, corners: [u + v, v - u, -u - v, u - v].map(|corner| plane.point + corner).into() };
    for &wall in walls {
        if face.sides(wall, 0.0)[0] {
            face = face.behind(wall);
        }
    }
    (face.corners.len() >= 3).then_some(face)
}

/// Gives the cell's volume. One that is no thicker than the slack is left out.
fn add_piece(walls: &[Face], slack: f64, pieces: &mut Vec<Vec<DVec3>>) -> f64 {
    let corners: Vec<_> = walls.iter().flat_map(|wall| &wall.corners).copied().collect();
    let Some(&apex) = corners.first() else { return 0.0 };
    let volume: f64 = walls.iter().map(|wall| -wall.plane.height(apex) * wall.area() / 3.0).sum();
    if volume > slack * walls.iter().map(Face::area).sum::<f64>() {
        pieces.push(corners);
    }
    volume
}

impl Plane {
    fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point - self.point)
    }

    fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

impl Face {
    /// Whether it reaches more than `slack` before the plane, and behind it.
    fn sides(&self, plane: Plane, slack: f64) -> [bool; 2] {
        let heights = self.corners.iter().map(|&corner| plane.height(corner));
        heights.fold([false; 2], |[before, behind], height| {
            [before || height > slack, behind || height < -slack]
        })
    }

    fn behind(&self, plane: Plane) -> Self {
        let mut corners = Vec::new();
        for (&from, &to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|corner| plane.height(corner));
            if start <= 0.0 {
                corners.push(from);
            }
            if (start < 0.0 && end > 0.0) || (start > 0.0 && end < 0.0) {
                corners.push(from + (to - from) * (start / (start - end)));
            }
        }
        Self { plane: self.plane, corners }
    }

    fn reversed(&self) -> Self {
        Self { plane: self.plane.reversed(), corners: self.corners.iter().rev().copied().collect() }
    }

    fn area(&self) -> f64 {
        let fan =
            self.corners.windows(2).map(|side| (side[0] - self.corners[0]).cross(side[1] - self.corners[0]));
        0.5 * fan.sum::<DVec3>().length()
    }
}
