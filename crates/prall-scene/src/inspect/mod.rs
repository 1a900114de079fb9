//! Faults in geometry that would ruin a game: holes, gaps, degenerate and flipped faces.
//!
//! ```
//! use prall::glam::DVec3;
//!
//! let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
//! let report = prall_scene::inspect::mesh(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2]]);
//! assert!(!report.watertight);
//! assert_eq!(report.holes[0].edges.len(), 3);
//! ```

mod contours;
mod mesh;
mod sets;
pub(crate) mod tree;
mod weld;

pub use contours::{ContourReport, Gap, contours};
pub use mesh::{Hole, MeshReport, mesh};

/// Points within this share of the bounding box's diagonal count as one.
pub const WELD: f64 = 1e-9;
