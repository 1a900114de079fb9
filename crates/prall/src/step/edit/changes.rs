//! Adding, moving and changing bodies.

use super::Edits;
use super::drives::begin_drives;
use crate::body::{Body, BodyState, Flags, Mode};
use crate::error::Error;
use crate::math::{Dimension, Pose};
use crate::step::Engine;
use crate::step::culling::Culling;
use crate::step::state::State;

impl<D: Dimension> Edits<D> {
    pub fn take_up_edits(&mut self, state: &mut State<D>, culling: &mut Culling<D>) {
        begin_drives(state);
        let mut any_placed = false;
        for place in 0..state.changed.len() {
            let index = state.changed[place];
            let body = &mut state.bodies[index];
            if !body.flags.has(Flags::CHANGED) {
                continue;
            }
            any_placed |= body.flags.has(Flags::PLACED);
            if body.is_fixed() {
                self.walls.push(index);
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
        self.take_up_walls(state);
        let regridded = state.grid.review(&state.bodies, &mut self.nearby);
        if any_placed {
            self.discover_placed(state, culling);
        }
        if std::mem::take(&mut state.queue_lost) || regridded {
            state.mark_all();
        }
    }
}

impl<D: Dimension> Engine<D> {
    pub fn add(&mut self, body: Body<D>) -> Result<u32, Error> {
        let index = self.state.bodies.add(body)?;
        self.state.grid.admit(index);
        self.queue.admit(index);
        self.state.fold(index);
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
        let (velocity, spin) = (state.bodies[index].own_velocity(), state.bodies[index].own_spin());
        state.cut_contacts(index, false);
        state.note_wall(index);
        state.bodies[index].forget_arrival();
        state.wake_joined(index);
        state.interrupt(index);
        state.bodies[index].place(pose);
        state.bodies[index].set_motion(velocity, spin);
        state.fold(index);
        self.culling.locate(state, index);
        state.mark_placed(index);
    }

    /// Sets the velocity of a moving body's origin, and its spin.
    #[inline]
    pub fn set_motion(&mut self, index: u32, velocity: D::Vector, spin: D::Spin) {
        let body = &mut self.state.bodies[index];
        body.forget_arrival();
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
        let contacts = &mut self.edits.others;
        state.contacts.list_of(&state.bodies, index, contacts);
        for &contact in contacts.iter() {
            if !state.fits(&state.contacts[contact]) {
                state.contacts[contact].pair.bodies.into_iter().for_each(|body| state.wake(body));
                state.drop_contact(contact);
            }
        }
        state.interrupt(index);
        state.mark_placed(index);
    }
}
