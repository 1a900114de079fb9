//! Rooms, and the portals between them.

use super::Engine;
use crate::math::Dimension;

#[derive(Clone, Debug, Default)]
pub(crate) struct Rooms<D: Dimension>(std::marker::PhantomData<D>);

impl<D: Dimension> Engine<D> {
    /// Finds the room of a body that was just added or teleported.
    pub(super) fn locate(&mut self, _index: u32) {}

    /// The time and the portal of the body's next crossing on its present path, up to `horizon`.
    #[inline]
    pub(super) fn next_portal(&self, _index: u32, _horizon: f64) -> Option<(f64, u32)> {
        None
    }

    /// Serves that crossing. It must not change any path.
    pub(super) fn cross_portal(&mut self, _index: u32, _portal: u32) {}
}
