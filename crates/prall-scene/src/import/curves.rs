//! Turns curves into segments, with the same bits on every machine.

use std::f64::consts::FRAC_PI_2;

use prall::glam::{DAffine2, DMat2, DVec2};

use super::error::Result;
use super::limits::{Budget, check_coordinates};

/// The farthest that a segment strays from its curve, in pixels.
pub(super) const TOLERANCE: f64 = 0.1;
/// Segments per quarter turn or Bézier curve at least, so that small round things stay round.
const FEWEST: f64 = 4.0;

/// The turn from x towards y. Exact at right angles, so that turned tiles still meet.
pub(super) fn rotation(degrees: f64) -> DAffine2 {
    let x = direction(degrees / 90.0);
    DAffine2::from_cols(x, x.perp(), DVec2::ZERO)
}

fn direction(quarter_turns: f64) -> DVec2 {
    let whole = quarter_turns.round();
    let (sine, cosine) = libm::sincos((quarter_turns - whole) * FRAC_PI_2);
    (0..whole.rem_euclid(4.0) as u8).fold(DVec2::new(cosine, sine), |vector, _| vector.perp())
}

/// Draws one chain of points. It takes local coordinates, and keeps them transformed.
pub(super) struct Pen<'a> {
    pub(super) points: Vec<DVec2>,
    transform: DAffine2,
    budget: &'a mut Budget,
}

impl<'a> Pen<'a> {
    pub(super) fn new(transform: DAffine2, budget: &'a mut Budget) -> Self {
        Self { points: Vec::new(), transform, budget }
    }

    pub(super) fn line_to(&mut self, point: DVec2) -> Result<()> {
        self.budget.spend(1)?;
        let point = self.transform.transform_point2(point);
        check_coordinates(&point.to_array())?;
        if self.points.last() != Some(&point) {
            self.points.push(point);
        }
        Ok(())
    }

    /// Adds the points strictly between the ends of a curve that is given over 0 to 1.
    fn sample(&mut self, segments: f64, curve: impl Fn(f64) -> DVec2) -> Result<()> {
        // Asked of a copy first, so that a huge curve is refused before it is drawn.
        { *self.budget }.spend(segments as usize)?;
        (1..segments as usize).try_for_each(|step| self.line_to(curve(step as f64 / segments)))
    }

    /// A cubic Bézier curve from `a`, where the pen is, to `d`.
    pub(super) fn cubic(&mut self, [a, b, c, d]: [DVec2; 4]) -> Result<()> {
        let is_on_chord =
            |point: DVec2| (point - a).perp_dot(d - a) == 0.0 && (point - a).dot(point - d) <= 0.0;
        if !(is_on_chord(b) && is_on_chord(c)) {
            // Wang's bound: n equal steps stray by at most 3/4 of the largest second difference over n².
            let size = |difference: DVec2| self.transform.transform_vector2(difference).length();
            let bend = size(a - 2.0 * b + c).max(size(b - 2.0 * c + d));
            self.sample(((0.75 * bend / TOLERANCE).sqrt() + 1.0).floor().max(FEWEST), |t| {
                let s = 1.0 - t;
                s * s * s * a + 3.0 * s * t * (s * b + t * c) + t * t * t * d
            })?;
        }
        self.line_to(d)
    }

    /// The points strictly inside an arc of `centre + axes * (cos, sin)`. Angles are in quarter turns.
    pub(super) fn arc(&mut self, centre: DVec2, axes: DMat2, start: f64, sweep: f64) -> Result<()> {
        // A chord over the angle φ strays by at most r φ²/8, r being the largest singular value.
        let [a, b, c, d] = (self.transform.matrix2 * axes).to_cols_array();
        let radius = (DVec2::new(a + d, b - c).length() + DVec2::new(a - d, b + c).length()) / 2.0;
        let per_quarter = (FRAC_PI_2 * (radius / (8.0 * TOLERANCE)).sqrt()).max(FEWEST);
        self.sample((sweep.abs() * per_quarter).ceil(), |t| centre + axes * direction(start + sweep * t))
    }

    /// A whole rectangle with elliptical corners. The largest radii make it an ellipse or a capsule.
    pub(super) fn rounded_rectangle(&mut self, min: DVec2, size: DVec2, radii: DVec2) -> Result<()> {
        let radii = if radii.min_element() > 0.0 { radii.min(size / 2.0) } else { DVec2::ZERO };
        let (axes, low) = (DMat2::from_diagonal(radii), min + radii);
        let high = low + (size - 2.0 * radii);
        for (quarter, centre) in (2..).zip(super::sketch::rectangle(low, high)) {
            let quarter = f64::from(quarter);
            self.line_to(centre + axes * direction(quarter))?;
            if radii != DVec2::ZERO {
                self.arc(centre, axes, quarter, 1.0)?;
                self.line_to(centre + axes * direction(quarter + 1.0))?;
            }
        }
        if self.points.len() > 1 && self.points.first() == self.points.last() {
            self.points.pop();
        }
        Ok(())
    }
}
