//! What two surfaces make together.

use serde::{Deserialize, Serialize};

use super::BodyState;
use crate::math::{Dimension, larger};

/// A rule for combining two restitutions.
///
/// A body that states a rule beats one that does not. Of two rules, the later in this list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Combine {
    /// Half the sum.
    Mean,
    /// The smaller, as when no rule is stated.
    Min,
    /// The product.
    Product,
    /// The larger, so that a bumper kicks any ball.
    Max,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Material {
    pub restitution: f64,
    pub friction: f64,
    pub rolling_friction: f64,
    pub twist_friction: f64,
}

impl Material {
    #[inline]
    pub fn between<D: Dimension>(a: &BodyState<D>, b: &BodyState<D>) -> Self {
        let options = [a.options(), b.options()];
        let restitution = match options[0].combine.max(options[1].combine).unwrap_or(Combine::Min) {
            Combine::Mean => 0.5 * (a.restitution + b.restitution),
            Combine::Min => a.restitution.min(b.restitution),
            Combine::Product => a.restitution * b.restitution,
            Combine::Max => a.restitution.max(b.restitution),
        };
        let coefficient = Friction::of(a).with(Friction::of(b));
        Self {
            restitution,
            friction: coefficient.sliding,
            rolling_friction: coefficient.rolling,
            twist_friction: coefficient.twisting,
        }
    }
}

/// A body's coefficients of friction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Friction {
    pub sliding: f64,
    pub rolling: f64,
    pub twisting: f64,
}

impl Friction {
    #[inline(always)]
    pub fn of<D: Dimension>(body: &BodyState<D>) -> Self {
        let options = body.options();
        Self { sliding: body.friction, rolling: options.rolling_friction, twisting: options.twist_friction }
    }

    /// That of a pair.
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        Self {
            sliding: larger(self.sliding, other.sliding),
            rolling: larger(self.rolling, other.rolling),
            twisting: larger(self.twisting, other.twisting),
        }
    }
}
