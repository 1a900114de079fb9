//! Questions about a whole world.
//!
//! Every answer is sorted, and ties go to the lower index. So it never shows how the index found the bodies.

mod batch;
mod casts;
mod filter;
mod index;
mod nearest;
mod overlaps;
mod probe;
mod rays;

use std::collections::BTreeSet;

pub use filter::Filter;
pub(super) use index::SearchIndex;
pub(super) use probe::Probe;

use super::World;
use crate::body::{BodyId, BodyState};
use crate::math::Dimension;
use crate::shape::Shape;

impl<D: Dimension> World<D> {
    /// Visits each body that passes the filter and that the probe may reach within `limit`. `visit` returns the
    /// new limit; minus infinity ends the search.
    pub(super) fn search(
        &self,
        probe: &Probe<D>,
        limit: f64,
        filter: &Filter<D>,
        mut visit: impl FnMut(BodyId, &BodyState<D>, f64) -> f64,
    ) {
        let bodies = &self.engine.state().bodies;
        self.search.visit(bodies, probe, limit, &mut |index, limit| {
            if filter.admits(bodies, index) { visit(bodies.id(index), &bodies[index], limit) } else { limit }
        });
    }

    /// As [`search`](Self::search), with the shape that the filter sees. A body whose parts have filters of their own
    /// may come several times.
    #[inline]
    fn search_shapes(
        &self,
        probe: &Probe<D>,
        limit: f64,
        filter: &Filter<D>,
        mut visit: impl FnMut(BodyId, &BodyState<D>, &Shape<D>, f64) -> f64,
    ) {
        self.search(probe, limit, filter, |id, body, limit| {
            let shapes = filter.shapes_of(&self.engine.state().bodies, body);
            shapes.fold(
                limit,
                |limit, shape| if limit > f64::NEG_INFINITY { visit(id, body, shape, limit) } else { limit },
            )
        });
    }
}

/// Keeps the first entry of each body, in order.
fn keep_firsts<T>(hits: &mut Vec<(BodyId, T)>) {
    let mut seen = BTreeSet::new();
    hits.retain(|(body, _)| seen.insert(*body));
}

/// The body with the least measure so far.
struct Least<T>(Option<(f64, BodyId, T)>);

impl<T> Least<T> {
    fn offer(&mut self, measure: f64, body: BodyId, found: T) {
        if self.0.as_ref().is_none_or(|best| (measure, body) < (best.0, best.1)) {
            self.0 = Some((measure, body, found));
        }
    }

    fn measure(&self) -> f64 {
        self.0.as_ref().map_or(f64::INFINITY, |best| best.0)
    }

    fn take(self) -> Option<(BodyId, T)> {
        self.0.map(|(_, body, found)| (body, found))
    }
}
