//! A body within the contact solver's substeps, which contacts and joints both act on.

use crate::math::{Dimension, Twist};

/// What the substeps change.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::step) struct SolverBody<D: Dimension> {
    pub velocity: Twist<D>,
    /// Since the step's start.
    pub travel: Twist<D>,
    /// The velocity before this substep.
    pub before: Twist<D>,
}
