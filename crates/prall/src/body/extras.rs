//! The part of a body's description that takes memory only in the few bodies that have one.

use std::ops::Deref;

use super::parts::Groups;
use super::{BodyDefinition, BodyOptions, Motion};
use crate::math::Dimension;
use crate::shape::Shape;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Extras<D: Dimension> {
    pub options: BodyOptions<D>,
    /// The shape as it was given, if the step moves another.
    pub given_shape: Option<Shape<D>>,
    pub groups: Option<Box<Groups<D>>>,
    /// Those of a body that is not dynamic, for when it becomes so. The density also weighs against those of parts.
    pub mass: Option<f64>,
    pub density: f64,
}

impl<D: Dimension> Extras<D> {
    pub const NONE: Self =
        Self { options: BodyOptions::DEFAULT, given_shape: None, groups: None, mass: None, density: 1.0 };

    pub fn new(definition: BodyDefinition<D>, given_shape: Option<Shape<D>>) -> Self {
        let BodyDefinition { options, mass, density, motion, .. } = definition;
        let is_dynamic = motion == Motion::Dynamic;
        let density = if is_dynamic && options.parts.is_empty() { Self::NONE.density } else { density };
        Self { options, given_shape, groups: None, mass: mass.filter(|_| !is_dynamic), density }
    }
}

impl<D: Dimension> Deref for Extras<D> {
    type Target = BodyOptions<D>;

    #[inline(always)]
    fn deref(&self) -> &BodyOptions<D> {
        &self.options
    }
}
