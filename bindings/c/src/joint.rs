//! The definition of a joint.

use prall::{Joint, JointSettings, Motor, Vector};
use prall_common::dimension::Dim;
use prall_common::joint::{Ends, KINDS};

use crate::status::{Result, choice};
use crate::values::{PrallBodyId, PrallJointId, PrallVector};

/// What a joint leaves free. The function that makes each kind describes it.
pub type PrallJointKind = u32;
pub const PRALL_HINGE: PrallJointKind = 0;
pub const PRALL_SLIDER: PrallJointKind = 1;
pub const PRALL_BALL: PrallJointKind = 2;
pub const PRALL_WELD: PrallJointKind = 3;
pub const PRALL_WHEEL: PrallJointKind = 4;
pub const PRALL_ROD: PrallJointKind = 5;
pub const PRALL_ROPE: PrallJointKind = 6;
pub const PRALL_SPRING: PrallJointKind = 7;
pub const PRALL_GEAR: PrallJointKind = 8;

/// What can change in a joint at any time. Where no default is named, it is 0.
#[repr(C)]
pub struct PrallJointSettings {
    /// The least and the greatest angle or travel, if `has_limits`.
    pub limits: [f64; 2],
    /// The speed that the motor tries to keep, if `has_motor`.
    pub motor_speed: f64,
    /// The greatest force or torque that it uses for that.
    pub motor_max_force: f64,
    /// The spring's force per length, or torque per radian.
    pub stiffness: f64,
    /// The spring's force per speed, or torque per spin.
    pub damping: f64,
    /// The angle or travel at which the spring is slack.
    pub rest: f64,
    /// The greatest force or torque against the free motion.
    pub friction: f64,
    /// At a limit, and when a rope comes taut.
    pub restitution: f64,
    /// The greatest angle by which a ball joint's axis swings. Default: infinite.
    pub cone: f64,
    /// The least and the greatest angle by which a ball joint turns about its axis, if `has_twist`.
    pub twist: [f64; 2],
    /// Of a rod, rope or spring. Default: the distance between the anchors.
    pub length: f64,
    /// Of a spring joint. Default: infinite.
    pub max_force: f64,
    /// Of a gear.
    pub ratio: f64,
    /// Default: infinite.
    pub break_force: f64,
    /// Default: infinite.
    pub break_torque: f64,
    pub user_data: u64,
    pub has_limits: bool,
    pub has_motor: bool,
    pub has_twist: bool,
    /// Whether the two bodies meet. By default only those of a rod, rope or spring do.
    pub collide: bool,
}

/// A joint to be added between the bodies `a` and `b`. With the id 0 for `b`, it joins `a` to the world.
///
/// Points and axes are in world coordinates, with the bodies where they are when the joint is added. Angles and
/// travel are those of `a` against `b`, and 0 at that moment.
#[repr(C)]
pub struct PrallJoint {
    pub kind: PrallJointKind,
    /// Without one, a slider has its anchor at the position of `a`.
    pub has_anchor: bool,
    pub a: PrallBodyId,
    pub b: PrallBodyId,
    /// What a gear joins.
    pub geared: [PrallJointId; 2],
    /// For a rod, rope or spring, the end on `a`.
    pub anchor: PrallVector,
    pub anchor_b: PrallVector,
    /// Unless it is zero: what a 3D hinge turns about (default +z), or the middle of a ball joint's cone.
    pub axis: PrallVector,
    /// Unless it is zero: what a 3D wheel turns about (default +z).
    pub axle: PrallVector,
    pub settings: PrallJointSettings,
}

impl From<JointSettings> for PrallJointSettings {
    fn from(settings: JointSettings) -> Self {
        let bound = |bound: Option<f64>| bound.unwrap_or(f64::INFINITY);
        Self {
            limits: settings.limits.unwrap_or_default(),
            motor_speed: settings.motor.map_or(0.0, |motor| motor.speed),
            motor_max_force: settings.motor.map_or(0.0, |motor| motor.max_force),
            stiffness: settings.stiffness,
            damping: settings.damping,
            rest: settings.rest,
            friction: settings.friction,
            restitution: settings.restitution,
            cone: bound(settings.cone),
            twist: settings.twist.unwrap_or_default(),
            length: settings.length,
            max_force: bound(settings.max_force),
            ratio: settings.ratio,
            break_force: bound(settings.break_force),
            break_torque: bound(settings.break_torque),
            user_data: settings.user_data,
            has_limits: settings.limits.is_some(),
            has_motor: settings.motor.is_some(),
            has_twist: settings.twist.is_some(),
            collide: settings.collide,
        }
    }
}

impl PrallJointSettings {
    pub fn settings(&self) -> JointSettings {
        let bound = |bound: f64| (bound != f64::INFINITY).then_some(bound);
        let mut settings = JointSettings::default();
        (settings.limits, settings.twist) =
            (self.has_limits.then_some(self.limits), self.has_twist.then_some(self.twist));
        settings.motor =
            self.has_motor.then_some(Motor { speed: self.motor_speed, max_force: self.motor_max_force });
        (settings.stiffness, settings.damping, settings.rest) = (self.stiffness, self.damping, self.rest);
        (settings.friction, settings.restitution) = (self.friction, self.restitution);
        (settings.cone, settings.max_force) = (bound(self.cone), bound(self.max_force));
        (settings.break_force, settings.break_torque) = (bound(self.break_force), bound(self.break_torque));
        (settings.length, settings.ratio) = (self.length, self.ratio);
        (settings.collide, settings.user_data) = (self.collide, self.user_data);
        settings
    }
}

impl PrallJoint {
    fn new(kind: PrallJointKind, a: PrallBodyId, b: PrallBodyId, anchor: Option<PrallVector>) -> Self {
        let zero = PrallVector::default();
        Self {
            kind,
            has_anchor: anchor.is_some(),
            a,
            b,
            geared: Default::default(),
            anchor: anchor.unwrap_or(zero),
            anchor_b: zero,
            axis: zero,
            axle: zero,
            settings: JointSettings::default().into(),
        }
    }

    fn spanning(
        kind: PrallJointKind,
        a: PrallBodyId,
        b: PrallBodyId,
        from: PrallVector,
        to: PrallVector,
    ) -> Self {
        let mut joint = Self { anchor_b: to, ..Self::new(kind, a, b, Some(from)) };
        joint.settings.length =
            Vector::length(prall::glam::dvec3(from.x - to.x, from.y - to.y, from.z - to.z));
        joint.settings.collide = true;
        joint
    }

    pub fn joint<D: Dim>(&self) -> Result<Joint<D>> {
        let (a, b) = match self.kind {
            PRALL_GEAR => (self.geared[0].id().to_bits(), Some(self.geared[1].id().to_bits())),
            _ => (self.a.id().to_bits(), self.b.stated().map(prall::BodyId::to_bits)),
        };
        let ends = Ends::<D> {
            kind: choice("kind", self.kind, &KINDS)?,
            a,
            b,
            anchor: self.has_anchor.then(|| self.anchor.vector::<D>("anchor")).transpose()?,
            anchor_b: Some(self.anchor_b.vector::<D>("anchor_b")?),
            axis: self.axis.stated::<D>("axis")?,
            axle: self.axle.stated::<D>("axle")?,
        };
        Ok(ends.joint()?.settings(self.settings.settings()))
    }
}

/// Leaves the turn about `anchor` free.
#[unsafe(no_mangle)]
pub extern "C" fn prall_hinge_joint(a: PrallBodyId, b: PrallBodyId, anchor: PrallVector) -> PrallJoint {
    PrallJoint::new(PRALL_HINGE, a, b, Some(anchor))
}

/// Leaves travel along `axis` free.
#[unsafe(no_mangle)]
pub extern "C" fn prall_slider_joint(a: PrallBodyId, b: PrallBodyId, axis: PrallVector) -> PrallJoint {
    PrallJoint { axis, ..PrallJoint::new(PRALL_SLIDER, a, b, None) }
}

/// Leaves every turn about `anchor` free, within the cone and the twist. 3D only.
#[unsafe(no_mangle)]
pub extern "C" fn prall_ball_joint(a: PrallBodyId, b: PrallBodyId, anchor: PrallVector) -> PrallJoint {
    PrallJoint::new(PRALL_BALL, a, b, Some(anchor))
}

/// Leaves nothing free.
#[unsafe(no_mangle)]
pub extern "C" fn prall_weld_joint(a: PrallBodyId, b: PrallBodyId, anchor: PrallVector) -> PrallJoint {
    PrallJoint::new(PRALL_WELD, a, b, Some(anchor))
}

/// Lets the wheel `a` travel along `axis` on the spring, and turn by the motor.
#[unsafe(no_mangle)]
pub extern "C" fn prall_wheel_joint(
    a: PrallBodyId,
    b: PrallBodyId,
    anchor: PrallVector,
    axis: PrallVector,
) -> PrallJoint {
    PrallJoint { axis, ..PrallJoint::new(PRALL_WHEEL, a, b, Some(anchor)) }
}

/// Keeps two points exactly its length apart.
#[unsafe(no_mangle)]
pub extern "C" fn prall_rod_joint(
    a: PrallBodyId,
    b: PrallBodyId,
    anchor_a: PrallVector,
    anchor_b: PrallVector,
) -> PrallJoint {
    PrallJoint::spanning(PRALL_ROD, a, b, anchor_a, anchor_b)
}

/// Keeps two points at most its length apart.
#[unsafe(no_mangle)]
pub extern "C" fn prall_rope_joint(
    a: PrallBodyId,
    b: PrallBodyId,
    anchor_a: PrallVector,
    anchor_b: PrallVector,
) -> PrallJoint {
    PrallJoint::spanning(PRALL_ROPE, a, b, anchor_a, anchor_b)
}

/// Pulls and pushes two points towards its length.
#[unsafe(no_mangle)]
pub extern "C" fn prall_spring_joint(
    a: PrallBodyId,
    b: PrallBodyId,
    anchor_a: PrallVector,
    anchor_b: PrallVector,
) -> PrallJoint {
    PrallJoint::spanning(PRALL_SPRING, a, b, anchor_a, anchor_b)
}

/// Ties two hinges or sliders together: `second` moves `ratio` times as far as `first`.
#[unsafe(no_mangle)]
pub extern "C" fn prall_gear_joint(first: PrallJointId, second: PrallJointId, ratio: f64) -> PrallJoint {
    let none = PrallBodyId::default();
    let mut gear = PrallJoint { geared: [first, second], ..PrallJoint::new(PRALL_GEAR, none, none, None) };
    gear.settings.ratio = ratio;
    gear
}
