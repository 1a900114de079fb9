//! The outlines of what a game knows about its world: sectors, rooms, portals and fields of view.

use std::f64::consts::TAU;

use prall::glam::DVec3;
use prall::{Dimension, Portal, Room, Sectors, Vector, Viewer};

use super::{Figure, placement};

/// Points in the world, each joined to the next.
pub type Polyline = Vec<DVec3>;

const ARC_SEGMENTS: i32 = 48;

/// The borders between sectors. In 3D they lie on the grid's floor, and on two walls if it has several layers.
///
/// With more than `most_per_axis` sectors along an axis, only the outermost borders are drawn.
pub fn sectors<D: Dimension>(sectors: &Sectors<D>, most_per_axis: usize) -> Vec<Polyline> {
    let ([columns, rows, layers], bounds) = (sectors.counts(), sectors.bounds());
    let (corner, size) = (bounds.min.to_3d(), (bounds.max - bounds.min).to_3d());
    let mut cuts = vec![(DVec3::X * size, columns), (DVec3::AXES[D::AXES - 1] * size, rows)];
    if layers > 1 {
        cuts.push((DVec3::Y * size, layers));
    }
    let is_too_fine = cuts.iter().any(|&(_, count)| count > most_per_axis);
    let mut borders = Vec::new();
    for &(side, count) in &cuts {
        let count = if is_too_fine { 1 } else { count };
        for start in (0..=count).map(|border| corner + side * (border as f64 / count as f64)) {
            let others = cuts.iter().filter(|&&(other, _)| other != side);
            borders.extend(others.map(|&(length, _)| vec![start, start + length]));
        }
    }
    borders
}

/// The lines of a room's figure, or a wireframe if it is a ball.
pub fn room<D: Dimension>(room: &Room<D>) -> Vec<Polyline> {
    let (figure, place) = (Figure::new(room.shape(), 0.0), placement(&room.pose()));
    let lines: Vec<_> = match figure.ball {
        Some(_) => room.shape().outline(0.0).into_iter().map(|ends| ends.map(Vector::to_3d)).collect(),
        None => figure.lines().collect(),
    };
    lines.into_iter().map(|ends| ends.map(|end| place.transform_point3(end)).to_vec()).collect()
}

/// The rim of a portal, back to its first point.
pub fn portal<D: Dimension>(portal: &Portal<D>) -> Polyline {
    portal.points().iter().chain(portal.points().first()).map(|point| point.to_3d()).collect()
}

/// In 2D a wedge from the eye out to `reach` and back. In 3D two wedges that cross, and the rim of their cone.
///
/// For a viewer that sees all around, each wedge is a circle.
pub fn field_of_view<D: Dimension>(viewer: &Viewer<D>, reach: f64) -> Vec<Polyline> {
    let (eye, ahead) = (viewer.position.to_3d(), viewer.direction.to_3d().normalize_or(DVec3::X));
    let angle = viewer.field_of_view.min(TAU);
    let arc = |centre: DVec3, middle: DVec3, side: DVec3, angle: f64| {
        (-ARC_SEGMENTS / 2..=ARC_SEGMENTS / 2).map(move |step| {
            let (sin, cos) = libm::sincos(angle * f64::from(step) / f64::from(ARC_SEGMENTS));
            centre + (middle * cos + side * sin) * reach
        })
    };
    let tip = (angle < TAU).then_some(eye);
    let wedge = |side| tip.into_iter().chain(arc(eye, ahead, side, angle)).chain(tip).collect();
    if D::AXES == 2 {
        return vec![wedge(DVec3::Z.cross(ahead))];
    }
    let ((left, up), (sin, cos)) = (ahead.any_orthonormal_pair(), libm::sincos(angle / 2.0));
    let rim = tip.map(|eye| arc(eye + ahead * (cos * reach), left * sin, up * sin, TAU).collect());
    [wedge(left), wedge(up)].into_iter().chain(rim).collect()
}
