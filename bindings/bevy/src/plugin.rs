//! What runs when.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use prall::{D2, D3};

use crate::messages::{self, ContactChange, Impact, JointBreak, LimitReport, Refusal, SensorChange};
use crate::physics::Physics;
use crate::space::Space;
use crate::{handler, interpolation, sync};

/// The plugin for 2D.
pub type PrallPlugin2 = PrallPlugin<D2>;
/// The plugin for 3D.
pub type PrallPlugin3 = PrallPlugin<D3>;

/// Adds [`Physics`], and steps it on Bevy's fixed clock. An app may have one for each dimension.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PrallPlugin<D: Space> {
    gravity: D::Vec,
    interpolate: bool,
}

impl<D: Space> Default for PrallPlugin<D> {
    fn default() -> Self {
        Self { gravity: D::Vec::default(), interpolate: true }
    }
}

impl<D: Space> PrallPlugin<D> {
    /// The acceleration of every dynamic body. Default zero.
    pub fn gravity(self, gravity: D::Vec) -> Self {
        Self { gravity, ..self }
    }

    /// Whether `Transform`s move smoothly between steps, up to one step late. Default true.
    pub fn interpolate(self, interpolate: bool) -> Self {
        Self { interpolate, ..self }
    }
}

/// The step, in `FixedPostUpdate`. It reads the components, moves the bodies, and writes components and messages.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrallStep;

// Not one generic `impl`, whose systems would be compiled in the game's crate: at every edit, and unoptimised.
impl Plugin for PrallPlugin2 {
    fn build(&self, app: &mut App) {
        self.add_to(app);
    }
}

impl Plugin for PrallPlugin3 {
    fn build(&self, app: &mut App) {
        self.add_to(app);
    }
}

impl<D: Space> PrallPlugin<D> {
    fn add_to(&self, app: &mut App) {
        let mut physics = Physics::<D>::new();
        if let Err(error) = physics.set_gravity(self.gravity) {
            log::error!("{error}");
        }
        app.insert_resource(physics)
            .init_resource::<Time<Fixed>>()
            .add_message::<Impact<D>>()
            .add_message::<SensorChange>()
            .add_message::<ContactChange>()
            .add_message::<JointBreak>()
            .add_message::<LimitReport>()
            .add_message::<Refusal>()
            .add_observer(sync::forget_despawned::<D>);

        // Reading before the loop too lets its queries and movers find what was spawned or moved outside it.
        let (before, after) =
            (RunFixedMainLoopSystems::BeforeFixedMainLoop, RunFixedMainLoopSystems::AfterFixedMainLoop);
        let read = || sync::unshelve_changed::<D>.pipe(sync::read::<D>);
        // Observers run at the sync point after both writes, so that they see the step's result and can change it.
        let step = (handler::step::<D>, messages::write::<D>, sync::write::<D>).chain_ignore_deferred();
        app.add_systems(RunFixedMainLoop, read().in_set(before)).add_systems(
            FixedPostUpdate,
            (read(), sync::read_joints::<D>, step, handler::finish::<D>).chain().in_set(PrallStep),
        );
        #[cfg(feature = "reflect")]
        crate::reflect::register(app);
        if self.interpolate {
            let restore = interpolation::show_step_end::<D>.before(sync::read::<D>).in_set(before);
            app.add_systems(
                RunFixedMainLoop,
                (restore, interpolation::show_between_steps::<D>.in_set(after)),
            );
        }
        #[cfg(feature = "mesh")]
        app.add_systems(RunFixedMainLoop, crate::mesh::build::<D>.before(sync::read::<D>).in_set(before))
            .add_observer(crate::mesh::remove_collider::<D>);
    }
}
