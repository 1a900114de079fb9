//! The coordinates of one body against another, and their gradients.
//!
//! Every joint is one or two sets of these coordinates, of which it locks some and leaves the others free. A set has
//! as many rows as the world has axes, so that its values are a vector. Row 0 is the one that may be free.

use std::f64::consts::TAU;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::math::{Angular, Dimension, Each, Pose, Rotation, Twist, Vector};
use crate::response::collision_plane;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coordinates {
    /// The offset between the anchors, in world axes.
    Point,
    /// That offset along the axis, and across it.
    Rail,
    /// The distance between the anchors. The other rows lie across it, and their values are zero.
    Distance,
    /// The twist about the axle. In 3D, the other rows are the axle's swing, as a rotation vector.
    Turn,
}

/// Where a joint sits in its two bodies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct Frames<D: Dimension> {
    /// Each in its own body's frame.
    pub anchors: [D::Vector; 2],
    /// The direction of travel, in the frame of body B.
    pub axis: D::Vector,
    /// The axis of the twist, in the frame of body B. Unused in 2D.
    pub axle: D::Vector,
    /// The rotation of B in the frame of A at which all angles are zero.
    pub rest: D::Rotation,
}

/// What the motion of two bodies adds to the rate of each row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jacobian<D: Dimension> {
    /// Of body A. That of B is its negative.
    pub linear: [D::Vector; 3],
    /// Of each body.
    pub angular: [[D::Spin; 3]; 2],
}

impl<D: Dimension> Jacobian<D> {
    #[inline(always)]
    pub fn rates(&self, a: Twist<D>, b: Twist<D>) -> D::Vector {
        let relative = a.linear - b.linear;
        D::Vector::from_fn(|row| {
            self.linear[row].dot(relative)
                + self.angular[0][row].inner(a.angular)
                + self.angular[1][row].inner(b.angular)
        })
    }

    /// What each body gets of an impulse along the rows: the transpose of [`Self::rates`].
    #[inline(always)]
    pub fn wrenches(&self, impulse: D::Vector) -> [Twist<D>; 2] {
        let (mut linear, mut angular) = (D::Vector::ZERO, [D::Spin::NONE; 2]);
        for row in 0..D::AXES {
            linear += self.linear[row] * impulse[row];
            angular = [0, 1].each(|side| angular[side] + self.angular[side][row] * impulse[row]);
        }
        [Twist { linear, angular: angular[0] }, Twist { linear: -linear, angular: angular[1] }]
    }

    #[inline(always)]
    pub fn mean(&self, other: &Self) -> Self {
        let mut mean = *self;
        for row in 0..D::AXES {
            mean.linear[row] = (self.linear[row] + other.linear[row]) * 0.5;
            for side in 0..2 {
                mean.angular[side][row] = (self.angular[side][row] + other.angular[side][row]) * 0.5;
            }
        }
        mean
    }
}

/// A set of coordinates, measured at two poses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rows<D: Dimension> {
    pub values: D::Vector,
    pub jacobian: Jacobian<D>,
    /// From each pose's position to its anchor, if the rows push there.
    pub arms: [D::Vector; 2],
}

impl<D: Dimension> Rows<D> {
    /// Keeps only row 0, times `factor`.
    pub fn first_scaled(&self, factor: f64) -> Self {
        let mut scaled = Self::default();
        scaled.values[0] = self.values[0] * factor;
        scaled.jacobian.linear[0] = self.jacobian.linear[0] * factor;
        for side in 0..2 {
            scaled.jacobian.angular[side][0] = self.jacobian.angular[side][0] * factor;
        }
        scaled
    }
}

impl<D: Dimension> Frames<D> {
    /// An angle counts whole turns, so that it is nearest to `near`. In 3D, `across` chooses the direction of row 1
    /// for a distance (in world axes) or a turn (in the frame of B); zero leaves that open.
    #[inline]
    pub fn rows(&self, coordinates: Coordinates, poses: [&Pose<D>; 2], near: f64, across: DVec3) -> Rows<D> {
        if coordinates == Coordinates::Turn {
            return self.turn(poses.each(|pose| pose.rotation), near, across);
        }
        let arms = [0, 1].each(|side| poses[side].rotation.rotate(self.anchors[side]));
        let offset = poses[0].position - poses[1].position + (arms[0] - arms[1]);
        let (directions, levers) = match coordinates {
            Coordinates::Point => {
                let angular = [D::levers(arms[0]), D::levers(-arms[1])];
                let jacobian = Jacobian { linear: [0, 1, 2].each(D::Vector::unit), angular };
                return Rows { values: offset, jacobian, arms };
            }
            // The rail belongs to B, and carries A's anchor wherever that is.
            Coordinates::Rail => {
                let local = basis::<D>(self.axis, DVec3::ZERO);
                (local.each(|direction| poses[1].rotation.rotate(direction)), [arms[0], arms[1] + offset])
            }
            _ => (basis::<D>(offset.try_normalize().unwrap_or(self.axis), across), arms),
        };
        let angular = [
            directions.each(|direction| D::cross(levers[0], direction)),
            directions.each(|direction| D::cross(direction, levers[1])),
        ];
        let values = D::Vector::from_fn(|row| directions[row].dot(offset));
        Rows { values, jacobian: Jacobian { linear: directions, angular }, arms }
    }

    /// The rotation of A against B since the rest, in the frame of B.
    #[inline]
    fn relative(&self, [a, b]: [D::Rotation; 2]) -> D::Rotation {
        b.inverse().after(a).after(self.rest)
    }

    /// Splits the relative rotation into a twist about the axle, and then the least swing of the axle.
    #[inline]
    pub fn turn(&self, rotations: [D::Rotation; 2], near: f64, across: DVec3) -> Rows<D> {
        let relative = self.relative(rotations);
        let (mut values, gradients) = if D::AXES == 2 {
            (relative.to_turn().to_axis().z * DVec3::X, [DVec3::Z, DVec3::ZERO, DVec3::ZERO])
        } else {
            let [axle, first, second] = basis::<D>(self.axle, across).each(Vector::to_3d);
            let quaternion = relative.to_quaternion();
            let twist = 2.0 * libm::atan2(quaternion.xyz().dot(axle), quaternion.w);
            let swing = Swing::new(axle, quaternion * axle);
            (
                DVec3::new(twist, swing.along(first), swing.along(second)),
                [swing.twist_gradient(), swing.gradient(first), swing.gradient(second)],
            )
        };
        values.x += TAU * libm::round((near - values.x) / TAU);
        let axes = gradients.each(|gradient| rotations[1].rotate_spin(D::Spin::from_axis(gradient)));
        let jacobian = Jacobian { linear: [D::Vector::ZERO; 3], angular: [axes, axes.each(|axis| -axis)] };
        Rows { values: D::Vector::from_3d(values), jacobian, arms: [D::Vector::ZERO; 2] }
    }

    /// The `across` that makes row 1 of a turn point to where the axle will be after `span`, so that the row's limit is
    /// the tangent of a `cone` there. Each body is given by its rotation and its spin.
    #[inline]
    pub fn heading(&self, bodies: [(D::Rotation, D::Spin); 2], cone: f64, span: f64) -> DVec3 {
        let ahead = bodies.each(|(rotation, spin)| D::Rotation::from_turn(spin * span).after(rotation));
        Some(self.swing(ahead)).filter(|swing| swing.length() > 0.5 * cone).unwrap_or_default()
    }

    /// The axle's swing as a rotation vector in the frame of B, in 3D.
    pub fn swing(&self, rotations: [D::Rotation; 2]) -> DVec3 {
        let swing = Swing::new(self.axle.to_3d(), self.relative(rotations).rotate(self.axle).to_3d());
        swing.normal * swing.angle
    }
}

/// The least rotation from one unit vector to another.
struct Swing {
    from: DVec3,
    to: DVec3,
    /// Its unit axis.
    normal: DVec3,
    angle: f64,
    /// The angle over its sine.
    stretch: f64,
}

impl Swing {
    /// Up to this sine, two terms of the arcsine's series are exact.
    const SMALL: f64 = 1e-4;
    /// Half a turn away, twist and swing have no gradients. Their denominators stop here.
    const SINGULAR: f64 = 1e-3;

    #[inline]
    fn new(from: DVec3, to: DVec3) -> Self {
        let (cross, cos) = (from.cross(to), from.dot(to));
        // A closed hinge leaves mere round-off, which may point any way.
        let cross = cross - from * cross.dot(from);
        let sin = cross.length();
        let normal = if sin.is_normal() { cross / sin } else { collision_plane(from)[0] };
        if sin < Self::SMALL && cos > 0.0 {
            let stretch = 1.0 + sin * sin / 6.0;
            return Self { from, to, normal, angle: sin * stretch, stretch };
        }
        let angle = libm::atan2(sin, cos);
        Self {
            from,
            to,
            normal,
            angle,
            stretch: angle / sin.max(if cos > 0.0 { 0.0 } else { Self::SINGULAR }),
        }
    }

    #[inline]
    fn along(&self, direction: DVec3) -> f64 {
        self.angle * self.normal.dot(direction)
    }

    /// A spin ω changes the angle at ω·n, and carries n round `from` at ω·(to × n) / sin.
    #[inline]
    fn gradient(&self, direction: DVec3) -> DVec3 {
        let Self { from, to, normal, stretch, .. } = *self;
        normal * normal.dot(direction) + to.cross(normal) * (stretch * from.cross(normal).dot(direction))
    }

    #[inline]
    fn twist_gradient(&self) -> DVec3 {
        (self.from + self.to) / (1.0 + self.from.dot(self.to)).max(Self::SINGULAR)
    }
}

/// Unit vectors that begin with `first`. In 3D the second is nearest to `across`, unless that says too little.
#[inline]
fn basis<D: Dimension>(first: D::Vector, across: DVec3) -> [D::Vector; 3] {
    let along = first.to_3d();
    let second = if D::AXES == 2 {
        DVec3::Z.cross(along)
    } else {
        let rest = across - along * across.dot(along);
        let is_clear = rest.length_squared() > 0.01 * across.length_squared();
        Vector::try_normalize(rest).filter(|_| is_clear).unwrap_or_else(|| collision_plane(along)[0])
    };
    [first, D::Vector::from_3d(second), D::Vector::from_3d(along.cross(second))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;
    use crate::math::{D2, D3};

    fn gradients_match_differences<D: Dimension>() {
        let mut random = Random(1);
        for coordinates in [Coordinates::Point, Coordinates::Rail, Coordinates::Distance, Coordinates::Turn] {
            for _ in 0..200 {
                let [axis, axle] = [(); 2].map(|()| random.vector::<D::Vector>(1.0).try_normalize().unwrap());
                let anchors = [(); 2].map(|()| random.vector(1.0));
                let rest = D::Rotation::from_turn(random.spin::<D>(0.5));
                let frames = Frames::<D> { anchors, axis, axle, rest };
                let poses = [(); 2].map(|()| Pose::<D> {
                    position: random.vector(3.0),
                    rotation: D::Rotation::from_turn(random.spin::<D>(0.5)),
                });
                let motion = [(); 2]
                    .map(|()| Twist::<D> { linear: random.vector(1.0), angular: random.spin::<D>(1.0) });
                let rows_at = |time: f64| {
                    let [a, b] = [0, 1].map(|side| Pose {
                        position: poses[side].position + motion[side].linear * time,
                        rotation: D::Rotation::from_turn(motion[side].angular * time)
                            .after(poses[side].rotation),
                    });
                    frames.rows(coordinates, [&a, &b], 0.0, DVec3::ZERO)
                };
                let difference = (rows_at(1e-6).values - rows_at(-1e-6).values) / 2e-6;
                let error = rows_at(0.0).jacobian.rates(motion[0], motion[1]) - difference;
                let error =
                    if coordinates == Coordinates::Distance { error[0].abs() } else { error.length() };
                assert!(error < 1e-7, "{coordinates:?}: {error}");
            }
        }
    }

    #[test]
    fn a_swing_of_mere_round_off_has_the_gradients_of_none() {
        let mut random = Random(2);
        for _ in 0..200 {
            let from = random.vector::<DVec3>(1.0).normalize();
            let swing = Swing::new(from, from + random.vector::<DVec3>(3e-16));
            let across = collision_plane(from)[0];
            assert!(swing.gradient(across).distance(across) < 1e-12);
        }
    }

    #[test]
    fn every_jacobian_is_the_gradient_of_its_values() {
        gradients_match_differences::<D2>();
        gradients_match_differences::<D3>();
    }
}
