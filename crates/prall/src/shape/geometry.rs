//! The definition of a shape, as plain data.

use super::Shape;
use crate::math::{Dimension, Pose};

/// What a [`Shape`] is made from. Loaders and savers use it; the constructors of [`Shape`] are shorter.
///
/// Sizes are in the user's unit of length, from 1e-30 to 1e30.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry<D: Dimension> {
    /// See [`Shape::ball`].
    Ball {
        /// Positive.
        radius: f64,
    },
    /// See [`Shape::cuboid`].
    Cuboid {
        /// Half the size on each axis; positive.
        half_extents: D::Vector,
    },
    /// See [`Shape::capsule`].
    Capsule {
        /// Positive.
        radius: f64,
        /// Half the distance between the centres of the caps; zero or more.
        half_length: f64,
    },
    /// 3D only. See [`Shape::cylinder`].
    Cylinder {
        /// Positive.
        radius: f64,
        /// Half the distance between the caps; positive.
        half_length: f64,
    },
    /// See [`Shape::hollow_ball`].
    HollowBall {
        /// Positive.
        radius: f64,
    },
    /// 3D only. See [`Shape::hollow_cylinder`].
    HollowCylinder {
        /// Positive.
        radius: f64,
        /// Half the distance between the rims; positive.
        half_length: f64,
    },
    /// 2D only. See [`Shape::arc`].
    Arc {
        /// Positive.
        radius: f64,
        /// Where it begins and ends, in radians counter-clockwise from +x.
        angles: [f64; 2],
    },
    /// See [`Shape::hull`].
    Hull {
        /// One or more.
        points: Vec<D::Vector>,
    },
    /// 2D only. See [`Shape::polygon`].
    Polygon {
        /// Three or more, in either winding.
        points: Vec<D::Vector>,
    },
    /// 2D only. See [`Shape::contour`].
    Contour {
        /// Two or more.
        points: Vec<D::Vector>,
        /// Whether a last segment leads back to the first point.
        closed: bool,
    },
    /// 3D only. See [`Shape::mesh`].
    Mesh {
        /// The corners of the triangles.
        vertices: Vec<D::Vector>,
        /// One or more, as indices into `vertices`.
        triangles: Vec<[u32; 3]>,
    },
    /// See [`Shape::plane`].
    Plane {
        /// Points out of the solid; of any length but zero.
        normal: D::Vector,
    },
    /// Terrain with y up. `rows[row][column]` is the height at x = column × spacing, z = row × spacing.
    Heightfield {
        /// One row in 2D, two or more in 3D. All have the same length, of two or more.
        rows: Vec<Vec<f64>>,
        /// The distance between neighbouring samples; positive.
        spacing: f64,
    },
    /// See [`Shape::compound`].
    Compound {
        /// One or more.
        parts: Vec<(Pose<D>, Shape<D>)>,
    },
    /// See [`Shape::scaled`].
    Scaled {
        /// The shape before scaling.
        shape: Shape<D>,
        /// The factor on each axis; not zero.
        scale: D::Vector,
    },
}
