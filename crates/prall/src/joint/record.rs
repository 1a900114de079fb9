//! The record of a joint in a world.
//!
//! Snapshots store these structs as they are, so no field may be renamed.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Coordinates, Frames, JointKind, JointSettings, Joints, Rows};
use crate::body::{Bodies, Flags};
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, Pose, Rotation, Twist, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct JointRecord<D: Dimension> {
    pub kind: JointKind,
    /// The bodies' indices. A gear has the freest body of each of its joints.
    pub a: u32,
    pub b: Option<u32>,
    /// The anchors count from the shapes' origins, or from the world's.
    pub frames: Frames<D>,
    pub settings: JointSettings,
    pub gear: Option<Gear>,
    pub is_broken: bool,
    /// The twist when it was last measured, with its whole turns.
    pub angle: f64,
    /// Where the world anchor is to be after the coming step.
    pub goal: Option<D::Vector>,
    /// The user has changed it since the last step, which may do work on its bodies.
    pub is_edited: bool,
    /// The last force along each row of its two sets of coordinates. The solver starts from them.
    pub row_forces: [D::Vector; 2],
    pub reaction: Reaction<D>,
    /// In a world that wraps, the whole periods from B to the image of it that A is joined to.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub laps: D::Vector,
}

fn is_zero<V: Vector>(vector: &V) -> bool {
    *vector == V::ZERO
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Gear {
    pub joints: [u32; 2],
    /// The second joint's value, less the ratio times the first's.
    pub offset: f64,
}

/// What a joint does to body A, as a mean over a step. The torque is about the anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Reaction<D: Dimension> {
    pub force: D::Vector,
    pub torque: D::Spin,
}

impl<D: Dimension> JointRecord<D> {
    pub(super) fn new(
        kind: JointKind,
        a: u32,
        b: Option<u32>,
        frames: Frames<D>,
        settings: JointSettings,
    ) -> Self {
        Self {
            kind,
            a,
            b,
            frames,
            settings,
            gear: None,
            is_broken: false,
            angle: 0.0,
            goal: None,
            is_edited: false,
            row_forces: [D::Vector::ZERO; 2],
            reaction: Reaction::default(),
            laps: D::Vector::ZERO,
        }
    }

    pub fn bodies(&self) -> impl Iterator<Item = u32> + use<D> {
        [Some(self.a), self.b].into_iter().flatten()
    }

    /// A dynamic one before a kinematic one, and that before a fixed one.
    pub fn freest_body(&self, bodies: &Bodies<D>) -> u32 {
        let rank = |&index: &u32| (!bodies[index].is_dynamic(), bodies[index].is_fixed());
        self.bodies().min_by_key(rank).unwrap_or(self.a)
    }

    /// The coordinates that hold the anchors, and whether the turn has rows too. A gear has those of its joints.
    pub fn layout(&self) -> (Coordinates, bool) {
        match self.kind {
            JointKind::Hinge => (Coordinates::Point, D::AXES == 3 || self.settings.acts_on_freedom()),
            JointKind::Ball => (Coordinates::Point, self.settings.acts_on_freedom()),
            JointKind::Weld => (Coordinates::Point, true),
            JointKind::Slider | JointKind::Wheel => (Coordinates::Rail, true),
            JointKind::Spring if self.settings.length == 0.0 => (Coordinates::Point, false),
            JointKind::Rod | JointKind::Rope | JointKind::Spring | JointKind::Gear => {
                (Coordinates::Distance, false)
            }
        }
    }

    /// The coordinates whose first row is the joint's value.
    pub fn value_coordinates(&self) -> Coordinates {
        match self.kind {
            JointKind::Slider | JointKind::Wheel => Coordinates::Rail,
            kind if kind.has_length() => Coordinates::Distance,
            _ => Coordinates::Turn,
        }
    }

    pub fn poses(&self, bodies: &Bodies<D>) -> [Pose<D>; 2] {
        let b = self.b.map_or(Pose::IDENTITY, |b| bodies[b].pose());
        [bodies[self.a].pose(), Pose { position: b.position + self.laps * bodies.period(), ..b }]
    }

    /// Between steps.
    pub fn rows(&self, coordinates: Coordinates, bodies: &Bodies<D>) -> Rows<D> {
        let [a, b] = self.poses(bodies);
        let across = if D::AXES == 3 { self.frames.swing([a.rotation, b.rotation]) } else { DVec3::ZERO };
        self.frames.rows(coordinates, [&a, &b], self.angle, across)
    }

    /// The rates of those rows.
    pub fn rates(&self, coordinates: Coordinates, bodies: &Bodies<D>) -> D::Vector {
        let motion = |index: u32| Twist { linear: bodies[index].velocity(), angular: bodies[index].spin() };
        self.rows(coordinates, bodies).jacobian.rates(motion(self.a), self.b.map(motion).unwrap_or_default())
    }

    /// The row of the value. A ball joint's is its swing.
    pub fn value_row(&self) -> usize {
        usize::from(self.kind == JointKind::Ball)
    }

    pub fn value(&self, bodies: &Bodies<D>) -> f64 {
        self.rows(self.value_coordinates(), bodies).values[self.value_row()]
    }

    /// What its spring holds.
    pub fn energy(&self, bodies: &Bodies<D>) -> f64 {
        let JointSettings { stiffness, rest, length, max_force, .. } = self.settings;
        if stiffness == 0.0 || self.is_broken {
            return 0.0;
        }
        let values = self.rows(self.value_coordinates(), bodies).values;
        let (along, swing) =
            (values[0] - rest - length, if self.kind == JointKind::Ball { values[1] } else { 0.0 });
        let stretch = (along * along + swing * swing).sqrt();
        let force = (stiffness * stretch).min(max_force.unwrap_or(f64::INFINITY));
        force * (stretch - 0.5 * force / stiffness)
    }

    /// Whether it fits the world. The record may come from a snapshot, so nothing is taken for granted.
    pub fn check(&self, bodies: &Bodies<D>, joints: &Joints<D>) -> Result<(), Error> {
        let is_present = |index: u32| {
            bodies.slots().get(index as usize).is_some_and(|body| body.flags.has(Flags::PRESENT))
        };
        if !self.bodies().all(is_present) {
            return Err(Error::StaleHandle);
        }
        if self.kind == JointKind::Ball && D::AXES == 2 {
            return Err(Error::invalid("type", "cannot be a ball joint in 2D; use a hinge"));
        }
        if self.kind == JointKind::Gear || self.gear.is_some() {
            self.check_gear(bodies, joints)?;
        } else if self.b == Some(self.a) {
            return Err(Error::invalid("b", "must be another body than `a`"));
        }
        self.settings.check(self.kind)?;
        self.check_numbers()
    }

    fn check_gear(&self, bodies: &Bodies<D>, joints: &Joints<D>) -> Result<(), Error> {
        let gear = self.gear.filter(|gear| self.kind == JointKind::Gear && gear.joints[0] != gear.joints[1]);
        let fits = |index: u32, body: Option<u32>| {
            joints.at(index).is_some_and(|joint| {
                matches!(joint.kind, JointKind::Hinge | JointKind::Slider)
                    && (self.is_broken || !joint.is_broken)
                    && Some(joint.freest_body(bodies)) == body
            })
        };
        match gear {
            Some(gear) if fits(gear.joints[0], Some(self.a)) && fits(gear.joints[1], self.b) => Ok(()),
            _ => Err(Error::invalid("joints", "must be two different hinges or sliders that are not broken")),
        }
    }

    fn check_numbers(&self) -> Result<(), Error> {
        let Frames { anchors, axis, axle, rest } = self.frames;
        anchors
            .into_iter()
            .chain(self.goal)
            .try_for_each(|point| error::finite_vector("anchor", point).map(drop))?;
        let squares = [
            axis.length_squared(),
            if D::AXES == 3 { axle.length_squared() } else { 1.0 },
            rest.components().iter().map(|component| component * component).sum(),
        ];
        let [first, second] = self.row_forces.map(Vector::length);
        let Reaction { force, torque } = self.reaction;
        let offset = self.gear.map_or(0.0, |gear| gear.offset);
        let amounts =
            [self.angle, self.laps.length(), offset, first, second, force.length(), torque.magnitude()];
        if squares.iter().all(|square| (square - 1.0).abs() < 1e-9)
            && amounts.iter().all(|amount| amount.is_finite())
            && (self.goal.is_none() || self.b.is_none())
        {
            Ok(())
        } else {
            Err(Error::invalid("joint", "has an axis, an angle or a force that is out of range"))
        }
    }
}
