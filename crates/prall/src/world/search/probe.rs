//! The coarse form of a question: which boxes are worth a look.

use crate::math::{Aabb, Dimension, Vector};
use crate::shape::Tree;
use crate::tolerance::ROUND_OFF;

pub(in crate::world) enum Probe<D: Dimension> {
    /// What is near a box. The limit is a distance.
    Around(Aabb<D>),
    /// What a box meets at this velocity. The limit is a time.
    Along(Aabb<D>, D::Vector),
    /// The same for a box around something that turns, so that no two laps of a wrap are alike.
    Turning(Aabb<D>, D::Vector),
}

impl<D: Dimension> Probe<D> {
    pub(super) fn walk(&self, tree: &Tree<D>, limit: f64, visit: impl FnMut(u32) -> f64) {
        match self {
            Self::Around(region) => tree.nearest(region, limit, visit),
            Self::Along(start, velocity) | Self::Turning(start, velocity) => {
                tree.sweep_box(start, *velocity, limit, visit)
            }
        }
    }

    /// Like the tree, it errs toward yes.
    pub(super) fn may_reach(&self, bounds: &Aabb<D>, limit: f64) -> bool {
        let (Self::Around(own) | Self::Along(own, _) | Self::Turning(own, _)) = self;
        let magnitude = bounds.min.abs() + bounds.max.abs() + own.min.abs() + own.max.abs();
        // The offsets at which the two boxes overlap.
        let offsets = Aabb::<D>::from_corners(bounds.min - own.max, bounds.max - own.min)
            .grown(4.0 * ROUND_OFF * magnitude.max_element());
        match self {
            Self::Around(_) => offsets.min.max(-offsets.max).max_element() <= limit.max(0.0),
            Self::Along(_, velocity) | Self::Turning(_, velocity) => {
                let (mut enter, mut leave) = (0.0_f64, limit);
                for axis in 0..D::AXES {
                    let [low, high] = [offsets.min[axis], offsets.max[axis]];
                    if velocity[axis] != 0.0 {
                        let [a, b] = [low / velocity[axis], high / velocity[axis]];
                        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
                    } else if low > 0.0 || high < 0.0 {
                        return false;
                    }
                }
                enter <= leave
            }
        }
    }
}
