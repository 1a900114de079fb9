//! The engine's errors as Python exceptions.

use std::fmt::Display;
use std::path::Path;

use prall_common::argument::Invalid;
use prall_common::loan::Over;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyTypeError};
use pyo3::prelude::*;

pyo3::import_exception!(prall, Error);
pyo3::import_exception!(prall, StaleHandle);

/// An exception. Unlike `PyErr`, it can be made from the engine's errors by `?`.
pub struct Raised(pub PyErr);

pub type Result<T> = std::result::Result<T, Raised>;

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<prall::Error> for Raised {
    fn from(error: prall::Error) -> Self {
        match error {
            prall::Error::StaleHandle => Self(StaleHandle::new_err(error.to_string())),
            _ => refusal(error),
        }
    }
}

impl From<prall_scene::Error> for Raised {
    fn from(error: prall_scene::Error) -> Self {
        refusal(error)
    }
}

impl From<Invalid> for Raised {
    fn from(invalid: Invalid) -> Self {
        refusal(invalid)
    }
}

impl From<Over> for Raised {
    fn from(_: Over) -> Self {
        Self(PyRuntimeError::new_err(Over::MESSAGE))
    }
}

pub fn refusal(message: impl Display) -> Raised {
    Raised(Error::new_err(message.to_string()))
}

/// A bad value, worded as the engine words its own.
pub fn invalid(name: &str, reason: impl Display) -> Raised {
    Invalid::new(name, reason).into()
}

pub fn wrong_type(name: &str, expected: &str, value: &Bound<PyAny>) -> Raised {
    let actual = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    Raised(PyTypeError::new_err(format!("`{name}` must be {expected}, not {actual}")))
}

/// Names the row of a bulk call at which the engine refused.
pub fn in_row(row: usize) -> impl Fn(prall::Error) -> Raised {
    move |error| match error {
        prall::Error::StaleHandle => Raised(StaleHandle::new_err(format!("row {row}: {error}"))),
        _ => refusal(format!("row {row}: {error}")),
    }
}

/// Raises what `open` would, such as `FileNotFoundError`, if nothing is at `path`.
pub fn check_exists(py: Python, path: &Path) -> Result<()> {
    py.import("os")?.call_method1("stat", (path.as_os_str(),))?;
    Ok(())
}

pub fn os_error(message: impl Display) -> Raised {
    Raised(PyOSError::new_err(message.to_string()))
}

/// Turns a panic into a `RuntimeError`. PyO3's own exception for one would pass `except Exception`.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    prall_common::panic::caught(work).map_err(PyRuntimeError::new_err)?
}
