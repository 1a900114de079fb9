//! What lets Bevy's inspectors and scene files see the components.
//!
//! The engine does not depend on Bevy, so its types are mirrored here as remote ones. Enums that may grow
//! cannot be mirrored variant by variant, and are opaque.

use bevy_app::App;
use bevy_reflect::prelude::*;
use bevy_reflect::reflect_remote;
use prall::{Combine, D2, D3, JointKind, JointSettings, Lock, Motion, Motor, PartOptions, World};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::space::Space;
use crate::{Body, Collider, Joint, Sleeping, Velocity};

/// Gives each generic component the name of its alias, since the dimensions have no `TypePath`.
macro_rules! name_and_register {
    ($($(#[$condition:meta])? $type:ty as $name:literal,)*) => {
        $($(#[$condition])? impl TypePath for $type {
            fn type_path() -> &'static str {
                concat!("bevy_prall::", $name)
            }

            fn short_type_path() -> &'static str {
                $name
            }

            fn type_ident() -> Option<&'static str> {
                Some($name)
            }

            fn crate_name() -> Option<&'static str> {
                Some("bevy_prall")
            }

            fn module_path() -> Option<&'static str> {
                Some("bevy_prall")
            }
        })*

        pub(crate) fn register(app: &mut App) {
            $($(#[$condition])? app.register_type::<$type>();)*
            app.register_type::<Sleeping>();
            #[cfg(feature = "level")]
            app.register_type::<crate::LevelMarker>();
        }
    };
}

name_and_register! {
    Body<D2> as "Body2",
    Body<D3> as "Body3",
    Velocity<D2> as "Velocity2",
    Velocity<D3> as "Velocity3",
    Collider<D2> as "Collider2",
    Collider<D3> as "Collider3",
    Joint<D2> as "Joint2",
    Joint<D3> as "Joint3",
    #[cfg(feature = "mesh")] crate::MeshCollider<D2> as "MeshCollider2",
    #[cfg(feature = "mesh")] crate::MeshCollider<D3> as "MeshCollider3",
}

#[reflect_remote(Motion)]
#[reflect(no_auto_register)]
pub enum RemoteMotion {
    Fixed,
    Kinematic,
    Dynamic,
}

#[reflect_remote(Combine)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(opaque, no_auto_register, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemoteCombine;

#[reflect_remote(Option<Combine>)]
#[reflect(no_auto_register)]
pub enum OptionalCombine {
    None,
    Some(#[reflect(remote = RemoteCombine)] Combine),
}

#[reflect_remote(Lock)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(opaque, no_auto_register, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemoteLock;

#[reflect_remote(JointKind)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(opaque, no_auto_register, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemoteJointKind;

#[reflect_remote(Motor)]
#[reflect(no_auto_register)]
pub struct RemoteMotor {
    pub speed: f64,
    pub max_force: f64,
}

#[reflect_remote(Option<Motor>)]
#[reflect(no_auto_register)]
pub enum OptionalMotor {
    None,
    Some(#[reflect(remote = RemoteMotor)] Motor),
}

/// Without the `user_data`, which is the plugin's.
#[reflect_remote(JointSettings)]
#[derive(Clone, Default)]
#[reflect(no_auto_register, Clone, Default)]
pub struct RemoteJointSettings {
    pub limits: Option<[f64; 2]>,
    #[reflect(remote = OptionalMotor)]
    pub motor: Option<Motor>,
    pub stiffness: f64,
    pub damping: f64,
    pub rest: f64,
    pub friction: f64,
    pub restitution: f64,
    pub cone: Option<f64>,
    pub twist: Option<[f64; 2]>,
    pub length: f64,
    pub max_force: Option<f64>,
    pub ratio: f64,
    pub collide: bool,
    pub break_force: Option<f64>,
    pub break_torque: Option<f64>,
}

/// The shape is written as the snapshot of a world with one body, which is the engine's lasting format for every shape.
impl<D: Space> Serialize for Collider<D> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut world = World::new();
        world.add(prall::Body::fixed(self.shape().clone())).map_err(ser::Error::custom)?;
        (world.snapshot(), self.options()).serialize(to)
    }
}

impl<'de, D: Space> Deserialize<'de> for Collider<D> {
    fn deserialize<F: Deserializer<'de>>(from: F) -> Result<Self, F::Error> {
        let (bytes, options) = <(Vec<u8>, PartOptions<D>)>::deserialize(from)?;
        let world = World::<D>::restore(&bytes).map_err(de::Error::custom)?;
        let (_, body) =
            world.bodies().next().ok_or_else(|| de::Error::custom("the collider has no shape"))?;
        Ok(Self::from(body.shape().clone()).with(options))
    }
}
