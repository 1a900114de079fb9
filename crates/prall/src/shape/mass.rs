//! Volume, centre of mass and inertia at even density.
//!
//! Inertia is linear in the second moments ∫ x xᵀ. A variance v along the unit vector u adds v · `of_point(u)`,
//! and the same variance in all directions gives the moment 2v about every axis, in 2D and 3D alike.

use std::f64::consts::PI;

use super::Polytope;
use super::part::Part;
use crate::math::{Dimension, Inertia, Pose, Rotation, Vector};

#[derive(Clone, Copy, Debug)]
pub(super) struct Mass<D: Dimension> {
    pub volume: f64,
    pub centre: D::Vector,
    /// For a mass of 1, about the centre.
    pub unit_inertia: D::Inertia,
}

impl<D: Dimension> Mass<D> {
    pub const NONE: Self = Self { volume: 0.0, centre: D::Vector::ZERO, unit_inertia: D::Inertia::NONE };

    #[inline]
    pub fn ball_moment(radius: f64) -> f64 {
        radius * radius * if D::AXES == 2 { 0.5 } else { 0.4 }
    }

    #[inline]
    pub fn of_ball(radius: f64) -> Self {
        let volume = PI * radius * radius * if D::AXES == 2 { 1.0 } else { 4.0 / 3.0 * radius };
        Self { volume, centre: D::Vector::ZERO, unit_inertia: D::Inertia::uniform(Self::ball_moment(radius)) }
    }

    pub fn of_parts(parts: &[Part<D>]) -> Self {
        match parts {
            [part] if part.thickness() > 0.0 => Self::of_part(part),
            _ => Self::sum(parts.iter().filter(|part| part.thickness() > 0.0).map(Self::of_part)),
        }
    }

    /// Its `volume` is the mass.
    pub fn weighed(parts: &[(Part<D>, f64)]) -> Self {
        let solid = parts.iter().filter(|(part, _)| part.thickness() > 0.0);
        Self::sum(solid.map(|(part, density)| {
            let own = Self::of_part(part);
            Self { volume: own.volume * density, ..own }
        }))
    }

    /// Sums the simplices between a point inside and the faces.
    pub fn of_polytope(polytope: &Polytope<D>) -> Self {
        let Polytope { vertices, faces, corners, .. } = polytope;
        let apex = vertices.iter().fold(D::Vector::ZERO, |sum, &vertex| sum + vertex) / vertices.len() as f64;
        let simplices = faces.iter().flat_map(|face| {
            let arm = move |corner: u32| vertices[corners[corner as usize] as usize] - apex;
            let first = face.corners.start;
            (first + D::AXES as u32 - 1..face.corners.end)
                .map(move |last| Self::of_simplex([arm(first), arm(last - 1), arm(last)]))
        });
        Self::sum(simplices).placed(&Pose::at(apex))
    }

    /// Between the origin and three points; in 2D the first is not used.
    fn of_simplex([a, b, c]: [D::Vector; 3]) -> Self {
        let across = b.to_3d().cross(c.to_3d());
        let volume = if D::AXES == 2 { across.z / 2.0 } else { across.dot(a.to_3d()) / 6.0 };
        let corners = &[D::Vector::ZERO, c, b, a][..=D::AXES];
        let count = corners.len() as f64;
        let centre = corners.iter().fold(D::Vector::ZERO, |sum, &corner| sum + corner) / count;
        let spread =
            corners.iter().fold(D::Inertia::NONE, |sum, &corner| sum + D::Inertia::of_point(corner - centre));
        Self { volume, centre, unit_inertia: spread * (1.0 / (count * (count + 1.0))) }
    }

    fn of_part(part: &Part<D>) -> Self {
        match *part {
            Part::Point { centre, radius } => Self { centre, ..Self::of_ball(radius) },
            Part::Segment { ends, radius } => Self::of_capsule(ends, radius),
            Part::Box { pose, half_extents } => {
                let volume = (0..D::AXES).map(|axis| 2.0 * half_extents[axis]).product();
                let spread = Self::spread(half_extents);
                Self { volume, centre: D::Vector::ZERO, unit_inertia: spread * (1.0 / 3.0) }.placed(&pose)
            }
            Part::Cylinder { pose, radius, half_length } => Self {
                centre: pose.position,
                ..Self::of_rod(pose.rotation.rotate(D::Vector::unit(1)), radius, half_length)
            },
            Part::Hull { pose, ref hull } => hull.mass.placed(&pose),
            Part::Ellipsoid { pose, radii } => {
                let volume = Self::of_ball(1.0).volume * radii.components().iter().product::<f64>();
                Self {
                    volume,
                    centre: D::Vector::ZERO,
                    unit_inertia: Self::spread(radii) * (0.5 * Self::ball_moment(1.0)),
                }
                .placed(&pose)
            }
            Part::Triangle(_) | Part::Plane { .. } | Part::Shell(_) => Self::NONE,
        }
    }

    /// The inertia of a mass of 1 whose standard deviation along each axis is that component.
    fn spread(deviations: D::Vector) -> D::Inertia {
        (0..D::AXES)
            .map(|axis| D::Inertia::of_point(D::Vector::unit(axis) * deviations[axis]))
            .fold(D::Inertia::NONE, |sum, term| sum + term)
    }

    /// A cylinder about the origin, or in 2D a rectangle.
    fn of_rod(axis: D::Vector, radius: f64, half_length: f64) -> Self {
        let squared = radius * radius;
        let (section, across) =
            if D::AXES == 2 { (2.0 * radius, squared / 3.0) } else { (PI * squared, squared / 4.0) };
        let along = half_length * half_length / 3.0;
        let unit_inertia = D::Inertia::uniform(2.0 * across) + D::Inertia::of_point(axis) * (along - across);
        Self { volume: 2.0 * half_length * section, centre: D::Vector::ZERO, unit_inertia }
    }

    fn of_capsule([a, b]: [D::Vector; 2], radius: f64) -> Self {
        let length = (b - a).length();
        let (axis, half_length) = ((b - a) / length, 0.5 * length);
        // Moving a half ball with centroid c out by h adds h² + 2hc to its variance along the axis.
        let centroid = radius * if D::AXES == 2 { 4.0 / (3.0 * PI) } else { 3.0 / 8.0 };
        let mut caps = Self::of_ball(radius);
        caps.unit_inertia =
            caps.unit_inertia + D::Inertia::of_point(axis) * (half_length * (half_length + 2.0 * centroid));
        Self {
            centre: (a + b) * 0.5,
            ..Self::sum([caps, Self::of_rod(axis, radius, half_length)].into_iter())
        }
    }

    fn placed(self, pose: &Pose<D>) -> Self {
        let unit_inertia = self.unit_inertia.rotated(pose.rotation);
        Self { volume: self.volume, centre: pose.transform_point(self.centre), unit_inertia }
    }

    /// Finds the centre first, so that pieces far from the origin lose no digits.
    fn sum(pieces: impl Iterator<Item = Self> + Clone) -> Self {
        let volume: f64 = pieces.clone().map(|piece| piece.volume).sum();
        if volume <= 0.0 {
            return Self::NONE;
        }
        let centre =
            pieces.clone().fold(D::Vector::ZERO, |sum, piece| sum + piece.centre * (piece.volume / volume));
        let unit_inertia = pieces.fold(D::Inertia::NONE, |sum, piece| {
            sum + (piece.unit_inertia + D::Inertia::of_point(piece.centre - centre)) * (piece.volume / volume)
        });
        Self { volume, centre, unit_inertia }
    }
}
