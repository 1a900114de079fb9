//! Cutting a run into steps.

use crate::{Error, limits};

/// The lengths of the steps that make up a run: `dt` each, with the last one shortened to end on time.
///
/// ```
/// assert!(prall_scene::Steps::new(1.25, 0.5)?.eq([0.5, 0.5, 0.25]));
/// # Ok::<(), prall_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Steps {
    left: u64,
    dt: f64,
    last: f64,
}

impl Steps {
    /// `time` must not be negative, `dt` must be positive, and they may make at most [`limits::STEPS`].
    pub fn new(time: f64, dt: f64) -> Result<Self, Error> {
        if !(dt > 0.0 && dt.is_finite()) {
            return Err(Error::key("dt", format!("must be positive and finite, but is {dt:?}")));
        }
        if !(time >= 0.0 && time.is_finite()) {
            return Err(Error::key("time", format!("must be finite and not negative, but is {time:?}")));
        }
        let ratio = time / dt;
        if ratio > limits::STEPS as f64 {
            let limit = limits::STEPS;
            let reason =
                format!("of {time:?} with a `dt` of {dt:?} makes more than the limit of {limit} steps");
            return Err(Error::key("time", reason));
        }
        // A time that is a multiple of dt but for round-off gets whole steps only. So no sliver of a step
        // follows, and a run that is cut in two takes the same steps as one that is not.
        let is_multiple = (ratio - ratio.round()).abs() <= 4.0 * f64::EPSILON * ratio;
        Ok(if is_multiple {
            Self { left: ratio.round() as u64, dt, last: dt }
        } else {
            Self { left: ratio.ceil() as u64, dt, last: time - ratio.floor() * dt }
        })
    }
}

impl Iterator for Steps {
    type Item = f64;

    fn next(&mut self) -> Option<f64> {
        self.left = self.left.checked_sub(1)?;
        Some(if self.left == 0 { self.last } else { self.dt })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left as usize, Some(self.left as usize))
    }
}

impl ExactSizeIterator for Steps {}
