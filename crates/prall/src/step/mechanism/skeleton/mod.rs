//! A tree of hinges, ball joints and welds in the contact solver's substeps: a ragdoll, or a chain.
//!
//! A heap of those spends most of its step here. The method is that of [`curve`](super::curve), but a tree needs no
//! matrix: one pass from the leaves to the root and one back solve it, and a limit that is not reached costs a comparison.

mod bend;
mod bone;
mod build;
mod joints;
mod solve;

use self::bone::Bone;
use super::assembly::Mechanism;
use super::axis::Axis;
use super::link::Link;
use super::pivoting::Freedom;
use super::substeps::{Course, Solved, Substeps};
use crate::math::{Angular, Dimension, Each, Inertia, Rotation, Twist, Vector, larger};
use crate::tolerance::{CHORD_MENDINGS, STALE_FACTORS};

#[derive(Debug)]
pub(super) struct Skeleton<D: Dimension> {
    /// Each after its parent. The first is the root, and has no joint.
    bones: Vec<Bone<D>>,
    /// The root is something that nothing can push.
    is_anchored: bool,
    is_factored: bool,
}

/// The rest of its mechanism.
pub(super) struct Parts<'a, D: Dimension> {
    bodies: &'a [u32],
    pub links: &'a [Link<D>],
    axes: &'a mut [Axis],
    freedoms: &'a mut [Freedom],
    pub substeps: Substeps,
    pub step: f64,
    is_piled: bool,
}

impl<D: Dimension> Mechanism<D> {
    #[inline(always)]
    pub(super) fn skeleton_with_parts(&mut self) -> Option<(&mut Skeleton<D>, Parts<'_, D>)> {
        let Self { skeleton, bodies, links, axes, system, segment, .. } = self;
        let (freedoms, substeps, step) = (&mut system.freedoms[..], segment.substeps, segment.step);
        Some((
            skeleton.as_mut()?,
            Parts { bodies, links, axes, freedoms, substeps, step, is_piled: segment.is_piled },
        ))
    }

    /// The same if that has the substeps.
    #[inline(always)]
    pub(super) fn skeleton_at_work(&mut self) -> Option<(&mut Skeleton<D>, Parts<'_, D>)> {
        if self.segment.course == Course::Skeleton { self.skeleton_with_parts() } else { None }
    }
}

/// A bone other than the root, and its parent.
#[inline(always)]
fn with_parent<D: Dimension>(bones: &mut [Bone<D>], index: usize) -> (&mut Bone<D>, &mut Bone<D>) {
    let (earlier, later) = bones.split_at_mut(index);
    let bone = &mut later[0];
    let parent = &mut earlier[bone.parent];
    (bone, parent)
}

impl<D: Dimension> Skeleton<D> {
    /// The bones that are dynamic bodies.
    #[inline(always)]
    fn moving(&mut self) -> &mut [Bone<D>] {
        &mut self.bones[usize::from(self.is_anchored)..]
    }

    /// Takes up the solver's velocities, and applies the last step's forces for one substep.
    pub fn warm_start(&mut self, parts: &Parts<D>, solved: &mut Solved<D>) {
        let (frame, Substeps { length, acting, .. }) = (solved.frame(), parts.substeps);
        for index in 0..self.bones.len() {
            let bone = &mut self.bones[index];
            bone.velocity = match parts.bodies.get(bone.link) {
                Some(&body) => {
                    bone.place = solved.places.get(body as usize).map_or(bone.link, |&place| place as usize);
                    solved.bodies[bone.place].velocity
                }
                None => parts.links[bone.link].velocity - frame,
            };
            (bone.steady_spin, bone.rotation) = (bone.velocity.angular, D::Rotation::IDENTITY);
            (bone.damper, bone.push, bone.shift, bone.measured_turn, bone.missed) = Default::default();
            if index == 0 {
                continue;
            }
            let (bone, parent) = with_parent(&mut self.bones, index);
            (bone.impulse, bone.total) = (bone.force * acting, bone.force * -acting);
            let torque = bone.bend.as_mut().map_or(D::Spin::NONE, |bend| bend.warm_start(acting));
            let [own, other] = bone
                .arms
                .each(|arm| Twist { linear: bone.impulse, angular: D::cross(arm, bone.impulse) + torque });
            (bone.push, parent.push) = (own, parent.push - other);
            add_tension(bone, parent, length);
        }
        for bone in self.moving() {
            let (velocity, push) = (&mut solved.bodies[bone.place].velocity, std::mem::take(&mut bone.push));
            velocity.linear += push.linear / bone.mass;
            velocity.angular += bone.inverse_inertia.times(push.angular);
        }
        self.tune_dampers();
        self.is_factored = false;
    }

    /// See [`Mechanism::solve_substep`].
    pub fn solve_substep(&mut self, parts: &mut Parts<D>, solved: &mut Solved<D>) {
        self.solve_velocities::<true>(parts, solved);
        let turn = self.follow_chords(parts, solved, parts.substeps.length);
        // At the end, the rows of a turn in space must be right to the square of that angle.
        let is_rough = parts.is_piled && !(D::AXES == 3 && parts.substeps.left() == 0.0);
        if turn > STALE_FACTORS[usize::from(is_rough)] {
            self.measure_turns(parts, solved);
        }
        self.tune_dampers();
    }

    /// See [`Mechanism::correct_velocities`].
    pub fn correct_velocities(&mut self, parts: &mut Parts<D>, solved: &mut Solved<D>) {
        self.solve_velocities::<false>(parts, solved);
    }

    /// Bends the chords until the joints are closed at their ends.
    pub fn end_substeps(&mut self, parts: &mut Parts<D>, solved: &mut Solved<D>) {
        for _ in 0..CHORD_MENDINGS {
            if !self.mend_poses(solved) {
                break;
            }
            if self.follow_chords(parts, solved, 0.0) > STALE_FACTORS[0] {
                self.measure_turns(parts, solved);
            }
        }
        for index in 1..self.bones.len() {
            let [own, other] = [index, self.bones[index].parent]
                .each(|index| self.travel(&self.bones[index], parts, solved));
            let bone = &mut self.bones[index];
            let turned = bone.angles[0] + (own.angular - other.angular).about(0) * bone.sign;
            bone.angles[1] = bone.bend.as_ref().map_or(turned, |bend| bend.values.about(0));
        }
    }

    /// Whether that has succeeded.
    pub fn is_closed(&self) -> bool {
        self.bones[1..].iter().all(|bone| bone.gap.length_squared() <= 100.0 * bone.closed())
    }

    /// Since the step's start, in the solver's frame.
    #[inline(always)]
    fn travel(&self, bone: &Bone<D>, parts: &Parts<D>, solved: &Solved<D>) -> Twist<D> {
        if bone.link < parts.bodies.len() {
            solved.bodies[bone.place].travel
        } else {
            bone.velocity * parts.substeps.elapsed()
        }
    }

    /// Measures the arms and the gaps where the links are, after this time has `passed`. Gives the greatest angle by which
    /// one has turned since all else was measured.
    fn follow_chords(&mut self, parts: &Parts<D>, solved: &Solved<D>, passed: f64) -> f64 {
        let mut most = 0.0;
        for index in 0..self.bones.len() {
            let travel = self.travel(&self.bones[index], parts, solved);
            let bone = &mut self.bones[index];
            (bone.shift, bone.rotation) = (travel.linear, D::Rotation::from_turn(travel.angular));
            let turn = travel.angular - bone.measured_turn;
            most = larger(turn.inner(turn), most);
            if index == 0 {
                continue;
            }
            let (bone, parent) = with_parent(&mut self.bones, index);
            let ([own, other], before) = (bone.start_arms, bone.arms);
            bone.arms = [bone.rotation.rotate(own), parent.rotation.rotate(other)];
            bone.gap =
                bone.start_gap + (bone.shift - parent.shift) + (bone.arms[0] - own) - (bone.arms[1] - other);
            bone.missed += D::cross(bone.arms[0] - before[0], bone.impulse);
            parent.missed -= D::cross(bone.arms[1] - before[1], bone.impulse);
            add_tension(bone, parent, parts.substeps.length);
            bone.bend.iter_mut().for_each(|bend| bend.advance(passed));
        }
        most.sqrt()
    }

    /// Has the factors made anew. In space the rows of a turn change too, and those that matter are measured.
    fn measure_turns(&mut self, parts: &Parts<D>, solved: &Solved<D>) {
        self.is_factored = false;
        for index in 0..self.bones.len() {
            self.bones[index].measured_turn = self.travel(&self.bones[index], parts, solved).angular;
            if D::AXES == 2 || index == 0 {
                continue;
            }
            let (bone, parent) = with_parent(&mut self.bones, index);
            let turn = bone.measured_turn.magnitude() + parent.measured_turn.magnitude();
            let Some(bend) = bone.bend.as_mut().filter(|bend| bend.matters(turn * turn)) else { continue };
            let torque = bend.torque(bend.impulses);
            let rotations = [(bone.rotation, bone.link), (parent.rotation, parent.link)]
                .each(|(turn, link)| turn.after(parts.links[link].pose.rotation));
            bend.measure(rotations, bone.angles[0], bone.sign);
            let missed = bend.torque(bend.impulses) - torque;
            bone.missed += missed;
            parent.missed -= missed;
        }
    }

    fn tune_dampers(&mut self) {
        let has_changed = self.moving().iter_mut().fold(false, |any, bone| bone.damper.tune() | any);
        self.is_factored &= !has_changed;
    }
}

#[inline(always)]
fn add_tension<D: Dimension>(bone: &mut Bone<D>, parent: &mut Bone<D>, substep: f64) {
    let pull = bone.impulse.length() * substep;
    bone.damper.add(pull, bone.levers[0]);
    parent.damper.add(pull, bone.levers[1]);
}
