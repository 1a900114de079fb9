//! A body before it is added to a world, and the methods that fill in its definition.

use super::{BodyDefinition, BodyId, Combine, Lock, Motion, PartOptions, Preset};
use crate::math::{Angular, Dimension, IntoInertia, IntoRotation, IntoSpin, IntoVector, Vector};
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

    /// Another shape, for [`World::edit`](crate::World::edit).
    pub fn shape(self, shape: Shape<D>) -> Self {
        Self { shape, ..self }
    }

    /// Another kind of motion. A body that becomes fixed stops.
    pub fn motion(mut self, motion: Motion) -> Self {
        self.definition.motion = motion;
        if motion == Motion::Fixed {
            (self.definition.velocity, self.definition.spin) = (D::Vector::ZERO, D::Spin::NONE);
        }
        self
    }

    /// All its properties but the shape, as plain data. Through it, an option can also be taken away again.
    pub fn definition_mut(&mut self) -> &mut BodyDefinition<D> {
        &mut self.definition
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

    /// Coulomb's coefficient. From 0, default 0. Of two surfaces the larger decides, unless one states a
    /// [rule](Self::friction_combine).
    pub fn friction(mut self, friction: f64) -> Self {
        self.definition.friction = friction;
        self
    }

    /// How this body's restitution combines with another's.
    pub fn combine(mut self, rule: Combine) -> Self {
        self.definition.options.combine = Some(rule);
        self
    }

    /// How this body's friction combines with another's. With [`Combine::Min`], ice is slippery for any crate.
    pub fn friction_combine(mut self, rule: Combine) -> Self {
        self.definition.options.friction_combine = Some(rule);
        self
    }

    /// The share of the slip that an impact reverses, as far as friction allows: 1 for a superball. From 0 to 1,
    /// default 0. Of two surfaces the larger decides.
    pub fn tangential_restitution(mut self, share: f64) -> Self {
        self.definition.options.tangential_restitution = share;
        self
    }

    /// Makes a conveyor: the part of this velocity that lies along the surface moves what touches it, through friction.
    /// It is in the body's frame. Default zero.
    pub fn surface_velocity(mut self, velocity: impl IntoVector<D>) -> Self {
        self.definition.options.surface_velocity =
            Some(velocity.into_vector()).filter(|&velocity| velocity != D::Vector::ZERO);
        self
    }

    /// Gives one child of a compound, or one segment or triangle, properties of its own. Parts are numbered as in hits.
    pub fn part(mut self, part: u32, options: PartOptions<D>) -> Self {
        let parts = &mut self.definition.options.parts;
        match parts.binary_search_by_key(&part, |(number, _)| *number) {
            Ok(place) => parts[place].1 = options,
            Err(place) => parts.insert(place, (part, options)),
        }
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

    /// The axes of the world along which a dynamic body's centre does not move, and about which it does not turn.
    /// Whatever velocity or spin it is given there is dropped. Default: none.
    pub fn lock(mut self, lock: Lock) -> Self {
        self.definition.options.lock = lock;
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
