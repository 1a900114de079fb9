//! Rays against segments and triangles, after the watertight test of Woop, Benthin and Wald (2013).
//!
//! Space is sheared so that the ray is the z axis. A shared vertex then lands on the same bits for each of its
//! triangles, and the side of an edge is exact or zero. Rays within round-off of an edge hit that edge, which
//! also closes T-junctions.

use glam::DVec3;

use super::{Entry, Ray};
use crate::math::{Dimension, Vector};
use crate::shape::Shell;
use crate::tolerance::ROUND_OFF;

/// The view along a ray.
pub(super) struct Sight<'a, D: Dimension> {
    ray: &'a Ray<D>,
    /// The rows of the shear: two across the ray, then the axis on which it is fastest.
    rows: [D::Vector; 3],
    /// The direction's component on its fastest axis.
    speed: f64,
}

impl<'a, D: Dimension> Sight<'a, D> {
    #[inline]
    pub fn new(ray: &'a Ray<D>) -> Self {
        let direction = ray.direction.to_3d();
        let DVec3 { x, y, z } = direction.abs();
        let fastest = usize::from(y > x).max(2 * usize::from((z > x) & (z > y)));
        let axes = &[DVec3::Y, DVec3::Z, DVec3::X, DVec3::Y, DVec3::Z][fastest..];
        let speed = direction.dot(axes[2]);
        let across = |axis: DVec3| D::Vector::from_3d(axis - axes[2] * (direction.dot(axis) / speed));
        Self { ray, rows: [across(axes[0]), across(axes[1]), D::Vector::from_3d(axes[2])], speed }
    }

    /// x and y are beside the ray, and z is the time times `speed`.
    #[inline(always)]
    fn project(&self, point: D::Vector) -> DVec3 {
        let arm = point - self.ray.origin;
        DVec3::new(arm.dot(self.rows[0]), arm.dot(self.rows[1]), arm.dot(self.rows[2]))
    }

    /// The round-off of projecting points whose coordinates are at most `size`.
    #[inline(always)]
    fn slack(&self, size: D::Vector) -> f64 {
        ROUND_OFF * (size + self.ray.origin.abs()).max_element()
    }

    #[inline]
    pub fn segment(&self, [a, b]: [D::Vector; 2]) -> Option<Entry<D>> {
        let slack = self.slack(a.abs().max(b.abs()));
        let time = self.first_time(self.graze(self.project(a), self.project(b), slack)?, slack)?;
        let along = (b - a).to_3d();
        let facing =
            D::Vector::from_3d(along.cross(along.cross(self.ray.direction.to_3d() / self.speed.abs())));
        Some(Entry::new(time, facing.try_normalize().unwrap_or_else(|| self.ray.backward())))
    }

    #[inline]
    pub fn triangle(&self, [a, b, c]: [D::Vector; 3]) -> Option<Entry<D>> {
        let (p, q, r) = (self.project(a), self.project(b), self.project(c));
        let side = |from: DVec3, to: DVec3| from.truncate().perp_dot(to.truncate());
        let weights = DVec3::new(side(q, r), side(r, p), side(p, q));
        let (least, most) = (Vector::min_element(weights), Vector::max_element(weights));
        let slack = self.slack(a.abs().max(b.abs()).max(c.abs()));
        let times = if least > 0.0 || most < 0.0 {
            [weights.dot(DVec3::new(p.z, q.z, r.z)) / weights.element_sum() / self.speed; 2]
        } else {
            let size = ((q - p).truncate().abs() + (r - p).truncate().abs()).element_sum();
            if least < -slack * size && most > slack * size {
                return None;
            }
            self.graze_rim([p, q, r], slack)?
        };
        let time = self.first_time(times, slack)?;
        let normal = D::Vector::from_3d((b - a).to_3d().cross((c - a).to_3d())).try_normalize()?;
        Some(Entry::new(
            time,
            if normal.dot(self.ray.direction) > 0.0 { D::Vector::ZERO - normal } else { normal },
        ))
    }

    /// The first and last time on a triangle that the ray only grazes, or runs in.
    #[cold]
    fn graze_rim(&self, [p, q, r]: [DVec3; 3], slack: f64) -> Option<[f64; 2]> {
        let grazes =
            [(p, q), (q, r), (r, p)].into_iter().filter_map(|(from, to)| self.graze(from, to, slack));
        grazes.reduce(|all, next| [all[0].min(next[0]), all[1].max(next[1])])
    }

    /// The first and last time at which the ray is within `slack` of a projected segment.
    #[inline]
    fn graze(&self, from: DVec3, to: DVec3, slack: f64) -> Option<[f64; 2]> {
        let is_on_ray = |point: DVec3| point.truncate().length_squared() <= slack * slack;
        if is_on_ray(from) && is_on_ray(to) {
            let (from, to) = (from.z / self.speed, to.z / self.speed);
            return Some([from.min(to), from.max(to)]);
        }
        let side = (to - from).truncate();
        let share = -from.truncate().dot(side) / side.length_squared().max(f64::MIN_POSITIVE);
        let nearest = from + (to - from) * share.clamp(0.0, 1.0);
        is_on_ray(nearest).then(|| [nearest.z / self.speed; 2])
    }

    /// The first of a span of times, unless all of it is behind the origin.
    #[inline]
    fn first_time(&self, [first, last]: [f64; 2], slack: f64) -> Option<f64> {
        (last * self.speed.abs() >= -slack).then_some(first)
    }
}

/// The ray is in the shell's frame already.
pub(super) fn shell<D: Dimension>(ray: &Ray<D>, shell: &Shell<D>) -> Option<Entry<D>> {
    // A ray that starts on the surface hits it, whichever side round-off has put it on.
    let least = -4.0 * ROUND_OFF * shell.radius / ray.direction.length();
    let time = shell.crossings(ray.origin, ray.direction).find(|&time| time >= least)?;
    let outward = shell.outward(ray.at(time));
    Some(Entry::new(time, if outward.dot(ray.direction) > 0.0 { -outward } else { outward }))
}
