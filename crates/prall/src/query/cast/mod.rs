//! When two moving shapes first meet.

mod corridor;
mod search;
mod shot;
mod touch;

use super::pairing::Placed;
use super::path::Flight;
use crate::error::{self, Error};
use crate::math::{Angular, Dimension, IntoSpin, IntoVector, Pose, Vector, precompiled};
use crate::shape::{Shape, Site};

/// A shape in steady motion, for [`cast`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Sweep<'a, D: Dimension> {
    pub(crate) shape: &'a Shape<D>,
    pub(crate) pose: Pose<D>,
    pub(crate) velocity: D::Vector,
    pub(crate) spin: D::Spin,
    pub(crate) pivot: D::Vector,
}

impl<'a, D: Dimension> Sweep<'a, D> {
    /// The shape at rest. `pose` is where it is at time zero.
    #[inline]
    pub fn new(shape: &'a Shape<D>, pose: Pose<D>) -> Self {
        Self { shape, pose, velocity: D::Vector::ZERO, spin: D::Spin::NONE, pivot: D::Vector::ZERO }
    }

    /// The velocity of the pivot, in lengths per unit of time. Default: zero.
    #[inline]
    pub fn velocity(self, velocity: impl IntoVector<D>) -> Self {
        Self { velocity: velocity.into_vector(), ..self }
    }

    /// The steady spin about the pivot, in radians per unit of time. Default: zero.
    #[inline]
    pub fn spin(self, spin: impl IntoSpin<D>) -> Self {
        Self { spin: spin.into_spin(), ..self }
    }

    /// The point that the shape turns about, in its own frame. Default: its origin.
    #[inline]
    pub fn pivot(self, pivot: impl IntoVector<D>) -> Self {
        Self { pivot: pivot.into_vector(), ..self }
    }

    /// Where the shape is at `time`.
    pub fn pose_at(&self, time: f64) -> Pose<D> {
        self.flight(D::Vector::ZERO).pose_at(time)
    }

    #[inline]
    pub(crate) fn checked(self) -> Result<Self, Error> {
        Placed::checked(self.shape, &self.pose)?;
        error::finite_vector("velocity", self.velocity)?;
        error::finite_vector("spin", self.spin.to_axis())?;
        error::finite_vector("pivot", self.pivot)?;
        Ok(self)
    }

    /// With `origin` taken off its positions.
    #[inline]
    fn flight(&self, origin: D::Vector) -> Flight<'a, D> {
        let position = self.pose.position - origin + self.pose.transform_vector(self.pivot);
        Flight {
            pivot: self.pivot,
            ..Flight::steady(&Pose { position, ..self.pose }, self.velocity, self.spin)
        }
    }
}

/// The first meeting of two moving shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit<D: Dimension> {
    /// From zero to the cast's time.
    pub time: f64,
    /// Where they touch, on the surface of `b`. If they meet flat, the middle of the patch.
    pub point: D::Vector,
    /// From `a` to `b`, of unit length.
    pub normal: D::Vector,
    /// Whether `a` protrudes at the point.
    pub site_a: Site,
    /// Whether `b` protrudes at the point.
    pub site_b: Site,
    /// The number of the segment, triangle or child of `a` that is hit; 0 for other shapes.
    pub part_a: u32,
    /// The same for `b`.
    pub part_b: u32,
}

/// The first moment, from zero to `time`, at which two moving shapes would begin to overlap.
///
/// From a touch, moving away or along the surface is free, also across seams. Shapes that overlap from the
/// start hit when they get deeper. An overlap counts from about 1e-10 of the thinner shape's thickness. With
/// spin, one that stays under 1e-6 of it and ends again may go unnoticed.
///
/// ```
/// use prall::query::{self, Sweep};
/// use prall::{D2, Pose, Shape};
///
/// let (cube, floor) = (Shape::<D2>::cuboid([0.5, 0.5]), Shape::plane([0.0, 1.0]));
/// let floor = Sweep::new(&floor, Pose::IDENTITY);
/// let falling = Sweep::new(&cube, Pose::at([0.0, 2.5])).velocity([1.0, -8.0]);
/// let hit = query::cast(falling, floor, 1.0)?.expect("it lands");
/// assert!((hit.time - 0.25).abs() < 1e-15);
///
/// let sliding = Sweep::new(&cube, falling.pose_at(hit.time)).velocity([1.0, 0.0]);
/// assert_eq!(query::cast(sliding, floor, 1.0)?, None);
/// # Ok::<(), prall::Error>(())
/// ```
///
/// # Errors
/// If a shape, a pose, a motion or the time is invalid, or if the shapes turn past each other so many thousands
/// of times that the search gives up.
#[inline]
pub fn cast<D: Dimension>(a: Sweep<D>, b: Sweep<D>, time: f64) -> Result<Option<CastHit<D>>, Error> {
    precompiled!(|a: Sweep<D>, b: Sweep<D>, time: f64| -> Result<Option<CastHit<D>>, Error> {
        cast_within(&a.checked()?, &b.checked()?, error::not_negative("time", time)?, 0.0)
    })
}

/// [`cast`] for valid input, with `a` thicker by `skin`, which is not negative.
pub(crate) fn cast_within<D: Dimension>(
    a: &Sweep<D>,
    b: &Sweep<D>,
    time: f64,
    skin: f64,
) -> Result<Option<CastHit<D>>, Error> {
    let cast = search::Cast::new(a, b, skin);
    Ok(cast.first_overlap(time)?.map(|found| touch::describe(&cast, found)))
}
