//! Changing what holds for the whole world.

use crate::broad::Sectors;
use crate::error::Error;
use crate::math::{Dimension, Image, Wrap};
use crate::step::culling::Culling;
use crate::step::state::Method;
use crate::step::{Attractor, Engine};

impl<D: Dimension> Engine<D> {
    pub fn set_gravity(&mut self, gravity: D::Vector) {
        if gravity != self.state.gravity {
            self.state.interrupt_all();
            self.state.gravity = gravity;
        }
    }

    pub fn set_attractors(&mut self, attractors: Vec<Attractor<D>>) {
        if attractors != self.attraction.attractors {
            self.state.interrupt_all();
            self.attraction.attractors = attractors;
        }
    }

    pub fn set_sleep(&mut self, allowed: bool) {
        if !allowed && !self.state.never_sleep {
            self.state.interrupt_all();
        }
        self.state.never_sleep = !allowed;
    }

    pub fn set_work_limit(&mut self, limit: u32) {
        self.state.work_limit.0 = limit;
    }

    pub fn set_sectors(&mut self, sectors: Option<Sectors<D>>) {
        self.culling.set_sectors(sectors);
        let undivided = sectors.is_some_and(|sectors| sectors.count() == 1);
        self.state.queue_lost |= self.state.grid.set_undivided(undivided, &self.state.bodies);
    }

    /// Contacts across an edge end. All others go on, and so do joints.
    pub fn set_wrap(&mut self, wrap: Option<Wrap<D>>) -> Result<(), Error> {
        let state = &mut self.state;
        if state.bodies.wrap() == wrap.as_ref() {
            return Ok(());
        }
        for (_, body) in state.bodies.iter() {
            wrap.map_or(Ok(()), |wrap| body.check_fit(&wrap, &body.pose(), body.spin))?;
        }
        state.interrupt_all();
        for index in state.moving_bodies() {
            state.drop_contacts_if(index, |_, contact| contact.pair.image != Image::HOME);
        }
        state.bodies.set_wrap(wrap);
        let indices: Vec<u32> = state.bodies.iter().map(|(index, _)| index).collect();
        for index in indices {
            state.fold(index);
            self.culling.locate(state, index);
            state.mark_placed(index);
        }
        state.grid.forget_walls();
        (state.queue_lost, state.edge_energy) = (true, 0.0);
        Ok(())
    }

    /// For changes that need nothing of the other modules.
    pub fn culling_mut(&mut self) -> &mut Culling<D> {
        &mut self.culling
    }

    pub fn stiffness(&self) -> Option<f64> {
        self.discrete.stiffness
    }

    pub fn set_stiffness(&mut self, stiffness: Option<f64>) {
        self.discrete.stiffness = stiffness;
    }

    /// Each method leaves paths and overlaps that another does not expect, so all bodies begin anew.
    pub fn set_method(&mut self, method: Method) {
        let state = &mut self.state;
        if std::mem::replace(&mut state.method, method) == method {
            return;
        }
        self.discrete.chosen_stiffness = 0.0;
        state.interrupt_all();
        (0..state.bodies.slots().len() as u32).for_each(|index| self.queue.cancel(index));
        for index in state.moving_bodies() {
            state.drop_contacts_if(index, |_, contact| contact.is_solid() && !contact.persistent);
            state.mark_placed(index);
            // Springs list nothing for the solver, which may now have to carry their load.
            if state.bodies[index].is_dynamic() && !state.bodies[index].links().is_empty() {
                state.list_touching(index);
            }
        }
    }
}
