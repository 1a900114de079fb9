//! A body before it is added to a world, and the methods that fill in its definition.

use super::{BodyDefinition, BodyId, Combine, Motion, Preset};
use crate::math::{Dimension, IntoInertia, IntoRotation, IntoSpin, IntoVector};
use crate::shape::Shape;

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
    pub(crate) definition: BodyDefinition<D>,
    pub(crate) shape: Shape<D>,
}

impl<D: Dimension> Body<D> {
    /// A body at the origin and at rest, perfectly elastic and without friction.
    pub fn new(motion: Motion, shape: Shape<D>) -> Self {
        Self { definition: BodyDefinition { motion, ..BodyDefinition::DEFAULT }, shape }
    }

    /// A body with all its properties given at once.
    pub fn from_definition(definition: BodyDefinition<D>, shape: Shape<D>) -> Self {
        // This brings a quaternion to unit length.
        let rotation = definition.pose.rotation;
        Self { definition, shape }.rotated(rotation)
    }

    /// A body that gravity, forces and collisions move. Its shape must have a volume, or be a watertight mesh.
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
        self.definition.pose.position = position.into_vector();
        self
    }

    /// The rotation about the shape's origin.
    pub fn rotated(mut self, rotation: impl IntoRotation<D>) -> Self {
        self.definition.pose.rotation = rotation.into_rotation();
        self
    }

    /// The velocity of the shape's origin. Default zero.
    pub fn velocity(mut self, velocity: impl IntoVector<D>) -> Self {
        self.definition.velocity = velocity.into_vector();
        self
    }

    /// Radians per unit of time. Default zero. A dynamic body turns about its centre of mass, a kinematic
    /// one about its origin.
    pub fn spin(mut self, spin: impl IntoSpin<D>) -> Self {
        self.definition.spin = spin.into_spin();
        self
    }

    /// The mass, in place of a density. Positive.
    pub fn mass(mut self, mass: f64) -> Self {
        self.definition.mass = Some(mass);
        self
    }

    /// Mass per volume, or per area in 2D. Positive, default 1.
    pub fn density(mut self, density: f64) -> Self {
        (self.definition.mass, self.definition.density) = (None, density);
        self
    }

    /// The centre of mass of a dynamic body, in its own frame. Default: that of the shape.
    pub fn centre_of_mass(mut self, centre: impl IntoVector<D>) -> Self {
        self.definition.options.centre_of_mass = Some(centre.into_vector());
        self
    }

    /// The moment of inertia about the centre of mass, in the body's axes. Positive; in 3D no principal moment may
    /// exceed the sum of the other two. Default: that of the solid shape about its own centre.
    pub fn inertia(mut self, inertia: impl IntoInertia<D>) -> Self {
        self.definition.options.inertia = Some(inertia.into_inertia());
        self
    }

    /// The density, restitution and friction of an everyday material. Later calls override single values.
    pub fn material(mut self, preset: Preset) -> Self {
        self.definition.set_material(preset);
        self
    }

    /// The share of the closing speed that an impact gives back. From 0, default 1; more than 1 kicks.
    /// Of two surfaces the smaller decides, unless one states a [rule](Self::combine).
    pub fn restitution(mut self, restitution: f64) -> Self {
        self.definition.restitution = restitution;
        self
    }

    /// Coulomb's coefficient. From 0, default 0. Of two surfaces the larger decides.
    pub fn friction(mut self, friction: f64) -> Self {
        self.definition.friction = friction;
        self
    }

    /// How this body's restitution combines with another's.
    pub fn combine(mut self, rule: Combine) -> Self {
        self.definition.options.combine = Some(rule);
        self
    }

    /// The torque against rolling in lasting contact, over normal force × radius. From 0, default 0.
    pub fn rolling_friction(mut self, coefficient: f64) -> Self {
        self.definition.options.rolling_friction = coefficient;
        self
    }

    /// The torque against spin about a lasting contact's normal, over normal force × radius. From 0,
    /// default 0. No effect in 2D.
    pub fn twist_friction(mut self, coefficient: f64) -> Self {
        self.definition.options.twist_friction = coefficient;
        self
    }

    /// Velocity decays as exp(-rate·t). From 0, default 0.
    pub fn damping(mut self, rate: f64) -> Self {
        self.definition.options.damping = rate;
        self
    }

    /// Spin decays as exp(-rate·t). From 0, default 0.
    pub fn spin_damping(mut self, rate: f64) -> Self {
        self.definition.options.spin_damping = rate;
        self
    }

    /// A factor on the world's gravity. Any sign, default 1.
    pub fn gravity_scale(mut self, scale: f64) -> Self {
        self.definition.options.gravity_scale = scale;
        self
    }

    /// Whether the body keeps its rotation whatever hits it. Default false.
    pub fn lock_rotation(mut self, locked: bool) -> Self {
        self.definition.lock_rotation = locked;
        self
    }

    /// The layers that the body is on, one bit each. Default: the lowest bit.
    pub fn layers(mut self, layers: u64) -> Self {
        self.definition.layers = layers;
        self
    }

    /// The layers that the body hits. Default: all. Two bodies meet if each is on a layer that the other hits.
    pub fn hits(mut self, hits: u64) -> Self {
        self.definition.hits = hits;
        self
    }

    /// Whether the body only reports what enters and leaves it. Default false.
    pub fn sensor(mut self, sensor: bool) -> Self {
        self.definition.sensor = sensor;
        self
    }

    /// Blocks only bodies that arrive from the side that `direction` points to, wholly outside this one.
    /// The direction turns with the body.
    pub fn one_way(mut self, direction: impl IntoVector<D>) -> Self {
        self.definition.options.one_way = Some(direction.into_vector());
        self
    }

    /// A body that this one never meets, such as a bullet's shooter. Call it once for each.
    pub fn ignores(mut self, other: BodyId) -> Self {
        self.definition.options.ignores.push(other);
        self
    }

    /// The only moving body that this one meets, as for a homing missile. Fixed geometry stays solid.
    pub fn target(mut self, other: BodyId) -> Self {
        self.definition.options.target = Some(other);
        self
    }

    /// Marks a hand-aimed projectile. Of the moving bodies, it meets only those that its shooter can see.
    pub fn aimed_by(mut self, shooter: BodyId) -> Self {
        self.definition.options.aimed_by = Some(shooter);
        self
    }

    /// Whether no exclusion rule of the world applies to this body's pairs. Default false.
    pub fn exempt(mut self, exempt: bool) -> Self {
        self.definition.options.exempt = exempt;
        self
    }

    /// The game's own number for this body. Default 0.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.definition.user_data = user_data;
        self
    }
}
