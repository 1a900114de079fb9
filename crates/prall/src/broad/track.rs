//! The little that a body's neighbours need to know of it, packed so that a search stays in the cache.

use super::NONE;
use crate::body::{BodyState, Flags};
use crate::math::{Dimension, Vector};
use crate::query::path::Path;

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

    #[inline]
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

    /// The body's path, if this is a copy of it.
    #[inline(always)]
    pub fn path(&self, gravity: D::Vector) -> Option<Path<D>> {
        let acceleration = if self.reach < 0.0 { gravity } else { D::Vector::ZERO };
        let Self { time, position, velocity, .. } = *self;
        self.reach.is_finite().then_some(Path { time, position, velocity, acceleration })
    }
}
