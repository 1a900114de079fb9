//! Reading every position, which a game does after every step.

use super::World;
use crate::body::Flags;
use crate::math::simd::dispatch;
use crate::math::{Dimension, Vector};

/// So many are found at once, so that neither this loop nor the caller's has a call in it.
const BLOCK: usize = 32;

impl<D: Dimension> World<D> {
    /// The position of every body, in the order of [`bodies`](Self::bodies). The fastest way to read them all.
    pub fn positions(&self) -> impl Iterator<Item = D::Vector> + Clone {
        Positions { world: self, slot: 0, block: [D::Vector::ZERO; BLOCK], ready: 0..0 }
    }
}

#[derive(Clone)]
struct Positions<'a, D: Dimension> {
    world: &'a World<D>,
    /// The first that is not in a block yet.
    slot: usize,
    block: [D::Vector; BLOCK],
    ready: std::ops::Range<usize>,
}

impl<D: Dimension> Positions<'_, D> {
    /// Says whether there were any slots left.
    #[inline(never)]
    fn refill(&mut self) -> bool {
        let (engine, time, first) = (&self.world.engine, self.world.time(), self.slot);
        let slots = &engine.state().bodies.slots()[first..];
        let slots = &slots[..slots.len().min(BLOCK)];
        let mut all_published = !engine.state().method.is_discrete();
        dispatch!(_simd => for (position, (path, reach)) in self.block.iter_mut().zip(engine.state().grid.paths_from(first)) {
            *position = path.position_after(time - path.time);
            all_published &= reach < f64::INFINITY;
        });
        (self.slot, self.ready) = (first + slots.len(), 0..slots.len());
        if !all_published {
            self.ready.end = 0;
            for (place, (body, (_, reach))) in
                slots.iter().zip(engine.state().grid.paths_from(first)).enumerate()
            {
                let is_known = reach.is_finite() && !engine.state().method.is_discrete();
                if is_known || body.flags.has(Flags::PRESENT) {
                    self.block[self.ready.end] =
                        if is_known { self.block[place] } else { body.position_at(time) };
                    self.ready.end += 1;
                }
            }
        }
        !slots.is_empty()
    }
}

impl<D: Dimension> Iterator for Positions<'_, D> {
    type Item = D::Vector;

    #[inline]
    fn next(&mut self) -> Option<D::Vector> {
        while self.ready.is_empty() && self.refill() {}
        self.ready.next().map(|place| self.block[place])
    }

    #[inline]
    fn fold<B, F: FnMut(B, D::Vector) -> B>(mut self, mut sum: B, mut add: F) -> B {
        loop {
            sum = self.block[self.ready.clone()].iter().copied().fold(sum, &mut add);
            if !self.refill() {
                return sum;
            }
        }
    }
}
