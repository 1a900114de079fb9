//! From a body's data to the engine's body.

use prall::{Body, BodyDefinition, BodyId, PartOptions};

use super::dimension::vector;
use super::names::Namer;
use super::{Loader, Placed, SceneDimension, Simulation};
use crate::error::{Error, Within};
use crate::{BodySpec, PartOptionsSpec, Scene};

pub(super) fn add_all<D: SceneDimension>(
    scene: &Scene,
    namer: &Namer,
    loader: &mut Loader<D>,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    for (index, spec) in scene.bodies.iter().enumerate() {
        let mut add = || {
            let body = describe(spec, loader.place(spec)?, simulation)?;
            simulation.add(namer.body(index), body).map_err(Error::from)
        };
        add().in_item(index, spec.name.as_deref()).under("body")?;
    }
    Ok(())
}

pub(super) fn link_all<D: SceneDimension>(
    scene: &Scene,
    namer: &Namer,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    for (index, spec) in scene.bodies.iter().enumerate() {
        let id = simulation.ids()[index];
        link(id, spec, namer, simulation).in_item(index, spec.name.as_deref()).under("body")?;
    }
    Ok(())
}

/// Every key but those that name other bodies.
pub(super) fn describe<D: SceneDimension>(
    spec: &BodySpec,
    placed: Placed<D>,
    simulation: &Simulation<D>,
) -> Result<Body<D>, Error> {
    if spec.mass.is_some() && spec.density.is_some() {
        return Err(Error::key("density", "cannot be given together with `mass`"));
    }
    let mut body = BodyDefinition::DEFAULT;
    spec.material.iter().for_each(|&preset| body.set_material(preset));
    body.motion = spec.effective_motion();
    (body.pose, body.velocity, body.spin) = (placed.pose, placed.velocity, placed.spin);
    (body.mass, body.density) = (spec.mass, spec.density.unwrap_or(body.density));
    (body.layers, body.hits) = simulation.layer_bits(spec);
    body.restitution = spec.restitution;
    body.friction = spec.friction;
    body.lock_rotation = spec.lock_rotation;
    body.sensor = spec.sensor;
    body.options.combine = spec.combine.or(body.options.combine);
    body.options.friction_combine = spec.friction_combine.or(body.options.friction_combine);
    body.options.tangential_restitution = spec.tangential_restitution;
    body.options.surface_velocity = belt::<D>(&spec.surface_velocity)?;
    body.options.lock = spec.lock;
    body.options.rolling_friction = spec.rolling_friction;
    body.options.twist_friction = spec.twist_friction;
    body.options.damping = spec.damping;
    body.options.spin_damping = spec.spin_damping;
    body.options.gravity_scale = spec.gravity_scale;
    body.options.exempt = spec.exempt;
    body.options.one_way = spec.one_way.as_deref().map(vector::<D>).transpose().under("one_way")?;
    body.options.centre_of_mass =
        spec.centre_of_mass.as_deref().map(vector::<D>).transpose().under("centre_of_mass")?;
    body.options.inertia = spec.inertia.as_ref().map(D::inertia).transpose().under("inertia")?;
    for (index, part) in
        spec.shape.parts().iter().enumerate().filter(|(_, part)| part.options != PartOptionsSpec::default())
    {
        let options =
            describe_part(&part.options, simulation).in_item(index, None).under("parts").under("shape")?;
        body.options.parts.push((index as u32, options));
    }
    Ok(Body::from_definition(body, placed.shape))
}

fn describe_part<D: SceneDimension>(
    spec: &PartOptionsSpec,
    simulation: &Simulation<D>,
) -> Result<PartOptions<D>, Error> {
    let mut part = spec.material.into_iter().fold(PartOptions::new(), PartOptions::material);
    part.density = spec.density.or(part.density);
    part.restitution = spec.restitution.or(part.restitution);
    part.friction = spec.friction.or(part.friction);
    part.combine = spec.combine.or(part.combine);
    part.friction_combine = spec.friction_combine.or(part.friction_combine);
    part.rolling_friction = spec.rolling_friction.or(part.rolling_friction);
    (part.twist_friction, part.tangential_restitution) = (spec.twist_friction, spec.tangential_restitution);
    (part.layers, part.hits) = (simulation.layers.bits(&spec.layers), simulation.layers.bits(&spec.hits));
    part.surface_velocity = belt::<D>(&spec.surface_velocity)?;
    Ok(part.sensor(spec.sensor))
}

fn belt<D: SceneDimension>(velocity: &Option<Vec<f64>>) -> Result<Option<D::Vector>, Error> {
    velocity.as_deref().map(vector::<D>).transpose().under("surface_velocity")
}

/// The keys that name other bodies.
pub(super) fn link<D: SceneDimension>(
    id: BodyId,
    spec: &BodySpec,
    namer: &Namer,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    let find = |name: &Option<String>| {
        name.as_deref().map(|name| namer.find(name).map(|index| simulation.ids()[index])).transpose()
    };
    let ignores = spec.ignored().iter().map(|name| Ok(simulation.ids()[namer.find(name)?]));
    let ignores = ignores.collect::<Result<Vec<_>, Error>>().under("ignores")?;
    let target = find(&spec.target).under("target")?;
    let shooter = find(&spec.aimed_by).under("aimed_by")?;
    if shooter.is_some() {
        simulation.world.set_aimed_by(id, shooter)?;
    }
    if !ignores.is_empty() {
        simulation.world.set_ignores(id, ignores)?;
    }
    if target.is_some() {
        simulation.world.set_target(id, target)?;
    }
    Ok(())
}
