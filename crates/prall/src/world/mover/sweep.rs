//! The first obstacle on a straight way.
//!
//! Along a line, the gap between two convex shapes is a convex function. So Newton's method approaches the
//! touch from the front and never passes it, and a tangent that stays clear proves a miss.

use super::contact::Contact;
use super::terrain::{Obstacle, Resistance, Terrain};
use crate::math::{Dimension, Vector};
use crate::query::convex::{Separation, separation};
use crate::shape::Convex;
use crate::tolerance::{KEPT_NORMAL_COSINE, ROOT_ITERATIONS};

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
        // A graze is no hit, so the first search is for a slight overlap, and only the second for the touch.
        let (deep_share, deep) = approach(measure, motion, start, level - touch, 0.5 * touch)?;
        let (share, found) =
            approach(measure, motion, start, level, 0.01 * touch).unwrap_or((deep_share, deep));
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

    /// Whether a point gets from `from` to `from + motion` without touching anything.
    pub fn is_clear(&self, from: D::Vector, motion: D::Vector) -> bool {
        let mut is_clear = true;
        self.for_each_obstacle(&Convex::ball(from, 0.0), 0.0, motion, &mut |obstacle| {
            let measure =
                |share: f64| separation(&obstacle.convex, &Convex::ball(from + motion * share, 0.0));
            is_clear &= approach(measure, motion, (0.0, measure(0.0)), 0.0, obstacle.touch).is_none();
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
