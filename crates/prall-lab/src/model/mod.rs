//! A scene that runs, goes back and can be edited meanwhile.

mod edit;
mod experiment;
mod figure;
mod hit;
mod materials;
mod probes;
mod pull;
mod record;
mod roster;
mod run;

pub use edit::{corners, encloses, numbers, viewers};
pub use experiment::{Experiment, Missing};
pub use figure::Figure;
pub use hit::Hit;
pub use materials::Material;
pub use record::Sample;
pub use run::Run;

/// Why something could not be done, in words for the user.
pub type Error = Box<dyn std::error::Error>;
