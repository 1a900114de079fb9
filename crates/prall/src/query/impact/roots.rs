//! Roots of the polynomials that paths give.

use crate::tolerance::{ROOT_ITERATIONS, ROUND_OFF};

/// The first delay at which gap + speed·t + acceleration·t²/2 is at most zero and shrinking.
#[inline]
pub(crate) fn fall_time(gap: f64, speed: f64, acceleration: f64) -> Option<f64> {
    let discriminant = speed * speed - 2.0 * acceleration * gap;
    if speed < 0.0 {
        if gap <= 0.0 {
            return Some(0.0);
        }
        // Of the two forms of a root, each branch takes the one without cancellation.
        (discriminant > 0.0).then(|| 2.0 * gap / (discriminant.sqrt() - speed))
    } else {
        // Without a root, the hop never gets clear, and the gap starts to shrink at its top.
        (acceleration < 0.0).then(|| (speed + discriminant.max(0.0).sqrt()) / -acceleration)
    }
}

/// A root between `positive` and `negative`, which are named for the function's sign there: Newton's method
/// from `start`, with bisection whenever it leaves the bracket. `function` gives value and slope.
pub(super) fn root(
    function: impl Fn(f64) -> (f64, f64),
    [mut positive, mut negative]: [f64; 2],
    start: f64,
    noise: f64,
) -> f64 {
    let mut at = start;
    for _ in 0..ROOT_ITERATIONS {
        let (value, slope) = function(at);
        *(if value > 0.0 { &mut positive } else { &mut negative }) = at;
        let newton = at - value / slope;
        let bracketed = (newton - positive) * (newton - negative) <= 0.0;
        let next = if bracketed { newton } else { 0.5 * (positive + negative) };
        if value.abs() <= noise || (next - at).abs() <= ROUND_OFF * at {
            return if bracketed { newton } else { at };
        }
        at = next;
    }
    at
}

/// The stretches of t ≥ 0 in which a cubic is negative, as far as they begin by `horizon`.
/// The coefficients rise in degree, and the last is positive.
pub(super) fn negative_stretches([c0, c1, c2, c3]: [f64; 4], horizon: f64) -> [Option<[f64; 2]>; 2] {
    let cubic = |t: f64| (c0 + t * (c1 + t * (c2 + t * c3)), c1 + t * (2.0 * c2 + 3.0 * c3 * t));
    let noise = ROUND_OFF * c0.abs();

    // The cubic rises to `crest`, falls to `trough` and rises for ever. If it only rises, the two are one.
    let inflection = -c2 / (3.0 * c3);
    let half_width = (-(c1 + c2 * inflection) / (3.0 * c3)).max(0.0).sqrt();
    let (crest, trough) = ((inflection - half_width).max(0.0), (inflection + half_width).max(0.0));
    let crest_is_positive = cubic(crest).0 > 0.0;

    // Each search starts on the side from which Newton's method approaches without overshooting.
    let first = (c0 < 0.0 && crest_is_positive).then(|| [0.0, root(cubic, [crest, 0.0], 0.0, noise)]);
    let (lowest, slope) = cubic(trough);
    if lowest >= 0.0 || (crest_is_positive && crest > horizon) {
        return [first, None];
    }
    let begin =
        if crest_is_positive { root(cubic, [crest, trough], inflection.max(crest), noise) } else { 0.0 };
    // Past the trough every term of the expansion is positive, so each alone bounds the root.
    let bend = c2 + 3.0 * c3 * trough;
    let bounds = [-lowest / slope.abs(), (-lowest / bend.abs()).sqrt(), libm::cbrt(-lowest / c3)];
    let beyond = trough + bounds[0].min(bounds[1]).min(bounds[2]);
    [first, Some([begin, root(cubic, [beyond, trough], beyond, noise)])]
}
