//! The life of a joint: attached to its bodies, broken, and removed.

use super::State;
use super::report::Event;
use crate::body::Attachment;
use crate::math::Dimension;

impl<D: Dimension> State<D> {
    /// Lists the joint at its bodies.
    pub fn attach(&mut self, index: u32) {
        let joint = self.joints[index];
        let (is_intact, collides) = (!joint.is_broken, joint.settings.collide);
        for (body, other) in [(Some(joint.a), joint.b), (joint.b, Some(joint.a))] {
            let Some(body) = body else { continue };
            let support = self.bodies[body].support_mut();
            let attachment =
                Attachment { joint: index, other: other.filter(|_| is_intact), is_intact, collides };
            match support.joints.binary_search_by_key(&index, |attachment| attachment.joint) {
                Ok(place) => support.joints[place] = attachment,
                Err(place) => support.joints.insert(place, attachment),
            }
            self.joints.outdated.push(body);
        }
    }

    /// Wakes the joint's bodies. If it `frees` them to meet each other, they first part from any overlap.
    pub fn unsettle_joint(&mut self, index: u32, frees: bool) {
        let joint = self.joints[index];
        for body in joint.bodies() {
            self.wake(body);
            self.bodies[body].support_mut().calm = 0.0;
        }
        if frees && joint.b.is_some() {
            self.mark_placed(joint.freest_body(&self.bodies));
        }
    }

    /// Wakes what is joined to a body whose motion the user has changed.
    #[inline]
    pub fn wake_joined(&mut self, index: u32) {
        for place in 0..self.bodies[index].attachments().len() {
            if let Some(other) = self.bodies[index].attachments()[place].other {
                self.wake(other);
            }
        }
    }

    /// Breaks the joint, and the gears on it.
    pub fn break_joint(&mut self, index: u32) {
        self.joints[index].is_broken = true;
        self.log.events.push(Event::Break { time: self.now, joint: self.joints.id(index) });
        self.unsettle_joint(index, !self.joints[index].settings.collide);
        self.attach(index);
        while let Some(gear) = self.gear_on(index, |is_broken| !is_broken) {
            self.break_joint(gear);
        }
    }

    /// Removes the joint, and the gears on it. It may be called within a step.
    pub fn remove_joint(&mut self, index: u32) {
        while let Some(gear) = self.gear_on(index, |_| true) {
            self.remove_joint(gear);
        }
        self.detach(index);
        self.joints.remove(index);
    }

    /// Takes the joint off its bodies' lists, and wakes them.
    pub fn detach(&mut self, index: u32) {
        self.unsettle_joint(index, false);
        for body in self.joints[index].bodies() {
            self.bodies[body].support_mut().joints.retain(|attachment| attachment.joint != index);
            self.joints.outdated.push(body);
        }
    }

    pub(super) fn remove_joints_of(&mut self, body: u32) {
        while let Some(attachment) = self.bodies[body].attachments().last() {
            self.remove_joint(attachment.joint);
        }
    }

    /// A gear on the joint that `counts`, by whether it is broken.
    fn gear_on(&self, index: u32, counts: impl Fn(bool) -> bool) -> Option<u32> {
        let near = self.joints[index].bodies().flat_map(|body| self.bodies[body].attachments());
        near.map(|attachment| attachment.joint).find(|&other| {
            let other = &self.joints[other];
            other.gear.is_some_and(|gear| gear.joints.contains(&index)) && counts(other.is_broken)
        })
    }
}
