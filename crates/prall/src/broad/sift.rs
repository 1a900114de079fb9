//! The first test of a body's neighbours, four at a time.

use fearless_simd::{Simd, f64x4, prelude::*};

use crate::body::BodyState;
use crate::math::simd::dispatch;
use crate::math::{Dimension, Vector};
use crate::tolerance::{LARGEST, ROUND_OFF};

/// Keeps the candidates whose bounding spheres may touch `body`'s between `now` and `horizon`.
///
/// It errs only towards keeping, so the exact test that follows decides alone.
#[inline]
pub(crate) fn sift<'a, D: Dimension>(
    slots: &[BodyState<D>],
    body: &BodyState<D>,
    [now, horizon]: [f64; 2],
    candidates: &'a mut [u32],
) -> &'a [u32] {
    if candidates.len() < 2 {
        return candidates;
    }
    let kept =
        dispatch!(simd => kernel(simd, slots, body, now, (horizon - now).min(LARGEST * LARGEST), candidates));
    &candidates[..kept]
}

#[inline(always)]
fn kernel<S: Simd, D: Dimension>(
    simd: S,
    slots: &[BodyState<D>],
    body: &BodyState<D>,
    now: f64,
    span: f64,
    candidates: &mut [u32],
) -> usize {
    let own = body.path.at(now);
    let own_reach = f64::from(body.reach)
        + 4.0 * ROUND_OFF * (body.path.position.abs() + own.position.abs()).max_element();
    let zero = f64x4::splat(simd, 0.0);
    let (last, mut kept) = (candidates.len() - 1, 0);
    for first in (0..candidates.len()).step_by(4) {
        let indices = [first, (first + 1).min(last), (first + 2).min(last), (first + 3).min(last)];
        let indices =
            [candidates[indices[0]], candidates[indices[1]], candidates[indices[2]], candidates[indices[3]]];
        let [a, b, c, d] = [
            &slots[indices[0] as usize],
            &slots[indices[1] as usize],
            &slots[indices[2] as usize],
            &slots[indices[3] as usize],
        ];
        macro_rules! lanes {
            ($($field:tt)+) => {
                f64x4::load_array(simd, [f64::from(a.$($field)+), f64::from(b.$($field)+), f64::from(c.$($field)+), f64::from(d.$($field)+)])
            };
        }

        let delay = f64x4::splat(simd, now) - lanes!(path.time);
        let (mut offset, mut velocity) = ([zero; 3], [zero; 3]);
        let (mut approach, mut speed, mut bend) = (zero, zero, zero);
        for axis in 0..D::AXES {
            let (start, acceleration) = (lanes!(path.velocity[axis]), lanes!(path.acceleration[axis]));
            let gain = acceleration * delay;
            offset[axis] = lanes!(path.position[axis]) + (start + gain * 0.5) * delay - own.position[axis];
            velocity[axis] = start + gain - own.velocity[axis];
            approach -= offset[axis] * velocity[axis];
            speed += velocity[axis] * velocity[axis];
            bend += (acceleration - own.acceleration[axis]).abs();
        }

        // The nearest approach of the straight paths, against a reach that covers their bending.
        let nearest = (approach / (speed + f64::MIN_POSITIVE)).max(zero).min(f64x4::splat(simd, span));
        let mut distance = zero;
        for axis in 0..D::AXES {
            let miss = offset[axis] + velocity[axis] * nearest;
            distance += miss * miss;
        }
        let reach = lanes!(reach) + own_reach + bend * (0.5 * span * span);
        let near = distance.simd_le(reach * reach).to_bitmask();
        for (lane, index) in indices.into_iter().enumerate().take(last + 1 - first) {
            candidates[kept] = index;
            kept += (near >> lane & 1) as usize;
        }
    }
    kept
}
