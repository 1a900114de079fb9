//! Joints as the user states them and as a world stores them. Their dynamics are in `step::mechanism`.

mod builder;
mod geometry;
mod record;
mod settings;
mod store;
mod view;

pub use builder::Joint;
pub(crate) use geometry::{Coordinates, Frames, Jacobian, Rows};
pub(crate) use record::{JointRecord, Reaction};
pub use settings::{JointKind, JointSettings, Motor};
pub use store::JointId;
pub(crate) use store::{JointSlot, Joints};
pub use view::JointState;
