//! Judging plain bodies from the grid's small copies of their paths, a block at a time.
//!
//! Nearly all keep their standing from one step to the next, and their large records need not be read for that.

use std::array::from_fn;

use super::travel;
use crate::math::simd::dispatch;
use crate::math::{Dimension, Vector};
use crate::step::culling::Culling;
use crate::step::state::{State, Verdict};

pub(super) const BLOCK: usize = 64;

impl<D: Dimension> Culling<D> {
    /// What the rules say of the bodies from `first` on, if those are plain.
    pub(super) fn sieve(&self, state: &State<D>, first: usize) -> [Verdict; BLOCK] {
        dispatch!(_simd => self.sieve_block(state, first))
    }

    /// Its loops are simple enough for the compiler to use vectors.
    #[inline(always)]
    fn sieve_block(&self, state: &State<D>, first: usize) -> [Verdict; BLOCK] {
        let (mut centres, mut radii) = ([[0.0; BLOCK]; 3], [f64::NAN; BLOCK]);
        for (place, (path, reach)) in (0..BLOCK).zip(state.grid.paths_from(first)) {
            let path = path.at(state.now);
            (0..D::AXES).for_each(|axis| centres[axis][place] = path.position[axis]);
            radii[place] = reach + travel(&path, state.step);
        }
        let centre = |place: usize| D::Vector::from_fn(|axis| centres[axis][place]);

        let rules = &self.exclusions.rules;
        let (mut seen, mut near) = ([!rules.outside_view; BLOCK], [false; BLOCK]);
        for cone in self.exclusions.cones.iter() {
            for place in 0..if rules.outside_view { BLOCK } else { 0 } {
                seen[place] |= cone.sees(centre(place), radii[place]);
            }
            for place in 0..BLOCK {
                near[place] |= cone.is_within(centre(place), rules.beyond + radii[place]);
            }
        }
        let mut open: [bool; BLOCK] = from_fn(|place| !radii[place].is_finite());
        for bubble in self.exclusions.bubbles.iter() {
            for place in 0..BLOCK {
                open[place] |= bubble.reaches((centre(place), radii[place]));
            }
        }
        let inside = if rules.unseen_rooms { Verdict::Open } else { Verdict::Counts };
        let choices = [Verdict::OutsideView, Verdict::OutsideView, Verdict::Beyond, inside];
        let mut verdicts = [Verdict::Open; BLOCK];
        for place in 0..BLOCK {
            let verdict = choices[2 * usize::from(seen[place]) + usize::from(near[place])];
            verdicts[place] = if open[place] { Verdict::Open } else { verdict };
        }
        verdicts
    }
}
