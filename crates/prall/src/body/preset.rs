//! Everyday materials.

use super::{BodyDefinition, Combine};
use crate::math::Dimension;

/// A material with plausible values for a game. Densities are relative to water.
///
/// | | Density | Restitution | Friction | Rolling friction |
/// |---|---|---|---|---|
/// | `Wood` | 0.6 | 0.3 | 0.5 | 0.02 |
/// | `Stone` | 2.5 | 0.1 | 0.7 | 0.02 |
/// | `Steel` | 7.8 | 0.6 | 0.4 | 0.005 |
/// | `Rubber` | 1.1 | 0.8, even against a duller surface | 0.9 | 0.03 |
/// | `Ice` | 0.9 | 0.1 | 0.03, even against a rougher surface | 0.005 |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// Crates, planks and furniture.
    Wood,
    /// Ground, walls and rocks.
    Stone,
    /// Heavy and lively.
    Steel,
    /// It bounces on anything.
    Rubber,
    /// Anything slides on it.
    Ice,
}

impl<D: Dimension> BodyDefinition<D> {
    /// Sets the density, the restitution, the frictions and their rules to those of a preset. A stated mass stays.
    pub fn set_material(&mut self, preset: Preset) {
        (self.density, self.restitution, self.friction, self.options.rolling_friction) = match preset {
            Preset::Wood => (0.6, 0.3, 0.5, 0.02),
            Preset::Stone => (2.5, 0.1, 0.7, 0.02),
            Preset::Steel => (7.8, 0.6, 0.4, 0.005),
            Preset::Rubber => (1.1, 0.8, 0.9, 0.03),
            Preset::Ice => (0.9, 0.1, 0.03, 0.005),
        };
        self.options.combine = (preset == Preset::Rubber).then_some(Combine::Max);
        self.options.friction_combine = (preset == Preset::Ice).then_some(Combine::Min);
    }
}
