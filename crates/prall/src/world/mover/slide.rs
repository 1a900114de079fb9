//! The outcome of a move.

use smallvec::SmallVec;

use super::steer::{Barrier, Compass};
use crate::body::BodyId;
use crate::math::{Dimension, IntoVector, Vector};

/// A surface that a character ran into, or stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SlideHit<D: Dimension> {
    /// Whose surface it is.
    pub body: BodyId,
    /// The number of that body's segment, triangle or child; 0 for other shapes.
    pub part: u32,
    /// On the surface.
    pub point: D::Vector,
    /// From the surface to the character, of unit length.
    pub normal: D::Vector,
    /// Where the character was then.
    pub position: D::Vector,
}

/// Where a [`Mover`](super::Mover) got, and what it met.
#[derive(Clone, Debug)]
pub struct Slide<D: Dimension> {
    pub(super) position: D::Vector,
    pub(super) path: SmallVec<[D::Vector; 8]>,
    pub(super) hits: SmallVec<[SlideHit<D>; 4]>,
    pub(super) ground: Option<SlideHit<D>>,
    pub(super) carried: D::Vector,
    pub(super) is_stuck: bool,
    pub(super) is_cut_short: bool,
    pub(super) compass: Compass<D>,
    /// What still held the character back at the end.
    pub(super) barriers: SmallVec<[Barrier<D>; 4]>,
}

impl<D: Dimension> Slide<D> {
    /// Where the shape's origin ends up.
    pub fn position(&self) -> D::Vector {
        self.position
    }

    /// Whether it ends within the skin of ground, or held by steep slopes so that it can fall no further.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// What it ends up standing on. For a round shape on the edge of a stair, the normal may be steep.
    pub fn ground(&self) -> Option<&SlideHit<D>> {
        self.ground.as_ref()
    }

    /// The surfaces that it ran into, in order. One that it goes on along is listed once.
    pub fn hits(&self) -> &[SlideHit<D>] {
        &self.hits
    }

    /// The start, each bend and the end of the way. Without any movement, the start alone.
    pub fn path(&self) -> &[D::Vector] {
        &self.path
    }

    /// The part of the movement that platforms gave. Divided by the step, it is the velocity to add to a jump.
    pub fn carried(&self) -> D::Vector {
        self.carried
    }

    /// Whether it ends in an overlap for want of room, as under a press. It never leaves through a wall.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    /// Whether it met so many surfaces in one spot that it gave up part of the move.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// What is left of the character's velocity: the ground stops a fall, a ceiling a jump and a wall a run.
    /// Walking uphill does not turn into a jump.
    pub fn clip(&self, velocity: impl IntoVector<D>) -> D::Vector {
        let (velocity, up) = (velocity.into_vector(), self.compass.up);
        let steered = self.compass.steer(velocity, &self.barriers);
        if self.is_grounded() {
            self.compass.level(steered) + up * steered.dot(up).min(velocity.dot(up)).max(0.0)
        } else {
            steered - up * (steered.dot(up) - velocity.dot(up).max(0.0)).max(0.0)
        }
    }
}
