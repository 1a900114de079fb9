//! Finding a good rotation for a box.
//!
//! The smallest box usually lies flush with a face and an edge of the hull, and in 2D always. The longest edges
//! are tried, and then the best frame is turned in ever smaller steps while that helps.

use glam::{DMat3, DQuat, DVec3};

use super::Obb;
use crate::math::{Aabb, Angular, Dimension, Pose, Rotation, Vector};
use crate::shape::{Core, Polytope, Shape, corners, tangents};
use crate::sort::Sort;
use crate::tolerance::BOX_FIT_GAIN;

const EDGES_TRIED: usize = 128;
const TURNS_TRIED: usize = 64;

pub(super) fn fit<D: Dimension>(shape: &Shape<D>) -> Obb<D> {
    let sides = if shape.part_count() > 64 { 4 } else { 16 };
    let hull = Shape::<D>::hull(shape.parts().flat_map(|part| corners(&part, sides)));
    let rotation = match hull.parts().next().map(|part| part.core) {
        Some(Core::Hull { polytope, .. }) => best_frame::<D>(&polytope.vertices, flush_frames(polytope)),
        Some(Core::Triangle(ref points @ [a, b, c])) => best_frame::<D>(
            points,
            [frame::<D>(b - a, c - a), frame::<D>(c - b, a - b), frame::<D>(a - c, b - c)],
        ),
        Some(Core::Segment([a, b])) => frame::<D>(b - a, D::Vector::ZERO),
        _ => D::Rotation::IDENTITY,
    };
    let [aligned, turned] = [D::Rotation::IDENTITY, rotation].map(|rotation| {
        let frame = Pose { position: D::Vector::ZERO, rotation };
        Obb::from(shape.tight_bounds(&frame.inverse())).placed(&frame)
    });
    if is_smaller(turned.half_extents(), aligned.half_extents()) { turned } else { aligned }
}

/// The rotation that takes x along `first`, and y toward `second`.
pub(super) fn frame<D: Dimension>(first: D::Vector, second: D::Vector) -> D::Rotation {
    let x = first.try_normalize().unwrap_or(D::Vector::unit(0)).to_3d();
    if D::AXES == 2 {
        return D::Rotation::from_components([x.x, x.y, 0.0, 0.0]);
    }
    let y = Vector::try_normalize(x.cross(second.to_3d()).cross(x)).unwrap_or(tangents(x)[0]);
    D::Rotation::from_components(DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).to_array())
        .normalized()
}

fn flush_frames<D: Dimension>(polytope: &Polytope<D>) -> impl Iterator<Item = D::Rotation> {
    let mut edges: Vec<(D::Vector, D::Vector)> = Vec::new();
    for face in &polytope.faces {
        let ring = &polytope.corners[face.corners.start as usize..face.corners.end as usize];
        let corner = |place: usize| polytope.vertices[ring[place % ring.len()] as usize];
        edges.extend((0..ring.len()).map(|place| (corner(place + 1) - corner(place), face.normal)));
    }
    edges.order_stably_by(|a, b| b.0.length_squared().total_cmp(&a.0.length_squared()));
    // Each edge is listed twice.
    edges.into_iter().take(2 * EDGES_TRIED).map(|(edge, normal)| frame::<D>(edge, normal))
}

fn best_frame<D: Dimension>(
    points: &[D::Vector],
    frames: impl IntoIterator<Item = D::Rotation>,
) -> D::Rotation {
    let measure = |rotation: D::Rotation| {
        let bounds = Aabb::<D>::from_points(points.iter().map(|&point| rotation.unrotate(point - points[0])));
        (rotation, bounds.map_or(D::Vector::ZERO, |bounds| bounds.half_extents()))
    };
    let better =
        |best: (_, D::Vector), next: (_, D::Vector)| if is_smaller(next.1, best.1) { next } else { best };
    let mut best = frames.into_iter().map(measure).fold(measure(D::Rotation::IDENTITY), better);

    let axes = &[DVec3::Z, DVec3::NEG_Z, DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y][..4 * D::AXES - 6];
    let mut angle = 0.25;
    for _ in 0..TURNS_TRIED {
        let start = best.0;
        let turned = |axis: &DVec3| {
            start.after(D::Rotation::from_turn(D::Spin::from_axis(*axis * angle))).normalized()
        };
        best = axes.iter().map(turned).map(measure).fold(best, better);
        if best.0 == start {
            angle *= 0.5;
        }
    }
    best.0
}

/// By volume, with a little padding so that flat boxes compare by area and thin ones by length.
fn is_smaller<V: Vector>(a: V, b: V) -> bool {
    let padding = BOX_FIT_GAIN * b.max_element();
    let volume = |half: V| (0..V::AXES).map(|axis| half[axis] + padding).product::<f64>();
    volume(a) < volume(b) * (1.0 - BOX_FIT_GAIN)
}
