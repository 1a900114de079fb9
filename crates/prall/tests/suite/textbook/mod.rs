//! Smooth motion against closed forms. Each test prints its errors at three step lengths, which the manual's page on
//! accuracy quotes.

#![allow(clippy::disallowed_methods, reason = "closed forms need no equal bits")]

mod orbits;
mod rolling;
mod spinning;

/// Checks the `error` of a run at 30, 60 and 240 steps a second.
#[track_caller]
fn holds_at_any_step(name: &str, tolerance: f64, error: impl Fn(f64) -> f64) {
    let errors = [30.0, 60.0, 240.0].map(|rate| error(1.0 / rate));
    println!("{name}: {:.1e} {:.1e} {:.1e}", errors[0], errors[1], errors[2]);
    assert!(errors.iter().all(|error| error.abs() <= tolerance), "{name}: {errors:?}");
}
