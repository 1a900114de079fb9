//! The little that a body's neighbours need to know of it, packed so that a search stays in the cache.

use super::NONE;
use crate::body::{BodyState, Flags};
use crate::math::{Dimension, Vector};
use crate::query::path::Path;
use crate::tolerance::ROUND_OFF;

/// A copy of a plain path: straight, or falling with the world's gravity.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Track<D: Dimension> {
    pub time: f64,
    pub position: D::Vector,
    pub velocity: D::Vector,
    /// The bounding radius, negative if the body falls. Infinity stands for any other path, and passes every
    /// test. NaN stands for a path that is yet to be predicted, and passes none.
    pub reach: f32,
    /// The next body in the same slot of the grid.
    pub next: u32,
}

const _: () = assert!(size_of::<Track<crate::math::D3>>() == 64);

impl<D: Dimension> Track<D> {
    pub const ABSENT: Self =
        Self { time: 0.0, position: D::Vector::ZERO, velocity: D::Vector::ZERO, reach: f32::NAN, next: NONE };

    #[inline(always)]
    pub fn follow(&mut self, body: &BodyState<D>, gravity: D::Vector) {
        let Path { time, position, velocity, acceleration } = body.path;
        let reach = match acceleration {
            _ if body.flags.has(Flags::OFF_CENTRE) => f32::INFINITY,
            _ if acceleration == D::Vector::ZERO => body.reach,
            _ if acceleration == gravity => -body.reach,
            _ => f32::INFINITY,
        };
        *self = Self { time, position, velocity, reach, next: self.next };
    }

    #[inline(always)]
    pub fn path(&self, acceleration: D::Vector) -> Path<D> {
        Path { time: self.time, position: self.position, velocity: self.velocity, acceleration }
    }
}

/// A body's bounding sphere, on its way from the present on.
#[derive(Clone, Copy)]
pub(crate) struct Course<D: Dimension> {
    pub(super) path: Path<D>,
    /// It covers the round-off of bringing the path to the present.
    pub(super) reach: f64,
}

impl<D: Dimension> Course<D> {
    #[inline(always)]
    pub fn of(body: &BodyState<D>, now: f64) -> Self {
        Self::new(&body.path, body.reach, now)
    }

    /// The same, somewhere else.
    pub fn shifted(&self, by: D::Vector) -> Self {
        let noise = 4.0 * ROUND_OFF * by.abs().max_element();
        Self { path: Path { position: self.path.position + by, ..self.path }, reach: self.reach + noise }
    }

    #[inline(always)]
    pub(super) fn new(base: &Path<D>, reach: f32, now: f64) -> Self {
        let path = base.at(now);
        let noise = 4.0 * ROUND_OFF * (base.position.abs() + path.position.abs()).max_element();
        Self { path, reach: f64::from(reach) + noise }
    }
}
