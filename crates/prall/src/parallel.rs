//! Which threads do the work. Nothing else in the engine names rayon's pools.

#[cfg(feature = "parallel")]
use std::sync::{Arc, OnceLock};

#[cfg(feature = "parallel")]
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

/// A limit on threads. Without one, work goes to the pool that the caller is in, or to rayon's global one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Threads {
    /// Zero for none.
    limit: usize,
    /// Started at the first use, and shared with copies. Empty where the system has no threads to give.
    #[cfg(feature = "parallel")]
    pool: Option<Arc<OnceLock<Option<ThreadPool>>>>,
}

impl Threads {
    pub fn set_limit(&mut self, limit: usize) {
        if limit != self.limit {
            *self = Self {
                limit,
                #[cfg(feature = "parallel")]
                pool: (limit > 1).then(Arc::default),
            };
        }
    }

    /// The results are in the order of the items. No thread gets fewer than `grain` of those.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], grain: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        if items.len() >= 2 * grain {
            #[cfg(feature = "parallel")]
            if let Some(results) = self.share(|| items.par_iter().with_min_len(grain).map(&work).collect()) {
                return results;
            }
        }
        items.iter().map(work).collect()
    }

    /// Runs `work` where rayon's iterators keep to the limit, unless the calling thread is to work alone.
    #[cfg(feature = "parallel")]
    pub fn share<R: Send>(&self, work: impl FnOnce() -> R + Send) -> Option<R> {
        if self.limit == 0 {
            return Some(work());
        }
        let start = || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            ThreadPoolBuilder::new().num_threads(self.limit.min(cores)).build().ok()
        };
        self.pool.as_ref()?.get_or_init(start).as_ref().map(|pool| pool.install(work))
    }
}
