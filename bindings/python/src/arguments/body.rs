//! `prall.Body`, whose options are the engine's builder methods.

use prall::{Body, Combine, Motion, Preset, Shape};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{Fields, bits, body_id, fields, word};
use crate::dimension::Dim;
use crate::error::{Result, invalid, wrong_type};
use crate::numbers::{Object, handles, one};
use crate::records::class;

const MOTIONS: &[(&str, Motion)] =
    &[("fixed", Motion::Fixed), ("kinematic", Motion::Kinematic), ("dynamic", Motion::Dynamic)];
const RULES: &[(&str, Combine)] =
    &[("mean", Combine::Mean), ("min", Combine::Min), ("product", Combine::Product), ("max", Combine::Max)];

const PRESETS: &[(&str, Preset)] =
    &[("wood", Preset::Wood), ("stone", Preset::Stone), ("steel", Preset::Steel), ("rubber", Preset::Rubber)];

pub fn body<D: Dim>(value: &Object) -> Result<Body<D>> {
    body_with_shape(value, Ok)
}

/// The body, with what `reshape` makes of its shape.
pub fn body_with_shape<D: Dim>(
    value: &Object,
    reshape: impl FnOnce(Shape<D>) -> Result<Shape<D>>,
) -> Result<Body<D>> {
    let fields = fields!("body", value, "prall", "Body");
    let body = Body::new(word("motion", &fields.get("motion")?, MOTIONS)?, reshape(fields.shape()?)?);
    with_options(body, &fields.get("options")?.cast_into::<PyDict>().map_err(PyErr::from)?)
}

/// The preset comes first, since the other keywords override it.
fn with_options<D: Dim>(mut body: Body<D>, options: &Bound<PyDict>) -> Result<Body<D>> {
    let options = options.copy()?;
    if let Some(preset) = options.get_item("material")? {
        body = body.material(word("material", &preset, PRESETS)?);
        options.del_item("material")?;
    }
    for (name, value) in options {
        body = with_option(body, name.extract()?, &value)?;
    }
    Ok(body)
}

fn with_option<D: Dim>(body: Body<D>, name: &str, value: &Object) -> Result<Body<D>> {
    Ok(match name {
        "at" => body.at(one::<D::Vector>(name, value)?),
        "rotated" => body.rotated(one::<D::Rotation>(name, value)?),
        "velocity" => body.velocity(one::<D::Vector>(name, value)?),
        "spin" => body.spin(one::<D::Spin>(name, value)?),
        "mass" => body.mass(one(name, value)?),
        "density" => body.density(one(name, value)?),
        "centre_of_mass" => body.centre_of_mass(one::<D::Vector>(name, value)?),
        "inertia" => body.inertia(D::read_inertia(value)?),
        "restitution" => body.restitution(one(name, value)?),
        "friction" => body.friction(one(name, value)?),
        "combine" => body.combine(word(name, value, RULES)?),
        "rolling_friction" => body.rolling_friction(one(name, value)?),
        "twist_friction" => body.twist_friction(one(name, value)?),
        "damping" => body.damping(one(name, value)?),
        "spin_damping" => body.spin_damping(one(name, value)?),
        "gravity_scale" => body.gravity_scale(one(name, value)?),
        "lock_rotation" => body.lock_rotation(value.is_truthy()?),
        "layers" => body.layers(bits(name, value)?),
        "hits" => body.hits(bits(name, value)?),
        "sensor" => body.sensor(value.is_truthy()?),
        "one_way" => body.one_way(one::<D::Vector>(name, value)?),
        "ignores" => handles(name, value)?.into_iter().fold(body, Body::ignores),
        "target" => body.target(body_id(name, value)?),
        "aimed_by" => body.aimed_by(body_id(name, value)?),
        "exempt" => body.exempt(value.is_truthy()?),
        "user_data" => body.user_data(bits(name, value)?),
        _ => return Err(invalid(name, "is not an option of a body")),
    })
}
