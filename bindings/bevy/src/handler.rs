//! The step, and the game's say in each impact during it.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{BoxedSystem, RunSystemError, SystemInput};
use bevy_time::{Fixed, Time};
use prall::{BodyId, D2, D3};

use crate::error::Error;
use crate::messages::Impact;
use crate::physics::Physics;
use crate::space::{Space, spin_to_bevy, spin_to_engine, to_bevy, to_engine};

/// The handler of 2D impacts.
pub type ImpactHandler2 = ImpactHandler<D2>;
/// The handler of 3D impacts.
pub type ImpactHandler3 = ImpactHandler<D3>;

/// While this resource exists, its system decides each impact at its exact time, in the middle of the step.
#[derive(Resource)]
pub struct ImpactHandler<D: Space> {
    system: BoxedSystem<Collision<'static, D>>,
    is_initialised: bool,
}

impl<D: Space> ImpactHandler<D> {
    /// The system's first parameter is a [`Collision`]. It may take any others but this dimension's [`Physics`].
    /// Components are as they were before the step, and commands take effect after it.
    pub fn new<M>(system: impl IntoSystem<Collision<'static, D>, (), M>) -> Self {
        Self { system: Box::new(IntoSystem::into_system(system)), is_initialised: false }
    }
}

/// A 2D impact that is about to happen.
pub type Collision2<'a> = Collision<'a, D2>;
/// A 3D impact that is about to happen.
pub type Collision3<'a> = Collision<'a, D3>;

/// An impact that is about to happen. It dereferences to the [`Impact`]. Left alone, the two bodies bounce.
///
/// Velocities are those of the centre of mass. Any third entity gives `None` or an error.
#[derive(Debug)]
pub struct Collision<'a, D: Space> {
    impact: Impact<D>,
    engine: &'a mut prall::Collision<D>,
    doomed: &'a mut Vec<(BodyId, Entity)>,
}

impl<D: Space> SystemInput for Collision<'_, D> {
    type Param<'a> = Collision<'a, D>;
    type Inner<'a> = Collision<'a, D>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

impl<D: Space> Deref for Collision<'_, D> {
    type Target = Impact<D>;

    fn deref(&self) -> &Impact<D> {
        &self.impact
    }
}

impl<D: Space> Collision<'_, D> {
    fn id(&self, body: Entity) -> Result<BodyId, Error> {
        let sides = [(self.impact.a, self.engine.a), (self.impact.b, self.engine.b)];
        sides.into_iter().find(|side| side.0 == body).map(|side| side.1).ok_or(Error::NotInCollision(body))
    }

    /// The velocity with which one of the two arrives.
    pub fn velocity_before(&self, body: Entity) -> Option<D::Vec> {
        self.engine.velocity_before(self.id(body).ok()?).map(to_bevy::<D>)
    }

    /// The velocity with which it will leave.
    pub fn velocity_after(&self, body: Entity) -> Option<D::Vec> {
        self.engine.velocity_after(self.id(body).ok()?).map(to_bevy::<D>)
    }

    /// The spin with which it arrives.
    pub fn spin_before(&self, body: Entity) -> Option<D::Angular> {
        self.engine.spin_before(self.id(body).ok()?).map(spin_to_bevy::<D>)
    }

    /// The spin with which it will leave.
    pub fn spin_after(&self, body: Entity) -> Option<D::Angular> {
        self.engine.spin_after(self.id(body).ok()?).map(spin_to_bevy::<D>)
    }

    /// Sets the velocity with which a dynamic body leaves. If the two then still close in, they pass.
    pub fn set_velocity(&mut self, body: Entity, velocity: D::Vec) -> Result<(), Error> {
        Ok(self.engine.set_velocity(self.id(body)?, to_engine::<D>(velocity))?)
    }

    /// Sets the spin with which a dynamic body leaves.
    pub fn set_spin(&mut self, body: Entity, spin: D::Angular) -> Result<(), Error> {
        Ok(self.engine.set_spin(self.id(body)?, spin_to_engine::<D>(spin))?)
    }

    /// Lets the two fly on as they came. They ignore each other until they have parted, and no message is written.
    pub fn pass(&mut self) {
        self.engine.pass();
    }

    /// Takes one of the two out of the world right after this impact, so that nothing else hits it. Its entity is
    /// despawned after the step's observers have run. The other still bounces, unless they [pass](Self::pass).
    pub fn despawn(&mut self, body: Entity) -> Result<(), Error> {
        let id = self.id(body)?;
        self.engine.remove(id)?;
        self.doomed.push((id, body));
        Ok(())
    }
}

pub(crate) fn step<D: Space>(app: &mut World) {
    let time = *app.resource::<Time<Fixed>>();
    let (dt, start) = (time.timestep().as_secs_f64(), app.resource::<Physics<D>>().world.time());
    app.resource_mut::<Physics<D>>().stepped_at = time.elapsed();
    let handled = app.try_resource_scope(|app, mut handler: Mut<ImpactHandler<D>>| {
        if !std::mem::replace(&mut handler.is_initialised, true) {
            handler.system.initialize(app);
        }
        app.resource_scope(|app, mut physics| step_with(&mut physics, dt, &mut handler, app))
    });
    let stepped = handled.unwrap_or_else(|| app.resource_mut::<Physics<D>>().world.step(dt).map(drop));
    let stepped = stepped.inspect_err(|error| log::error!("no step: {error}"));
    app.resource_mut::<Physics<D>>().step_start = stepped.ok().map(|()| start);
}

fn step_with<D: Space>(
    physics: &mut Physics<D>,
    dt: f64,
    handler: &mut ImpactHandler<D>,
    app: &mut World,
) -> Result<(), prall::Error> {
    let Physics { world, links, scenery, doomed, .. } = physics;
    let mut failure = None;
    world.step_with(dt, |engine| {
        let side = |id, part| {
            let entity = Entity::try_from_bits(engine.user_data(id)?)?;
            let link = links.get(&entity).or_else(|| scenery.get(entity)).filter(|link| link.id == id)?;
            Some([entity, link.recipe.entity_of(part).unwrap_or(entity)])
        };
        let (Some(a), Some(b)) = (side(engine.a, engine.part_a), side(engine.b, engine.part_b)) else {
            return;
        };
        let collision = Collision { impact: Impact::new(engine, a, b), engine, doomed };
        if let Err(RunSystemError::Failed(error)) =
            handler.system.run_without_applying_deferred(collision, app)
        {
            failure = Some(error);
        }
    })?;
    if let Some(error) = failure {
        log::error!("the `ImpactHandler` has failed: {error}");
    }
    physics.retired.extend(physics.doomed.iter().copied());
    Ok(())
}

/// Carries out what the handler has asked for, once the step's results are in the components.
pub(crate) fn finish<D: Space>(app: &mut World) {
    app.try_resource_scope(|app, mut handler: Mut<ImpactHandler<D>>| {
        if handler.is_initialised {
            handler.system.apply_deferred(app);
        }
    });
    for (_, entity) in std::mem::take(&mut app.resource_mut::<Physics<D>>().doomed) {
        // An observer or the handler's own commands may have despawned it already.
        app.try_despawn(entity).ok();
    }
}
