//! Every tolerance and limit of the engine, each with its reason.
//!
//! None is a fixed length or speed: they are shares of a body's size or of the step, so units do not matter.

// Input

/// The largest magnitude of any input. Times of impact raise lengths and speeds to the fourth power and
/// multiply those, which must stay far below the 1e308 of an `f64`.
pub const LARGEST: f64 = 1e30;

/// The smallest size, mass or step, for the same reason.
pub const SMALLEST: f64 = 1e-30;

/// Relative round-off of a short chain of operations.
pub const ROUND_OFF: f64 = 8.0 * f64::EPSILON;

// Shapes

// Queries

// The step
