//! What the game knows of its world, and the pairs that a step may skip because of it.

mod exclusion;
mod rooms;
mod settings;

pub use exclusion::{Exclusion, Skipped, Viewer, ViewerId};
pub(crate) use rooms::Sight;
pub(super) use rooms::Whereabouts;
pub use rooms::{Portal, PortalId, Room, RoomId};

use self::exclusion::Exclusions;
use self::rooms::Rooms;
use super::state::State;
use crate::math::Dimension;
use crate::reuse::clone_by_field;

#[derive(Debug, Default)]
pub(crate) struct Culling<D: Dimension> {
    exclusions: Exclusions<D>,
    rooms: Rooms<D>,
}

clone_by_field!(Culling<D> { exclusions, rooms });

impl<D: Dimension> Culling<D> {
    #[inline]
    pub fn exclusions(&self) -> &Exclusions<D> {
        &self.exclusions
    }

    pub fn rooms(&self) -> &Rooms<D> {
        &self.rooms
    }

    /// Takes in a body that was just added.
    pub(super) fn admit(&mut self, state: &mut State<D>, index: u32) {
        self.exclusions.admit(index);
        state.admit_verdict(index);
        self.locate(state, index);
    }
}
