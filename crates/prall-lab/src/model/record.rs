//! What a run leaves behind: trails, and the figures for the plot.

use std::collections::{BTreeMap, VecDeque};

use prall::glam::DVec3;
use prall::{BodyId, Dimension, Motion, Vector};

use super::Run;

const TRAIL_POINTS: usize = 160;
const SAMPLES: usize = 600;

#[derive(Clone, Copy)]
pub struct Waypoint {
    pub step: u64,
    pub centre: DVec3,
    /// Otherwise it is an impact inside the step.
    pub ends_step: bool,
}

pub struct Sample {
    pub step: u64,
    pub time: f64,
    pub energy: f64,
    pub momentum: DVec3,
    /// The kinetic energy and momentum of each, if there are just two dynamic bodies.
    pub pair: Option<[(BodyId, f64, DVec3); 2]>,
}

#[derive(Default)]
pub struct Record {
    pub trails: BTreeMap<BodyId, VecDeque<Waypoint>>,
    pub samples: VecDeque<Sample>,
}

impl Record {
    /// Keeps the trails of these bodies, begins those that are missing, and drops the rest.
    pub fn follow<D: Dimension>(&mut self, run: &Run<D>, bodies: &[BodyId]) {
        self.trails.retain(|id, _| bodies.contains(id));
        for &id in bodies {
            let here = || {
                [Waypoint { step: run.steps, centre: run.world[id].centre().to_3d(), ends_step: true }].into()
            };
            self.trails.entry(id).or_insert_with(here);
        }
    }

    pub fn note_impact(&mut self, step: u64, body: BodyId, centre: DVec3) {
        if let Some(trail) = self.trails.get_mut(&body) {
            push(trail, Waypoint { step, centre, ends_step: false }, TRAIL_POINTS);
        }
    }

    pub fn note_step<D: Dimension>(&mut self, run: &Run<D>) {
        self.mark(run);
        self.sample(run);
    }

    /// Drops what came after the step that `run` is back at.
    pub fn rewind<D: Dimension>(&mut self, run: &Run<D>) {
        self.trails.values_mut().for_each(|trail| {
            trail.retain(|point| point.step < run.steps || (point.step == run.steps && !point.ends_step))
        });
        self.mark(run);
        self.samples.retain(|sample| sample.step < run.steps);
        self.sample(run);
    }

    fn mark<D: Dimension>(&mut self, run: &Run<D>) {
        for (&id, trail) in &mut self.trails {
            let centre = run.world[id].centre().to_3d();
            push(trail, Waypoint { step: run.steps, centre, ends_step: true }, TRAIL_POINTS);
        }
    }

    /// Replaces the sample of the same step, if there is one.
    pub fn sample<D: Dimension>(&mut self, run: &Run<D>) {
        let world = &run.world;
        let mut dynamic =
            world.bodies().filter(|(_, body)| body.motion() == Motion::Dynamic).map(|(id, body)| {
                (id, body.kinetic_energy(), body.velocity_at_point(body.centre()).to_3d() * body.mass())
            });
        let pair = match [dynamic.next(), dynamic.next(), dynamic.next()] {
            [Some(first), Some(second), None] => Some([first, second]),
            _ => None,
        };
        self.samples.pop_back_if(|last| last.step == run.steps);
        let (energy, momentum) = (world.energy(), world.momentum().to_3d());
        push(&mut self.samples, Sample { step: run.steps, time: run.time, energy, momentum, pair }, SAMPLES);
    }
}

fn push<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
