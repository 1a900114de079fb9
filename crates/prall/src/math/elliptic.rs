//! Elliptic integrals, and the inverse of the first. Only square roots and `libm` are used, so the bits are the same everywhere.
//!
//! The parameter is given as its complement, 1 - m, which keeps its digits near the separatrix.

use std::f64::consts::PI;

/// Legendre's integrals from 0 to `angle` of 1/Δ and of 1/((1 + n·sin²)·Δ), where Δ² = 1 - m·sin². `n` is not negative.
pub(crate) fn integrals(angle: f64, complement: f64, n: f64) -> [f64; 2] {
    let up_to = |sin: f64, cos: f64| {
        let [x, y] = [cos * cos, cos * cos + complement * sin * sin];
        let [first, third] = carlson([x, y, 1.0], 1.0 + n * sin * sin);
        [sin * first, sin * (first - n / 3.0 * sin * sin * third)]
    };
    let half_turns = (angle / PI).round();
    let (sin, cos) = libm::sincos(angle - half_turns * PI);
    let rest = up_to(sin, cos);
    let quarter = if half_turns == 0.0 { [0.0; 2] } else { up_to(1.0, 0.0) };
    [0, 1].map(|kind| rest[kind] + 2.0 * half_turns * quarter[kind])
}

/// Carlson's R_F and R_J, by duplication (DLMF 19.26.18 and 19.26.22). `p` is the largest argument.
fn carlson(mut arguments: [f64; 3], mut p: f64) -> [f64; 2] {
    let (mut sum, mut weight) = (0.0, 1.0);
    // The means below err by the square of the spread.
    while arguments.iter().any(|argument| p - argument > 1e-8 * p) {
        let [x, y, z] = arguments.map(f64::sqrt);
        let (shift, alpha) = (x * y + y * z + z * x, p * (x + y + z) + x * y * z);
        let slope = arguments.iter().map(|argument| p - argument).product::<f64>().sqrt() / alpha;
        sum += weight * if slope > 0.0 { libm::atan(slope) / slope } else { 1.0 } / alpha;
        (arguments, p, weight) = (arguments.map(|it| 0.25 * (it + shift)), 0.25 * (p + shift), 0.25 * weight);
    }
    let total: f64 = arguments.iter().sum();
    let mean = (total + 2.0 * p) / 5.0;
    [(3.0 / total).sqrt(), 3.0 * sum + weight / (mean * mean.sqrt())]
}

/// Jacobi's amplitude: the angle at which the first integral is `value`. By the arithmetic-geometric mean (DLMF 22.20).
pub(crate) fn amplitude(value: f64, complement: f64) -> f64 {
    let (mut means, mut ratios) = ([1.0, complement.sqrt()], [0.0; 12]);
    for ratio in &mut ratios {
        *ratio = (means[0] - means[1]) / (means[0] + means[1]);
        means = [0.5 * (means[0] + means[1]), (means[0] * means[1]).sqrt()];
    }
    let last = value * means[0] * f64::from(1 << ratios.len());
    ratios.iter().rev().fold(last, |angle, ratio| {
        0.5 * (angle + if ratio.abs() < f64::EPSILON { 0.0 } else { libm::asin(ratio * libm::sin(angle)) })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_integrals_agree_with_a_sum_and_the_amplitude_inverts_the_first() {
        for (angle, complement, n) in [(0.7, 0.5, 0.0), (-4.0, 0.01, 3.0), (9.0, 1.0, 40.0)] {
            let width = angle / 200_000.0;
            let sums = (0..200_000).fold([0.0; 2], |sums, place| {
                let square = libm::pow(libm::sin((f64::from(place) + 0.5) * width), 2.0);
                let part = width / (1.0 - (1.0 - complement) * square).sqrt();
                [sums[0] + part, sums[1] + part / (1.0 + n * square)]
            });
            let found = integrals(angle, complement, n);
            assert!((found[0] - sums[0]).abs() < 1e-9 && (found[1] - sums[1]).abs() < 1e-9);
            assert!((amplitude(found[0], complement) - angle).abs() < 1e-12);
        }
    }
}
