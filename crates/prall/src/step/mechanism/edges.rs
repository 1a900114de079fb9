//! A mechanism in a world that wraps. Its bodies go over the edges one by one, but its links stay in one piece.

use super::assembly::Mechanism;
use super::link::{Link, Owner};
use crate::math::{Dimension, Vector};
use crate::step::state::State;

impl<D: Dimension> Link<D> {
    /// Where the pivot of its body is, in the mechanism's coordinates. It does not jump at an edge.
    #[inline]
    pub fn pivot_of(&self, state: &State<D>, index: u32, time: f64) -> D::Vector {
        let pivot = state.bodies[index].centre_at(time);
        state.bodies.wrap().map_or(pivot, |wrap| pivot + (self.laps + laps_of(state, index)) * wrap.period())
    }
}

fn laps_of<D: Dimension>(state: &State<D>, index: u32) -> D::Vector {
    state.bodies[index].support.as_ref().map_or(D::Vector::ZERO, |support| support.laps)
}

impl<D: Dimension> Mechanism<D> {
    /// Chooses the image of each link that lies beside those it is tied to. Only a tie that closes a ring around the
    /// world is then left with a shift.
    pub(super) fn unfold(&mut self, state: &State<D>) {
        let Some(wrap) = state.bodies.wrap() else { return };
        let is_placed = |link: &Link<D>| link.laps[0].is_finite();
        self.links.iter_mut().for_each(|link| link.laps = D::Vector::INFINITY);
        self.links[0].laps = D::Vector::ZERO;
        // A chain is usually built from one end, so passing to and fro places it at once.
        let (mut goes_on, count) = (true, self.ties.len());
        while std::mem::take(&mut goes_on) {
            for tie in (0..count).chain((0..count).rev()).map(|place| &self.ties[place]) {
                let (places, laps) = (tie.places, state.joints[tie.source].laps);
                for (from, to, laps) in [(places[0], places[1], laps), (places[1], places[0], -laps)] {
                    if is_placed(&self.links[from]) && !is_placed(&self.links[to]) {
                        (self.links[to].laps, goes_on) = (self.links[from].laps + laps, true);
                    }
                }
            }
        }
        for link in &mut self.links {
            // Only a gear ties these to the rest, and the world's end of a joint has no images.
            if !is_placed(link) || matches!(link.owner, Owner::World(_)) {
                link.laps = D::Vector::ZERO;
            }
        }
        for tie in &mut self.ties {
            let [a, b] = tie.places.map(|place| self.links[place].laps);
            tie.shift = (state.joints[tie.source].laps + a - b) * wrap.period();
        }
        for link in &mut self.links {
            if let Owner::Body(index) = link.owner {
                link.laps -= laps_of(state, index);
            }
        }
    }
}
