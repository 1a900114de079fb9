//! Random shapes of every kind, each also as a plain list of convex pieces.

use std::f64::consts::TAU;

use fastrand::Rng;
use prall::glam::{DQuat, DVec2, DVec3};
use prall::{D2, D3, Dimension, Geometry, Pose, Shape, Vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Ball,
    Box,
    Capsule,
    Cylinder,
    Hull,
    Plane,
    Polygon,
    /// A contour or a mesh.
    Surface,
    Heightfield,
    Compound,
}

#[derive(Clone, Debug)]
pub struct Sample<D: Dimension> {
    pub kind: Kind,
    pub shape: Shape<D>,
    pub pose: Pose<D>,
}

/// What the tests need to know about a dimension.
pub trait Space: Dimension {
    /// The kind of shape that only this dimension has.
    const OWN_KIND: Kind;

    fn turned(position: Self::Vector, turn: DVec3) -> Pose<Self>;
    fn spin(axis: DVec3) -> Self::Spin;
    /// The segments or triangles of a shape without thickness.
    fn facets(shape: &Shape<Self>) -> Vec<Vec<Self::Vector>>;
}

impl Space for D2 {
    const OWN_KIND: Kind = Kind::Polygon;

    fn turned(position: DVec2, turn: DVec3) -> Pose<D2> {
        Pose::new(position, turn.z)
    }

    fn spin(axis: DVec3) -> f64 {
        axis.z
    }

    fn facets(shape: &Shape<D2>) -> Vec<Vec<DVec2>> {
        shape.outline(1.0).into_iter().map(Vec::from).collect()
    }
}

impl Space for D3 {
    const OWN_KIND: Kind = Kind::Cylinder;

    fn turned(position: DVec3, turn: DVec3) -> Pose<D3> {
        Pose::new(position, DQuat::from_scaled_axis(turn))
    }

    fn spin(axis: DVec3) -> DVec3 {
        axis
    }

    fn facets(shape: &Shape<D3>) -> Vec<Vec<DVec3>> {
        shape.triangles(1.0).into_iter().map(Vec::from).collect()
    }
}

pub struct Draw(Rng);

impl Draw {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    pub fn vector<V: Vector>(&mut self, reach: f64) -> V {
        V::from_fn(|_| self.between(-reach, reach))
    }

    pub fn pose<D: Space>(&mut self, reach: f64) -> Pose<D> {
        D::turned(self.vector(reach), self.vector(3.0))
    }

    fn shape<D: Space>(&mut self, kind: Kind) -> Shape<D> {
        let (radius, half_length) = (self.between(0.1, 0.8), self.between(0.1, 1.0));
        Shape::from_geometry(match kind {
            Kind::Ball => Geometry::Ball { radius },
            Kind::Box => Geometry::Cuboid { half_extents: D::Vector::from_fn(|_| self.between(0.1, 1.0)) },
            Kind::Capsule => Geometry::Capsule { radius, half_length },
            Kind::Cylinder => Geometry::Cylinder { radius, half_length },
            Kind::Hull => Geometry::Hull { points: self.points(10) },
            Kind::Plane => Geometry::Plane { normal: self.vector(1.0) },
            Kind::Polygon => Geometry::Polygon { points: self.star() },
            Kind::Surface if D::AXES == 2 => {
                Geometry::Contour { points: self.points(6), closed: self.0.bool() }
            }
            Kind::Surface => {
                let triangles = (0..5).map(|first| [first, first + 1, first + 2]).collect();
                Geometry::Mesh { vertices: self.points(7), triangles }
            }
            Kind::Heightfield => {
                let rows =
                    (0..[1, 3][D::AXES - 2]).map(|_| (0..3).map(|_| self.between(-0.4, 0.4)).collect());
                Geometry::Heightfield { rows: rows.collect(), spacing: 0.7 }
            }
            Kind::Compound => {
                let kinds = [Kind::Box, Kind::Capsule, Kind::Hull];
                Geometry::Compound { parts: kinds.map(|kind| (self.pose(0.8), self.shape(kind))).into() }
            }
        })
    }

    fn points<V: Vector>(&mut self, count: usize) -> Vec<V> {
        (0..count).map(|_| self.vector(1.0)).collect()
    }

    /// A concave outline, all of which can be seen from the origin.
    pub fn star<V: Vector>(&mut self) -> Vec<V> {
        let corner = |step| DVec2::from_angle(TAU * f64::from(step) / 9.0) * self.between(0.3, 1.4);
        (0..9).map(corner).map(|point| V::from_3d(point.extend(0.0))).collect()
    }
}

impl Default for Draw {
    fn default() -> Self {
        Self(Rng::with_seed(7))
    }
}

/// How many cases to run, in multiples of the usual number.
pub fn rounds(usual: usize) -> usize {
    usual * std::env::var("PRALL_ROUNDS").map_or(1, |factor| factor.parse().expect("a whole number"))
}

/// Visits random shapes of every ordered pair of kinds, but for two planes, within `reach` of the origin.
pub fn for_each_pair<D: Space>(
    usual: usize,
    reach: f64,
    mut visit: impl FnMut(&Sample<D>, &Sample<D>, &mut Draw),
) {
    use Kind::*;
    let kinds = [Ball, Box, Capsule, Hull, Plane, Surface, Heightfield, Compound, D::OWN_KIND];
    let mut draw = Draw::default();
    for pair in kinds.iter().flat_map(|&a| kinds.map(|b| [a, b])).filter(|&pair| pair != [Plane; 2]) {
        for _ in 0..rounds(usual) {
            let [a, b] = pair.map(|kind| Sample { kind, shape: draw.shape(kind), pose: draw.pose(reach) });
            visit(&a, &b, &mut draw);
        }
    }
}

impl<D: Space> Sample<D> {
    /// Convex pieces whose union is the shape. They owe nothing to the engine's own splitting or trees.
    pub fn pieces(&self) -> Vec<(Pose<D>, Geometry<D>)> {
        let hull = |points| (self.pose, Geometry::Hull { points });
        match self.shape.geometry().into_owned() {
            Geometry::Compound { parts } => {
                parts.iter().map(|(pose, part)| (self.pose * *pose, part.geometry().into_owned())).collect()
            }
            Geometry::Polygon { points } => (0..points.len())
                .map(|index| hull(vec![D::Vector::ZERO, points[index], points[(index + 1) % points.len()]]))
                .collect(),
            Geometry::Contour { .. } | Geometry::Mesh { .. } | Geometry::Heightfield { .. } => {
                D::facets(&self.shape).into_iter().map(hull).collect()
            }
            convex => vec![(self.pose, convex)],
        }
    }

    pub fn is_convex(&self) -> bool {
        !matches!(self.kind, Kind::Polygon | Kind::Surface | Kind::Heightfield | Kind::Compound)
    }
}
