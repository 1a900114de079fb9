//! From a body's data to the engine's body.

use prall::{Body, BodyId};

use super::dimension::vector;
use super::names::Namer;
use super::{Loader, Placed, SceneDimension, Simulation};
use crate::error::{Error, Within};
use crate::{BodySpec, Scene};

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
    // Afterwards, because a body may name one that comes later.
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
    let (layers, hits) = simulation.layer_bits(spec);
    let mut body = Body::new(spec.effective_motion(), placed.shape)
        .at(placed.pose.position)
        .rotated(placed.pose.rotation)
        .velocity(placed.velocity)
        .spin(placed.spin)
        .restitution(spec.restitution)
        .friction(spec.friction)
        .rolling_friction(spec.rolling_friction)
        .twist_friction(spec.twist_friction)
        .damping(spec.damping)
        .spin_damping(spec.spin_damping)
        .gravity_scale(spec.gravity_scale)
        .lock_rotation(spec.lock_rotation)
        .layers(layers)
        .hits(hits)
        .exempt(spec.exempt)
        .sensor(spec.sensor);
    body = match (spec.mass, spec.density) {
        (Some(_), Some(_)) => return Err(Error::key("density", "cannot be given together with `mass`")),
        (Some(mass), None) => body.mass(mass),
        (None, Some(density)) => body.density(density),
        (None, None) => body,
    };
    if let Some(rule) = spec.combine {
        body = body.combine(rule);
    }
    if let Some(direction) = &spec.one_way {
        body = body.one_way(vector::<D>(direction).under("one_way")?);
    }
    Ok(body)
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
    let (ignores, target) = (find(&spec.ignores).under("ignores")?, find(&spec.target).under("target")?);
    let shooter = find(&spec.aimed_by).under("aimed_by")?;
    if shooter.is_some() {
        simulation.world.set_aimed_by(id, shooter)?;
    }
    if ignores.is_some() {
        simulation.world.set_ignores(id, ignores)?;
    }
    if target.is_some() {
        simulation.world.set_target(id, target)?;
    }
    Ok(())
}
