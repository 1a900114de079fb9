//! What these methods add to a step's report.

use super::report::{Impact, Report};
use crate::math::Dimension;
use crate::reuse::clone_by_field;

/// How [`Method::Correct`](crate::Method::Correct) or [`Uncorrected`](crate::Method::Uncorrected) found an impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correction<D: Dimension> {
    /// The impact, as among the events.
    pub impact: Impact<D>,
    /// distError: how deep the whole step ended, measured from the side where it began.
    pub depth: f64,
    /// vZ: the speed at which the two were closing along the normal there.
    pub central_speed: f64,
    /// dtCorr: how far the two went back in time. It is `depth / central_speed`, but at most the step, and
    /// zero under `Uncorrected`.
    pub time_back: f64,
    /// Where the whole step had put the origins of `impact.a` and `impact.b`.
    pub overshoot: [D::Vector; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Findings<D: Dimension> {
    pub corrections: Vec<Correction<D>>,
    pub too_fast: u64,
    pub softened: u64,
    pub substeps: u32,
}

clone_by_field!(Findings<D> { corrections, too_fast, softened, substeps });

impl<D: Dimension> Findings<D> {
    /// Empty findings with this one's memory.
    pub fn recycle(&mut self) -> Self {
        self.corrections.clear();
        Self { corrections: std::mem::take(&mut self.corrections), ..Self::default() }
    }
}

impl<D: Dimension> Report<D> {
    /// Under `Correct` and `Uncorrected`, how each impact was found, in time order. Otherwise empty.
    pub fn corrections(&self) -> &[Correction<D>] {
        &self.discrete.corrections
    }

    /// The bodies that were past the bound of the [method](crate::Method), and so may have tunnelled.
    /// Always zero under `Predict`.
    pub fn too_fast(&self) -> u64 {
        self.discrete.too_fast
    }

    /// Under `Spring`, the substeps that the step took. Otherwise zero.
    pub fn substeps(&self) -> u32 {
        self.discrete.substeps
    }

    /// Under `Spring`, the pairs whose spring was made softer than asked, because it would have needed more
    /// than the limit of 1,024 substeps.
    pub fn softened(&self) -> u64 {
        self.discrete.softened
    }
}
