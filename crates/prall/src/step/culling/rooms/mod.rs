//! Rooms, and the portals between them.

mod crossing;
mod layout;
mod portal;
mod room;
mod sight;

use std::sync::Arc;

pub use portal::{Portal, PortalId};
pub use room::{Room, RoomId};
pub(crate) use sight::Sight;

use super::Culling;
use crate::body::{Bodies, BodyId, Flags};
use crate::math::Dimension;
use crate::reuse::clone_by_field;
use crate::step::state::State;

#[derive(Debug, Default)]
pub(crate) struct Rooms<D: Dimension> {
    pub layout: Arc<layout::Layout<D>>,
    /// For each portal, the body that last closed it. It is closed while that body exists.
    pub walls: Vec<Option<BodyId>>,
    /// One for each slot of the bodies, once there are rooms.
    pub tracks: Vec<Whereabouts>,
    /// The layout has changed since the tracks were made.
    pub outdated: bool,
}

clone_by_field!(Rooms<D> { layout, walls, tracks, outdated });

/// What is known of a body's way through the rooms.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Whereabouts {
    /// Where it was put, or last went through a portal. If that room lacks walls, it may have left since.
    pub room: Option<RoomId>,
    /// Its last crossing, and its stamp then.
    pub served: Option<crossing::Crossing>,
    pub stamp: u32,
}

impl<D: Dimension> Rooms<D> {
    pub fn wall(&self, portal: usize, bodies: &Bodies<D>) -> Option<BodyId> {
        self.walls.get(portal)?.filter(|&wall| bodies.get(wall).is_some())
    }

    pub fn room_of(&self, index: u32, centre: D::Vector) -> Option<RoomId> {
        let track = self.tracks.get(index as usize).filter(|_| !self.outdated);
        self.layout.room_at(centre, track.and_then(|track| track.room))
    }

    /// Whether the body is in a room that is not seen, and the ball around it reaches none that is.
    #[inline]
    pub(super) fn hides(&mut self, index: u32, centre: D::Vector, radius: f64, sight: &Sight) -> bool {
        let (rooms, Some(track)) = (&self.layout.rooms, self.tracks.get_mut(index as usize)) else {
            return false;
        };
        if !track.room.is_some_and(|room| rooms[room.index()].bounds.contains(centre)) {
            track.room = self.layout.room_at(centre, track.room);
        }
        let reaches_seen = || sight.seen.iter().any(|room| rooms[room.index()].is_within(centre, radius));
        track.room.is_some_and(|room| !sight.sees(room))
            && !(sight.may_reach(centre, radius) && reaches_seen())
    }
}

impl<D: Dimension> Culling<D> {
    /// Finds the room of a body that was just added or teleported.
    pub fn locate(&mut self, state: &mut State<D>, index: u32) {
        let rooms = &mut self.rooms;
        if !rooms.outdated && !rooms.layout.rooms.is_empty() {
            rooms.tracks.resize(state.bodies.slots().len(), Whereabouts::default());
            let room = rooms.layout.room_at(state.bodies[index].centre_at(state.now), None);
            rooms.tracks[index as usize] = Whereabouts { room, ..Whereabouts::default() };
        }
    }

    /// After a change of the layout, finds every body's room and next crossing anew.
    pub(super) fn review_rooms(&mut self, state: &mut State<D>) {
        if std::mem::take(&mut self.rooms.outdated) {
            for index in 0..state.bodies.slots().len() as u32 {
                if state.bodies[index].flags.has(Flags::PRESENT) {
                    self.locate(state, index);
                }
            }
            state.mark_all();
        }
    }
}
