//! Cutting lines and polygons to a box, so that no coordinate is far off the picture.

use prall::glam::DVec3;
use prall::{Aabb, D3};

/// The part of a segment inside the box, after Liang and Barsky. An end that is inside keeps its bits.
pub fn segment([start, end]: [DVec3; 2], bounds: &Aabb<D3>) -> Option<[DVec3; 2]> {
    let (mut enter, mut leave, along) = (0.0_f64, 1.0_f64, end - start);
    for axis in 0..3 {
        let (low, high) = (bounds.min[axis] - start[axis], bounds.max[axis] - start[axis]);
        if along[axis] != 0.0 {
            let (a, b) = (low / along[axis], high / along[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then(|| [start + along * enter, if leave == 1.0 { end } else { start + along * leave }])
}

/// The part of a convex polygon inside the box, after Sutherland and Hodgman.
pub fn polygon(mut corners: Vec<DVec3>, bounds: &Aabb<D3>) -> Vec<DVec3> {
    if corners.iter().all(|&corner| bounds.contains(corner)) {
        return corners;
    }
    for axis in 0..3 {
        for (limit, sign) in [(bounds.min[axis], 1.0), (bounds.max[axis], -1.0)] {
            let mut kept = Vec::new();
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let (before, after) = (sign * (from[axis] - limit), sign * (to[axis] - limit));
                if before >= 0.0 {
                    kept.push(from);
                }
                if (before >= 0.0) != (after >= 0.0) {
                    kept.push(from.lerp(to, before / (before - after)));
                }
            }
            corners = kept;
        }
    }
    corners
}
