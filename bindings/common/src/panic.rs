//! Keeps a panic from unwinding into another language.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// What `work` gives, or the message for its panic.
pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        format!("this is a bug in prall: {text}")
    })
}
