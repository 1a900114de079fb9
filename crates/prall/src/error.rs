//! The one error type, and the checks of numbers that produce it.

use std::fmt;

use crate::math::Vector;
use crate::tolerance::{LARGEST, SMALLEST};

/// Why a call was refused. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of its range, or cannot be used where it was given.
    #[non_exhaustive]
    Invalid {
        /// The value's name, as in the API and in scene files: `"radius"`, `"velocity"`.
        name: &'static str,
        /// The rest of the sentence: `"must be positive, but is -0.5"`.
        reason: String,
    },
    /// The handle names nothing in this world, as after its body was removed.
    ///
    /// A handle does not know its world. In another one it may name an unrelated body, without this error.
    StaleHandle,
}

impl Error {
    pub(crate) fn invalid(name: &'static str, reason: impl Into<String>) -> Self {
        Self::Invalid { name, reason: reason.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { name, reason } => write!(f, "`{name}` {reason}"),
            Self::StaleHandle => f.write_str("the handle names nothing in this world; was it removed?"),
        }
    }
}

impl std::error::Error for Error {}

#[inline]
pub(crate) fn finite(name: &'static str, value: f64) -> Result<f64, Error> {
    #[cold]
    #[inline(never)]
    fn refuse(name: &'static str, value: f64) -> Error {
        Error::invalid(name, format!("must be a finite number within ±{LARGEST:e}, but is {value:?}"))
    }
    if value.abs() <= LARGEST { Ok(value) } else { Err(refuse(name, value)) }
}

pub(crate) fn positive(name: &'static str, value: f64) -> Result<f64, Error> {
    match finite(name, value)? {
        ..=0.0 => Err(Error::invalid(name, format!("must be positive, but is {value:?}"))),
        ..SMALLEST => Err(Error::invalid(name, format!("must be at least {SMALLEST:e}, but is {value:?}"))),
        _ => Ok(value),
    }
}

pub(crate) fn not_negative(name: &'static str, value: f64) -> Result<f64, Error> {
    match finite(name, value)? {
        ..0.0 => Err(Error::invalid(name, format!("must not be negative, but is {value:?}"))),
        _ => Ok(value),
    }
}

#[inline]
pub(crate) fn finite_vector<V: Vector>(name: &'static str, vector: V) -> Result<V, Error> {
    (0..V::AXES).try_for_each(|axis| finite(name, vector[axis]).map(drop))?;
    Ok(vector)
}

/// The vector at unit length.
pub(crate) fn direction<V: Vector>(name: &'static str, vector: V) -> Result<V, Error> {
    finite_vector(name, vector)?.try_normalize().ok_or_else(|| Error::invalid(name, "must not be zero"))
}
