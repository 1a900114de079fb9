//! One shape from the colliders on a body's entity and below it.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use prall::{PartOptions, Pose, Shape};

use crate::collider::Collider;
use crate::error::Error;
use crate::frame::Frame;
use crate::space::{Space, widen};

/// A collider below its body's entity.
#[derive(Clone, PartialEq)]
pub(crate) struct Part<D: Space> {
    pub entity: Entity,
    pub collider: Collider<D>,
    /// Its own transform and those of its ancestors below the body, upwards.
    pub chain: Vec<Transform>,
}

/// Everything that a body's shape depends on. Comparing it is cheap, and building it is not.
#[derive(Clone, PartialEq)]
pub(crate) struct Recipe<D: Space> {
    pub own: Option<Collider<D>>,
    pub parts: Vec<Part<D>>,
    pub scale: Vec3,
}

impl<D: Space> Recipe<D> {
    pub fn is_empty(&self) -> bool {
        self.own.is_none() && self.parts.is_empty()
    }

    pub fn build(&self) -> Result<Shape<D>, Error> {
        if let (Some(own), []) = (&self.own, &self.parts[..])
            && *own.options() == PartOptions::new()
        {
            return Ok(scaled(own.shape(), self.scale));
        }
        let own = self.own.iter().map(|own| Ok((Pose::IDENTITY, own.shape().clone())));
        let children: Result<Vec<_>, _> = own.chain(self.parts.iter().map(Part::placed)).collect();
        Ok(scaled(&Shape::compound(children?), self.scale))
    }

    /// Those of the colliders that have any, by their number in the compound.
    pub fn options(&self) -> Vec<(u32, PartOptions<D>)> {
        let colliders = self.own.iter().chain(self.parts.iter().map(|part| &part.collider));
        (0..)
            .zip(colliders.map(|collider| *collider.options()))
            .filter(|(_, options)| *options != PartOptions::new())
            .collect()
    }

    /// The entity of the compound's child with this number, unless that is the body's own collider.
    pub fn entity_of(&self, child: u32) -> Option<Entity> {
        let place = (child as usize).checked_sub(usize::from(self.own.is_some()))?;
        self.parts.get(place).map(|part| part.entity)
    }
}

impl<D: Space> Part<D> {
    /// Each level scales all that is below it, so a sheared collider matches its sheared mesh.
    fn placed(&self) -> Result<(Pose<D>, Shape<D>), Error> {
        let (mut pose, mut shape) = (Pose::IDENTITY, self.collider.shape().clone());
        for &level in &self.chain {
            let frame = Frame::new::<D>(level)?;
            if frame.0.scale != Vec3::ONE && pose != Pose::IDENTITY {
                (pose, shape) = (Pose::IDENTITY, Shape::compound([(pose, shape)]));
            }
            (pose, shape) = (frame.pose() * pose, scaled(&shape, frame.0.scale));
        }
        Ok((pose, shape))
    }
}

fn scaled<D: Space>(shape: &Shape<D>, scale: Vec3) -> Shape<D> {
    if scale == Vec3::ONE { shape.clone() } else { shape.scaled(widen::<D>(scale)) }
}
