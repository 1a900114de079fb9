//! A handler's collision, for a language in which nothing stops the handler from keeping it.

use std::ptr::NonNull;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use prall::{BodyId, Collision, Dimension, Impact};

use crate::argument::Invalid;

/// Points to the engine's collision while the handler runs, and to nothing afterwards.
struct Pointer<D: Dimension>(Option<NonNull<Collision<D>>>);

// SAFETY: it stands for a `&mut Collision`, which may go to another thread under the same bound.
#[allow(unsafe_code)]
unsafe impl<D: Dimension> Send for Pointer<D> where Collision<D>: Send {}

/// The engine's collision, which lives only as long as the handler's call.
pub struct Loan<D: Dimension> {
    /// Stays readable.
    pub impact: Impact<D>,
    pointer: Arc<Mutex<Pointer<D>>>,
}

/// The handler that a collision was lent to has returned.
pub struct Over;

impl Over {
    pub const MESSAGE: &str = "this collision is over; decide it within the handler";
}

fn lock<D: Dimension>(pointer: &Mutex<Pointer<D>>) -> MutexGuard<'_, Pointer<D>> {
    pointer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<D: Dimension> Loan<D> {
    /// Lends `collision` to `handler`, and takes it back when that returns or unwinds.
    pub fn lend<T>(collision: &mut Collision<D>, handler: impl FnOnce(Self) -> T) -> T {
        struct Recall<D: Dimension>(Arc<Mutex<Pointer<D>>>);
        impl<D: Dimension> Drop for Recall<D> {
            fn drop(&mut self) {
                lock(&self.0).0 = None;
            }
        }
        let impact = **collision;
        let lent = Recall(Arc::new(Mutex::new(Pointer(Some(NonNull::from(collision))))));
        handler(Self { impact, pointer: lent.0.clone() })
    }

    /// `work` must not call the other language, which could come back here.
    pub fn with<T>(&self, work: impl FnOnce(&mut Collision<D>) -> T) -> Result<T, Over> {
        let mut lent = lock(&self.pointer);
        // SAFETY: `lend` holds the `&mut`, and clears the pointer under this mutex before it gives that up.
        #[allow(unsafe_code)]
        Ok(work(unsafe { lent.0.as_mut().ok_or(Over)?.as_mut() }))
    }

    /// Asks about one of the two bodies.
    pub fn ask<T, E: From<Over> + From<Invalid>>(
        &self,
        body: BodyId,
        question: fn(&Collision<D>, BodyId) -> Option<T>,
    ) -> Result<T, E> {
        let answer = self.with(|collision| question(collision, body))?;
        Ok(answer.ok_or_else(|| Invalid::new("body", "must be a body of this collision"))?)
    }
}
