//! A scene, its one or two runs, and their past.

use std::collections::VecDeque;
use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;

use prall::{Aabb, BodyId, D3, Exclusion, Method, Motion, Vector, World};
use prall_scene::{Loader, Scene, SceneDimension, Simulation};

use super::edit::take_dragged;
use super::record::Record;
use super::roster::Roster;
use super::{Error, Figure, Run};

/// The past is kept as whole worlds: at most this many, with at most this many bodies and impacts in all.
const MOMENTS: usize = 1000;
const MOMENT_ITEMS: usize = 300_000;
/// Up to this many moving bodies all have an arrow and a trail. Of more, only the selected one does.
const FEW: usize = 4;
const SNAPSHOT: &str = "A snapshot keeps its settings. Only the step length can be changed.";

pub struct Experiment<D: SceneDimension> {
    /// The start and the settings: what a reset returns to and what is saved.
    pub(super) scene: Rc<Scene>,
    loader: Loader<D>,
    /// `scene`, built.
    pub(super) start: Simulation<D>,
    /// The method of a second run beside the first.
    rival: Option<Method>,
    roster: Rc<Roster>,
    /// While hit tests are not limited: the `target` and `aimed_by` that were taken from the bodies and the swarms.
    lifted_limits: Option<[Vec<[Option<String>; 2]>; 2]>,
    pub runs: Vec<Run<D>>,
    /// One for each run.
    pub records: Vec<Record>,
    pub(super) selected: Option<BodyId>,
    /// The moving bodies, unless there are more than [`FEW`].
    few: Vec<BodyId>,
    /// By a body's index: a number for its colour, which the members of a swarm share.
    groups: Vec<usize>,
    room_figures: Vec<Figure<D>>,
    /// By a body's index.
    figures: Vec<Rc<Figure<D>>>,
    /// Of the scene's start.
    pub bounds: Aabb<D3>,
    past: VecDeque<Moment<D>>,
    /// While paused: the `stamp` at which copies of the runs took one more step, and those copies.
    previews: (u64, Vec<World<D>>),
    /// Counts changes to the settings.
    pub revision: u64,
    /// Counts changes of any kind, for caches of pictures.
    pub stamp: u64,
}

struct Moment<D: SceneDimension> {
    runs: Vec<Run<D>>,
    scene: Rc<Scene>,
    revision: u64,
    items: usize,
}

/// A scene that cannot be built, and the files that were not found for it.
#[derive(Debug)]
pub struct Missing {
    pub paths: Vec<PathBuf>,
    error: prall_scene::Error,
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for Missing {}

impl<D: SceneDimension> Experiment<D> {
    pub fn new(scene: Scene) -> Result<Self, Error> {
        let mut loader = Loader::new(&scene);
        let start = scene.build_with(&mut loader).map_err(|error| -> Error {
            match loader.missing() {
                [] => error.into(),
                paths => Missing { paths: paths.to_vec(), error }.into(),
            }
        })?;
        let mut experiment = Self {
            selected: None,
            few: Vec::new(),
            groups: Vec::new(),
            room_figures: Vec::new(),
            bounds: bounds(&start.world),
            scene: scene.into(),
            loader,
            roster: Roster::of(&start).into(),
            start,
            rival: None,
            lifted_limits: None,
            runs: Vec::new(),
            records: Vec::new(),
            figures: Vec::new(),
            past: VecDeque::new(),
            previews: Default::default(),
            revision: 0,
            stamp: 0,
        };
        experiment.make_figures();
        experiment.begin();
        Ok(experiment)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The names, the importers' warnings, and the world at its start.
    pub fn start(&self) -> &Simulation<D> {
        &self.start
    }

    pub fn name(&self, id: BodyId) -> &str {
        Some(self.start.name(id)).filter(|name| !name.is_empty()).unwrap_or("closed portal")
    }

    pub fn figure(&self, id: BodyId) -> &Figure<D> {
        &self.figures[id.index()]
    }

    pub fn room_figures(&self) -> &[Figure<D>] {
        &self.room_figures
    }

    /// A number for a moving body's colour, from 0. The members of a swarm share one.
    pub fn group(&self, id: BodyId) -> usize {
        self.groups[id.index()]
    }

    /// The world that tells which bodies are excluded: a step decides that as it begins.
    pub fn excluding(&self, run: usize) -> &World<D> {
        self.previews.1.get(run).unwrap_or(&self.runs[run].world)
    }

    /// The bodies that have an arrow and a trail.
    pub fn prominent(&self) -> impl Iterator<Item = BodyId> {
        self.few.iter().copied().chain(self.selected.filter(|_| self.few.is_empty()))
    }

    /// The diagonal of the scene.
    pub fn size(&self) -> f64 {
        2.0 * self.bounds.half_extents().length()
    }

    pub fn selected(&self) -> Option<BodyId> {
        self.selected
    }

    /// From now on only this body's impacts are shown. The one on show stays.
    pub fn select(&mut self, body: Option<BodyId>) {
        if body != self.selected {
            self.selected = body;
            self.stamp += 1;
            let prominent: Vec<_> = self.prominent().collect();
            for (run, record) in self.runs.iter_mut().zip(&mut self.records) {
                run.watch(body);
                record.follow(run, &prominent);
            }
        }
    }

    pub fn rival(&self) -> Option<Method> {
        self.rival
    }

    /// Starts again, with or without a second run.
    pub fn set_rival(&mut self, rival: Option<Method>) -> Result<(), Error> {
        self.reset()?;
        self.rival = rival;
        self.begin();
        Ok(())
    }

    pub fn limits_hits(&self) -> bool {
        self.lifted_limits.is_none()
    }

    /// The limits leave the scene while they are off, so that what is saved is what runs.
    pub fn set_limits_hits(&mut self, on: bool) -> Result<(), Error> {
        let mut lifted = self.lifted_limits.clone().unwrap_or_default();
        self.edit(|Scene { bodies, swarms, .. }| {
            let lists: [Vec<_>; 2] =
                [bodies.iter_mut().collect(), swarms.iter_mut().map(|swarm| &mut swarm.body).collect()];
            for (bodies, lifted) in lists.into_iter().zip(&mut lifted) {
                lifted.resize(bodies.len(), [None, None]);
                for (body, [target, aimed_by]) in bodies.into_iter().zip(lifted) {
                    std::mem::swap(&mut body.target, target);
                    std::mem::swap(&mut body.aimed_by, aimed_by);
                }
            }
        })?;
        self.lifted_limits = (!on).then_some(lifted);
        Ok(())
    }

    /// Changes anything but which bodies there are. They go on from where they are. A change that fails
    /// changes nothing.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) -> Result<(), Error> {
        let scene = self.changed(change);
        if scene.is_snapshot() && scene.dt == self.scene.dt {
            return Err(SNAPSHOT.into());
        }
        self.go_on(scene, self.runs.clone())
    }

    /// Changes anything, and starts again. A change that fails changes nothing.
    pub fn edit_start(&mut self, change: impl FnOnce(&mut Scene)) -> Result<(), Error> {
        let scene = self.changed(change);
        if scene.is_snapshot() && scene != *self.scene {
            return Err(SNAPSHOT.into());
        }
        let start = self.build(&scene)?;
        let followed = self.selected.map(|id| self.start.name(id));
        self.selected = followed
            .and_then(|name| start.find(name))
            .filter(|&id| start.world[id].motion() != Motion::Fixed);
        self.bounds = bounds(&start.world);
        self.adopt(scene, start);
        self.begin();
        Ok(())
    }

    pub fn reset(&mut self) -> Result<(), Error> {
        self.edit_start(|_| ())
    }

    /// Steps copies of the runs, for what a paused picture shows of the next step.
    pub fn look_ahead(&mut self) -> Result<(), Error> {
        let dt = self.scene.dt;
        self.runs.iter_mut().try_for_each(|run| run.look_ahead(dt))?;
        if self.previews.0 != self.stamp {
            let mut worlds = Vec::new();
            for run in self.runs.iter().filter(|run| run.world.exclusion() != Exclusion::new()) {
                worlds.push(run.world.clone());
                worlds.last_mut().expect("one was added").step(dt)?;
            }
            // The pictures that were made without them are out of date.
            self.stamp += u64::from(!worlds.is_empty());
            self.previews = (self.stamp, worlds);
        }
        Ok(())
    }

    /// Steps every run, and leaves it to the caller which of the impacts to show.
    pub fn step(&mut self) -> Result<(), Error> {
        self.stamp += 1;
        self.previews.1.clear();
        for (run, record) in self.runs.iter_mut().zip(&mut self.records) {
            let step = run.steps + 1;
            run.step(self.scene.dt, self.selected, |body, centre| {
                record.note_impact(step, body, centre.to_3d())
            })?;
            record.note_step(run);
        }
        Ok(())
    }

    /// Keeps this moment for [`go_back`](Self::go_back).
    pub fn remember(&mut self) {
        let items = self.runs.iter().map(|run| run.world.len() + run.hits.len()).sum();
        let mut total = items + self.past.iter().map(|moment| moment.items).sum::<usize>();
        while (total > MOMENT_ITEMS || self.past.len() >= MOMENTS)
            && let Some(oldest) = self.past.pop_front()
        {
            total -= oldest.items;
        }
        self.past.push_back(Moment {
            runs: self.runs.clone(),
            scene: self.scene.clone(),
            revision: self.revision,
            items,
        });
    }

    pub fn can_go_back(&self) -> bool {
        !self.past.is_empty()
    }

    /// Puts back the bodies and whatever was dragged, and keeps today's settings: the same step can be tried
    /// another way.
    pub fn go_back(&mut self) -> Result<(), Error> {
        let Some(Moment { runs, scene, revision, .. }) = self.past.back() else { return Ok(()) };
        if *revision == self.revision {
            (self.runs, self.scene) = (runs.clone(), scene.clone());
        } else {
            self.go_on(self.changed(|now| take_dragged(now, scene)), runs.clone())?;
        }
        self.past.pop_back();
        self.let_go()?;
        self.stamp += 1;
        self.runs.iter().zip(&mut self.records).for_each(|(run, record)| record.rewind(run));
        Ok(())
    }

    pub(super) fn forget_paths(&mut self) {
        self.stamp += 1;
        let prominent: Vec<_> = self.prominent().collect();
        for (run, record) in self.runs.iter_mut().zip(&mut self.records) {
            run.forget_impacts();
            record.trails.clear();
            record.follow(run, &prominent);
            record.sample(run);
        }
    }

    fn changed(&self, change: impl FnOnce(&mut Scene)) -> Scene {
        let mut scene = Scene::clone(&self.scene);
        change(&mut scene);
        scene
    }

    fn build(&mut self, scene: &Scene) -> Result<Simulation<D>, Error> {
        if scene.levels != self.scene.levels {
            // The loader would keep every version of a level that a slider has passed through.
            let mut loader = Loader::new(scene);
            let start = scene.build_with(&mut loader)?;
            self.loader = loader;
            return Ok(start);
        }
        let mut start = scene.build_with(&mut self.loader)?;
        // The loader tells the importers' warnings only once.
        start.warnings.clone_from(&self.start.warnings);
        Ok(start)
    }

    /// Moves `runs` into a world of `scene`, and takes both on if all of that works.
    fn go_on(&mut self, scene: Scene, runs: Vec<Run<D>>) -> Result<(), Error> {
        let start = self.build(&scene)?;
        let roster = Rc::new(Roster::of(&start));
        let moved =
            runs.into_iter().zip(self.worlds(&start)).map(|(run, world)| run.moved_into(world, &roster));
        self.runs = moved.collect::<Result<_, _>>()?;

        let renumbered = self.roster.renumbering(&roster);
        self.selected = self.selected.and_then(&renumbered);
        self.few = self.few.iter().copied().filter_map(&renumbered).collect();
        for Record { trails, samples } in &mut self.records {
            *trails = std::mem::take(trails)
                .into_iter()
                .filter_map(|(id, trail)| Some((renumbered(id)?, trail)))
                .collect();
            let pairs = samples.iter_mut().flat_map(|sample| sample.pair.iter_mut().flatten());
            pairs.for_each(|(id, ..)| *id = renumbered(*id).unwrap_or(*id));
        }
        self.adopt(scene, start);
        self.runs.iter().zip(&mut self.records).for_each(|(run, record)| record.sample(run));
        Ok(())
    }

    fn adopt(&mut self, scene: Scene, start: Simulation<D>) {
        (self.scene, self.roster, self.start) = (scene.into(), Roster::of(&start).into(), start);
        self.revision += 1;
        self.stamp += 1;
        self.previews.1.clear();
        self.make_figures();
    }

    fn begin(&mut self) {
        self.runs = self.worlds(&self.start).map(|world| Run::new(world, self.roster.clone())).collect();
        self.records = self.runs.iter().map(|_| Record::default()).collect();
        let moving = self.start.world.bodies().filter(|(_, body)| body.motion() != Motion::Fixed);
        self.few = moving.map(|(id, _)| id).take(FEW + 1).collect();
        if self.few.len() > FEW {
            self.few.clear();
        }
        self.room_figures =
            self.start.world.rooms().map(|(_, room)| Figure::new(room.shape(), 0.0)).collect();
        self.forget_paths();
        self.past.clear();
    }

    /// One for each run.
    fn worlds(&self, start: &Simulation<D>) -> impl Iterator<Item = World<D>> + use<D> {
        let second = self.rival.map(|method| {
            let mut second = start.world.clone();
            second.set_method(method);
            second
        });
        [start.world.clone()].into_iter().chain(second)
    }

    /// Shares a figure with the body before, as in a swarm, or with the same body before an edit.
    fn make_figures(&mut self) {
        let plane_reach = self.size() * if D::AXES == 2 { 100.0 } else { 0.75 };
        let old = std::mem::take(&mut self.figures);
        for (id, body) in self.start.world.bodies() {
            let mut known = old.get(id.index()).into_iter().chain(self.figures.last());
            let figure = known.find(|figure| figure.shape == *body.shape()).cloned();
            let figure = figure.unwrap_or_else(|| Rc::new(Figure::new(body.shape(), plane_reach)));
            self.figures.resize(id.index() + 1, figure);
        }

        let (ids, swarms) = (self.start.ids(), self.scene.swarms.iter().map(|swarm| swarm.count as usize));
        let sizes = std::iter::repeat_n(1, ids.len() - swarms.clone().sum::<usize>()).chain(swarms);
        let groups = sizes.enumerate().flat_map(|(group, size)| std::iter::repeat_n(group, size));
        let is_moving = |(id, _): &(&BodyId, usize)| {
            self.start.world.get(**id).is_some_and(|body| body.motion() != Motion::Fixed)
        };
        let (mut first, mut by_index) = (None, vec![0; self.figures.len()]);
        ids.iter()
            .zip(groups)
            .filter(is_moving)
            .for_each(|(id, group)| by_index[id.index()] = group - *first.get_or_insert(group));
        self.groups = by_index;
    }
}

/// A plane counts by its origin, and gets room for things to happen on it.
fn bounds<D: SceneDimension>(world: &World<D>) -> Aabb<D3> {
    let bodies = world.bodies().map(|(_, body)| (body.shape(), body.pose()));
    let rooms = world.rooms().map(|(_, room)| (room.shape(), room.pose()));
    let (mut points, mut has_plane) = (Vec::new(), false);
    for (shape, pose) in bodies.chain(rooms) {
        let bounds = shape.bounds(&pose);
        let is_finite = bounds.half_extents().to_3d().is_finite();
        has_plane |= !is_finite;
        points
            .extend(if is_finite { [bounds.min, bounds.max] } else { [pose.position; 2] }.map(Vector::to_3d));
    }
    points.extend(world.joints().flat_map(|(_, joint)| joint.anchors().map(Vector::to_3d)));
    points.extend(
        world.wrap().iter().flat_map(|wrap| [wrap.bounds().min, wrap.bounds().max].map(Vector::to_3d)),
    );
    let bounds = Aabb::<D3>::from_points(points).unwrap_or(Aabb::from_centre([0.0; 3], [0.0; 3]));
    let longest = bounds.half_extents().max_element();
    let least = if longest > 0.0 { longest * if has_plane { 0.6 } else { 0.05 } } else { 5.0 };
    Aabb::from_centre(bounds.centre(), bounds.half_extents().max(D::Vector::splat(least).to_3d()))
}
