//! The everyday ways to make a shape.

use super::{Geometry, Shape};
use crate::math::{D2, D3, Dimension, IntoVector, Pose};

impl<D: Dimension> Shape<D> {
    /// A box about the origin. Its half extents are positive.
    pub fn cuboid(half_extents: impl IntoVector<D>) -> Self {
        Self::from_geometry(Geometry::Cuboid { half_extents: half_extents.into_vector() })
    }

    /// All points within `radius` (positive) of the y axis between ±`half_length` (zero or more).
    pub fn capsule(radius: f64, half_length: f64) -> Self {
        Self::from_geometry(Geometry::Capsule { radius, half_length })
    }

    /// An exact ellipse or ellipsoid about the origin, with these positive radii along the axes. It is a
    /// [scaled](Self::scaled) ball.
    pub fn ellipsoid(radii: impl IntoVector<D>) -> Self {
        Self::ball(1.0).scaled(radii)
    }

    /// An exact circle or sphere without thickness, solid from both sides. The radius is positive.
    pub fn hollow_ball(radius: f64) -> Self {
        Self::from_geometry(Geometry::HollowBall { radius })
    }

    /// The convex hull of one or more points. Flat input gives a point, a segment or a flat polygon, which
    /// have no mass.
    pub fn hull(points: impl IntoIterator<Item = impl IntoVector<D>>) -> Self {
        Self::from_geometry(Geometry::Hull { points: vectors(points) })
    }

    /// Everything behind `normal`, through the origin.
    pub fn plane(normal: impl IntoVector<D>) -> Self {
        Self::from_geometry(Geometry::Plane { normal: normal.into_vector() })
    }

    /// Several shapes of any kind as one. Where they overlap, the volume counts twice.
    ///
    /// Hits name a child by its place in `parts`.
    pub fn compound(parts: impl IntoIterator<Item = (Pose<D>, Self)>) -> Self {
        Self::from_geometry(Geometry::Compound { parts: parts.into_iter().collect() })
    }

    /// The shape stretched about its origin by one factor per axis. A negative factor mirrors; none may be zero.
    ///
    /// The result is exact, unless a capsule or cylinder is stretched out of round, or an ellipsoid is sheared. That
    /// becomes a convex hull inside the true surface, within 0.04 % of the stretched radius in 2D and 1 % in 3D. An arc or a
    /// hollow shape must stay round.
    pub fn scaled(&self, scale: impl IntoVector<D>) -> Self {
        Self::from_geometry(Geometry::Scaled { shape: self.clone(), scale: scale.into_vector() })
    }
}

impl Shape<D2> {
    /// A solid polygon. It may be concave, wind either way, repeat points and touch itself, but not cross itself.
    pub fn polygon(points: impl IntoIterator<Item = impl IntoVector<D2>>) -> Self {
        Self::from_geometry(Geometry::Polygon { points: vectors(points) })
    }

    /// A chain of segments without thickness, solid from both sides.
    ///
    /// Hits name a segment by the index of its first point.
    pub fn contour(points: impl IntoIterator<Item = impl IntoVector<D2>>) -> Self {
        Self::from_geometry(Geometry::Contour { points: vectors(points), closed: false })
    }

    /// A [`contour`](Self::contour) whose last point is joined to its first. It is hollow.
    pub fn closed_contour(points: impl IntoIterator<Item = impl IntoVector<D2>>) -> Self {
        Self::from_geometry(Geometry::Contour { points: vectors(points), closed: true })
    }

    /// Part of a [hollow ball](Self::hollow_ball): from one angle counter-clockwise to another, in radians from +x.
    pub fn arc(radius: f64, from: f64, to: f64) -> Self {
        Self::from_geometry(Geometry::Arc { radius, angles: [from, to] })
    }

    /// Terrain without thickness: the contour through the points (i × `spacing`, `heights[i]`).
    pub fn heightfield(heights: impl IntoIterator<Item = f64>, spacing: f64) -> Self {
        Self::from_geometry(Geometry::Heightfield { rows: vec![heights.into_iter().collect()], spacing })
    }
}

impl Shape<D3> {
    /// A cylinder along the y axis, between ±`half_length`. Both sizes are positive.
    pub fn cylinder(radius: f64, half_length: f64) -> Self {
        Self::from_geometry(Geometry::Cylinder { radius, half_length })
    }

    /// The side of a [cylinder](Self::cylinder): an exact tube without thickness, with open ends, solid from both sides.
    pub fn hollow_cylinder(radius: f64, half_length: f64) -> Self {
        Self::from_geometry(Geometry::HollowCylinder { radius, half_length })
    }

    /// Triangles without thickness, solid from both sides. Winding, holes and degenerate faces do no harm.
    ///
    /// Hits name a triangle by its place in `triangles`.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl IntoVector<D3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        let triangles = triangles.into_iter().collect();
        Self::from_geometry(Geometry::Mesh { vertices: vectors(vertices), triangles })
    }

    /// Terrain without thickness through the points (column × `spacing`, `rows[row][column]`, row × `spacing`).
    ///
    /// Each cell is cut along the diagonal from its least corner. Hits name triangles row by row, two per cell.
    pub fn heightfield(rows: impl IntoIterator<Item = impl IntoIterator<Item = f64>>, spacing: f64) -> Self {
        let rows = rows.into_iter().map(|row| row.into_iter().collect()).collect();
        Self::from_geometry(Geometry::Heightfield { rows, spacing })
    }
}

fn vectors<D: Dimension>(points: impl IntoIterator<Item = impl IntoVector<D>>) -> Vec<D::Vector> {
    points.into_iter().map(IntoVector::into_vector).collect()
}
