//! Adding, changing and removing joints.

use crate::error::Error;
use crate::joint::{JointRecord, JointSettings, JointSlot, Joints};
use crate::math::Dimension;
use crate::sort::Sort;
use crate::step::Engine;
use crate::step::state::State;
use crate::wire::require;

impl<D: Dimension> Engine<D> {
    pub fn add_joint(&mut self, joint: JointRecord<D>) -> u32 {
        let index = self.state.joints.insert(joint);
        self.state.unsettle_joint(index, false);
        self.state.attach(index);
        drop_filtered_contacts(&mut self.state, index);
        index
    }

    pub fn remove_joint(&mut self, index: u32) {
        let joint = &self.state.joints[index];
        self.state.unsettle_joint(index, !(joint.settings.collide || joint.is_broken));
        self.state.remove_joint(index);
    }

    pub fn set_joint_settings(&mut self, index: u32, settings: JointSettings) {
        let before = self.state.joints[index];
        self.state.joints[index].settings = settings;
        if before.is_broken
            || (JointSettings { user_data: settings.user_data, ..before.settings }) == settings
        {
            return;
        }
        // A new ratio holds from where the two joints are now.
        let turned =
            before.gear.map_or(0.0, |gear| self.state.joints[gear.joints[0]].value(&self.state.bodies));
        if let Some(gear) = &mut self.state.joints[index].gear {
            gear.offset += (before.settings.ratio - settings.ratio) * turned;
        }
        let refilters = settings.collide != before.settings.collide;
        note_edit(&mut self.state, index, refilters && settings.collide);
        if refilters || self.state.joints[index].layout() != before.layout() {
            self.state.joints[index].row_forces = Default::default();
            self.state.attach(index);
            drop_filtered_contacts(&mut self.state, index);
        }
    }

    /// Sends the world's end of a joint straight to `goal` in the coming step.
    pub fn move_anchor(&mut self, index: u32, goal: D::Vector) {
        let goal = self.state.bodies.beside(goal, self.state.joints[index].frames.anchors[1]);
        let joint = &mut self.state.joints[index];
        joint.goal = Some(goal).filter(|&goal| goal != joint.frames.anchors[1]);
        if joint.goal.is_some() {
            note_edit(&mut self.state, index, false);
        }
    }

    /// Gives a world that has its bodies the joints of a snapshot. The last of the `free` slots is used first.
    pub fn restore_joints(&mut self, slots: Vec<JointSlot<D>>, free: Vec<u32>) -> Result<(), Error> {
        let mut listed = free.clone();
        listed.sort_unstable();
        let empty = slots.iter().zip(0..).filter(|(slot, _)| slot.joint.is_none()).map(|(_, index)| index);
        require(empty.eq(listed), "its empty slots for joints are not the ones listed")?;
        let state = &mut self.state;
        state.joints = Joints::restore(slots, free);
        // A gear's check reads the bodies of its joints.
        let mut indices: Vec<u32> = state.joints.iter().map(|(index, _)| index).collect();
        indices.order_stably_by(|&a, &b| state.joints[a].gear.is_some().cmp(&state.joints[b].gear.is_some()));
        for index in indices {
            state.joints[index].check(&state.bodies, &state.joints)?;
            state.attach(index);
            let joint = &state.joints[index];
            if joint.is_edited || joint.goal.is_some() {
                state.joints.edited.push(index);
            }
        }
        Ok(())
    }
}

/// Has the joints of a body that was changed in place take it as it is now.
pub(super) fn reattach_joints<D: Dimension>(state: &mut State<D>, body: u32) {
    let joints_of = |body: u32| state.bodies[body].attachments().iter().map(|attachment| attachment.joint);
    // A gear lies with the freest bodies of its joints, which may be others now.
    let near = joints_of(body).flat_map(|index| state.joints[index].bodies()).flat_map(joints_of);
    let gears = near.filter(|&index| state.joints[index].gear.is_some());
    let mut indices: Vec<u32> = joints_of(body).chain(gears).collect();
    indices.sort_unstable();
    indices.dedup();
    for index in indices {
        state.detach(index);
        if let Some(gear) = state.joints[index].gear {
            let [a, b] = gear.joints.map(|index| state.joints[index].freest_body(&state.bodies));
            (state.joints[index].a, state.joints[index].b) = (a, Some(b));
        }
        state.attach(index);
        state.unsettle_joint(index, false);
    }
}

fn note_edit<D: Dimension>(state: &mut State<D>, index: u32, frees: bool) {
    if !std::mem::replace(&mut state.joints[index].is_edited, true) {
        state.joints.edited.push(index);
    }
    state.unsettle_joint(index, frees);
}

/// Drops the contacts between the joint's bodies, if it keeps them from meeting.
fn drop_filtered_contacts<D: Dimension>(state: &mut State<D>, index: u32) {
    let JointRecord { a, b: Some(b), settings: JointSettings { collide: false, .. }, .. } =
        state.joints[index]
    else {
        return;
    };
    for (body, other) in [(a, b), (b, a)] {
        state.drop_contacts_if(body, |_, contact| contact.pair.bodies == [body, other]);
        state.mark_moving(body);
    }
}
