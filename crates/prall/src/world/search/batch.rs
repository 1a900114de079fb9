//! Many questions at once.

use super::Filter;
use crate::body::BodyId;
use crate::error::Error;
use crate::math::Dimension;
use crate::query::{CastHit, Ray, RayHit, Sweep};
use crate::tolerance::BATCH_GRAIN;
use crate::world::World;

/// The first hit of each question, if it has one.
type Hits<T> = Vec<Option<(BodyId, T)>>;

impl<D: Dimension> World<D> {
    /// [`ray`](Self::ray) for each of many, on the world's threads. The error is that of the first bad one.
    pub fn rays(&self, rays: &[Ray<D>], filter: &Filter<D>) -> Result<Hits<RayHit<D>>, Error> {
        self.batch(rays, |ray| self.ray(ray, filter))
    }

    /// [`cast`](Self::cast) for each of many, on the world's threads. The error is that of the first bad one.
    pub fn casts(
        &self,
        sweeps: &[Sweep<D>],
        time: f64,
        filter: &Filter<D>,
    ) -> Result<Hits<CastHit<D>>, Error> {
        self.batch(sweeps, |&sweep| self.cast(sweep, time, filter))
    }

    /// Asks any question for each of many items, on the [world's threads](Self::set_threads). The answers are in
    /// the order of the items, and the error is that of the first bad one.
    ///
    /// ```
    /// use prall::{Body, Filter, Shape, World2};
    ///
    /// let mut world = World2::new();
    /// let pond = world.add(Body::fixed(Shape::ball(2.0)))?;
    /// let drops = [[0.0, 1.0], [3.0, 0.0]];
    /// let wet = world.batch(&drops, |&drop| world.containing(drop, &Filter::new()))?;
    /// assert_eq!(wet, [vec![pond], vec![]]);
    /// # Ok::<(), prall::Error>(())
    /// ```
    pub fn batch<T: Sync, R: Send>(
        &self,
        items: &[T],
        ask: impl Fn(&T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        self.threads.map(items, BATCH_GRAIN, ask).into_iter().collect()
    }
}
