//! Torque-free rotation of a body whose moments of inertia differ.
//!
//! The orientation at any time is one implicit midpoint step of Euler's equations from the segment's start.
//! That rule keeps quadratic invariants, so energy and angular momentum hold to round-off at every moment,
//! not only at the segment's end, and an impact may interrupt it anywhere. Two corrections that keep both, to the
//! length of the step and by a turn about the angular momentum, make it of fourth order.

use glam::{DMat3, DQuat, DVec3};

use super::euler_top::whirl;
use crate::math::{Angular, D3, Dimension, Inertia, Rotation};
use crate::shape::Shape;
use crate::tolerance::TUMBLE_ANGLE;

/// Rotation and spin after `delay`, on a segment of the length `span`. One that turns far follows the exact solution.
pub(crate) fn tumble<D: Dimension>(
    shape: &Shape<D>,
    (rotation, spin): (D::Rotation, D::Spin),
    delay: f64,
    span: f64,
) -> (D::Rotation, D::Spin) {
    let inertia = shape.unit_inertia().to_tensor();
    let start = rotation.inverse().rotate_spin(spin).to_axis();
    let (turn, spin) = if start.length_squared() * span * span > 1.01 * TUMBLE_ANGLE * TUMBLE_ANGLE {
        whirl(inertia, start, delay)
    } else {
        midpoint_step([inertia, shape.unit_inertia_inverse().to_tensor()], start, delay)
    };
    let rotation = rotation.after(D::Rotation::from_components(turn.to_array()));
    (rotation, rotation.rotate_spin(D::Spin::from_axis(spin)))
}

/// The turn, and the spin after it. All are in the body's own axes.
#[inline]
fn midpoint_step([inertia, inverse]: [DMat3; 2], start: DVec3, delay: f64) -> (DQuat, DVec3) {
    let guess = start + inverse * (inertia * start).cross(start) * (0.5 * delay);

    // The rule follows the true curve of ω, too fast by t²/24 of the trace of the squared derivative of ω'.
    let momentum = inertia * guess;
    let column = |axis: DVec3, moment: DVec3| momentum.cross(axis) + moment.cross(guess);
    let derivative = inverse
        * DMat3::from_cols(
            column(DVec3::X, inertia.x_axis),
            column(DVec3::Y, inertia.y_axis),
            column(DVec3::Z, inertia.z_axis),
        );
    let rows = derivative.transpose();
    let trace = (0..3).map(|axis| rows.col(axis).dot(derivative.col(axis))).sum::<f64>();
    let half = 0.5 * delay * (1.0 - delay * delay * trace / 24.0);

    // Solves I·(middle - start) = h/2 · (I·middle) × middle. From the explicit guess, Newton's error goes
    // from 1e-2 through 1e-5 and 1e-11 to round-off.
    let mut middle = guess;
    for _ in 0..3 {
        let momentum = inertia * middle;
        let residual = inertia * (middle - start) - momentum.cross(middle) * half;
        let column =
            |axis: DVec3, moment: DVec3| moment - (momentum.cross(axis) + moment.cross(middle)) * half;
        let jacobian = DMat3::from_cols(
            column(DVec3::X, inertia.x_axis),
            column(DVec3::Y, inertia.y_axis),
            column(DVec3::Z, inertia.z_axis),
        );
        middle -= jacobian.inverse() * residual;
    }

    // What the rule's turn lacks of the true one, by Magnus's series, can then only be a turn about the momentum.
    let (speed, change) = (middle.length(), 0.5 * (derivative * middle));
    let short = if speed * delay == 0.0 { 0.0 } else { delay - 2.0 * libm::atan(speed * half) / speed };
    let lack = middle * short + (middle.cross(change) - derivative * change) * (delay * delay * delay / 12.0);
    let angle = lack.dot((inertia * middle).normalize_or_zero());
    let precession = <DQuat as Rotation<D3>>::from_turn((inertia * start).normalize_or_zero() * angle);
    (precession * DQuat::from_vec4((middle * half).extend(1.0)).normalize(), middle * 2.0 - start)
}

/// The spin after one explicit step, seen as if the body had not turned. It keeps the energy, and errs by the square
/// of the angle.
#[inline]
pub(crate) fn tumble_roughly<D: Dimension>(
    shape: &Shape<D>,
    rotation: D::Rotation,
    spin: D::Spin,
    delay: f64,
) -> D::Spin {
    let start = rotation.inverse().rotate_spin(spin).to_axis();
    let momentum = shape.unit_inertia().to_tensor() * start;
    let torque = momentum.cross(start) * delay;
    let change = shape.unit_inertia_inverse().to_tensor() * torque;
    // The change is at right angles to the momentum, so it only adds its own energy.
    let energy = momentum.dot(start);
    let scale = if energy.is_normal() { (energy / (energy + change.dot(torque))).sqrt() } else { 1.0 };
    rotation.rotate_spin(D::Spin::from_axis((start + change) * scale))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;
    use crate::tolerance::TUMBLE_SLIP;

    #[test]
    fn keeps_energy_and_angular_momentum_at_every_moment() {
        let mut random = Random(1);
        for round in 0..200 {
            let shape = Shape::<D3>::cuboid([1.0, random.between(0.001, 1.0), random.between(0.001, 1.0)]);
            let momentum = |(rotation, spin): (DQuat, DVec3)| shape.unit_inertia().rotated(rotation) * spin;
            let before = (random.rotation::<D3>(), random.spin::<D3>(10.0));
            let angle = random.between(0.0, 1.0) * if round % 2 == 0 { TUMBLE_ANGLE } else { 1e4 };
            let after = tumble(&shape, before, angle / before.1.length(), angle / before.1.length());
            assert!(momentum(after).distance(momentum(before)) < 1e-12 * momentum(before).length());
            assert!((momentum(after).dot(after.1) / momentum(before).dot(before.1) - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn short_segments_agree_with_the_exact_solution() {
        let mut random = Random(3);
        for round in 0..400 {
            // Some have two equal moments, and none has its principal axes along its own.
            let depth = random.between(0.001, 1.0);
            let block =
                Shape::cuboid([1.0, [1.0, depth, random.between(0.001, 1.0)][(round % 8).min(2)], depth]);
            let pose = crate::Pose { position: DVec3::ZERO, rotation: random.rotation::<D3>() };
            let shape = Shape::<D3>::compound([(pose, block)]);
            let start = (DQuat::IDENTITY, random.spin::<D3>(10.0));
            let delay = TUMBLE_ANGLE / start.1.length();
            let error = |turn: (DQuat, DVec3), delay: f64| {
                (turn.0 * tumble(&shape, start, delay, f64::INFINITY).0.inverse()).to_turn().length()
            };
            assert!(error(tumble(&shape, start, delay, delay), delay) < 1e-4 * TUMBLE_ANGLE);
            let fine = (0..1000).fold(start, |turn, _| tumble(&shape, turn, 0.05 * delay, 0.0));
            assert!(error(fine, 50.0 * delay) < 1e-6);
        }
    }

    #[test]
    fn turns_nearly_at_the_rate_of_its_spin() {
        let mut random = Random(2);
        for _ in 0..2000 {
            let shape = Shape::<D3>::cuboid([1.0, random.between(0.001, 1.0), random.between(0.001, 1.0)]);
            let start = random.spin::<D3>(10.0);
            let (delay, tick) = (TUMBLE_ANGLE / start.length(), 1e-6 / start.length());
            let [before, after] =
                [delay - tick, delay].map(|delay| tumble(&shape, (DQuat::IDENTITY, start), delay, delay));
            let rate = (after.0 * before.0.inverse()).to_turn() / tick;
            assert!(rate.distance(after.1) < 0.5 * TUMBLE_SLIP * start.length());
        }
    }
}
