//! The passes over a skeleton that solve its joints.

use super::{Parts, Skeleton, with_parent};
use crate::math::{Dimension, Twist, Vector};
use crate::step::mechanism::curve::centripetal;
use crate::step::mechanism::pivoting::pivot_rounds;
use crate::step::mechanism::substeps::Solved;
use crate::step::state::SolverBody;
use crate::tolerance::RESTING_JOINT_PRECISION;

impl<D: Dimension> Skeleton<D> {
    /// Makes the solver's velocities obey the joints. If this `BEGINS` a substep, the changes move the bodies too.
    pub(super) fn solve_velocities<const BEGINS: bool>(
        &mut self,
        parts: &mut Parts<D>,
        solved: &mut Solved<D>,
    ) {
        let mut is_first = true;
        pivot_rounds(|most| {
            if std::mem::take(&mut is_first) {
                self.aim::<BEGINS, true>(parts, solved.bodies);
            } else {
                self.aim::<BEGINS, false>(parts, solved.bodies);
            }
            self.pass_inwards();
            self.pass_outwards::<BEGINS>(parts, solved.bodies, most)
        });
    }

    /// Notes what each row lacks of its due rate. The `FIRST` round takes up what the contacts have done.
    #[inline(always)]
    fn aim<const BEGINS: bool, const FIRST: bool>(&mut self, parts: &mut Parts<D>, bodies: &[SolverBody<D>]) {
        let (length, per_length, left) =
            (parts.substeps.length, 1.0 / parts.substeps.length, parts.substeps.left());
        if FIRST && !self.is_anchored {
            self.bones[0].take_up::<BEGINS>(bodies);
        }
        for index in 1..self.bones.len() {
            let (bone, parent) = with_parent(&mut self.bones, index);
            if FIRST {
                bone.take_up::<BEGINS>(bodies);
            }
            if FIRST && BEGINS {
                let curvature = centripetal::<D>(bone.steady_spin, bone.arms[0])
                    - centripetal::<D>(parent.steady_spin, bone.arms[1]);
                bone.target = (bone.start_gap * left - bone.gap) * per_length - curvature * (0.5 * length);
                bone.total += bone.impulse;
                bone.bend.iter_mut().for_each(|bend| bend.begin_substep(parts));
            }
            let rate = bone.gap_rate(parent.velocity);
            bone.lack = if BEGINS { bone.target - rate } else { -rate };
            let Some(bend) = &mut bone.bend else { continue };
            if let Some((torque, is_factored)) =
                bend.aim(parts, bone.velocity.angular - parent.velocity.angular)
            {
                bone.push.angular += torque;
                parent.push.angular -= torque;
                self.is_factored &= is_factored;
            }
        }
    }

    fn factor(&mut self) {
        for index in 0..self.bones.len() {
            let parent_arm = self.bones[self.bones[index].parent].arms[0];
            self.bones[index].begin_factors(parent_arm);
        }
        for index in (1..self.bones.len()).rev() {
            let (bone, parent) = with_parent(&mut self.bones, index);
            bone.eliminate();
            bone.add_to(parent);
        }
        if !self.is_anchored {
            self.bones[0].eliminate();
            self.bones[0].set_free();
        }
    }

    /// Takes the pushes and the lacks from the leaves to the root, and finds the root's change.
    fn pass_inwards(&mut self) {
        if !std::mem::replace(&mut self.is_factored, true) {
            self.factor();
        }
        for index in (1..self.bones.len()).rev() {
            let (bone, parent) = with_parent(&mut self.bones, index);
            bone.take_pushes();
            bone.push_parent(parent);
        }
        let root = &mut self.bones[0];
        if !self.is_anchored {
            root.take_pushes();
            root.float();
        }
        root.push = Twist::default();
    }

    /// Changes the velocities and the impulses. Counts the rows that are then on the wrong piece, and moves the first
    /// `most` of them.
    #[inline(always)]
    fn pass_outwards<const BEGINS: bool>(
        &mut self,
        parts: &mut Parts<D>,
        bodies: &mut [SolverBody<D>],
        most: usize,
    ) -> usize {
        let (length, mut wrong) = (parts.substeps.length, 0);
        if !self.is_anchored {
            self.bones[0].give_back::<BEGINS>(bodies, length);
        }
        for index in 1..self.bones.len() {
            let (bone, parent) = with_parent(&mut self.bones, index);
            let answer = bone.follow(parent.change);
            bone.impulse += answer.impulse.linear;
            bone.give_back::<BEGINS>(bodies, length);
            if let Some(bend) = &mut bone.bend {
                bend.impulses += answer.rows;
                bend.note_spin(bone.velocity.angular - parent.velocity.angular);
                wrong += bend.review(parts, most.saturating_sub(wrong));
            }
        }
        wrong
    }

    /// Moves the bodies so that the joints close, and gives them no speed. Says whether any was open.
    pub(super) fn mend_poses(&mut self, solved: &mut Solved<D>) -> bool {
        let mut is_open = false;
        for bone in &mut self.bones[1..] {
            let turn = bone.bend.as_mut().map_or(0.0, |bend| bend.aim_at_limits());
            is_open |= bone.gap.length_squared() > bone.closed()
                || turn > RESTING_JOINT_PRECISION * RESTING_JOINT_PRECISION;
            bone.lack = -bone.gap;
        }
        if !is_open {
            return false;
        }
        self.pass_inwards();
        for index in 1..self.bones.len() {
            let (bone, parent) = with_parent(&mut self.bones, index);
            let turn = bone.follow(parent.change).spin - parent.change.angular;
            bone.bend.iter_mut().for_each(|bend| bend.turn_by(turn));
            bone.push = Twist::default();
        }
        for bone in self.moving() {
            let body = &mut solved.bodies[bone.place];
            body.travel = body.travel + bone.pivot_change();
        }
        true
    }
}
