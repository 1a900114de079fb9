//! All the ways in which two parts can be pulled apart.

use smallvec::SmallVec;

use super::pair::axis_of;
use super::separation::separation;
use super::shell::with_shell;
use super::sides::quarter_turn;
use super::simplex::Triangle;
use crate::math::{Dimension, Vector};
use crate::shape::{Convex, Core};
use crate::tolerance::MOST_EDGE_PAIRS;

/// The gap along a unit normal from `a` to `b`. A plane leaves one only along its own normal. Of a shell, only
/// the nearest point counts.
pub(crate) fn gap_along<D: Dimension>(a: &Convex<D>, b: &Convex<D>, normal: D::Vector) -> f64 {
    if with_shell(a, b).is_some() {
        return gap_at_shell(a, b, normal);
    }
    let is_bounded = |core: &Core<D>, along| !matches!(core, Core::Plane { normal, .. } if *normal != along);
    if !is_bounded(&a.core, normal) || !is_bounded(&b.core, -normal) {
        return f64::NEG_INFINITY;
    }
    normal.dot(b.core.support(-normal) - a.core.support(normal)) - (a.radius + b.radius)
}

#[cold]
fn gap_at_shell<D: Dimension>(a: &Convex<D>, b: &Convex<D>, normal: D::Vector) -> f64 {
    let found = separation(a, b);
    let [a, b] = [(a, found.point_a), (b, found.point_b)]
        .map(|(part, point)| if part.core.is_shell() { Convex::ball(point, 0.0) } else { *part });
    if found.distance.is_finite() { gap_along(&a, &b, normal) } else { found.distance }
}

/// Visits separating axes and their gaps, in both senses: those of faces and of pairs of edges, and `extra`
/// ones, which stand in for round surfaces.
pub(crate) fn for_each_axis<D: Dimension>(
    a: &Convex<D>,
    b: &Convex<D>,
    extra: &[D::Vector],
    mut visit: impl FnMut(D::Vector, f64),
) {
    let mut both_ways = |normal: D::Vector| {
        for normal in [normal, -normal] {
            let gap = gap_along(a, b, normal);
            if gap.is_finite() {
                visit(normal, gap);
            }
        }
    };
    let ((faces_a, edges_a), (faces_b, edges_b)) = (directions(&a.core), directions(&b.core));
    faces_a.iter().chain(&faces_b).copied().for_each(&mut both_ways);
    let is_round = |part: &Convex<D>| {
        part.radius > 0.0
            || matches!(part.core, Core::Cylinder { .. } | Core::Ellipsoid { .. } | Core::Shell(_))
    };
    let has_few_edges = edges_a.len() * edges_b.len() <= MOST_EDGE_PAIRS;
    if is_round(a) || is_round(b) || !has_few_edges {
        extra.iter().copied().for_each(&mut both_ways);
    }
    if D::AXES == 3 && has_few_edges {
        let crosses = edges_a.iter().flat_map(|a| edges_b.iter().map(|b| a.to_3d().cross(b.to_3d())));
        crosses.filter_map(|cross| D::Vector::from_3d(cross).try_normalize()).for_each(both_ways);
    }
}

type Directions<V> = SmallVec<[V; 8]>;

/// The normals of the faces, and the edges.
fn directions<D: Dimension>(core: &Core<D>) -> (Directions<D::Vector>, Directions<D::Vector>) {
    match *core {
        Core::Point(_) | Core::Ellipsoid { .. } | Core::Shell(_) => Default::default(),
        Core::Segment([a, b]) => {
            let side = quarter_turn(b - a).try_normalize().filter(|_| D::AXES == 2);
            (side.into_iter().collect(), [b - a].into_iter().collect())
        }
        Core::Triangle([a, b, c]) => {
            let normal = Triangle::new([a, b, c]).normal().try_normalize();
            (normal.into_iter().collect(), [b - a, c - b, a - c].into_iter().collect())
        }
        Core::Box { pose, .. } => {
            let axes: Directions<_> = (0..D::AXES).map(|axis| axis_of(&pose, axis)).collect();
            (axes.clone(), axes)
        }
        Core::Cylinder { pose, .. } => {
            let axis = Directions::from_elem(axis_of(&pose, 1), 1);
            (axis.clone(), axis)
        }
        Core::Hull { pose, polytope } => {
            let ends =
                polytope.edges.iter().map(|edge| edge.vertices.map(|end| polytope.vertices[end as usize]));
            (
                polytope.faces.iter().map(|face| pose.transform_vector(face.normal)).collect(),
                ends.map(|[from, to]| pose.transform_vector(to - from)).collect(),
            )
        }
        Core::Plane { normal, .. } => (Directions::from_elem(normal, 1), Directions::new()),
    }
}
