//! The character mover.

use bevy_ecs::entity::Entity;
use prall::{Mover, Pose, SlideHit, Vector};

use super::{Filter, Hit, Physics};
use crate::collider::Collider;
use crate::error::Error;
use crate::space::{Space, to_bevy, to_engine};

/// Where a [`Mover`] got, and what it met.
#[derive(Clone, Debug)]
pub struct Slide<D: Space> {
    slide: prall::Slide<D>,
    ground: Option<Hit<D>>,
    hits: Vec<Hit<D>>,
}

impl<D: Space> Slide<D> {
    /// Where the origin ends up, in the world.
    pub fn position(&self) -> D::Vec {
        to_bevy::<D>(self.slide.position())
    }

    /// Whether it ends on ground.
    pub fn is_grounded(&self) -> bool {
        self.slide.is_grounded()
    }

    /// What it ends up standing on.
    pub fn ground(&self) -> Option<&Hit<D>> {
        self.ground.as_ref()
    }

    /// The surfaces that it ran into, in order.
    pub fn hits(&self) -> &[Hit<D>] {
        &self.hits
    }

    /// The part of the movement that platforms gave.
    pub fn carried(&self) -> D::Vec {
        to_bevy::<D>(self.slide.carried())
    }

    /// Whether it ends in an overlap for want of room, as under a press.
    pub fn is_stuck(&self) -> bool {
        self.slide.is_stuck()
    }

    /// Whether it met so many surfaces in one spot that it gave up part of the move.
    pub fn is_cut_short(&self) -> bool {
        self.slide.is_cut_short()
    }

    /// What is left of the character's velocity: the ground stops a fall, a ceiling a jump and a wall a run.
    pub fn clip(&self, velocity: D::Vec) -> D::Vec {
        to_bevy::<D>(self.slide.clip(to_engine::<D>(velocity)))
    }
}

impl<D: Space> Physics<D> {
    /// Where a convex shape gets when it tries to move `by` an offset. Nothing changes.
    pub fn slide(
        &self,
        mover: &Mover<D>,
        shape: &Collider<D>,
        from: impl Into<D::Isometry>,
        by: D::Vec,
        filter: &Filter,
    ) -> Result<Slide<D>, Error> {
        let (pose, filter) = (D::pose_from(from.into()), filter.resolve(self));
        let slide = mover.slide(&self.world, shape.shape(), &pose, to_engine::<D>(by), &filter)?;
        Ok(self.describe(slide, pose.position))
    }

    /// Slides a kinematic body, and sends it along that path during the next step. It rides on platforms, whatever
    /// the mover's `ride` says. A later call before the step replaces this one, so use `FixedUpdate`.
    pub fn drive(
        &mut self,
        mover: &Mover<D>,
        entity: Entity,
        by: D::Vec,
        filter: &Filter,
    ) -> Result<Slide<D>, Error> {
        let (mover, filter) = (mover.ride(self.dt), filter.resolve(self));
        let (link, world) = self.link(entity)?;
        let start = world[link.id].pose();
        let slide = mover.drive(world, link.id, to_engine::<D>(by), &filter)?;
        link.orders.goal = Some(Pose { position: slide.position(), ..start });
        link.is_character = true;
        Ok(self.describe(slide, start.position))
    }

    fn describe(&self, slide: prall::Slide<D>, start: D::Vector) -> Slide<D> {
        let hit = |hit: &SlideHit<D>| {
            self.hit(hit.body, hit.part, hit.point, hit.normal, (hit.position - start).length())
        };
        Slide {
            ground: slide.ground().and_then(hit),
            hits: slide.hits().iter().filter_map(hit).collect(),
            slide,
        }
    }
}
