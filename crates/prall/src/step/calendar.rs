//! The event queue: each body's earliest event, in a ring of time buckets.
//!
//! Only the bucket under way is sorted, so adding and replacing an event costs the same at any size.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::broad::NONE;
use crate::math::simd::prefetch;
use crate::reuse::{clone_by_field, grow_gently};

/// Simultaneous events come in this order, after all changes of cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The search of a tree ended here. Nothing happens but a new one.
    Recheck = 1,
    /// The body's centre goes through a portal, whose number stands in place of its part.
    Portal,
    /// A pair that passes through each other comes apart.
    Parting,
    Impact,
    /// The search for an impact, or for a parting, ran out of iterations.
    Look,
    PartingLook,
    PathEnd,
}

/// A body's earliest event, apart from leaving its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Due {
    pub time: f64,
    pub kind: Kind,
    pub other: u32,
    /// Of the other body, when this was predicted.
    pub stamp: u32,
    /// The body's own and the other's.
    pub parts: [u32; 2],
    /// Whether the body leaves its cell first. The calendar sets it.
    pub crosses_first: bool,
}

impl Due {
    pub fn alone(time: f64, kind: Kind, owner: u32) -> Self {
        Self { time, kind, other: owner, stamp: 0, parts: [0; 2], crosses_first: false }
    }

    /// Breaks ties. It is the same whichever of the two bodies holds the event, for that depends on the grid.
    #[inline]
    pub fn rank(&self, owner: u32) -> [u64; 2] {
        let sides = [(owner, self.parts[0]), (self.other, self.parts[1])];
        let [low, high] = if owner <= self.other { sides } else { [sides[1], sides[0]] };
        let bodies = u64::from(low.0) << 30 | u64::from(high.0);
        [(self.kind as u64) << 60 | bodies, u64::from(low.1) << 32 | u64::from(high.1)]
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    due: Due,
    /// The earlier of `due` and the change of cell. Infinite if neither is queued.
    time: f64,

    /// The body before it in its bucket, or `NONE` for the first, or `OUTSIDE`.
    previous: u32,
    next: u32,
}

const _: () = assert!(size_of::<Node>() == 48);

const OUTSIDE: u32 = NONE - 1;

/// The bits of the time, which order as it does, then the rank, then the body.
type Entry = (u64, [u64; 2], u32);

#[derive(Debug, Default)]
pub(super) struct Calendar {
    nodes: Vec<Node>,
    /// The first body in each bucket. Their number is a power of two.
    heads: Vec<u32>,
    origin: f64,
    buckets_per_time: f64,
    /// Events of the buckets before this one go to `open`.
    opened: u64,
    /// A replaced event stays in here until it comes up.
    open: BinaryHeap<Reverse<Entry>>,
    /// Events since the step began, and their running mean per step.
    served: u32,
    pace: f64,
}

clone_by_field!(Calendar { nodes, heads, origin, buckets_per_time, opened, open, served, pace });

impl Calendar {
    pub fn admit(&mut self, index: u32) {
        while self.nodes.len() <= index as usize {
            let due = Due::alone(f64::INFINITY, Kind::PathEnd, self.nodes.len() as u32);
            grow_gently(&mut self.nodes);
            self.nodes.push(Node { due, time: f64::INFINITY, previous: OUTSIDE, next: NONE });
        }
    }

    /// Aims at about six events per bucket.
    pub fn prepare(&mut self, now: f64, dt: f64) {
        self.pace += 0.25 * (f64::from(std::mem::take(&mut self.served)) - self.pace);
        let wanted = (self.pace / 6.0).max(8.0) / dt;
        let buckets = self.nodes.len().max(64).next_power_of_two();
        if (0.4..=2.5).contains(&(wanted / self.buckets_per_time)) && buckets == self.heads.len() {
            return;
        }
        (self.origin, self.buckets_per_time, self.opened) = (now, wanted, 0);
        self.heads.clear();
        self.heads.resize(buckets, NONE);
        self.open.clear();
        self.open.reserve(256);
        for index in 0..self.nodes.len() as u32 {
            self.insert(index);
        }
    }

    #[inline]
    pub fn due(&self, index: u32) -> Due {
        self.nodes[index as usize].due
    }

    /// Replaces the body's event. It comes up when it is due, or when the body leaves its cell.
    #[inline]
    pub fn set(&mut self, index: u32, due: Due, exit_time: f64) {
        self.unlink(index);
        let node = &mut self.nodes[index as usize];
        (node.due, node.time) =
            (Due { crosses_first: exit_time <= due.time, ..due }, due.time.min(exit_time));
        self.insert(index);
    }

    pub fn cancel(&mut self, index: u32) {
        self.set(index, Due::alone(f64::INFINITY, Kind::PathEnd, index), f64::INFINITY);
    }

    /// Takes out the earliest event before `end`, and gives its body and time. `announce` hears of each event a
    /// few events ahead.
    #[inline]
    pub fn pop(&mut self, end: f64, announce: impl Fn(u32, &Due)) -> Option<(u32, f64)> {
        loop {
            if let Some(&Reverse(entry @ (bits, _, index))) = self.open.peek() {
                if f64::from_bits(bits) >= end {
                    return None;
                }
                self.open.pop();
                if self.entry(index) == entry {
                    self.nodes[index as usize].time = f64::INFINITY;
                    self.served += 1;
                    return Some((index, f64::from_bits(bits)));
                }
            } else if self.opened <= self.bucket(end) {
                self.open_next();
                for &Reverse((_, _, index)) in &self.open {
                    let due = &self.nodes[index as usize].due;
                    prefetch(&self.nodes[due.other as usize]);
                    announce(index, due);
                }
            } else {
                return None;
            }
        }
    }

    fn open_next(&mut self) {
        let mut index = self.heads[self.slot(self.opened)];
        self.opened += 1;
        while index != NONE {
            let Node { time, next, .. } = self.nodes[index as usize];
            // The others wait for a later turn of the ring.
            if self.bucket(time) < self.opened {
                self.unlink(index);
                self.open.push(Reverse(self.entry(index)));
            }
            index = next;
        }
    }

    #[inline(always)]
    fn entry(&self, index: u32) -> Entry {
        let node = &self.nodes[index as usize];
        (node.time.to_bits(), if node.due.crosses_first { [0; 2] } else { node.due.rank(index) }, index)
    }

    #[inline(always)]
    fn bucket(&self, time: f64) -> u64 {
        ((time - self.origin) * self.buckets_per_time) as i64 as u64
    }

    #[inline(always)]
    fn slot(&self, bucket: u64) -> usize {
        bucket as usize & (self.heads.len() - 1)
    }

    #[inline(always)]
    fn insert(&mut self, index: u32) {
        let time = self.nodes[index as usize].time;
        self.nodes[index as usize].previous = OUTSIDE;
        if time == f64::INFINITY {
            return;
        }
        let bucket = self.bucket(time);
        if bucket < self.opened {
            return self.open.push(Reverse(self.entry(index)));
        }
        let slot = self.slot(bucket);
        let next = std::mem::replace(&mut self.heads[slot], index);
        (self.nodes[index as usize].previous, self.nodes[index as usize].next) = (NONE, next);
        if next != NONE {
            self.nodes[next as usize].previous = index;
        }
    }

    #[inline(always)]
    fn unlink(&mut self, index: u32) {
        let Node { time, previous, next, .. } = self.nodes[index as usize];
        match previous {
            OUTSIDE => return,
            NONE => {
                let slot = self.slot(self.bucket(time));
                self.heads[slot] = next;
            }
            _ => self.nodes[previous as usize].next = next,
        }
        if next != NONE {
            self.nodes[next as usize].previous = previous;
        }
        self.nodes[index as usize].previous = OUTSIDE;
    }
}
