//! How much a body weighs, and how its mass is spread.

use glam::DMat3;

use super::parts::find;
use super::{BodyDefinition, BodyState, Motion};
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, Inertia, Rotation};
use crate::shape::{Shape, no_volume};

/// A stated tensor may miss symmetry, and the bounds of a real body, by this share: it may come from 32-bit numbers.
const TENSOR_PRECISION: f64 = 1e-6;

/// What the step needs to know of a body's mass.
pub(crate) struct Substance<D: Dimension> {
    /// Infinite unless the body is dynamic.
    pub mass: f64,
    /// What the step moves in place of the given shape: a filled mesh, or a solid with another centre or inertia.
    pub shape: Option<Shape<D>>,
}

impl<D: Dimension> BodyDefinition<D> {
    pub(super) fn substance(&self, given: &Shape<D>) -> Result<Substance<D>, Error> {
        let mass = self.mass.map(|mass| error::positive("mass", mass)).transpose()?;
        error::positive("density", self.density)?;
        let centre = self
            .options
            .centre_of_mass
            .map(|centre| error::finite_vector("centre_of_mass", centre))
            .transpose()?;
        let inertia = self.options.inertia.map(checked_inertia::<D>).transpose()?;
        if self.motion != Motion::Dynamic {
            return Ok(Substance { mass: f64::INFINITY, shape: None });
        }

        let filled = (!given.is_solid()).then(|| given.filled()).transpose()?;
        let solid =
            Some(filled.as_ref().unwrap_or(given)).filter(|solid| solid.is_solid()).ok_or_else(no_volume)?;
        let parts = &self.options.parts;
        let is_uneven = parts.iter().any(|(_, part)| part.sensor || part.density.is_some());
        if centre.is_none() && inertia.is_none() && !is_uneven {
            return Ok(Substance {
                mass: error::positive("mass", mass.unwrap_or(self.density * solid.volume()))?,
                shape: filled,
            });
        }
        let density = |source| match find(parts, source) {
            Some(part) if part.sensor => 0.0,
            part => part.and_then(|part| part.density).unwrap_or(self.density),
        };
        let (own_mass, own_centre, own_inertia) = solid.weighed(density);
        if own_mass == 0.0 {
            return Err(Error::invalid(
                "sensor",
                "is set on every solid part, which leaves no mass; set it on the body",
            ));
        }
        let mass = error::positive("mass", mass.unwrap_or(own_mass))?;
        let unit_inertia = inertia.map_or(own_inertia, |inertia| inertia * (1.0 / mass));
        Ok(Substance { mass, shape: Some(solid.with_mass(centre.unwrap_or(own_centre), unit_inertia)) })
    }
}

/// Exactly symmetric. The bounds on a tumbling spin hold only for a tensor that a real body can have.
fn checked_inertia<D: Dimension>(inertia: D::Inertia) -> Result<D::Inertia, Error> {
    let tensor = inertia.to_tensor();
    tensor.to_cols_array().into_iter().try_for_each(|entry| error::finite("inertia", entry).map(drop))?;
    let trace: f64 =
        (0..3).map(|axis| error::positive("inertia", tensor.col(axis)[axis])).sum::<Result<_, _>>()?;
    if !tensor.abs_diff_eq(tensor.transpose(), TENSOR_PRECISION * trace) {
        return Err(Error::invalid("inertia", "must be a symmetric tensor"));
    }
    let tensor = (tensor + tensor.transpose()) * 0.5;
    let scaled = tensor * (1.0 / trace);
    if !is_positive_definite(scaled)
        || !is_positive_definite(DMat3::IDENTITY * (0.5 + TENSOR_PRECISION) - scaled)
    {
        return Err(Error::invalid(
            "inertia",
            "must have positive principal moments, none above the sum of the other two",
        ));
    }
    Ok(D::Inertia::from_tensor(tensor))
}

/// Sylvester's criterion.
fn is_positive_definite(matrix: DMat3) -> bool {
    let minor = matrix.x_axis.truncate().perp_dot(matrix.y_axis.truncate());
    matrix.x_axis.x > 0.0 && minor > 0.0 && matrix.determinant() > 0.0
}

impl<D: Dimension> BodyState<D> {
    /// The moment of inertia about the centre of mass, in the body's own axes. Infinite unless the body is dynamic.
    pub fn inertia(&self) -> D::Inertia {
        if self.is_dynamic() {
            self.shape.unit_inertia() * self.mass
        } else {
            D::Inertia::uniform(f64::INFINITY)
        }
    }

    /// About the body's own centre of mass, in world axes. Zero unless the body is dynamic.
    pub fn angular_momentum(&self) -> D::Spin {
        if !self.is_dynamic() {
            return D::Spin::NONE;
        }
        let (rotation, spin) = self.turn_at(self.clock.now());
        rotation.rotate_spin(self.inertia().times(rotation.inverse().rotate_spin(spin)))
    }
}
