//! Moving time on, without the GIL.

use prall_scene::Steps;
use pyo3::prelude::*;

use super::{World, change, read};
use crate::collision::Collision;
use crate::error::{Result, wrong_type};
use crate::interpreter::{for_each_detached, warn};
use crate::numbers::Object;
use crate::report::{Report, Tally};

const STALLED: &str = "bodies lost time to the work limit of a step (see Report.stalls); take shorter steps";

impl World {
    fn take_steps(
        &self,
        py: Python,
        steps: impl Iterator<Item = f64> + Send,
        handler: Option<&Object>,
        record: bool,
    ) -> Result<Report> {
        if let Some(handler) = handler.filter(|handler| !handler.is_callable()) {
            return Err(wrong_type("handler", "callable", handler));
        }
        let handler = handler.map(Bound::as_unbound);
        let report = change!(self, |world| {
            let mut tally = Tally::new(record);
            for_each_detached(py, steps, |dt| {
                // A step cannot stop halfway, so after an exception it ends without the handler.
                let mut outcome = Ok(());
                tally.add(match handler {
                    None => world.step(dt)?,
                    Some(handler) => world.step_with(dt, |collision| {
                        if outcome.is_ok() {
                            outcome =
                                Python::attach(|py| Collision::lend(handler.bind(py), collision, Tagged));
                        }
                    })?,
                });
                Ok(outcome?)
            })?;
            Ok(tally.finish(Tagged))
        })?;
        if report.stalls > 0 {
            warn(py, "RuntimeWarning", STALLED)?;
        }
        Ok(report)
    }
}

#[pymethods]
impl World {
    /// Moves everything on by `dt`, and tells what happened. Other Python threads run meanwhile.
    fn step(&self, py: Python, dt: f64) -> Result<Report> {
        self.take_steps(py, [dt].into_iter(), None, true)
    }

    /// As `step`, but `handler(collision)` decides each impact as it happens, in time order.
    ///
    /// If the handler raises, the step ends without it and the exception follows.
    fn step_with(&self, py: Python, dt: f64, handler: &Object) -> Result<Report> {
        self.take_steps(py, [dt].into_iter(), Some(handler), true)
    }

    /// Moves everything on by `time` in steps of `dt`, with the last one shortened to end there.
    ///
    /// The report adds up all steps. It keeps their events only with `record=True`, since a long run has many.
    /// Ctrl-C stops the run after the step under way, and the world can go on from there.
    #[pyo3(signature = (time, dt=1.0 / 60.0, *, handler=None, record=false))]
    pub fn run(
        &self,
        py: Python,
        time: f64,
        dt: f64,
        handler: Option<&Object>,
        record: bool,
    ) -> Result<Report> {
        self.take_steps(py, Steps::new(time, dt)?, handler, record)
    }

    /// The last step's report again.
    fn report(&self) -> Result<Report> {
        read!(self, |world| {
            let mut tally = Tally::new(true);
            tally.add(world.report());
            Ok(tally.finish(Tagged))
        })
    }
}
