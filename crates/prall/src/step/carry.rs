//! Bringing a resting contact to the next step without a search for its points.

use super::contact::{Contact, ContactPoint, Role};
use crate::body::{Bodies, BodyState};
use crate::math::{Dimension, Vector, smaller};
use crate::tolerance::{CONTACT_GAP, CORE, STALE_POINTS};

impl<D: Dimension> Contact<D> {
    /// Says whether that could be done. If not, the drift is infinite. The bodies still have the last step's paths.
    #[inline]
    pub(super) fn carry_over(&mut self, bodies: &Bodies<D>, now: f64) -> bool {
        let (a, b) = (&bodies[self.pair.bodies[0]], &bodies[self.pair.bodies[1]]);
        let carried = self.role == Role::Resting
            && self.core == CORE * self.size
            && match (a.shape.as_ball(), b.shape.as_ball()) {
                // A fixed ball may be a seam.
                (Some(own), Some(other)) if !b.is_fixed() => {
                    self.measure_balls(b.centre_at(now) - a.centre_at(now), [own, other])
                }
                _ => self.keep_points(a, b, now),
            }
            && self.gap <= CONTACT_GAP * self.size;
        if carried {
            self.measured = now;
        } else {
            self.drift = f64::INFINITY;
        }
        carried
    }

    #[inline(always)]
    fn measure_balls(&mut self, offset: D::Vector, radii: [f64; 2]) -> bool {
        let distance = offset.length();
        (self.gap, self.drift) = (distance - (radii[0] + radii[1]), 0.0);
        if self.gap < -self.core {
            return false;
        }
        self.normal = offset * (1.0 / distance);
        let force = if self.point_count == 1 { self.points[0].force } else { 0.0 };
        let arm = self.normal * (radii[0] + 0.5 * self.gap);
        (self.point_count, self.points[0]) = (1, ContactPoint { id: 0, gap: self.gap, arm, force });
        true
    }

    /// A patch that has hardly moved keeps its points, with the gaps that the solver expected. It must be flat:
    /// what balances on a point or an edge falls because of the least change in it.
    #[inline(always)]
    fn keep_points(&mut self, a: &BodyState<D>, b: &BodyState<D>, now: f64) -> bool {
        if usize::from(self.point_count) < D::AXES || !a.on_course || !(b.on_course || b.is_fixed()) {
            return false;
        }
        let speed = (b.path.velocity - a.path.velocity).length() + a.chord_swing() + b.chord_swing();
        self.drift += speed * (now - self.measured);
        self.gap = self.points().iter().fold(f64::INFINITY, |least, point| smaller(point.gap, least));
        self.drift <= STALE_POINTS * self.size
    }
}
