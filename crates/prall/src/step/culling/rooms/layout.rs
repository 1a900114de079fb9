//! All rooms and portals, and the room of a point.

use std::sync::OnceLock;

use super::portal::{Portal, PortalId};
use super::room::{Room, RoomId};
use crate::math::{Aabb, Dimension, Vector};
use crate::shape::Tree;

/// Copies of a world share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout<D: Dimension> {
    pub rooms: Vec<Room<D>>,
    pub portals: Vec<Portal<D>>,
    /// The portals of each room.
    doors: Vec<Vec<PortalId>>,
    /// The greatest radius of a portal.
    pub(super) widest_portal: f64,
    deepest_doorway: f64,
    /// Built at the first search, and not for every room of a level that is being loaded.
    room_tree: OnceLock<Tree<D>>,
    portal_tree: OnceLock<Tree<D>>,
}

impl<D: Dimension> Layout<D> {
    pub fn add_room(&mut self, room: Room<D>) -> RoomId {
        self.room_tree.take();
        self.rooms.push(room);
        self.doors.push(Vec::new());
        RoomId(self.rooms.len() as u32 - 1)
    }

    pub fn add_portal(&mut self, portal: Portal<D>) -> PortalId {
        let id = PortalId(self.portals.len() as u32);
        portal.between().into_iter().for_each(|room| self.doors[room.index()].push(id));
        self.widest_portal = self.widest_portal.max(portal.radius);
        self.deepest_doorway = portal.depths.into_iter().fold(self.deepest_doorway, f64::max);
        self.portal_tree.take();
        self.portals.push(portal);
        id
    }

    pub(super) fn doors(&self, room: RoomId) -> impl Iterator<Item = (PortalId, &Portal<D>)> {
        self.doors[room.index()].iter().map(|&id| (id, &self.portals[id.index()]))
    }

    pub(super) fn portal_tree(&self) -> &Tree<D> {
        let bounds =
            |portal: &Portal<D>| portal.wall().bounds(&Default::default()).grown(8.0 * portal.thickness());
        self.portal_tree.get_or_init(|| Tree::build(&self.portals.iter().map(bounds).collect::<Vec<_>>()))
    }

    /// Visits the portals that a ball may reach.
    pub fn for_each_portal_near(
        &self,
        centre: D::Vector,
        radius: f64,
        mut visit: impl FnMut(PortalId, &Portal<D>),
    ) {
        let region = Aabb::around(centre, radius);
        self.portal_tree()
            .for_each_in(&region, |index| visit(PortalId(index), &self.portals[index as usize]));
    }

    /// The room of a point. Where that is in doubt it is `known`, the room that a body last entered.
    pub fn room_at(&self, point: D::Vector, known: Option<RoomId>) -> Option<RoomId> {
        if !point.length().is_finite() {
            return None;
        }
        let holder =
            known.filter(|room| self.rooms[room.index()].contains(point)).or_else(|| self.smallest_at(point));
        // Rooms may stop short of their portal or reach past it, so in a doorway the portal decides.
        let mut nearest: Option<(f64, RoomId, PortalId)> = None;
        let mut consider = |id: PortalId, portal: &Portal<D>| {
            let (side, between) = (portal.side(point), portal.between());
            let in_doorway = side.abs() <= portal.depths[usize::from(side >= 0.0)] && portal.faces(point);
            if in_doorway && nearest.is_none_or(|(least, _, other)| (side.abs(), id) < (least, other)) {
                let on_plane = side.abs() <= 4.0 * portal.thickness();
                let kept = known.filter(|room| on_plane && between.contains(room));
                nearest = Some((side.abs(), kept.unwrap_or(between[usize::from(side >= 0.0)]), id));
            }
        };
        match holder {
            Some(room) => self.doors(room).for_each(|(id, portal)| consider(id, portal)),
            None => self.for_each_portal_near(point, self.deepest_doorway, consider),
        }
        nearest.map(|(_, room, _)| room).or(holder)
    }

    fn smallest_at(&self, point: D::Vector) -> Option<RoomId> {
        let tree = self
            .room_tree
            .get_or_init(|| Tree::build(&self.rooms.iter().map(|room| room.bounds).collect::<Vec<_>>()));
        let mut smallest: Option<(f64, u32)> = None;
        tree.for_each_in(&Aabb::around(point, 0.0), |index| {
            let room = &self.rooms[index as usize];
            if smallest.is_none_or(|least| (room.size(), index) < least) && room.contains(point) {
                smallest = Some((room.size(), index));
            }
        });
        smallest.map(|(_, index)| RoomId(index))
    }
}
