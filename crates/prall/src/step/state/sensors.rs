//! Entries and exits. A sensor is a whole body, with one contact for each body in it, or a part, with one for each
//! pair of convex pieces.

use super::State;
use super::contact::{Contact, Pair, Role, WHOLE};
use super::manifold::for_each_near;
use super::report::Event;
use crate::body::BodyId;
use crate::broad::{Relation, part_relation, relation};
use crate::math::{Dimension, Each, Image};
use crate::query::convex::separation;
use crate::sort::Sort;

/// A body within a sensor, as events name it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sensed {
    sensor: BodyId,
    part: u32,
    body: BodyId,
}

impl<D: Dimension> State<D> {
    /// That of the two parts, or of two whole bodies.
    #[inline]
    pub fn relation_of(&self, pair: Pair) -> Relation {
        match relation(&self.bodies, pair.bodies[0], pair.bodies[1]) {
            whole if whole == Relation::Ignore || pair.parts[0] == WHOLE => whole,
            whole => part_relation(&self.bodies, pair.bodies, pair.parts).unwrap_or(whole),
        }
    }

    #[inline]
    pub fn has_part_filters(&self, indices: [u32; 2]) -> bool {
        indices.iter().any(|&index| self.bodies[index].groups().is_some())
    }

    fn has_whole_sensor(&self, pair: Pair) -> bool {
        pair.bodies.iter().any(|&index| self.bodies[index].is_sensor())
    }

    /// Whether the contact could be made for its bodies as they are now.
    pub fn fits(&self, contact: &Contact<D>) -> bool {
        let (pair, is_whole) = (contact.pair, contact.pair.parts == [WHOLE; 2]);
        let has_parts =
            (0..2).all(|side| pair.parts[side] < self.bodies[pair.bodies[side]].shape.part_count());
        let senses = contact.role == Role::Sensing;
        let is_aimed = pair.bodies.iter().any(|&index| self.bodies[index].options().aimed_by.is_some());
        (has_parts || (is_whole && !contact.is_solid()))
            && match self.relation_of(pair) {
                Relation::Ignore => false,
                Relation::Collide => !senses,
                Relation::Sense if senses => is_whole == self.has_whole_sensor(pair),
                // An aimed projectile passes a sensor that its shooter does not see.
                Relation::Sense => is_aimed && is_whole && !contact.is_solid(),
            }
    }

    pub fn sensed(&self, pair: Pair) -> Sensed {
        let [a, b] = pair.bodies.each(|index| &self.bodies[index]);
        let is_whole = pair.parts[0] == WHOLE;
        let side =
            usize::from(!if is_whole { a.is_sensor() } else { a.part_filter(pair.parts[0]).is_sensor });
        Sensed {
            sensor: self.bodies.id(pair.bodies[side]),
            part: if is_whole { 0 } else { [a, b][side].shape.source_index(pair.parts[side]) },
            body: self.bodies.id(pair.bodies[1 - side]),
        }
    }

    fn is_sensed(&self, sensed: Sensed) -> bool {
        let Pair { bodies: [a, b], .. } =
            Pair::new(&self.bodies, [sensed.sensor.index, sensed.body.index], [WHOLE; 2], Image::HOME);
        let mut between = self.contacts.between(&self.bodies[a], b);
        between.any(|(_, contact)| contact.role == Role::Sensing && self.sensed(contact.pair) == sensed)
    }

    /// Does nothing if the two are known to overlap.
    pub fn enter(&mut self, pair: Pair) {
        let pair = if self.has_whole_sensor(pair) { pair.whole() } else { pair };
        if self.contacts.find(&self.bodies, pair).is_none() {
            let sensed @ Sensed { sensor, part, body } = self.sensed(pair);
            if !self.is_sensed(sensed) {
                self.log.events.push(Event::Enter { time: self.now, sensor, body, part });
            }
            self.contacts
                .insert(&mut self.bodies, Contact { pair, role: Role::Sensing, ..Contact::default() });
        }
        self.renew(pair.bodies[0]);
    }

    /// For a contact that is gone. Other pieces of the two may still overlap.
    pub fn report_exit(&mut self, sensed @ Sensed { sensor, part, body }: Sensed) {
        if !self.is_sensed(sensed) {
            self.log.events.push(Event::Exit { time: self.now, sensor, body, part });
        }
    }

    /// The parts of two bodies that overlap now, of which one senses the other but has not yet said so.
    pub fn entries_of_parts(&self, indices: [u32; 2], image: Image) -> Vec<Pair> {
        let (whole, mut entries) = (Pair::new(&self.bodies, indices, [WHOLE; 2], image), Vec::new());
        for_each_near(whole.shapes(&self.bodies, self.now), 0.0, |parts, [a, b]| {
            let pair = Pair { parts, ..whole };
            if self.relation_of(pair) == Relation::Sense
                && !self.contacts.is_passing(&self.bodies, pair)
                && separation(&a, &b).distance < 0.0
            {
                entries.push(pair);
            }
        });
        entries.order();
        entries
    }
}
