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

/// Points of a hull within this share of its size from a line or plane lie in it. That is well above the
/// round-off of turning and scaling a model, and far below anything modelled on purpose.
pub const FLATNESS: f64 = 1e-12;

/// Directions closer than this, in radians, are the same when a scaled part is checked for keeping its form.
pub const SAME_FORM: f64 = 1e-14;

/// A point within this share of a part's size from an edge is on it, and parts that close are welded there.
pub const WELD: f64 = 1e-10;

/// A bend of less than this, in radians, is no corner: the normal of a hit is known no better.
pub const STRAIGHT: f64 = 1e-9;

/// The share by which the triangles of a polygon may miss its area before its outline counts as crossed.
pub const AREA_MISMATCH: f64 = 1e-9;

/// The most convex parts in one shape. They take some 10 GB, and nested compounds could ask for far more.
pub const MOST_PARTS: usize = 1 << 26;

/// Coordinates move outward by this share before they are cut to `f32`. It is 16 roundings, and a box test has 5.
pub const SINGLE_PADDING: f64 = 8.0 * f32::EPSILON as f64;

/// Coordinates are clamped to this before they are cut to `f32`, so that their sums and differences stay finite.
pub const SINGLE_LARGEST: f64 = 1e37;

// Queries

// The step
