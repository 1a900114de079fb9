//! Adding the bodies of levels to a world.

mod joints;
mod keys;
mod plan;

use std::sync::Arc;

use prall::{BodyId, JointId, World};

pub use self::joints::LevelJoint;
pub(super) use self::plan::{Plan, options};
use super::layers::Layers;
use super::names::Namer;
use super::{Loader, SceneDimension, Simulation, body};
use crate::error::{Error, Within};
use crate::import::{Format, Marker, Properties};
use crate::{LevelSpec, Scene};

/// What a level became.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AddedLevel {
    /// What the file turned out to be.
    pub format: Format,
    /// Its bodies.
    pub bodies: Vec<LevelBody>,
    /// Its joints. Only glTF has any.
    pub joints: Vec<LevelJoint>,
    /// Its spawn points and other places, in the world's coordinates.
    pub markers: Vec<Marker>,
    /// Every name that `only`, `except` and a rule can use, in the file's order.
    pub names: Vec<String>,
    /// Those of the `names` that belong to layers and groups of the file.
    pub groups: Vec<String>,
    /// The name of each bit of the bodies' `layers` and `hits`, from the lowest. The first is `default`.
    pub layers: Vec<String>,
    /// What was left out or assumed.
    pub warnings: Vec<String>,
}

/// One body of a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelBody {
    /// Its handle.
    pub id: BodyId,
    /// The object's name, or else its class, or else its layer's name. A second `coin` is `coin_2`.
    pub name: String,
    /// Empty if it has none.
    pub class: String,
    /// Its custom properties, with those that it inherits.
    pub properties: Properties,
}

impl AddedLevel {
    /// The body with this name.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.bodies.iter().find(|body| body.name == name).map(|body| body.id)
    }

    /// What the level says about a body, if that is one of its own. It looks through all of them.
    pub fn body(&self, id: BodyId) -> Option<&LevelBody> {
        self.bodies.iter().find(|body| body.id == id)
    }

    /// The joint with this name.
    pub fn find_joint(&self, name: &str) -> Option<JointId> {
        self.joints.iter().find(|joint| joint.name == name).map(|joint| joint.id)
    }

    /// The first marker with this name.
    pub fn marker(&self, name: &str) -> Option<&Marker> {
        self.markers.iter().find(|marker| marker.name == name)
    }
}

impl LevelSpec {
    /// Reads the file and adds its bodies to a world, all of them or none. Paths are relative to the working
    /// directory.
    ///
    /// ```no_run
    /// # use prall_scene::LevelSpec;
    /// let mut world = prall::World2::new();
    /// let level = LevelSpec::new("castle.tmx").rule("ladder", "sensor", true).add_to(&mut world)?;
    /// let (exit, start) = (level.find("exit"), level.marker("start"));
    /// # Ok::<(), prall_scene::Error>(())
    /// ```
    pub fn add_to<D: SceneDimension>(&self, world: &mut World<D>) -> Result<AddedLevel, Error> {
        let scene = Scene::new(D::AXES as u32);
        let plans = [Loader::default().plan(self)?];
        let namer = Namer::new(&scene, &plans)?;
        let mut warnings = plans[0].warnings.clone();
        let layers = Layers::new(&scene, &plans, &mut warnings)?;

        let mut simulation = Simulation::new(std::mem::take(world), scene.dt, scene.time);
        simulation.layers = layers;
        let added = add(&plans[0], &namer, &mut simulation).and_then(|level| {
            Ok(AddedLevel { joints: joints::add(&plans[0], &level.bodies, &mut simulation)?, ..level })
        });
        if added.is_err() {
            simulation.ids().to_vec().into_iter().for_each(|id| _ = simulation.world.remove(id));
        }
        *world = simulation.world;
        Ok(AddedLevel { warnings, ..added? })
    }
}

/// Reads every level of a scene.
pub(super) fn plan_all<D: SceneDimension>(
    scene: &Scene,
    loader: &mut Loader<D>,
) -> Result<Vec<Arc<Plan<D>>>, Error> {
    let plans = scene.levels.iter().enumerate().map(|(index, level)| loader.plan(level).in_item(index, None));
    plans.collect::<Result<_, _>>().under("level")
}

pub(super) fn add_all<D: SceneDimension>(
    plans: &[Arc<Plan<D>>],
    namer: &Namer,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    for (index, plan) in plans.iter().enumerate() {
        let added = add(plan, namer, simulation).in_item(index, None).under("level")?;
        simulation.levels.push(added);
    }
    Ok(())
}

/// After the scene's own joints, which keep their names and come first.
pub(super) fn join_all<D: SceneDimension>(
    plans: &[Arc<Plan<D>>],
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    let mut levels = std::mem::take(&mut simulation.levels);
    for (index, (plan, level)) in plans.iter().zip(&mut levels).enumerate() {
        level.joints = joints::add(plan, &level.bodies, simulation).in_item(index, None).under("level")?;
    }
    simulation.levels = levels;
    Ok(())
}

/// Without its joints.
fn add<D: SceneDimension>(
    plan: &Plan<D>,
    namer: &Namer,
    simulation: &mut Simulation<D>,
) -> Result<AddedLevel, Error> {
    let mut bodies = Vec::new();
    for planned in &plan.bodies {
        let name = namer.body(simulation.ids().len());
        let body = body::describe(&planned.spec, planned.placed.clone(), simulation);
        let id = body
            .and_then(|body| Ok(simulation.add(name, body)?))
            .map_err(|error| plan::of_body(name, error))?;
        bodies.push(LevelBody {
            id,
            name: name.to_owned(),
            class: planned.class.clone(),
            properties: planned.properties.clone(),
        });
    }
    Ok(AddedLevel {
        format: plan.format,
        bodies,
        joints: Vec::new(),
        markers: plan.markers.clone(),
        names: plan.names.clone(),
        groups: plan.groups.clone(),
        layers: simulation.layers.0.clone(),
        warnings: plan.warnings.clone(),
    })
}
