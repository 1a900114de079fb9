//! Bodies: how they are described, how they are stored, and how they move when nothing touches them.

mod builder;
mod definition;
mod extras;
mod flags;
mod flight;
mod mass;
mod material;
mod mode;
mod preset;
mod route;
mod state;
mod store;
mod support;

pub use builder::Body;
pub(crate) use definition::check_motion;
pub use definition::{BodyDefinition, BodyOptions, Motion};
pub(crate) use flags::Flags;
pub use material::Combine;
pub(crate) use material::{Friction, Material};
pub(crate) use mode::{Holder, Mode};
pub use preset::Preset;
pub use state::BodyState;
pub(crate) use store::Bodies;
pub use store::BodyId;
pub(crate) use support::{Link, Support};
