//! A progress bar for long runs in a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crate::text;

/// A run that is shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const WIDTH: usize = 30;

pub struct Progress {
    steps: usize,
    start: Instant,
    /// When to draw next; never, if nobody watches.
    due: Option<Duration>,
    drawn: usize,
}

impl Progress {
    pub fn new(steps: usize, is_wanted: bool) -> Self {
        let due = (is_wanted && io::stderr().is_terminal()).then_some(PATIENCE);
        Self { steps, start: Instant::now(), due, drawn: 0 }
    }

    pub fn show(&mut self, done: u64) {
        let Some(due) = self.due else { return };
        let elapsed = self.start.elapsed();
        if elapsed >= due {
            let share = done as f64 / self.steps as f64;
            let bar = "#".repeat((share * WIDTH as f64) as usize);
            let left = (elapsed.as_secs_f64() * (1.0 - share) / share).ceil() as u64;
            let line =
                format!("[{bar:.<WIDTH$}] {:3.0} %, {}:{:02} left", 100.0 * share, left / 60, left % 60);
            self.drawn = self.drawn.max(line.len());
            text::tell(&format!("\r{line:0$}", self.drawn));
            self.due = Some(elapsed + REFRESH);
        }
    }
}

/// Clears the line, also when an error ends the run.
impl Drop for Progress {
    fn drop(&mut self) {
        if self.drawn > 0 {
            text::tell(&format!("\r{}\r", " ".repeat(self.drawn)));
        }
    }
}
