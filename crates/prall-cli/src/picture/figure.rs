//! A shape, prepared for drawing.

use std::collections::{BTreeMap, HashSet};

use prall::glam::{DAffine3, DVec3};
use prall::{Dimension, Geometry, Pose, Shape, Vector};

/// Faces that meet at more than about 30° get a line between them.
const CREASE: f64 = 0.87;
/// A surface with more triangles is drawn with its vertices snapped to a grid of this many cells across.
const DETAILED: usize = 60_000;
const CELLS: f64 = 120.0;

pub enum Figure {
    Ball(f64),
    Flat {
        triangles: Vec<[DVec3; 3]>,
        outline: Vec<[DVec3; 2]>,
    },
    /// One that is not solid is drawn like glass, so that what happens inside it shows.
    Surface {
        triangles: Vec<[DVec3; 3]>,
        edges: Vec<Edge>,
        is_solid: bool,
        is_convex: bool,
        reach: f64,
    },
    /// The parts of a compound in 3D, which hide each other.
    Group(Vec<(DAffine3, Figure)>),
}

pub struct Edge {
    pub ends: [DVec3; 2],
    /// Of the faces on either side, turned so that they agree.
    pub normals: [DVec3; 2],
    pub is_sharp: bool,
}

impl Figure {
    /// A plane is drawn out to `plane_reach`.
    pub fn new<D: Dimension>(shape: &Shape<D>, plane_reach: f64) -> Self {
        let geometry = shape.geometry();
        match &*geometry {
            Geometry::Ball { radius } => return Self::Ball(*radius),
            Geometry::Compound { parts } if D::AXES == 3 => {
                let part = |(pose, shape): &(Pose<D>, _)| {
                    (placement(pose), Self::new(shape, plane_reach + pose.position.length()))
                };
                return Self::Group(parts.iter().map(part).collect());
            }
            _ => {}
        }
        let triangles = shape.triangles(plane_reach).into_iter().map(|corners| corners.map(Vector::to_3d));
        let outline = || shape.outline(plane_reach).into_iter().map(|ends| ends.map(Vector::to_3d));
        if D::AXES == 2 {
            let triangles: Vec<_> = triangles.collect();
            return Self::Flat { outline: without_seams(outline(), &triangles), triangles };
        }
        let triangles = simplified(triangles.collect());
        let mut edges = edges(&triangles);
        if triangles.is_empty() {
            edges.extend(outline().map(|ends| Edge { ends, normals: [DVec3::ZERO; 2], is_sharp: true }));
        }
        let is_convex = !matches!(*geometry, Geometry::Scaled { .. });
        let reach = triangles.as_flattened().iter().map(|corner| corner.length()).fold(0.0, f64::max);
        Self::Surface { triangles, edges, is_solid: shape.volume() > 0.0, is_convex, reach }
    }

    /// How far behind its origin a part of it may be.
    pub fn reach(&self) -> f64 {
        match *self {
            Self::Ball(reach) | Self::Surface { reach, .. } => reach,
            Self::Group(ref parts) => parts
                .iter()
                .map(|(place, part)| place.translation.length() + part.reach())
                .fold(0.0, f64::max),
            Self::Flat { .. } => 0.0,
        }
    }
}

pub fn placement<D: Dimension>(pose: &Pose<D>) -> DAffine3 {
    let axis =
        |axis| if axis < D::AXES { pose.transform_vector(D::Vector::unit(axis)).to_3d() } else { DVec3::Z };
    DAffine3::from_cols(axis(0), axis(1), axis(2), pose.position.to_3d())
}

pub fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// Leaves out the lines that have a triangle on either side.
fn without_seams(outline: impl Iterator<Item = [DVec3; 2]>, triangles: &[[DVec3; 3]]) -> Vec<[DVec3; 2]> {
    let key = |from: DVec3, to: DVec3| [from.x, from.y, to.x, to.y].map(f64::to_bits);
    let sides: HashSet<_> =
        triangles.iter().flat_map(|&[a, b, c]| [key(a, b), key(b, c), key(c, a)]).collect();
    outline
        .filter(|&[from, to]| !(sides.contains(&key(from, to)) && sides.contains(&key(to, from))))
        .collect()
}

fn extent(triangles: &[[DVec3; 3]]) -> (DVec3, f64) {
    let corners = triangles.as_flattened().iter();
    let (min, max) =
        corners.fold((DVec3::MAX, DVec3::MIN), |(min, max), &corner| (min.min(corner), max.max(corner)));
    (min, (max - min).max_element())
}

/// Moves every vertex to the first one in its cell, and drops the triangles that collapse.
fn simplified(mut triangles: Vec<[DVec3; 3]>) -> Vec<[DVec3; 3]> {
    if triangles.len() > DETAILED {
        let (min, size) = extent(&triangles);
        let mut firsts = BTreeMap::new();
        for corner in triangles.as_flattened_mut() {
            *corner = *firsts
                .entry(((*corner - min) * (CELLS / size)).to_array().map(|at| at as u8))
                .or_insert(*corner);
        }
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    }
    triangles
}

fn edges(triangles: &[[DVec3; 3]]) -> Vec<Edge> {
    let (min, size) = extent(triangles);
    let welded = |point: DVec3| ((point - min) * (1e7 / size)).round().to_array().map(|at| at as u32);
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
            Edge { ends, normals: [first, second], is_sharp: first.dot(second) < CREASE }
        }
        _ => Edge { ends: sides[0].2, normals: [sides[0].3; 2], is_sharp: true },
    });
    edges.collect()
}
