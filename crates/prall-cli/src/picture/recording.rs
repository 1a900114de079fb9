//! What is kept of a run in order to draw it. Its size has a bound that does not depend on the run's length.

use prall::glam::DVec3;
use prall::{Aabb, BodyId, D3, Dimension, Motion, Pose, Vector, World};
use prall_scene::Simulation;
use prall_scene::drawing::{JointMarks, wrap};

use super::Highlight;
use super::trail::Trail;

/// Moving bodies that are drawn; and poses that an animation keeps, over all its frames.
const BODIES: usize = 200_000;
const POSES: usize = 2_000_000;
/// Joints that are drawn, for each moving body that is.
const JOINTS_PER_BODY: usize = 8;
const FRAMES: usize = 300;
/// The shortest time between two frames, if the run is long enough for `FEW_FRAMES` of them.
const INTERVAL: f64 = 0.03;
const FEW_FRAMES: usize = 60;
/// Up to this many bodies all have their paths drawn. Of more, a sample has.
const ALL_FOLLOWED: usize = 20;
const SAMPLE: usize = 8;
const WAYPOINTS: usize = 300_000;

pub struct Recording<D: Dimension> {
    pub(super) moving: Vec<BodyId>,
    /// How many moving bodies there are, drawn or not.
    pub(super) moving_count: usize,
    /// In the order of their handles.
    pub(super) trails: Vec<Trail>,
    /// The times that the trails cover.
    pub(super) span: (f64, f64),
    pub(super) frames: Vec<Frame<D>>,
    pub(super) highlights: Vec<Highlight>,
    pub(super) y_down: bool,
    start_bounds: Option<Aabb<D3>>,
    subject: Option<Aabb<D3>>,
    /// Steps between frames and steps in all, in an animation.
    pace: Option<(usize, usize)>,
    steps: usize,
}

pub(super) struct Frame<D: Dimension> {
    pub time: f64,
    pub poses: Vec<Pose<D>>,
    pub joints: JointMarks,
}

impl<D: Dimension> Recording<D> {
    /// An animation needs the number of steps to come, and their length.
    pub fn new(simulation: &Simulation<D>, animation: Option<(usize, f64)>) -> Self {
        let world = &simulation.world;
        let with = |is: fn(Motion) -> bool| {
            world.bodies().filter(move |(_, body)| is(body.motion())).map(|(id, _)| id)
        };
        let moving_count = with(|motion| motion != Motion::Fixed).count();
        let moving: Vec<_> = with(|motion| motion != Motion::Fixed).take(BODIES).collect();
        let dynamic: Vec<_> = with(|motion| motion == Motion::Dynamic).take(BODIES).collect();
        // The first body is often the special one, and so is the last.
        let followed = match dynamic.len() {
            ..=ALL_FOLLOWED => dynamic,
            count => (0..SAMPLE).map(|index| dynamic[index * (count - 1) / (SAMPLE - 1)]).collect(),
        };
        let pace = animation.map(|(steps, dt)| {
            let most = FRAMES.min(POSES / moving.len().max(1));
            (
                steps.div_ceil(most).max(((INTERVAL / dt).ceil() as usize).min(steps / FEW_FRAMES)).max(1),
                steps,
            )
        });
        let mut recording = Self {
            trails: followed.into_iter().map(|id| Trail::new(id, world)).collect(),
            span: (world.time(), world.time()),
            start_bounds: bounds(world, moving.iter().copied()),
            moving,
            moving_count,
            frames: Vec::new(),
            highlights: Vec::new(),
            y_down: simulation.y_down,
            subject: None,
            pace,
            steps: 0,
        };
        recording.keep_frame(world);
        recording
    }

    pub fn after_step(&mut self, world: &World<D>) {
        self.steps += 1;
        self.keep_frame(world);
        let Some(mut room) =
            WAYPOINTS.checked_sub(self.trails.iter().map(|trail| trail.waypoints.len()).sum())
        else {
            return;
        };
        for impact in world.report().impacts() {
            for id in [impact.a, impact.b] {
                if let Ok(index) = self.trails.binary_search_by_key(&id, |trail| trail.id) {
                    self.trails[index].bounce(impact);
                    self.span.1 = impact.time;
                    let Some(left) = room.checked_sub(1) else { return };
                    room = left;
                }
            }
        }
        self.trails.iter_mut().for_each(|trail| trail.end_step(&world[trail.id], world.time()));
        self.span.1 = world.time();
    }

    fn keep_frame(&mut self, world: &World<D>) {
        if self.pace.is_some_and(|(stride, steps)| self.steps.is_multiple_of(stride) || self.steps == steps) {
            self.frames.push(self.frame(world));
        }
    }

    pub(super) fn frame(&self, world: &World<D>) -> Frame<D> {
        let poses = self.moving.iter().map(|&id| world[id].pose()).collect();
        Frame {
            time: world.time(),
            poses,
            joints: JointMarks::new(world, self.moving.len().saturating_mul(JOINTS_PER_BODY)),
        }
    }

    pub fn highlight(&mut self, highlight: Highlight) {
        if !highlight.is_empty() {
            self.highlights.push(highlight);
        }
    }

    /// Shows this box, wherever the bodies went.
    pub fn frame_view(&mut self, subject: Aabb<D>) {
        self.subject = Some(in_space(subject));
    }

    /// For a world that does not run: all its bodies, and none picked out.
    pub fn show_everything(&mut self, world: &World<D>) {
        self.trails.clear();
        self.subject = bounds(world, world.bodies().map(|(id, _)| id));
    }

    /// What is worth showing: [`Self::stage`], and all of a wrap.
    pub(super) fn subject(&self, world: &World<D>) -> Aabb<D3> {
        if let Some(subject) = self.subject {
            return subject;
        }
        let stage = self.stage(world);
        wrap::in_space(world).map_or(stage, |edges| wrap::stage(&edges, stage))
    }

    /// The fixed geometry and the action, unless one of them dwarfs the other.
    fn stage(&self, world: &World<D>) -> Aabb<D3> {
        let size = |bounds: Aabb<D3>| 2.0 * bounds.half_extents().length();
        let fixed = || world.bodies().filter(|(_, body)| body.motion() == Motion::Fixed);
        let scenery = bounds(world, fixed().map(|(id, _)| id));
        let edges = wrap::in_space(world);
        let waypoints = self.trails.iter().flat_map(|trail| &trail.waypoints);
        let paths = Aabb::from_points(
            waypoints
                .flat_map(|at| [at.centre, at.impact.map_or(at.centre, |blow| blow.point)])
                .map(|point| edges.map_or(point, |edges| edges.fold(point))),
        );
        let ends = bounds(world, self.moving.iter().copied());
        let anchors =
            Aabb::from_points(world.joints().flat_map(|(_, joint)| joint.anchors().map(Vector::to_3d)));
        let action = [self.start_bounds, paths, ends, anchors].into_iter().flatten().reduce(Aabb::union);
        match (scenery, action) {
            (Some(scenery), Some(action)) if size(scenery) > 12.0 * size(action) => {
                action.grown(0.3 * size(action))
            }
            (Some(scenery), Some(action)) => {
                let stage = self.start_bounds.map_or(scenery, |start| start.union(scenery));
                let all = stage.union(action);
                if size(all) < 3.0 * size(stage) {
                    all
                } else {
                    intersection(all, stage.grown(0.25 * size(stage)))
                }
            }
            (one, other) => one.or(other).unwrap_or_else(|| {
                let origins = Aabb::from_points(fixed().map(|(_, body)| body.position().to_3d()));
                origins.unwrap_or(Aabb::from_centre(DVec3::ZERO, DVec3::ZERO))
            }),
        }
    }
}

/// Around those of the bodies that have an end.
fn bounds<D: Dimension>(world: &World<D>, ids: impl Iterator<Item = BodyId>) -> Option<Aabb<D3>> {
    let boxes = ids.map(|id| in_space(world[id].shape().bounds(&world[id].pose())));
    boxes.filter(|bounds| bounds.half_extents().is_finite()).reduce(Aabb::union)
}

fn in_space<D: Dimension>(bounds: Aabb<D>) -> Aabb<D3> {
    Aabb::from_corners(bounds.min.to_3d(), bounds.max.to_3d())
}

fn intersection(a: Aabb<D3>, b: Aabb<D3>) -> Aabb<D3> {
    Aabb::from_corners(a.min.max(b.min), a.max.min(b.max))
}
