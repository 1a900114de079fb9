//! A point and a shape.

use super::distance::{are_within, distance};
use super::pairing::Placed;
use crate::error::{self, Error};
use crate::math::{Dimension, IntoVector, Pose, Vector, precompiled};
use crate::shape::{Shape, Site};
use crate::tolerance::ROUND_OFF;

/// The place on a shape's surface that is nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest<D: Dimension> {
    /// The point on the surface.
    pub point: D::Vector,
    /// Out of the shape, of unit length.
    pub normal: D::Vector,
    /// Negative if the given point is inside.
    pub distance: f64,
    /// Whether the shape protrudes there.
    pub site: Site,
    /// The number of the segment, triangle or child; 0 for other shapes.
    pub part: u32,
    /// True if the search for a way out from among many parts reached its limit. A nearer point may then exist.
    pub is_estimate: bool,
}

/// The point of the shape's surface that is nearest to `point`, from outside or from inside.
///
/// ```
/// use prall::{Pose, Shape, query};
///
/// let ell = Shape::polygon([[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [2.0, 2.0], [2.0, 4.0], [0.0, 4.0]]);
/// let nearest = query::nearest_point(&ell, &Pose::IDENTITY, [0.75, 0.875])?;
/// assert_eq!((nearest.point.to_array(), nearest.distance), ([0.0, 0.875], -0.75));
/// # Ok::<(), prall::Error>(())
/// ```
///
/// # Errors
/// If the shape, the pose or the point is invalid.
pub fn nearest_point<D: Dimension>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    point: impl IntoVector<D>,
) -> Result<Nearest<D>, Error> {
    let at = Pose::at(error::finite_vector("point", point.into_vector())?);
    let found = distance(shape, pose, &Shape::POINT, &at)?;
    Ok(Nearest {
        point: found.point_a,
        normal: found.normal,
        distance: found.distance,
        site: found.site_a,
        part: found.part_a,
        is_estimate: found.is_estimate,
    })
}

/// Whether the point is in the shape or on its surface. Contours, meshes and heightfields have no inside.
///
/// # Errors
/// If the shape, the pose or the point is invalid.
pub fn contains<D: Dimension>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    point: impl IntoVector<D>,
) -> Result<bool, Error> {
    Ok(holds(Placed::checked(shape, pose)?, error::finite_vector("point", point.into_vector())?))
}

/// [`contains`] for input that is known to be valid.
pub(crate) fn holds<D: Dimension>(placed: Placed<D>, point: D::Vector) -> bool {
    precompiled!(|placed: Placed<D>, point: <D as Dimension>::Vector| -> bool {
        // Round-off can put a point on a seam outside both of its parts.
        let seam = match placed.shape.part_count() {
            1 => 0.0,
            _ => ROUND_OFF * (point - placed.pose.position).length().max(placed.shape.finite_reach()),
        };
        are_within(placed, Placed { shape: &Shape::POINT, pose: &Pose::at(point) }, seam)
    })
}
