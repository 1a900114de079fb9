//! Shapes that move through a world.

use super::{Filter, Least, Probe, keep_firsts};
use crate::body::{BodyId, BodyState, Motion};
use crate::error::{self, Error};
use crate::math::{Aabb, Angular, Dimension, Vector, precompiled};
use crate::query::{CastHit, Sweep, cast_within};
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
            let (bodies, start) = (&world.engine.state().bodies, swept_bounds(&sweep));
            let moving =
                [Motion::Kinematic, Motion::Dynamic].map(|motion| world.search.members(bodies, motion));
            for index in moving.into_iter().flatten() {
                let body = &bodies[index];
                let velocity = body.velocity_at(world.time());
                let bounds = Aabb::around(body.centre(), f64::from(body.reach));
                if Probe::Along(start, sweep.velocity - velocity)
                    .may_reach(&bounds, time.min(first.measure()))
                    && filter.admits(bodies, index)
                {
                    for shape in filter.shapes_of(bodies, body) {
                        let other = Sweep::new(shape, body.pose()).velocity(velocity).spin(body.own_spin());
                        if let Some(hit) = cast_within(&sweep, &other.pivot(body.flight().pivot), time, 0.0)?
                        {
                            first.offer(hit.time, bodies.id(index), hit);
                        }
                    }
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
            hits.sort_unstable_by(|a, b| a.1.time.total_cmp(&b.1.time).then(a.0.cmp(&b.0)));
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
        self.search_shapes(
            &Probe::Along(swept_bounds(&sweep), sweep.velocity),
            time,
            filter,
            |id, body, shape, until| {
                if !counts(body) {
                    return until;
                }
                // Always over the whole time: the last bits of a hit depend on it, and must not on the order of visits.
                match cast_within(&sweep, &Sweep::new(shape, body.pose()), time, 0.0) {
                    Ok(hit) => hit.map_or(until, |hit| until.min(found(id, hit))),
                    Err(error) => {
                        outcome = Err(error);
                        f64::NEG_INFINITY
                    }
                }
            },
        );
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
