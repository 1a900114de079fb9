//! How time passes: paused, step by step, impact by impact, or running.

use std::time::Duration;

use prall_scene::SceneDimension;
use web_time::Instant;

use crate::model::{Error, Experiment};

/// The time that stepping may take in a frame. A heavier scene runs slower than real time.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// The search for the next impact gives up after this many steps.
const SEARCH_STEPS: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Paused,
    Running,
    Seeking { steps: u32 },
}

pub struct Transport {
    mode: Mode,
    /// Scene time per second.
    pub speed: f64,
    /// Whether the last frame dropped time.
    pub is_behind: bool,
    /// Scene time that has passed and is not yet stepped.
    owed: f64,
}

impl Transport {
    pub fn new() -> Self {
        Self { mode: Mode::Paused, speed: 1.0, is_behind: false, owed: 0.0 }
    }

    pub fn is_paused(&self) -> bool {
        self.mode == Mode::Paused
    }

    pub fn pause(&mut self) {
        (self.mode, self.owed, self.is_behind) = (Mode::Paused, 0.0, false);
    }

    pub fn toggle(&mut self) {
        if self.is_paused() { self.mode = Mode::Running } else { self.pause() }
    }

    pub fn step<D: SceneDimension>(&mut self, experiment: &mut Experiment<D>) -> Result<(), Error> {
        self.pause();
        whole_step(experiment)
    }

    /// A step can hold many impacts. They are shown one by one before the next step is taken.
    pub fn next_impact<D: SceneDimension>(&mut self, experiment: &mut Experiment<D>) {
        self.pause();
        experiment.remember();
        if !show_next(experiment) {
            self.mode = Mode::Seeking { steps: 0 };
        }
    }

    /// Lets `seconds` pass, and pauses after a step that makes `should_stop` true.
    pub fn advance<D: SceneDimension>(
        &mut self,
        experiment: &mut Experiment<D>,
        seconds: f64,
        mut should_stop: impl FnMut(&Experiment<D>) -> bool,
    ) -> Result<(), Error> {
        let (begun, dt) = (Instant::now(), experiment.scene().dt);
        if self.mode == Mode::Running {
            self.owed += seconds * self.speed;
        }
        loop {
            match self.mode {
                Mode::Paused => return experiment.look_ahead(),
                Mode::Running if self.owed < dt => {
                    self.is_behind = false;
                    return Ok(());
                }
                Mode::Running => {
                    self.owed -= dt;
                    whole_step(experiment)?;
                    if should_stop(experiment) {
                        self.pause();
                    }
                }
                Mode::Seeking { steps: SEARCH_STEPS } => {
                    return Err(format!(
                        "No impact came in {SEARCH_STEPS} steps. Back returns to before them."
                    )
                    .into());
                }
                Mode::Seeking { steps } => {
                    experiment.step()?;
                    self.mode =
                        if show_next(experiment) { Mode::Paused } else { Mode::Seeking { steps: steps + 1 } };
                }
            }
            if begun.elapsed() > FRAME_BUDGET && !self.is_paused() {
                (self.is_behind, self.owed) = (self.owed >= dt, self.owed.min(dt));
                return Ok(());
            }
        }
    }
}

fn whole_step<D: SceneDimension>(experiment: &mut Experiment<D>) -> Result<(), Error> {
    experiment.remember();
    experiment.step()?;
    experiment.runs.iter_mut().for_each(|run| run.show_last());
    Ok(())
}

fn show_next<D: SceneDimension>(experiment: &mut Experiment<D>) -> bool {
    let mut any = false;
    experiment.runs.iter_mut().for_each(|run| any |= run.show_next());
    any
}
