//! A world under one method, and the impacts of its last step.

use std::collections::HashMap;
use std::rc::Rc;

use prall::{BodyId, Collision, Dimension, Method, Motion, Pose, Vector, World};

use super::roster::Roster;
use super::{Error, Hit};

#[derive(Clone)]
pub struct Run<D: Dimension> {
    pub world: World<D>,
    /// Of the build that `world` comes from.
    roster: Rc<Roster>,
    /// Unlike the world's clock, it goes on when an edit replaces the world.
    pub time: f64,
    pub steps: u64,
    /// The impact on show. It stays until there is a newer one.
    pub shown: Option<Hit<D>>,
    /// Those of the last step, in time order; only the watched body's, if there is one.
    pub hits: Rc<[Hit<D>]>,
    /// How many of `hits` have been shown or passed over.
    pub seen: usize,
}

impl<D: Dimension> Run<D> {
    pub(super) fn new(world: World<D>, roster: Rc<Roster>) -> Self {
        Self { world, roster, time: 0.0, steps: 0, shown: None, hits: Rc::new([]), seen: 0 }
    }

    /// Takes a step, and shows none of its impacts yet. `on_impact` is told each body's centre.
    pub fn step(
        &mut self,
        dt: f64,
        watched: Option<BodyId>,
        mut on_impact: impl FnMut(BodyId, D::Vector),
    ) -> Result<(), Error> {
        let mut starts = Vec::new();
        for (id, body) in self.world.bodies() {
            starts.resize(starts.len().max(id.index() + 1), (Pose::IDENTITY, false));
            starts[id.index()] = (body.pose(), body.motion() == Motion::Dynamic);
        }
        let (clock, method, mut hits) = (self.world.time(), self.world.method(), Vec::new());
        self.world.step_with(dt, |collision| {
            let pair = [collision.a, collision.b];
            pair.into_iter().for_each(|id| on_impact(id, collision.centre(id).unwrap_or_default()));
            let is_subject = |id: &BodyId| watched.map_or(starts[id.index()].1, |watched| watched == *id);
            if let Some(body) = pair.into_iter().find(is_subject) {
                let elapsed = collision.time - clock;
                let hit = seen_by(body, collision, starts[body.index()].0, method);
                hits.push(Hit {
                    step: self.steps + 1,
                    time: self.time + elapsed,
                    fraction: elapsed / dt,
                    ..hit
                });
            }
        })?;
        self.time += dt;
        self.steps += 1;

        if let Some(earlier) = &mut self.shown {
            earlier.following.get_or_insert(self.world[earlier.body].pose());
        }
        self.complete(&mut hits);
        (self.hits, self.seen) = (hits.into(), 0);
        Ok(())
    }

    /// Adds what only the end of the step tells.
    fn complete(&self, hits: &mut [Hit<D>]) {
        let corrections = self.world.report().corrections().iter();
        let by_pair: HashMap<_, _> =
            corrections.map(|found| ([found.impact.a, found.impact.b], *found)).collect();
        for hit in hits {
            let find = |pair| by_pair.get(&pair).copied();
            hit.correction = find([hit.body, hit.other]).or_else(|| find([hit.other, hit.body]));
            hit.poses[1] = self.world[hit.body].pose();
            if hit.correction.is_some() {
                hit.fraction = 1.0;
            } else {
                hit.following = Some(hit.poses[1]);
            }
        }
    }

    /// Shows the last step's next impact, if it has one more.
    pub fn show_next(&mut self) -> bool {
        let Some(&hit) = self.hits.get(self.seen) else { return false };
        (self.shown, self.seen) = (Some(hit), self.seen + 1);
        true
    }

    pub fn show_last(&mut self) {
        while self.show_next() {}
    }

    /// Finds the shown impact's following pose by stepping a copy, if the run has not got there yet.
    pub fn look_ahead(&mut self, dt: f64) -> Result<(), Error> {
        if let Some(hit) = self.shown.as_mut().filter(|hit| hit.following.is_none()) {
            let mut future = self.world.clone();
            future.step(dt)?;
            hit.following = Some(future[hit.body].pose());
        }
        Ok(())
    }

    pub fn forget_impacts(&mut self) {
        (self.shown, self.hits, self.seen) = (None, Rc::new([]), 0);
    }

    /// Drops those of the last step's impacts that are yet to be shown and do not concern this body.
    pub fn watch(&mut self, body: Option<BodyId>) {
        let Some(body) = body else { return };
        let is_kept =
            |(place, hit): &(usize, &Hit<D>)| *place < self.seen || [hit.body, hit.other].contains(&body);
        self.hits = self.hits.iter().enumerate().filter(is_kept).map(|(_, hit)| *hit).collect();
    }

    /// The same run in `world`, which has the same bodies under other settings.
    pub(super) fn moved_into(self, mut world: World<D>, roster: &Rc<Roster>) -> Result<Self, Error> {
        let renumbered = self.roster.renumbering(roster);
        for (id, body) in self.world.bodies().filter(|(_, body)| body.motion() != Motion::Fixed) {
            let id = renumbered(id).ok_or(prall::Error::StaleHandle)?;
            world.teleport(id, body.pose())?;
            world.set_spin(id, body.spin())?;
            world.set_velocity(id, body.velocity())?;
        }
        for (id, _) in self.world.joints().filter(|(_, joint)| joint.is_broken()) {
            world.remove_joint(id).ok();
        }
        // An impact on a portal that has just been opened goes with its wall.
        let carried =
            |hit: &Hit<D>| Some(Hit { body: renumbered(hit.body)?, other: renumbered(hit.other)?, ..*hit });
        let mut shown = self.shown.as_ref().and_then(carried);
        if let Some(hit) = shown.as_mut().filter(|hit| hit.correction.is_some() && hit.step == self.steps) {
            hit.following = None;
        }
        let (hits, seen) = (
            self.hits.iter().filter_map(carried).collect(),
            self.hits[..self.seen].iter().filter_map(carried).count(),
        );
        Ok(Self { world, roster: roster.clone(), shown, hits, seen, ..self })
    }
}

fn seen_by<D: Dimension>(body: BodyId, collision: &Collision<D>, start: Pose<D>, method: Method) -> Hit<D> {
    let (other, part, normal) = if body == collision.a {
        (collision.b, collision.part_b, -collision.normal)
    } else {
        (collision.a, collision.part_a, collision.normal)
    };
    let velocities = [Collision::velocity_before, Collision::velocity_after].map(|velocity| {
        (velocity(collision, body).unwrap_or_default() - velocity(collision, other).unwrap_or_default())
            .to_3d()
    });
    Hit {
        method,
        step: 0,
        time: 0.0,
        fraction: 0.0,
        body,
        other,
        part,
        site: collision.site,
        point: collision.point.to_3d(),
        normal: normal.to_3d(),
        velocities,
        correction: None,
        centre: collision.centre(body).unwrap_or_default().to_3d(),
        poses: [start; 2],
        following: None,
    }
}
