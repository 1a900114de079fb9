//! What keeps bodies out of each other when all else fails: cores, and the work limit.

use super::Engine;
use super::contact::{Pair, Role};
use super::patch::{Patch, placed_parts};
use crate::body::{Flags, Motion};
use crate::math::{Angular, Dimension, Vector};
use crate::response::{Mover, Touch, resolve};
use crate::tolerance::{
    DEFLECTION_REBOUND, DEFLECTIONS, EVENTS_AFTER_STALL, EVENTS_IN_A_PRESS, EVENTS_PER_BODY, SHOVE, SHOVES,
};

/// The tally of a body that has reached the limit.
pub(super) const SPENT: u32 = u32::MAX;

impl<D: Dimension> Engine<D> {
    /// The body's events so far in this step.
    #[inline]
    pub(super) fn tally(&self, index: u32) -> u32 {
        let body = &self.bodies[index];
        if body.tallied_in == self.tick { body.tally } else { 0 }
    }

    /// Counts an event, and says whether it is one too many.
    #[inline]
    pub(super) fn charge(&mut self, index: u32) -> bool {
        let body = &mut self.bodies[index];
        if body.tallied_in != self.tick {
            body.flags
                .set(Flags::STALLED, body.tally == SPENT && body.tallied_in.wrapping_add(1) == self.tick);
            (body.tally, body.tallied_in) = (0, self.tick);
        }
        body.tally = body.tally.saturating_add(1);
        if body.tally <= EVENTS_PER_BODY {
            return false;
        }
        if self.pool == 0 || (body.flags.has(Flags::STALLED) && body.tally > EVENTS_AFTER_STALL) {
            body.tally = SPENT;
        }
        self.pool -= u32::from(body.tally != SPENT);
        body.tally == SPENT
    }

    /// Counts the pair's event. If either body is past the limit, holds both and says so.
    #[inline]
    pub(super) fn out_of_work(&mut self, pair: Pair) -> bool {
        let mut spent = false;
        if self.bodies[pair.bodies[1]].motion == Motion::Kinematic
            && self.tally(pair.bodies[0]) > EVENTS_IN_A_PRESS
        {
            self.bodies[pair.bodies[0]].tally = SPENT;
        }
        for index in pair.bodies {
            if self.bodies[index].is_dynamic() {
                spent |= self.charge(index) | self.bodies[index].flags.has(Flags::HELD);
            }
        }
        if spent {
            let stood_still = self.bodies[pair.bodies[0]].flags.has(Flags::HELD);
            pair.bodies.into_iter().for_each(|index| self.hold(index));
            if stood_still {
                self.crush_if_driven(pair);
            }
        }
        spent
    }

    /// Holds a dynamic body where it is for the rest of the step. It keeps its velocity.
    pub(super) fn hold(&mut self, index: u32) {
        if self.bodies[index].is_dynamic() {
            self.log.stalls += u64::from(!self.bodies[index].flags.has(Flags::HELD));
            self.steer(index, D::Vector::ZERO, D::Spin::NONE);
            self.bodies[index].flags.set(Flags::HELD, true);
        }
    }

    /// Changes a dynamic body's path for the rest of the step, and not its velocity.
    fn steer(&mut self, index: u32, velocity: D::Vector, spin: D::Spin) {
        self.wake(index);
        self.list_touching(index);
        self.mark(index);
        let body = &mut self.bodies[index];
        body.rebase(self.now);
        if !body.flags.has(Flags::CHORD) {
            // It has gained nothing in advance, so it has nothing to give back.
            body.begin_chord(self.step_end);
            body.path.velocity = D::Vector::ZERO;
        }
        body.bend_chord(velocity, spin, self.gravity);
    }

    /// A slow hit of two cores: load has pressed a resting pair together faster than the solver could answer.
    pub(super) fn deflect(&mut self, patch: &Patch<D>, touches: &mut [Touch<D>]) {
        let pair = patch.pair;
        let deflections = |engine: &Self, index: u32| match &engine.bodies[index].support {
            Some(support) if engine.bodies[index].flags.has(Flags::CHORD) => support.deflections,
            _ => 0,
        };
        let shoved =
            self.bodies[pair.bodies[1]].motion == Motion::Kinematic && self.tally(pair.bodies[0]) < SHOVES;
        let counts = pair.bodies.map(|index| if shoved { 0 } else { deflections(self, index) });
        let stops = counts.iter().any(|&count| count >= DEFLECTIONS);
        let mut paths = pair.bodies.map(|index| {
            let body = &self.bodies[index];
            let velocity = body.path.velocity_after(self.now - body.path.time);
            Mover { velocity, spin: body.spin, ..body.mover_at(self.now) }
        });
        if shoved {
            // A turning body follows the chord that it has shoved, and would catch it again at once.
            paths[1].velocity -= patch.manifold.normal * (SHOVE * patch.size / self.step);
        }
        resolve(&mut paths, touches, DEFLECTION_REBOUND, 0.0);

        for ((index, path), count) in pair.bodies.into_iter().zip(paths).zip(counts) {
            if self.bodies[index].is_dynamic() {
                let (velocity, spin) = if stops { Default::default() } else { (path.velocity, path.spin) };
                self.steer(index, velocity, spin);
                self.log.squeezes += u64::from(stops && count <= DEFLECTIONS);
                self.bodies[index].support_mut().deflections =
                    if stops { DEFLECTIONS + 1 } else { count + 1 };
            }
        }
        if counts[0] > DEFLECTIONS {
            self.crush_if_driven(pair);
        }
    }

    /// A kinematic body has reached one that cannot give way. Fixed geometry wins: this pair loses its guard
    /// until the solver has got the two apart.
    fn crush_if_driven(&mut self, pair: Pair) {
        if self.bodies[pair.bodies[1]].motion == Motion::Kinematic {
            let parts = placed_parts(&self.bodies, pair, self.now);
            let patch = Patch::new(pair, &parts, pair.size(&self.bodies), f64::INFINITY, None);
            let contact = self.record(&patch, Role::Resting);
            self.contacts[contact].core = f64::INFINITY;
            self.log.crushes += 1;
        }
    }
}
