//! Where a spring's contact comes from: an earlier substep, the other side of a seam, or an impact.

use super::Substep;
use crate::body::Material;
use crate::math::{Dimension, Vector};
use crate::response::{Touch, resolve};
use crate::step::contact::{Contact, Pair, Role};
use crate::step::patch::Patch;
use crate::step::{Collision, Engine, Event, Handler};
use crate::tolerance::KEPT_NORMAL_COSINE;

impl<D: Dimension> Engine<D> {
    /// The spring's contact, if it had one before, even with another part of the same surface.
    pub(super) fn contact_of(&mut self, spring: &[Patch<D>]) -> Option<u32> {
        if let Some(own) = spring.iter().find_map(|patch| self.contacts.find(&self.bodies, patch.pair)) {
            return Some(own);
        }
        let Patch { pair, manifold, .. } = spring[0];
        let is_wall = |index: u32| self.bodies[index].is_fixed();
        let links = self.bodies[pair.bodies[0]].links().iter();
        let links = links
            .filter(|link| link.other == pair.bodies[1] || (is_wall(link.other) && is_wall(pair.bodies[1])));
        let before = links.map(|link| self.contacts[link.contact]).find(|contact| {
            contact.is_solid() && contact.normal.dot(manifold.normal) >= KEPT_NORMAL_COSINE
        })?;
        let contact = self.contacts.insert(&mut self.bodies, Contact { pair, lasting: false, ..before });
        self.set_role(contact, if before.lasting { Role::Resting } else { Role::Loose });
        Some(contact)
    }

    /// Reports the impact, with the impulse that rigid bodies would exchange, and lets the game have its say.
    /// Gives the new contact, unless the spring is not to act. The two have closed by at most `stride` since
    /// the last substep.
    pub(super) fn first_touch(
        &mut self,
        spring: &[Patch<D>],
        touches: &[Touch<D>],
        stride: f64,
        substep: &mut Substep,
        handler: &mut Option<Handler>,
    ) -> Option<u32> {
        let (patch, pair) = (&spring[0], spring[0].pair);
        let material = Material::between(&self.bodies[pair.bodies[0]], &self.bodies[pair.bodies[1]]);
        let before = self.spring_movers(pair, &material);
        let arrival = Patch { gap: patch.gap + stride, ..*patch };
        if self.passes_one_way(&arrival, touches[0].velocity(&before)) {
            self.pass_from_now(pair);
            return None;
        }

        let mut rigid = std::mem::take(&mut self.scratch.touches);
        rigid.clear();
        rigid.extend_from_slice(touches);
        let mut after = before;
        resolve(&mut after, &mut rigid, material.restitution, material.friction);
        let impact = self.impact(patch, &rigid);
        self.scratch.touches = rigid;

        if let (Some(impact), Some(handler)) = (impact, handler) {
            let mut collision = Collision::new(impact, &self.bodies, pair, self.now, [before, after]);
            handler(&mut collision);
            if collision.passes || collision.steered || collision.removed != [false; 2] {
                // The game's word takes effect at once, which leaves the spring nothing to do.
                if collision.steered || !collision.passes {
                    self.log.events.push(Event::Impact(impact));
                }
                self.pass_from_now(pair.whole());
                self.set_movers(pair, collision.after, substep);
                self.remove_marked(pair, collision.removed);
                return None;
            }
        }
        self.log.events.extend(impact.map(Event::Impact));
        // A pair that was skipped for a while is found deeper than its speed explains.
        let slack = if arrival.gap < 0.0 { -patch.gap } else { 0.0 };
        let contact = Contact { pair, core: slack, measured: self.now, ..Contact::default() };
        Some(self.contacts.insert(&mut self.bodies, contact))
    }

    fn pass_from_now(&mut self, pair: Pair) {
        self.fly_to(pair.bodies[0], self.now);
        self.let_pass(pair);
        self.resume_flight(pair.bodies[0]);
    }
}
