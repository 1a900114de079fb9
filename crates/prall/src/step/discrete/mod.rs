//! The methods that move first and look afterwards.

use super::{Engine, Handler};
use crate::math::Dimension;

#[derive(Clone, Debug, Default)]
pub(crate) struct Discrete {}

impl Discrete {
    pub fn is_chosen(&self) -> bool {
        false
    }
}

impl<D: Dimension> Engine<D> {
    pub(super) fn advance_discrete(&mut self, _dt: f64, _handler: Option<Handler>) {}
}
