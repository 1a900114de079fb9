//! The same questions, put to Parry.

use prall::{D2, D3, Geometry, Pose};

use crate::samples::{Kind, Sample, Space};

pub trait Peer: Space {
    /// The signed distance of two convex pieces.
    fn distance(a: &(Pose<Self>, Geometry<Self>), b: &(Pose<Self>, Geometry<Self>)) -> f64;
}

/// The least over all pairs of pieces.
pub fn distance<D: Peer>(a: &Sample<D>, b: &Sample<D>) -> f64 {
    // Parry 0.31 misplaces a half-space that comes second.
    let (a, b) = if b.kind == Kind::Plane { (b.pieces(), a.pieces()) } else { (a.pieces(), b.pieces()) };
    a.iter().flat_map(|a| b.iter().map(|b| D::distance(a, b))).fold(f64::INFINITY, f64::min)
}

/// Parry's two crates have the same names, but no trait in common.
macro_rules! peer {
    ($dimension:ty, $parry:ident, |$turn:ident| $rotation:expr, $($pattern:pat => $shape:expr,)*) => {
        impl Peer for $dimension {
            fn distance(a: &(Pose<Self>, Geometry<Self>), b: &(Pose<Self>, Geometry<Self>)) -> f64 {
                use $parry::math::{self, Vector};
                use $parry::shape::{Cuboid, SharedShape};

                let vector = |vector: &<Self as prall::Dimension>::Vector| Vector::from_array(vector.to_array());
                let [(pose_a, a), (pose_b, b)] = [a, b].map(|(pose, geometry)| {
                    let shape = match geometry {
                        Geometry::Ball { radius } => SharedShape::ball(*radius),
                        Geometry::Cuboid { half_extents } => SharedShape::new(Cuboid::new(vector(half_extents))),
                        Geometry::Capsule { radius, half_length } => SharedShape::capsule_y(*half_length, *radius),
                        Geometry::Plane { normal } => SharedShape::halfspace(vector(normal).normalize()),
                        Geometry::Hull { points } => match points.iter().map(vector).collect::<Vec<_>>()[..] {
                            [a, b] => SharedShape::segment(a, b),
                            [a, b, c] => SharedShape::triangle(a, b, c),
                            ref points => SharedShape::convex_hull(points).unwrap(),
                        },
                        $($pattern => $shape,)*
                        other => unreachable!("{other:?} is no convex piece"),
                    };
                    let $turn = pose.rotation;
                    (math::Pose::from_parts(vector(&pose.position), $rotation), shape)
                });
                $parry::query::contact(&pose_a, &*a, &pose_b, &*b, 100.0).unwrap().unwrap().dist
            }
        }
    };
}

peer!(D2, parry2d_f64, |turn| math::Rotation::new(turn.angle()),);
peer!(D3, parry3d_f64, |turn| math::Rotation::from_array(turn.to_array()),
    Geometry::Cylinder { radius, half_length } => SharedShape::cylinder(*half_length, *radius),
);
