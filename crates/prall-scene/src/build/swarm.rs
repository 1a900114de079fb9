//! Adding swarms to the world.

use prall::{Aabb, Motion, Pose, Shape, Vector};

use super::box_tree::BoxTree;
use super::dimension::vector;
use super::names::Namer;
use super::placement::{self, Member};
use super::{Loader, SceneDimension, Simulation, body};
use crate::drawing::wrap;
use crate::error::{Error, Within};
use crate::random::Random;
use crate::{BodySpec, Scene};

pub(super) fn add_all<D: SceneDimension>(
    scene: &Scene,
    namer: &Namer,
    loader: &mut Loader<D>,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    for (index, swarm) in scene.swarms.iter().enumerate() {
        add(scene, index, namer, loader, simulation)
            .in_item(index, swarm.body.name.as_deref())
            .under("swarm")?;
    }
    Ok(())
}

fn add<D: SceneDimension>(
    scene: &Scene,
    index: usize,
    namer: &Namer,
    loader: &mut Loader<D>,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    let swarm = &scene.swarms[index];
    if swarm.body.position.is_some() {
        return Err(Error::key(
            "position",
            "has no meaning in a swarm, which is placed between `min` and `max`",
        ));
    }
    if !(swarm.speed >= 0.0 && swarm.speed.is_finite()) {
        return Err(Error::key(
            "speed",
            format!("must be finite and not negative, but is {:?}", swarm.speed),
        ));
    }
    if swarm.speed > 0.0 && swarm.body.effective_motion() == Motion::Fixed {
        return Err(Error::key("speed", "must be 0, because the swarm's `motion` is fixed"));
    }
    let region =
        Aabb::from_corners(vector::<D>(&swarm.min).under("min")?, vector::<D>(&swarm.max).under("max")?);
    let placed = loader.place(&swarm.body)?;
    let template = body::describe(&swarm.body, placed.clone(), simulation)?;

    let mut random = Random::new(swarm.seed);
    let member = Member::new(&placed.shape, placed.pose.rotation)?;
    let obstacles = obstacles(&swarm.body, &region, simulation);
    let positions = placement::place(&member, swarm.count as usize, &region, &obstacles, &mut random)?;
    for (number, position) in positions.into_iter().enumerate() {
        let velocity = placed.velocity + random.direction::<D::Vector>() * swarm.speed;
        let id =
            simulation.add(&namer.member(index, number), template.clone().at(position).velocity(velocity))?;
        body::link(id, &swarm.body, namer, simulation)?;
    }
    Ok(())
}

/// The bodies so far that reach into the region and can collide with a member.
fn obstacles<D: SceneDimension>(
    member: &BodySpec,
    region: &Aabb<D>,
    simulation: &Simulation<D>,
) -> BoxTree<D, (Shape<D>, Pose<D>)> {
    let (layers, hits) = simulation.layer_bits(member);
    let bodies = simulation.world.bodies().map(|(_, body)| body);
    let in_the_way =
        bodies.filter(|body| !body.is_sensor() && layers & body.hits() != 0 && body.layers() & hits != 0);
    // A flat region holds only the members' origins, so it says nothing about what they reach.
    let is_flat = (region.max - region.min).min_element() == 0.0;
    BoxTree::new(in_the_way.flat_map(|body| {
        let near =
            wrap::images(&simulation.world, body).filter(|(_, bounds)| is_flat || bounds.overlaps(region));
        near.map(|(pose, bounds)| (bounds, (body.shape().clone(), pose)))
    }))
}
