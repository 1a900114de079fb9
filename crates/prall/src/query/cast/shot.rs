//! The most common cast: a ball that flies at a mesh or a contour from some way off, while neither turns.

use super::search::Cast;
use crate::math::{Aabb, Dimension, Vector};
use crate::query::impact::{ball_impact, path_in_frame_of};
use crate::query::path::{Flight, Path};
use crate::shape::{Convex, Core};

/// What is the same for every part, in the host's frame.
pub(super) struct Shot<D: Dimension> {
    path: Path<D>,
    /// Less the slack.
    radius: f64,
    start: Aabb<D>,
}

impl<D: Dimension> Shot<D> {
    #[inline]
    pub fn new(cast: &Cast<D>) -> Option<Self> {
        let radius = cast.shapes[1].as_ball()? + cast.skin;
        (0.5 * radius > cast.slack && !cast.flights.iter().any(Flight::spins)).then(|| {
            let path = path_in_frame_of(&cast.flights[0], &cast.flights[1], D::Vector::ZERO, 0.0);
            Self {
                path,
                radius: radius - cast.slack,
                start: Aabb::around(path.position, radius + cast.slack),
            }
        })
    }

    /// Whether the part is thin, and clear of the ball at the start.
    #[inline(always)]
    pub fn suits(&self, part: &Convex<D>) -> bool {
        matches!(part.core, Core::Triangle(_) | Core::Segment(_))
            && part.radius == 0.0
            && !part.bounds().overlaps(&self.start)
    }

    #[inline(always)]
    pub fn time_of_overlap(&self, part: &Convex<D>, horizon: f64) -> Option<f64> {
        ball_impact(&self.path, &part.core, self.radius, horizon)
    }
}
