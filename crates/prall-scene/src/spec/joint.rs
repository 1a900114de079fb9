//! Joints.

use prall::JointKind;

use crate::document::declare::*;

table! {
    /// A joint between two bodies, or between one and the world. Points and axes are in world coordinates, as the
    /// scene starts. Angles and travel are those of `a` against `b`, from 0 at the start.
    pub struct JointSpec as "joint" {
        /// Unique among the joints. Default: `joint_0`, `joint_1` and so on.
        name: Option<String> = None,
        /// What it leaves free.
        kind as "type": JointKind,
        /// The name of a body. Every type but a gear needs it.
        a: Option<String> = None,
        /// The name of another body. Default: the world.
        b: Option<String> = None,
        /// Hinge, ball, weld and wheel: the point that the two share. Slider: where its torque is measured; default: the position of `a`.
        anchor: Option<Vec<f64>> = None,
        /// Rod, rope and spring: the end on `a`.
        anchor_a: Option<Vec<f64>> = None,
        /// Rod, rope and spring: the end on `b`.
        anchor_b: Option<Vec<f64>> = None,
        /// Slider and wheel: the direction of travel. Hinge in 3D: what it turns about; default: +z. Ball: the middle of its cone; default: towards the centre of `a`.
        axis: Option<Vec<f64>> = None,
        /// Wheel in 3D: what it turns about. Default: +z.
        axle: Option<Vec<f64>> = None,
        /// Hinge, slider and wheel: the least and the greatest angle in radians, or travel. Default: none.
        limits: Option<[f64; 2]> = None,
        /// Hinge, slider and wheel. Default: none.
        motor: Option<MotorSpec> = None,
        /// Hinge, slider, ball and wheel. Default: none.
        spring: Option<JointSpringSpec> = None,
        /// Hinge, slider, ball and wheel: the greatest force or torque against the free motion. Default: 0.
        friction: f64 = 0.0,
        /// The share of its speed with which it rebounds from a limit, or a rope as it comes taut; 0 to 1. Default: 0.
        restitution: f64 = 0.0,
        /// Ball: the greatest angle by which its axis swings, in radians below π. Default: none.
        cone: Option<f64> = None,
        /// Ball: the least and the greatest angle about its axis, in radians. Default: none.
        twist: Option<[f64; 2]> = None,
        /// Rod, rope and spring. Default: the distance between the anchors.
        length: Option<f64> = None,
        /// Spring: force per length; not negative. Default: 0.
        stiffness: f64 = 0.0,
        /// Spring: force per speed; not negative. Default: 0.
        damping: f64 = 0.0,
        /// Spring: its greatest force; not negative. Default: none.
        max_force: Option<f64> = None,
        /// Gear: the names of two hinges or sliders.
        joints: Option<[String; 2]> = None,
        /// Gear: how far the second joint moves for each unit of the first; not zero. Default: 1.
        ratio: Option<f64> = None,
        /// Whether `a` and `b` meet each other. Default: true for a rod, rope or spring, and else false.
        collide: Option<bool> = None,
        /// It breaks after a step in which its mean force exceeds this. Default: never.
        break_force: Option<f64> = None,
        /// The same for its torque. Default: never.
        break_torque: Option<f64> = None,
    }
}

words!(JointKind {
    Hinge as "hinge",
    Slider as "slider",
    Ball as "ball",
    Weld as "weld",
    Wheel as "wheel",
    Rod as "rod",
    Rope as "rope",
    Spring as "spring",
    Gear as "gear",
});

table! {
    /// Drives a joint.
    pub struct MotorSpec as "motor" {
        /// The speed that it tries to keep, in radians or length per time. At 0 it is a brake.
        speed: f64,
        /// The greatest force that it uses, or on a turn the greatest torque; not negative.
        max_force: f64,
    }
}

table! {
    /// A spring on the motion that a joint leaves free.
    pub struct JointSpringSpec as "joint_spring" {
        /// Force per length, or torque per radian; not negative.
        stiffness: f64,
        /// Force per speed, or torque per spin; not negative. Default: 0.
        damping: f64 = 0.0,
        /// The angle or travel at which it is slack. Default: 0.
        rest: f64 = 0.0,
    }
}
