//! Adding, moving and changing bodies.

use std::sync::Arc;

use super::Edits;
use super::drives::begin_drives;
use crate::body::{Body, BodyState, Flags, Mode};
use crate::broad::{BodyIndex, Relation, relation};
use crate::error::Error;
use crate::math::{Dimension, Pose};
use crate::step::Engine;
use crate::step::culling::Culling;
use crate::step::state::{Contact, State};

impl<D: Dimension> Edits<D> {
    pub fn take_up_edits(&mut self, state: &mut State<D>, culling: &mut Culling<D>) {
        begin_drives(state);
        let (mut any_placed, mut walls_changed) = (false, false);
        for place in 0..state.changed.len() {
            let index = state.changed[place];
            let body = &mut state.bodies[index];
            if !body.flags.has(Flags::CHANGED) {
                continue;
            }
            any_placed |= body.flags.has(Flags::PLACED);
            if body.is_fixed() {
                walls_changed = true;
                continue;
            }
            // A body that was only marked keeps the path that it has.
            if body.mode == Mode::Flying && body.path.time == state.now {
                body.launch(state.gravity, state.step);
            }
            if body.flags.has(Flags::PLACED) && !body.flags.has(Flags::SIDELINED) {
                state.grid.place(index, body, state.now);
            }
        }
        if walls_changed {
            index_walls(state);
        }
        let regridded = state.grid.review(&state.bodies, &mut self.nearby);
        if any_placed {
            self.discover_placed(state, culling);
        }
        if std::mem::take(&mut state.queue_lost) || walls_changed || regridded {
            state.mark_all();
        }
    }
}

pub fn index_walls<D: Dimension>(state: &mut State<D>) {
    let walls = state.bodies.iter().filter(|(_, body)| body.is_fixed()).map(|(index, _)| index);
    state.fixed = Arc::new(BodyIndex::build(&state.bodies, walls));
    state.grid.forget_walls();
}

impl<D: Dimension> Engine<D> {
    pub fn add(&mut self, body: Body<D>) -> Result<u32, Error> {
        let index = self.state.bodies.add(body)?;
        self.state.grid.admit(index);
        self.queue.admit(index);
        self.state.note_awake(index);
        self.culling.admit(&mut self.state, index);
        self.state.mark_placed(index);
        Ok(index)
    }

    pub fn remove(&mut self, index: u32) {
        self.state.remove(index);
    }

    pub fn teleport(&mut self, index: u32, pose: &Pose<D>) {
        let state = &mut self.state;
        let (velocity, spin) = (state.bodies[index].velocity(), state.bodies[index].spin());
        state.cut_contacts(index, false);
        state.interrupt(index);
        state.bodies[index].place(pose);
        state.bodies[index].set_motion(velocity, spin);
        self.culling.locate(state, index);
        state.mark_placed(index);
    }

    /// Sets the velocity of a moving body's origin, and its spin.
    #[inline]
    pub fn set_motion(&mut self, index: u32, velocity: D::Vector, spin: D::Spin) {
        let body = &self.state.bodies[index];
        // A game that drives a platform sets the same motion in every step.
        if !body.is_dynamic() && (body.velocity(), body.spin()) == (velocity, spin) {
            return;
        }
        self.state.disturb(index);
        self.state.bodies[index].set_motion(velocity, spin);
    }

    pub fn set_user_data(&mut self, index: u32, user_data: u64) {
        self.state.bodies[index].user_data = user_data;
    }

    /// Makes a change to what the body meets.
    pub fn refilter(&mut self, index: u32, change: impl FnOnce(&mut BodyState<D>)) {
        let state = &mut self.state;
        change(&mut state.bodies[index]);
        let is_ignored = |contact: &Contact<D>| {
            let [a, b] = contact.pair.bodies;
            (a == index || b == index) && relation(&state.bodies, a, b) == Relation::Ignore
        };
        let body = &state.bodies[index];
        let has_contacts = !body.links().is_empty() || (body.is_fixed() && !state.contacts.is_empty());
        if has_contacts && state.contacts.iter(&state.bodies).any(|(_, contact)| is_ignored(contact)) {
            state.cut_contacts(index, true);
        }
        state.interrupt(index);
        state.mark_placed(index);
    }
}
