//! What all parts of the step share. Nothing here calls any of them.

mod budget;
mod chains;
mod collision;
mod contact;
mod edges;
mod findings;
#[cfg(debug_assertions)]
mod invariants;
mod joints;
mod manifold;
mod method;
mod passing;
mod paths;
mod persistent;
mod report;
mod seams;
mod sensors;
mod solver_body;
mod surfaces;
mod swept_sphere;
mod verdict;
mod wake;

use std::sync::Arc;

pub(super) use budget::{Budget, SPENT};
pub use collision::Collision;
pub(crate) use collision::Handler;
pub(super) use collision::Ruling;
pub(super) use contact::{Contact, ContactPoint, Contacts, Pair, Role, WHOLE};
pub use findings::Correction;
pub(super) use manifold::{PairManifold, for_each_near, gap_between, placed_parts};
pub use method::Method;
pub(super) use paths::{FEW_WALLS, is_parked};
pub(super) use persistent::yields;
pub use report::{Event, Impact, Report};
pub(super) use seams::{Standing, find_seams, has_seams, hide_seams};
pub(super) use sensors::Sensed;
pub(super) use solver_body::SolverBody;
pub(super) use swept_sphere::SweptSphere;
pub(super) use verdict::{Verdict, is_plain};

use self::budget::WorkLimit;
use crate::body::Bodies;
use crate::broad::{BodyIndex, Grid};
use crate::joint::Joints;
use crate::math::{Aabb, Dimension};
use crate::reuse::{Scratch, clone_by_field};

#[derive(Debug, Default)]
pub(crate) struct State<D: Dimension> {
    // What the world is. These decide every result.
    pub bodies: Bodies<D>,
    pub contacts: Contacts<D>,
    pub joints: Joints<D>,
    pub gravity: D::Vector,
    pub never_sleep: bool,
    pub method: Method,
    pub work_limit: WorkLimit,
    /// What must be added to the potential energy, since bodies have fallen or risen through the edges of a wrap.
    pub edge_energy: f64,
    /// Counts steps, and wraps.
    pub tick: u32,
    /// The bodies with the flags of these names.
    pub changed: Vec<u32>,
    pub touching: Vec<u32>,
    pub driven: Vec<u32>,

    // Caches. Any of these can be built anew without changing a result.
    pub grid: Grid<D>,
    pub fixed: Arc<BodyIndex<D>>,
    /// For each plain body, what the exclusion rules last said of it. It needs no attention while they say the same.
    pub(super) verdicts: Vec<Verdict>,
    /// The next step must predict every body anew.
    pub queue_lost: bool,
    /// The same for the lists of neighbours in a crowd.
    pub(super) neighbours_lost: bool,
    /// The bodies that were put somewhere or removed since those lists were last brought up to date.
    pub(super) replaced: Vec<u32>,
    /// The same for fixed bodies: a box around each place where one has come or gone.
    pub(super) changed_walls: Vec<Aabb<D>>,
    /// A bit for each slot, set at least for every moving body that is awake.
    awake: Vec<u64>,

    // The step under way.
    pub(super) now: f64,
    /// The start and the length of the user's step.
    pub(super) step_start: f64,
    pub(super) whole_step: f64,
    /// The length and the end of the inner step.
    pub(super) step: f64,
    pub(super) step_end: f64,
    pub(super) budget: Budget,
    /// What has happened since the last step ended.
    pub log: Report<D>,
    /// The contacts of one body that are about to be dropped or changed.
    doomed: Scratch<Vec<u32>>,
}

clone_by_field!(State<D> {
    bodies, contacts, joints, gravity, never_sleep, method, work_limit, edge_energy, tick, changed, touching, driven, grid, fixed, verdicts, queue_lost, neighbours_lost, replaced, changed_walls, awake, now, step_start, whole_step, step, step_end, budget, log, doomed,
});

impl<D: Dimension> State<D> {
    pub(super) fn begin_step(&mut self, dt: f64) {
        let start = self.bodies.time();
        (self.now, self.step, self.step_end) = (start, dt, start);
        (self.step_start, self.whole_step) = (start, dt);
        (self.tick, self.budget.pool) = (self.tick.wrapping_add(1), self.work_limit.0);
    }
}
