//! The event queue: each body's earliest event.
//!
//! Queueing an event only writes down its time. The step goes through *windows* of time, and finds and sorts the
//! events of each in one pass. So it knows what comes next, and can fetch that from memory ahead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Simd, f64x4, prelude::*};

use super::due::{Due, Kind};
use crate::math::simd::{dispatch, prefetch};
use crate::math::smaller;
use crate::reuse::{Scratch, clone_by_field, grow_gently};

/// So many bodies share a lower bound on their times, which lets a pass skip those that sleep.
const GROUP: usize = 64;
/// A window aims at one event for so many bodies. More would put many events into `late`.
const BODIES_PER_EVENT: usize = 16;
const LEAST_EVENTS: usize = 128;

/// The bits of the time, which order as it does, then the rank, then the body.
type Entry = (u64, [u64; 2], u32);

#[derive(Debug, Default)]
pub(super) struct Calendar {
    dues: Vec<Due>,
    /// The earlier of the event and the change of cell. Infinite if neither is queued.
    times: Vec<[f64; GROUP]>,
    /// Of each group, for the times beyond the window.
    bounds: Vec<f64>,
    /// The length that the next window should have.
    span: f64,
    window: Scratch<Window>,
}

clone_by_field!(Calendar { dues, times, bounds, span, window });

/// It never outlasts a step. A replaced event stays in it until it comes up.
#[derive(Debug, Default)]
struct Window {
    start: f64,
    end: f64,
    ticks_per_time: f64,
    /// A coarse time above a body, in rising order.
    sorted: Vec<u64>,
    served: usize,
    /// The events that were queued after the window opened, and those that the coarse times cannot order.
    late: BinaryHeap<Reverse<Entry>>,
}

impl Window {
    #[inline(always)]
    fn tick(&self, time: f64) -> u64 {
        ((time - self.start) * self.ticks_per_time) as i64 as u64
    }
}

impl Calendar {
    pub fn admit(&mut self, index: u32) {
        while self.dues.len() <= index as usize {
            grow_gently(&mut self.dues);
            self.dues.push(Due::alone(f64::INFINITY, Kind::PathEnd, self.dues.len() as u32));
        }
        while GROUP * self.times.len() < self.dues.len() {
            grow_gently(&mut self.times);
            self.times.push([f64::INFINITY; GROUP]);
            self.bounds.push(f64::INFINITY);
        }
    }

    #[inline(always)]
    pub fn due(&self, index: u32) -> &Due {
        &self.dues[index as usize]
    }

    #[inline(always)]
    fn time(&self, index: u32) -> &f64 {
        &self.times.as_flattened()[index as usize]
    }

    #[inline(always)]
    pub fn fetch(&self, index: u32) {
        prefetch(self.due(index));
        prefetch(self.time(index));
    }

    /// The body whose event is likely to come after so many others.
    #[inline(always)]
    pub fn upcoming(&self, after: usize) -> Option<u32> {
        self.window.sorted.get(self.window.served + after).map(|&key| key as u32)
    }

    /// Replaces the body's event. It comes up when it is due, or when the body leaves its cell.
    #[inline(always)]
    pub fn set(&mut self, index: u32, due: Due, exit_time: f64) {
        let (crosses_first, time) = (exit_time <= due.time, smaller(exit_time, due.time));
        self.dues[index as usize] = Due { crosses_first, ..due };
        self.times.as_flattened_mut()[index as usize] = time;
        if time < self.window.end {
            self.postpone(index);
        } else {
            let bound = &mut self.bounds[index as usize / GROUP];
            *bound = smaller(time, *bound);
        }
    }

    pub fn cancel(&mut self, index: u32) {
        self.set(index, Due::alone(f64::INFINITY, Kind::PathEnd, index), f64::INFINITY);
    }

    /// Takes out the earliest event before `end`, and gives its body and time. Once asked with an `end`, it must
    /// be asked until it has none, or its window be closed.
    #[inline(always)]
    pub fn pop(&mut self, end: f64) -> Option<(u32, f64)> {
        let index = loop {
            let window = &mut *self.window;
            let tick_at = |window: &Window, place| window.sorted.get(place).map_or(u64::MAX, |key| key >> 32);
            let tick = tick_at(window, window.served);
            let late = window.late.peek().map_or(u64::MAX, |entry| window.tick(f64::from_bits(entry.0.0)));
            if late < tick {
                let Reverse(entry) = window.late.pop()?;
                if self.entry(entry.2) == entry {
                    break entry.2;
                }
            } else if let Some(&key) = window.sorted.get(window.served) {
                window.served += 1;
                let tied = late == tick || tick_at(window, window.served) == tick;
                let time = *self.time(key as u32);
                if time < self.window.end && self.window.tick(time) == tick {
                    if tied { self.postpone(key as u32) } else { break key as u32 }
                }
            } else if !self.open_window(end) {
                return None;
            }
        };
        Some((index, std::mem::replace(&mut self.times.as_flattened_mut()[index as usize], f64::INFINITY)))
    }

    /// Gives back the events of the window that were not taken out.
    pub fn close_window(&mut self) {
        let window = &mut *self.window;
        let waiting = window.sorted.drain(..).skip(window.served).map(|key| key as u32);
        for index in waiting.chain(window.late.drain().map(|entry| entry.0.2)) {
            let bound = &mut self.bounds[index as usize / GROUP];
            *bound = smaller(self.times.as_flattened()[index as usize], *bound);
        }
        (window.served, window.end) = (0, 0.0);
    }

    /// If the other body of the event that was just taken out has it queued too, takes that out as well, so that it does
    /// not count as a tie. Says whether that body knew of one.
    #[inline(always)]
    pub fn take_twin(&mut self, index: u32, now: f64) -> bool {
        let own = self.due(index);
        let (other, twin) = (own.other, *self.due(own.other));
        if *self.time(other) != now || twin.crosses_first || twin.rank(other) != own.rank(index) {
            return false;
        }
        self.cancel(other);
        while self.window.late.peek().is_some_and(|entry| entry.0.2 == other) {
            self.window.late.pop();
        }
        twin.is_tied
    }

    /// Whether an event may be left that comes no later than `time`, which is not before the last one taken out.
    #[inline(always)]
    pub fn may_have_until(&self, time: f64) -> bool {
        let window = &*self.window;
        time >= window.end
            || window.sorted.get(window.served).is_some_and(|key| key >> 32 <= window.tick(time))
            || window.late.peek().is_some_and(|entry| f64::from_bits(entry.0.0) <= time)
    }

    #[inline(always)]
    fn entry(&self, index: u32) -> Entry {
        let due = self.due(index);
        (self.time(index).to_bits(), if due.crosses_first { [0; 2] } else { due.rank(index) }, index)
    }

    #[inline(never)]
    fn postpone(&mut self, index: u32) {
        let entry = self.entry(index);
        self.window.late.push(Reverse(entry));
    }

    /// Says whether there is time left before `end`.
    #[inline(never)]
    fn open_window(&mut self, end: f64) -> bool {
        let window = &mut *self.window;
        window.sorted.clear();
        window.served = 0;
        let start = if window.end == end { end } else { least(&self.bounds) };
        if start >= end {
            window.end = 0.0;
            return false;
        }
        let wanted = (self.dues.len() / BODIES_PER_EVENT).max(LEAST_EVENTS);
        window.sorted.reserve_exact(2 * wanted);
        window.late.reserve(LEAST_EVENTS);
        let takes_all = self.span == 0.0 || start + 1.3 * self.span >= end;
        (window.start, window.end) =
            (start, if takes_all { end } else { (start + self.span).next_up().min(end) });
        let length = window.end - start;
        window.ticks_per_time = (f64::from(u32::MAX / 2) / length).min(f64::MAX);

        dispatch!(simd => collect(simd, &self.times, &mut self.bounds, window));
        window.sorted.sort_unstable();
        // A crowd of events at one moment says nothing of the pace, so the length changes only so fast.
        let pace = length * wanted as f64 / (window.sorted.len() + 1) as f64;
        self.span = if self.span == 0.0 { pace } else { pace.clamp(0.5 * self.span, 4.0 * self.span) };
        true
    }
}

fn least(times: &[f64]) -> f64 {
    let (fours, rest) = times.as_chunks::<4>();

    let lanes = fours
        .iter()
        .fold([f64::INFINITY; 4], |least, four| std::array::from_fn(|lane| smaller(least[lane], four[lane])));
    lanes.iter().chain(rest).copied().fold(f64::INFINITY, smaller)
}

/// Lists the bodies whose times lie in the window, and tightens the bounds on the others.
#[inline(always)]
fn collect<S: Simd>(simd: S, times: &[[f64; GROUP]], bounds: &mut [f64], window: &mut Window) {
    let (end, never) = (window.end, f64x4::splat(simd, f64::INFINITY));
    for (group, (times, bound)) in times.iter().zip(bounds).enumerate() {
        if *bound >= end {
            continue;
        }
        let (mut inside, mut later) = (0, never);
        for (place, four) in times.as_chunks::<4>().0.iter().enumerate() {
            let four = f64x4::load_array(simd, *four);
            let early = four.simd_lt(end);
            inside |= early.to_bitmask() << (4 * place);
            later = later.min(early.select(never, four));
        }
        *bound = later.reduce_min();
        while inside != 0 {
            let place = inside.trailing_zeros() as usize;
            window.sorted.push(window.tick(times[place]) << 32 | (GROUP * group + place) as u64);
            inside &= inside - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    fn calendar_with(times: &[f64]) -> Calendar {
        let mut calendar = Calendar::default();
        for (index, &time) in (0..).zip(times) {
            calendar.admit(index);
            calendar.set(index, Due::alone(time, Kind::PathEnd, index), f64::INFINITY);
        }
        calendar
    }

    fn drain(calendar: &mut Calendar, end: f64) -> Vec<(u32, f64)> {
        std::iter::from_fn(|| calendar.pop(end)).collect()
    }

    #[test]
    fn events_come_by_time_and_then_by_body_over_many_windows() {
        let mut random = Random(7);
        // Coarse times make many ties.
        let times: Vec<f64> =
            (0..5000).map(|_| (random.vector::<glam::DVec2>(300.0).x.abs()).floor() / 100.0).collect();
        let mut expected: Vec<(u32, f64)> = (0..).zip(times.iter().copied()).collect();
        expected.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut calendar = calendar_with(&times);
        let served: Vec<_> = [0.5, 1.0, 10.0].into_iter().flat_map(|end| drain(&mut calendar, end)).collect();
        assert_eq!(served, expected);
    }

    #[test]
    fn an_event_can_be_moved_or_cancelled_within_the_open_window() {
        let mut calendar = calendar_with(&[0.1, 0.2, 0.3, 0.4, 5.0]);
        assert_eq!(calendar.pop(1.0), Some((0, 0.1)));
        calendar.cancel(1);
        calendar.set(2, Due::alone(0.9, Kind::PathEnd, 2), f64::INFINITY);
        calendar.set(4, Due::alone(0.15, Kind::PathEnd, 4), f64::INFINITY);
        assert_eq!(drain(&mut calendar, 1.0), [(4, 0.15), (3, 0.4), (2, 0.9)]);
    }

    #[test]
    fn an_event_that_both_bodies_hold_is_no_tie() {
        for third in [0.5, 0.7] {
            let mut calendar = calendar_with(&[0.0, 0.0, third]);
            for index in 0..2 {
                calendar.set(index, Due::alone(0.5, Kind::Impact, 1 - index), f64::INFINITY);
            }
            assert_eq!(calendar.pop(1.0), Some((0, 0.5)));
            assert!(!calendar.take_twin(0, 0.5));
            assert_eq!(calendar.may_have_until(0.6), third == 0.5);
            assert_eq!(drain(&mut calendar, 1.0), [(2, third)]);
        }
    }

    #[test]
    fn a_change_of_cell_comes_before_an_event_at_the_same_time() {
        let mut calendar = calendar_with(&[0.5, 0.7]);
        calendar.set(1, Due::alone(0.7, Kind::PathEnd, 1), 0.5);
        assert_eq!(drain(&mut calendar, 1.0), [(1, 0.5), (0, 0.5)]);
        assert!(calendar.due(1).crosses_first && !calendar.due(0).crosses_first);
    }
}
