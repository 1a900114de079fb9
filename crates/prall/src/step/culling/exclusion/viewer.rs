//! Viewers, and the cones that they see.

use std::f64::consts::TAU;

use crate::body::{Bodies, BodyId};
use crate::error::{self, Error};
use crate::math::{Dimension, IntoVector, Vector};

/// A camera or a pair of eyes. It sees a wedge in 2D and a round cone in 3D, without end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "a viewer does nothing until it is given to a world"]
pub struct Viewer<D: Dimension> {
    /// The tip of the cone.
    pub position: D::Vector,
    /// The axis of the cone; of any length but zero.
    pub direction: D::Vector,
    /// The full angle in radians: above 0 and at most 2π. For a screen, take the angle across its diagonal.
    pub field_of_view: f64,
    /// The body that carries it, and in whose frame position and direction then are. Default none.
    pub body: Option<BodyId>,
}

impl<D: Dimension> Viewer<D> {
    /// A viewer that stays where it is put.
    pub fn new(position: impl IntoVector<D>, direction: impl IntoVector<D>, field_of_view: f64) -> Self {
        Self {
            position: position.into_vector(),
            direction: direction.into_vector(),
            field_of_view,
            body: None,
        }
    }

    /// Lets a body carry the viewer. It then also decides what that body's
    /// [aimed projectiles](crate::Body::aimed_by) meet.
    pub fn on(self, body: BodyId) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Whether a ball, in the viewer's own coordinates, reaches into the field of view.
    pub fn sees(&self, centre: impl IntoVector<D>, radius: f64) -> bool {
        self.cone().sees(centre.into_vector(), radius)
    }

    pub(crate) fn validate(&self, bodies: &Bodies<D>) -> Result<(), Error> {
        error::finite_vector("position", self.position)?;
        error::direction("direction", self.direction)?;
        // A full turn in `f32`, or typed to a few digits, is a little more than one.
        if error::positive("field_of_view", self.field_of_view)? > 6.3 {
            let reason = format!("must be in radians and at most 2π, but is {:?}", self.field_of_view);
            return Err(Error::invalid("field_of_view", reason));
        }
        self.body.map_or(Ok(()), |body| bodies.find(body).map(drop))
    }

    /// In world coordinates, unless its body is gone.
    pub(crate) fn in_world(&self, bodies: &Bodies<D>) -> Option<Self> {
        let Some(body) = self.body else { return Some(*self) };
        let pose = bodies.get(body)?.pose();
        let (position, direction) =
            (pose.transform_point(self.position), pose.transform_vector(self.direction));
        Some(Self::new(position, direction, self.field_of_view))
    }

    pub(crate) fn cone(&self) -> Cone<D> {
        let (sin, cos) =
            if self.field_of_view < TAU { libm::sincos(0.5 * self.field_of_view) } else { (0.0, -1.0) };
        Cone { eye: self.position, axis: self.direction / self.direction.length(), sin, cos, carrier: None }
    }
}

/// Names a viewer in its world. It never names a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ViewerId(pub(crate) u64);

#[derive(Clone, Debug, Default)]
pub(crate) struct Viewers<D: Dimension> {
    /// By rising id.
    pub list: Vec<(ViewerId, Viewer<D>)>,
    pub ever_added: u64,
}

impl<D: Dimension> Viewers<D> {
    pub fn add(&mut self, viewer: Viewer<D>) -> ViewerId {
        let id = ViewerId(self.ever_added);
        self.ever_added += 1;
        self.list.push((id, viewer));
        id
    }

    pub fn find(&self, id: ViewerId) -> Result<usize, Error> {
        self.list.binary_search_by_key(&id, |entry| entry.0).map_err(|_| Error::StaleHandle)
    }
}

/// A viewer, made ready for many tests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone<D: Dimension> {
    pub eye: D::Vector,
    /// Of unit length.
    pub axis: D::Vector,
    /// Of half the field of view.
    sin: f64,
    cos: f64,
    pub carrier: Option<BodyId>,
}

impl<D: Dimension> Cone<D> {
    pub fn carried_by(self, carrier: Option<BodyId>) -> Self {
        Self { carrier, ..self }
    }

    #[inline(always)]
    pub fn is_within(&self, centre: D::Vector, distance: f64) -> bool {
        (centre - self.eye).length_squared() <= distance * distance
    }

    #[inline(always)]
    pub fn sees(&self, centre: D::Vector, radius: f64) -> bool {
        let offset = centre - self.eye;
        let (along, squared) = (offset.dot(self.axis), offset.length_squared());
        let across = (squared - along * along).max(0.0).sqrt();
        // In the plane through axis and centre: the distance from the cone's side, and how far along it.
        let (outside, ahead) = (across * self.cos - along * self.sin, along * self.cos + across * self.sin);
        // Without branches: which side a body is on is a coin toss.
        (outside <= 0.0) | (squared <= radius * radius) | ((ahead >= 0.0) & (outside <= radius))
    }

    pub fn sees_segment(&self, [start, end]: [D::Vector; 2]) -> bool {
        // The angle from the axis is least at an end, or where its derivative along the segment is zero.
        let (from, edge) = (start - self.eye, end - start);
        let (rise, height, lean) = (edge.dot(self.axis), from.dot(self.axis), from.dot(edge));
        let turn =
            (height * lean - rise * from.length_squared()) / (rise * lean - height * edge.length_squared());
        let between = (0.0..=1.0).contains(&turn) && self.sees(start + edge * turn, 0.0);
        between || self.sees(start, 0.0) || self.sees(end, 0.0)
    }
}
