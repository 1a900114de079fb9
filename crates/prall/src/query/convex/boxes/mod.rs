//! A box against a box, a triangle or a segment, by separating axes in the box's own frame.
//!
//! The axes are the normals of all faces of the difference. The widest gap among them is the signed distance,
//! unless the cores are apart and nearest at an edge or a corner of the difference.

mod other;
mod patch;
mod search;
mod witness;

use self::other::{Corners, Cuboid, Frame};
pub(super) use self::patch::box_patch;
pub(super) use self::search::Source;
use super::pair::Axis;
use super::separation::Separation;
use crate::math::{Dimension, Pose};
use crate::shape::Core;

/// Evaluates `$body` with `$b` in the frame of the box `$a`. `None` for other kinds of core.
macro_rules! in_frame {
    ($a:expr, $b:expr, |$frame:ident, $half:ident, $other:ident| $body:expr) => {{
        let Core::Box { pose, half_extents: $half } = $a else { return None };
        match $b {
            Core::Box { pose: inner, half_extents } => {
                let $frame = Frame::new(pose);
                let $other = &Cuboid::new(&$frame, pose, inner, *half_extents);
                Some($body)
            }
            Core::Triangle(corners) => {
                let $frame = Frame::new(pose);
                let $other = &Corners::new(&$frame, corners);
                Some($body)
            }
            Core::Segment(ends) => {
                let $frame = Frame::new(pose);
                let $other = &Corners::new(&$frame, ends);
                Some($body)
            }
            _ => None,
        }
    }};
}

#[inline]
pub(super) fn separation<D: Dimension>(a: &Core<D>, b: &Core<D>) -> Option<Separation<D>> {
    in_frame!(a, b, |frame, half, other| {
        let found = witness::solve::<D>(*half, other);
        let point_a = frame.outer(found.point_a) + frame.origin;
        let point_b = frame.outer(found.point_b) + frame.origin;
        Separation { distance: found.distance, normal: frame.outer(found.normal), point_a, point_b }
    })
}

/// Of a box about the origin and one at `pose`. Also gives the second one's point in its own frame.
#[inline(always)]
pub(crate) fn of_cuboids<D: Dimension>(
    half: D::Vector,
    pose: &Pose<D>,
    other_half: D::Vector,
) -> (Separation<D>, D::Vector) {
    let other = Cuboid { frame: Frame::new(pose), half: other_half };
    let found = witness::solve::<D>(half, &other);
    (found, other.frame.inner(found.point_b - pose.position))
}

/// The best separating axis alone, or else the first whose gap is over `enough`.
#[inline]
pub(super) fn widest_gap<D: Dimension>(
    a: &Core<D>,
    b: &Core<D>,
    enough: f64,
) -> Option<(Axis<D::Vector>, Source)> {
    in_frame!(a, b, |frame, half, other| {
        let found = search::widest(*half, other, enough);
        (Axis { normal: frame.outer(found.axis.normal), gap: found.axis.gap }, found.source)
    })
}
