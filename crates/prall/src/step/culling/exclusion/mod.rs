//! Rules that skip pairs of moving bodies.
//!
//! Bodies are judged once, as a step begins. A body whose standing changes starts a new segment of its path,
//! so that no prediction reaches back to a time at which its pairs were skipped.

mod bubble;
mod classify;
mod rules;
mod screen;
mod sieve;
mod viewer;

pub use rules::{Exclusion, Skipped};
pub(crate) use viewer::{Cone, Viewers};
pub use viewer::{Viewer, ViewerId};

use super::rooms::Sight;
use crate::broad::Sectors;
use crate::math::{Dimension, Vector};
use crate::query::path::Path;
use crate::reuse::{Scratch, clone_by_field, grow_gently};

#[derive(Debug, Default)]
pub(crate) struct Exclusions<D: Dimension> {
    pub rules: Exclusion,
    pub sectors: Option<Sectors<D>>,
    pub viewers: viewer::Viewers<D>,
    /// One for each slot of the bodies.
    pub standings: Vec<Standing>,
    /// The moving bodies that are exempt, homing, or aimed under a discrete method, by rising index.
    pub special: Vec<u32>,
    /// No rule was on in the last step, so no body is excluded.
    idle: bool,
    /// Whether the grid holds bodies with pairs to skip.
    screens: bool,
    /// When the step begins and ends.
    span: [f64; 2],
    /// The viewers as the step began.
    cones: Scratch<Vec<Cone<D>>>,
    bubbles: Scratch<Vec<bubble::Bubble<D>>>,
    sight: Scratch<Sight>,
}

clone_by_field!(Exclusions<D> { rules, sectors, viewers, standings, special, idle, screens, span, cones, bubbles, sight });

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Standing {
    pub excluded: bool,
    /// The steps for which the body still counts because it lay against another moving body.
    pub grace: u8,
}

impl<D: Dimension> Exclusions<D> {
    /// Makes room for a new body with this index.
    pub fn admit(&mut self, index: u32) {
        while self.standings.len() <= index as usize {
            grow_gently(&mut self.standings);
            self.standings.push(Standing::default());
        }
        self.standings[index as usize] = Standing::default();
    }

    #[inline]
    pub fn is_excluded(&self, index: u32) -> bool {
        self.standings[index as usize].excluded
    }
}

/// A bound on the length of the path's first `span`.
#[inline(always)]
fn travel<D: Dimension>(path: &Path<D>, span: f64) -> f64 {
    let bend: f64 = (0..D::AXES).map(|axis| path.acceleration[axis].abs()).sum();
    (path.velocity.length() + 0.5 * bend * span) * span
}
