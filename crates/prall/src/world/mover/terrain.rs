//! The world as one character sees it: convex obstacles.
//!
//! Positions are measured from the character's start, which keeps their digits far from the world's origin.

use super::Mover;
use super::steer::Compass;
use crate::body::{BodyId, BodyState};
use crate::error::Error;
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector};
use crate::query::Placed;
use crate::query::convex::{Separation, gap_along, separation};
use crate::shape::{Convex, Shape};
use crate::tolerance::{MOST_LAPS, MOVER_TOUCH, ROUND_OFF, SEAM, STRAIGHT};
use crate::world::search::{Probe, TooFar};
use crate::world::{Filter, World};

#[derive(Clone, Copy)]
pub(super) struct Terrain<'a, D: Dimension> {
    pub rules: Mover<D>,
    pub compass: Compass<D>,
    pub world: &'a World<D>,
    pub filter: &'a Filter<'a, D>,
    /// Bodies that are not seen where they are now.
    pub absent: &'a [BodyId],
    /// Bodies that are seen at these poses.
    pub arrived: &'a [(BodyId, Pose<D>)],
    pub origin: D::Vector,
    /// The character at its start.
    pub figure: Convex<'a, D>,
    /// Its thickness, with the skin.
    pub size: f64,
    /// Its bounding radius about its origin, with the skin.
    pub reach: f64,
    /// Gaps within this of each other are equal.
    pub touch: f64,
    /// A lip this high is only a rough seam.
    pub seam: f64,
    /// The least upward share of a ground's normal.
    pub flatness: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Resistance<V> {
    Solid,
    /// Only to what comes from this side.
    OneWay(V),
    /// It gives way when pushed from the side.
    Loose,
}

/// One convex part of a body.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a, D: Dimension> {
    pub id: BodyId,
    pub body: &'a BodyState<D>,
    pub pose: Pose<D>,
    pub index: u32,
    pub convex: Convex<'a, D>,
    pub resistance: Resistance<D::Vector>,
    /// As the terrain's, with the round-off of a large body.
    pub touch: f64,
}

impl<'a, D: Dimension> Terrain<'a, D> {
    pub fn new(
        rules: Mover<D>,
        world: &'a World<D>,
        shape: &'a Shape<D>,
        pose: &Pose<D>,
        by: D::Vector,
        filter: &'a Filter<'a, D>,
    ) -> Result<Self, Error> {
        Placed::checked(shape, pose)?;
        let (size, reach) = (shape.least_thickness() + rules.skin, shape.reach_from_origin() + rules.skin);
        if shape.part_count() != 1 || reach.is_infinite() {
            return Err(Error::invalid(
                "shape",
                "must be convex to slide: a ball, box, capsule, cylinder or hull",
            ));
        }
        if size == 0.0 {
            return Err(Error::invalid("skin", "must be positive for a shape without thickness"));
        }
        let touch = MOVER_TOUCH * size + 4.0 * ROUND_OFF * (reach + pose.position.length() + by.length());
        if touch > 0.01 * size {
            let name = if by.length() > pose.position.length() { "by" } else { "position" };
            return Err(Error::invalid(name, "is so large that the shape is lost in its round-off"));
        }
        if world.wrap().is_some_and(|wrap| {
            wrap.axes().any(|axis| by[axis].abs() > 0.5 * f64::from(MOST_LAPS) * wrap.period()[axis])
        }) {
            return Err(TooFar.blame("by"));
        }
        Ok(Self {
            rules,
            compass: Compass { up: if rules.floats { D::Vector::ZERO } else { rules.up } },
            world,
            filter,
            absent: &[],
            arrived: &[],
            origin: pose.position,
            figure: shape.part(0).placed(&Pose { position: D::Vector::ZERO, rotation: pose.rotation }),
            size,
            reach,
            touch,
            seam: SEAM * size + touch,
            flatness: (libm::cos(rules.max_slope) - STRAIGHT).max(STRAIGHT),
        })
    }

    pub fn figure(&self, position: D::Vector) -> Convex<'a, D> {
        self.figure.placed(&Pose::at(position))
    }

    /// The height of the level floor on which the character would stand.
    pub fn sole(&self, position: D::Vector) -> f64 {
        let up = self.compass.up;
        (position + self.figure.core.support(-up)).dot(up) - self.figure.radius - self.rules.skin
    }

    pub fn is_level(&self, normal: D::Vector) -> bool {
        normal.dot(self.compass.up) >= self.flatness
    }

    /// From the obstacle to the character.
    pub fn measure(&self, obstacle: &Obstacle<D>, position: D::Vector) -> Separation<D> {
        separation(&obstacle.convex, &self.figure(position))
    }

    pub fn gap_along(&self, obstacle: &Obstacle<D>, position: D::Vector, normal: D::Vector) -> f64 {
        gap_along(&obstacle.convex, &self.figure(position), normal)
    }

    /// Visits the obstacles that `probe`, grown by `margin`, may touch as it moves by a share of `motion`. `visit`
    /// returns the greatest share that is still of interest.
    pub fn for_each_obstacle(
        &self,
        probe: &Convex<D>,
        margin: f64,
        motion: D::Vector,
        visit: &mut dyn FnMut(Obstacle<'a, D>) -> f64,
    ) {
        let bounds = probe.bounds().grown(margin + self.touch);
        let start = Aabb::from_corners(bounds.min + self.origin, bounds.max + self.origin);
        let coarse = if motion == D::Vector::ZERO {
            (Probe::Around(start), 0.0)
        } else {
            (Probe::Along(start, motion), 1.0)
        };
        let mut visit_body = |id: BodyId, pose: Pose<D>, until: f64| {
            self.for_each_part(id, &pose, probe, margin, motion, until, visit)
        };
        // `new` has refused a move that is too far.
        _ = self.world.search(&coarse.0, coarse.1, self.filter, |id, _, pose, until| {
            if self.absent.contains(&id) { until } else { visit_body(id, *pose, until) }
        });
        for &(id, arrival) in self.arrived {
            visit_body(
                id,
                Pose { position: arrival.position + self.shift_to_image(id), ..arrival },
                coarse.1,
            );
        }
    }

    #[expect(clippy::too_many_arguments, reason = "those of `for_each_obstacle`, for one body")]
    pub fn for_each_part(
        &self,
        id: BodyId,
        pose: &Pose<D>,
        probe: &Convex<D>,
        margin: f64,
        motion: D::Vector,
        mut until: f64,
        visit: &mut dyn FnMut(Obstacle<'a, D>) -> f64,
    ) -> f64 {
        let body = &self.world[id];
        let pose = Pose { position: pose.position - self.origin, ..*pose };
        let resistance = match body.options().one_way.and_then(Vector::try_normalize) {
            Some(_) if self.rules.drops => return until,
            Some(open) => Resistance::OneWay(pose.transform_vector(open)),
            None if self.can_push(body) => Resistance::Loose,
            None => Resistance::Solid,
        };
        let touch = self.touch + 4.0 * ROUND_OFF * (pose.position.length() + body.shape.finite_reach());
        let bounds = probe.placed(&pose.inverse()).bounds().grown(margin + touch);
        let mut visit_part = |index: u32, until: f64| {
            if body.groups().is_some()
                && !self.filter.admits_part(&self.world.engine.state().bodies, body.part_filter(index))
            {
                return until;
            }
            let convex = body.shape.part(index).placed(&pose);
            until.min(visit(Obstacle { id, body, pose, index, convex, resistance, touch }))
        };
        if motion == D::Vector::ZERO {
            body.shape.for_each_part_in(&bounds, |index| _ = visit_part(index, until));
        } else {
            body.shape.sweep_box_parts(&bounds, pose.rotation.unrotate(motion), until, |index| {
                until = visit_part(index, until);
                until
            });
        }
        until
    }

    /// From a moving body to its image that is nearest to the character's start.
    pub fn shift_to_image(&self, id: BodyId) -> D::Vector {
        let position = self.world[id].centre();
        self.world.engine.state().bodies.beside(position, self.origin) - position
    }

    pub fn can_push(&self, body: &BodyState<D>) -> bool {
        body.is_dynamic() && body.mass <= self.rules.max_push_mass
    }
}

impl<D: Dimension> Obstacle<'_, D> {
    /// Breaks ties, so that the order of a search never shows.
    pub fn key(&self) -> (BodyId, u32) {
        (self.id, self.index)
    }
}
