//! The first obstacle on a straight way.
//!
//! Along a line, the gap between two convex shapes is a convex function. So Newton's method approaches the
//! touch from the front and never passes it, and a tangent that stays clear proves a miss. A shell is not convex, and is
//! searched as in a step.

use super::contact::Contact;
use super::terrain::{Obstacle, Resistance, Terrain};
use crate::math::{Angular, Dimension, Pose, Vector};
use crate::query::convex::{Separation, separation};
use crate::query::impact::{Finding, Moving, Search, first_impact};
use crate::query::path::Flight;
use crate::shape::Convex;
use crate::tolerance::{KEPT_NORMAL_COSINE, ROOT_ITERATIONS, SHELL_CHORD};

/// A chord has the normal of the surface under its middle. This puts its end a tenth short of the way's, so that the
/// character lands again, and does not end in the air.
const CHORD_AIM: f64 = 0.45;

/// A hit, and the share of the motion that comes before it.
pub(super) type Stop<'a, D> = (f64, Contact<'a, D>);

impl<'a, D: Dimension> Terrain<'a, D> {
    /// `contacts` are those at `from`. Whatever lies behind one that the motion does not enter is no obstacle:
    /// that hides the seams of the surface that the character moves along, however many bodies make it up.
    pub fn sweep(&self, from: D::Vector, motion: D::Vector, contacts: &[Contact<D>]) -> Option<Stop<'a, D>> {
        let mut first = None;
        self.for_each_obstacle(&self.figure(from), self.rules.skin, motion, &mut |obstacle| {
            let mut passed = contacts.iter().filter(|front| front.normal.dot(motion) >= -self.touch);
            if !passed.any(|front| self.is_behind(&obstacle, front, from)) {
                keep_first(&mut first, self.stop_at(obstacle, from, motion));
            }
            first.map_or(1.0, |(share, _)| share)
        });
        first
    }

    pub fn stop_at(
        &self,
        obstacle: Obstacle<'a, D>,
        from: D::Vector,
        motion: D::Vector,
    ) -> Option<Stop<'a, D>> {
        let measure = |share: f64| self.measure(&obstacle, from + motion * share);
        let start = (0.0, measure(0.0));
        // A character that is squeezed into its skin may stay there, but get no nearer.
        let (level, touch) = (start.1.distance.min(self.rules.skin), obstacle.touch);
        let ((share, found), deep) = if obstacle.convex.core.is_shell() {
            let stop = self.stop_at_shell(&obstacle, [from, motion], start.1, level)?;
            (stop, stop.1)
        } else {
            // A graze is no hit, so the first search is for a slight overlap, and only the second for the touch.
            let deep = approach(measure, motion, start, level - touch, 0.5 * touch)?;
            (approach(measure, motion, start, level, 0.01 * touch).unwrap_or(deep), deep.1)
        };
        let mut contact = Contact::new(obstacle, &found);
        // Corner to corner, a touch has many normals. The overlap has shown which one is in the way.
        if found.normal.dot(deep.normal) < KEPT_NORMAL_COSINE {
            contact.normal = deep.normal;
        }
        match obstacle.resistance {
            Resistance::OneWay(open)
                if (start.1.distance - self.rules.skin).abs() > self.seam
                    && motion.dot(open) >= -self.touch
                    && self.is_beside(&contact, from + motion * share, open) =>
            {
                None
            }
            _ if self.holds(&contact, from + motion * share, motion) => Some((share, contact)),
            Resistance::Loose => self.push(share, contact, motion),
            _ => None,
        }
    }

    /// A straight way along the inside of a shell enters it at once. So the character gets the normal of a chord instead.
    fn stop_at_shell(
        &self,
        obstacle: &Obstacle<D>,
        [from, motion]: [D::Vector; 2],
        start: Separation<D>,
        level: f64,
    ) -> Option<(f64, Separation<D>)> {
        let reaches = |gap: f64| share_at_gap(&obstacle.convex, &self.figure(from), motion, gap, self.size);
        let measure = |share: f64| self.measure(obstacle, from + motion * share);
        let (share, closing) = (reaches(level - obstacle.touch)?, -start.normal.dot(motion));
        if start.distance > level + self.seam || closing < -obstacle.touch {
            return Some((share, measure(share)));
        }
        let ahead = || {
            measure(reaches(level - SHELL_CHORD * self.size).map_or(CHORD_AIM, |share| share.min(CHORD_AIM)))
                .normal
        };
        Some((
            0.0,
            Separation { normal: if closing > obstacle.touch { start.normal } else { ahead() }, ..start },
        ))
    }

    /// Whether a point gets from `from` to `from + motion` without touching anything.
    pub fn is_clear(&self, from: D::Vector, motion: D::Vector) -> bool {
        let mut is_clear = true;
        self.for_each_obstacle(&Convex::ball(from, 0.0), 0.0, motion, &mut |obstacle| {
            let measure =
                |share: f64| separation(&obstacle.convex, &Convex::ball(from + motion * share, 0.0));
            is_clear &= match obstacle.convex.core.is_shell() {
                true => share_at_gap(
                    &obstacle.convex,
                    &Convex::ball(from, 0.0),
                    motion,
                    obstacle.touch,
                    self.size,
                )
                .is_none(),
                false => approach(measure, motion, (0.0, measure(0.0)), 0.0, obstacle.touch).is_none(),
            };
            if is_clear { 1.0 } else { f64::NEG_INFINITY }
        });
        is_clear
    }
}

pub(super) fn keep_first<'a, D: Dimension>(first: &mut Option<Stop<'a, D>>, next: Option<Stop<'a, D>>) {
    let rank = |(share, contact): &Stop<D>| (*share, contact.obstacle.key());
    if let Some(next) = next
        && first.as_ref().is_none_or(|first| rank(&next) < rank(first))
    {
        *first = Some(next);
    }
}

/// The first share of the motion, up to 1, at which the gap is within `precision` of `level`.
fn approach<D: Dimension>(
    measure: impl Fn(f64) -> Separation<D>,
    motion: D::Vector,
    (mut share, mut found): (f64, Separation<D>),
    level: f64,
    precision: f64,
) -> Option<(f64, Separation<D>)> {
    // Each round at least halves the gap or its slope. Should they run out, stopping early is safe.
    for _ in 0..ROOT_ITERATIONS {
        let (clearance, closing) = (found.distance - level, -found.normal.dot(motion));
        if clearance <= precision {
            break;
        }
        if clearance - closing * (1.0 - share) > precision || closing <= 0.0 {
            return None;
        }
        share = (share + clearance / closing).min(1.0);
        found = measure(share);
    }
    Some((share, found))
}

/// The first share of the motion, up to 1, at which the figure comes within `gap` of a shell. If the search runs out,
/// stopping early is safe.
fn share_at_gap<D: Dimension>(
    shell: &Convex<D>,
    figure: &Convex<D>,
    motion: D::Vector,
    gap: f64,
    size: f64,
) -> Option<f64> {
    let [still, moving] =
        [D::Vector::ZERO, motion].map(|velocity| Flight::steady(&Pose::IDENTITY, velocity, D::Spin::NONE));
    let search = Search {
        start: 0.0,
        end: 1.0,
        horizon: 1.0,
        depth: -gap,
        size,
        hint: Default::default(),
        is_lossy: false,
    };
    let found = first_impact(
        Moving { flight: &still, part: shell },
        Moving { flight: &moving, part: figure },
        &search,
    )?;
    let (Finding::At(share) | Finding::NotBefore(share)) = found;
    Some(share)
}
