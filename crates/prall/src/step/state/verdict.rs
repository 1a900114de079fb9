//! The cached verdict of the exclusion rules on each body.

use super::State;
use crate::body::BodyState;
use crate::math::Dimension;
use crate::reuse::grow_gently;

/// What the rules say of a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub(crate) enum Verdict {
    OutsideView,
    Beyond,
    UnseenRoom,
    Counts,
    /// Unknown: the body's full record must be read.
    #[default]
    Open,
}

/// Whether its path is all that the rules need to know of a body.
#[inline(always)]
pub(crate) fn is_plain<D: Dimension>(body: &BodyState<D>) -> bool {
    body.support.is_none() && body.options.is_none()
}

impl<D: Dimension> State<D> {
    /// Makes room for a new body with this index.
    pub fn admit_verdict(&mut self, index: u32) {
        while self.verdicts.len() <= index as usize {
            grow_gently(&mut self.verdicts);
            self.verdicts.push(Verdict::Open);
        }
        self.unsettle(index);
    }

    /// Has the rules judge the body anew in the next step.
    #[inline]
    pub fn unsettle(&mut self, index: u32) {
        self.verdicts[index as usize] = Verdict::Open;
    }
}
