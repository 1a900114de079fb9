//! The first test of a body's neighbours, four at a time.

use fearless_simd::{Simd, f64x4, prelude::*};

use super::{Course, Grid};
use crate::math::{Dimension, Vector, smaller};
use crate::query::path::Path;
use crate::tolerance::LARGEST;

impl<D: Dimension> Grid<D> {
    /// Keeps the candidates whose bounding spheres may touch the one on `course` by `horizon`. There is at least
    /// one. It errs only towards keeping, so the exact test decides alone.
    #[inline(always)]
    pub fn sift<'a, S: Simd>(
        &self,
        simd: S,
        course: &Course<D>,
        horizon: f64,
        candidates: &'a mut [u32],
    ) -> &'a [u32] {
        let Course { path, reach } = course;
        let span = smaller(horizon - path.time, LARGEST * LARGEST);
        let kept = if self.gravity == D::Vector::ZERO && path.acceleration == D::Vector::ZERO {
            self.kernel::<_, false>(simd, path, *reach, span, candidates)
        } else {
            self.kernel::<_, true>(simd, path, *reach, span, candidates)
        };
        &candidates[..kept]
    }

    #[inline(always)]
    fn kernel<S: Simd, const BENT: bool>(
        &self,
        simd: S,
        own: &Path<D>,
        own_reach: f64,
        span: f64,
        candidates: &mut [u32],
    ) -> usize {
        let zero = f64x4::splat(simd, 0.0);
        let (tracks, last, mut kept) = (&self.tracks[..], candidates.len() - 1, 0);
        for first in (0..=last / 4).map(|group| 4 * group) {
            let index = |lane: usize| candidates[(first + lane).min(last)];
            let indices = [index(0), index(1), index(2), index(3)];
            let track = |lane: usize| &tracks[indices[lane] as usize];
            let (a, b, c, d) = (track(0), track(1), track(2), track(3));
            macro_rules! lanes {
                ($($field:tt)+) => {
                    f64x4::load_array(simd, [a.$($field)+.into(), b.$($field)+.into(), c.$($field)+.into(), d.$($field)+.into()])
                };
            }

            let (delay, reach) = (f64x4::splat(simd, own.time) - lanes!(time), lanes!(reach));
            let falls = reach.simd_lt(zero).select(f64x4::splat(simd, 1.0), zero);
            let (mut offset, mut velocity) = ([zero; 3], [zero; 3]);
            let (mut approach, mut speed, mut bend) = (zero, zero, zero);
            for axis in 0..D::AXES {
                let start = lanes!(velocity[axis]);
                offset[axis] = lanes!(position[axis]) + start * delay - own.position[axis];
                velocity[axis] = start - own.velocity[axis];
                if BENT {
                    let acceleration = falls * self.gravity[axis];
                    offset[axis] += acceleration * delay * delay * 0.5;
                    velocity[axis] += acceleration * delay;
                    bend += (acceleration - own.acceleration[axis]).abs();
                }
                approach -= offset[axis] * velocity[axis];
                speed += velocity[axis] * velocity[axis];
            }

            // The nearest approach of the straight paths, against a reach that covers their bending.
            let nearest = (approach / (speed + f64::MIN_POSITIVE)).max(zero).min(f64x4::splat(simd, span));
            let mut distance = zero;
            for axis in 0..D::AXES {
                let miss = offset[axis] + velocity[axis] * nearest;
                distance += miss * miss;
            }
            let reach = reach.abs() + own_reach + bend * (0.5 * span * span);
            let mut near = distance.simd_le(reach * reach).to_bitmask() & ((2 << (last - first).min(3)) - 1);
            while near != 0 {
                candidates[kept] = indices[near.trailing_zeros() as usize & 3];
                (kept, near) = (kept + 1, near & (near - 1));
            }
        }
        kept
    }
}
