//! Keeping each body's earliest event in the queue.

use fearless_simd::Simd;

use super::Engine;
use super::due::{Due, Kind};
use super::forecast::{Forecast, is_still};
use crate::body::Flags;
use crate::broad::Course;
use crate::math::simd::dispatch;
use crate::math::{Dimension, larger};

/// No event changes so many paths.
const STEERED: usize = 64;
/// Steps between the horizons of two bodies.
const SPREAD: f64 = 1.0 / 65536.0;

impl<D: Dimension> Engine<D> {
    /// Predicts every marked body. The two that have `parted` have just bounced, and cannot meet again.
    pub(super) fn predict_changed(&mut self, parted: Option<[u32; 2]>) {
        self.watch_bubbles();
        let mut candidates = std::mem::take(&mut self.scratch.candidates);
        let is_steered = self.is_steered();
        dispatch!(simd => for place in 0..self.changed.len() {
            self.predict(simd, self.changed[place], is_steered, parted, &mut candidates);
        });
        self.changed.clear();
        self.scratch.candidates = candidates;
    }

    /// Whether most paths are new, as they were in the last step. They are then not likely to outlast this one.
    #[inline]
    fn is_steered(&mut self) -> bool {
        let most_changed = self.changed.len() > STEERED && 2 * self.changed.len() > self.grid.listed();
        most_changed && self.scratch.steered_in.replace(self.tick) == Some(self.tick.wrapping_sub(1))
    }

    #[inline(always)]
    fn predict<S: Simd>(
        &mut self,
        simd: S,
        index: u32,
        is_steered: bool,
        parted: Option<[u32; 2]>,
        candidates: &mut Vec<u32>,
    ) {
        let body = &mut self.bodies[index];
        // The slot may be listed twice, or be empty, after a removal.
        if !body.flags.has(Flags::CHANGED) {
            return;
        }
        body.flags.set(Flags::CHANGED, false);
        if body.is_fixed() {
            return;
        }
        let course = Course::of(body, self.now);
        let exit_time = if body.flags.has(Flags::SIDELINED) {
            f64::INFINITY
        } else {
            self.grid.redirect(index, body, &course)
        };
        let nears_walls = !is_still(body) && self.nears_walls(index, true);
        let neighbours = self.grid.published_neighbours(index, candidates);
        self.grid.count_search(neighbours.len());
        let neighbours = self.screen(index, neighbours);

        let body = &self.bodies[index];
        // Should the steering stop, the new searches must not all come at one moment.
        let horizon =
            if is_steered { self.step_end + self.step * f64::from(index) * SPREAD } else { f64::INFINITY };
        let (time, kind) = if body.until <= horizon || is_still(body) {
            (body.until, Kind::PathEnd)
        } else {
            (horizon, Kind::Recheck)
        };
        let mut forecast = Forecast::new(self, index, Due::alone(time, kind, index));
        if let Some([a, b]) = parted.filter(|pair| pair.contains(&index)) {
            forecast.parted = a + b - index;
        }
        forecast.moving_bodies(simd, &course, neighbours);
        if nears_walls {
            forecast.fixed_bodies();
        }
        if !body.links().is_empty() {
            forecast.partings();
        }
        forecast.portals();
        let Forecast { due, tests, repeats, .. } = forecast;
        self.log.skipped.repeated_pairs += repeats;
        self.grid.publish(index, body, self.gravity);
        self.exclusions.notice(index, body);
        self.queue(index, due, exit_time, tests);
    }

    /// The body leaves its cell. Its event stands unless a new neighbour has an earlier one.
    pub(super) fn cross(&mut self, index: u32) {
        let mut candidates = std::mem::take(&mut self.scratch.candidates);
        dispatch!(simd => {
            let body = &self.bodies[index];
            let course = self.grid.course(index, body, self.now);
            let (exit_time, neighbours) = self.grid.cross(index, body, &course, self.tick, &mut candidates);
            let neighbours = self.screen(index, neighbours);
            let nears_walls = self.nears_walls(index, false);
            let mut forecast = Forecast::new(self, index, *self.calendar.due(index));
            forecast.moving_bodies(simd, &course, neighbours);
            if nears_walls {
                forecast.fixed_bodies();
            }
            self.queue(index, forecast.due, exit_time, forecast.tests);
        });
        self.scratch.candidates = candidates;
    }

    #[inline(always)]
    fn nears_walls(&mut self, index: u32, new_path: bool) -> bool {
        let Self { grid, fixed, bodies, .. } = self;
        !fixed.is_empty() && grid.nears_walls(index, new_path, |region| fixed.is_clear(bodies, region))
    }

    #[inline(always)]
    fn queue(&mut self, index: u32, due: Due, exit_time: f64, tests: u64) {
        self.log.pair_tests += tests;
        self.calendar.set(index, due, larger(exit_time, self.now));
    }
}
