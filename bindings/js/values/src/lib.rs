//! JavaScript's values to and from the engine's. Names are in camel case there, and in snake case here.

mod error;
mod given;
mod handle;
mod names;
mod output;

pub use error::{Result, Thrown, refusal, throw_on_panic};
pub use given::Given;
pub use handle::{checked_handle, handle_number};
pub use names::key;
pub use output::{ToJs, body_description, object, to_js};
