//! A scene as plain data: each field is a key of the file. Vectors are lists of as many numbers as the
//! scene has dimensions. Values are checked when the scene is built, so any edit is allowed.

mod body;
mod game;
mod joint;
mod level;
mod scene;
mod shape;

pub use body::{BodySpec, RotationSpec, SwarmSpec};
pub use game::{AttractorSpec, ExclusionSpec, PortalSpec, RoomSpec, SectorsSpec, ViewerSpec};
pub use joint::{JointSpec, JointSpringSpec, MotorSpec};
pub(crate) use level::{BODY_KEYS, body_with};
pub use level::{LevelSpec, RuleSpec};
pub use scene::{Scene, SpringSpec, WrapSpec};
pub use shape::{PartOptionsSpec, PartSpec, ShapeKind, ShapeSpec};
