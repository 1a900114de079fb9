//! Which rooms are seen through open portals.
//!
//! Each portal has a *window*: a rectangle around all of it that the viewer can see. Looking on through a
//! window gives windows in the next room's portals, until none grows. A rectangle may hold more than is really
//! seen, and a room's own walls hide nothing, so the search errs only towards seeing.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::Rooms;
use super::portal::{Portal, PortalId};
use super::room::RoomId;
use crate::body::Bodies;
use crate::math::{Aabb, D2, Dimension, Vector};
use crate::step::culling::exclusion::Cone;
use crate::tolerance::WINDOW_STEP;

type Window = Aabb<D2>;

/// A rectangle, cut by five planes.
type Polygon = SmallVec<[DVec3; 12]>;

#[derive(Debug, Default)]
pub(crate) struct Sight {
    pub seen: Vec<RoomId>,
    is_seen: Vec<bool>,
    /// A box around the rooms that are seen.
    bounds: Option<Aabb<crate::math::D3>>,
    windows: Vec<Option<Window>>,
    /// The rooms to look into, each with the portal to look through, unless the viewer is in it.
    queue: VecDeque<(RoomId, Option<PortalId>)>,
}

impl Sight {
    /// Finds the rooms that any of the cones sees.
    pub fn look<D: Dimension>(&mut self, rooms: &Rooms<D>, bodies: &Bodies<D>, cones: &[Cone<D>]) {
        self.seen.clear();
        self.is_seen.clear();
        self.is_seen.resize(rooms.layout.rooms.len(), false);
        cones.iter().for_each(|cone| self.look_along(cone, rooms, bodies));
        let boxes = self.seen.iter().map(|room| rooms.layout.rooms[room.index()].bounds);
        self.bounds =
            boxes.reduce(Aabb::union).map(|all| Aabb { min: all.min.to_3d(), max: all.max.to_3d() });
    }

    #[inline]
    pub(super) fn sees(&self, room: RoomId) -> bool {
        self.is_seen[room.index()]
    }

    /// False only if the ball reaches no room that is seen.
    #[inline]
    pub(super) fn may_reach(&self, centre: impl Vector, radius: f64) -> bool {
        self.bounds.is_some_and(|bounds| bounds.overlaps(&Aabb::around(centre.to_3d(), radius)))
    }

    fn see(&mut self, room: RoomId) {
        if !std::mem::replace(&mut self.is_seen[room.index()], true) {
            self.seen.push(room);
        }
    }

    fn look_along<D: Dimension>(&mut self, cone: &Cone<D>, rooms: &Rooms<D>, bodies: &Bodies<D>) {
        let layout = &rooms.layout;
        let Some(home) = layout.room_at(cone.eye, None) else {
            return (0..layout.rooms.len() as u32).for_each(|room| self.see(RoomId(room)));
        };
        let open_doors = |room| layout.doors(room).filter(|(id, _)| rooms.wall(id.index(), bodies).is_none());
        self.windows.clear();
        self.windows.resize(layout.portals.len(), None);
        self.queue.push_back((home, None));
        // From within a portal's plane its window would have no width, and both rooms are in full view.
        for (_, portal) in
            open_doors(home).filter(|(_, portal)| portal.is_within(cone.eye, WINDOW_STEP * portal.radius))
        {
            self.queue.extend(portal.between().map(|room| (room, None)));
        }

        while let Some((room, through)) = self.queue.pop_front() {
            self.see(room);
            let entry = through.and_then(|id| Some((&layout.portals[id.index()], self.windows[id.index()]?)));
            for (id, portal) in open_doors(room) {
                let beyond = portal.between()[usize::from(portal.side(cone.eye) < 0.0)];
                let Some(window) = (beyond != room).then(|| window_in(portal, entry, cone)).flatten() else {
                    continue;
                };
                let known = &mut self.windows[id.index()];
                let grown = Some(known.map_or(window, |known| known.union(window)));
                if std::mem::replace(known, grown) != grown && !self.queue.contains(&(beyond, Some(id))) {
                    self.queue.push_back((beyond, Some(id)));
                }
            }
        }
    }
}

/// What the viewer sees of `portal`, through the window by which it looks into the room.
fn window_in<D: Dimension>(
    portal: &Portal<D>,
    entry: Option<(&Portal<D>, Window)>,
    cone: &Cone<D>,
) -> Option<Window> {
    let mut polygon = Polygon::from_slice(&corners(portal, portal.frame()));
    if let Some((entry, window)) = entry {
        let (eye, rim) = (cone.eye.to_3d(), corners(entry, window));
        let ahead = entry.lift(window.centre()) - eye;
        let inward = |normal: DVec3| normal * normal.dot(ahead).signum();
        polygon = clip(&polygon, rim[0], inward(entry.normal().to_3d()));
        for side in 0..4 {
            polygon = clip(&polygon, eye, inward((rim[side] - eye).cross(rim[(side + 1) % 4] - eye)));
        }
    }
    let window = Window::from_points(polygon.iter().map(|&corner| portal.flatten(corner)))?;
    if window.half_extents().min_element() <= portal.thickness() || !is_in_view(portal, window, cone) {
        return None;
    }
    // In whole steps a window can grow only so often, which ends the search.
    let (step, frame) = (WINDOW_STEP * portal.radius, portal.frame());
    let (min, max) = ((window.min / step).floor() * step, (window.max / step).ceil() * step);
    Some(Window { min: min.max(frame.min), max: max.min(frame.max) })
}

fn corners<D: Dimension>(portal: &Portal<D>, Window { min, max }: Window) -> [DVec3; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)].map(|corner| portal.lift(corner))
}

/// The part of a convex polygon that is in front of a plane.
fn clip(polygon: &Polygon, point: DVec3, normal: DVec3) -> Polygon {
    let mut kept = Polygon::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|corner| (corner - point).dot(normal));
        kept.extend((start > 0.0).then_some(from));
        kept.extend(((start > 0.0) != (end > 0.0)).then(|| from.lerp(to, start / (start - end))));
    }
    kept
}

/// A cone meets a rectangle at its rim, or else with its axis.
fn is_in_view<D: Dimension>(portal: &Portal<D>, window: Window, cone: &Cone<D>) -> bool {
    let rim = corners(portal, window).map(D::Vector::from_3d);
    let distance = -portal.side(cone.eye) / cone.axis.dot(portal.normal());
    (0..4).any(|side| cone.sees_segment([rim[side], rim[(side + 1) % 4]]))
        || (distance > 0.0 && window.contains(portal.flatten((cone.eye + cone.axis * distance).to_3d())))
}
