//! Bodies: how they are described, how they are stored, and how they move when nothing touches them.

mod builder;
mod definition;
mod extras;
mod flags;
mod flight;
mod images;
mod lock;
mod mass;
mod material;
mod mode;
mod parts;
mod preset;
mod route;
mod state;
mod store;
mod support;

pub use builder::Body;
pub(crate) use definition::check_motion;
pub use definition::{BodyDefinition, BodyOptions, Motion};
pub(crate) use flags::Flags;
pub use lock::Lock;
pub use material::Combine;
pub(crate) use material::{Friction, Material};
pub(crate) use mode::{Holder, Mode};
pub(crate) use parts::PartFilter;
pub use parts::PartOptions;
pub use preset::Preset;
pub(crate) use route::Arrival;
pub use state::BodyState;
pub(crate) use store::Bodies;
pub use store::BodyId;
pub(crate) use support::{Attachment, Link, Support};
