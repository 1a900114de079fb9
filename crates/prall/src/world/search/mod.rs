//! Questions about a whole world.

use crate::math::Dimension;

#[derive(Debug, Default)]
pub(crate) struct SearchIndex<D: Dimension>(std::marker::PhantomData<D>);

impl<D: Dimension> SearchIndex<D> {
    /// Any body may have moved.
    pub fn invalidate(&mut self) {}

    /// This body was added or teleported.
    pub fn note(&mut self, _index: u32) {}
}

impl<D: Dimension> Clone for SearchIndex<D> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
