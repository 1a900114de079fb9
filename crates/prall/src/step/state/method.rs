//! The choice of method.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// How a step keeps bodies out of each other. All methods share shapes, sectors, filters and events.
///
/// Only [`Predict`](Self::Predict) keeps the engine's promises. The others move first and look afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Finds each impact before it happens. Nothing tunnels and no time is lost.
    #[default]
    Predict,
    /// Moves a whole step, takes an overlapping body back along its path to the touch, reflects it and ends
    /// its step there. A body that moves its own diameter in one step can tunnel.
    Correct,
    /// Moves a whole step, and reflects an overlapping body where it is.
    Uncorrected,
    /// Depth stretches a spring that pushes the two apart, so an impact takes time.
    Spring,
}

impl Method {
    /// Whether it moves first and looks afterwards.
    pub(crate) fn is_discrete(self) -> bool {
        self != Self::Predict
    }

    /// Every method, the default first.
    pub const ALL: &[Self] = &[Self::Predict, Self::Correct, Self::Uncorrected, Self::Spring];

    /// The name in scene files and on the command line. [`str::parse`] reads it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Predict => "predict",
            Self::Correct => "correct",
            Self::Uncorrected => "uncorrected",
            Self::Spring => "spring",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|method| method.name() == name).ok_or_else(|| {
            Error::invalid(
                "method",
                format!("must be predict, correct, uncorrected or spring, but is {name:?}"),
            )
        })
    }
}
