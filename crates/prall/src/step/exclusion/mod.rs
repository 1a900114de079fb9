//! Rules that skip pairs of moving bodies.

use super::Engine;
use crate::math::Dimension;

#[derive(Clone, Debug, Default)]
pub(crate) struct Exclusions<D: Dimension>(std::marker::PhantomData<D>);

impl<D: Dimension> Engine<D> {
    /// Decides, as a step begins, which bodies are excluded and which leave the grid altogether.
    pub(super) fn classify(&mut self) {}

    /// Whether a rule skips this pair of moving bodies. Asked only if one of them is flagged `EXCLUDED`.
    #[inline]
    pub(super) fn excludes(&self, _a: u32, _b: u32) -> bool {
        false
    }
}
