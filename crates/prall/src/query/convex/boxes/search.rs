//! The separating axis with the widest gap, three axes at a time and with few branches.

use glam::{DVec3, Vec3Swizzles};

use super::other::{Other, unit};
use crate::math::Vector;
use crate::query::convex::pair::{Axis, largest};
use crate::tolerance::{LEAST_AXIS, ROUND_OFF};

/// What an axis is at right angles to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Face,
    /// An axis of the box, and a direction of the other core's edges.
    Edges(usize, usize),
}

pub(super) struct Found<V> {
    pub axis: Axis<V>,
    pub source: Source,
    /// The round-off of the gap.
    pub noise: f64,
}

/// Faces win ties. Edges are not tried if a face's gap is over `enough`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn widest<V: Vector, O: Other<V>>(half: V, other: &O, enough: f64) -> Found<V> {
    let noise = ROUND_OFF * (half.max_element() + other.scale());
    let (own_axis, own_gap) = largest(other.clearance(|point| point) - half);
    let (other_normal, other_gap) = other.best_face(half);
    let (normal, gap) =
        [(unit(own_axis), own_gap), (other_normal, other_gap)][usize::from(other_gap > own_gap + noise)];
    let edges = if gap <= enough { widest_of_edges(half, other, gap + noise) } else { None };
    let (axis, source) = edges.unwrap_or((Axis { normal, gap }, Source::Face));
    Found {
        axis: Axis { normal: axis.normal * 1f64.copysign(other.side(axis.normal)), ..axis },
        source,
        noise,
    }
}

/// Of the axes at right angles to an edge of each, up to sign, if its gap is over `least`.
#[inline(always)]
pub(super) fn widest_of_edges<V: Vector, O: Other<V>>(
    half: V,
    other: &O,
    least: f64,
) -> Option<(Axis<V>, Source)> {
    if V::AXES == 2 {
        return None;
    }
    // Gaps are compared as signed squares, which saves nine square roots.
    let half = half.to_3d();
    let squares = [across_edge(half, other, 0), across_edge(half, other, 1), across_edge(half, other, 2)];
    let most = |index: usize| Vector::max_element(squares[index]);
    let (edge, square) = largest(DVec3::new(most(0), most(1), most(2)));
    (square > least * least.abs()).then(|| {
        let axis = largest(squares[edge]).0;
        let across = unit::<DVec3>(axis).cross(other.edge(edge).to_3d());
        let normal = V::from_3d(across * across.length().recip());
        (Axis { normal, gap: square.abs().sqrt().copysign(square) }, Source::Edges(axis, edge))
    })
}

/// The signed squares of the gaps at right angles to an edge and to each of the box's axes.
///
/// Each is measured along the very axis that was computed, so nearly parallel edges need no threshold.
#[inline(always)]
fn across_edge<V: Vector, O: Other<V>>(half: DVec3, other: &O, index: usize) -> DVec3 {
    if index >= O::EDGES {
        return DVec3::NEG_INFINITY;
    }
    let edge = other.edge(index).to_3d();
    let (first, second) = (edge.yzx(), edge.zxy());
    let reach = half.yzx() * second.abs() + half.zxy() * first.abs();
    let gaps = other.clearance_across(index).to_3d() - reach;
    // Edges that are exactly parallel have no axis.
    let (lengths, least) = (first * first + second * second, DVec3::splat(LEAST_AXIS));
    DVec3::select(lengths.cmpgt(least), gaps * gaps.abs() / lengths, DVec3::NEG_INFINITY)
}
