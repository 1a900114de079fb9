//! Periodic edges, and the images that they give everything.

use std::ops::Neg;

use super::{Aabb, Dimension, IntoVector, Vector};
use crate::error::{self, Error};
use crate::tolerance::{IMAGES_EACH_WAY, ROUND_OFF, SMALLEST};

/// The box of a world without edges: what leaves on one side comes back on the other.
///
/// ```
/// use prall::{Body, Shape, World2, Wrap};
///
/// let mut world = World2::new();
/// world.set_wrap(Some(Wrap::new([0.0, 0.0], [16.0, 9.0])?))?;
/// let ship = world.add(Body::dynamic(Shape::ball(0.5)).at([15.0, 4.0]).velocity([3.0, 0.0]))?;
/// world.step(1.0)?;
/// assert!((world[ship].position().x - 2.0).abs() < 1e-12);
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wrap<D: Dimension> {
    bounds: Aabb<D>,
    period: D::Vector,
}

impl<D: Dimension> Wrap<D> {
    /// Wraps on every axis, between the box's least and greatest corner.
    pub fn new(min: impl IntoVector<D>, max: impl IntoVector<D>) -> Result<Self, Error> {
        Self::on_axes(min, max, &[0, 1, 2][..D::AXES])
    }

    /// Wraps only on these axes, where 0 is x. On the others the world is endless, and the corners mean nothing.
    pub fn on_axes(min: impl IntoVector<D>, max: impl IntoVector<D>, axes: &[usize]) -> Result<Self, Error> {
        let min = error::finite_vector("min", min.into_vector())?;
        let max = error::finite_vector("max", max.into_vector())?;
        if axes.is_empty() || axes.iter().any(|&axis| axis >= D::AXES) {
            let reason = format!("must be one or more of the world's {} axes, but is {axes:?}", D::AXES);
            return Err(Error::invalid("axes", reason));
        }
        let period =
            D::Vector::from_fn(|axis| if axes.contains(&axis) { max[axis] - min[axis] } else { 0.0 });
        if axes.iter().any(|&axis| period[axis] < SMALLEST) {
            let reason = format!("must be above `min` on each axis that wraps, but is {max} against {min}");
            return Err(Error::invalid("max", reason));
        }
        Ok(Self { bounds: Aabb { min, max }, period })
    }

    /// The corners, as they were given.
    pub fn bounds(&self) -> Aabb<D> {
        self.bounds
    }

    /// The box's size on each axis that wraps, and zero on the others.
    #[inline(always)]
    pub fn period(&self) -> D::Vector {
        self.period
    }

    /// The axes that wrap, where 0 is x.
    pub fn axes(&self) -> impl Iterator<Item = usize> + Clone + use<D> {
        let period = self.period;
        (0..D::AXES).filter(move |&axis| period[axis] > 0.0)
    }

    /// The same point within the box: at least `min` and below `max`.
    pub fn fold(&self, point: impl IntoVector<D>) -> D::Vector {
        let point = point.into_vector();
        self.clamp(point + self.laps_home(point) * self.period)
    }

    /// The shortest way from one point to another, which may lead over an edge.
    pub fn offset(&self, from: impl IntoVector<D>, to: impl IntoVector<D>) -> D::Vector {
        shortest(to.into_vector() - from.into_vector(), self.period)
    }

    /// The shifts at which something with these bounds shows within the box. Draw it once at each.
    pub fn copies(&self, bounds: &Aabb<D>) -> impl Iterator<Item = D::Vector> + use<D> {
        let period = self.period;
        let laps = if bounds.is_finite() { self.laps_between(&self.bounds, bounds) } else { Laps::HOME };
        laps.map(move |laps| whole::<D::Vector>(laps) * period)
    }

    /// The whole periods that take the point into the box.
    pub(crate) fn laps_home(&self, point: D::Vector) -> D::Vector {
        let Aabb { min, max } = self.bounds;
        D::Vector::from_fn(|axis| {
            let is_home = self.period[axis] == 0.0 || (min[axis]..max[axis]).contains(&point[axis]);
            let laps = -((point[axis] - min[axis]) / self.period[axis]).floor();
            // Round-off can put a point on the upper edge a hair short of one period.
            if is_home {
                0.0
            } else if laps == 0.0 {
                -1.0
            } else {
                laps
            }
        })
    }

    /// Removes the round-off by which a point may miss the box after a shift.
    pub(crate) fn clamp(&self, mut point: D::Vector) -> D::Vector {
        for axis in self.axes() {
            point[axis] = point[axis].clamp(self.bounds.min[axis], self.bounds.max[axis].next_down());
        }
        point
    }

    /// Whether any image of one box overlaps the other.
    pub(crate) fn overlap(&self, own: &Aabb<D>, other: &Aabb<D>) -> bool {
        let meets = |axis: usize| {
            self.period[axis] > 0.0 || (own.min[axis] <= other.max[axis] && other.min[axis] <= own.max[axis])
        };
        (0..D::AXES).all(meets) && self.laps_between(own, other).next().is_some()
    }

    /// The shifts, in whole periods, at which `other` overlaps `own` on the axes that wrap. It errs towards more.
    #[inline(never)]
    pub(crate) fn laps_between(&self, own: &Aabb<D>, other: &Aabb<D>) -> Laps {
        let mut laps = Laps::HOME;
        for axis in self.axes() {
            let period = self.period[axis];
            let noise =
                16.0 * ROUND_OFF * (self.bounds.min[axis].abs() + self.bounds.max[axis].abs()) / period;
            let low = (own.min[axis] - other.max[axis]) / period - noise;
            let high = (own.max[axis] - other.min[axis]) / period + noise;
            let middle =
                Some((0.5 * (low + high)).round()).filter(|middle| middle.is_finite()).unwrap_or(0.0);
            laps.low[axis] = low.ceil().max(middle - IMAGES_EACH_WAY) as i64;
            laps.high[axis] = high.floor().min(middle + IMAGES_EACH_WAY) as i64;
        }
        laps.started()
    }
}

/// The least of the offsets that differ from this one by whole periods. An axis with a period of zero has no others.
#[inline]
pub(crate) fn shortest<V: Vector>(offset: V, period: V) -> V {
    offset - laps_in(offset, period) * period
}

/// The nearest whole number of periods.
#[inline]
pub(crate) fn laps_in<V: Vector>(offset: V, period: V) -> V {
    V::from_fn(|axis| if period[axis] > 0.0 { (offset[axis] / period[axis]).round() } else { 0.0 })
}

#[inline]
pub(crate) fn whole<V: Vector>(laps: [i64; 3]) -> V {
    V::from_fn(|axis| laps[axis] as f64)
}

/// A block of shifts, each in whole periods along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Laps {
    low: [i64; 3],
    high: [i64; 3],
    next: Option<[i64; 3]>,
}

impl Laps {
    /// Only the shift of zero.
    pub const HOME: Self = Self { low: [0; 3], high: [0; 3], next: Some([0; 3]) };

    fn started(self) -> Self {
        Self { next: Some(self.low).filter(|&low| self.holds(low)), ..self }
    }

    /// The next shift but that of zero.
    #[inline(never)]
    pub fn next_image(&mut self) -> Option<Image> {
        self.find(|&laps| laps != [0; 3]).map(Image::of)
    }

    pub fn holds(&self, laps: [i64; 3]) -> bool {
        (0..3).all(|axis| (self.low[axis]..=self.high[axis]).contains(&laps[axis]))
    }
}

impl Iterator for Laps {
    type Item = [i64; 3];

    #[inline]
    fn next(&mut self) -> Option<[i64; 3]> {
        let laps = self.next.take()?;
        if laps != self.high {
            let axis = (0..3).find(|&axis| laps[axis] < self.high[axis])?;
            let mut next = laps;
            next[..axis].copy_from_slice(&self.low[..axis]);
            next[axis] += 1;
            self.next = Some(next);
        }
        Some(laps)
    }
}

/// Which copy of a body another one meets: the one that lies so many periods away along each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(4))]
pub(crate) struct Image(pub [i8; 3]);

impl Image {
    /// The body itself. In a world that does not wrap there is no other.
    pub const HOME: Self = Self([0; 3]);

    /// Anything farther than this can hold is far beyond touch, and stays so.
    #[inline]
    pub fn of(laps: [i64; 3]) -> Self {
        Self(laps.map(|laps| laps.clamp(-127, 127) as i8))
    }

    #[inline]
    pub fn laps<V: Vector>(self) -> V {
        V::from_fn(|axis| f64::from(self.0[axis]))
    }

    /// Nine bits that tell it from the other images within reach. Zero for the body itself.
    #[inline(always)]
    pub fn code(self) -> u32 {
        self.0.iter().fold(0, |code, &laps| code << 3 | laps as u32 & 7)
    }

    /// `laps` are whole numbers.
    pub fn shifted<V: Vector>(self, laps: V) -> Self {
        Self::of((self.laps::<V>() + laps).to_3d().to_array().map(|laps| laps as i64))
    }
}

/// The same two copies, as the other body sees them.
impl Neg for Image {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self([self.0[0].wrapping_neg(), self.0[1].wrapping_neg(), self.0[2].wrapping_neg()])
    }
}
