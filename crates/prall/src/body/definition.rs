//! Everything about a body but its shape, as plain data: the properties, their defaults and their ranges.
//!
//! Snapshots store these structs as they are, so no field may be renamed and no default may change.

use serde::{Deserialize, Serialize};

use super::mass::Substance;
use super::parts::check_parts;
use super::{BodyId, BodyState, Combine, Lock, PartOptions};
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, Pose, Vector};
use crate::shape::Shape;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    /// Nothing.
    Fixed,
    /// The user. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Gravity, forces and collisions.
    Dynamic,
}

/// Everything about a body but its shape. The methods of [`Body`](crate::Body) set these fields, and give their
/// ranges and defaults.
///
/// ```
/// # use prall::{Body, Shape, World2};
/// let mut world = World2::new();
/// let first = world.add(Body::dynamic(Shape::ball(0.5)).friction(0.3).damping(0.1))?;
///
/// let mut definition = world[first].definition();
/// definition.pose.position.x += 2.0;
/// let second = world.add(Body::from_definition(definition, Shape::ball(0.5)))?;
/// assert_eq!(world[second].friction(), 0.3);
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BodyDefinition<D: Dimension> {
    /// What moves the body.
    pub motion: Motion,
    /// Of the shape's origin.
    pub pose: Pose<D>,
    /// Of the shape's origin.
    pub velocity: D::Vector,
    /// Radians per unit of time.
    pub spin: D::Spin,
    /// The mass. Without one, it follows from the density.
    pub mass: Option<f64>,
    /// Mass per volume, or per area in 2D.
    pub density: f64,
    /// The share of the closing speed that an impact gives back.
    pub restitution: f64,
    /// Coulomb's coefficient.
    pub friction: f64,
    /// The layers that the body is on, one bit each.
    pub layers: u64,
    /// The layers that the body hits.
    pub hits: u64,
    /// Whether the body keeps its rotation whatever hits it.
    pub lock_rotation: bool,
    /// Whether the body only reports what enters and leaves it.
    pub sensor: bool,
    /// The game's own number for this body.
    pub user_data: u64,
    /// The properties that most bodies leave alone.
    #[serde(skip_serializing_if = "BodyOptions::is_default")]
    pub options: BodyOptions<D>,
}

/// The part of a [`BodyDefinition`] that most bodies leave alone. It takes memory only in the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BodyOptions<D: Dimension> {
    /// How this body's restitution combines with another's.
    pub combine: Option<Combine>,
    /// How this body's friction combines with another's.
    pub friction_combine: Option<Combine>,
    /// The share of the slip that a rough impact reverses.
    pub tangential_restitution: f64,
    /// The velocity of a conveyor's surface, in the body's frame.
    pub surface_velocity: Option<D::Vector>,
    /// The torque against rolling, over normal force × radius.
    pub rolling_friction: f64,
    /// The torque against spin about a contact's normal, over normal force × radius.
    pub twist_friction: f64,
    /// The rate at which velocity decays.
    pub damping: f64,
    /// The rate at which spin decays.
    pub spin_damping: f64,
    /// A factor on the world's gravity.
    pub gravity_scale: f64,
    /// In the body's frame. Without one, it follows from the shape.
    pub centre_of_mass: Option<D::Vector>,
    /// About the centre of mass, in the body's axes. Without one, it follows from the shape and the mass.
    pub inertia: Option<D::Inertia>,
    /// The axes of the world along which the body does not move, and about which it does not turn.
    pub lock: Lock,
    /// What single parts have of their own, each with its number.
    pub parts: Vec<(u32, PartOptions<D>)>,
    /// The only side from which the body blocks, in its own frame.
    pub one_way: Option<D::Vector>,
    /// The bodies that this one never meets.
    pub ignores: Vec<BodyId>,
    /// The only moving body that this one meets.
    pub target: Option<BodyId>,
    /// The shooter of a hand-aimed projectile.
    pub aimed_by: Option<BodyId>,
    /// Whether no exclusion rule applies to this body's pairs.
    pub exempt: bool,
}

impl<D: Dimension> BodyDefinition<D> {
    /// A dynamic body at the origin and at rest, perfectly elastic and without friction.
    pub const DEFAULT: Self = Self {
        motion: Motion::Dynamic,
        pose: Pose::IDENTITY,
        velocity: D::Vector::ZERO,
        spin: D::Spin::NONE,
        mass: None,
        density: 1.0,
        restitution: 1.0,
        friction: 0.0,
        layers: 1,
        hits: u64::MAX,
        lock_rotation: false,
        sensor: false,
        user_data: 0,
        options: BodyOptions::DEFAULT,
    };

    /// Checks every value, and gives the mass with this shape.
    pub(super) fn checked(&self, shape: &Shape<D>) -> Result<Substance<D>, Error> {
        shape.validate()?;
        self.pose.checked()?;
        check_motion::<D>(self.motion, self.lock_rotation, self.velocity, self.spin)?;
        error::not_negative("restitution", self.restitution)?;
        error::not_negative("friction", self.friction)?;
        self.options.check()?;
        check_parts(&self.options.parts, shape)?;
        self.substance(shape)
    }
}

impl<D: Dimension> BodyOptions<D> {
    /// Those of a body that sets none.
    pub const DEFAULT: Self = Self {
        combine: None,
        friction_combine: None,
        tangential_restitution: 0.0,
        surface_velocity: None,
        rolling_friction: 0.0,
        twist_friction: 0.0,
        damping: 0.0,
        spin_damping: 0.0,
        gravity_scale: 1.0,
        centre_of_mass: None,
        inertia: None,
        lock: Lock::NONE,
        parts: Vec::new(),
        one_way: None,
        ignores: Vec::new(),
        target: None,
        aimed_by: None,
        exempt: false,
    };

    fn is_default(&self) -> bool {
        *self == Self::DEFAULT
    }

    fn check(&self) -> Result<(), Error> {
        error::not_negative("rolling_friction", self.rolling_friction)?;
        error::not_negative("twist_friction", self.twist_friction)?;
        check_tangential_restitution(self.tangential_restitution)?;
        self.surface_velocity
            .map(|velocity| error::finite_vector("surface_velocity", velocity))
            .transpose()?;
        self.lock.check::<D>()?;
        error::not_negative("damping", self.damping)?;
        error::not_negative("spin_damping", self.spin_damping)?;
        error::finite("gravity_scale", self.gravity_scale)?;
        self.one_way.map(|direction| error::direction("one_way", direction)).transpose()?;
        Ok(())
    }
}

impl<D: Dimension> Default for BodyDefinition<D> {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl<D: Dimension> Default for BodyOptions<D> {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl<D: Dimension> BodyState<D> {
    /// The definition of the body as it is now. That of a dynamic body states its mass, and not its density.
    pub fn definition(&self) -> BodyDefinition<D> {
        BodyDefinition {
            motion: self.motion(),
            pose: self.pose(),
            velocity: self.own_velocity(),
            spin: self.own_spin(),
            mass: if self.is_dynamic() { Some(self.mass()) } else { self.extras().mass },
            density: self.extras().density,
            restitution: self.restitution(),
            friction: self.friction(),
            layers: self.layers(),
            hits: self.hits(),
            lock_rotation: self.is_rotation_locked() && !self.options().lock.stops_all_spin::<D>(),
            sensor: self.is_sensor(),
            user_data: self.user_data(),
            options: self.options().clone(),
        }
    }
}

pub(super) fn check_tangential_restitution(share: f64) -> Result<(), Error> {
    if error::not_negative("tangential_restitution", share)? > 1.0 {
        return Err(Error::invalid(
            "tangential_restitution",
            format!("must be from 0 to 1, but is {share:?}"),
        ));
    }
    Ok(())
}

/// Whether a body of this kind may move like this.
#[inline]
pub(crate) fn check_motion<D: Dimension>(
    motion: Motion,
    locked: bool,
    velocity: D::Vector,
    spin: D::Spin,
) -> Result<(), Error> {
    let moves = error::finite_vector("velocity", velocity)? != D::Vector::ZERO;
    let spins = error::finite_vector("spin", spin.to_axis())? != Vector::ZERO;
    if motion == Motion::Fixed && (moves || spins) {
        let name = if moves { "velocity" } else { "spin" };
        return Err(Error::invalid(
            name,
            "must be zero for a fixed body; make the body kinematic to move it",
        ));
    }
    if locked && spins {
        return Err(Error::invalid("spin", "must be zero for a body with `lock_rotation`"));
    }
    Ok(())
}
