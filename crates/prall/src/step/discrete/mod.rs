//! The methods that move first and look afterwards.

mod method;
mod report;

pub use method::Method;
pub use report::Correction;
pub(crate) use report::Findings;

use super::{Engine, Handler};
use crate::math::Dimension;

#[derive(Clone, Debug, Default)]
pub(crate) struct Discrete {
    pub method: Method,
    pub stiffness: Option<f64>,
}

impl Discrete {
    pub fn is_chosen(&self) -> bool {
        false
    }
}

impl<D: Dimension> Engine<D> {
    pub fn set_method(&mut self, method: Method) {
        self.discrete.method = method;
    }

    pub(super) fn advance_discrete(&mut self, _dt: f64, _handler: Option<Handler>) {}
}
