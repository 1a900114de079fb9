//! The components that say how an entity moves.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use prall::{BodyDefinition, BodyState, Combine, D2, D3, Lock, Motion, PartOptions, Preset, Shape};

use crate::space::{Space, spin_to_bevy, to_bevy, to_engine};

/// A 2D body.
pub type Body2 = Body<D2>;
/// A 3D body.
pub type Body3 = Body<D3>;

/// Makes one rigid body of the [`Collider`](crate::Collider)s on this entity and below it.
///
/// Each field has a method of the same name that sets it, and may be changed at any time.
/// [`prall::Body`] explains them at more length.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, type_path = false, where Body<D>: TypePath))]
#[require(Transform, Velocity<D>)]
#[non_exhaustive]
#[must_use]
pub struct Body<D: Space> {
    /// What moves the body.
    #[cfg_attr(feature = "reflect", reflect(remote = crate::reflect::RemoteMotion))]
    pub motion: Motion,
    /// The mass, in place of the density. Positive.
    pub mass: Option<f32>,
    /// Mass per volume, or per area in 2D. Positive, default 1.
    pub density: f32,
    /// In the body's frame, after its scale. Default: that of the colliders.
    pub centre_of_mass: Option<D::Vec>,
    /// About the centre of mass: a number in 2D, the moments about the body's axes in 3D. Default: that of the colliders.
    pub inertia: Option<D::Angular>,
    /// The share of the closing speed that an impact gives back. From 0, default 1. Of two, the smaller decides.
    pub restitution: f32,
    /// Another rule for combining two restitutions.
    #[cfg_attr(feature = "reflect", reflect(remote = crate::reflect::OptionalCombine))]
    pub combine: Option<Combine>,
    /// Coulomb's coefficient. From 0, default 0. Of two, the larger decides.
    pub friction: f32,
    /// Another rule for combining two frictions.
    #[cfg_attr(feature = "reflect", reflect(remote = crate::reflect::OptionalCombine))]
    pub friction_combine: Option<Combine>,
    /// The share of the slip that a rough impact reverses. From 0 to 1, default 0.
    pub tangential_restitution: f32,
    /// The velocity of a conveyor's surface, in the body's frame.
    pub surface_velocity: Option<D::Vec>,
    /// Against rolling in lasting contact. From 0, default 0.
    pub rolling_friction: f32,
    /// Against spin about a lasting contact's normal, in 3D. From 0, default 0.
    pub twist_friction: f32,
    /// Velocity decays as exp(-rate·t). From 0, default 0.
    pub damping: f32,
    /// Spin decays as exp(-rate·t). From 0, default 0.
    pub spin_damping: f32,
    /// A factor on the world's gravity. Default 1.
    pub gravity_scale: f32,
    /// Whether the body keeps its rotation whatever hits it. Default false.
    pub lock_rotation: bool,
    /// The axes of the world along which it does not move, and about which it does not turn. Default: none.
    #[cfg_attr(feature = "reflect", reflect(remote = crate::reflect::RemoteLock))]
    pub lock: Lock,
    /// The layers that the body is on, one bit each. Default: the lowest bit.
    pub layers: u64,
    /// The layers that the body hits. Default: all.
    pub hits: u64,
    /// Whether the body only reports what enters and leaves it. Default false.
    pub sensor: bool,
    /// The only side from which the body blocks, in its own frame.
    pub one_way: Option<D::Vec>,
    /// A body that this one never meets, such as a bullet's shooter.
    #[entities]
    pub ignores: Option<Entity>,
}

macro_rules! setters {
    ($($field:ident: $value:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        pub fn $field(self, $field: $value) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}

impl<D: Space> Body<D> {
    /// A perfectly elastic body without friction.
    pub fn new(motion: Motion) -> Self {
        Self { motion, ..Self::from_definition(&BodyDefinition::DEFAULT) }
    }

    /// Without the inertia, which may not be about the body's axes, and without the bodies that it ignores.
    pub(crate) fn from_definition(body: &BodyDefinition<D>) -> Self {
        let options = &body.options;
        Self {
            motion: body.motion,
            mass: body.mass.map(|mass| mass as f32),
            density: body.density as f32,
            centre_of_mass: options.centre_of_mass.map(to_bevy::<D>),
            inertia: None,
            restitution: body.restitution as f32,
            combine: options.combine,
            friction: body.friction as f32,
            friction_combine: options.friction_combine,
            tangential_restitution: options.tangential_restitution as f32,
            surface_velocity: options.surface_velocity.map(to_bevy::<D>),
            lock: options.lock,
            rolling_friction: options.rolling_friction as f32,
            twist_friction: options.twist_friction as f32,
            damping: options.damping as f32,
            spin_damping: options.spin_damping as f32,
            gravity_scale: options.gravity_scale as f32,
            lock_rotation: body.lock_rotation,
            layers: body.layers,
            hits: body.hits,
            sensor: body.sensor,
            one_way: options.one_way.map(to_bevy::<D>),
            ignores: None,
        }
    }

    /// A body that gravity, forces and collisions move. Its colliders must have a volume, or be watertight meshes.
    pub fn dynamic() -> Self {
        Self::new(Motion::Dynamic)
    }

    /// A body that stays where it is.
    pub fn fixed() -> Self {
        Self::new(Motion::Fixed)
    }

    /// A body that the game moves: by its `Transform`, its [`Velocity`] or [`Physics`](crate::Physics).
    pub fn kinematic() -> Self {
        Self::new(Motion::Kinematic)
    }

    /// Sets the density, restitution and friction of an everyday material. Later calls override single values.
    pub fn material(self, preset: Preset) -> Self {
        let mut body = BodyDefinition::<D>::DEFAULT;
        body.set_material(preset);
        Self {
            density: body.density as f32,
            restitution: body.restitution as f32,
            combine: body.options.combine,
            friction: body.friction as f32,
            friction_combine: body.options.friction_combine,
            rolling_friction: body.options.rolling_friction as f32,
            ..self
        }
    }

    setters!(centre_of_mass: D::Vec, inertia: D::Angular);
    setters!(friction_combine: Combine, tangential_restitution: f32, surface_velocity: D::Vec, lock: Lock);
    setters!(motion: Motion, mass: f32, density: f32, restitution: f32, combine: Combine);
    setters!(friction: f32, rolling_friction: f32, twist_friction: f32);
    setters!(damping: f32, spin_damping: f32, gravity_scale: f32, lock_rotation: bool);
    setters!(layers: u64, hits: u64, sensor: bool, one_way: D::Vec, ignores: Entity);

    /// All but `ignores`, whose entity may not have its body yet.
    pub(crate) fn describe(&self, shape: Shape<D>, parts: &[(u32, PartOptions<D>)]) -> prall::Body<D> {
        let mut body = BodyDefinition::DEFAULT;
        body.motion = self.motion;
        body.mass = self.mass.map(f64::from);
        body.density = self.density.into();
        body.restitution = self.restitution.into();
        body.friction = self.friction.into();
        body.lock_rotation = self.lock_rotation;
        body.layers = self.layers;
        body.hits = self.hits;
        body.sensor = self.sensor;
        body.options.combine = self.combine;
        body.options.rolling_friction = self.rolling_friction.into();
        body.options.twist_friction = self.twist_friction.into();
        body.options.damping = self.damping.into();
        body.options.spin_damping = self.spin_damping.into();
        body.options.gravity_scale = self.gravity_scale.into();
        body.options.one_way = self.one_way.map(to_engine::<D>);
        body.options.friction_combine = self.friction_combine;
        body.options.tangential_restitution = self.tangential_restitution.into();
        body.options.surface_velocity = self.surface_velocity.map(to_engine::<D>);
        body.options.lock = self.lock;
        body.options.parts = parts.to_vec();
        body.options.centre_of_mass = self.centre_of_mass.map(to_engine::<D>);
        body.options.inertia = self.inertia.map(D::inertia_from);
        prall::Body::from_definition(body, shape)
    }
}

/// The velocity of a 2D body.
pub type Velocity2 = Velocity<D2>;
/// The velocity of a 3D body.
pub type Velocity3 = Velocity<D3>;

/// How a [`Body`] moves, in world axes. The game may change it, and each step updates a dynamic body's.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, Default, type_path = false, where Self: TypePath))]
pub struct Velocity<D: Space> {
    /// Of the entity's origin, per second.
    pub linear: D::Vec,
    /// In radians per second.
    pub spin: D::Angular,
}

impl<D: Space> Velocity<D> {
    /// A velocity without spin.
    pub fn linear(linear: D::Vec) -> Self {
        Self { linear, ..Self::default() }
    }

    /// A spin on the spot.
    pub fn spin(spin: D::Angular) -> Self {
        Self { spin, ..Self::default() }
    }

    pub(crate) fn of(state: &BodyState<D>) -> Self {
        Self { linear: to_bevy::<D>(state.velocity()), spin: spin_to_bevy::<D>(state.spin()) }
    }
}

/// On a dynamic body that has come to rest, and costs the step nothing. The plugin adds and removes it. An impact, a
/// force or a change of the body wakes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Clone, Default, no_auto_register))]
#[component(storage = "SparseSet")]
pub struct Sleeping;
