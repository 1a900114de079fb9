//! Scene files, level importers and snapshot files for prall.
//!
//! A [`Scene`] is the content of a TOML or JSON file, as data that can be edited and saved. Building it gives
//! a [`Simulation`]: a world and the names of its bodies.
//!
//! ```
//! use prall::D2;
//! use prall_scene::{Scene, Steps, Syntax};
//!
//! let text = r#"
//!     dimensions = 2
//!     time = 2
//!
//!     [[body]]
//!     name = "puck"
//!     shape = { type = "ball", radius = 0.5 }
//! "#;
//! let mut scene = Scene::parse(text, Syntax::Toml)?;
//! scene.bodies[0].velocity = Some(vec![3.0, 0.0]);
//!
//! let mut simulation = scene.build::<D2>()?;
//! for dt in Steps::new(simulation.time, simulation.dt)? {
//!     simulation.world.step(dt)?;
//! }
//! let puck = simulation.find("puck").expect("the scene has it");
//! assert!((simulation.world[puck].position().x - 6.0).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod built_in;
mod document;
#[doc(hidden)]
pub mod drawing;
mod enclosure;
mod error;
pub mod import;
pub mod inspect;
pub mod limits;
mod open;
mod origin;
mod question;
mod random;
mod save;
mod snapshot;
mod spec;
mod steps;

pub use build::{AddedLevel, LevelBody, LevelJoint, Loader, Overlap, SceneDimension, Simulation};
pub use document::{OneOrMany, Syntax};
pub use error::Error;
pub use spec::{
    AttractorSpec, BodySpec, ExclusionSpec, JointSpec, JointSpringSpec, LevelSpec, MotorSpec,
    PartOptionsSpec, PartSpec, PortalSpec, RoomSpec, RotationSpec, RuleSpec, Scene, SectorsSpec, ShapeKind,
    ShapeSpec, SpringSpec, SwarmSpec, ViewerSpec, WrapSpec,
};
pub use steps::Steps;

/// What the command and the lab share with this crate. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::build::Placed;
    pub use crate::enclosure::Enclosure;
    pub use crate::import::text::decode;
    pub use crate::question::Question;
    pub use crate::random::Random;
    pub use crate::save::replace_file;
}
