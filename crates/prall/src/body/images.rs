//! The bodies of a world that wraps.
//!
//! A moving body's pivot is always within the box, and so is the middle of a fixed one. Each has a copy, an [`Image`],
//! at every whole number of periods. A pair names the image of its body B, and lives in the coordinates of its body A.

use super::{Bodies, BodyState};
use crate::error::Error;
use crate::math::{Aabb, Angular, Dimension, Image, Laps, Pose, Vector, Wrap, laps_in};
use crate::shape::{Convex, Core};
use crate::tolerance::{CELL_MARGIN, ROUND_OFF, WIDEST_WALL};

#[derive(Clone, Copy, Debug)]
pub(super) struct Periodic<D: Dimension> {
    pub wrap: Wrap<D>,
    /// On the axes that wrap, it holds every body but the endless ones. It only grows.
    pub extent: Aabb<D>,
}

impl<D: Dimension> BodyState<D> {
    /// Whether it has a plane. In a world that wraps it is then its own only image.
    #[inline]
    pub(crate) fn is_endless(&self) -> bool {
        self.shape.reach_from_origin().is_infinite()
    }

    /// Whether a world with this wrap can hold the body, at this pose and with this spin.
    pub(crate) fn check_fit(&self, wrap: &Wrap<D>, pose: &Pose<D>, spin: D::Spin) -> Result<(), Error> {
        if self.is_endless() {
            return self.check_planes(wrap, pose, spin);
        }
        let width = match self.is_fixed() {
            true => self.shape.bounds(pose).half_extents() * 2.0,
            false => D::Vector::splat(2.0 * f64::from(self.reach)),
        };
        let most = wrap.period() * if self.is_fixed() { WIDEST_WALL * CELL_MARGIN } else { 1.0 };
        let Some(axis) = wrap.axes().find(|&axis| width[axis] >= most[axis]) else { return Ok(()) };
        let (name, width, period) = (["x", "y", "z"][axis], width[axis] as f32, wrap.period()[axis]);
        let rule = match self.is_fixed() {
            true => format!("it is {width} wide, and a fixed body may span {WIDEST_WALL} periods"),
            false => format!("its bounding sphere is {width} wide, so it could touch itself"),
        };
        Err(Error::invalid(
            "shape",
            format!("is too large for the `wrap`, whose period along {name} is {period}: {rule}"),
        ))
    }

    fn check_planes(&self, wrap: &Wrap<D>, pose: &Pose<D>, spin: D::Spin) -> Result<(), Error> {
        let runs_along = |part: Convex<D>| match part.placed(pose).core {
            Core::Plane { normal, .. } => wrap.axes().all(|axis| normal[axis].abs() <= 16.0 * ROUND_OFF),
            _ => false,
        };
        if spin == D::Spin::NONE && self.shape.parts().all(runs_along) {
            return Ok(());
        }
        let reason = "has a plane that does not fit the `wrap`: a plane must run along each axis that wraps, must not \
                      turn, and can share its body only with other planes";
        Err(Error::invalid("shape", reason))
    }
}

impl<D: Dimension> Bodies<D> {
    #[inline(always)]
    pub fn wrap(&self) -> Option<&Wrap<D>> {
        self.periodic.as_ref().map(|periodic| &periodic.wrap)
    }

    /// Zero on an axis that does not wrap.
    #[inline(always)]
    pub fn period(&self) -> D::Vector {
        self.wrap().map_or(D::Vector::ZERO, Wrap::period)
    }

    /// See [`BodyState::check_fit`].
    #[inline]
    pub fn check_fit(&self, body: &BodyState<D>, pose: &Pose<D>, spin: D::Spin) -> Result<(), Error> {
        self.wrap().map_or(Ok(()), |wrap| body.check_fit(wrap, pose, spin))
    }

    /// On the axes that wrap, it holds every body but the endless ones.
    pub fn extent(&self) -> Aabb<D> {
        self.periodic.map_or(Aabb::EVERYTHING, |periodic| periodic.extent)
    }

    /// Makes the extent hold the body: where it is at `time`, and if it moves, anywhere in the box.
    pub fn extend_to(&mut self, index: u32, time: f64) {
        let Some(Periodic { wrap, extent }) = self.periodic.filter(|_| !self[index].is_endless()) else {
            return;
        };
        let body = &self[index];
        let bounds = match body.is_fixed() {
            true => body.shape.bounds(&body.pose()),
            false => wrap
                .bounds()
                .union(Aabb::around(body.centre_at(time), 0.0))
                .grown(CELL_MARGIN * f64::from(body.reach)),
        };
        self.periodic = Some(Periodic { wrap, extent: extent.union(bounds) });
    }

    /// From a body to this image of it.
    #[inline(always)]
    pub fn shift(&self, image: Image) -> D::Vector {
        if image == Image::HOME { D::Vector::ZERO } else { image.laps::<D::Vector>() * self.period() }
    }

    /// Where the bodies themselves are whose `image` lies in the region.
    #[inline(always)]
    pub fn region_for(&self, region: &Aabb<D>, image: Image) -> Aabb<D> {
        if image == Image::HOME {
            return *region;
        }
        let (shift, Aabb { min, max }) = (self.shift(image), self.extent());
        region.shifted(-shift).grown(8.0 * ROUND_OFF * (min.abs() + max.abs()).max_element())
    }

    /// The images in which any body may reach into the region. [`Image::HOME`] always comes first.
    #[inline(always)]
    pub fn images_near(&self, region: &Aabb<D>) -> Images {
        let periodic = self.periodic.as_ref().filter(|_| region.is_finite());
        Images {
            has_home: true,
            others: periodic.map(|periodic| periodic.wrap.laps_between(region, &periodic.extent)),
        }
    }

    /// Whether the body has this image.
    #[inline(always)]
    pub fn has_image(&self, index: u32, image: Image) -> bool {
        image == Image::HOME || !self[index].is_endless()
    }

    /// Whether any image of one box overlaps the other.
    #[inline]
    pub fn overlap(&self, own: &Aabb<D>, other: &Aabb<D>) -> bool {
        self.wrap().map_or_else(|| own.overlaps(other), |wrap| wrap.overlap(own, other))
    }

    /// The shortest way from one point to another.
    #[inline]
    pub fn offset(&self, from: D::Vector, to: D::Vector) -> D::Vector {
        self.wrap().map_or(to - from, |wrap| wrap.offset(from, to))
    }

    /// The image of the point that is nearest to `near`.
    #[inline]
    pub fn beside(&self, point: D::Vector, near: D::Vector) -> D::Vector {
        self.wrap().map_or(point, |wrap| point - laps_in(point - near, wrap.period()) * wrap.period())
    }

    /// The same point within the box.
    #[inline]
    pub fn fold(&self, point: D::Vector) -> D::Vector {
        self.wrap().map_or(point, |wrap| wrap.fold(point))
    }
}

/// See [`Bodies::images_near`]. Without a wrap, a loop over it costs no more than a test.
pub(crate) struct Images {
    has_home: bool,
    others: Option<Laps>,
}

impl Iterator for Images {
    type Item = Image;

    #[inline(always)]
    fn next(&mut self) -> Option<Image> {
        if std::mem::take(&mut self.has_home) {
            return Some(Image::HOME);
        }
        self.others.as_mut()?.next_image()
    }
}
