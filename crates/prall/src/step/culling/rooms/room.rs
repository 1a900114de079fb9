//! A room's volume, and whether a point is in it.

use glam::DVec3;

use crate::error::Error;
use crate::math::{Aabb, Dimension, Pose, Vector};
use crate::query::{Placed, are_within, holds};
use crate::shape::{Core, Shape};
use crate::sort::Sort;
use crate::tolerance::ROOM_WELD;

/// Names a room in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(pub(crate) u32);

impl RoomId {
    /// Rooms count up from 0 as they are added.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A part of the world's space. [`World::add_room`](crate::World::add_room) makes one.
#[derive(Clone, Debug)]
pub struct Room<D: Dimension> {
    shape: Shape<D>,
    pose: Pose<D>,
    pub(super) bounds: Aabb<D>,
}

/// The ray that counts a hollow shape's walls. No level has an edge along it.
const SKEW: DVec3 = DVec3::new(0.812_419_365_7, 0.471_830_592_3, 0.342_957_106_9);

impl<D: Dimension> Room<D> {
    pub(crate) fn new(shape: Shape<D>, pose: Pose<D>) -> Result<Self, Error> {
        Placed::checked(&shape, &pose)?;
        if !shape.is_solid() && !is_watertight(&shape) {
            let hollow = if D::AXES == 2 { "a closed contour" } else { "a watertight mesh" };
            return Err(Error::invalid("shape", format!("of a room must be a solid or {hollow}")));
        }
        Ok(Self { bounds: shape.bounds(&pose), shape, pose })
    }

    /// The room's volume, in its own frame.
    pub fn shape(&self) -> &Shape<D> {
        &self.shape
    }

    /// Where that volume is.
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    fn placed(&self) -> Placed<'_, D> {
        Placed { shape: &self.shape, pose: &self.pose }
    }

    pub(super) fn size(&self) -> f64 {
        2.0 * self.bounds.half_extents().length()
    }

    /// Whether the point is inside or on the surface.
    pub(super) fn contains(&self, point: D::Vector) -> bool {
        self.bounds.contains(point) && (self.encloses(point) || holds(self.placed(), point))
    }

    /// Whether a ball reaches into the room.
    pub(super) fn is_within(&self, centre: D::Vector, radius: f64) -> bool {
        let point = Placed { shape: &Shape::POINT, pose: &Pose::at(centre) };
        self.bounds.overlaps(&Aabb::around(centre, radius))
            && (self.encloses(centre) || are_within(self.placed(), point, radius))
    }

    /// Whether the room is hollow, and a ray from the point passes through an odd number of its walls.
    fn encloses(&self, point: D::Vector) -> bool {
        if self.shape.is_solid() {
            return false;
        }
        let (origin, ray) = (self.pose.inverse_transform_point(point), D::Vector::from_3d(SKEW));
        let mut inside = false;
        self.shape.sweep_parts(origin, ray, 0.0, f64::INFINITY, |part| {
            let (ray, seen) = (ray.to_3d(), |corner: D::Vector| (corner - origin).to_3d());
            // Neighbouring walls compute their shared corner or edge alike, so the ray passes one of them.
            inside ^= match self.shape.part(part).core {
                Core::Segment(ends) if D::AXES == 2 => {
                    let [a, b] = ends.map(seen);
                    let [left_a, left_b] = [a, b].map(|end| ray.cross(end).z > 0.0);
                    left_a != left_b && left_b == (a.cross(b).z > 0.0)
                }
                Core::Triangle(corners) => {
                    let [a, b, c] = corners.map(seen);
                    let facing = a.cross(b).dot(c) > 0.0;
                    [(a, b), (b, c), (c, a)]
                        .iter()
                        .all(|(from, to)| (from.cross(*to).dot(ray) > 0.0) == facing)
                }
                _ => false,
            };
            f64::INFINITY
        });
        inside
    }
}

/// Whether the shape is all walls, and each of their ends or edges is shared by an even number of them.
fn is_watertight<D: Dimension>(shape: &Shape<D>) -> bool {
    let bounds = shape.bounds(&Pose::IDENTITY);
    let cell = ROOM_WELD * 2.0 * bounds.half_extents().length();
    // The odd offset keeps round coordinates off the borders of the cells.
    let weld =
        |corner: D::Vector| ((corner - bounds.min).to_3d() / cell + SKEW).to_array().map(|at| at as i64);
    let mut rims = Vec::new();
    for part in shape.parts() {
        match part.core {
            Core::Segment(ends) if D::AXES == 2 && part.radius == 0.0 => {
                rims.extend(ends.map(|end| [weld(end); 2]))
            }
            Core::Triangle(corners) => {
                let [a, b, c] = corners.map(weld);
                let edges = [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to);
                rims.extend(edges.map(|(from, to)| [from.min(to), from.max(to)]));
            }
            // What is left of a degenerate wall.
            Core::Point(_) | Core::Segment(_) if part.radius == 0.0 => {}
            _ => return false,
        }
    }
    rims.order();
    !rims.is_empty() && rims.chunk_by(|a, b| a == b).all(|shared| shared.len() % 2 == 0)
}
