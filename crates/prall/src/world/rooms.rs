//! Building rooms and portals, and asking what is in them.

use super::World;
use super::sectors::bounding_radius;
use crate::body::{Body, BodyId};
use crate::error::Error;
use crate::math::{Dimension, IntoVector, Pose};
use crate::shape::Shape;
use crate::sort::Sort;
use crate::step::{Portal, PortalId, Room, RoomId, Sight, ViewerId};

impl<D: Dimension> World<D> {
    /// Adds a room. Its volume is a solid shape, a watertight mesh or a closed contour.
    ///
    /// A room has no walls of its own, and changes no result.
    ///
    /// ```
    /// # use prall::{Body, Event, Pose, Shape, World2};
    /// let mut world = World2::new();
    /// let west = world.add_room(Shape::cuboid([5.0, 5.0]), Pose::IDENTITY)?;
    /// let hall = world.add_room(Shape::cuboid([5.0, 5.0]), Pose::at([10.0, 0.0]))?;
    /// world.add_portal([west, hall], [[5.0, -1.0], [5.0, 1.0]])?;
    /// let ball = world.add(Body::dynamic(Shape::ball(0.1)).velocity([10.0, 0.0]))?;
    ///
    /// assert!(matches!(world.step(1.0)?.events(), [Event::Portal { time: 0.5, .. }]));
    /// assert_eq!(world.room_of(ball), Some(hall));
    /// # Ok::<(), prall::Error>(())
    /// ```
    pub fn add_room(&mut self, shape: Shape<D>, pose: Pose<D>) -> Result<RoomId, Error> {
        let room = Room::new(shape, pose)?;
        Ok(self.engine.culling_mut().add_room(room))
    }

    /// Adds an open portal: the two ends of a segment in 2D, the corners of a flat polygon in 3D. Its sides
    /// follow from the rooms, whatever the order of the points.
    pub fn add_portal(
        &mut self,
        between: [RoomId; 2],
        points: impl IntoIterator<Item = impl IntoVector<D>>,
    ) -> Result<PortalId, Error> {
        let points = points.into_iter().map(IntoVector::into_vector).collect();
        let portal = Portal::new(between, points, &self.engine.culling().rooms().layout.rooms)?;
        Ok(self.engine.culling_mut().add_portal(portal))
    }

    /// Closes a portal or opens it. A closed one cannot be seen through, and is a [wall](Self::portal_wall).
    pub fn set_portal_closed(&mut self, id: PortalId, closed: bool) -> Result<(), Error> {
        let portal = self.portal(id).ok_or(Error::StaleHandle)?;
        match self.portal_wall(id) {
            Some(wall) if !closed => self.remove(wall)?,
            None if closed => {
                let wall = self.add(Body::fixed(portal.wall().clone()).layers(u64::MAX))?;
                self.engine.culling_mut().set_portal_wall(id, Some(wall));
            }
            _ => {}
        }
        Ok(())
    }

    /// The fixed body, on every layer, that fills a closed portal. An open one has none.
    pub fn portal_wall(&self, id: PortalId) -> Option<BodyId> {
        self.engine.culling().rooms().wall(id.index(), &self.engine.state().bodies)
    }

    /// The room, if it is one of this world.
    pub fn room(&self, id: RoomId) -> Option<&Room<D>> {
        self.engine.culling().rooms().layout.rooms.get(id.index())
    }

    /// The portal, if it is one of this world.
    pub fn portal(&self, id: PortalId) -> Option<&Portal<D>> {
        self.engine.culling().rooms().layout.portals.get(id.index())
    }

    /// Every room, oldest first.
    pub fn rooms(&self) -> impl Iterator<Item = (RoomId, &Room<D>)> + Clone {
        (0..).map(RoomId).zip(&self.engine.culling().rooms().layout.rooms)
    }

    /// Every portal, oldest first.
    pub fn portals(&self) -> impl Iterator<Item = (PortalId, &Portal<D>)> + Clone {
        (0..).map(PortalId).zip(&self.engine.culling().rooms().layout.portals)
    }

    /// The room that holds a point. In a doorway the portal's side decides; where rooms overlap, the smallest.
    pub fn room_at(&self, point: impl IntoVector<D>) -> Option<RoomId> {
        self.engine.culling().rooms().layout.room_at(point.into_vector(), None)
    }

    /// The room of the body's [centre](crate::BodyState::centre), if it is in one.
    pub fn room_of(&self, id: BodyId) -> Option<RoomId> {
        self.engine.culling().rooms().room_of(id.index, self.get(id)?.centre())
    }

    /// The body's room, and that behind each open portal that its bounding sphere reaches; oldest first.
    pub fn rooms_of(&self, id: BodyId) -> Vec<RoomId> {
        let Some(body) = self.get(id) else { return Vec::new() };
        let (centre, radius, layout) =
            (body.centre(), bounding_radius(body), &self.engine.culling().rooms().layout);
        let mut rooms = Vec::from_iter(self.room_of(id));
        layout.for_each_portal_near(centre, radius, |id, portal| {
            if self.portal_wall(id).is_none() && portal.is_within(centre, radius) {
                rooms.extend(portal.between());
            }
        });
        rooms.order();
        rooms.dedup();
        rooms
    }

    /// The moving bodies that [belong](Self::rooms_of) to a room, by rising index. It looks at every body.
    pub fn bodies_in_room(&self, room: RoomId) -> Vec<BodyId> {
        let moving = self.bodies().filter(|(_, body)| !body.is_fixed()).map(|(id, _)| id);
        moving.filter(|&id| self.rooms_of(id).contains(&room)).collect()
    }

    /// The viewer's own room and those that it sees through open portals, oldest first. Nothing limits a
    /// viewer that is in no room, so it gets them all.
    pub fn rooms_seen(&self, viewer: ViewerId) -> Result<Vec<RoomId>, Error> {
        let viewer = self.viewer(viewer).ok_or(Error::StaleHandle)?;
        let mut sight = Sight::default();
        let cone = viewer.in_world(&self.engine.state().bodies).map(|viewer| viewer.cone());
        sight.look(self.engine.culling().rooms(), &self.engine.state().bodies, cone.as_slice());
        sight.seen.order();
        Ok(sight.seen)
    }
}
