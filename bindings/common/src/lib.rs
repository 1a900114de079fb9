//! What the bindings for Python, JavaScript and C share.
//!
//! Those languages choose the dimension at run time, and pass descriptions and answers as plain data.
//!
//! | Module | Job |
//! |---|---|
//! | [`dimension`], [`numbers`], [`shape`] | One type for 2D and 3D |
//! | [`argument`], [`body`], [`joint`], [`rules`] | From a caller's description to the engine's value |
//! | [`value`], [`records`], [`reading`], [`event`] | From the engine's answer to plain data |
//! | [`loan`], [`panic`](mod@panic) | What a foreign caller could otherwise break |

pub mod argument;
pub mod body;
pub mod dimension;
pub mod event;
pub mod joint;
#[cfg(feature = "levels")]
pub mod level;
pub mod loan;
pub mod numbers;
pub mod panic;
pub mod reading;
pub mod records;
pub mod rules;
pub mod shape;
pub mod value;
