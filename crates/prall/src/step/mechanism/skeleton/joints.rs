//! What a skeleton reads of its links and its joints, and what it tells the joints afterwards.

use super::{Parts, Skeleton, with_parent};
use crate::joint::Reaction;
use crate::math::{Angular, Dimension, Each, Inertia, Rotation, Vector, larger, shortest};
use crate::step::mechanism::assembly::Gauge;
use crate::step::mechanism::axis::Axis;
use crate::step::mechanism::link::Tie;
use crate::step::mechanism::segment::{arm_rate, credit};
use crate::step::state::State;

/// What belongs to links A and B of a joint, as that of a bone and its parent, or the other way round.
#[inline(always)]
pub(super) fn ordered<T>([first, second]: [T; 2], sign: f64) -> [T; 2] {
    if sign > 0.0 { [first, second] } else { [second, first] }
}

impl<D: Dimension> Skeleton<D> {
    /// After the mechanism has read the joints' settings.
    pub fn load_settings(&mut self, ties: &[Tie<D>], gauges: &[Gauge<D>], axes: &[Axis]) {
        for bone in &mut self.bones[1..] {
            let tie = &ties[bone.tie];
            (bone.joint, bone.size) = (tie.joint, gauges[tie.block].size);
            (bone.anchors, bone.levers) =
                (ordered(tie.frames.anchors, bone.sign), ordered(tie.arms, bone.sign));
            bone.bend.iter_mut().for_each(|bend| bend.load_settings(&ties[bone.tie + 1], axes));
        }
    }

    /// Reads the links and the joints, at the start of chords of this `span`. Gives the widest gap in sizes, and the
    /// widest angle by which a joint is beyond its limits.
    pub fn load(&mut self, parts: &mut Parts<D>, state: &State<D>, span: f64) -> [f64; 2] {
        let (mut gap, mut angle) = (0.0, 0.0);
        for index in 0..self.bones.len() {
            let bone = &mut self.bones[index];
            let link = &parts.links[bone.link];
            (bone.mass, bone.inertia) = (link.mass, link.inertia(link.pose.rotation));
            bone.inverse_inertia = if link.turns() { bone.inertia.inverted() } else { D::Inertia::NONE };
            if index == 0 {
                continue;
            }
            let (bone, parent) = with_parent(&mut self.bones, index);
            let (links, joint) = ([link, &parts.links[parent.link]], &state.joints[bone.joint]);
            bone.arms = [0, 1].each(|side| links[side].pose.rotation.rotate(bone.anchors[side]));
            let offset = links[0].pose.position - links[1].pose.position + (bone.arms[0] - bone.arms[1]);
            bone.gap = shortest(offset, state.bodies.period());
            (bone.start_arms, bone.start_gap) = (bone.arms, bone.gap);
            (bone.force, bone.angles[0]) = (joint.row_forces[0] * bone.sign, joint.angle);
            gap = larger(bone.gap.length_squared() / (bone.size * bone.size), gap);
            if let Some(bend) = &mut bone.bend {
                bone.angles[0] = bend.orient(links, joint.angle, bone.sign, span);
                bend.load(links, joint.row_forces[1], bone.inverse_inertia + parent.inverse_inertia);
                bend.share_friction(parts.axes, links, parts.step);
                angle = larger(bend.excess(), angle);
            }
        }
        [gap.sqrt(), angle]
    }

    /// After that, how fast the links turn.
    pub fn swing_rate(&self, Parts { links, is_piled, .. }: &Parts<D>) -> f64 {
        let spin = |link: usize| (links[link].velocity + links[link].drift + links[link].nudge).angular;
        if D::AXES == 2 || !is_piled {
            let rates = self.bones.iter().map(|bone| spin(bone.link).magnitude() * links[bone.link].leverage);
            return rates.fold(0.0, larger);
        }
        arm_rate::<D>(self.bones[1..].iter().flat_map(|bone| {
            [(spin(bone.link), bone.arms[0]), (spin(self.bones[bone.parent].link), bone.arms[1])]
        }))
    }

    /// Keeps the forces of the contact solver's last substep, and their means over its `step`.
    pub fn note_reactions(&mut self, substep: f64, step: f64) {
        for bone in &mut self.bones[1..] {
            let torque = bone.bend.as_mut().map_or(D::Spin::NONE, |bend| bend.note_forces(substep));
            let share = bone.sign / step;
            bone.force = bone.impulse / substep;
            bone.reaction = Reaction { force: (bone.total + bone.impulse) * share, torque: torque * share };
        }
    }

    /// Gives the gauges of the bends their values at both ends of the step, and their impulses.
    pub fn show_bends(&self, axes: &[Axis], gauges: &mut [Gauge<D>]) {
        self.bones.iter().filter_map(|bone| bone.bend.as_ref()).for_each(|bend| bend.show(axes, gauges));
    }

    /// Gives the joints their forces, their angles after this `share` of the chords, and the reactions of the time
    /// `elapsed`.
    pub fn report(&self, state: &mut State<D>, elapsed: f64, share: f64) {
        for bone in &self.bones[1..] {
            credit(state, bone.joint, bone.reaction, elapsed);
            let Some(joint) = state.joints.at_mut(bone.joint) else { continue };
            joint.row_forces[0] = bone.force * bone.sign;
            if let Some(bend) = &bone.bend {
                joint.row_forces[1] = bend.forces;
            }
            if bone.bend.as_ref().map_or(D::AXES == 2, |bend| !bend.forgets_angles) {
                joint.angle = bone.angles[0] + (bone.angles[1] - bone.angles[0]) * share;
            }
        }
    }
}
