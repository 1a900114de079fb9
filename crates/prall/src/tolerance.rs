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

/// The most points that the fit of a sphere adds. Point sets need about ten; round parts are only approached.
pub const SPHERE_FIT_ROUNDS: usize = 100;

/// A fitted box is turned only if that shrinks it by this share, so round-off does not tilt a box that was right.
pub const BOX_FIT_GAIN: f64 = 1e-7;

/// The most convex parts in one shape. They take some 10 GB, and nested compounds could ask for far more.
pub const MOST_PARTS: usize = 1 << 26;

/// Coordinates move outward by this share before they are cut to `f32`. It is 16 roundings, and a box test has 5.
pub const SINGLE_PADDING: f64 = 8.0 * f32::EPSILON as f64;

/// Coordinates are clamped to this before they are cut to `f32`, so that their sums and differences stay finite.
pub const SINGLE_LARGEST: f64 = 1e37;

// Queries

/// Below this share of their size, the line between two parts' nearest points has lost half its digits, and the
/// normals of their faces are tried in its place.
pub const NEAR_TOUCH: f64 = 1e-7;

/// Steps of the distance search. Polytopes need under ten; two rims gain about one digit in four.
pub const GJK_ITERATIONS: usize = 128;

/// Steps of the distance search that may bring nothing before round-off is taken to have ended it.
pub const GJK_STALLS: usize = 4;

/// Points that the depth search may add. Only fine, round hulls with nearly the same centre need over fifty.
pub const EPA_ITERATIONS: usize = 2048;

/// The same with a cylinder, where the search need never end: about a shared axis, every direction is as good.
pub const EPA_CURVED_ITERATIONS: usize = 120;

/// A face is the contact if its gap is within this share of the smaller part's size of the widest. Any more
/// would bend the normal of a true impact of two edges.
pub const FACE_TIE: f64 = 1e-10;

/// A lasting contact keeps to faces within 10° of its last normal.
pub const KEPT_NORMAL_COSINE: f64 = 0.985;

/// A face or edge whose outline along the normal is under this share of its size is seen edge-on. Heights on it
/// would magnify round-off by the inverse.
pub const LEAST_FACING: f64 = 0.05;

/// Two round sides touch along a line while their axes stray by at most this share of their radii. The gap at
/// the line's ends is then off by at most 2e-4 radii.
pub const IN_LINE: f64 = 0.02;

/// Contact points closer than this share of the shortest edge are one: a solver could not tell them apart.
pub const SAME_POINT: f64 = 1e-6;

/// A contact point within this share of the shortest edge of a corner is named after it. A stack sways by less.
pub const SAME_CORNER: f64 = 0.05;

/// Moves tried in the search for a way out of a solid of many parts. A point 50 tiles deep needs about 8,000.
pub const ESCAPE_STEPS: usize = 1 << 14;

/// Rounds in which that move slides along round surfaces to get shorter. Most need under ten.
pub const ESCAPE_REFINEMENTS: usize = 100;

/// That search tries the axes between edges only for parts with at most this many pairs of them.
pub const MOST_EDGE_PAIRS: usize = 256;

/// So many of the nearest contacts may hide seams behind them. A corner has three walls; more only cost time.
pub const HIDING_CONTACTS: usize = 16;

/// A cast counts an overlap from this share of the thinner shape's thickness. It is far above the precision of a
/// time of impact, so a shape that was moved to a hit can slide on.
pub const CAST_SLACK: f64 = 1e-10;

/// A turning shape of many parts is searched anew after this many radians, to keep the swept boxes small.
pub const CAST_SLICE_TURN: f64 = 0.1;

/// The most such slices in one cast; beyond that they get longer.
pub const CAST_SLICES: usize = 256;

/// How often one cast resumes a search that ran out of iterations. It bounds a cast to about a second.
pub const CAST_LOOKS: usize = 20_000;

/// Halvings of the step back from a tiny overlap to the touch. Only a graze needs any.
pub const CAST_HALVINGS: usize = 40;

// The step
