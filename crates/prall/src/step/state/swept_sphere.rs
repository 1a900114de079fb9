//! The straight, widened stretch of a path with which trees are searched.

use crate::body::BodyState;
use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::query::path::Path;
use crate::shape::Shape;
use crate::tolerance::ROUND_OFF;

/// A ball in steady motion that contains a moving thing from `from` until `to`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptSphere<D: Dimension> {
    pub origin: D::Vector,
    pub velocity: D::Vector,
    pub radius: f64,
    pub from: f64,
    pub to: f64,
}

impl<D: Dimension> SweptSphere<D> {
    /// Around a ball on `path`, in the frame of `frame`'s shape or else the world's.
    ///
    /// A bent path is cut short where it would double the radius, but not to less than `least_span`.
    #[inline]
    pub fn new(
        path: &Path<D>,
        radius: f64,
        frame: Option<&BodyState<D>>,
        [from, to]: [f64; 2],
        least_span: f64,
    ) -> Self {
        let relative = frame.map_or_else(|| path.at(from), |frame| path.relative_to(&frame.path, from));
        let mut bend = relative.acceleration.length();
        if let Some(frame) = frame.filter(|frame| frame.spin != Default::default()) {
            // Seen from a turning frame, there are Coriolis and centrifugal terms too.
            let (spin, whirl) = frame.flight().turn_bounds();
            let speed = relative.top_speed(to - from);
            bend += 2.0 * spin * speed + whirl * (relative.position.length() + speed * (to - from));
        }
        let local = |time: f64| {
            let point = path.at(time).position;
            frame.map_or(point, |frame| frame.flight().pose_at(time).inverse_transform_point(point))
        };
        let origin = local(from);
        let radius = radius + 4.0 * ROUND_OFF * (path.position.abs() + origin.abs()).max_element();
        if bend == 0.0 || to <= from {
            let velocity =
                frame.map_or(relative.velocity, |frame| frame.rotation.unrotate(relative.velocity));
            return Self { origin, velocity, radius, from, to };
        }
        let to = to.min((from + (8.0 * radius / bend).sqrt().max(least_span)).next_up());
        let span = to - from;
        Self {
            origin,
            velocity: (local(to) - origin) / span,
            radius: radius + bend * span * span / 8.0,
            from,
            to,
        }
    }

    /// The same somewhere else.
    pub fn shifted(&self, by: D::Vector) -> Self {
        Self {
            origin: self.origin + by,
            radius: self.radius + 4.0 * ROUND_OFF * by.abs().max_element(),
            ..*self
        }
    }

    /// The same swept sphere in the frame of a shape that stands at `pose`.
    #[inline]
    pub fn inside(&self, pose: &Pose<D>) -> Self {
        if pose.rotation == D::Rotation::IDENTITY {
            return Self { origin: self.origin - pose.position, ..*self };
        }
        Self {
            origin: pose.inverse_transform_point(self.origin),
            velocity: pose.rotation.unrotate(self.velocity),
            ..*self
        }
    }

    /// The delay from the swept sphere's start up to which a search must go, if nothing after `horizon` matters.
    /// It includes the next tick, since times of impact are rounded down.
    #[inline]
    pub fn span_until(&self, horizon: f64) -> f64 {
        (horizon.min(self.to).next_up() - self.from).max(0.0) * (1.0 + ROUND_OFF)
    }

    /// Visits the parts that the swept sphere may touch. `visit` gives the new horizon.
    #[inline]
    pub fn for_each_part(&self, shape: &Shape<D>, horizon: f64, mut visit: impl FnMut(u32) -> f64) {
        if shape.part_count() > 1 && self.radius.is_finite() {
            let span = self.span_until(horizon);
            shape.sweep_parts(self.origin, self.velocity, self.radius, span, |part| {
                self.span_until(visit(part))
            });
        } else {
            (0..shape.part_count()).for_each(|part| _ = visit(part));
        }
    }
}
