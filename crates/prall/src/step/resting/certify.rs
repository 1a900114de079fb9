//! Proving that a pair cannot have an event in this step, so that the queue need not search for one.

use super::Excludes;
use super::admit::is_excluded;
use super::envelope::{Pace, wander};
use super::near::{Bond, Near};
use super::neighbourhood::Neighbourhood;
use super::stride::{Approach, Stride};
use crate::body::Flags;
use crate::broad::NONE;
use crate::math::{Dimension, Each, Vector, larger};
use crate::step::state::{Pair, State, WHOLE, yields};
use crate::tolerance::{CORE, GAP_DOUBT, PILE_PRECISION, ROUGH_ADVANCE};

impl<D: Dimension> Neighbourhood<D> {
    /// See [`Resting::certify`](super::Resting::certify).
    pub fn certify(&mut self, state: &mut State<D>, excludes: Excludes<D>) -> &[(u32, Pair)] {
        self.follow_paths(state);
        self.doubtful.clear();
        for near in &mut self.pairs {
            let [a, b] = near.proxies.each(|place| &self.paces[place as usize]);
            near.bond = if a.contacts_changed { Bond::Unknown } else { near.bond };
            let (least, travel) = (a.error + b.error + SEARCH_SLACK * near.size, a.travel + b.travel);
            // The plain sum of the two ways is enough for most pairs, as long as it does not use up their room.
            let sinks =
                matches!(near.bond, Bond::Guarded(_)) | ((near.bond == Bond::None) & near.may_sink([a, b]));
            if near.distance + f64::from(sinks) * CORE * near.size > least + CALM_STEPS * travel {
                near.distance -= travel;
                continue;
            }
            let strides = near.proxies.each(|place| &self.strides[place as usize]);
            let approach = strides[0].approach_shifted(strides[1], state.bodies.shift(near.pair.image));
            let is_certain = near.distance - approach.travel > least
                || a.is_marked
                || b.is_marked
                || near.stays_clear(state, [a, b], strides, &approach, least)
                || is_excluded(state, near.pair, excludes);
            if !is_certain {
                self.doubtful.push((near.pair.bodies[usize::from(!a.is_member)], near.pair));
            }
            near.distance -= approach.travel;
        }
        self.doubtful.sort_unstable();
        &self.doubtful
    }

    /// Takes up the paths that the solver has proposed, and marks the bodies for which the lists do not suffice.
    fn follow_paths(&mut self, state: &mut State<D>) {
        for place in 0..state.touching.len() {
            let index = state.touching[place];
            let body = &state.bodies[index];
            let is_listed =
                self.paces.get(self.places[index as usize] as usize).is_some_and(|pace| pace.is_member);
            // Only a search finds where a body leaves a sensor.
            if !is_listed || body.support.as_ref().is_some_and(|support| support.passing > 0) {
                state.mark(index);
            }
        }
        for &index in &self.strangers {
            state.mark_moving(index);
        }
        let proxies = self.paces.iter_mut().zip(&mut self.strides).zip(&mut self.envelopes);
        for ((pace, stride), envelope) in proxies.filter(|(_, envelope)| envelope.body != NONE) {
            let (index, body) = (envelope.body, &state.bodies[envelope.body]);
            *stride = Stride::new(state, body, body.path.acceleration);
            let wander = wander(body, state.step);
            let bend = if body.on_chord() {
                0.0
            } else {
                0.125 * body.path.acceleration.length() * state.step * state.step
            };
            (pace.travel, pace.error, pace.yields) = (stride.travel, bend + wander, yields(body));
            envelope.expected = (wander == 0.0).then_some((body.stamp, state.step_end));
            // One that has left the crowd was predicted without a look at it.
            let has_left = pace.is_member && !body.flags.has(Flags::TOUCHING);
            let is_present = body.flags.has(Flags::PRESENT);
            if is_present && (has_left || !envelope.holds(body, stride, pace.error)) {
                state.mark(index);
            }
            envelope.room -= stride.travel;
            pace.is_marked = !is_present || state.bodies[index].flags.has(Flags::CHANGED);
            pace.contacts_changed = state.bodies[index].take_contacts_changed();
        }
    }
}

/// A search may find an event this share of the size early.
const SEARCH_SLACK: f64 = 4.0 * ROUGH_ADVANCE * PILE_PRECISION;

/// A pair is calm if its room would last so many steps.
const CALM_STEPS: f64 = 4.0;

impl<D: Dimension> Near<D> {
    /// See [`State::may_sink`].
    #[inline(always)]
    fn may_sink(&self, [a, b]: [&Pace; 2]) -> bool {
        self.is_dull & a.yields & b.yields & (self.pair.parts[0] != WHOLE)
    }

    /// Whether the pair stays `least` short of the depth at which the queue has an event for it.
    #[inline]
    fn stays_clear(
        &mut self,
        state: &State<D>,
        paces: [&Pace; 2],
        strides: [&Stride<D>; 2],
        approach: &Approach<D>,
        least: f64,
    ) -> bool {
        let core = CORE * self.size;
        let depth = match self.bond(state) {
            Bond::None if self.may_sink(paces) => core,
            Bond::None | Bond::Unknown => 0.0,
            Bond::Guarded(_) if self.distance - approach.travel > least - core => return true,
            Bond::Guarded(contact) | Bond::Other(contact) => {
                let contact = &state.contacts[contact];
                let Some(depth) = contact.allowed_overlap() else { return true };
                self.axis = contact.normal;
                if let Some(drift) = contact.drift.filter(|_| contact.measured == state.now) {
                    self.distance = larger(contact.gap - GAP_DOUBT * self.size - 1.25 * drift, self.distance);
                }
                depth
            }
        };
        self.distance - approach.travel > least - depth
            || self.stays_above(state, strides, approach, least - depth)
    }
}
