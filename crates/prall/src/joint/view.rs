//! Reading a joint between steps.

use std::fmt;

use super::{Coordinates, JointId, JointKind, JointRecord, JointSettings, Joints};
use crate::body::{Bodies, BodyId};
use crate::math::{Dimension, Vector};

/// A joint as it is now. [`World::joint`](crate::World::joint) gives it.
#[derive(Clone, Copy)]
pub struct JointState<'a, D: Dimension> {
    pub(crate) record: &'a JointRecord<D>,
    pub(crate) bodies: &'a Bodies<D>,
    pub(crate) joints: &'a Joints<D>,
}

impl<D: Dimension> JointState<'_, D> {
    /// What the joint leaves free.
    pub fn kind(&self) -> JointKind {
        self.record.kind
    }

    /// The first body. For a gear, the one that its first joint moves.
    pub fn a(&self) -> BodyId {
        self.bodies.id(self.record.a)
    }

    /// The second body, or `None` for the world. For a gear, the one that its second joint moves.
    pub fn b(&self) -> Option<BodyId> {
        self.record.b.map(|index| self.bodies.id(index))
    }

    /// The two joints of a gear.
    pub fn geared(&self) -> Option<[JointId; 2]> {
        self.record.gear.map(|gear| gear.joints.map(|index| self.joints.id(index)))
    }

    /// Its limits, motor, spring and other numbers.
    pub fn settings(&self) -> JointSettings {
        self.record.settings
    }

    /// Whether it has broken. It then does nothing, but keeps its handle until it is removed.
    pub fn is_broken(&self) -> bool {
        self.record.is_broken
    }

    /// Where its anchors on `a` and on `b` are now. For a gear, those of its two joints.
    pub fn anchors(&self) -> [D::Vector; 2] {
        let anchor = |joint: &JointRecord<D>, side: usize| {
            joint.poses(self.bodies)[side].transform_point(joint.frames.anchors[side])
        };
        match self.record.gear {
            Some(gear) => gear.joints.map(|index| anchor(&self.joints[index], 0)),
            None => [0, 1].map(|side| anchor(self.record, side)),
        }
    }

    /// A hinge's angle, with whole turns; a slider's or wheel's travel; the distance between the anchors of a rod,
    /// rope or spring; the angle by which a ball joint's axis has swung; for a gear, the value of its first joint.
    pub fn value(&self) -> f64 {
        self.measured().value(self.bodies)
    }

    /// How fast the [value](Self::value) changes.
    pub fn speed(&self) -> f64 {
        let joint = self.measured();
        joint.rates(joint.value_coordinates(), self.bodies)[joint.value_row()]
    }

    /// The angle of `a` against `b` about the axis or axle, with whole turns: a wheel's turn, or a ball joint's twist.
    pub fn angle(&self) -> f64 {
        self.measured().rows(Coordinates::Turn, self.bodies).values[0]
    }

    /// How fast that [angle](Self::angle) changes.
    pub fn spin(&self) -> f64 {
        self.measured().rates(Coordinates::Turn, self.bodies)[0]
    }

    /// How far its anchors are from where the joint would have them. Zero for a spring or a gear.
    pub fn gap(&self) -> f64 {
        let mut values = self.record.rows(self.record.layout().0, self.bodies).values;
        let stretch = values[0] - self.record.settings.length;
        match self.kind() {
            JointKind::Spring | JointKind::Gear => return 0.0,
            JointKind::Rod => values[0] = stretch,
            JointKind::Rope => values[0] = stretch.max(0.0),
            JointKind::Slider | JointKind::Wheel => values[0] = 0.0,
            JointKind::Hinge | JointKind::Ball | JointKind::Weld => {}
        }
        values.length()
    }

    /// The force on `a`, as a mean over the last step in which it was awake. Impacts count in.
    pub fn force(&self) -> D::Vector {
        self.record.reaction.force
    }

    /// The torque on `a` about its anchor, likewise.
    pub fn torque(&self) -> D::Spin {
        self.record.reaction.torque
    }

    fn measured(&self) -> &JointRecord<D> {
        self.record.gear.map_or(self.record, |gear| &self.joints[gear.joints[0]])
    }
}

impl<D: Dimension> fmt::Debug for JointState<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JointState")
            .field("kind", &self.kind())
            .field("a", &self.a())
            .field("b", &self.b())
            .field("value", &self.value())
            .finish_non_exhaustive()
    }
}
