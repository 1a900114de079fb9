//! How the user describes a joint.

use glam::DVec3;

use super::record::{Gear, JointRecord};
use super::{Frames, JointId, JointKind, JointSettings, Joints, Motor};
use crate::body::{Bodies, BodyId};
use crate::error::{self, Error};
use crate::math::{Dimension, IntoVector, Pose, Rotation, Vector, laps_in};

/// A joint to [add](crate::World::add_joint), between the body `a` and the body `b`. With `None` for `b`, it joins
/// `a` to the world.
///
/// Points and axes are in world coordinates, with the bodies where they are when the joint is added. Angles and
/// travel are those of `a` against `b`, and 0 at that moment.
///
/// ```
/// use prall::{Body, Joint, Shape, World2};
///
/// let mut world = World2::new();
/// let door = world.add(Body::dynamic(Shape::cuboid([0.5, 0.02])).at([0.5, 0.0]))?;
/// let hinge = world.add_joint(Joint::hinge(door, None, [0.0, 0.0]).limits(0.0, 1.6).motor(2.0, 10.0))?;
///
/// for _ in 0..60 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world.joint(hinge)?.value() - 1.6).abs() < 1e-6);
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "a joint acts only once it is added to a world"]
pub struct Joint<D: Dimension> {
    kind: JointKind,
    ends: Ends,
    /// On `a` and on `b`.
    anchors: Option<[D::Vector; 2]>,
    axis: Option<D::Vector>,
    axle: Option<D::Vector>,
    settings: JointSettings,
    /// Otherwise it is the distance between the anchors, which depends on whether the world wraps.
    has_own_length: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ends {
    Bodies(BodyId, Option<BodyId>),
    Joints([JointId; 2]),
}

impl<D: Dimension> Joint<D> {
    fn new(kind: JointKind, ends: Ends) -> Self {
        let settings = JointSettings { collide: kind.has_length(), ..JointSettings::default() };
        Self { kind, ends, has_own_length: false, anchors: None, axis: None, axle: None, settings }
    }

    /// Leaves the turn about `anchor` free. It counts counter-clockwise, in 3D about the [axis](Self::axis).
    pub fn hinge(a: BodyId, b: impl Into<Option<BodyId>>, anchor: impl IntoVector<D>) -> Self {
        Self::new(JointKind::Hinge, Ends::Bodies(a, b.into())).anchor(anchor)
    }

    /// Leaves travel along `axis` free. The axis turns with `b`.
    pub fn slider(a: BodyId, b: impl Into<Option<BodyId>>, axis: impl IntoVector<D>) -> Self {
        Self::new(JointKind::Slider, Ends::Bodies(a, b.into())).axis(axis)
    }

    /// Leaves every turn about `anchor` free, within its [cone](Self::cone) and [twist](Self::twist). 3D only.
    pub fn ball(a: BodyId, b: impl Into<Option<BodyId>>, anchor: impl IntoVector<D>) -> Self {
        Self::new(JointKind::Ball, Ends::Bodies(a, b.into())).anchor(anchor)
    }

    /// Leaves nothing free. Its torque is measured about `anchor`.
    pub fn weld(a: BodyId, b: impl Into<Option<BodyId>>, anchor: impl IntoVector<D>) -> Self {
        Self::new(JointKind::Weld, Ends::Bodies(a, b.into())).anchor(anchor)
    }

    /// Lets the wheel `a` travel along `axis`, on the spring and within the limits, and turn about `anchor`, in 3D
    /// about the [axle](Self::axle). The motor and the friction act on the turn.
    pub fn wheel(
        a: BodyId,
        b: impl Into<Option<BodyId>>,
        anchor: impl IntoVector<D>,
        axis: impl IntoVector<D>,
    ) -> Self {
        Self::new(JointKind::Wheel, Ends::Bodies(a, b.into())).anchor(anchor).axis(axis)
    }

    /// Keeps a point of `a` and a point of `b` exactly its [length](Self::length) apart.
    pub fn rod(
        a: BodyId,
        b: impl Into<Option<BodyId>>,
        anchor_a: impl IntoVector<D>,
        anchor_b: impl IntoVector<D>,
    ) -> Self {
        let anchors = [anchor_a.into_vector(), anchor_b.into_vector()];
        Self { anchors: Some(anchors), ..Self::new(JointKind::Rod, Ends::Bodies(a, b.into())) }
    }

    /// Keeps the two points at most its [length](Self::length) apart.
    pub fn rope(
        a: BodyId,
        b: impl Into<Option<BodyId>>,
        anchor_a: impl IntoVector<D>,
        anchor_b: impl IntoVector<D>,
    ) -> Self {
        Self { kind: JointKind::Rope, ..Self::rod(a, b, anchor_a, anchor_b) }
    }

    /// Pulls and pushes the two points towards its [length](Self::length), by its [stiffness](Self::stiffness) and
    /// [damping](Self::damping). At length 0 it damps in every direction, so with a world anchor that the game
    /// [moves](crate::World::move_anchor) it drags a body.
    pub fn spring(
        a: BodyId,
        b: impl Into<Option<BodyId>>,
        anchor_a: impl IntoVector<D>,
        anchor_b: impl IntoVector<D>,
    ) -> Self {
        Self { kind: JointKind::Spring, ..Self::rod(a, b, anchor_a, anchor_b) }
    }

    /// Ties two hinges or sliders together: `second` moves `ratio` times as far as `first`. Two meshing wheels have
    /// a negative ratio. The gear goes when either joint does.
    pub fn gear(first: JointId, second: JointId, ratio: f64) -> Self {
        let mut gear = Self::new(JointKind::Gear, Ends::Joints([first, second]));
        gear.settings.ratio = ratio;
        gear
    }

    /// The point that a slider's torque is measured about. Default: the position of `a`.
    pub fn anchor(mut self, anchor: impl IntoVector<D>) -> Self {
        self.anchors = Some([anchor.into_vector(); 2]);
        self
    }

    /// In 3D, what a hinge turns about (default +z), or the middle of a ball joint's cone (default: towards the
    /// centre of `a`). Any length but zero.
    pub fn axis(mut self, axis: impl IntoVector<D>) -> Self {
        self.axis = Some(axis.into_vector());
        self
    }

    /// In 3D, what a wheel turns about. Any length but zero. Default +z.
    pub fn axle(mut self, axle: impl IntoVector<D>) -> Self {
        self.axle = Some(axle.into_vector());
        self
    }

    /// Of a rod or rope, positive; of a spring, at least 0. Default: the distance between the anchors.
    pub fn length(mut self, length: f64) -> Self {
        (self.settings.length, self.has_own_length) = (length, true);
        self
    }

    /// Bounds a hinge's angle in radians, which may span several turns, or a slider's or wheel's travel.
    pub fn limits(mut self, least: f64, greatest: f64) -> Self {
        self.settings.limits = Some([least, greatest]);
        self
    }

    /// Drives a hinge, slider or wheel at `speed`, with at most `max_force`. On a turn, the force is a torque.
    pub fn motor(mut self, speed: f64, max_force: f64) -> Self {
        self.settings.motor = Some(Motor { speed, max_force });
        self
    }

    /// The spring's force per length, or torque per radian. At least 0. Default 0.
    pub fn stiffness(mut self, stiffness: f64) -> Self {
        self.settings.stiffness = stiffness;
        self
    }

    /// The spring's force per speed, or torque per spin. At least 0. Default 0.
    pub fn damping(mut self, damping: f64) -> Self {
        self.settings.damping = damping;
        self
    }

    /// The angle or travel at which the spring is slack; for a ball joint, the twist. Default 0.
    pub fn rest(mut self, rest: f64) -> Self {
        self.settings.rest = rest;
        self
    }

    /// The greatest force or torque against the free motion. At least 0. Default 0.
    pub fn friction(mut self, friction: f64) -> Self {
        self.settings.friction = friction;
        self
    }

    /// The share of its speed with which the joint rebounds from a limit, or a rope as it comes taut. From 0 to 1.
    /// Default 0.
    pub fn restitution(mut self, restitution: f64) -> Self {
        self.settings.restitution = restitution;
        self
    }

    /// The greatest angle by which a ball joint's axis swings, in radians from 0 to below π.
    pub fn cone(mut self, half_angle: f64) -> Self {
        self.settings.cone = Some(half_angle);
        self
    }

    /// Bounds the angle by which a ball joint turns about its axis, in radians.
    pub fn twist(mut self, least: f64, greatest: f64) -> Self {
        self.settings.twist = Some([least, greatest]);
        self
    }

    /// The greatest force of a spring joint. At least 0. Default: no bound.
    pub fn max_force(mut self, max_force: f64) -> Self {
        self.settings.max_force = Some(max_force);
        self
    }

    /// Whether the two bodies meet each other. Default true for a rod, rope or spring, and false for the others.
    pub fn collide(mut self, collide: bool) -> Self {
        self.settings.collide = collide;
        self
    }

    /// The joint breaks after a step in which its mean force exceeds this. At least 0. Default: never.
    pub fn break_force(mut self, force: f64) -> Self {
        self.settings.break_force = Some(force);
        self
    }

    /// The same for its torque.
    pub fn break_torque(mut self, torque: f64) -> Self {
        self.settings.break_torque = Some(torque);
        self
    }

    /// Replaces all that the methods from [`length`](Self::length) on have set.
    pub fn settings(mut self, settings: JointSettings) -> Self {
        (self.settings, self.has_own_length) = (settings, true);
        self
    }

    /// The game's own number for this joint. Default 0.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.settings.user_data = user_data;
        self
    }
}

impl<D: Dimension> Joint<D> {
    /// Checks the joint, and fixes its anchors and axes in its bodies.
    pub(crate) fn into_record(self, bodies: &Bodies<D>, joints: &Joints<D>) -> Result<JointRecord<D>, Error> {
        self.check_keys()?;
        let record = match self.ends {
            Ends::Bodies(a, b) => {
                self.between(bodies.find(a)?, b.map(|b| bodies.find(b)).transpose()?, bodies)?
            }
            Ends::Joints([first, second]) => {
                self.gearing([joints.find(first)?, joints.find(second)?], bodies, joints)
            }
        };
        record.check(bodies, joints)?;
        Ok(record)
    }

    fn check_keys(&self) -> Result<(), Error> {
        use JointKind::{Ball, Hinge, Slider, Wheel};
        for (name, is_given) in
            [("axis", self.axis.is_some() && self.kind == Hinge), ("axle", self.axle.is_some())]
        {
            if is_given && D::AXES == 2 {
                return Err(Error::invalid(name, format!("does not apply to a {} in 2D", self.kind)));
            }
        }
        self.kind.allow("axis", self.axis.is_some(), &[Hinge, Slider, Ball, Wheel])?;
        self.kind.allow("axle", self.axle.is_some(), &[Wheel])
    }

    fn between(mut self, a: u32, b: Option<u32>, bodies: &Bodies<D>) -> Result<JointRecord<D>, Error> {
        let poses = [bodies[a].pose(), b.map_or(Pose::IDENTITY, |b| bodies[b].pose())];
        let anchors = self.anchors.unwrap_or([poses[0].position; 2]);
        let names = if self.kind.has_length() { ["anchor_a", "anchor_b"] } else { ["anchor"; 2] };
        for (name, anchor) in names.into_iter().zip(anchors) {
            error::finite_vector(name, anchor)?;
        }
        if self.kind.has_length() && !self.has_own_length {
            self.settings.length = bodies.offset(anchors[1], anchors[0]).length();
        }
        // Each anchor is the image nearest to its body, and the joint goes the shortest way from one to the other.
        let pivots = [Some(a), b]
            .map(|body| body.filter(|&body| !bodies[body].is_fixed()).map(|body| bodies[body].centre()));
        let anchors = [0, 1]
            .map(|side| pivots[side].map_or(anchors[side], |pivot| bodies.beside(anchors[side], pivot)));
        let laps = laps_in(anchors[0] - anchors[1], bodies.period());
        let axis = self.axis.map(|axis| error::direction("axis", axis)).transpose()?;
        let axle = match self.kind {
            JointKind::Hinge => axis,
            JointKind::Ball => axis.or_else(|| (bodies[a].centre() - anchors[0]).try_normalize()),
            _ => self.axle.map(|axle| error::direction("axle", axle)).transpose()?,
        };
        let in_b = |direction| poses[1].rotation.unrotate(direction);
        let frames = Frames {
            anchors: [0, 1].map(|side| poses[side].inverse_transform_point(anchors[side])),
            axis: in_b(axis.unwrap_or(D::Vector::unit(0))),
            axle: in_b(axle.unwrap_or(D::Vector::from_3d(DVec3::Z))),
            rest: poses[0].rotation.inverse().after(poses[1].rotation),
        };
        Ok(JointRecord { laps, ..JointRecord::new(self.kind, a, b, frames, self.settings) })
    }

    fn gearing(self, geared: [u32; 2], bodies: &Bodies<D>, joints: &Joints<D>) -> JointRecord<D> {
        let [first, second] = geared.map(|index| &joints[index]);
        let offset = second.value(bodies) - self.settings.ratio * first.value(bodies);
        let [a, b] = [first, second].map(|joint| joint.freest_body(bodies));
        let mut record = JointRecord::new(self.kind, a, Some(b), first.frames, self.settings);
        record.gear = Some(Gear { joints: geared, offset });
        record
    }
}
