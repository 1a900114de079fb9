//! An entity's body, and how each edit of its components reaches the engine.

use bevy_ecs::prelude::*;
use bevy_math::{DQuat, Vec3};
use prall::{BodyDefinition, BodyId, Motion, Pose, World};

use super::recipe::Recipe;
use crate::body::{Body, Velocity};
use crate::error::Error;
use crate::frame::{Ancestry, Frame, Tree};
use crate::interpolation::Glide;
use crate::space::{Space, spin_to_engine, to_engine, with_edits};

/// The components as the engine last accepted them. `id` is valid at the start of every method.
pub(crate) struct Link<D: Space> {
    pub id: BodyId,
    pub body: Body<D>,
    pub recipe: Recipe<D>,
    pub velocity: Velocity<D>,
    pub ancestry: Ancestry,
    /// The entity's place in the world, and the exact pose that this stands for.
    pub frame: Frame,
    pub pose: Pose<D>,
    pub glide: Glide,
    pub ignored: Option<BodyId>,
    pub orders: Orders<D>,
    /// Whether the mover has driven it.
    pub is_character: bool,
    /// The last reading of the components that found the entity.
    pub reading: u64,
}

/// What the game has asked of the coming step.
#[derive(Default)]
pub(crate) struct Orders<D: Space> {
    /// From `drive` or `move_to`.
    pub goal: Option<Pose<D>>,
    /// Whether a kinematic body has yet to move to the link's `pose`.
    pub follows_transform: bool,
    /// Whether the `Transform` has yet to follow a `teleport`.
    pub has_jumped: bool,
}

impl<D: Space> Link<D> {
    pub fn exists_in(&self, world: &World<D>, entity: Entity) -> bool {
        world.get(self.id).is_some_and(|state| state.user_data() == entity.to_bits())
    }

    /// Gives the engine's body these components. It keeps its state, and what the game has asked of the coming step.
    pub fn rebuild(&mut self, world: &mut World<D>, body: Body<D>, recipe: Recipe<D>) -> Result<(), Error> {
        let old = &world[self.id];
        let shape = if recipe == self.recipe { old.shape().clone() } else { recipe.build()? };
        let stops_following = self.orders.follows_transform && body.motion != Motion::Kinematic;
        let pose = if stops_following { self.pose } else { old.pose() };
        let mut new = body
            .describe(shape, &recipe.options())
            .at(pose.position)
            .rotated(pose.rotation)
            .user_data(old.user_data());
        if body.motion != Motion::Fixed {
            let BodyDefinition { velocity, spin, .. } = old.definition();
            new = new.velocity(velocity);
            new = if body.lock_rotation { new } else { new.spin(spin) };
        }
        world.edit(self.id, |_| new)?;

        self.orders.follows_transform &= !stops_following;
        (self.body, self.recipe, self.ignored) = (body, recipe, None);
        Ok(())
    }

    /// Follows the entity to `frame`. Gives whether that was a jump.
    pub fn follow(&mut self, world: &mut World<D>, frame: Frame) -> Result<bool, Error> {
        let (before, now) = (self.frame.0, frame.0);
        let (moved, turned) = (now.translation != before.translation, now.rotation != before.rotation);
        if !moved && !turned {
            return Ok(false);
        }
        let exact = if self.orders.follows_transform { self.pose } else { world[self.id].pose() };
        let pose = Pose {
            position: with_edits(exact.position, before.translation, now.translation),
            rotation: if turned { frame.pose::<D>().rotation } else { exact.rotation },
        };
        let jumps = self.body.motion != Motion::Kinematic || (self.is_character && moved);
        if jumps {
            self.jump(world, pose)?;
        } else {
            world.move_to(self.id, pose)?;
            (self.pose, self.orders.follows_transform) = (pose, true);
        }
        self.frame = frame;
        Ok(jumps)
    }

    pub fn jump(&mut self, world: &mut World<D>, pose: Pose<D>) -> Result<(), Error> {
        world.teleport(self.id, pose)?;
        let had_goal = self.orders.goal.take().is_some() | std::mem::take(&mut self.orders.follows_transform);
        if had_goal && self.body.motion == Motion::Kinematic {
            world.cancel_move(self.id)?;
        }
        self.pose = pose;
        Ok(())
    }

    /// Joins an edit of a kinematic body's `Transform` with its velocity or its goal, for a step of `dt`.
    pub fn aim(&self, world: &mut World<D>, dt: f64) -> Result<(), Error> {
        if !self.orders.follows_transform {
            return Ok(());
        }
        let state = &world[self.id];
        let mut goal = self.pose;
        if let Some(ordered) = self.orders.goal {
            goal = if goal.rotation == state.rotation() {
                ordered
            } else {
                Pose { position: ordered.position, ..goal }
            };
        } else {
            goal.position += state.velocity() * dt;
            if state.spin() != D::Spin::default() {
                let turn = DQuat::from_scaled_axis(D::axis_of(state.spin()) * dt);
                goal.rotation = D::rotation_from(turn * D::quaternion_of(goal.rotation));
            }
        }
        Ok(world.move_to(self.id, goal)?)
    }

    pub fn take_velocity(&mut self, world: &mut World<D>, now: Velocity<D>) -> Result<(), Error> {
        let state = &world[self.id];
        let (linear, spin) = match self.body.motion {
            Motion::Dynamic if now == self.velocity => return Ok(()),
            Motion::Dynamic => (
                with_edits(state.velocity(), D::extend(self.velocity.linear), D::extend(now.linear)),
                if now.spin == self.velocity.spin { state.spin() } else { spin_to_engine::<D>(now.spin) },
            ),
            // The component rules, also after a goal at which the engine has stopped the body.
            _ => (to_engine::<D>(now.linear), spin_to_engine::<D>(now.spin)),
        };
        // After a goal, a kinematic body reports the velocity that it had on the way, and not its own.
        let is_kinematic = self.body.motion == Motion::Kinematic;
        let (moves, spins) =
            (is_kinematic || linear != state.velocity(), is_kinematic || spin != state.spin());
        if moves {
            world.set_velocity(self.id, linear)?;
        }
        self.velocity.linear = now.linear;
        if spins {
            world.set_spin(self.id, spin)?;
        }
        self.velocity.spin = now.spin;
        Ok(())
    }

    /// Gives the entity the engine's pose.
    pub fn write_transform(&mut self, pose: Pose<D>, entity: Entity, tree: &mut Tree) {
        let Ok(mut transform) = tree.transforms.get_mut(entity) else { return };
        transform.set_if_neq(self.ancestry.frame.place(*transform, &pose));
        // A scale of zero must not make the new place look like an edit later.
        if let Ok(local) = Frame::new::<D>(transform.with_scale(Vec3::ONE)) {
            (self.frame, self.pose) = (self.ancestry.frame.nest(&local), pose);
        }
    }
}
