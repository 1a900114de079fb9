//! The forces that a driven character puts on dynamic bodies: its weight, and its limited strength.

use smallvec::SmallVec;

use super::{Mover, Slide, SlideHit};
use crate::body::BodyId;
use crate::error::Error;
use crate::math::{Dimension, Vector};
use crate::world::World;

impl<D: Dimension> Mover<D> {
    /// They act during the coming step. `by` is the move that the character wished to make.
    pub(super) fn press_and_push(
        &self,
        world: &mut World<D>,
        slide: &Slide<D>,
        by: D::Vector,
    ) -> Result<(), Error> {
        let ground = slide.ground().filter(|ground| world[ground.body].is_dynamic());
        if let Some(ground) = ground.filter(|_| self.weight > 0.0) {
            world.apply_force_at(ground.body, slide.compass.up * -self.weight, ground.point)?;
        }
        if self.strength.is_infinite() {
            return Ok(());
        }
        let mut pushed = SmallVec::<[BodyId; 4]>::from_iter(ground.map(|ground| ground.body));
        for hit in slide.hits() {
            if !pushed.contains(&hit.body)
                && let Some((force, point)) = self.push(world, slide, hit, by / self.ride)
            {
                pushed.push(hit.body);
                world.apply_force_at(hit.body, force, point)?;
            }
        }
        Ok(())
    }

    /// The force on a body that the character has run into, and its point.
    fn push(
        &self,
        world: &World<D>,
        slide: &Slide<D>,
        hit: &SlideHit<D>,
        velocity: D::Vector,
    ) -> Option<(D::Vector, D::Vector)> {
        let body =
            Some(&world[hit.body]).filter(|body| body.is_dynamic() && body.mass <= self.max_push_mass)?;
        let direction = slide.compass.level(-hit.normal).try_normalize()?;
        // At the height of the centre of mass, a push swings a door but tips no crate.
        let arm = slide.compass.level(world.engine.state().bodies.offset(body.centre(), hit.point));
        let (rigid, wished) = (body.rigid_at(world.time()), velocity.dot(direction));
        let lag = wished - rigid.velocity_at(arm).dot(direction);
        // A light body gets no more than brings it to the character's speed within the step.
        let enough = lag / (rigid.inverse_effective_mass(arm, direction) * self.ride);
        (wished > 0.0 && lag > 0.0)
            .then(|| (direction * (self.strength * (lag / wished).min(1.0)).min(enough), body.centre() + arm))
    }
}
