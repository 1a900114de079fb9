//! The component that joins two bodies.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use prall::{D2, D3, JointKind, JointSettings, Motor};

use crate::space::Space;

/// A joint in 2D.
pub type Joint2 = Joint<D2>;
/// A joint in 3D.
pub type Joint3 = Joint<D3>;

/// Joins the bodies of two entities, or with `None` for `b` one body and the world. Spawn it on an entity of its own.
/// [`prall::Joint`] explains the kinds and the settings.
///
/// Points and axes are in world coordinates, with the bodies where they are when the joint first finds them. A change
/// of `settings` takes effect in the next step, and one of `anchors[1]` in a joint to the world moves that end. Any
/// other change makes the joint anew.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, type_path = false, where Joint<D>: TypePath))]
#[non_exhaustive]
#[must_use]
pub struct Joint<D: Space> {
    /// What it leaves free.
    #[cfg_attr(feature = "reflect", reflect(remote = crate::reflect::RemoteJointKind))]
    pub kind: JointKind,
    /// The first body; for a gear, the first joint.
    #[entities]
    pub a: Entity,
    /// The second, or the world.
    #[entities]
    pub b: Option<Entity>,
    /// On `a` and on `b`. They differ only in a rod, rope or spring.
    pub anchors: [D::Vec; 2],
    /// The direction of travel, or in 3D what a hinge turns about or the middle of a cone.
    pub axis: Option<D::Vec>,
    /// In 3D, what a wheel turns about.
    pub axle: Option<D::Vec>,
    /// Its limits, motor, spring and other numbers. The `user_data` is the plugin's.
    #[cfg_attr(feature = "reflect", reflect(remote = crate::reflect::RemoteJointSettings))]
    pub settings: JointSettings,
}

impl<D: Space> Joint<D> {
    fn new(kind: JointKind, a: Entity, b: Option<Entity>, anchors: [D::Vec; 2]) -> Self {
        let mut settings = JointSettings::default();
        settings.collide = kind.has_length();
        settings.length = D::extend(anchors[0]).as_dvec3().distance(D::extend(anchors[1]).as_dvec3());
        Self { kind, a, b, anchors, axis: None, axle: None, settings }
    }

    /// Leaves the turn about `anchor` free.
    pub fn hinge(a: Entity, b: impl Into<Option<Entity>>, anchor: D::Vec) -> Self {
        Self::new(JointKind::Hinge, a, b.into(), [anchor; 2])
    }

    /// Leaves travel along `axis` free.
    pub fn slider(a: Entity, b: impl Into<Option<Entity>>, anchor: D::Vec, axis: D::Vec) -> Self {
        Self::new(JointKind::Slider, a, b.into(), [anchor; 2]).axis(axis)
    }

    /// Leaves every turn about `anchor` free. 3D only.
    pub fn ball(a: Entity, b: impl Into<Option<Entity>>, anchor: D::Vec) -> Self {
        Self::new(JointKind::Ball, a, b.into(), [anchor; 2])
    }

    /// Leaves nothing free.
    pub fn weld(a: Entity, b: impl Into<Option<Entity>>, anchor: D::Vec) -> Self {
        Self::new(JointKind::Weld, a, b.into(), [anchor; 2])
    }

    /// Lets the wheel `a` travel along `axis` on the spring, and turn by the motor.
    pub fn wheel(a: Entity, b: impl Into<Option<Entity>>, anchor: D::Vec, axis: D::Vec) -> Self {
        Self::new(JointKind::Wheel, a, b.into(), [anchor; 2]).axis(axis)
    }

    /// Keeps two points as far apart as they are.
    pub fn rod(a: Entity, b: impl Into<Option<Entity>>, anchor_a: D::Vec, anchor_b: D::Vec) -> Self {
        Self::new(JointKind::Rod, a, b.into(), [anchor_a, anchor_b])
    }

    /// Keeps two points at most as far apart as they are.
    pub fn rope(a: Entity, b: impl Into<Option<Entity>>, anchor_a: D::Vec, anchor_b: D::Vec) -> Self {
        Self::new(JointKind::Rope, a, b.into(), [anchor_a, anchor_b])
    }

    /// Pulls and pushes two points towards the distance that they have, by its [springiness](Self::sprung).
    pub fn spring(a: Entity, b: impl Into<Option<Entity>>, anchor_a: D::Vec, anchor_b: D::Vec) -> Self {
        Self::new(JointKind::Spring, a, b.into(), [anchor_a, anchor_b])
    }

    /// Ties the entities of two hinges or sliders together: `second` moves `ratio` times as far as `first`.
    pub fn gear(first: Entity, second: Entity, ratio: f32) -> Self {
        Self::new(JointKind::Gear, first, Some(second), Default::default()).with(|it| it.ratio = ratio.into())
    }

    /// Sets the axis.
    pub fn axis(self, axis: D::Vec) -> Self {
        Self { axis: Some(axis), ..self }
    }

    /// Sets a wheel's axle.
    pub fn axle(self, axle: D::Vec) -> Self {
        Self { axle: Some(axle), ..self }
    }

    /// Bounds the angle or the travel.
    pub fn limits(self, least: f32, greatest: f32) -> Self {
        self.with(|it| it.limits = Some([least.into(), greatest.into()]))
    }

    /// Drives it at `speed`, with at most this force or torque.
    pub fn motor(self, speed: f32, max_force: f32) -> Self {
        self.with(|it| it.motor = Some(Motor { speed: speed.into(), max_force: max_force.into() }))
    }

    /// Gives it a spring.
    pub fn sprung(self, stiffness: f32, damping: f32) -> Self {
        self.with(|it| (it.stiffness, it.damping) = (stiffness.into(), damping.into()))
    }

    /// Changes any of the settings.
    pub fn with(mut self, change: impl FnOnce(&mut JointSettings)) -> Self {
        change(&mut self.settings);
        self
    }
}
