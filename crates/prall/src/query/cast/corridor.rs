//! A quick test that drops most of the triangles whose boxes a cast passes through.

use glam::{DVec2, DVec3};

use crate::math::{Dimension, Each, Vector};
use crate::shape::Core;
use crate::tolerance::ROUND_OFF;

/// The endless cylinder that a moving ball stays in.
pub(super) struct Corridor {
    centre: DVec3,
    /// Unit vectors across it.
    across: (DVec3, DVec3),
    radius: f64,
}

impl Corridor {
    /// None in 2D, where there are no triangles, and for a ball at rest.
    #[inline]
    pub fn new<V: Vector>(centre: V, velocity: V, radius: f64) -> Option<Self> {
        let along = velocity.try_normalize().filter(|_| V::AXES == 3)?;
        Some(Self { centre: centre.to_3d(), across: along.to_3d().any_orthonormal_pair(), radius })
    }

    /// Whether the core is a triangle that, seen along the corridor, has a separating axis at one of its edges.
    #[inline(always)]
    pub fn misses<D: Dimension>(&self, core: &Core<D>) -> bool {
        let Core::Triangle(corners) = *core else { return false };
        let arms = corners.each(|corner| corner.to_3d() - self.centre);
        let reach = self.radius
            + 2.0 * ROUND_OFF * Vector::max_element(arms[0].abs() + arms[1].abs() + arms[2].abs());
        let [a, b, c] = arms.each(|arm| DVec2::new(arm.dot(self.across.0), arm.dot(self.across.1)));
        let separates = |from: DVec2, to: DVec2, third: DVec2| {
            let heights = DVec2::new((to - from).perp_dot(from), (to - from).perp_dot(third));
            let gap =
                Vector::max_element(DVec2::new(Vector::min_element(heights), Vector::min_element(-heights)));
            gap * gap.abs() > reach * reach * from.distance_squared(to)
        };
        separates(a, b, c) | separates(b, c, a) | separates(c, a, b)
    }
}
