//! The description of a body, before it is added to a world.

use super::{BodyId, Combine};
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, IntoRotation, IntoSpin, IntoVector, Pose, Vector};
use crate::shape::Shape;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    /// Nothing.
    Fixed,
    /// The user. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Gravity, forces and collisions.
    Dynamic,
}

/// A body to be added to a [`World`](crate::World), which checks its values.
///
/// ```
/// # use prall::{Body, Shape, World3};
/// let ball = Body::dynamic(Shape::ball(0.5)).at([0.0, 2.0, 0.0]).restitution(0.8).friction(0.3);
/// World3::new().add(ball)?;
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a body does nothing until it is added to a world"]
pub struct Body<D: Dimension> {
    pub(crate) motion: Motion,
    pub(crate) shape: Shape<D>,
    pub(crate) pose: Pose<D>,
    pub(crate) velocity: D::Vector,
    pub(crate) spin: D::Spin,
    pub(crate) weight: Weight,
    pub(crate) restitution: f64,
    pub(crate) friction: f64,
    pub(crate) layers: u64,
    pub(crate) hits: u64,
    pub(crate) locked: bool,
    pub(crate) sensor: bool,
    pub(crate) user_data: u64,
    pub(crate) options: Options<D>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Weight {
    Mass(f64),
    Density(f64),
}

/// The settings that most bodies leave alone. Only the others store them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Options<D: Dimension> {
    pub combine: Option<Combine>,
    pub rolling_friction: f64,
    pub twist_friction: f64,
    pub damping: f64,
    pub spin_damping: f64,
    pub gravity_scale: f64,
    pub one_way: Option<D::Vector>,
    pub ignores: Option<BodyId>,
    pub target: Option<BodyId>,
    pub aimed_by: Option<BodyId>,
    pub exempt: bool,
}

impl<D: Dimension> Options<D> {
    pub const DEFAULT: Self = Self {
        combine: None,
        rolling_friction: 0.0,
        twist_friction: 0.0,
        damping: 0.0,
        spin_damping: 0.0,
        gravity_scale: 1.0,
        one_way: None,
        ignores: None,
        target: None,
        aimed_by: None,
        exempt: false,
    };
}

impl<D: Dimension> Body<D> {
    /// A body at the origin and at rest, perfectly elastic and without friction.
    pub fn new(motion: Motion, shape: Shape<D>) -> Self {
        Self {
            motion,
            shape,
            pose: Pose::IDENTITY,
            velocity: D::Vector::ZERO,
            spin: D::Spin::NONE,
            weight: Weight::Density(1.0),
            restitution: 1.0,
            friction: 0.0,
            layers: 1,
            hits: u64::MAX,
            locked: false,
            sensor: false,
            user_data: 0,
            options: Options::DEFAULT,
        }
    }

    /// A body that gravity, forces and collisions move. Its shape must have a volume.
    pub fn dynamic(shape: Shape<D>) -> Self {
        Self::new(Motion::Dynamic, shape)
    }

    /// A body that stays where it is.
    pub fn fixed(shape: Shape<D>) -> Self {
        Self::new(Motion::Fixed, shape)
    }

    /// A body that the user moves: a paddle, a flipper, a lift.
    pub fn kinematic(shape: Shape<D>) -> Self {
        Self::new(Motion::Kinematic, shape)
    }

    /// The position of the shape's origin.
    pub fn at(mut self, position: impl IntoVector<D>) -> Self {
        self.pose.position = position.into_vector();
        self
    }

    /// The rotation about the shape's origin.
    pub fn rotated(mut self, rotation: impl IntoRotation<D>) -> Self {
        self.pose.rotation = rotation.into_rotation();
        self
    }

    /// The velocity of the shape's origin. Default zero.
    pub fn velocity(self, velocity: impl IntoVector<D>) -> Self {
        Self { velocity: velocity.into_vector(), ..self }
    }

    /// Radians per unit of time. Default zero. A dynamic body turns about its centre of mass, a kinematic
    /// one about its origin.
    pub fn spin(self, spin: impl IntoSpin<D>) -> Self {
        Self { spin: spin.into_spin(), ..self }
    }

    /// The mass, in place of a density. Positive.
    pub fn mass(self, mass: f64) -> Self {
        Self { weight: Weight::Mass(mass), ..self }
    }

    /// Mass per volume, or per area in 2D. Positive, default 1.
    pub fn density(self, density: f64) -> Self {
        Self { weight: Weight::Density(density), ..self }
    }

    /// The share of the closing speed that an impact gives back. From 0, default 1; more than 1 kicks.
    /// Of two surfaces the smaller decides, unless one states a [rule](Self::combine).
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution, ..self }
    }

    /// Coulomb's coefficient. From 0, default 0. Of two surfaces the larger decides.
    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// How this body's restitution combines with another's.
    pub fn combine(mut self, rule: Combine) -> Self {
        self.options.combine = Some(rule);
        self
    }

    /// The torque against rolling in lasting contact, over normal force × radius. From 0, default 0.
    pub fn rolling_friction(mut self, coefficient: f64) -> Self {
        self.options.rolling_friction = coefficient;
        self
    }

    /// The torque against spin about a lasting contact's normal, over normal force × radius. From 0,
    /// default 0. No effect in 2D.
    pub fn twist_friction(mut self, coefficient: f64) -> Self {
        self.options.twist_friction = coefficient;
        self
    }

    /// Velocity decays as exp(-rate·t). From 0, default 0.
    pub fn damping(mut self, rate: f64) -> Self {
        self.options.damping = rate;
        self
    }

    /// Spin decays as exp(-rate·t). From 0, default 0.
    pub fn spin_damping(mut self, rate: f64) -> Self {
        self.options.spin_damping = rate;
        self
    }

    /// A factor on the world's gravity. Any sign, default 1.
    pub fn gravity_scale(mut self, scale: f64) -> Self {
        self.options.gravity_scale = scale;
        self
    }

    /// Whether the body keeps its rotation whatever hits it. Default false.
    pub fn lock_rotation(self, locked: bool) -> Self {
        Self { locked, ..self }
    }

    /// The layers that the body is on, one bit each. Default: the lowest bit.
    pub fn layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// The layers that the body hits. Default: all. Two bodies meet if each is on a layer that the other hits.
    pub fn hits(self, hits: u64) -> Self {
        Self { hits, ..self }
    }

    /// Whether the body only reports what enters and leaves it. Default false.
    pub fn sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// Blocks only bodies that arrive from the side that `direction` points to, wholly outside this one.
    /// The direction turns with the body.
    pub fn one_way(mut self, direction: impl IntoVector<D>) -> Self {
        self.options.one_way = Some(direction.into_vector());
        self
    }

    /// A body that this one never meets, such as a bullet's shooter.
    pub fn ignores(mut self, other: BodyId) -> Self {
        self.options.ignores = Some(other);
        self
    }

    /// The only moving body that this one meets, as for a homing missile. Fixed geometry stays solid.
    pub fn target(mut self, other: BodyId) -> Self {
        self.options.target = Some(other);
        self
    }

    /// Marks a hand-aimed projectile. Of the moving bodies, it meets only those that its shooter can see.
    pub fn aimed_by(mut self, shooter: BodyId) -> Self {
        self.options.aimed_by = Some(shooter);
        self
    }

    /// Whether no exclusion rule of the world applies to this body's pairs. Default false.
    pub fn exempt(mut self, exempt: bool) -> Self {
        self.options.exempt = exempt;
        self
    }

    /// The game's own number for this body. Default 0.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Checks every value, and gives the mass: infinite unless the body is dynamic.
    pub(crate) fn checked_mass(&self) -> Result<f64, Error> {
        self.shape.validate()?;
        self.pose.checked()?;
        check_motion::<D>(self.motion, self.locked, self.velocity, self.spin)?;
        let options = &self.options;
        for (name, value) in [
            ("restitution", self.restitution),
            ("friction", self.friction),
            ("rolling_friction", options.rolling_friction),
            ("twist_friction", options.twist_friction),
            ("damping", options.damping),
            ("spin_damping", options.spin_damping),
        ] {
            error::not_negative(name, value)?;
        }
        error::finite("gravity_scale", options.gravity_scale)?;
        options.one_way.map(|direction| error::direction("one_way", direction)).transpose()?;

        let mass = match self.weight {
            Weight::Mass(mass) => error::positive("mass", mass)?,
            Weight::Density(density) => error::positive("density", density)? * self.shape.volume(),
        };
        match self.motion {
            Motion::Dynamic if self.shape.is_solid() => error::positive("mass", mass),
            Motion::Dynamic => Err(Error::invalid(
                "shape",
                "has no volume, so it cannot be dynamic: use a hull, a polygon or a compound of solids, \
                 or make the body kinematic",
            )),
            _ => Ok(f64::INFINITY),
        }
    }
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
