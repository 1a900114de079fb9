//! Rays against any shape.

mod solid;
#[cfg(test)]
mod tests;
mod thin;

use crate::error::{self, Error};
use crate::math::{Dimension, IntoVector, Pose, Rotation, Vector, precompiled};
use crate::shape::{Convex, Core, Duty, Shape};
use thin::Sight;

/// The points `origin + direction * time`, for times from zero on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray<D: Dimension> {
    /// Where it starts.
    pub origin: D::Vector,
    /// Of any length but zero. Times are in lengths of it.
    pub direction: D::Vector,
    /// The last time that counts; zero or more, and infinite by default.
    pub until: f64,
}

impl<D: Dimension> Ray<D> {
    /// A ray without end.
    #[inline]
    pub fn new(origin: impl IntoVector<D>, direction: impl IntoVector<D>) -> Self {
        Self { origin: origin.into_vector(), direction: direction.into_vector(), until: f64::INFINITY }
    }

    /// Ends the ray at `time`.
    #[inline]
    pub fn until(self, time: f64) -> Self {
        Self { until: time, ..self }
    }

    /// The point at `time`.
    #[inline]
    pub fn at(&self, time: f64) -> D::Vector {
        self.origin + self.direction * time
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        error::finite_vector("origin", self.origin)?;
        if !error::finite_vector("direction", self.direction)?.length_squared().is_normal() {
            return Err(Error::invalid("direction", "must not be zero"));
        }
        if self.until == f64::INFINITY { Ok(()) } else { error::not_negative("until", self.until).map(drop) }
    }

    /// The ray in the frame of `pose`.
    #[inline]
    fn seen_from(&self, pose: &Pose<D>) -> Self {
        if pose.rotation == D::Rotation::IDENTITY {
            return Self { origin: self.origin - pose.position, ..*self };
        }
        let direction = pose.rotation.unrotate(self.direction);
        Self { origin: pose.inverse_transform_point(self.origin), direction, until: self.until }
    }

    /// The normal where no surface gives one.
    fn backward(&self) -> D::Vector {
        -self.direction / self.direction.length()
    }
}

/// Where a ray first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<D: Dimension> {
    /// In lengths of the ray's direction; zero or more.
    pub time: f64,
    /// The ray's point at that time.
    pub point: D::Vector,
    /// The surface's unit normal, facing the ray. For a ray that starts inside, it points straight back.
    pub normal: D::Vector,
    /// The index of the segment, triangle or child of a compound that was hit; else 0.
    pub part: u32,
}

/// The first point of `shape`, placed at `pose`, that the ray meets.
///
/// Grazing counts, so no ray slips through a shared edge or vertex. A ray that starts inside a solid or on a
/// contour or mesh hits at time 0. One that leaves a solid from its surface is free.
///
/// ```
/// use prall::query::{self, Ray};
/// use prall::{D2, Pose, Shape};
///
/// let wall = Shape::<D2>::cuboid([0.5, 10.0]);
/// let hit = query::ray(&Ray::new([0.0, 1.0], [2.0, 0.0]), &wall, &Pose::at([4.5, 0.0]))?.unwrap();
/// assert_eq!((hit.time, hit.normal.x), (2.0, -1.0));
/// # Ok::<(), prall::Error>(())
/// ```
///
/// # Errors
///
/// If the shape is invalid, a number is not finite, the direction is zero or `until` is negative.
pub fn ray<D: Dimension>(ray: &Ray<D>, shape: &Shape<D>, pose: &Pose<D>) -> Result<Option<RayHit<D>>, Error> {
    precompiled!(|ray: &Ray<D>, shape: &Shape<D>, pose: &Pose<D>| -> Result<Option<RayHit<D>>, Error> {
        ray.validate()?;
        shape.validate()?;
        Ok(ranked_ray_hit(ray, shape, &pose.checked()?).map(|(_, hit)| hit))
    })
}

/// [`ray`] for arguments that are known to be valid, with the hit's [rank](Entry::rank).
pub(crate) fn ranked_ray_hit<D: Dimension>(
    ray: &Ray<D>,
    shape: &Shape<D>,
    pose: &Pose<D>,
) -> Option<(f64, RayHit<D>)> {
    let local = ray.seen_from(pose);
    let sight = Sight::new(&local);
    let mut first: Option<(Entry<D>, u32)> = None;
    shape.sweep_parts(local.origin, local.direction, 0.0, ray.until, |part| {
        if let Some(entry) = enter(&local, &sight, &shape.part(part))
            && entry.time <= ray.until.min(f64::MAX)
            && first.is_none_or(|(best, best_part)| (entry.rank, part) < (best.rank, best_part))
        {
            first = Some((entry, part));
        }
        first.map_or(ray.until, |(best, _)| best.rank)
    });
    first.map(|(Entry { time, normal, rank }, part)| {
        let (normal, part) = (pose.rotation.rotate(normal), shape.source_index(part));
        (rank, RayHit { time, point: ray.at(time), normal, part })
    })
}

/// Where a ray meets one part.
#[derive(Clone, Copy)]
struct Entry<D: Dimension> {
    time: f64,
    normal: D::Vector,
    /// The time, plus a little round-off if the normal is in doubt. At a seam between tiles the tile that is
    /// entered by its corner then loses to the one that is entered by its face.
    rank: f64,
}

impl<D: Dimension> Entry<D> {
    #[inline]
    fn new(time: f64, normal: D::Vector) -> Self {
        let time = if time > 0.0 { time } else { 0.0 };
        Self { time, normal, rank: time }
    }

    fn earliest(entries: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        entries.into_iter().flatten().reduce(|best, next| if next.rank < best.rank { next } else { best })
    }
}

#[inline]
fn enter<D: Dimension>(ray: &Ray<D>, sight: &Sight<D>, part: &Convex<D>) -> Option<Entry<D>> {
    let posed = |pose: &Pose<D>, enter: &dyn Fn(&Ray<D>) -> Option<Entry<D>>| {
        enter(&ray.seen_from(pose)).map(|entry| Entry { normal: pose.rotation.rotate(entry.normal), ..entry })
    };
    match part.core {
        Core::Triangle(corners) => sight.triangle(corners),
        Core::Segment(ends) if part.radius == 0.0 => sight.segment(ends),
        Core::Point(point) if part.radius == 0.0 => sight.segment([point; 2]),
        Core::Segment(ends) => solid::capsule(ray, ends, part.radius),
        Core::Point(centre) => solid::ball(ray, centre, part.radius),
        Core::Plane { point, normal } => solid::plane(ray, point, normal),
        Core::Ellipsoid { pose, radii } => posed(&pose, &|local| solid::ellipsoid(local, radii)),
        Core::Shell(shell) if shell.duty == Duty::Side => {
            posed(&shell.pose, &|local| thin::shell(local, &shell))
        }
        Core::Shell(_) => None,
        Core::Box { pose, half_extents } => posed(&pose, &|local| solid::cuboid(local, half_extents, &pose)),
        Core::Cylinder { pose, radius, half_length } => {
            solid::cylinder(ray, pose.position, pose.rotation.rotate(D::Vector::unit(1)), radius, half_length)
        }
        Core::Hull { pose, polytope } if polytope.faces.len() == 2 => {
            let corner = |index: usize| pose.transform_point(polytope.vertices[index]);
            let fan = (2..polytope.vertices.len()).map(|last| [0, last - 1, last].map(corner));
            Entry::earliest(fan.map(|corners| sight.triangle(corners)))
        }
        Core::Hull { pose, polytope } => posed(&pose, &|local| solid::polytope(local, polytope, &pose)),
    }
}
