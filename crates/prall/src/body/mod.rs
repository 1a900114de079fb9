//! Bodies: how they are described, how they are stored, and how they move when nothing touches them.

mod builder;
mod flight;
mod material;
mod route;
mod state;
mod store;

pub use builder::{Body, Motion};
pub(crate) use builder::{Options, check_motion};
pub use material::Combine;
pub(crate) use material::Material;
pub use state::BodyState;
pub(crate) use state::{Flags, Link};
pub(crate) use store::Bodies;
pub use store::BodyId;
