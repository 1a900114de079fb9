//! Smooth motion between steps.
//!
//! After the fixed loop, each moving body's `Transform` is set to a point between its last two steps. Before the
//! next loop it is set back, so the fixed schedules and the engine never see that point.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use prall::Motion;

use crate::physics::Physics;
use crate::space::Space;

/// A body's local transform before and after the last step.
#[derive(Clone, Copy)]
pub(crate) struct Glide {
    start: Transform,
    pub end: Transform,
    /// What was left in the component, to tell the game's edits from it.
    shown: Transform,
}

impl Glide {
    pub fn new(start: Transform, end: Transform) -> Self {
        Self { start: if start.is_finite() { start } else { end }, end, shown: end }
    }

    pub fn still(at: Transform) -> Self {
        Self::new(at, at)
    }

    /// Moves `transform` to this share of the way. Whatever the game has changed in it stays as it is, axis by
    /// axis: a body that is only aimed, or sorted by z, loses none of its way.
    fn show(&mut self, share: f32, transform: &mut Mut<Transform>) {
        let edited = transform.translation.cmpne(self.shown.translation);
        for end in [&mut self.start, &mut self.end] {
            end.translation = Vec3::select(edited, transform.translation, end.translation);
            if transform.rotation != self.shown.rotation {
                end.rotation = transform.rotation;
            }
        }
        let Self { start, end, .. } = *self;
        self.shown = Transform { scale: transform.scale, ..end };
        if share < 1.0 {
            // Unlike `lerp`, this is exact on an axis without motion.
            self.shown.translation = start.translation + (end.translation - start.translation) * share;
            if start.rotation != end.rotation {
                self.shown.rotation = start.rotation.normalize().slerp(end.rotation.normalize(), share);
            }
        }
        transform.set_if_neq(self.shown);
    }
}

pub(crate) fn show_step_end<D: Space>(physics: ResMut<Physics<D>>, transforms: Query<&mut Transform>) {
    show(1.0, physics, transforms);
}

pub(crate) fn show_between_steps<D: Space>(
    physics: ResMut<Physics<D>>,
    transforms: Query<&mut Transform>,
    time: Res<Time<Fixed>>,
) {
    // While a run condition holds the step back, the fixed clock goes on.
    let is_running = physics.stepped_at == time.elapsed();
    show(if is_running { time.overstep_fraction() } else { 1.0 }, physics, transforms);
}

fn show<D: Space>(share: f32, mut physics: ResMut<Physics<D>>, mut transforms: Query<&mut Transform>) {
    for (&entity, link) in physics.links.iter_mut().filter(|(_, link)| link.body.motion != Motion::Fixed) {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            link.glide.show(share, &mut transform);
        }
    }
}
