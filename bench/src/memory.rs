//! Counts heap memory, and charges it to whichever engine is running.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use crate::engines::foreign_bytes;

static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn note(change: isize) {
    let live = LIVE.fetch_add(change, Relaxed) + change;
    if live > PEAK.load(Relaxed) {
        PEAK.store(live, Relaxed);
    }
}

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

/// The bytes of one entrant. Several are alive at once, but only one runs at a time.
#[derive(Default)]
pub struct Account {
    held: isize,
    peak: isize,
}

impl Account {
    pub fn charge<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (before, foreign_before) = (LIVE.load(Relaxed), foreign_bytes());
        PEAK.store(before, Relaxed);
        let result = work();
        let held = self.held + foreign_bytes() - foreign_before - before;
        self.peak = self.peak.max(held + PEAK.load(Relaxed));
        self.held = held + LIVE.load(Relaxed);
        result
    }

    pub fn peak(&self) -> usize {
        self.peak as usize
    }
}
