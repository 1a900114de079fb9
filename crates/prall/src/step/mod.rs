//! The step: one event queue moves everything, and a contact solver proposes paths for what lies still.
//!
//! | Part | Modules |
//! |---|---|
//! | The queue | `calendar`, `due`, `predict`, `forecast`, `corridor`, `fetch` |
//! | Its events | `meet`, `bounce`, `guard`, `pass`, `collision` |
//! | Lasting contact | `contact`, `patch`, `lasting`, `refresh`, `carry`, `island`, `solver`, `balance`, `sleep`, `leeway` |
//! | What the game knows of its world | `exclusion`, `rooms` |
//! | Between steps | `edit`, `report` |

mod balance;
mod bounce;
mod calendar;
mod carry;
mod collision;
mod contact;
mod corridor;
mod discrete;
mod due;
mod edit;
mod exclusion;
mod fetch;
mod forecast;
mod guard;
mod island;
mod lasting;
mod leeway;
mod meet;
mod pass;
mod patch;
mod predict;
mod refresh;
mod report;
mod resume;
mod rooms;
mod sleep;
mod solver;

use std::any::Any;
use std::sync::Arc;

pub use collision::Collision;
pub use discrete::{Correction, Method};
pub use exclusion::{Exclusion, Skipped, Viewer, ViewerId};
pub use report::{Event, Impact, Report};
pub(crate) use resume::{EDITION, checked_rotation};
pub(crate) use rooms::Sight;
pub use rooms::{Portal, PortalId, Room, RoomId};

use self::calendar::Calendar;
use self::contact::{Contacts, Pair};
use self::due::Kind;
use crate::body::{Bodies, Flags, Motion};
use crate::broad::{BodyIndex, Grid, Relation, relation};
use crate::math::{D2, D3, Dimension, Vector};
use crate::parallel::Threads;
use crate::response::Touch;
use crate::reuse::{Scratch, clone_by_field};
use crate::tolerance::{EVENT_POOL, MOST_INNER_STEPS, SAG, TEAM_BODIES};

/// The game's say in an impact. Its argument is a [`Collision`], without the type, so that the step is not
/// generic and is compiled in this crate whatever the profile of the caller's.
pub(crate) type Handler<'a> = &'a mut dyn FnMut(&mut dyn Any);

#[derive(Debug, Default)]
pub(crate) struct Engine<D: Dimension> {
    // What the world is. Everything that decides a result is here.
    pub bodies: Bodies<D>,
    pub contacts: Contacts<D>,
    pub gravity: D::Vector,
    pub never_sleep: bool,
    pub discrete: discrete::Discrete<D>,
    pub exclusions: exclusion::Exclusions<D>,
    pub rooms: rooms::Rooms<D>,
    /// Counts steps, and wraps.
    pub tick: u32,
    /// The bodies with the flags of these names.
    pub changed: Vec<u32>,
    pub touching: Vec<u32>,
    pub driven: Vec<u32>,

    // What follows from it. Any of this can be built anew without changing a result.
    pub grid: Grid<D>,
    pub fixed: Arc<BodyIndex<D>>,
    calendar: Calendar,
    /// The next step must predict every body anew.
    pub queue_lost: bool,

    // The step under way.
    now: f64,
    /// The length and the end of the inner step.
    step: f64,
    step_end: f64,
    /// The events left for bodies that have used their own.
    pool: u32,
    /// Sensors and passing pairs reached the work limit, and wait for the next step.
    blind: bool,
    /// What has happened since the last step ended.
    pub log: Report<D>,
    scratch: Scratch<Workspace<D>>,
}

clone_by_field!(Engine<D> {
    bodies, contacts, gravity, never_sleep, discrete, exclusions, rooms, tick, changed, touching, driven, grid, fixed, calendar, queue_lost, now, step,
    step_end, pool, blind, log, scratch,
});

#[derive(Debug, Default)]
struct Workspace<D: Dimension> {
    candidates: Vec<u32>,
    stack: Vec<u32>,
    /// The last step in which most paths were new.
    steered_in: Option<u32>,
    patches: Vec<patch::Patch<D>>,
    touches: Vec<Touch<D>>,
    solver: solver::Solver<D>,
    islands: island::Islands,
    refresh: refresh::Workspace<D>,
    leeways: leeway::Workspace,
}

#[inline(never)]
fn step_2d(engine: &mut Engine<D2>, dt: f64, threads: &Threads, handler: Option<Handler>) {
    engine.advance(dt, threads, handler);
}

#[inline(never)]
fn step_3d(engine: &mut Engine<D3>, dt: f64, threads: &Threads, handler: Option<Handler>) {
    engine.advance(dt, threads, handler);
}

impl<D: Dimension> Engine<D> {
    pub fn step(&mut self, dt: f64, threads: &Threads, handler: Option<Handler>) {
        let engine: &mut dyn Any = self;
        if let Some(engine) = engine.downcast_mut() {
            step_2d(engine, dt, threads, handler);
        } else if let Some(engine) = engine.downcast_mut() {
            step_3d(engine, dt, threads, handler);
        }
    }

    fn advance(&mut self, dt: f64, threads: &Threads, mut handler: Option<Handler>) {
        let start = self.bodies.time();
        (self.now, self.step, self.step_end) = (start, dt, start);
        (self.tick, self.pool) = (self.tick.wrapping_add(1), EVENT_POOL);
        if self.discrete.is_chosen() {
            return self.advance_discrete(dt, threads, handler);
        }

        self.classify();
        self.take_up_edits();

        let count = self.inner_steps(dt);
        for inner in 1..=count {
            self.step_end =
                if inner == count { start + dt } else { start + dt * f64::from(inner) / f64::from(count) };
            self.step = dt / f64::from(count);
            self.propose_paths(threads);
            self.predict_changed(None);
            while let Some((index, time)) = self.calendar.pop(self.step_end) {
                self.now = time;
                self.fetch_ahead();
                self.process(index, &mut handler);
            }
            self.now = self.step_end;
            self.bodies.set_time(self.now);
        }
        self.end_drives();
        if std::mem::take(&mut self.blind) {
            self.renew_all();
        }
    }

    /// Gives the listed bodies their paths for the step, and marks those that need a search.
    fn propose_paths(&mut self, threads: &Threads) {
        if self.touching.is_empty() {
            return;
        }
        threads.with_team(self.touching.len() >= TEAM_BODIES, |team| {
            self.refresh_contacts(team);
            self.solve_islands(team);
            if self.discrete.is_chosen() {
                (0..self.touching.len()).for_each(|place| self.mark(self.touching[place]));
            } else {
                self.excuse_calm_bodies(team);
            }
        });
    }

    /// Resting bodies must not sink far within one step. Small ones in strong gravity take several, and so
    /// do those on a fast carousel.
    fn inner_steps(&self, dt: f64) -> u32 {
        let bodies = self.touching.iter().map(|&index| &self.bodies[index]).filter(|body| body.is_dynamic());
        let urgency = bodies.fold(0.0, |urgency: f64, body| {
            let links = if self.bodies.any_kinematic() { body.links() } else { &[] };
            let grounds = links.iter().map(|link| &self.bodies[link.other]);
            let whirl = grounds
                .filter(|ground| ground.motion == Motion::Kinematic)
                .map(|ground| ground.flight().turn_bounds().1 * (body.centre() - ground.centre()).length());
            let acceleration = body.free_acceleration(self.gravity).length() + whirl.fold(0.0, f64::max);
            urgency.max(acceleration / body.shape.least_thickness())
        });
        ((dt * (urgency / SAG).sqrt()).ceil() as u32).clamp(1, MOST_INNER_STEPS)
    }

    #[inline]
    fn process(&mut self, index: u32, handler: &mut Option<Handler>) {
        let due = *self.calendar.due(index);
        if due.crosses_first {
            return self.cross(index);
        }
        let mut parted = None;
        match due.kind {
            Kind::PathEnd => {
                let spent = self.bodies[index].is_dynamic() && self.charge(index);
                if spent { self.hold(index) } else { self.renew(index) }
            }
            Kind::Portal => {
                self.cross_portal(index, due.parts[0]);
                self.mark(index);
            }
            _ if due.kind == Kind::Recheck || due.stamp != self.bodies[due.other].stamp => self.mark(index),
            kind => {
                let pair = Pair::new(&self.bodies, [index, due.other], due.parts);
                let senses = relation(&self.bodies, index, due.other) == Relation::Sense;
                pair.bodies.into_iter().for_each(|body| self.mark_moving(body));
                if senses || matches!(kind, Kind::Parting | Kind::PartingLook) {
                    self.pass_event(kind, pair);
                } else if self.meet(kind, pair, handler) {
                    parted = Some(pair.bodies);
                }
            }
        }
        self.predict_changed(parted);
    }

    /// Lists the body for a new prediction.
    #[inline]
    pub fn mark(&mut self, index: u32) {
        if self.bodies[index].flags.raise(Flags::CHANGED) {
            self.changed.push(index);
            self.grid.withdraw(index);
        }
    }

    #[inline]
    fn mark_moving(&mut self, index: u32) {
        if !self.bodies[index].is_fixed() {
            self.mark(index);
        }
    }

    /// Begins a new segment of the same motion.
    fn renew(&mut self, index: u32) {
        self.bodies[index].rebase(self.now);
        self.mark(index);
        if !self.bodies[index].flags.has(Flags::CHORD | Flags::ASLEEP) {
            self.launch(index);
        }
    }

    fn renew_all(&mut self) {
        for index in self.moving_bodies() {
            self.renew(index);
        }
    }

    /// For the rare passes over all of them.
    fn moving_bodies(&self) -> Vec<u32> {
        self.bodies.iter().filter(|(_, body)| !body.is_fixed()).map(|(index, _)| index).collect()
    }
}
