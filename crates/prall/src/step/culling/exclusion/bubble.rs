//! How exempt bodies meet excluded ones, which have left the grid.
//!
//! Each exempt body has a *bubble* for the step, and excluded bodies that may reach one stay in the grid. If a
//! blow could carry an exempt body out of its bubble, all of them are called back.

use super::classify::range_of;
use super::travel;
use crate::body::Flags;
use crate::math::{Dimension, Vector};
use crate::step::culling::Culling;
use crate::step::state::State;
use crate::tolerance::{BUBBLE_SLACK, MOST_BUBBLES};

#[derive(Clone, Copy, Debug)]
pub(super) struct Bubble<D: Dimension> {
    body: u32,
    centre: D::Vector,
    radius: f64,
}

impl<D: Dimension> Bubble<D> {
    #[inline]
    pub fn reaches(&self, (centre, radius): (D::Vector, f64)) -> bool {
        (centre - self.centre).length_squared() <= (radius + self.radius) * (radius + self.radius)
    }
}

impl<D: Dimension> Culling<D> {
    /// Gives each exempt body its bubble, if they are `wanted`. Says whether excluded bodies may leave the grid.
    pub(super) fn draw_bubbles(&mut self, state: &mut State<D>, wanted: bool) -> bool {
        let mut bubbles = std::mem::take(&mut *self.exclusions.bubbles);
        bubbles.clear();
        let exempt = self.exclusions.special.iter().filter(|&&index| state.bodies[index].options().exempt);
        let drawn = wanted && exempt.clone().count() <= MOST_BUBBLES;
        bubbles.extend(exempt.filter(|_| drawn).map(|&body| {
            let (centre, radius) = range_of(state, &state.bodies[body]);
            Bubble { body, centre, radius: BUBBLE_SLACK * radius }
        }));
        *self.exclusions.bubbles = bubbles;
        drawn
    }

    /// Looks at the exempt bodies' new paths, before they are predicted.
    #[inline]
    pub fn watch_bubbles(&mut self, state: &mut State<D>) {
        let bursts = |bubble: &Bubble<D>| {
            let body = &state.bodies[bubble.body];
            body.flags.has(Flags::CHANGED) && {
                let path = body.path.at(state.now);
                let range = f64::from(body.reach) + travel(&path, self.exclusions.span[1] - state.now);
                (path.position - bubble.centre).length() + range > bubble.radius
            }
        };
        if self.exclusions.bubbles.iter().any(bursts) {
            self.recall_sidelined(state);
        }
    }

    #[cold]
    fn recall_sidelined(&mut self, state: &mut State<D>) {
        self.exclusions.bubbles.clear();
        for index in 0..state.bodies.slots().len() as u32 {
            if state.bodies[index].flags.has(Flags::SIDELINED) {
                self.change_standing(state, index, true, false);
            }
        }
    }
}
