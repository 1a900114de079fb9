//! A body of a world as the `prall.Body` that would make it again.

use prall::{BodyState, Combine, Lock};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::dimension::Dim;
use crate::error::Result;
use crate::numbers::{Object, handle_number, to_python};
use crate::records::{Record, class};

/// A dict of keywords, without those whose value is None.
macro_rules! keywords {
    ($py:ident, $($name:ident: $value:expr),* $(,)?) => {{
        let keywords = PyDict::new($py);
        $(
            let value = pyo3::IntoPyObjectExt::into_bound_py_any($value, $py)?;
            if !value.is_none() {
                keywords.set_item(stringify!($name), value)?;
            }
        )*
        keywords
    }};
}

pub fn describe<'py, D: Dim>(py: Python<'py>, state: &BodyState<D>) -> Result<Object<'py>> {
    let body = state.definition();
    let options = &body.options;
    let vector = |vector: Option<D::Vector>| vector.map(|vector| to_python(py, vector));
    let rule = |rule: Option<Combine>| rule.map(|rule| format!("{rule:?}").to_lowercase());
    let parts = PyDict::new(py);
    for (number, part) in &options.parts {
        let keywords = keywords!(
            py,
            density: part.density,
            restitution: part.restitution,
            friction: part.friction,
            combine: rule(part.combine),
            friction_combine: rule(part.friction_combine),
            tangential_restitution: part.tangential_restitution,
            surface_velocity: vector(part.surface_velocity),
            rolling_friction: part.rolling_friction,
            twist_friction: part.twist_friction,
            layers: part.layers,
            hits: part.hits,
            sensor: part.sensor,
        );
        parts.set_item(number, keywords)?;
    }
    let locks = Lock::NAMED.into_iter().filter(|&(_, axis)| options.lock.contains(axis));
    let keywords = keywords!(
        py,
        at: to_python(py, body.pose.position),
        rotated: to_python(py, body.pose.rotation),
        velocity: to_python(py, body.velocity),
        spin: to_python(py, body.spin),
        mass: body.mass,
        density: body.mass.is_none().then_some(body.density),
        centre_of_mass: vector(options.centre_of_mass),
        inertia: options.inertia.map(|inertia| D::write_inertia(py, inertia)).transpose()?,
        restitution: body.restitution,
        friction: body.friction,
        combine: rule(options.combine),
        friction_combine: rule(options.friction_combine),
        tangential_restitution: options.tangential_restitution,
        surface_velocity: vector(options.surface_velocity),
        lock: locks.map(|(name, _)| name).collect::<Vec<_>>(),
        parts: parts,
        rolling_friction: options.rolling_friction,
        twist_friction: options.twist_friction,
        damping: options.damping,
        spin_damping: options.spin_damping,
        gravity_scale: options.gravity_scale,
        lock_rotation: body.lock_rotation,
        layers: body.layers,
        hits: body.hits,
        sensor: body.sensor,
        one_way: vector(options.one_way),
        ignores: options.ignores.iter().copied().map(handle_number).collect::<Vec<_>>(),
        target: options.target.map(handle_number),
        aimed_by: options.aimed_by.map(handle_number),
        exempt: options.exempt,
        user_data: body.user_data,
    );
    let arguments = (body.motion.record(py)?, D::wrap(state.shape().clone()));
    Ok(class!(py, "prall", "Body").call(arguments, Some(&keywords))?)
}
