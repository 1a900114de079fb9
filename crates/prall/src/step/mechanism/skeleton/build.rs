//! Finding the skeleton of a mechanism.

use super::Skeleton;
use super::bend::Bend;
use super::bone::Bone;
use crate::joint::{Coordinates, JointKind};
use crate::math::Dimension;
use crate::step::mechanism::assembly::Mechanism;
use crate::step::mechanism::axis::Axis;
use crate::step::state::State;

impl<D: Dimension> Skeleton<D> {
    /// None if the mechanism has a loop, or another kind of joint.
    pub fn of(
        Mechanism { bodies, links, ties, has_loops, .. }: &Mechanism<D>,
        state: &State<D>,
    ) -> Option<Self> {
        let kind_of = |tie: usize| state.joints[ties[tie].joint].kind;
        let is_pin = |tie| matches!(kind_of(tie), JointKind::Hinge | JointKind::Ball | JointKind::Weld);
        if *has_loops || !(0..ties.len()).all(is_pin) {
            return None;
        }
        // A joint's turn comes right after the tie that holds its anchors, and only turns have free rows.
        let (mut bends, mut first_axis) = (vec![None; ties.len()], 0);
        let mut ties_of = vec![Vec::new(); links.len()];
        for (index, tie) in ties.iter().enumerate() {
            if tie.coordinates == Coordinates::Point {
                tie.places.iter().for_each(|&place| ties_of[place].push(index));
            } else {
                let free =
                    (0..D::AXES).filter(|&row| Axis::is_free(kind_of(index), tie.coordinates, row)).count();
                bends[index - 1] = Some(Bend::new(tie.frames, first_axis, free));
                first_axis += free;
            }
        }

        let is_anchored = links.len() > bodies.len();
        let mut bones = vec![Bone::new(if is_anchored { bodies.len() } else { 0 }, 0, usize::MAX, 1.0, None)];
        let mut parent = 0;
        while let Some(&Bone { link, tie: own, .. }) = bones.get(parent) {
            for &tie in ties_of[link].iter().filter(|&&tie| tie != own) {
                let [a, b] = ties[tie].places;
                let (child, sign) = if b == link { (a, 1.0) } else { (b, -1.0) };
                bones.push(Bone::new(child, parent, tie, sign, bends[tie].take()));
            }
            parent += 1;
        }
        Some(Self { bones, is_anchored, is_factored: false })
    }
}
