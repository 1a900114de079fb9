//! Sorting bodies into mechanisms. Only those whose joints have changed are looked at.

use super::{Mechanism, Mechanisms};
use crate::body::{Flags, Mode};
use crate::math::Dimension;
use crate::step::state::State;

/// Where a body is among the mechanisms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::step) struct Seat {
    pub slot: u32,
    /// Among the mechanism's bodies.
    pub place: u32,
}

impl<D: Dimension> Mechanisms<D> {
    /// Before any link has a path for the inner step.
    pub fn regroup(&mut self, state: &mut State<D>) {
        if !self.is_grouped {
            *self = Self { is_grouped: true, ..Self::default() };
            let joined: Vec<u32> = state.joints.iter().flat_map(|(_, joint)| joint.bodies()).collect();
            state.joints.outdated.extend(joined);
        }
        if !state.joints.outdated.is_empty() {
            self.regroup_outdated(state, false);
        }
        self.forget_edited(state);
    }

    /// After an event in which the game may have removed a body, and its joints with it.
    #[inline]
    pub fn follow_removals(&mut self, state: &mut State<D>) {
        if !state.joints.outdated.is_empty() {
            self.regroup_outdated(state, true);
        }
    }

    #[cold]
    fn regroup_outdated(&mut self, state: &mut State<D>, is_mid_step: bool) {
        let mut loose = std::mem::take(&mut state.joints.outdated);
        self.seats.resize(state.bodies.slots().len(), None);
        for place in 0..loose.len() {
            if let Some(seat) = self.seat(loose[place]) {
                loose.extend(self.dissolve(state, seat.slot));
            }
        }
        loose.sort_unstable();
        loose.dedup();
        for index in loose {
            let body = &state.bodies[index];
            if !(body.flags.has(Flags::PRESENT) && body.is_dynamic()) || self.seat(index).is_some() {
                continue;
            }
            let is_flying = is_mid_step && body.mode == Mode::Flying;
            if !body.is_linked() {
                if is_flying {
                    state.renew(index);
                }
                continue;
            }
            let slot = self.assemble(state, index);
            if is_flying {
                self.interrupt(state, slot);
                self.set_going(state, slot);
            }
        }
    }

    /// Gives its bodies.
    fn dissolve(&mut self, state: &mut State<D>, slot: u32) -> Vec<u32> {
        self.stop(state, slot);
        let Mechanism { bodies, .. } = std::mem::take(&mut self.slots[slot as usize]);
        bodies.iter().for_each(|&index| self.seats[index as usize] = None);
        self.free.push(slot);
        bodies
    }

    /// Makes the mechanism of this body, and gives its slot.
    fn assemble(&mut self, state: &State<D>, seed: u32) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Mechanism::default());
            self.is_astir.push(false);
            self.slots.len() as u32 - 1
        });
        let (mut bodies, mut joints, mut done) = (vec![seed], Vec::new(), 0);
        self.seats[seed as usize] = Some(Seat { slot, place: 0 });
        while let Some(&index) = bodies.get(done) {
            done += 1;
            for attachment in
                state.bodies[index].attachments().iter().filter(|attachment| attachment.is_intact)
            {
                joints.push(attachment.joint);
                let Some(other) = attachment.other.filter(|&other| state.bodies[other].is_dynamic()) else {
                    continue;
                };
                if self.seats[other as usize].replace(Seat { slot, place: 0 }).is_none() {
                    bodies.push(other);
                }
            }
        }
        bodies.sort_unstable();
        joints.sort_unstable();
        joints.dedup();
        bodies
            .iter()
            .zip(0..)
            .for_each(|(&index, place)| self.seats[index as usize] = Some(Seat { slot, place }));
        self.slots[slot as usize] = Mechanism::new(state, bodies, &joints);
        slot
    }
}
