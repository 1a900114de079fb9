//! Walking the tree. Callbacks are passed on as `dyn`, so each kernel is compiled once per dimension.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x8, prelude::*};

use super::{Child, MOST_DEPTH, Row, Tree, WIDTH, above, below, clamped};
use crate::math::simd::{dispatch, prefetch};
use crate::math::{Aabb, Dimension, Vector};
use crate::tolerance::{SINGLE_LARGEST, SINGLE_PADDING};

/// Children that wait their turn, each with its key.
type Stack = [(f32, Child)];

/// Is told of each item that has to wait, and so can fetch its data meanwhile.
type Herald<'a> = Option<&'a dyn Fn(u32)>;

/// Stands in for one over zero. Times the least padding it is beyond the whole tree, and times zero it is no NaN.
const STEEPEST: f64 = 30.0 * SINGLE_LARGEST;

impl<D: Dimension> Tree<D> {
    /// Visits every item whose box overlaps `region`, and perhaps some that just miss it.
    #[inline]
    pub fn for_each_in(&self, region: &Aabb<D>, mut visit: impl FnMut(u32)) {
        if !self.rows.is_empty() {
            self.search_region(region, &mut visit);
        }
    }

    /// Visits, roughly nearest first, every item whose box the ball at `origin + velocity * t` may touch for t
    /// from 0 to `until`. `visit` returns the new `until`; a negative one ends the search.
    #[inline]
    pub fn sweep(
        &self,
        origin: D::Vector,
        velocity: D::Vector,
        radius: f64,
        until: f64,
        visit: impl FnMut(u32) -> f64,
    ) {
        self.sweep_box(&Aabb::around(origin, radius), velocity, until, visit);
    }

    /// [`sweep`](Self::sweep) for a moving box.
    #[inline]
    pub fn sweep_box(&self, start: &Aabb<D>, velocity: D::Vector, until: f64, visit: impl FnMut(u32) -> f64) {
        self.sweep_heralded(start, velocity, until, None, visit);
    }

    #[inline]
    pub fn sweep_heralded(
        &self,
        start: &Aabb<D>,
        velocity: D::Vector,
        until: f64,
        herald: Herald,
        mut visit: impl FnMut(u32) -> f64,
    ) {
        if !self.rows.is_empty() {
            self.search_path(start, velocity, until, herald, &mut visit);
        }
    }

    /// Visits, roughly nearest first, every item whose box is within `limit` of `region`. `visit` returns the new
    /// limit. A negative one, a depth, still admits boxes that overlap; only negative infinity ends the search.
    #[inline]
    pub fn nearest(&self, region: &Aabb<D>, limit: f64, mut visit: impl FnMut(u32) -> f64) {
        if !self.rows.is_empty() {
            self.search_around(region, limit, &mut visit);
        }
    }

    fn search_region(&self, region: &Aabb<D>, visit: &mut dyn FnMut(u32)) {
        let region = self.region(region);
        self.with_stack(|stack| dispatch!(simd => self.walk_all(simd, stack, &region, visit)));
    }

    fn search_path(
        &self,
        start: &Aabb<D>,
        velocity: D::Vector,
        until: f64,
        herald: Herald,
        visit: &mut dyn FnMut(u32) -> f64,
    ) {
        let path = self.path(start, velocity);
        self.with_stack(
            |stack| dispatch!(simd => self.walk_in_order(simd, stack, &path, until, herald, visit)),
        );
    }

    fn search_around(&self, region: &Aabb<D>, limit: f64, visit: &mut dyn FnMut(u32) -> f64) {
        let region = self.region(region);
        self.with_stack(
            |stack| dispatch!(simd => self.walk_in_order(simd, stack, &region, limit, None, visit)),
        );
    }

    /// Clearing the largest stack would take longer than searching a small tree.
    #[inline(always)]
    fn with_stack(&self, walk: impl FnOnce(&mut Stack)) {
        const EMPTY: (f32, Child) = (0.0, Child::ROOT);
        let stack: &mut Stack = match self.depth {
            ..=2 => &mut [EMPTY; 2 * WIDTH],
            3..=6 => &mut [EMPTY; 6 * WIDTH],
            _ => &mut [EMPTY; MOST_DEPTH * WIDTH],
        };
        walk(stack);
    }

    #[inline(always)]
    fn region(&self, region: &Aabb<D>) -> Region {
        let mut padded = Region { min: [0.0; 3], max: [0.0; 3] };
        for axis in 0..D::AXES {
            padded.min[axis] = below(region.min[axis] - self.centre[axis] - self.margin);
            padded.max[axis] = above(region.max[axis] - self.centre[axis] + self.margin);
        }
        padded
    }

    #[inline(always)]
    fn path(&self, start: &Aabb<D>, velocity: D::Vector) -> Path {
        let (min, max) = (start.min - self.centre, start.max - self.centre);
        let distance = clamped((-min).max(max).max_element());
        let padding = self.margin + SINGLE_PADDING * distance;
        let speed = velocity.abs().max_element().max(f64::MIN_POSITIVE);
        let horizon = 2.0 * (distance + padding + self.extent);
        let mut path =
            Path { front: [0.0; 3], back: [0.0; 3], slope: [0.0; 3], flip: [0; 3], speed, horizon };
        for axis in 0..D::AXES {
            let slope = speed / velocity[axis].abs();
            let slope = if slope < STEEPEST { slope } else { STEEPEST };
            let flip = velocity[axis].is_sign_negative();
            let (low, high) = (clamped(min[axis] - padding) as f32, clamped(max[axis] + padding) as f32);
            (path.front[axis], path.back[axis]) = select_unpredictable(flip, (low, high), (high, low));
            (path.slope[axis], path.flip[axis]) = (slope.copysign(velocity[axis]) as f32, usize::from(flip));
        }
        path
    }

    #[inline(always)]
    fn node(&self, child: Child) -> &[Row] {
        &self.rows[child.index() as usize..][..Self::ROWS]
    }

    #[inline(always)]
    fn walk_all<S: Simd>(&self, simd: S, stack: &mut Stack, region: &Region, visit: &mut dyn FnMut(u32)) {
        let mut height = 1;
        while height > 0 {
            height -= 1;
            let node = self.node(stack[height].1);
            let mut hits = u32::MAX;
            for axis in 0..D::AXES {
                let (min, max) = (load(simd, &node[2 * axis]), load(simd, &node[2 * axis + 1]));
                hits &= (min.simd_le(region.max[axis]) & max.simd_ge(region.min[axis])).to_bitmask() as u32;
            }
            while hits != 0 {
                let child = child::<D>(node, take_lane(&mut hits));
                if child.is_item() {
                    visit(child.index());
                    if child.has_twin() {
                        visit(child.index() + 1);
                    }
                } else {
                    stack[height].1 = child;
                    height += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn walk_in_order<S: Simd>(
        &self,
        simd: S,
        stack: &mut Stack,
        probe: &impl Probe,
        limit: f64,
        herald: Herald,
        visit: &mut dyn FnMut(u32) -> f64,
    ) {
        let mut height = 0;
        let (mut current, mut limit) = (Child::ROOT, probe.key(limit));
        loop {
            if current.is_item() {
                limit = probe.key(visit(current.index()));
                if current.has_twin() && limit >= 0.0 {
                    limit = probe.key(visit(current.index() + 1));
                }
            } else {
                let node = self.node(current);
                let (keys, mut hits) = probe.test::<D, S>(simd, node, limit);
                if hits != 0 {
                    // The nearest child is entered at once. The others wait on the stack, farthest first.
                    let (base, lane) = (height, take_lane(&mut hits));
                    let mut nearest = (keys[lane], child::<D>(node, lane));
                    while hits != 0 {
                        let lane = take_lane(&mut hits);
                        let mut other = (keys[lane], child::<D>(node, lane));
                        if other.0 < nearest.0 {
                            std::mem::swap(&mut other, &mut nearest);
                        }
                        if !other.1.is_item() {
                            self.node(other.1).iter().step_by(2).for_each(prefetch);
                        } else if let Some(herald) = herald {
                            herald(other.1.index());
                        }
                        let mut place = height;
                        while place > base && stack[place - 1].0 <= other.0 {
                            stack[place] = stack[place - 1];
                            place -= 1;
                        }
                        stack[place] = other;
                        height += 1;
                    }
                    current = nearest.1;
                    continue;
                }
            }
            current = loop {
                let Some(top) = height.checked_sub(1) else { return };
                height = top;
                if stack[top].0 <= limit {
                    break stack[top].1;
                }
            };
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> f32x8<S> {
    f32x8::load_array_ref(simd, &row.0)
}

#[inline(always)]
fn child<D: Dimension>(node: &[Row], lane: usize) -> Child {
    Child(node[2 * D::AXES].0[lane].to_bits())
}

#[inline(always)]
fn take_lane(hits: &mut u32) -> usize {
    let lane = hits.trailing_zeros() as usize % WIDTH;
    *hits &= *hits - 1;
    lane
}

/// A search that meets boxes in the order of a key, which is never negative.
trait Probe {
    /// The key that stands for a caller's limit.
    fn key(&self, limit: f64) -> f32;

    /// The children's keys, and a bit for each child whose key is within `limit`.
    fn test<D: Dimension, S: Simd>(&self, simd: S, node: &[Row], limit: f32) -> ([f32; WIDTH], u32);
}

/// A box at rest. Its key is the squared distance.
struct Region {
    min: [f32; 3],
    max: [f32; 3],
}

impl Probe for Region {
    #[inline(always)]
    fn key(&self, limit: f64) -> f32 {
        let gap = limit.max(0.0);
        if limit == f64::NEG_INFINITY {
            -1.0
        } else {
            (gap * gap * (1.0 + SINGLE_PADDING)) as f32 + f32::MIN_POSITIVE
        }
    }

    #[inline(always)]
    fn test<D: Dimension, S: Simd>(&self, simd: S, node: &[Row], limit: f32) -> ([f32; WIDTH], u32) {
        let mut squared = f32x8::splat(simd, 0.0);
        for axis in 0..D::AXES {
            let ahead = load(simd, &node[2 * axis]) - self.max[axis];
            let behind = f32x8::splat(simd, self.min[axis]) - load(simd, &node[2 * axis + 1]);
            let gap = ahead.max(behind).max(0.0);
            squared += gap * gap;
        }
        let is_used = load(simd, &node[0]).simd_lt(f32::INFINITY);
        (squared.to_array(), (squared.simd_le(limit) & is_used).to_bitmask() as u32)
    }
}

/// A moving box. Its key is the distance travelled on its fastest axis, so that no unit of time can overflow it.
struct Path {
    front: [f32; 3],
    back: [f32; 3],
    /// The key per length on each axis.
    slope: [f32; 3],
    /// 1 where it moves toward the minima, and so meets the maxima first.
    flip: [usize; 3],
    speed: f64,
    /// The key at which it has passed everything.
    horizon: f64,
}

impl Probe for Path {
    #[inline(always)]
    fn key(&self, until: f64) -> f32 {
        let travel = until * self.speed;
        if until < 0.0 { -1.0 } else { (if travel < self.horizon { travel } else { self.horizon }) as f32 }
    }

    #[inline(always)]
    fn test<D: Dimension, S: Simd>(&self, simd: S, node: &[Row], limit: f32) -> ([f32; WIDTH], u32) {
        let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, limit));
        for axis in 0..D::AXES {
            let flip = self.flip[axis] & 1;
            enter = enter.max((load(simd, &node[2 * axis + flip]) - self.front[axis]) * self.slope[axis]);
            leave = leave.min((load(simd, &node[2 * axis + 1 - flip]) - self.back[axis]) * self.slope[axis]);
        }
        (enter.to_array(), enter.simd_le(leave).to_bitmask() as u32)
    }
}
