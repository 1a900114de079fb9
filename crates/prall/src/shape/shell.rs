//! Arcs, hollow balls and hollow cylinders: round surfaces without thickness, and the only parts that are not convex.
//!
//! A box in a bowl touches it with several corners, each along a normal of its own, but a pair of parts has only one.
//! So a shell is several parts in one place, each with a [`Duty`] towards whatever it meets. Their least distance is
//! that of the shell. No duty ends at a seam, so nothing that slides along can feel one.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use glam::DVec3;

use super::assembly::PartList;
use super::part::Part;
use crate::error::{self, Error};
use crate::math::{Dimension, Pose, Rotation, Vector};
use crate::tolerance::ROUND_OFF;

/// An arc may exceed a full turn by this many radians, as when 2π is written with a few digits.
const OVERRUN: f64 = 1e-2;

/// Each rim of a hollow cylinder is so many parts. Within one, a convex body has only one nearest place.
const RIM_PIECES: u8 = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shell<D: Dimension> {
    pub pose: Pose<D>,
    pub radius: f64,
    /// A tube's half length, or the tangent of a quarter of an arc's angle.
    pub span: f64,
    pub form: Form,
    pub duty: Duty,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// A whole circle or sphere.
    Ball,
    /// 2D only, with its middle on local +x. Its two ends are also parts of their own, as points.
    Arc,
    /// 3D only, along local y, with open ends.
    Tube,
}

/// Which points of another part a shell keeps away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Duty {
    /// The corners whose number leaves this remainder. A ball's centre is its corner 0, and a ball needs no other duty.
    Corners(u8),
    /// The point nearest to the centre or axis, by which a face or an edge touches from outside.
    Side,
    /// What comes near this piece of a tube's rims.
    Rim(u8),
}

impl<D: Dimension> Shell<D> {
    /// The number of [`Duty::Corners`]. Each corner of a box has its own.
    pub const CORNER_DUTIES: u8 = 1 << D::AXES;

    /// From the centre or the axis to a point, or along a vector, in the shell's frame.
    #[inline]
    pub fn radial(&self, mut local: D::Vector) -> D::Vector {
        if self.form == Form::Tube {
            local[1] = 0.0;
        }
        local
    }

    /// The unit normal of the outer side under a point.
    #[inline]
    pub fn outward(&self, local: D::Vector) -> D::Vector {
        self.radial(local).try_normalize().unwrap_or(D::Vector::unit(0))
    }

    /// Whether the point lies over the surface, or at most `slack` beyond a rim.
    #[inline]
    pub fn covers(&self, local: D::Vector, slack: f64) -> bool {
        match self.form {
            Form::Ball => true,
            Form::Tube => local[1].abs() <= self.span + slack,
            Form::Arc => {
                let end = self.end_direction();
                local[0] * end[1] + slack >= local[1].abs() * end[0]
            }
        }
    }

    /// Towards the end of an arc that lies counter-clockwise from its middle.
    fn end_direction(&self) -> D::Vector {
        let square = self.span * self.span;
        D::Vector::from_3d(DVec3::new(1.0 - square, 2.0 * self.span, 0.0) / (1.0 + square))
    }

    /// The point of the whole shell that is nearest to this one, both in its frame.
    pub fn nearest(&self, local: D::Vector) -> D::Vector {
        let mut point = self.outward(local) * self.radius;
        match self.form {
            Form::Tube => point[1] = local[1].clamp(-self.span, self.span),
            Form::Arc if !self.covers(local, 0.0) => {
                point = self.end_direction() * self.radius;
                point[1] = point[1].copysign(local[1]);
            }
            _ => {}
        }
        point
    }

    /// On a piece of a rim, from -1 at one of its ends to 1 at the other. In the shell's frame.
    pub fn rim_point(&self, piece: u8, along: f64) -> D::Vector {
        let (sin, cos) = libm::sincos(FRAC_PI_4 * (f64::from(piece % RIM_PIECES) + 0.5 * along));
        let height = if piece < RIM_PIECES { self.span } else { -self.span };
        D::Vector::from_3d(DVec3::new(self.radius * cos, height, self.radius * sin))
    }

    /// That of its convex hull.
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        let local = self.pose.rotation.unrotate(direction);
        let mut point = self.nearest(local);
        if let Duty::Rim(piece) = self.duty {
            let [first, middle, last] = [-1.0, 0.0, 1.0].map(|along| self.rim_point(piece, along));
            point[1] = middle[1];
            if self.radial(point - first).dot(self.radial(middle)) < 0.0 {
                point = if (first - last).dot(local) > 0.0 { first } else { last };
            }
        } else if self.form == Form::Tube {
            point[1] = self.span.copysign(local[1]);
        }
        self.pose.transform_point(point)
    }

    /// No point is farther from the centre.
    pub fn reach(&self) -> f64 {
        if self.form == Form::Tube {
            (self.radius * self.radius + self.span * self.span).sqrt()
        } else {
            self.radius
        }
    }

    /// The times at which the line `origin + direction * time`, in the shell's frame, goes through it. The earlier
    /// comes first.
    pub fn crossings(&self, origin: D::Vector, direction: D::Vector) -> impl DoubleEndedIterator<Item = f64> {
        let (offset, across) = (self.radial(origin), self.radial(direction));
        let times = across.try_normalize().and_then(|along| {
            // Going by the nearest point loses no digits when the line starts far away.
            let (speed, ahead) = (across.length(), -offset.dot(along));
            let square = self.radius * self.radius - (offset + along * ahead).length_squared();
            (square >= 0.0).then(|| [ahead - square.sqrt(), ahead + square.sqrt()].map(|way| way / speed))
        });
        let slack = ROUND_OFF * (self.reach() + origin.length());
        times.into_iter().flatten().filter(move |&time| self.covers(origin + direction * time, slack))
    }

    /// Points along an arc or a circle, from end to end, with about `sides` to a full turn.
    pub fn curve(&self, sides: usize) -> Vec<D::Vector> {
        let half = if self.form == Form::Arc { 2.0 * libm::atan(self.span) } else { PI };
        let count = (half / PI * sides as f64).ceil().max(2.0);
        let point = |step: usize| {
            let (sin, cos) = libm::sincos(half * (2.0 * step as f64 / count - 1.0));
            self.pose.transform_point(D::Vector::from_3d(DVec3::new(cos, sin, 0.0) * self.radius))
        };
        (0..=count as usize).map(point).collect()
    }

    /// One part for each duty, and an arc's ends. All have the number 0.
    fn parts(self) -> PartList<D> {
        let rims = (0..2 * RIM_PIECES).filter(|_| self.form == Form::Tube).map(Duty::Rim);
        let duties = (0..Self::CORNER_DUTIES).map(Duty::Corners).chain([Duty::Side]).chain(rims);
        let end = |side: f64| {
            let mut local = self.end_direction() * self.radius;
            local[1] *= side;
            Part::Point { centre: self.pose.transform_point(local), radius: 0.0 }
        };
        let ends = [-1.0, 1.0].into_iter().filter(|_| self.form == Form::Arc).map(end);
        duties.map(|duty| Part::Shell(Self { duty, ..self })).chain(ends).map(|part| (part, 0)).collect()
    }

    fn new(form: Form, radius: f64, span: f64) -> Result<Self, Error> {
        Ok(Self {
            pose: Pose::IDENTITY,
            radius: error::positive("radius", radius)?,
            span,
            form,
            duty: Duty::Side,
        })
    }
}

pub(super) fn ball<D: Dimension>(radius: f64) -> Result<PartList<D>, Error> {
    Ok(Shell::new(Form::Ball, radius, 0.0)?.parts())
}

pub(super) fn tube<D: Dimension>(radius: f64, half_length: f64) -> Result<PartList<D>, Error> {
    Ok(Shell::new(Form::Tube, radius, error::positive("half_length", half_length)?)?.parts())
}

pub(super) fn arc<D: Dimension>(radius: f64, [from, to]: [f64; 2]) -> Result<PartList<D>, Error> {
    let turn = error::finite("angles", to)? - error::finite("angles", from)?;
    let turn = if turn < 0.0 { turn + TAU } else { turn };
    if !(turn > 0.0 && turn <= TAU + OVERRUN) {
        let reason =
            format!("must differ, by at most a full turn of 2π radians, but are {from:?} and {to:?}");
        return Err(Error::invalid("angles", reason));
    }
    if turn >= TAU {
        return ball(radius);
    }
    let (sin, cos) = libm::sincos(from + 0.5 * turn);
    let pose =
        Pose { position: D::Vector::ZERO, rotation: D::Rotation::from_components([cos, sin, 0.0, 0.0]) };
    Ok(Shell { pose, ..Shell::new(Form::Arc, radius, libm::tan(0.25 * turn))? }.parts())
}
