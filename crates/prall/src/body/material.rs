//! What two surfaces make together.

use serde::{Deserialize, Serialize};

use super::BodyState;
use crate::math::{Dimension, Rotation, larger};

/// A rule for combining two restitutions, or two coefficients of friction.
///
/// A body that states a rule beats one that does not. Of two rules, the later in this list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Combine {
    /// Half the sum.
    Mean,
    /// The smaller, as for restitution when no rule is stated.
    Min,
    /// The product.
    Product,
    /// The larger, as for friction when no rule is stated. For restitution, it lets a bumper kick any ball.
    Max,
}

impl Combine {
    #[inline(always)]
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Mean => 0.5 * (a + b),
            Self::Min => a.min(b),
            Self::Product => a * b,
            Self::Max => larger(a, b),
        }
    }
}

/// That of a surface, or of a pair.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Material {
    pub restitution: f64,
    pub friction: f64,
    pub rolling_friction: f64,
    pub twist_friction: f64,
    pub tangential_restitution: f64,
}

impl Material {
    /// Of one part of each body.
    #[inline]
    pub fn between<D: Dimension>([a, b]: [&BodyState<D>; 2], parts: [u32; 2]) -> Self {
        let ((a, [combine_a, friction_combine_a]), (b, [combine_b, friction_combine_b])) =
            (Self::of(a, parts[0]), Self::of(b, parts[1]));
        Self {
            restitution: combine_a.max(combine_b).unwrap_or(Combine::Min).apply(a.restitution, b.restitution),
            friction: friction_combine_a
                .max(friction_combine_b)
                .unwrap_or(Combine::Max)
                .apply(a.friction, b.friction),
            rolling_friction: larger(a.rolling_friction, b.rolling_friction),
            twist_friction: larger(a.twist_friction, b.twist_friction),
            tangential_restitution: larger(a.tangential_restitution, b.tangential_restitution),
        }
    }

    /// With the rules for restitution and for friction.
    #[inline(always)]
    fn of<D: Dimension>(body: &BodyState<D>, part: u32) -> (Self, [Option<Combine>; 2]) {
        let options = body.options();
        let (whole, rules) = (
            Self {
                restitution: body.restitution,
                friction: body.friction,
                rolling_friction: options.rolling_friction,
                twist_friction: options.twist_friction,
                tangential_restitution: options.tangential_restitution,
            },
            [options.combine, options.friction_combine],
        );
        let Some(own) = body.part_options(part) else { return (whole, rules) };
        let material = Self {
            restitution: own.restitution.unwrap_or(whole.restitution),
            friction: own.friction.unwrap_or(whole.friction),
            rolling_friction: own.rolling_friction.unwrap_or(whole.rolling_friction),
            twist_friction: own.twist_friction.unwrap_or(whole.twist_friction),
            tangential_restitution: own.tangential_restitution.unwrap_or(whole.tangential_restitution),
        };
        (material, [own.combine.or(rules[0]), own.friction_combine.or(rules[1])])
    }
}

impl<D: Dimension> BodyState<D> {
    /// Whether all its parts are alike, and its pairs have the [`Friction`] of the two bodies and no conveyor.
    #[inline]
    pub(crate) fn has_plain_surface(&self) -> bool {
        self.options.as_ref().is_none_or(|options| {
            options.parts.is_empty()
                && options.friction_combine.is_none()
                && options.surface_velocity.is_none()
        })
    }

    /// In world axes. None unless the part is a conveyor.
    #[inline]
    pub(crate) fn surface_velocity(&self, part: u32, time: f64) -> Option<D::Vector> {
        let whole = self.options.as_ref()?.surface_velocity;
        let own = self.part_options(part).and_then(|part| part.surface_velocity).or(whole)?;
        Some(self.turn_at(time).0.rotate(own))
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

    pub fn of_pair(material: &Material) -> Self {
        Self {
            sliding: material.friction,
            rolling: material.rolling_friction,
            twisting: material.twist_friction,
        }
    }

    /// That of a pair with plain surfaces.
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        Self {
            sliding: larger(self.sliding, other.sliding),
            rolling: larger(self.rolling, other.rolling),
            twisting: larger(self.twisting, other.twisting),
        }
    }
}
