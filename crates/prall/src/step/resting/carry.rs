//! Bringing a resting contact to the next step without a search for its points.

use crate::body::{Bodies, BodyState};
use crate::math::{Dimension, Pose, Vector, smaller};
use crate::query::convex::separation;
use crate::shape::Convex;
use crate::step::state::{Contact, Role};
use crate::tolerance::{CONTACT_GAP, CORE, SAME_NORMAL, STALE_IN_A_PILE, STALE_POINTS};

impl<D: Dimension> Contact<D> {
    /// Says whether that could be done. If not, its points must be found anew. The bodies still have the last step's paths.
    #[inline]
    pub(super) fn carry_over(&mut self, bodies: &Bodies<D>, now: f64) -> bool {
        let (a, b) = (&bodies[self.pair.bodies[0]], &bodies[self.pair.bodies[1]]);
        let carried = self.is_guarded()
            && self.drift.is_some()
            && self.core == Some(CORE * self.size)
            && match (a.shape.as_ball(), b.shape.as_ball()) {
                // A fixed ball may be a seam.
                (Some(own), Some(other)) if !b.is_fixed() => {
                    (self.persistent || a.is_piled())
                        && self.measure_balls(
                            b.centre_at(now) - a.centre_at(now) + bodies.shift(self.pair.image),
                            [own, other],
                        )
                }
                (Some(radius), None) if b.is_fixed() && self.role == Role::Resting => {
                    self.follow_face(a.centre_at(now) - bodies.shift(self.pair.image), radius, b)
                }
                _ => self.keep_points(a, b, now),
            }
            && self.gap <= CONTACT_GAP * self.size;
        if carried {
            self.measured = now;
        } else {
            self.drift = None;
        }
        carried
    }

    #[inline(always)]
    fn measure_balls(&mut self, offset: D::Vector, radii: [f64; 2]) -> bool {
        let distance = offset.length();
        self.set_ball_point(radii[0], offset * (1.0 / distance), distance - (radii[0] + radii[1]))
    }

    /// While its normal stays, a ball is on the same face, and has met no seam.
    #[inline]
    fn follow_face(&mut self, centre: D::Vector, radius: f64, body_b: &BodyState<D>) -> bool {
        let pose = Pose { position: body_b.path.position, rotation: body_b.rotation };
        let nearest =
            separation(&Convex::ball(centre, radius), &body_b.shape.part(self.pair.parts[1]).placed(&pose));
        self.persistent
            && nearest.normal.dot(self.normal) >= SAME_NORMAL
            && self.set_ball_point(radius, nearest.normal, nearest.distance)
    }

    #[inline(always)]
    fn set_ball_point(&mut self, radius: f64, normal: D::Vector, gap: f64) -> bool {
        let fits = self.point_count == 1 && gap >= -CORE * self.size;
        if fits {
            (self.normal, self.gap, self.drift) = (normal, gap, Some(0.0));
            (self.points[0].gap, self.points[0].arm) = (gap, normal * (radius + 0.5 * gap));
        }
        fits
    }

    /// A manifold that has hardly moved keeps its points, with the gaps that the solver expected. Outside a pile it must be
    /// flat: what balances on a point or an edge falls because of the least change in it.
    #[inline(always)]
    fn keep_points(&mut self, a: &BodyState<D>, b: &BodyState<D>, now: f64) -> bool {
        let is_flat = usize::from(self.point_count) >= D::AXES || self.role == Role::Ghost;
        if !(is_flat || a.is_piled()) || !a.on_course() || !(b.on_course() || b.is_fixed()) {
            return false;
        }
        let speed = (b.path.velocity - a.path.velocity).length() + a.chord_swing() + b.chord_swing();
        self.drift = self.drift.map(|drift| drift + speed * (now - self.measured));
        self.gap = self.points().iter().fold(f64::INFINITY, |least, point| smaller(point.gap, least));
        let stale = if a.is_piled() { STALE_IN_A_PILE } else { STALE_POINTS };
        self.drift.is_some_and(|drift| drift <= stale * self.size)
    }
}
