//! `prall.Body`, whose options are the engine's builder methods.

use prall::{Body, Combine, Lock, Motion, PartOptions, Preset, Shape};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{Fields, bits, body_id, fields, word};
use crate::dimension::Dim;
use crate::error::{Result, invalid, wrong_type};
use crate::numbers::{Object, handles, one};
use crate::records::class;

pub const MOTIONS: &[(&str, Motion)] =
    &[("fixed", Motion::Fixed), ("kinematic", Motion::Kinematic), ("dynamic", Motion::Dynamic)];
const RULES: &[(&str, Combine)] =
    &[("mean", Combine::Mean), ("min", Combine::Min), ("product", Combine::Product), ("max", Combine::Max)];

const PRESETS: &[(&str, Preset)] = &[
    ("wood", Preset::Wood),
    ("stone", Preset::Stone),
    ("steel", Preset::Steel),
    ("rubber", Preset::Rubber),
    ("ice", Preset::Ice),
];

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
pub fn with_options<D: Dim>(mut body: Body<D>, options: &Bound<PyDict>) -> Result<Body<D>> {
    let options = options.copy()?;
    if let Some(preset) = options.get_item("material")? {
        body = body.material(word("material", &preset, PRESETS)?);
        options.del_item("material")?;
    }
    for (name, value) in options {
        body = if value.is_none() {
            without_option(body, name.extract()?)?
        } else {
            with_option(body, name.extract()?, &value)?
        };
    }
    Ok(body)
}

fn with_option<D: Dim>(mut body: Body<D>, name: &str, value: &Object) -> Result<Body<D>> {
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
        "friction_combine" => body.friction_combine(word(name, value, RULES)?),
        "tangential_restitution" => body.tangential_restitution(one(name, value)?),
        "surface_velocity" => body.surface_velocity(one::<D::Vector>(name, value)?),
        "lock" => body.lock(lock(value)?),
        "parts" => with_parts(body, value)?,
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
        "ignores" => {
            body.definition_mut().options.ignores = handles(name, value)?;
            body
        }
        "target" => body.target(body_id(name, value)?),
        "aimed_by" => body.aimed_by(body_id(name, value)?),
        "exempt" => body.exempt(value.is_truthy()?),
        "user_data" => body.user_data(bits(name, value)?),
        _ => return Err(invalid(name, "is not an option of a body")),
    })
}

/// For a keyword whose value is None.
fn without_option<D: Dim>(mut body: Body<D>, name: &str) -> Result<Body<D>> {
    let options = &mut body.definition_mut().options;
    match name {
        "centre_of_mass" => options.centre_of_mass = None,
        "inertia" => options.inertia = None,
        "combine" => options.combine = None,
        "friction_combine" => options.friction_combine = None,
        "surface_velocity" => options.surface_velocity = None,
        "one_way" => options.one_way = None,
        "target" => options.target = None,
        "aimed_by" => options.aimed_by = None,
        _ => return Err(invalid(name, "cannot be None")),
    }
    Ok(body)
}

fn lock(value: &Object) -> Result<Lock> {
    let words: Vec<Object> = value.extract().map_err(|_| wrong_type("lock", "a list of axes", value))?;
    words.iter().try_fold(Lock::NONE, |lock, axis| Ok(lock | word("lock", axis, &Lock::NAMED)?))
}

/// They replace those that the body had.
fn with_parts<D: Dim>(mut body: Body<D>, value: &Object) -> Result<Body<D>> {
    let wrong = || wrong_type("parts", "a dict from a part's number to a dict of its keywords", value);
    body.definition_mut().options.parts.clear();
    for (number, keywords) in value.cast::<PyDict>().map_err(|_| wrong())?.copy()? {
        let (number, keywords) =
            (number.extract().map_err(|_| wrong())?, keywords.cast::<PyDict>().map_err(|_| wrong())?.copy()?);
        let preset =
            keywords.get_item("material")?.map(|preset| word("material", &preset, PRESETS)).transpose()?;
        let mut part = preset.into_iter().fold(PartOptions::new(), PartOptions::material);
        for (name, value) in keywords {
            part = with_part_option(part, name.extract()?, &value)?;
        }
        body = body.part(number, part);
    }
    Ok(body)
}

fn with_part_option<D: Dim>(part: PartOptions<D>, name: &str, value: &Object) -> Result<PartOptions<D>> {
    Ok(match name {
        "material" => part,
        "density" => part.density(one(name, value)?),
        "restitution" => part.restitution(one(name, value)?),
        "friction" => part.friction(one(name, value)?),
        "combine" => part.combine(word(name, value, RULES)?),
        "friction_combine" => part.friction_combine(word(name, value, RULES)?),
        "tangential_restitution" => part.tangential_restitution(one(name, value)?),
        "surface_velocity" => part.surface_velocity(one::<D::Vector>(name, value)?),
        "rolling_friction" => part.rolling_friction(one(name, value)?),
        "twist_friction" => part.twist_friction(one(name, value)?),
        "layers" => part.layers(bits(name, value)?),
        "hits" => part.hits(bits(name, value)?),
        "sensor" => part.sensor(value.is_truthy()?),
        _ => return Err(invalid(name, "is not an option of a part")),
    })
}
