//! A portal: its plane, its outline, and which room is on which side.

use glam::{DVec2, DVec3};

use super::room::{Room, RoomId};
use crate::error::{self, Error};
use crate::math::{Aabb, D2, Dimension, IntoVector, Pose, Vector};
use crate::query::{Placed, are_within};
use crate::shape::{Geometry, Shape};
use crate::tolerance::{PORTAL_FLATNESS, ROUND_OFF, TOUCH};

/// Names a portal in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PortalId(pub(crate) u32);

impl PortalId {
    /// Portals count up from 0 as they are added.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An opening between two rooms. [`World::add_portal`](crate::World::add_portal) makes one.
#[derive(Clone, Debug)]
pub struct Portal<D: Dimension> {
    between: [RoomId; 2],
    points: Vec<D::Vector>,
    centre: D::Vector,
    normal: D::Vector,
    /// No point is farther from the centre.
    pub(super) radius: f64,
    /// How far the doorway goes to each side, before the point is in that side's room and no longer in the other.
    pub(super) depths: [f64; 2],
    /// Along its longest edge, and across that. In 2D the second is z, so that a portal is a rectangle.
    pub(super) axes: [DVec3; 2],
    /// The opening along those axes, from the centre.
    outline: Shape<D2>,
    wall: Shape<D>,
}

impl<D: Dimension> Portal<D> {
    pub(crate) fn new(
        between: [RoomId; 2],
        points: Vec<D::Vector>,
        rooms: &[Room<D>],
    ) -> Result<Self, Error> {
        let [Some(back), Some(front)] = between.map(|room| rooms.get(room.index())) else {
            return Err(Error::invalid("between", "names a room that this world does not have"));
        };
        if between[0] == between[1] {
            return Err(Error::invalid("between", "must name two different rooms"));
        }
        let mut portal = Self::shaped(between, points)?;
        portal.normal *= portal.facing([back, front])?;
        portal.depths = [portal.depth(-1.0, [back, front]), portal.depth(1.0, [front, back])];
        Ok(portal)
    }

    /// The portal with its normal to either side.
    fn shaped(between: [RoomId; 2], points: Vec<D::Vector>) -> Result<Self, Error> {
        if points.len() < D::AXES || (D::AXES == 2 && points.len() > 2) {
            let wanted =
                if D::AXES == 2 { "the 2 ends of a segment" } else { "3 or more corners of a polygon" };
            return Err(Error::invalid("points", format!("must be {wanted}, but are {}", points.len())));
        }
        points.iter().try_for_each(|&point| error::finite_vector("points", point).map(drop))?;
        let centre = points.iter().fold(D::Vector::ZERO, |sum, &point| sum + point) / points.len() as f64;
        let arms: Vec<DVec3> = points.iter().map(|&point| (point - centre).to_3d()).collect();
        let radius = arms.iter().map(|arm| arm.length()).fold(0.0, f64::max);
        let sides = || arms.iter().zip(arms.iter().cycle().skip(1));
        let longest = sides().map(|(from, to)| to - from).max_by(|a, b| a.length().total_cmp(&b.length()));
        let longest = longest.unwrap_or_default();
        // Newell's method: twice the area, as a vector.
        let area = if D::AXES == 2 {
            longest.cross(DVec3::Z) * radius
        } else {
            sides().map(|(a, b)| a.cross(*b)).sum()
        };
        let Some(normal) = area.try_normalize().filter(|_| area.length() > TOUCH * radius * radius) else {
            let fault = if D::AXES == 2 { "must differ" } else { "must go round an area, in order" };
            return Err(Error::invalid("points", fault));
        };
        let bulge = arms.iter().map(|arm| arm.dot(normal).abs()).fold(0.0, f64::max);
        if bulge > PORTAL_FLATNESS * radius + ROUND_OFF * centre.length() {
            return Err(Error::invalid(
                "points",
                format!("must be flat, but lie up to {bulge:.3e} off their plane"),
            ));
        }

        let along = longest.reject_from_normalized(normal).normalize();
        let axes = [along, normal.cross(along)];
        let flat: Vec<DVec2> = arms.iter().map(|arm| DVec2::from(axes.map(|axis| arm.dot(axis)))).collect();
        let (outline, wall) = if D::AXES == 2 {
            (Shape::cuboid([radius; 2]), Geometry::Contour { points: points.clone(), closed: false })
        } else {
            let outline = Shape::polygon(flat.iter().copied());
            let nearest = |corner: DVec2| {
                let distance = |index: usize| flat[index].distance_squared(corner);
                (0..flat.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0) as u32
            };
            let triangles = outline.triangles(0.0).iter().map(|corners| corners.map(nearest)).collect();
            (outline, Geometry::Mesh { vertices: points.clone(), triangles })
        };
        outline.validate()?;
        let (normal, wall) = (D::Vector::from_3d(normal), Shape::from_geometry(wall));
        wall.validate()?;
        Ok(Self { between, points, centre, normal, radius, depths: [0.0; 2], axes, outline, wall })
    }

    /// 1 if the normal points to the second room, and -1 if to the first.
    ///
    /// It looks ever farther to both sides, since rooms may overlap, or stop short at a thick wall.
    fn facing(&self, rooms: [&Room<D>; 2]) -> Result<f64, Error> {
        let too_far =
            |room: &&Room<D>| !room.is_within(self.centre, (4.0 * self.radius).max(0.2 * room.size()));
        if let Some(side) = rooms.iter().position(too_far) {
            let room = ["first", "second"][side];
            return Err(Error::invalid(
                "points",
                format!("must lie between the two rooms, but are far from the {room}"),
            ));
        }
        let lean = |point| i32::from(rooms[1].contains(point)) - i32::from(rooms[0].contains(point));
        let votes = self.probes(rooms).map(|depth| {
            let step = self.normal * depth;
            self.middles().map(|middle| lean(middle + step) - lean(middle - step)).sum::<i32>()
        });
        let fault = "must lie between the two rooms, but have neither on just one side";
        votes
            .map(i32::signum)
            .find(|&vote| vote != 0)
            .map(f64::from)
            .ok_or_else(|| Error::invalid("points", fault))
    }

    /// How far from the plane, along `sign` times the normal, only the room `own` is.
    fn depth(&self, sign: f64, [own, other]: [&Room<D>; 2]) -> f64 {
        let is_clear = |point| own.contains(point) && !other.contains(point);
        let mut probes = self.probes([own, other]);
        let clear =
            probes.find(|depth| self.middles().any(|middle| is_clear(middle + self.normal * (sign * depth))));
        // A room within another is never clear of it.
        clear.unwrap_or(self.radius / 1024.0).max(4.0 * self.thickness())
    }

    /// Growing distances from the plane.
    fn probes(&self, rooms: [&Room<D>; 2]) -> impl Iterator<Item = f64> + use<D> {
        let limit = 2.0 * self.radius + rooms[0].size().max(rooms[1].size());
        std::iter::successors(Some(self.radius / 1024.0), |depth| Some(1.25 * depth))
            .take_while(move |&depth| depth < limit)
    }

    /// A point in each convex piece of the opening. The centre of a concave one may be outside it.
    fn middles(&self) -> impl Iterator<Item = D::Vector> {
        self.outline.parts().map(|part| D::Vector::from_3d(self.lift(part.bounds().centre())))
    }

    /// The room behind it, and the room that its normal points to.
    pub fn between(&self) -> [RoomId; 2] {
        self.between
    }

    /// Its ends or corners, as they were given.
    pub fn points(&self) -> &[D::Vector] {
        &self.points
    }

    /// The mean of its points.
    pub fn centre(&self) -> D::Vector {
        self.centre
    }

    /// Of unit length, from the first room to the second.
    pub fn normal(&self) -> D::Vector {
        self.normal
    }

    /// The side test, normal · (point − centre): negative on the first room's side, positive on the second's.
    #[inline]
    pub fn side(&self, point: impl IntoVector<D>) -> f64 {
        self.normal.dot(point.into_vector() - self.centre)
    }

    pub(crate) fn wall(&self) -> &Shape<D> {
        &self.wall
    }

    /// A point that is nearer to the plane than this is on neither side.
    #[inline]
    pub(super) fn thickness(&self) -> f64 {
        TOUCH * self.radius + ROUND_OFF * self.centre.length()
    }

    pub(super) fn flatten(&self, point: DVec3) -> DVec2 {
        self.axes.map(|axis| (point - self.centre.to_3d()).dot(axis)).into()
    }

    pub(super) fn lift(&self, flat: DVec2) -> DVec3 {
        self.centre.to_3d() + self.axes[0] * flat.x + self.axes[1] * flat.y
    }

    /// The rectangle around the outline.
    pub(super) fn frame(&self) -> Aabb<D2> {
        self.outline.bounds(&Pose::IDENTITY)
    }

    /// Whether the point is straight before or behind the opening.
    pub(super) fn faces(&self, point: D::Vector) -> bool {
        self.is_near_outline(point, self.thickness())
    }

    /// Whether a ball reaches the opening.
    pub(crate) fn is_within(&self, centre: D::Vector, radius: f64) -> bool {
        let squared = radius * radius - self.side(centre) * self.side(centre);
        squared > 0.0 && (radius == f64::INFINITY || self.is_near_outline(centre, squared.sqrt()))
    }

    fn is_near_outline(&self, point: D::Vector, gap: f64) -> bool {
        let flat = self.flatten(point.to_3d());
        let point = Placed { shape: &Shape::POINT, pose: &Pose::at(flat) };
        flat.abs().max_element() <= self.radius + gap
            && are_within(Placed { shape: &self.outline, pose: &Pose::IDENTITY }, point, gap)
    }
}
