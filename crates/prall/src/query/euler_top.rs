//! The exact torque-free rotation, over any angle (Landau and Lifshitz, "Mechanics", §37). It costs as much as twenty
//! short segments of [`tumble`](super::tumble::tumble).

use glam::{DMat3, DQuat, DVec3};

use crate::math::elliptic::{amplitude, integrals};
use crate::math::{D3, Rotation};
use crate::sort::Sort;

/// The body's turn after `delay`, and its spin then. All are in its own axes.
pub(super) fn whirl(inertia: DMat3, spin: DVec3, delay: f64) -> (DQuat, DVec3) {
    let (axes, moments) = polhode_axes(inertia, spin);
    let (start, [first, middle, last]) = (axes.inverse() * spin, moments.to_array());
    let energies = moments * start * start;
    // With T the energy and L the momentum, these are L² - 2·T·I for each moment I.
    let [above_first, above_middle, above_last] =
        moments.to_array().map(|moment| energies.dot(moments - moment));
    let rate = ((last - middle) * above_first / (first * middle * last)).sqrt()
        * (start.z * (last - first)).signum();
    if (rate * delay).abs() < STEADY_PHASE || rate.is_nan() {
        return (from_turn(spin * delay), spin);
    }
    let complement = ((last - first) * above_middle / ((last - middle) * above_first)).clamp(1e-40, 1.0);
    let n = last * (middle - first) / (first * (last - middle));
    let peaks = DVec3::new(
        -above_last / (first * (last - first)),
        -above_last / (middle * (last - middle)),
        above_first / (last * (last - first)),
    )
    .map(f64::sqrt);

    let from = libm::atan2(start.y * peaks.x, start.x * peaks.y);
    let before = integrals(from, complement, n);
    let to = amplitude(before[0] + rate * delay, complement);
    let (sin, cos) = libm::sincos(to);
    let end = peaks * DVec3::new(cos, sin, (cos * cos + complement * sin * sin).sqrt().copysign(start.z));

    let swept = (integrals(to, complement, n)[1] - before[1]) / rate;
    let precession = (moments * start).length() * (delay + swept * (last - first) / first) / last;
    let turn = upright(moments * start).inverse() * from_turn(DVec3::Z * precession) * upright(moments * end);
    ((axes * turn * axes.inverse()).normalize(), axes * end)
}

/// The spin has not wandered within less than this phase.
const STEADY_PHASE: f64 = 1e-9;

fn from_turn(turn: DVec3) -> DQuat {
    Rotation::<D3>::from_turn(turn)
}

/// Takes the momentum to the z axis, by two of Euler's angles.
fn upright(momentum: DVec3) -> DQuat {
    let nutation = libm::atan2(momentum.truncate().length(), momentum.z);
    from_turn(DVec3::X * nutation) * from_turn(DVec3::Z * libm::atan2(momentum.x, momentum.y))
}

/// The principal axes and moments, with the middle moment second and the axis that the spin circles last.
fn polhode_axes(inertia: DMat3, spin: DVec3) -> (DQuat, DVec3) {
    let (axes, moments) = diagonalise(inertia);
    let mut order = [0, 1, 2];
    order.order_by(|&a, &b| moments[a].total_cmp(&moments[b]).then(a.cmp(&b)));
    let own = axes.transpose() * spin;
    if (moments * own * own).dot(moments - moments[order[1]]) <= 0.0 {
        order.reverse();
    }
    let [x, y] = [axes.col(order[0]), axes.col(order[1])];
    let axes = DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize();
    (axes, DVec3::from(order.map(|axis| moments[axis])))
}

/// By Jacobi's rotations, which need four or five sweeps.
fn diagonalise(mut tensor: DMat3) -> (DMat3, DVec3) {
    let mut axes = DMat3::IDENTITY;
    for (a, b) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(24) {
        let [own, other, shared] = [tensor.col(a)[a], tensor.col(b)[b], tensor.col(a)[b]];
        if shared.abs() > f64::EPSILON * (own * other).sqrt() {
            let (sin, cos) = libm::sincos(0.5 * libm::atan(2.0 * shared / (own - other)));
            let mut turn = DMat3::IDENTITY;
            *turn.col_mut(a) = DVec3::AXES[a] * cos + DVec3::AXES[b] * sin;
            *turn.col_mut(b) = DVec3::AXES[b] * cos - DVec3::AXES[a] * sin;
            (tensor, axes) = (turn.transpose() * tensor * turn, axes * turn);
        }
    }
    (axes, DVec3::new(tensor.x_axis.x, tensor.y_axis.y, tensor.z_axis.z))
}
