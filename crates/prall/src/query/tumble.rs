//! Torque-free rotation of a body whose moments of inertia differ.
//!
//! The orientation at any time is one implicit midpoint step of Euler's equations from the segment's start.
//! That rule keeps quadratic invariants, so energy and angular momentum hold to round-off at every moment,
//! not only at the segment's end, and an impact may interrupt it anywhere.

use glam::{DMat3, DQuat, DVec3};

use crate::math::{Angular, Dimension, Inertia, Rotation};
use crate::shape::Shape;

/// Rotation and spin after `delay`, which must turn the body by at most `TUMBLE_ANGLE`.
pub(crate) fn tumble<D: Dimension>(
    shape: &Shape<D>,
    rotation: D::Rotation,
    spin: D::Spin,
    delay: f64,
) -> (D::Rotation, D::Spin) {
    let inertia = shape.unit_inertia().to_tensor();
    let start = rotation.inverse().rotate_spin(spin).to_axis();

    // The rule turns by 2·atan(ω·h/2). Stretching h makes that exactly ω·t about a principal axis.
    let speed = start.length();
    let half = if speed * delay == 0.0 { 0.5 * delay } else { libm::tan(0.5 * speed * delay) / speed };

    // Solves I·(middle - start) = h/2 · (I·middle) × middle. From the explicit guess, Newton's error goes
    // from 1e-2 through 1e-5 and 1e-11 to round-off.
    let inverse = shape.unit_inertia_inverse().to_tensor();
    let mut middle = start + inverse * (inertia * start).cross(start) * half;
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

    let cayley = DQuat::from_vec4((middle * half).extend(1.0)).normalize();
    let rotation = rotation.after(D::Rotation::from_components(cayley.to_array()));
    (rotation, rotation.rotate_spin(D::Spin::from_axis(middle * 2.0 - start)))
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
    use crate::math::D3;
    use crate::math::random::Random;
    use crate::tolerance::{TUMBLE_ANGLE, TUMBLE_SLIP};

    #[test]
    fn keeps_energy_and_angular_momentum_at_every_moment() {
        let mut random = Random(1);
        for _ in 0..200 {
            let shape = Shape::<D3>::cuboid([1.0, random.between(0.001, 1.0), random.between(0.001, 1.0)]);
            let momentum = |(rotation, spin): (DQuat, DVec3)| shape.unit_inertia().rotated(rotation) * spin;
            let before = (random.rotation::<D3>(), random.spin::<D3>(10.0));
            let after =
                tumble(&shape, before.0, before.1, random.between(0.0, TUMBLE_ANGLE) / before.1.length());
            assert!(momentum(after).distance(momentum(before)) < 1e-12 * momentum(before).length());
            assert!((momentum(after).dot(after.1) / momentum(before).dot(before.1) - 1.0).abs() < 1e-12);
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
                [delay - tick, delay].map(|delay| tumble(&shape, DQuat::IDENTITY, start, delay));
            let rate = (after.0 * before.0.inverse()).to_turn() / tick;
            assert!(rate.distance(after.1) < 0.5 * TUMBLE_SLIP * start.length());
        }
    }
}
