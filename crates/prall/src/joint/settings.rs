//! The numbers of a joint that a game may change at any time, with their defaults and ranges.
//!
//! Snapshots store these types as they are, so nothing may be renamed and no default may change.

use std::f64::consts::PI;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{self, Error};

/// What a joint leaves free. The constructors of [`Joint`](crate::Joint) describe each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the constructors of the same names have the text")]
pub enum JointKind {
    #[default]
    Hinge,
    Slider,
    Ball,
    Weld,
    Wheel,
    Rod,
    Rope,
    Spring,
    Gear,
}

impl JointKind {
    /// As in a scene file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hinge => "hinge",
            Self::Slider => "slider",
            Self::Ball => "ball",
            Self::Weld => "weld",
            Self::Wheel => "wheel",
            Self::Rod => "rod",
            Self::Rope => "rope",
            Self::Spring => "spring",
            Self::Gear => "gear",
        }
    }

    /// Whether it spans the distance between two anchors: a rod, rope or spring.
    pub fn has_length(self) -> bool {
        matches!(self, Self::Rod | Self::Rope | Self::Spring)
    }

    /// Refuses the key `name` if it `is_given` to a joint of another kind than these.
    pub(super) fn allow(self, name: &'static str, is_given: bool, kinds: &[Self]) -> Result<(), Error> {
        if is_given && !kinds.contains(&self) {
            return Err(Error::invalid(name, format!("does not apply to a {self} joint")));
        }
        Ok(())
    }
}

impl fmt::Display for JointKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Drives a hinge, slider or wheel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Motor {
    /// The speed that it tries to keep: radians or length per unit of time. At 0 it is a brake.
    pub speed: f64,
    /// The greatest force that it uses for that, or on a turn the greatest torque. At least 0.
    pub max_force: f64,
}

/// The adjustable part of a joint. The methods of [`Joint`](crate::Joint) set these fields, and give their ranges
/// and defaults. [`World::set_joint_settings`](crate::World::set_joint_settings) changes them later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct JointSettings {
    /// The least and the greatest angle or travel.
    pub limits: Option<[f64; 2]>,
    /// The motor.
    pub motor: Option<Motor>,
    /// The spring's force per length, or torque per radian.
    pub stiffness: f64,
    /// The spring's force per speed, or torque per spin.
    pub damping: f64,
    /// The angle or travel at which the spring is slack.
    pub rest: f64,
    /// The greatest force or torque against the free motion.
    pub friction: f64,
    /// The share of its speed with which the joint rebounds from a limit.
    pub restitution: f64,
    /// The greatest angle by which a ball joint's axis swings.
    pub cone: Option<f64>,
    /// The least and the greatest angle by which a ball joint turns about its axis.
    pub twist: Option<[f64; 2]>,
    /// Of a rod, rope or spring.
    pub length: f64,
    /// The greatest force of a spring joint.
    pub max_force: Option<f64>,
    /// How far a gear's second joint moves for each unit of its first.
    pub ratio: f64,
    /// Whether the two bodies meet each other.
    pub collide: bool,
    /// The force that breaks the joint.
    pub break_force: Option<f64>,
    /// The torque that breaks the joint.
    pub break_torque: Option<f64>,
    /// The game's own number for this joint.
    pub user_data: u64,
}

impl JointSettings {
    pub(crate) fn check(&self, kind: JointKind) -> Result<(), Error> {
        self.check_keys(kind)?;
        for (name, range) in [("limits", self.limits), ("twist", self.twist)] {
            if let Some([least, greatest]) = range
                && error::finite(name, least)? > error::finite(name, greatest)?
            {
                let reason = format!("must have the lesser first, but are [{least:?}, {greatest:?}]");
                return Err(Error::invalid(name, reason));
            }
        }
        let motor = self.motor.unwrap_or(Motor { speed: 0.0, max_force: 0.0 });
        for (name, value) in [("speed", motor.speed), ("rest", self.rest), ("ratio", self.ratio)] {
            error::finite(name, value)?;
        }
        let amounts = [
            ("max_force", Some(motor.max_force)),
            ("max_force", self.max_force),
            ("stiffness", Some(self.stiffness)),
            ("damping", Some(self.damping)),
            ("friction", Some(self.friction)),
            ("restitution", Some(self.restitution)),
            ("cone", self.cone),
            ("length", Some(self.length)),
            ("break_force", self.break_force),
            ("break_torque", self.break_torque),
        ];
        for (name, value) in amounts {
            error::not_negative(name, value.unwrap_or(0.0))?;
        }
        if matches!(kind, JointKind::Rod | JointKind::Rope) {
            error::positive("length", self.length)?;
        }
        match (self.restitution, self.cone) {
            (value, _) if value > 1.0 => {
                Err(Error::invalid("restitution", format!("must be at most 1, but is {value:?}")))
            }
            (_, Some(value)) if value >= PI => {
                Err(Error::invalid("cone", format!("must be less than π radians, but is {value:?}")))
            }
            _ if kind == JointKind::Gear && self.ratio == 0.0 => {
                Err(Error::invalid("ratio", "must not be zero"))
            }
            _ => Ok(()),
        }
    }

    fn check_keys(&self, kind: JointKind) -> Result<(), Error> {
        use JointKind::{Ball, Gear, Hinge, Rod, Rope, Slider, Spring, Wheel};
        let sprung = [Hinge, Slider, Wheel, Ball, Spring];
        kind.allow("limits", self.limits.is_some(), &[Hinge, Slider, Wheel])?;
        kind.allow("motor", self.motor.is_some(), &[Hinge, Slider, Wheel])?;
        kind.allow("stiffness", self.stiffness != 0.0, &sprung)?;
        kind.allow("damping", self.damping != 0.0, &sprung)?;
        kind.allow("rest", self.rest != 0.0, &[Hinge, Slider, Wheel, Ball])?;
        kind.allow("friction", self.friction != 0.0, &[Hinge, Slider, Wheel, Ball])?;
        kind.allow("restitution", self.restitution != 0.0, &[Hinge, Slider, Wheel, Ball, Rope])?;
        kind.allow("cone", self.cone.is_some(), &[Ball])?;
        kind.allow("twist", self.twist.is_some(), &[Ball])?;
        kind.allow("length", self.length != 0.0, &[Rod, Rope, Spring])?;
        kind.allow("max_force", self.max_force.is_some(), &[Spring])?;
        kind.allow("ratio", self.ratio != 0.0, &[Gear])
    }

    /// Whether a force depends on a ball joint's or a hinge's angle.
    pub(crate) fn minds_angle(&self) -> bool {
        self.limits.is_some() || self.cone.is_some() || self.twist.is_some() || self.stiffness > 0.0
    }

    /// Whether anything acts on the motion that the joint leaves free.
    pub(crate) fn acts_on_freedom(&self) -> bool {
        self.minds_angle() || self.motor.is_some() || self.damping > 0.0 || self.friction > 0.0
    }
}
