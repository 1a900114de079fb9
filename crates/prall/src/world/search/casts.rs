//! Shapes that move through a world.

use super::{Filter, Least, Probe, keep_firsts};
use crate::body::{BodyId, BodyState, Motion};
use crate::error::{self, Error};
use crate::math::{Aabb, Angular, Dimension, Pose, Vector, precompiled};
use crate::query::{CastHit, Placed, Sweep, cast_within};
use crate::sort::Sort;
use crate::tolerance::NEAR_TOUCH;
use crate::world::World;

impl<D: Dimension> World<D> {
    /// The first body that a moving shape hits within `time`, by the rules of
    /// [`query::cast`](crate::query::cast). The shape is the hit's `a`, and the world's bodies hold still.
    ///
    /// ```
    /// use prall::query::Sweep;
    /// use prall::{Body, Filter, Pose, Shape, World2};
    ///
    /// let mut world = World2::new();
    /// let floor = world.add(Body::fixed(Shape::plane([0.0, 1.0])))?;
    /// let parcel = Shape::cuboid([0.5, 0.5]);
    /// let fall = Sweep::new(&parcel, Pose::at([0.0, 4.5])).velocity([0.0, -8.0]);
    /// let (body, hit) = world.cast(fall, 1.0, &Filter::new())?.expect("it lands");
    /// assert!(body == floor && (hit.time - 0.5).abs() < 1e-12);
    /// # Ok::<(), prall::Error>(())
    /// ```
    pub fn cast(
        &self,
        sweep: Sweep<D>,
        time: f64,
        filter: &Filter<D>,
    ) -> Result<Option<(BodyId, CastHit<D>)>, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      sweep: Sweep<D>,
                      time: f64,
                      filter: &Filter<D>|
         -> Result<Option<(BodyId, CastHit<D>)>, Error> {
            Ok(world.first_cast_hit(&sweep, time, filter, |_| true)?.take())
        })
    }

    /// As [`cast`](Self::cast), but every body keeps its present velocity and spin. It looks at each moving one.
    pub fn cast_ahead(
        &self,
        sweep: Sweep<D>,
        time: f64,
        filter: &Filter<D>,
    ) -> Result<Option<(BodyId, CastHit<D>)>, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      sweep: Sweep<D>,
                      time: f64,
                      filter: &Filter<D>|
         -> Result<Option<(BodyId, CastHit<D>)>, Error> {
            let mut first = world.first_cast_hit(&sweep, time, filter, BodyState::is_fixed)?;
            let bodies = &world.engine.state().bodies;
            for motion in [Motion::Kinematic, Motion::Dynamic] {
                for index in world.search.members(bodies, motion) {
                    world.cast_at_moving(&sweep, time, filter, index, &mut first)?;
                }
            }
            Ok(first.take())
        })
    }

    /// Every body that the shape hits as it passes through them all, each with its first hit, earliest first.
    pub fn cast_all(
        &self,
        sweep: Sweep<D>,
        time: f64,
        filter: &Filter<D>,
    ) -> Result<Vec<(BodyId, CastHit<D>)>, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      sweep: Sweep<D>,
                      time: f64,
                      filter: &Filter<D>|
         -> Result<Vec<(BodyId, CastHit<D>)>, Error> {
            let mut hits = Vec::new();
            world.sweep(
                &sweep,
                time,
                filter,
                |_| true,
                |body, hit| {
                    hits.push((body, hit));
                    time
                },
            )?;
            hits.order_by(|a, b| a.1.time.total_cmp(&b.1.time).then(a.0.cmp(&b.0)));
            keep_firsts(&mut hits);
            Ok(hits)
        })
    }

    /// Whether the shape hits anything.
    pub fn cast_any(&self, sweep: Sweep<D>, time: f64, filter: &Filter<D>) -> Result<bool, Error> {
        let world = self;
        precompiled!(|world: &World<D>,
                      sweep: Sweep<D>,
                      time: f64,
                      filter: &Filter<D>|
         -> Result<bool, Error> {
            let mut found = false;
            world.sweep(
                &sweep,
                time,
                filter,
                |_| true,
                |_, _| {
                    found = true;
                    f64::NEG_INFINITY
                },
            )?;
            Ok(found)
        })
    }

    /// Offers the first hit of a body that keeps its motion.
    fn cast_at_moving(
        &self,
        sweep: &Sweep<D>,
        time: f64,
        filter: &Filter<D>,
        index: u32,
        first: &mut Least<CastHit<D>>,
    ) -> Result<(), Error> {
        let (bodies, mut outcome) = (&self.engine.state().bodies, Ok(()));
        let body = &bodies[index];
        let (velocity, spin, limit) =
            (body.velocity_at(self.time()), body.own_spin(), time.min(first.measure()));
        let bounds = Aabb::around(body.centre(), f64::from(body.reach));
        let probe = if sweep.spin == D::Spin::NONE && !body.turns() { Probe::Along } else { Probe::Turning };
        let probe = probe(swept_bounds(sweep), sweep.velocity - velocity);
        let mut cast = |shift: D::Vector, limit: f64| {
            if probe.against(shift).may_reach(&bounds, limit) && filter.admits(bodies, index) {
                let pose = Pose { position: body.position() + shift, ..body.pose() };
                for shape in filter.shapes_of(bodies, body) {
                    let other =
                        Sweep::new(shape, pose).velocity(velocity).spin(spin).pivot(body.flight().pivot);
                    match cast_within(sweep, &other, time, 0.0) {
                        Ok(Some(hit)) => first.offer(hit.time, bodies.id(index), self.folded(hit)),
                        Ok(None) => {}
                        Err(error) => outcome = Err(error),
                    }
                }
            }
            limit.min(first.measure())
        };
        match bodies.wrap().filter(|_| !body.is_endless()) {
            Some(wrap) => probe
                .for_each_shift((wrap, &bounds), || bounds, limit, cast)
                .map_err(|far| far.blame("time"))?,
            None => _ = cast(D::Vector::ZERO, limit),
        }
        outcome
    }

    /// With its point within the box of the wrap.
    fn folded(&self, hit: CastHit<D>) -> CastHit<D> {
        CastHit { point: self.engine.state().bodies.fold(hit.point), ..hit }
    }

    fn first_cast_hit(
        &self,
        sweep: &Sweep<D>,
        time: f64,
        filter: &Filter<D>,
        counts: fn(&BodyState<D>) -> bool,
    ) -> Result<Least<CastHit<D>>, Error> {
        let mut first = Least(None);
        self.sweep(sweep, time, filter, counts, |body, hit| {
            first.offer(hit.time, body, hit);
            first.measure()
        })?;
        Ok(first)
    }

    /// `found` takes each hit, and returns the last time that is still of interest.
    fn sweep(
        &self,
        sweep: &Sweep<D>,
        time: f64,
        filter: &Filter<D>,
        counts: fn(&BodyState<D>) -> bool,
        mut found: impl FnMut(BodyId, CastHit<D>) -> f64,
    ) -> Result<(), Error> {
        let (sweep, time) = (sweep.checked()?, error::not_negative("time", time)?);
        let mut outcome = Ok(());
        let probe = if sweep.spin == D::Spin::NONE { Probe::Along } else { Probe::Turning };
        self.search_shapes(
            &probe(swept_bounds(&sweep), sweep.velocity),
            time,
            filter,
            |id, body, Placed { shape, pose }, until| {
                if !counts(body) {
                    return until;
                }
                // Always over the whole time: the last bits of a hit depend on it, and must not on the order of visits.
                match cast_within(&sweep, &Sweep::new(shape, *pose), time, 0.0) {
                    Ok(hit) => hit.map_or(until, |hit| until.min(found(id, self.folded(hit)))),
                    Err(error) => {
                        outcome = Err(error);
                        f64::NEG_INFINITY
                    }
                }
            },
        )
        .map_err(|far| far.blame("time"))?;
        outcome
    }
}

/// A box that holds the shape throughout, if it moves along with the pivot.
fn swept_bounds<D: Dimension>(sweep: &Sweep<D>) -> Aabb<D> {
    let bounds = if sweep.spin == D::Spin::NONE {
        sweep.shape.bounds(&sweep.pose)
    } else {
        let reach = sweep.shape.reach_from_origin() + sweep.pivot.length();
        Aabb::around(sweep.pose.transform_point(sweep.pivot), reach)
    };
    // A hit's time is known only to the cast's slack, and equal hits must all be seen.
    bounds.grown(NEAR_TOUCH * sweep.shape.finite_reach())
}
