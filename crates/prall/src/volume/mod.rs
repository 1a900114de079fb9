//! Bounding volumes, and how they are fitted. The axis-aligned box itself is in `math`.

mod oriented;
mod oriented_fit;
mod sphere;
#[cfg(test)]
mod tests;

pub use oriented::Obb;
pub use sphere::BoundingSphere;

use crate::error::Error;
use crate::math::{Aabb, Dimension, Pose};
use crate::shape::Shape;

impl<D: Dimension> Aabb<D> {
    /// The smallest box around the shape at `pose`; infinite if there is a plane in it.
    ///
    /// This looks at every part. [`Shape::bounds`] is quicker, and [`placed`](Self::placed) moves a box along.
    ///
    /// # Errors
    ///
    /// If the shape or the pose is invalid.
    pub fn from_shape(shape: &Shape<D>, pose: &Pose<D>) -> Result<Self, Error> {
        shape.validate()?;
        Ok(shape.tight_bounds(&pose.checked()?))
    }
}

fn check_bounded<D: Dimension>(shape: &Shape<D>) -> Result<(), Error> {
    shape.validate()?;
    if shape.reach().is_infinite() {
        return Err(Error::invalid("shape", "must not hold a plane, which has no bounds"));
    }
    Ok(())
}
