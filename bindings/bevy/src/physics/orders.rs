//! Pushing and placing bodies.

use bevy_ecs::entity::Entity;
use prall::Explosion;

use super::{Filter, Physics};
use crate::error::Error;
use crate::space::{Space, spin_to_engine, to_bevy, to_engine};

impl<D: Space> Physics<D> {
    /// Adds momentum at a dynamic body's centre of mass. Its `Velocity` shows that after the next step.
    pub fn apply_impulse(&mut self, entity: Entity, impulse: D::Vec) -> Result<(), Error> {
        let (link, world) = self.link(entity)?;
        Ok(world.apply_impulse(link.id, to_engine::<D>(impulse))?)
    }

    /// As [`apply_impulse`](Self::apply_impulse) at a point of the world, which also gives spin.
    pub fn apply_impulse_at(&mut self, entity: Entity, impulse: D::Vec, point: D::Vec) -> Result<(), Error> {
        let (link, world) = self.link(entity)?;
        Ok(world.apply_impulse_at(link.id, to_engine::<D>(impulse), to_engine::<D>(point))?)
    }

    /// Pushes a dynamic body's centre of mass throughout the next step. Forces add up, so use `FixedUpdate`.
    pub fn apply_force(&mut self, entity: Entity, force: D::Vec) -> Result<(), Error> {
        let (link, world) = self.link(entity)?;
        Ok(world.apply_force(link.id, to_engine::<D>(force))?)
    }

    /// As [`apply_force`](Self::apply_force) at a point of the world, which also gives a torque.
    pub fn apply_force_at(&mut self, entity: Entity, force: D::Vec, point: D::Vec) -> Result<(), Error> {
        let (link, world) = self.link(entity)?;
        Ok(world.apply_force_at(link.id, to_engine::<D>(force), to_engine::<D>(point))?)
    }

    /// Turns a dynamic body in the next step. Torques add up, so use `FixedUpdate`.
    pub fn apply_torque(&mut self, entity: Entity, torque: D::Angular) -> Result<(), Error> {
        let (link, world) = self.link(entity)?;
        Ok(world.apply_torque(link.id, spin_to_engine::<D>(torque))?)
    }

    /// Pushes the surfaces that can be seen from `centre`, with an impulse of `strength` per area that fades to nothing
    /// at `radius`. Gives each moving body that it reaches, with its impulse.
    pub fn explode(
        &mut self,
        centre: D::Vec,
        radius: f32,
        strength: f32,
        filter: &Filter,
    ) -> Result<Vec<(Entity, D::Vec)>, Error> {
        let explosion = Explosion::new(to_engine::<D>(centre), radius.into(), strength.into());
        let reached = self.world.explode(&explosion, &filter.resolve(self))?;
        Ok(reached
            .into_iter()
            .filter_map(|(id, impulse)| Some((self.entity(id)?, to_bevy::<D>(impulse))))
            .collect())
    }

    /// Puts any body at a place in the world, past whatever is between. Queries see that at once, and the
    /// `Transform` follows at the next frame or step.
    pub fn teleport(&mut self, entity: Entity, to: impl Into<D::Isometry>) -> Result<(), Error> {
        let (link, world) = self.link(entity)?;
        link.jump(world, D::pose_from(to.into()))?;
        link.orders.has_jumped = true;
        Ok(())
    }

    /// Moves a kinematic body steadily to a place in the world during the next step. Unlike a change of its
    /// `Transform`, a [`drive`](Self::drive) later in the same schedule sees that, and can ride on it.
    pub fn move_to(&mut self, entity: Entity, to: impl Into<D::Isometry>) -> Result<(), Error> {
        let (link, world) = self.link(entity)?;
        let goal = D::pose_from(to.into());
        world.move_to(link.id, goal)?;
        link.orders.goal = Some(goal);
        Ok(())
    }
}
