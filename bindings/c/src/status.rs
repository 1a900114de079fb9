//! Errors as a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use prall_common::argument::Invalid;

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(non_camel_case_types, reason = "they are C's names")]
pub enum PrallStatus {
    PRALL_OK = 0,
    /// A value, file or snapshot was refused.
    PRALL_INVALID = 1,
    /// An id names nothing in this world: it was removed, or never there.
    PRALL_STALE_ID = 2,
    /// The world is in a step or a query, in another thread or around this callback. A world never waits.
    PRALL_BUSY = 3,
    /// A bug in prall. If the call was changing a world, that world can only be freed.
    PRALL_BUG = 4,
}

pub struct Failure(pub PrallStatus, pub String);

pub type Result<T> = std::result::Result<T, Failure>;

impl From<prall::Error> for Failure {
    fn from(error: prall::Error) -> Self {
        match error {
            prall::Error::StaleHandle => Self(PrallStatus::PRALL_STALE_ID, error.to_string()),
            _ => refusal(error),
        }
    }
}

impl From<Invalid> for Failure {
    fn from(invalid: Invalid) -> Self {
        refusal(invalid)
    }
}

pub fn refusal(message: impl ToString) -> Failure {
    Failure(PrallStatus::PRALL_INVALID, message.to_string())
}

pub fn invalid(name: &str, reason: impl std::fmt::Display) -> Failure {
    Invalid::new(name, reason).into()
}

/// The choice that one of the header's constants stands for.
pub fn choice<T: Copy>(name: &str, number: u32, choices: &[T]) -> Result<T> {
    let wrong = || invalid(name, format!("must be one of its constants, but is {number}"));
    choices.get(number as usize).copied().ok_or_else(wrong)
}

/// The constant for one of the `choices`.
pub fn constant<T: PartialEq>(choices: &[T], value: T) -> u32 {
    choices.iter().position(|choice| *choice == value).map_or(u32::MAX, |index| index as u32)
}

/// Text for C, in which a NUL would end it.
pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

thread_local!(static MESSAGE: RefCell<CString> = RefCell::default());

/// Runs the body of an exported function.
pub fn status(work: impl FnOnce() -> Result<()>) -> PrallStatus {
    let outcome = prall_common::panic::caught(work);
    match outcome.unwrap_or_else(|message| Err(Failure(PrallStatus::PRALL_BUG, message))) {
        Ok(()) => PrallStatus::PRALL_OK,
        Err(Failure(status, message)) => {
            // A thread that is ending has no place for the message any more.
            _ = MESSAGE.try_with(|place| place.replace(c_text(&message)));
            status
        }
    }
}

/// Why this thread's last failed call failed, in UTF-8. It is never NULL, and is valid until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn prall_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0". A program must use the header of the same one.
#[unsafe(no_mangle)]
pub extern "C" fn prall_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
