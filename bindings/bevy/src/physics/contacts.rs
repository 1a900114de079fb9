//! What rests on a body, and how hard.

use bevy_ecs::entity::Entity;

use super::Physics;
use crate::space::{Space, to_bevy};

/// One point at which a body is in lasting contact with another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<D: Space> {
    /// The other body.
    pub other: Entity,
    /// The other body's collider.
    pub other_collider: Entity,
    /// The collider of the body that was asked about.
    pub collider: Entity,
    /// In the world.
    pub point: D::Vec,
    /// Of unit length, away from the other body.
    pub normal: D::Vec,
    /// On the body that was asked about, with friction.
    pub force: D::Vec,
}

impl<D: Space> Physics<D> {
    /// The points of lasting contact of a body of any kind, awake or asleep.
    pub fn contacts(&self, entity: Entity) -> impl Iterator<Item = Contact<D>> {
        self.id(entity).into_iter().flat_map(|id| self.world.contacts_of(id)).filter_map(move |contact| {
            let other = self.entity(contact.a)?;
            Some(Contact {
                other,
                other_collider: self.collider(other, contact.part_a),
                collider: self.collider(entity, contact.part_b),
                point: to_bevy::<D>(contact.point),
                normal: to_bevy::<D>(contact.normal),
                force: to_bevy::<D>(contact.force),
            })
        })
    }
}
