//! A body's options by name, in both directions. The names are those of the engine's builder methods.

use prall::{Body, BodyState, Combine, Lock, Motion, PartOptions, Preset};

use crate::argument::{Argument, Entries, Invalid, take, unknown, word_for};
use crate::dimension::Dim;
use crate::fields;
use crate::value::{Fields, Value, stated};

pub const MOTIONS: &[(&str, Motion)] =
    &[("fixed", Motion::Fixed), ("kinematic", Motion::Kinematic), ("dynamic", Motion::Dynamic)];

pub const RULES: &[(&str, Combine)] =
    &[("mean", Combine::Mean), ("min", Combine::Min), ("product", Combine::Product), ("max", Combine::Max)];

pub const PRESETS: &[(&str, Preset)] = &[
    ("wood", Preset::Wood),
    ("stone", Preset::Stone),
    ("steel", Preset::Steel),
    ("rubber", Preset::Rubber),
    ("ice", Preset::Ice),
];

/// Applies the options to a body. One that holds nothing is taken away.
pub fn with_options<D: Dim, A: Argument>(
    mut body: Body<D>,
    mut options: Entries<A>,
) -> Result<Body<D>, A::Error> {
    if ["mass", "density"].iter().all(|name| options.iter().any(|option| option.0 == *name)) {
        return Err(Invalid::new("mass", "cannot be given together with a density").into());
    }
    // The preset comes first, since the other options override it.
    if let Some(preset) = take(&mut options, "material") {
        body = body.material(preset.word("material", PRESETS)?);
    }
    for (name, value) in &options {
        body = if value.is_nothing() { without_option(body, name)? } else { with_option(body, name, value)? };
    }
    Ok(body)
}

fn with_option<D: Dim, A: Argument>(mut body: Body<D>, name: &str, value: &A) -> Result<Body<D>, A::Error> {
    let (number, vector) = (|| value.numbers::<f64>(name), || value.numbers::<D::Vector>(name));
    Ok(match name {
        "at" => body.at(vector()?),
        "rotated" => body.rotated(value.numbers::<D::Rotation>(name)?),
        "velocity" => body.velocity(vector()?),
        "spin" => body.spin(value.numbers::<D::Spin>(name)?),
        "mass" => body.mass(number()?),
        "density" => body.density(number()?),
        "centre_of_mass" => body.centre_of_mass(vector()?),
        "inertia" => {
            let (axes, numbers) = value.array(name)?;
            let wrong = || Invalid::new(name, format!("must be {}", D::INERTIA));
            body.inertia(D::inertia(&axes, &numbers).ok_or_else(wrong)?)
        }
        "restitution" => body.restitution(number()?),
        "friction" => body.friction(number()?),
        "combine" => body.combine(value.word(name, RULES)?),
        "friction_combine" => body.friction_combine(value.word(name, RULES)?),
        "tangential_restitution" => body.tangential_restitution(number()?),
        "surface_velocity" => body.surface_velocity(vector()?),
        "lock" => body.lock(lock(value)?),
        "parts" => with_parts(body, value)?,
        "rolling_friction" => body.rolling_friction(number()?),
        "twist_friction" => body.twist_friction(number()?),
        "damping" => body.damping(number()?),
        "spin_damping" => body.spin_damping(number()?),
        "gravity_scale" => body.gravity_scale(number()?),
        "lock_rotation" => body.lock_rotation(value.flag(name)?),
        "layers" => body.layers(value.bits(name)?),
        "hits" => body.hits(value.bits(name)?),
        "sensor" => body.sensor(value.flag(name)?),
        "one_way" => body.one_way(vector()?),
        "ignores" => {
            body.definition_mut().options.ignores = value.bodies(name)?;
            body
        }
        "target" => body.target(value.body(name)?),
        "aimed_by" => body.aimed_by(value.body(name)?),
        "exempt" => body.exempt(value.flag(name)?),
        "user_data" => body.user_data(value.bits(name)?),
        _ => return Err(unknown(name, "a body").into()),
    })
}

fn without_option<D: Dim>(mut body: Body<D>, name: &str) -> Result<Body<D>, Invalid> {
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
        _ => return Err(Invalid::new(name, "must have a value")),
    }
    Ok(body)
}

fn lock<A: Argument>(axes: &A) -> Result<Lock, A::Error> {
    axes.items("lock")?.iter().try_fold(Lock::NONE, |lock, axis| Ok(lock | axis.word("lock", &Lock::NAMED)?))
}

/// They replace those that the body had.
fn with_parts<D: Dim, A: Argument>(mut body: Body<D>, parts: &A) -> Result<Body<D>, A::Error> {
    body.definition_mut().options.parts.clear();
    for (number, options) in parts.entries("parts")? {
        let wrong =
            |_| Invalid::new("parts", format!("must have the parts' numbers as keys, but has {number:?}"));
        let (number, mut options) = (number.parse().map_err(wrong)?, options.entries("parts")?);
        let mut part = PartOptions::new();
        if let Some(preset) = take(&mut options, "material") {
            part = part.material(preset.word("material", PRESETS)?);
        }
        for (name, value) in &options {
            part = with_part_option(part, name, value)?;
        }
        body = body.part(number, part);
    }
    Ok(body)
}

fn with_part_option<D: Dim, A: Argument>(
    part: PartOptions<D>,
    name: &str,
    value: &A,
) -> Result<PartOptions<D>, A::Error> {
    Ok(match name {
        "density" => part.density(value.numbers(name)?),
        "restitution" => part.restitution(value.numbers(name)?),
        "friction" => part.friction(value.numbers(name)?),
        "combine" => part.combine(value.word(name, RULES)?),
        "friction_combine" => part.friction_combine(value.word(name, RULES)?),
        "tangential_restitution" => part.tangential_restitution(value.numbers(name)?),
        "surface_velocity" => part.surface_velocity(value.numbers::<D::Vector>(name)?),
        "rolling_friction" => part.rolling_friction(value.numbers(name)?),
        "twist_friction" => part.twist_friction(value.numbers(name)?),
        "layers" => part.layers(value.bits(name)?),
        "hits" => part.hits(value.bits(name)?),
        "sensor" => part.sensor(value.flag(name)?),
        _ => return Err(unknown(name, "a part").into()),
    })
}

fn rule(rule: Option<Combine>) -> Option<Value> {
    rule.map(|rule| Value::Word(word_for(RULES, &rule)))
}

fn part_options<D: Dim>(part: &PartOptions<D>) -> Fields {
    stated(fields! {
        density: part.density,
        restitution: part.restitution,
        friction: part.friction,
        combine: rule(part.combine),
        friction_combine: rule(part.friction_combine),
        tangential_restitution: part.tangential_restitution,
        surface_velocity: part.surface_velocity,
        rolling_friction: part.rolling_friction,
        twist_friction: part.twist_friction,
        layers: part.layers.map(Value::Bits),
        hits: part.hits.map(Value::Bits),
        sensor: part.sensor,
    })
}

/// The options that would make a body of a world again, with its motion and its shape.
pub fn options_of<D: Dim>(state: &BodyState<D>) -> Fields {
    let body = state.definition();
    let options = &body.options;
    let locks = Lock::NAMED.into_iter().filter(|&(_, axis)| options.lock.contains(axis));
    stated(fields! {
        at: body.pose.position,
        rotated: body.pose.rotation,
        velocity: body.velocity,
        spin: body.spin,
        mass: body.mass,
        density: body.mass.is_none().then_some(body.density),
        centre_of_mass: options.centre_of_mass,
        inertia: options.inertia.map(D::inertia_value),
        restitution: body.restitution,
        friction: body.friction,
        combine: rule(options.combine),
        friction_combine: rule(options.friction_combine),
        tangential_restitution: options.tangential_restitution,
        surface_velocity: options.surface_velocity,
        lock: Value::List(locks.map(|(name, _)| Value::Word(name)).collect()),
        parts: Value::Parts(options.parts.iter().map(|(number, part)| (*number, part_options(part))).collect()),
        rolling_friction: options.rolling_friction,
        twist_friction: options.twist_friction,
        damping: options.damping,
        spin_damping: options.spin_damping,
        gravity_scale: options.gravity_scale,
        lock_rotation: body.lock_rotation,
        layers: Value::Bits(body.layers),
        hits: Value::Bits(body.hits),
        sensor: body.sensor,
        one_way: options.one_way,
        ignores: options.ignores,
        target: options.target,
        aimed_by: options.aimed_by,
        exempt: options.exempt,
        user_data: Value::Bits(body.user_data),
    })
}
