//! The formulas of an impact. The engine's trust their input, so these check it first.

use prall::glam::DVec3;
use prall::{Vector as _, response};
use prall_common::dimension::Dim;
use prall_common::in_dimensions;
use pyo3::prelude::*;

use crate::error::{Result, invalid};
use crate::numbers::{Object, bounded, dimensions_of, one, to_python};

type Two<'py> = (Object<'py>, Object<'py>);

fn vector<D: Dim>(name: &str, value: &Object) -> Result<D::Vector> {
    bounded(name, one(name, value)?)
}

fn direction<D: Dim>(name: &str, value: &Object) -> Result<D::Vector> {
    vector::<D>(name, value)?.try_normalize().ok_or_else(|| invalid(name, "must not be zero"))
}

fn not_negative(name: &str, value: f64) -> Result<f64> {
    let wrong = || invalid(name, format!("must not be negative, but is {value:?}"));
    Some(bounded(name, value)?).filter(|&value| value >= 0.0).ok_or_else(wrong)
}

fn two_masses(masses: &Object) -> Result<[f64; 2]> {
    let masses: [f64; 2] = one("masses", masses)?;
    let wrong = || invalid("masses", format!("must be at least 1e-30, but are {masses:?}"));
    Some(masses).filter(|masses| masses.iter().all(|&mass| mass >= 1e-30)).ok_or_else(wrong)
}

/// Reflects at a face that is perpendicular to a coordinate axis (0 is x): flips that component.
#[pyfunction]
pub fn reflect_axis<'py>(velocity: &Object<'py>, axis: usize) -> Result<Object<'py>> {
    let dimensions = dimensions_of("velocity", velocity)?;
    if axis >= dimensions {
        return Err(invalid("axis", format!("must be below {dimensions}, but is {axis}")));
    }
    in_dimensions!(
        dimensions,
        Ok(to_python(velocity.py(), response::reflect_axis(vector::<D>("velocity", velocity)?, axis)))
    )
}

/// Reflects at any face: v - 2(v·n)n.
#[pyfunction]
pub fn reflect<'py>(velocity: &Object<'py>, normal: &Object) -> Result<Object<'py>> {
    reflect_lossy(velocity, normal, 1.0)
}

/// Reflects and keeps the share `restitution` of the central speed.
#[pyfunction]
pub fn reflect_lossy<'py>(velocity: &Object<'py>, normal: &Object, restitution: f64) -> Result<Object<'py>> {
    in_dimensions!(dimensions_of("velocity", velocity)?, {
        let (before, normal) = (vector::<D>("velocity", velocity)?, direction::<D>("normal", normal)?);
        Ok(to_python(
            velocity.py(),
            response::reflect_lossy(before, normal, not_negative("restitution", restitution)?),
        ))
    })
}

/// The central part of a velocity, along the normal, and the tangential rest.
#[pyfunction]
pub fn split<'py>(py: Python<'py>, velocity: &Object, normal: &Object) -> Result<Two<'py>> {
    in_dimensions!(dimensions_of("velocity", velocity)?, {
        let (central, rest) =
            response::split(vector::<D>("velocity", velocity)?, direction::<D>("normal", normal)?);
        Ok((to_python(py, central), to_python(py, rest)))
    })
}

/// The speeds of two masses on a line after their impact.
#[pyfunction]
pub fn collide_on_line(masses: &Object, speeds: &Object, restitution: f64) -> Result<(f64, f64)> {
    let speeds = bounded("speeds", one("speeds", speeds)?)?;
    Ok(response::collide_on_line(two_masses(masses)?, speeds, not_negative("restitution", restitution)?)
        .into())
}

/// The velocities of two masses after their impact along `axis`. Only the parts along it change.
#[pyfunction]
pub fn collide<'py>(
    py: Python<'py>,
    masses: &Object,
    velocities: [Object; 2],
    axis: &Object,
    restitution: f64,
) -> Result<Two<'py>> {
    let (masses, restitution) = (two_masses(masses)?, not_negative("restitution", restitution)?);
    in_dimensions!(dimensions_of("axis", axis)?, {
        let [a, b] = velocities.map(|velocity| vector::<D>("velocities", &velocity));
        let after = response::collide(masses, [a?, b?], direction::<D>("axis", axis)?, restitution);
        Ok(after.map(|velocity| to_python(py, velocity)).into())
    })
}

/// The impulse that turns a closing speed into `restitution` times that speed apart. For a central hit, the
/// inverse effective mass is 1/ma + 1/mb.
#[pyfunction]
pub fn impulse(closing_speed: f64, inverse_effective_mass: f64, restitution: f64) -> Result<f64> {
    Ok(response::impulse(
        bounded("closing_speed", closing_speed)?,
        not_negative("inverse_effective_mass", inverse_effective_mass)?,
        not_negative("restitution", restitution)?,
    ))
}

/// Two unit vectors that span the collision plane, in 3D. With the normal first, the three are right-handed.
#[pyfunction]
pub fn collision_plane<'py>(normal: &Object<'py>) -> Result<Two<'py>> {
    let plane: [DVec3; 2] = response::collision_plane(direction::<prall::D3>("normal", normal)?);
    Ok(plane.map(|axis| to_python(normal.py(), axis)).into())
}
