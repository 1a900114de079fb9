//! Changing the rules, viewers, rooms and portals, and restoring what was known of each body.

use std::sync::Arc;

use super::Culling;
use super::exclusion::{Exclusion, Standing, Viewers};
use super::rooms::{Portal, PortalId, Room, RoomId, Whereabouts};
use crate::body::BodyId;
use crate::broad::Sectors;
use crate::math::Dimension;
use crate::step::state::State;

impl<D: Dimension> Culling<D> {
    pub fn set_rules(&mut self, rules: Exclusion) {
        self.exclusions.rules = rules;
    }

    pub(in crate::step) fn set_sectors(&mut self, sectors: Option<Sectors<D>>) {
        self.exclusions.sectors = sectors;
    }

    pub fn viewers_mut(&mut self) -> &mut Viewers<D> {
        &mut self.exclusions.viewers
    }

    pub fn add_room(&mut self, room: Room<D>) -> RoomId {
        self.rooms.outdated = true;
        Arc::make_mut(&mut self.rooms.layout).add_room(room)
    }

    pub fn add_portal(&mut self, portal: Portal<D>) -> PortalId {
        self.rooms.outdated = true;
        self.rooms.walls.push(None);
        Arc::make_mut(&mut self.rooms.layout).add_portal(portal)
    }

    /// Names the body that closes the portal.
    pub fn set_portal_wall(&mut self, portal: PortalId, wall: Option<BodyId>) {
        self.rooms.walls[portal.index()] = wall;
    }

    /// Prepares for [`Self::resume_body`].
    pub(in crate::step) fn resume(&mut self, state: &State<D>, rooms_outdated: bool) {
        self.rooms.outdated = rooms_outdated;
        if !self.rooms.layout.rooms.is_empty() {
            self.rooms.tracks.resize(state.bodies.slots().len(), Whereabouts::default());
        }
        self.exclusions.special = state.moving_bodies();
    }

    pub(in crate::step) fn resume_body(&mut self, index: u32, excluded: bool, grace: u8, track: Whereabouts) {
        self.exclusions.standings[index as usize] = Standing { excluded, grace };
        if let Some(slot) = self.rooms.tracks.get_mut(index as usize) {
            *slot = track;
        }
    }
}
