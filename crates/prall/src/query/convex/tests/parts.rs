//! Random parts, and slow but plain ways to measure them.

use glam::DVec3;

use crate::math::random::Random;
use crate::math::{Angular, Dimension, Pose, Rotation, Vector};
use crate::shape::{Convex, Core, Shape};

/// How parts are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Anything.
    Free,
    /// Half-integer sizes and positions and no rotation, so that features are parallel and touch exactly.
    Lattice,
    /// The lattice, turned by between 1e-16 and 1e-3.
    NearLattice,
    /// One extent is up to 1e9 times smaller than the others.
    Thin,
}

pub const STYLES: [Style; 4] = [Style::Free, Style::Lattice, Style::NearLattice, Style::Thin];

pub struct Parts<D: Dimension> {
    pub random: Random,
    pub style: Style,
    hulls: &'static [Shape<D>],
}

impl<D: Dimension> Parts<D> {
    pub fn new(style: Style) -> Self {
        let mut parts = Self { random: Random(style as u64), style, hulls: &[] };
        let hull = |index: usize| {
            let thin = if index % 8 == 7 { 0.0 } else { parts.thinness() };
            Shape::hull((0..4 + index % 9).map(|_| parts.vector(-1.0, 1.0, thin)))
        };
        parts.hulls = Vec::leak((0..64).map(hull).collect());
        parts
    }

    fn number(&mut self, low: f64, high: f64) -> f64 {
        let number = self.random.between(low, high);
        if matches!(self.style, Style::Free | Style::Thin) { number } else { (2.0 * number).round() / 2.0 }
    }

    pub fn tiny(&mut self, least: f64, most: f64) -> f64 {
        libm::pow(10.0, self.random.between(least, most))
    }

    fn thinness(&mut self) -> f64 {
        if self.style == Style::Thin { self.tiny(-9.0, 0.0) } else { 1.0 }
    }

    fn vector(&mut self, low: f64, high: f64, thin: f64) -> D::Vector {
        let mut vector = D::Vector::from_fn(|_| self.number(low, high));
        vector[0] *= thin;
        vector
    }

    pub fn next(&mut self) -> Convex<'static, D> {
        let thin = self.thinness();
        let pose = Pose::IDENTITY;
        let core = match (self.random.below(8), D::AXES) {
            (0, _) => Core::Point(self.vector(-1.0, 1.0, thin)),
            (1, _) => Core::Segment([(); 2].map(|_| self.vector(-1.0, 1.0, thin))),
            (2, 3) => Core::Triangle([(); 3].map(|_| {
                let mut corner = self.vector(-1.0, 1.0, thin);
                corner[1] *= thin;
                corner
            })),
            (3, 3) => {
                let size = self.vector(0.3, 1.5, thin);
                let axis = self.random.below(2);
                Core::Cylinder { pose, radius: size[axis], half_length: size[1 - axis] }
            }
            (4 | 5, _) => self.hulls[self.random.below(self.hulls.len())].part(0).core,
            _ => Core::Box { pose, half_extents: self.vector(0.3, 1.5, thin) },
        };
        let rotation = match self.style {
            Style::Free | Style::Thin => self.random.rotation::<D>(),
            Style::Lattice => D::Rotation::IDENTITY,
            Style::NearLattice => {
                let angle = self.tiny(-16.0, -3.0);
                D::Rotation::from_turn(D::Spin::from_axis(self.random.vector::<DVec3>(angle)))
            }
        };
        let radius = if self.random.below(4) == 0 && corners(&core).len() < 3 { 0.25 } else { 0.0 };
        Convex { core, radius }.placed(&Pose { position: self.vector(-1.2, 1.2, 1.0), rotation })
    }
}

pub fn is_curved<D: Dimension>(part: &Convex<D>) -> bool {
    matches!(part.core, Core::Cylinder { .. })
}

pub fn gap<D: Dimension>(a: &Convex<D>, b: &Convex<D>, normal: D::Vector) -> f64 {
    normal.dot(b.core.support(-normal) - a.core.support(normal)) - a.radius - b.radius
}

/// For a cylinder, the ends of its axis.
fn corners<D: Dimension>(core: &Core<D>) -> Vec<D::Vector> {
    match core {
        Core::Point(point) | Core::Plane { point, .. } => vec![*point],
        Core::Segment(ends) => ends.to_vec(),
        Core::Ellipsoid { .. } | Core::Shell(_) => unreachable!("the tests of curves are in the suite"),
        Core::Triangle(corners) => corners.to_vec(),
        Core::Box { pose, half_extents: half } => (0..1 << D::AXES)
            .map(|bits| {
                D::Vector::from_fn(|axis| if bits >> axis & 1 == 1 { half[axis] } else { -half[axis] })
            })
            .map(|corner| pose.transform_point(corner))
            .collect(),
        Core::Cylinder { pose, half_length, .. } => {
            [1.0, -1.0].map(|sign| pose.transform_point(D::Vector::unit(1) * (sign * half_length))).to_vec()
        }
        Core::Hull { pose, polytope } => polytope.vertices.iter().map(|&v| pose.transform_point(v)).collect(),
    }
}

fn edges<D: Dimension>(core: &Core<D>) -> Vec<DVec3> {
    let corners = corners(core);
    let ends: Vec<[usize; 2]> = match core {
        Core::Box { .. } => (0..D::AXES).map(|axis| [0, 1 << axis]).collect(),
        Core::Hull { polytope, .. } if D::AXES == 3 => {
            polytope.edges.iter().map(|edge| edge.vertices.map(|index| index as usize)).collect()
        }
        _ => (0..corners.len()).map(|index| [index, (index + 1) % corners.len()]).collect(),
    };
    ends.into_iter().map(|[from, to]| (corners[to] - corners[from]).to_3d()).collect()
}

/// The widest gap at right angles to any two edges, which for polytopes that overlap is the signed distance.
pub fn widest_gap_between_edges<D: Dimension>(a: &Convex<D>, b: &Convex<D>) -> f64 {
    let all = [edges(&a.core), edges(&b.core), vec![DVec3::Z]].concat();
    let crosses = all.iter().flat_map(|first| all.iter().map(|second| first.cross(*second)));
    let normals = crosses.filter_map(|cross| D::Vector::from_3d(cross).try_normalize());
    normals.map(|normal| gap(a, b, normal)).fold(f64::NEG_INFINITY, f64::max)
}
