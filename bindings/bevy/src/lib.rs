#![doc = include_str!("../README.md")]

mod body;
mod collider;
mod error;
mod frame;
#[cfg(feature = "gizmos")]
mod gizmos;
mod handler;
mod interpolation;
mod joint;
#[cfg(feature = "level")]
mod level;
#[cfg(feature = "mesh")]
mod mesh;
mod messages;
mod physics;
mod plugin;
#[cfg(feature = "reflect")]
mod reflect;
mod space;
mod sync;

pub use body::{Body, Body2, Body3, Sleeping, Velocity, Velocity2, Velocity3};
pub use collider::{Collider, Collider2, Collider3};
pub use error::Error;
#[cfg(feature = "gizmos")]
pub use gizmos::{PrallGizmos, PrallGizmosPlugin};
pub use handler::{Collision, Collision2, Collision3, ImpactHandler, ImpactHandler2, ImpactHandler3};
pub use joint::{Joint, Joint2, Joint3};
#[cfg(feature = "level")]
pub use level::{LevelMarker, LevelPart, SpawnLevel};
#[cfg(feature = "mesh")]
pub use mesh::{MeshCollider, MeshCollider2, MeshCollider3};
pub use messages::{ContactChange, Impact, Impact2, Impact3, JointBreak, LimitReport, Refusal, SensorChange};
pub use physics::{Contact, Filter, Hit, Physics, Physics2, Physics3, Slide};
pub use plugin::{PrallPlugin, PrallPlugin2, PrallPlugin3, PrallStep};
pub use prall::{
    self, Attractor, Combine, D2, D3, JointKind, JointSettings, Lock, Motion, Motor, Mover, PartOptions,
    Preset, Shape, Wrap,
};
#[cfg(feature = "level")]
pub use prall_scene::{self, LevelSpec};
pub use space::Space;

/// What most games need. No name in it is also in Bevy's prelude.
pub mod prelude {
    #[cfg(feature = "level")]
    pub use crate::{LevelSpec, SpawnLevel};
    #[cfg(feature = "mesh")]
    pub use crate::{MeshCollider2, MeshCollider3};
    #[cfg(feature = "gizmos")]
    pub use crate::{PrallGizmos, PrallGizmosPlugin};

    pub use crate::{
        Body2, Body3, Collider2, Collider3, Joint2, Joint3, Lock, Motion, PartOptions, Preset, Shape,
        Sleeping, Velocity2, Velocity3,
    };
    pub use crate::{Collision2, Collision3, ImpactHandler2, ImpactHandler3};
    pub use crate::{ContactChange, Impact2, Impact3, JointBreak, LimitReport, Refusal, SensorChange};
    pub use crate::{Filter, Mover, Physics2, Physics3, PrallPlugin2, PrallPlugin3, PrallStep};
}
