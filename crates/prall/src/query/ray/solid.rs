//! Rays against convex solids: the span of time inside all of their walls.

use super::{Entry, Ray};
use crate::math::{Dimension, Pose, Vector};
use crate::shape::Polytope;
use crate::tolerance::ROUND_OFF;

/// Flat walls are moved out by `slack` to decide what is hit, which closes the seams between parts. The time that
/// is reported is that of the true wall.
struct Span<'a, D: Dimension> {
    ray: &'a Ray<D>,
    slack: f64,
    /// The rate above which a ray leaves a wall and does not run along it.
    least_rate: f64,
    last_entry: Crossing<D>,
    /// The true time of the entry before that one.
    runner_up: f64,
    exit: f64,
}

#[derive(Clone, Copy)]
struct Crossing<D: Dimension> {
    time: f64,
    /// How long the ray takes to cross the slack.
    doubt: f64,
    normal: D::Vector,
}

impl<'a, D: Dimension> Span<'a, D> {
    /// `size` is the magnitude of the solid's coordinates.
    #[inline]
    fn new(ray: &'a Ray<D>, size: f64) -> Self {
        Self {
            ray,
            slack: ROUND_OFF * (size + magnitude(ray.origin)),
            least_rate: ROUND_OFF * magnitude(ray.direction),
            last_entry: Crossing { time: f64::NEG_INFINITY, doubt: 0.0, normal: D::Vector::ZERO },
            runner_up: f64::NEG_INFINITY,
            exit: f64::INFINITY,
        }
    }

    /// Keeps what is behind the wall that the origin is `height` above. `None` means that the ray misses.
    #[inline]
    fn flat_wall(&mut self, normal: D::Vector, height: f64) -> Option<()> {
        let rate = normal.dot(self.ray.direction);
        if rate < -self.least_rate || rate < 0.0 && height > self.slack {
            self.enter(Crossing { time: height / -rate, doubt: self.slack / -rate, normal });
        } else if height > self.slack || height >= -self.slack && rate > self.least_rate {
            return None;
        } else if rate > self.least_rate {
            self.exit = self.exit.min((self.slack - height) / rate);
        }
        Some(())
    }

    /// Keeps the times at which `offset + direction * time` is no longer than `radius`.
    #[inline]
    fn round_wall(&mut self, offset: D::Vector, direction: D::Vector, radius: f64) -> Option<()> {
        let Some(along) = direction.try_normalize() else {
            return (offset.length() <= radius + self.slack).then_some(());
        };
        // Going by the nearest point loses no digits when the ray starts far away.
        let (speed, ahead) = (direction.length(), -offset.dot(along));
        let nearest = offset + along * ahead;
        let nearest = nearest - along * nearest.dot(along);
        let half_chord_squared = radius * radius - nearest.length_squared();
        let is_leaving = ahead < 0.0 && offset.length() >= radius - self.slack.min(0.5 * radius);
        if half_chord_squared < 0.0 || is_leaving {
            return None;
        }
        let half_chord = half_chord_squared.sqrt();
        let normal = (nearest - along * half_chord) / radius;
        self.enter(Crossing {
            time: (ahead - half_chord) / speed,
            doubt: self.slack / magnitude(self.ray.direction),
            normal,
        });
        self.exit = self.exit.min((ahead + half_chord) / speed);
        Some(())
    }

    #[inline]
    fn enter(&mut self, mut crossing: Crossing<D>) {
        if crossing.time - crossing.doubt > self.last_entry.time - self.last_entry.doubt {
            std::mem::swap(&mut crossing, &mut self.last_entry);
        }
        self.runner_up = self.runner_up.max(crossing.time);
    }

    #[inline]
    fn entry(self) -> Option<Entry<D>> {
        let Crossing { time, doubt, normal } = self.last_entry;
        if time - doubt > self.exit {
            return None;
        }
        if time < -doubt {
            return Some(Entry::new(0.0, self.ray.backward()));
        }
        let entry = Entry::new(time, normal);
        let is_corner = self.runner_up >= time - doubt;
        Some(if is_corner { Entry { rank: entry.time + 4.0 * doubt, ..entry } } else { entry })
    }
}

#[inline]
fn magnitude<V: Vector>(vector: V) -> f64 {
    vector.abs().max_element()
}

pub(super) fn ball<D: Dimension>(ray: &Ray<D>, centre: D::Vector, radius: f64) -> Option<Entry<D>> {
    let mut span = Span::new(ray, radius);
    span.round_wall(ray.origin - centre, ray.direction, radius)?;
    span.entry()
}

/// The ray is in the ellipsoid's frame already. Stretched back, that is a ball, and times stay as they are.
pub(super) fn ellipsoid<D: Dimension>(ray: &Ray<D>, radii: D::Vector) -> Option<Entry<D>> {
    let stretched = Ray { origin: ray.origin / radii, direction: ray.direction / radii, ..*ray };
    let entry = ball(&stretched, D::Vector::ZERO, 1.0)?;
    let is_inside = entry.time == 0.0 && entry.normal == stretched.backward();
    let normal = (entry.normal / radii).try_normalize().filter(|_| !is_inside).unwrap_or(ray.backward());
    Some(Entry { normal, ..entry })
}

pub(super) fn plane<D: Dimension>(ray: &Ray<D>, point: D::Vector, normal: D::Vector) -> Option<Entry<D>> {
    let mut span = Span::new(ray, magnitude(point));
    span.flat_wall(normal, normal.dot(ray.origin - point))?;
    span.entry()
}

/// The ray is in the frame of `pose` already.
pub(super) fn cuboid<D: Dimension>(
    ray: &Ray<D>,
    half_extents: D::Vector,
    pose: &Pose<D>,
) -> Option<Entry<D>> {
    let mut span = Span::new(ray, magnitude(half_extents) + magnitude(pose.position));
    for axis in 0..D::AXES {
        let normal = D::Vector::unit(axis);
        span.flat_wall(normal, ray.origin[axis] - half_extents[axis])?;
        span.flat_wall(D::Vector::ZERO - normal, -ray.origin[axis] - half_extents[axis])?;
    }
    span.entry()
}

/// The ray is in the frame of `pose` already.
pub(super) fn polytope<D: Dimension>(
    ray: &Ray<D>,
    polytope: &Polytope<D>,
    pose: &Pose<D>,
) -> Option<Entry<D>> {
    let size = polytope.faces.iter().fold(0.0, |size, face| face.offset.abs().max(size));
    let mut span = Span::new(ray, size + magnitude(pose.position));
    for face in &polytope.faces {
        span.flat_wall(face.normal, face.normal.dot(ray.origin) - face.offset)?;
    }
    span.entry()
}

/// In 2D, a rectangle.
pub(super) fn cylinder<D: Dimension>(
    ray: &Ray<D>,
    centre: D::Vector,
    axis: D::Vector,
    radius: f64,
    half_length: f64,
) -> Option<Entry<D>> {
    let mut span = Span::new(ray, radius + half_length + magnitude(centre));
    let offset = ray.origin - centre;
    // Two cross products leave nothing along the axis, even of a vector that nearly is.
    let across =
        |vector: D::Vector| D::Vector::from_3d(axis.to_3d().cross(vector.to_3d()).cross(axis.to_3d()));
    span.flat_wall(axis, offset.dot(axis) - half_length)?;
    span.flat_wall(-axis, -offset.dot(axis) - half_length)?;
    span.round_wall(across(offset), across(ray.direction), radius)?;
    span.entry()
}

pub(super) fn capsule<D: Dimension>(ray: &Ray<D>, [a, b]: [D::Vector; 2], radius: f64) -> Option<Entry<D>> {
    let length = (b - a).length();
    let side = cylinder(ray, (a + b) * 0.5, (b - a) / length, radius, 0.5 * length);
    Entry::earliest([ball(ray, a, radius), ball(ray, b, radius), side])
}
