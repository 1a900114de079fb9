//! Bounding circles and spheres.

use glam::DVec3;

use super::check_bounded;
use crate::error::{self, Error};
use crate::math::{Aabb, Dimension, IntoVector, Pose, Vector};
use crate::shape::{Convex, Core, Shape};
use crate::tolerance::{FLATNESS, SPHERE_FIT_ROUNDS};

/// A circle or sphere. Touching counts as overlap.
///
/// ```
/// use prall::{BoundingSphere, D2};
///
/// let fitted = BoundingSphere::<D2>::from_points([[0.0, 0.0], [4.0, 0.0], [2.0, 1.0]]).unwrap();
/// assert_eq!(fitted, BoundingSphere::new([2.0, 0.0], 2.0));
/// assert!(fitted.overlaps(&BoundingSphere::new([5.0, 0.0], 1.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoundingSphere<D: Dimension> {
    /// The middle.
    pub centre: D::Vector,
    /// Zero or more.
    pub radius: f64,
}

impl<D: Dimension> BoundingSphere<D> {
    /// The sphere with this centre and radius.
    #[inline]
    pub fn new(centre: impl IntoVector<D>, radius: f64) -> Self {
        Self { centre: centre.into_vector(), radius }
    }

    /// The smallest sphere around the points, unless there are none or one is not finite.
    pub fn from_points(points: impl IntoIterator<Item = impl IntoVector<D>>) -> Option<Self> {
        let checked =
            points.into_iter().map(|point| error::finite_vector("points", point.into_vector()).ok());
        let points: Vec<D::Vector> = checked.collect::<Option<_>>()?;
        let start = Aabb::<D>::from_points(points.iter().copied())?.centre();
        Some(Self::fit(start, |centre| farthest(centre, points.iter().copied())))
    }

    /// The smallest sphere around the shape, in its own frame. Round parts can leave it slightly larger.
    ///
    /// # Errors
    ///
    /// If the shape is invalid or holds a plane.
    pub fn from_shape(shape: &Shape<D>) -> Result<Self, Error> {
        check_bounded(shape)?;
        let start = shape.bounds(&Pose::IDENTITY).centre();
        Ok(Self::fit(start, |centre| {
            farthest(centre, shape.parts().map(|part| farthest_of_part(centre, &part)))
        }))
    }

    /// Whether the centres are at most the sum of the radii apart.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        (other.centre - self.centre).length_squared() <= reach * reach
    }

    /// Whether the point is inside or on the surface.
    #[inline]
    pub fn contains(&self, point: impl IntoVector<D>) -> bool {
        self.overlaps(&Self::new(point, 0.0))
    }

    /// The sphere after its object has moved by `pose`.
    #[inline]
    pub fn placed(&self, pose: &Pose<D>) -> Self {
        Self { centre: pose.transform_point(self.centre), radius: self.radius }
    }

    /// A sphere around this one after its object is stretched about the origin by one factor per axis.
    #[inline]
    pub fn scaled(&self, scale: impl IntoVector<D>) -> Self {
        let scale = scale.into_vector();
        Self { centre: self.centre * scale, radius: self.radius * scale.abs().max_element() }
    }

    /// Pivoting, as in Gärtner (1999): the farthest point joins the few that hold the sphere up, until none is outside.
    fn fit(start: D::Vector, farthest_from: impl Fn(D::Vector) -> D::Vector) -> Self {
        let mut best = Self::new(start, f64::INFINITY);
        let (mut inner, mut support) = (Self::new(start, 0.0), Vec::new());
        for _ in 0..SPHERE_FIT_ROUNDS {
            let outlier = farthest_from(inner.centre);
            let outer = Self::reaching(inner.centre, outlier);
            if outer.radius < best.radius {
                best = outer;
            }
            if best.radius <= inner.radius * (1.0 + FLATNESS) {
                break;
            }
            (inner, support) = Self::smallest_through(outlier, &support);
        }
        best
    }

    fn reaching(centre: D::Vector, point: D::Vector) -> Self {
        let sphere = Self::new(centre, (point - centre).length());
        if sphere.contains(point) { sphere } else { Self::new(centre, sphere.radius.next_up()) }
    }

    /// The smallest sphere around a few points that has `pivot` on its surface, and the points that define it.
    fn smallest_through(pivot: D::Vector, others: &[D::Vector]) -> (Self, Vec<D::Vector>) {
        let subsets = (0..1_u32 << others.len()).filter(|subset| subset.count_ones() as usize <= D::AXES);
        let candidates = subsets.filter_map(|subset| {
            let mut chosen: Vec<_> =
                (0..others.len()).filter(|i| subset >> i & 1 == 1).map(|i| others[i]).collect();
            let centre = pivot
                + D::Vector::from_3d(circumcentre(chosen.iter().map(|&point| (point - pivot).to_3d()))?);
            chosen.push(pivot);
            Some((Self::reaching(centre, farthest(centre, others.iter().copied().chain([pivot]))), chosen))
        });
        candidates.min_by(|a, b| a.0.radius.total_cmp(&b.0.radius)).expect("the pivot alone is a candidate")
    }
}

/// The nearest point that is as far from each of the points as from the origin.
fn circumcentre(points: impl Iterator<Item = DVec3>) -> Option<DVec3> {
    let (mut centre, mut basis) = (DVec3::ZERO, Vec::<DVec3>::new());
    for point in points {
        let fresh = basis.iter().fold(point, |rest, &axis| rest - axis * rest.dot(axis));
        if fresh.length() <= FLATNESS * point.length() {
            return None;
        }
        centre += fresh * ((0.5 * point - centre).dot(point) / fresh.length_squared());
        basis.push(Vector::try_normalize(fresh)?);
    }
    Some(centre)
}

fn farthest<V: Vector>(centre: V, points: impl IntoIterator<Item = V>) -> V {
    let measured = points.into_iter().map(|point| (point, (point - centre).length_squared()));
    measured.fold((centre, 0.0), |best, next| if next.1 > best.1 { next } else { best }).0
}

fn farthest_of_part<D: Dimension>(centre: D::Vector, part: &Convex<D>) -> D::Vector {
    let core = match part.core {
        Core::Point(point) | Core::Plane { point, .. } => point,
        Core::Segment(ends) => farthest(centre, ends),
        Core::Triangle(corners) => farthest(centre, corners),
        Core::Box { pose, .. } => part.core.support(pose.position - centre),
        Core::Cylinder { pose, radius, half_length } => {
            let mut away = -pose.inverse_transform_point(centre);
            let cap = D::Vector::unit(1) * half_length.copysign(std::mem::take(&mut away[1]));
            pose.transform_point(cap + away.try_normalize().unwrap_or(D::Vector::unit(0)) * radius)
        }
        Core::Ellipsoid { pose, radii } => farthest(
            centre,
            (0..D::AXES)
                .flat_map(|axis| [-1.0, 1.0].map(|sign| D::Vector::unit(axis) * (sign * radii[axis])))
                .map(|start| part.core.climb(pose.transform_point(start), |point| point - centre)),
        ),
        Core::Shell(shell) => {
            part.core.climb(shell.support(shell.pose.position - centre), |point| point - centre)
        }
        Core::Hull { pose, polytope } => {
            farthest(centre, polytope.vertices.iter().map(|&vertex| pose.transform_point(vertex)))
        }
    };
    core + (core - centre).try_normalize().unwrap_or(D::Vector::unit(0)) * part.radius
}
