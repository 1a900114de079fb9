//! The most common cast: a ball that flies at a mesh or a contour from some way off, while neither turns.

use crate::math::{Aabb, Angular, Dimension, Vector};
use crate::query::convex::Separation;
use crate::query::impact::{ball_impact, path_in_frame_of};
use crate::query::path::{Flight, Path};
use crate::shape::{Convex, Core};

/// What is the same for every part, in the host's frame.
pub(super) struct Shot<D: Dimension> {
    path: Path<D>,
    /// Less the slack.
    radius: f64,
    slack: f64,
    start: Aabb<D>,
}

impl<D: Dimension> Shot<D> {
    /// The flights are the host's and the ball's.
    #[inline(always)]
    pub fn new([host, ball]: &[Flight<D>; 2], radius: f64, slack: f64) -> Option<Self> {
        (0.5 * radius > slack && !host.spins() && !ball.spins()).then(|| {
            let path = path_in_frame_of(host, ball, D::Vector::ZERO, 0.0);
            Self { path, radius: radius - slack, slack, start: Aabb::around(path.position, radius + slack) }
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

    /// The time and the place of the touch that leads to an overlap at `deep`, if it is within a triangle.
    #[inline]
    pub fn landing(&self, part: &Convex<D>, deep: f64) -> Option<(f64, Separation<D>)> {
        let Core::Triangle([a, b, c]) = part.core else { return None };
        let axis = D::cross(b - a, c - a);
        let normal = D::Vector::from_3d(axis.to_axis()).try_normalize()?;
        let height = normal.dot(self.path.position - a);
        let (normal, radius) = (normal * height.signum(), self.radius + self.slack);
        let closing = -normal.dot(self.path.velocity);
        let time = (height.abs() - radius) / closing;
        let point = self.path.position + self.path.velocity * time - normal * radius;
        let is_inside = |from, to| D::cross(to - from, point - from).inner(axis) > 0.0;
        let lands =
            closing > 0.0 && (0.0..=deep).contains(&time) && (deep - time) * closing <= 2.0 * self.slack;
        (lands & is_inside(a, b) & is_inside(b, c) & is_inside(c, a))
            .then_some((time, Separation { distance: 0.0, normal, point_a: point, point_b: point }))
    }
}
