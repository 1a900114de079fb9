//! From a scene's data to a world.

mod body;
mod box_tree;
pub(crate) mod dimension;
mod game;
mod joint;
pub(crate) mod layers;
mod level;
mod loader;
mod names;
mod overlaps;
mod placement;
mod simulation;
mod swarm;
mod wrap;

use prall::World;

pub use dimension::SceneDimension;
pub use level::{AddedLevel, LevelBody, LevelJoint};
pub use loader::{Loader, Placed};
pub use overlaps::Overlap;
pub use simulation::Simulation;

use crate::error::{Error, Within};
use crate::{Scene, Steps, limits};
use dimension::vector_or_zero;
use layers::Layers;
use names::Namer;

impl Scene {
    /// Checks every value, reads the geometry files, places the swarms and makes the world.
    ///
    /// `D` must be the scene's [`dimensions`](Self::dimensions).
    pub fn build<D: SceneDimension>(&self) -> Result<Simulation<D>, Error> {
        self.build_with(&mut Loader::new(self))
    }

    /// Like [`build`](Self::build). Files and shapes that `loader` has seen before are not read or made again.
    pub fn build_with<D: SceneDimension>(&self, loader: &mut Loader<D>) -> Result<Simulation<D>, Error> {
        build(self, loader).map_err(|error| self.placed(error))
    }
}

fn build<D: SceneDimension>(scene: &Scene, loader: &mut Loader<D>) -> Result<Simulation<D>, Error> {
    scene.check_header()?;
    if scene.dimensions as usize != D::AXES {
        let reason = format!("is {}, but a {}D world was asked for", scene.dimensions, D::AXES);
        return Err(Error::key("dimensions", reason));
    }
    Steps::new(scene.time, scene.dt)?;
    if let Some(snapshot) = &scene.origin.snapshot {
        return snapshot.restore(scene);
    }
    let levels = level::plan_all(scene, loader)?;
    check_body_count(scene, levels.iter().map(|level| level.bodies.len()).sum())?;
    let namer = Namer::new(scene, &levels)?;

    let mut world = World::new();
    world.set_gravity(vector_or_zero::<D>("gravity", &scene.gravity)?)?;
    world.set_sleep(scene.sleep);
    scene.work_limit.into_iter().for_each(|limit| world.set_work_limit(limit));
    world.set_wrap(scene.wrap.as_ref().map(wrap::build).transpose().under("wrap")?)?;
    world.set_method(scene.method);
    world.set_stiffness(scene.spring.as_ref().and_then(|spring| spring.stiffness)).under("spring")?;
    let mut simulation = Simulation::new(world, scene.dt, scene.time);
    simulation.layers = Layers::new(scene, &levels, &mut simulation.warnings)?;

    body::add_all(scene, &namer, loader, &mut simulation)?;
    level::add_all(&levels, &namer, &mut simulation)?;
    // Afterwards, because a body may name one that comes later.
    body::link_all(scene, &namer, &mut simulation)?;
    joint::add_all(scene, &namer, &mut simulation)?;
    level::join_all(&levels, &mut simulation)?;
    // Before the swarms, which must keep clear of closed portals.
    game::apply(scene, &namer, loader, &mut simulation)?;
    swarm::add_all(scene, &namer, loader, &mut simulation)?;

    simulation.y_down = loader.has_read_drawings();
    simulation.warnings.extend(loader.take_warnings());
    Ok(simulation)
}

fn check_body_count(scene: &Scene, in_levels: usize) -> Result<(), Error> {
    let reason = || format!("takes the scene past the limit of {} bodies", limits::BODIES);
    let mut left = limits::BODIES
        .checked_sub(scene.bodies.len() + in_levels)
        .ok_or_else(|| Error::key("body", reason()))? as u64;
    for (index, swarm) in scene.swarms.iter().enumerate() {
        let rest = left.checked_sub(swarm.count).ok_or_else(|| Error::key("count", reason()));
        left = rest.in_item(index, swarm.body.name.as_deref()).under("swarm")?;
    }
    Ok(())
}
