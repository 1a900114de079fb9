//! Sensors and passing pairs, as far as a look at one moment can tell.

use crate::body::Flags;
use crate::math::{Dimension, Vector};
use crate::step::Engine;
use crate::step::contact::{Contact, Pair};
use crate::step::patch::gap_between;
use crate::tolerance::{CONTACT_GAP, ROUND_OFF, TOUCH};

impl<D: Dimension> Engine<D> {
    /// Reports an entry or an exit, if the two, of which one is a sensor, have changed sides.
    pub(super) fn look_at_sensor(&mut self, indices: [u32; 2]) {
        let pair = Pair::new(&self.bodies, indices, [0; 2]).whole();
        match self.contacts.find(&self.bodies, pair) {
            Some(contact) if self.is_apart(pair, TOUCH) => self.drop_contact(contact),
            None if gap_between(&self.bodies, pair, [self.now, 0.0], 0.0) < 0.0 => {
                self.fly_to(pair.bodies[0], self.now);
                self.enter(pair);
                self.resume_flight(pair.bodies[0]);
            }
            _ => {}
        }
    }

    /// For a body whose path was renewed as the queue would need it.
    pub(super) fn resume_flight(&mut self, index: u32) {
        if self.is_astir(index) && !self.bodies[index].flags.has(Flags::CHORD) {
            self.relaunch(index);
        }
    }

    /// Whether the gap is now at least this share of the pair's size.
    fn is_apart(&self, pair: Pair, share: f64) -> bool {
        let noise = 16.0 * ROUND_OFF * self.bodies[pair.bodies[0]].path.position.length();
        let clearance = share * pair.size(&self.bodies) + noise;
        gap_between(&self.bodies, pair, [self.now, 0.0], clearance) >= clearance
    }

    /// Forgets the body's pairs that have parted. The solver sees to its own.
    pub(super) fn drop_parted(&mut self, index: u32) {
        let sprung = self.discrete.method == super::Method::Spring;
        self.drop_contacts_if(index, |engine, contact| match contact.is_solid() {
            true => sprung && contact.pair.bodies[0] == index && engine.is_apart(contact.pair, CONTACT_GAP),
            false => engine.is_apart(contact.pair, TOUCH),
        });
    }

    pub(super) fn drop_contacts_if(&mut self, index: u32, is_over: impl Fn(&Self, &Contact<D>) -> bool) {
        for place in (0..self.bodies[index].links().len()).rev() {
            let contact = self.bodies[index].links()[place].contact;
            if is_over(self, &self.contacts[contact]) {
                self.drop_contact(contact);
            }
        }
    }
}
