//! Questions about a whole world.
//!
//! Every answer is sorted, and ties go to the lower index. So it never shows how the index found the bodies.

mod batch;
mod casts;
mod filter;
mod index;
mod laps;
mod nearest;
mod overlaps;
mod probe;
mod rays;

use std::collections::BTreeSet;

pub use filter::Filter;
pub(super) use index::SearchIndex;
pub(super) use laps::TooFar;
pub(super) use probe::Probe;

use super::World;
use crate::body::{BodyId, BodyState};
use crate::math::{Aabb, Dimension, Pose, Vector};
use crate::query::Placed;

impl<D: Dimension> World<D> {
    /// Visits each body that passes the filter and that the probe may reach within `limit`, with its pose. In a world that
    /// wraps, it comes once for each such image. `visit` returns the new limit; minus infinity ends the search.
    pub(super) fn search(
        &self,
        probe: &Probe<D>,
        limit: f64,
        filter: &Filter<D>,
        mut visit: impl FnMut(BodyId, &BodyState<D>, &Pose<D>, f64) -> f64,
    ) -> Result<(), TooFar> {
        let bodies = &self.engine.state().bodies;
        let mut search = |probe: &Probe<D>, shift: Option<D::Vector>, limit: f64| {
            self.search.visit(bodies, probe, limit, &mut |index, limit| {
                let body = &bodies[index];
                if (shift.is_some() && body.is_endless()) || !filter.admits(bodies, index) {
                    return limit;
                }
                let mut pose = body.pose();
                pose.position = shift.map_or(pose.position, |shift| pose.position + shift);
                visit(bodies.id(index), body, &pose, limit)
            })
        };
        let Some(wrap) = bodies.wrap() else {
            search(probe, None, limit);
            return Ok(());
        };
        probe.for_each_shift(
            (wrap, &bodies.extent()),
            || self.search.occupied(bodies),
            limit,
            |shift, limit| {
                search(&probe.against(shift), Some(shift).filter(|&shift| shift != D::Vector::ZERO), limit)
            },
        )
    }

    /// As [`search`](Self::search), with the shape that the filter sees. A body whose parts have filters of their own
    /// may come several times.
    #[inline]
    fn search_shapes(
        &self,
        probe: &Probe<D>,
        limit: f64,
        filter: &Filter<D>,
        mut visit: impl FnMut(BodyId, &BodyState<D>, Placed<D>, f64) -> f64,
    ) -> Result<(), TooFar> {
        self.search(probe, limit, filter, |id, body, pose, limit| {
            let shapes = filter.shapes_of(&self.engine.state().bodies, body);
            shapes.fold(limit, |limit, shape| {
                if limit > f64::NEG_INFINITY { visit(id, body, Placed { shape, pose }, limit) } else { limit }
            })
        })
    }

    /// The same within a distance of a box, which never leads far.
    #[inline]
    fn search_around(
        &self,
        region: Aabb<D>,
        limit: f64,
        filter: &Filter<D>,
        mut visit: impl FnMut(BodyId, Placed<D>, f64) -> f64,
    ) {
        _ = self.search_shapes(&Probe::Around(region), limit, filter, |id, _, placed, limit| {
            visit(id, placed, limit)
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
