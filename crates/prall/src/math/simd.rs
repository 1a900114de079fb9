//! The choice of vector instructions, made at run time.
//!
//! A kernel is an `#[inline(always)]` function that is generic over [`Simd`](fearless_simd::Simd), as is all
//! that it calls. It uses vectors of a fixed width and no fused operations, so every level gives the same bits.

use fearless_simd::Level;

/// Runs `dispatch!(simd => kernel(simd, ..))` with the best instructions of this processor.
///
/// On x86-64 only AVX2 and SSE2 are compiled: the other levels would double the code for no wider vectors.
macro_rules! dispatch {
    ($simd:ident => $kernel:expr) => {{
        let level = $crate::math::simd::level();
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx2(), level.as_sse2()) {
            (Some($simd), _) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            (None, Some($simd)) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            (None, None) => unreachable!("SSE2 is part of x86-64"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $kernel);
        result
    }};
}
pub(crate) use dispatch;

/// Asks for the item's cache lines without waiting for them. Elsewhere than on x86-64 it does nothing.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
pub(crate) fn prefetch<T>(item: &T) {
    let start = std::ptr::from_ref(item).cast::<i8>();
    for _line in (0..size_of::<T>().div_ceil(64)).map(|line| start.wrapping_add(64 * line)) {
        // SAFETY: SSE is part of x86-64, and a prefetch neither reads nor faults.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
    }
}

#[inline]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if BASELINE_ONLY.get() {
        return Level::baseline();
    }
    Level::new()
}

#[cfg(test)]
thread_local! {
    static BASELINE_ONLY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs `work` with this thread's kernels held to the instructions that every processor of the target has.
#[cfg(test)]
pub(crate) fn with_baseline<R>(work: impl FnOnce() -> R) -> R {
    let before = BASELINE_ONLY.replace(true);
    let result = work();
    BASELINE_ONLY.set(before);
    result
}
