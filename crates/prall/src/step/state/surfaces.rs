//! What the surfaces of a pair make together.

use super::State;
use super::contact::Pair;
use crate::body::Material;
use crate::math::{Dimension, Each, Vector};
use crate::response::split;

impl<D: Dimension> State<D> {
    #[inline]
    pub fn material(&self, pair: Pair) -> Material {
        Material::between(pair.bodies.each(|index| &self.bodies[index]), pair.parts)
    }

    /// What conveyors add to the velocity of B's surface against A's. It lies across the normal.
    #[inline]
    pub fn belt(&self, pair: Pair, normal: D::Vector) -> D::Vector {
        match [0, 1].each(|side| self.bodies[pair.bodies[side]].surface_velocity(pair.parts[side], self.now))
        {
            [None, None] => D::Vector::ZERO,
            [a, b] => split(b.unwrap_or_default() - a.unwrap_or_default(), normal).1,
        }
    }
}
