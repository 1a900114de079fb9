//! The world: what users hold and call.

mod bodies;
mod contacts;
mod explosion;
mod joints;
mod method;
mod mover;
mod positions;
mod rooms;
mod search;
mod sectors;
mod snapshot;
mod viewers;
mod wrap;

use std::any::Any;
use std::fmt;

pub use contacts::LastingContact;
pub use explosion::Explosion;
pub use mover::{Mover, Slide, SlideHit};
pub use search::Filter;

use crate::body::BodyId;
use crate::error::{self, Error};
use crate::math::{Angular, D2, D3, Dimension, IntoVector, Vector};
use crate::parallel::Threads;
use crate::reuse::clone_by_field;
use crate::step::{Attractor, Collision, Engine, Handler, Report};

/// A 2D world.
pub type World2 = World<D2>;
/// A 3D world.
pub type World3 = World<D3>;

/// Bodies, and the time that moves them.
///
/// A copy shares the shapes and gives the same bits, events and future handles. `clone_from` reuses memory,
/// so aiming previews and rollback are cheap.
#[derive(Default)]
pub struct World<D: Dimension> {
    pub(crate) engine: Engine<D>,
    report: Report<D>,
    threads: Threads,
    search: search::SearchIndex<D>,
}

clone_by_field!(World<D> { engine, report, threads, search });

impl<D: Dimension> World<D> {
    /// An empty world without gravity, at time zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// The sum of all steps so far.
    pub fn time(&self) -> f64 {
        self.engine.state().bodies.time()
    }

    /// The acceleration of every dynamic body.
    pub fn gravity(&self) -> D::Vector {
        self.engine.state().gravity
    }

    /// Sets the acceleration of every dynamic body, and wakes them. Default zero.
    pub fn set_gravity(&mut self, gravity: impl IntoVector<D>) -> Result<(), Error> {
        let gravity = error::finite_vector("gravity", gravity.into_vector())?;
        self.engine.set_gravity(gravity);
        Ok(())
    }

    /// The points that pull the dynamic bodies.
    pub fn attractors(&self) -> &[Attractor<D>] {
        self.engine.attractors()
    }

    /// Replaces the points that pull the dynamic bodies, and wakes those. Default: none. A step takes time in proportion
    /// to the attractors times the bodies.
    pub fn set_attractors(
        &mut self,
        attractors: impl IntoIterator<Item = Attractor<D>>,
    ) -> Result<(), Error> {
        let attractors = attractors.into_iter().map(Attractor::checked).collect::<Result<Vec<_>, _>>()?;
        let is_new = |id: &BodyId| !self.attractors().iter().any(|known| known.body == Some(*id));
        attractors.iter().try_for_each(|attractor| self.check_named(attractor.body.filter(is_new)))?;
        self.engine.set_attractors(attractors);
        Ok(())
    }

    /// Whether bodies at rest may sleep.
    pub fn may_sleep(&self) -> bool {
        !self.engine.state().never_sleep
    }

    /// Sets whether bodies at rest may sleep. Default true.
    pub fn set_sleep(&mut self, allowed: bool) {
        self.engine.set_sleep(allowed);
    }

    /// The work that one step may spend. See [`set_work_limit`](Self::set_work_limit).
    pub fn work_limit(&self) -> u32 {
        self.engine.state().work_limit.0
    }

    /// Sets the work that one step may spend beyond each body's own 64 events, counted in impacts of two balls. Past it,
    /// bodies lose time and the report counts stalls, but nothing tunnels. Raise it for a simulation that must follow
    /// every impact, and lower it to bound a game's frame. Default 200,000.
    pub fn set_work_limit(&mut self, limit: u32) {
        self.engine.set_work_limit(limit);
    }

    /// The most threads that the world uses. The default, 0, means all cores. It never changes a result.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads.set_limit(threads);
    }

    /// Moves everything on by `dt`, which is positive, and tells what happened.
    pub fn step(&mut self, dt: f64) -> Result<&Report<D>, Error> {
        self.run(dt, None)
    }

    /// As [`step`](Self::step), but `handler` decides each impact as it happens: on this thread, in time order.
    /// Blows between two bodies that rest on each other already are only reported.
    ///
    /// ```
    /// # use prall::{Body, Shape, World2};
    /// const BRICK: u64 = 1;
    /// let mut world = World2::new();
    /// let brick = world.add(Body::fixed(Shape::cuboid([1.0, 0.2])).at([0.0, 5.0]).user_data(BRICK))?;
    /// world.add(Body::dynamic(Shape::ball(0.1)).velocity([0.0, 600.0]))?;
    ///
    /// world.step_with(1.0 / 60.0, |hit| {
    ///     for body in [hit.a, hit.b] {
    ///         if hit.user_data(body) == Some(BRICK) {
    ///             hit.remove(body).expect("it is one of the two");
    ///         }
    ///     }
    /// })?;
    /// assert!(world.get(brick).is_none());
    /// # Ok::<(), prall::Error>(())
    /// ```
    pub fn step_with(
        &mut self,
        dt: f64,
        mut handler: impl FnMut(&mut Collision<D>),
    ) -> Result<&Report<D>, Error> {
        self.run(dt, Some(&mut |collision: &mut dyn Any| collision.downcast_mut().map_or((), &mut handler)))
    }

    fn run(&mut self, dt: f64, handler: Option<Handler>) -> Result<&Report<D>, Error> {
        let end = error::finite("dt", self.time() + error::positive("dt", dt)?)?;
        if end == self.time() {
            return Err(Error::invalid(
                "dt",
                format!("is {dt:?}, too short to move the clock on from {end:?}"),
            ));
        }
        self.search.invalidate();
        self.engine.step(dt, &self.threads, handler, &mut self.report);
        Ok(&self.report)
    }

    /// The last step's report again. Unlike the one from [`step`](Self::step), it lets the world be read too.
    pub fn report(&self) -> &Report<D> {
        &self.report
    }

    /// The kinetic, rotational and potential energy of the dynamic bodies, and that of the joints' springs. The
    /// potential energy of gravity is zero at the origin, and does not jump when a body falls through the edge of a wrap.
    /// That of an attractor is zero far away.
    pub fn energy(&self) -> f64 {
        let dynamic =
            self.engine.state().bodies.iter().map(|(_, body)| body).filter(|body| body.is_dynamic());
        let state = self.engine.state();
        let springs = state.joints.iter().fold(0.0, |sum, (_, joint)| sum + joint.energy(&state.bodies));
        dynamic.fold(springs + state.edge_energy + self.engine.energy_of_attraction(), |sum, body| {
            let weight = self.gravity() * (body.mass * body.options().gravity_scale);
            sum + body.kinetic_energy() - weight.dot(body.centre())
        })
    }

    /// The momentum of the dynamic bodies.
    pub fn momentum(&self) -> D::Vector {
        let dynamic =
            self.engine.state().bodies.iter().map(|(_, body)| body).filter(|body| body.is_dynamic());
        dynamic.fold(D::Vector::ZERO, |sum, body| sum + body.velocity_at(self.time()) * body.mass)
    }

    /// The angular momentum of the dynamic bodies, about the origin.
    pub fn angular_momentum(&self) -> D::Spin {
        let dynamic = self.bodies().map(|(_, body)| body).filter(|body| body.is_dynamic());
        dynamic.fold(D::Spin::NONE, |sum, body| {
            sum + body.angular_momentum() + D::cross(body.centre(), body.velocity_at(self.time()) * body.mass)
        })
    }
}

impl<D: Dimension> fmt::Debug for World<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("time", &self.time())
            .field("bodies", &self.len())
            .finish_non_exhaustive()
    }
}
