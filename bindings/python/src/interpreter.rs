//! Living in an interpreter: the GIL, signals and forks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCFunction};

use crate::error::Result;

/// Too short to notice after Ctrl-C, and long against the 5 ms that taking the GIL from a busy thread costs.
const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);

static FORKED: AtomicBool = AtomicBool::new(false);

/// Does `work` for each item without the GIL. Between items, a signal handler's exception ends it.
pub fn for_each_detached<T>(
    py: Python,
    mut items: impl Iterator<Item = T> + Send,
    mut work: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    loop {
        let finished = py.detach(|| -> Result<bool> {
            let start = Instant::now();
            for item in &mut items {
                work(item)?;
                if start.elapsed() > BETWEEN_SIGNAL_CHECKS {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        py.check_signals()?;
        if finished {
            return Ok(());
        }
    }
}

/// Whether this process is a fork, as `multiprocessing` makes them. It then has its parent's thread pools but
/// not their threads, and work given to those would wait for ever.
pub fn is_forked() -> bool {
    FORKED.load(Ordering::Relaxed)
}

pub fn watch_for_forks(py: Python) -> PyResult<()> {
    // Windows has none.
    if let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? {
        let note = PyCFunction::new_closure(py, None, None, |_, _| FORKED.store(true, Ordering::Relaxed))?;
        register.call((), Some(&[("after_in_child", note)].into_py_dict(py)?))?;
    }
    Ok(())
}

/// Issues a warning of a built-in category, from the caller's line.
pub fn warn(py: Python, category: &str, message: &str) -> Result<()> {
    py.import("warnings")?.call_method1("warn", (message, py.import("builtins")?.getattr(category)?))?;
    Ok(())
}
